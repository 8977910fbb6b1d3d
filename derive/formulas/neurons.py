"""Activations, their slopes, and the perceptron's update."""

from fractions import Fraction

from derive.formulas.logistic import sigmoid, sigmoid_slope
from derive.numbers import Array, Scalar


def activate(kind: str, z: Scalar) -> Scalar:
    if kind == "sigmoid":
        return sigmoid(z)
    if kind == "tanh":
        return 2 * sigmoid(2 * z) - 1
    return {"relu": max(z, Fraction(0)), "step": Fraction(int(z >= 0)), "linear": z}[kind]


def slope(kind: str, a: Scalar) -> Scalar:
    """The activation's derivative, from its value. ReLU's is taken as 0 at 0."""
    return {"relu": Fraction(int(a > 0)), "sigmoid": sigmoid_slope(a), "tanh": 1 - a * a, "linear": Fraction(1)}[kind]


def perceptron_update(w: Array, rate: Scalar, label: Scalar, x: Array) -> Array:
    return w + x * rate * label
