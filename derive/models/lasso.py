"""The lasso with one feature, by searching the objective itself."""

import numpy as np

from derive.models.numerics import Data, floats, nonnegative_least_squares
from derive.models.regression import loss_scale


def fit(x: Data, y: Data, lam: Data, loss: str) -> float:
    """The objective is convex, so a grid can close in on its lowest point. Good to about six figures."""
    x, y = floats(x), floats(y)
    scale = loss_scale(loss, len(y))
    best, reach = 0.0, float(np.linalg.norm(y) / np.linalg.norm(x))
    for _ in range(10):
        grid = best + np.linspace(-reach, reach, 21)
        objective = scale * ((y - np.outer(grid, x)) ** 2).sum(axis=1) + float(lam) * np.abs(grid)
        best, reach = float(grid[objective.argmin()]), reach / 10
    return best


def fit_by_halves(x: Data, y: Data, lam: Data, loss: str) -> float:
    """To full precision. On each half-line the penalty is linear, so it can be folded into the targets."""
    x, y = floats(x), floats(y)
    scale = loss_scale(loss, len(y))
    shift = float(lam) / (2 * scale) * x / (x @ x)
    return float(sum(s * nonnegative_least_squares(s * x[:, None], y - s * shift)[0] for s in (1, -1)))
