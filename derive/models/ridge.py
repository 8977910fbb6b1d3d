"""Ridge seen through the singular value decomposition."""

import numpy as np

from derive.models import regression
from derive.models.numerics import Data, Floats, floats, root


def spectrum(X: Data) -> tuple[Floats, Floats]:
    """All the eigenvalues of XᵀX, largest first, and its eigenvectors as rows."""
    _, singular, directions = np.linalg.svd(floats(X))
    return np.pad(singular**2, (0, len(directions) - len(singular))), floats(directions)


def penalised_eigenvalues(X: Data, lam: Data) -> Floats:
    """The eigenvalues of XᵀX + λI, from the singular values of the augmented design."""
    return spectrum(regression.ridge_system(X, np.zeros(len(X)), lam, "sum")[0])[0]


def penalty_for_weights(X: Data, y: Data, weights: Data, loss: str, free_intercept: bool = False) -> float:
    """The λ at which the slope of the penalty cancels that of the squared error."""
    slope = regression.error_gradient(*regression.ridge_system(X, y, 0, loss), weights)[int(free_intercept) :]
    return float(regression.fit(-2 * floats(weights)[int(free_intercept) :, None], slope)[0])


def penalty_for_condition(X: Data, condition: Data) -> float:
    """By a search over λ."""

    def excess(lam: float) -> float:
        values = penalised_eigenvalues(X, lam)
        return float(values[0] - float(condition) * values[-1])

    return root(excess, 0, 2 * spectrum(X)[0][0] / (float(condition) - 1)) if excess(0) > 0 else 0.0


def scaled_residual(A: Data, b: Data, weights: Data) -> float:
    """How far the weights are from solving the normal equations, relative to the size of their terms."""
    A, b, weights = floats(A), floats(b), floats(weights)
    size = regression.norm(np.abs(A.T) @ (np.abs(A) @ np.abs(weights) + np.abs(b)))
    return regression.norm(A.T @ (b - A @ weights)) / (size or 1)


def bernoulli_peak(ups: Data, downs: Data) -> float:
    """Where p^ups (1 - p)^downs is greatest, by a search for the zero of its slope."""
    return root(lambda p: float(ups) * (1 - p) - float(downs) * p, 0, 1)
