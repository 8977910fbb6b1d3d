"""Logistic regression."""

from derive.numbers import Array, Scalar, dot, exp, log


def score(w: Array, x: Array, b: Scalar) -> Scalar:
    return dot(w, x) + b


def sigmoid(z: Scalar) -> Scalar:
    return sigmoid_of_decay(exp(-z))


def sigmoid_of_decay(decay: Scalar) -> Scalar:
    """σ(z) from e^(−z), the value that a solution shows on the way."""
    return 1 / (1 + decay)


def sigmoid_slope(p: Scalar) -> Scalar:
    """σ′(z), from p = σ(z)."""
    return p * (1 - p)


def odds(p: Scalar) -> Scalar:
    return p / (1 - p)


def logit(p: Scalar) -> Scalar:
    return log(odds(p))
