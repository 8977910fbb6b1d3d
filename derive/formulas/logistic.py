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


def odds_ratio(change: Scalar) -> Scalar:
    """The factor by which the odds grow when the score changes by this much."""
    return exp(change)


def log_loss(y: Scalar, p: Scalar) -> Scalar:
    """One example's cross-entropy, for a label of 0 or 1 and 0 < p < 1."""
    return -(y * log(p) + (1 - y) * log(1 - p))


def log_loss_of_score(y: Scalar, z: Scalar) -> Scalar:
    """The same loss from the score, which still works where σ(z) rounds to 1."""
    return log(1 + exp(z)) - y * z


def loss_gradient(y: Scalar, p: Scalar, x: Array) -> Array:
    """One example's term of the gradient."""
    return x * (p - y)


def loss_hessian(p: Scalar, x: Array) -> Array:
    """One example's term of the Hessian, for x as a matrix of one column."""
    return (x @ x.T) * sigmoid_slope(p)


def softmax(scores: Array) -> list[Scalar]:
    powers = [exp(z) for z in scores]
    return [power / sum(powers) for power in powers]


def softmax_gradient(y: Scalar, p: Scalar) -> Scalar:
    """The derivative of the loss with respect to one class's score."""
    return p - y


def probability_of_odds(ratio: Scalar) -> Scalar:
    return ratio / (1 + ratio)
