"""Boosting by minimising the exponential loss, and bagging by following its random draws."""

import numpy as np

from derive.models.numerics import Data, Floats, floats, root


def boost(weights: Data, wrong: Data) -> tuple[float, Floats]:
    """The vote weight at which the exponential loss is flat, and each example's share of that loss."""
    weights, signs = floats(weights), 2 * floats(wrong) - 1
    alpha = root(lambda a: float(np.tanh(a) + weights @ signs / weights.sum()), -40, 40)
    losses = weights * np.exp(alpha * signs)
    return alpha, floats(losses / losses.sum())


def out_of_bag(n: int) -> float:
    return float(np.prod(np.full(n, (n - 1) / n)))


def average_variance(variance: Data, correlation: Data, models: int) -> float:
    """The mean entry of the covariance matrix. Every row has the same entries, so one row will do."""
    row = np.full(models, float(correlation) * float(variance))
    row[0] = float(variance)
    return float(row.mean())


def fewest_models(variance: Data, correlation: Data, target: Data) -> int:
    """By bisection, among the first few million."""
    low, high = 0, 1
    limit = float(target) * (1 + 1e-13)
    while average_variance(variance, correlation, high) > limit and high < 2**22:
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if average_variance(variance, correlation, middle) > limit else (low, middle)
    return high


def majority_error(error: Data, voters: int) -> float:
    """The distribution of wrong votes, built up one voter at a time. A coin settles a tie."""
    chances = np.ones(1)
    for _ in range(voters):
        chances = floats(np.convolve(chances, [1 - float(error), float(error)]))
    return float(chances @ np.heaviside(2 * np.arange(voters + 1) - voters, 0.5))
