"""Boosting and bagging."""

from math import comb

from derive.numbers import Scalar, log


def vote_weight(error: Scalar, half: bool = True) -> Scalar:
    return log((1 - error) / error) / (2 if half else 1)


def reweighted(weight: Scalar, error: Scalar, wrong: bool) -> Scalar:
    """An example's weight after a round of AdaBoost, normalised."""
    return weight / (2 * (error if wrong else 1 - error))


def out_of_bag(n: Scalar) -> Scalar:
    """The chance that n draws with replacement miss a given one of n examples."""
    return (1 - 1 / n) ** int(n)


def average_variance(variance: Scalar, correlation: Scalar, models: Scalar) -> Scalar:
    return correlation * variance + (1 - correlation) * variance / models


def models_for_variance(variance: Scalar, correlation: Scalar, target: Scalar) -> Scalar:
    return (1 - correlation) * variance / (target - correlation * variance)


def binomial(k: int, trials: int, chance: Scalar) -> Scalar:
    return comb(trials, k) * chance**k * (1 - chance) ** (trials - k)
