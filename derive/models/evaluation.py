"""Errors measured by refitting and by simulation."""

import numpy as np

from derive.models.numerics import Data, Floats, floats
from derive.models.regression import fit


def left_out_residuals(X: Data, y: Data) -> Floats:
    """Least squares is fitted afresh without each example in turn."""
    X, y = floats(X), floats(y)
    return floats([y[i] - X[i] @ fit(np.delete(X, i, axis=0), np.delete(y, i)) for i in range(len(y))])


def simulated_ridge_error(rng: np.random.Generator, x: Data, slope: Data, sigma: Data, lam: Data, runs: int) -> float:
    """Ridge's mean squared error on a new target at input 1. Each run draws new targets about a line through 0."""
    inputs = np.append(floats(x), 1)
    targets = float(slope) * inputs[:, None] + rng.normal(0, float(sigma), (len(inputs), runs))
    # The penalty is one more example, with target 0.
    column = np.append(floats(x), np.sqrt(float(lam)))[:, None]
    predictions = np.linalg.pinv(column)[0, :-1] @ targets[:-1]
    return float(np.mean((targets[-1] - predictions) ** 2))
