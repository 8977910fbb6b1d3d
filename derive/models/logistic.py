"""Logistic regression through tanh, with the bias as one more weight."""

import numpy as np

from derive.models.numerics import Data, floats, root


def score(w: Data, x: Data, b: Data) -> float:
    return float(np.inner(floats([*w, b]), floats([*x, 1])))


def sigmoid(z: Data) -> float:
    return float(1 + np.tanh(float(z) / 2)) / 2


def logit(p: Data) -> float:
    return root(lambda z: sigmoid(z) - float(p), -40, 40)
