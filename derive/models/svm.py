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


def _quadratic_programme(P: Floats, q: Floats, G: Floats, h: Floats) -> tuple[Floats, Floats]:
    """The z that minimises ½zᵀPz + qᵀz subject to Gz >= h, and its multipliers, by an interior-point method."""
    z, room, prices = np.zeros(len(q)), np.ones(len(h)), np.ones(len(h))
    for _ in range(200):
        gap = room @ prices / len(h)
        residual = np.concatenate([G.T @ prices - P @ z - q, G @ z - h - room])
        if max(gap, np.abs(residual).max()) < 1e-11:
            return z, prices
        centring = 0.1 * gap / prices - room
        system = np.block([[P, -G.T], [-G, -np.diag(room / prices)]])
        step = np.linalg.solve(system, residual - np.concatenate([np.zeros(len(q)), centring]))
        d_prices = step[len(q) :]
        d_room = centring - room / prices * d_prices
        size = 0.99 / max(0.99, (-d_room / room).max(), (-d_prices / prices).max())
        z, room, prices = z + size * step[: len(q)], room + size * d_room, prices + size * d_prices
    raise ArithmeticError("the quadratic programme did not settle")


def multipliers(points: Data, labels: Data) -> Floats:
    """The Lagrange multipliers of the hard margin's constraints."""
    X, y = floats(points), floats(labels)
    P, G = np.diag(np.append(np.ones(X.shape[1]), 0)), y[:, None] * np.column_stack([X, np.ones(len(y))])
    return _quadratic_programme(P, np.zeros(len(P)), G, np.ones(len(y)))[1]


def soft_margin(points: Data, labels: Data, C: Data) -> tuple[Floats, float, Floats, Floats]:
    """w, b, the slacks and the multipliers, with the slacks solved for as unknowns of their own."""
    X, y = floats(points), floats(labels)
    n, d = X.shape
    P = np.diag(np.append(np.ones(d), np.zeros(n + 1)))
    q = np.append(np.zeros(d + 1), np.full(n, float(C)))
    G = np.block([[y[:, None] * X, y[:, None], np.eye(n)], [np.zeros((n, d + 1)), np.eye(n)]])
    z, prices = _quadratic_programme(P, q, G, np.repeat([1.0, 0.0], n))
    return z[:d], float(z[d]), z[d + 1 :], prices[:n]


def quadratic_gram(points: Data, c: Data) -> Floats:
    """Inner products of the points after each has √c appended and is replaced by its outer product with itself."""
    X = np.column_stack([floats(points), np.full(len(points), np.sqrt(float(c)))])
    lifted = np.array([np.outer(x, x).ravel() for x in X])
    return floats(lifted @ lifted.T)


def hard_margin_of_many(points: Data, labels: Data) -> tuple[Floats, float]:
    """The same, for a long table: solve a few points, add the worst violator, and repeat."""
    X, y = floats(points), floats(labels)
    centre = X.mean(axis=0)
    spread = np.abs(X - centre).max() or 1.0
    X = (X - centre) / spread
    kept = [int(y.argmax()), int(y.argmin())]
    while True:
        w, b = hard_margin(X[kept], y[kept])
        if not np.linalg.norm(w) < 300:
            raise ArithmeticError("the margin is too narrow for floating point")
        heights = y * (X @ w + b)
        if heights.min() > 1 - 1e-9 or heights.argmin() in kept:
            return w / spread, float(b - w @ centre / spread)
        kept = [*(i for i in kept if heights[i] < 1.001), int(heights.argmin())]


def optimality_residual(points: Data, labels: Data, w: Data, b: Data) -> float:
    """How far w and b are from the hard margin's KKT conditions, relative to the size of the terms."""
    X, y, w = floats(points), floats(labels), floats(w)
    room = (y * (X @ w + float(b)) - 1) / (np.abs(X) @ np.abs(w) + abs(float(b)) + 1)
    edge = room < 1e-12
    A = np.column_stack([X[edge] / np.abs(X).max(), np.ones(edge.sum())]).T * y[edge]
    target = np.append(w / np.linalg.norm(w), 0)
    alpha = nonnegative_least_squares(A, target)
    if np.abs(A @ alpha - target).max() > 1e-9:  # the active-set method stops early on nearly parallel columns
        alpha = np.maximum(np.linalg.lstsq(A, target, rcond=None)[0], 0)
    return float(max(-room.min(), np.abs(A @ alpha - target).max() / (1 + alpha.sum())))


def gram(left: Data, right: Data, kind: str, c: Data, degree: int, gamma: Data) -> Floats:
    """Kernel values: a product of Gaussians, one for each feature, or a power of a lifted inner product."""
    A, B = floats(left), floats(right)
    if kind == "rbf":
        return floats(np.exp(-float(gamma) * (A[:, None] - B[None]) ** 2).prod(axis=2))
    A, B = (np.column_stack([M, np.full(len(M), np.sqrt(float(c)))]) for M in (A, B))
    return floats((A @ B.T) ** degree)
