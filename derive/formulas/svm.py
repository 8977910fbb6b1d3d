"""Support vector machines."""

from derive.course import Margin
from derive.numbers import Array, Scalar, dot, sqrt


def norm(w: Array) -> Scalar:
    return sqrt(dot(w, w))


def distance(score: Scalar, norm: Scalar) -> Scalar:
    """From a point to the plane wᵀx + b = 0, given the point's score wᵀx + b and ‖w‖."""
    return abs(score) / norm


def margin(norm: Scalar, convention: Margin) -> Scalar:
    """The width of the whole band, or the distance from the plane to one edge of it."""
    return (2 if convention == "width" else 1) / norm
