"""Regression by orthogonal factorisation: XᵀX is never formed."""

from collections.abc import Callable, Mapping

import numpy as np

from derive.models.numerics import Data, Floats, floats, gap, gradient, root


def design(rows: Data, intercept: bool) -> Floats:
    X = floats(rows).reshape(len(rows), -1)
    return np.column_stack([np.ones(len(X)), X]) if intercept else X


def fit(X: Data, y: Data) -> Floats:
    """Least squares, by the singular value decomposition."""
    return floats(np.linalg.lstsq(floats(X), floats(y), rcond=None)[0])


def fit_by_qr(X: Data, y: Data) -> Floats:
    Q, R = np.linalg.qr(floats(X))
    return floats(np.linalg.solve(R, Q.T @ floats(y)))


def squared_error(X: Data, y: Data, weights: Data) -> float:
    return float(np.linalg.norm(floats(y) - floats(X) @ floats(weights)) ** 2)


def column_products(X: Data, Y: Data) -> Floats:
    """XᵀY, as a sum over the examples."""
    return floats(np.sum([np.multiply.outer(x, y) for x, y in zip(floats(X), floats(Y), strict=True)], axis=0))


def loss_scale(loss: str, n: int) -> float:
    """What the sum of squared errors is multiplied by."""
    return {"sum": 1.0, "half-sum": 0.5, "mean": 1 / n}[loss]


def ridge_system(X: Data, y: Data, lam: Data, loss: str, free_intercept: bool = False) -> tuple[Floats, Floats]:
    """Ridge as plain least squares: each penalised weight adds an example that pulls it towards 0."""
    X, y = floats(X), floats(y)
    scale = np.sqrt(loss_scale(loss, len(y)))
    pulls = np.sqrt(float(lam)) * np.eye(X.shape[1])[int(free_intercept) :]
    return np.vstack([scale * X, pulls]), np.concatenate([scale * y, np.zeros(len(pulls))])


def ridge(X: Data, y: Data, lam: Data, loss: str, free_intercept: bool = False) -> Floats:
    return fit(*ridge_system(X, y, lam, loss, free_intercept))


def with_sums(sxy: Data, sxx: Data, n: int) -> tuple[Floats, Floats]:
    """Some data set of n examples and one feature that has these sums."""
    x = np.full((n, 1), np.sqrt(float(sxx) / n))
    return x, np.full(n, float(sxy) / x.sum())


def squared_correlation(x: Data, y: Data) -> float:
    """R² of a line with an intercept. Undefined when the targets are all equal."""
    return float(np.corrcoef(floats(x), floats(y))[0, 1] ** 2) if np.ptp(floats(y)) else np.nan


def basis(rows: Data, powers: Data, intercept: bool) -> Floats:
    """The design matrix whose features are these powers of each input."""
    return design(np.power.outer(floats(rows), floats(powers)), intercept)


def norm(values: Data) -> float:
    return float(np.linalg.norm(floats(values)))


def error_gradient(X: Data, y: Data, weights: Data) -> Floats:
    """By finite differences. They are exact on a quadratic, so a long step only lessens the rounding."""
    X, y, weights = floats(X), floats(y), floats(weights)
    return gradient(lambda v: squared_error(X, y, v), weights, h=1)


def error_hessian(X: Data, y: Data, weights: Data) -> Floats:
    """The gradient is linear, so a unit step along each axis changes it by one row of the Hessian."""
    here = error_gradient(X, y, weights)
    return floats([error_gradient(X, y, floats(weights) + axis) - here for axis in np.eye(len(here))])


def projector(X: Data) -> Floats:
    """The projection onto the span of independent columns, from an orthonormal basis of it."""
    Q = np.linalg.qr(floats(X))[0]
    return floats(Q @ Q.T)


def steepest_direction(X: Data) -> tuple[float, Floats]:
    """The largest eigenvalue of XᵀX and its eigenvector, by the singular value decomposition."""
    _, values, directions = np.linalg.svd(floats(X))
    return float(values[0] ** 2), directions[0]


def descent_step(X: Data, y: Data, weights: Data, step: Data, loss: str) -> Floats:
    scaled = ridge_system(X, y, 0, loss)
    return floats(weights) - float(step) * error_gradient(*scaled, weights)


def step_limit(X: Data, y: Data, loss: str) -> float:
    """The step size beyond which a step of gradient descent can move two starting points further apart."""
    starts = np.eye(floats(X).shape[1])
    origin = descent_step(X, y, 0 * starts[0], 1, loss)
    pull = starts - floats([descent_step(X, y, start, 1, loss) - origin for start in starts])
    # The slack lets a flat direction, where the distance stays as it is, count as stable.
    return root(lambda step: float(np.linalg.norm(starts - step * pull, 2)) - 1 - 1e-11, 0, 1e3)


def _fit_of_rank(X: Floats, y: Floats, rank: int) -> Floats:
    """The shortest least-squares weights. Floats cannot tell the rank, so it is given."""
    units = np.linalg.norm(X, axis=0) if rank == X.shape[1] else 1.0
    U, values, directions = np.linalg.svd(X / units, full_matrices=False)
    return floats(directions[:rank].T @ (U[:, :rank].T @ y / values[:rank]) / units)


def _results(X: Floats, y: Floats, weights: Floats, row: Floats) -> dict[str, tuple[Data, Data]]:
    """What follows from some weights, each with the size of the terms that it is made from."""
    size, spread = norm(abs(X) @ abs(weights) + abs(y)), norm(y - y.mean()) ** 2
    sse = np.float64(squared_error(X, y, weights))
    return {
        "weights": (weights, 1),
        "slope": (weights[-1], 1),
        "intercept": (weights[0], 1),
        "fitted": (X @ weights, size),
        "residual": (y - X @ weights, size),
        "sse": (sse, size**2),
        "r2": (1 - sse / spread if spread else 0, size**2 / spread if spread else np.inf),
        "prediction": (row @ weights, abs(row) @ abs(weights)),
    }


def fit_results(X: Data, y: Data, rank: int, row: Data = None) -> dict[str, Data]:
    """A fit and what follows from it. A result that a rounding error would upset is a residual check instead."""
    X, y = floats(X), floats(y)
    row = X[0] if row is None else floats(row)
    noise = np.random.default_rng(0)

    def results(shake: float) -> dict[str, Data]:
        inputs, targets = (a * (1 + shake * noise.standard_normal(a.shape)) for a in (X, y))
        with np.errstate(all="ignore"):
            found = _results(inputs, targets, _fit_of_rank(inputs, targets, rank), row)
        return {name: value for name, (value, _) in found.items()}

    def check(name: str) -> Callable[[Mapping[str, Data]], float]:
        def residual(keys: Mapping[str, Data]) -> float:
            weights = floats(keys.get("weights") or [keys[k] for k in ("intercept", "slope") if k in keys])
            scale = np.maximum(abs(X).T @ (abs(X) @ abs(weights) + abs(y)), 1e-300)
            value, size = _results(X, y, weights, row)[name]
            normal = abs(X.T @ (y - X @ weights)) / scale
            return float(max(normal.max(), np.max(abs(floats(keys[name]) - value)) / max(size, 1)))

        return residual

    plain, shaken = results(0), [results(1e-15), results(1e-15)]
    return {
        name: value if all(gap(value, other[name]) < 1e-10 for other in shaken) else check(name)
        for name, value in plain.items()
    }
