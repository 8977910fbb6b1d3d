"""Logistic regression through tanh, with the bias as one more weight."""

import numpy as np

from derive.models.numerics import Data, Floats, floats, gradient, root


def score(w: Data, x: Data, b: Data) -> float:
    return float(np.inner(floats([*w, b]), floats([*x, 1])))


def sigmoid(z: Data) -> float:
    return float(1 + np.tanh(float(z) / 2)) / 2


def logit(p: Data) -> float:
    return root(lambda z: sigmoid(z) - float(p), -40, 40)


def likelihood(y: Data, scores: Data) -> float:
    """The chance of all the labels, picked out one by one."""
    return float(np.prod([sigmoid(z if label else -z) for label, z in zip(y, scores, strict=True)]))


def margin_loss(y: Data, scores: Data) -> float:
    """The total loss, written with labels of ±1."""
    return float(np.logaddexp(0, (1 - 2 * floats(y)) * floats(scores)).sum())


def loss_gradient(X: Data, y: Data, w: Data) -> Floats:
    return gradient(lambda v: margin_loss(y, floats(X) @ v), floats(w))


def loss_hessian(X: Data, y: Data, w: Data) -> Floats:
    return gradient(lambda v: loss_gradient(X, y, v), floats(w))


def softmax_gradient(label: int, scores: Data) -> Floats:
    gaps = floats(scores) - float(scores[label])
    return gradient(lambda z: np.logaddexp.reduce(z - z[label]), gaps)


def log_odds(p: Data) -> float:
    """The logit as a difference of logarithms, which keeps its precision near 0 and 1."""
    return float(np.log(float(p)) - np.log(float(1 - p)))


def probabilities(scores: Data) -> Floats:
    return floats(np.exp(-np.logaddexp(0, -floats(scores))))


def margin_gradient(X: Data, y: Data, w: Data) -> Floats:
    """The gradient of the total loss, written with labels of ±1."""
    signed = floats(X) * (2 * floats(y) - 1)[:, None]
    return floats(-probabilities(-signed @ floats(w)) @ signed)


def log_softmax(scores: Data) -> Floats:
    return floats(floats(scores) - np.logaddexp.reduce(floats(scores)))
