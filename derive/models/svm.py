"""Margins measured between points, and an SVM solved from its data."""

import numpy as np

from derive.models.numerics import Data, Floats, floats, nonnegative_least_squares


def foot(w: Data, b: Data, x: Data) -> Floats:
    """The nearest point to x on the plane wᵀx + b = 0: x plus the shortest step that reaches the plane."""
    w, x = floats(w), floats(x)
    return floats(x + np.linalg.lstsq(w[None], [-(w @ x + float(b))], rcond=None)[0])


def distance(w: Data, b: Data, x: Data) -> float:
    return float(np.linalg.norm(foot(w, b, x) - floats(x)))


def margin(w: Data, convention: str) -> float:
    """From a point on the edge wᵀx = 1 to the other edge, or to the plane between them."""
    on_edge = foot(w, -1, np.zeros(len(w)))
    return distance(w, 1 if convention == "width" else 0, on_edge)


def hard_margin(points: Data, labels: Data) -> tuple[Floats, float]:
    """The shortest w with wᵀ(p − q) >= 2 for every positive p and negative q, and the b that centres it."""
    X, y = floats(points), floats(labels)
    positive, negative = X[y > 0], X[y < 0]
    gaps = (positive[:, None] - negative[None]).reshape(-1, X.shape[1])
    # Lawson and Hanson's reduction of a least-distance problem to non-negative least squares.
    A = np.vstack([gaps.T, np.full(len(gaps), 2.0)])
    target = np.eye(len(A))[-1]
    residual = A @ nonnegative_least_squares(A, target) - target
    if np.linalg.norm(residual) < 1e-9:
        raise ArithmeticError("the classes are not linearly separable")
    w = -residual[:-1] / residual[-1]
    return w, float(-((positive @ w).min() + (negative @ w).max()) / 2)
