"""Support vector machines."""

from derive.course import Margin
from derive.numbers import Array, Scalar, dot, exp, sqrt


def norm(w: Array) -> Scalar:
    return sqrt(dot(w, w))


def distance(score: Scalar, norm: Scalar) -> Scalar:
    """From a point to the plane wᵀx + b = 0, given the point's score wᵀx + b and ‖w‖."""
    return abs(score) / norm


def margin(norm: Scalar, convention: Margin) -> Scalar:
    """The width of the whole band, or the distance from the plane to one edge of it."""
    return (2 if convention == "width" else 1) / norm


def weight_share(alpha: Scalar, label: Scalar, x: Array) -> Array:
    """One example's term in w = Σ αᵢ yᵢ xᵢ."""
    return alpha * label * x


def dual_objective(alpha_sum: Scalar, pair_sum: Scalar) -> Scalar:
    """From Σ αᵢ and ΣΣ αᵢ αⱼ yᵢ yⱼ xᵢᵀxⱼ."""
    return alpha_sum - pair_sum / 2


def hinge(label: Scalar, score: Scalar) -> Scalar:
    """max(0, 1 − y f), written with an absolute value because `max` cannot compare symbols."""
    shortfall = 1 - label * score
    return (shortfall + abs(shortfall)) / 2


def soft_objective(squared_norm: Scalar, C: Scalar, total_slack: Scalar) -> Scalar:
    return squared_norm / 2 + C * total_slack


def quadratic_kernel(product: Scalar, c: Scalar) -> Scalar:
    """From the inner product xᵀz."""
    return (product + c) ** 2


def quadratic_features(x1: Scalar, x2: Scalar, c: Scalar) -> list[Scalar]:
    """The feature map of (xᵀz + c)² in two dimensions."""
    cross, linear = sqrt(2 * x1**0), sqrt(2 * c)  # x1**0 is a 1 of the same kind as x1, a number or a symbol
    return [x1**2, x2**2, cross * x1 * x2, linear * x1, linear * x2, c]


def polynomial_kernel(product: Scalar, c: Scalar, degree: int) -> Scalar:
    return quadratic_kernel(product, c) if degree == 2 else (product + c) ** degree


def rbf_kernel(squared_distance: Scalar, gamma: Scalar) -> Scalar:
    return exp(-gamma * squared_distance)
