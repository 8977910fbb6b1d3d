"""Gaussian fits, by climbing the logarithm of the density numerically."""

from collections.abc import Callable

import numpy as np

from derive.models.numerics import Data, Floats, derivative, floats, root


def log_likelihood(errors: Data, sigma: Data) -> float:
    """With one sigma or one for each error. Logarithms are summed, so that no density can underflow."""
    return float(np.sum(-0.5 * (floats(errors) / floats(sigma)) ** 2 - np.log(floats(sigma) * np.sqrt(2 * np.pi))))


def fit(sample: Data) -> tuple[float, float]:
    """The mean and variance at which the likelihood is flat. The sample's values must not all be equal."""
    x = floats(sample)
    width = float(np.ptp(x))
    mean = root(lambda mu: derivative(lambda t: log_likelihood(x - t, width), mu), x.min(), x.max())
    log_sigma = root(
        lambda s: derivative(lambda t: log_likelihood(x - mean, np.exp(t)), s), np.log(width / 20), np.log(width)
    )
    return mean, float(np.exp(2 * log_sigma))


def _peak(f: Callable[[Floats], float], size: int) -> Floats:
    """One step of Newton's method from 0, by finite differences. Both are exact for a quadratic."""
    steps = np.eye(size) / 2
    slope = floats([f(u) - f(-u) for u in steps])
    curvature = floats([[f(u + v) - f(u - v) - f(v - u) + f(-u - v) for u in steps] for v in steps])
    return floats(np.linalg.solve(curvature, -slope))


def likeliest_weights(X: Data, y: Data, sigma: Data) -> Floats:
    X, y = floats(X), floats(y)
    return _peak(lambda beta: log_likelihood(y - X @ beta, sigma), X.shape[1])


def posterior_mode(X: Data, y: Data, sigma: Data, tau: Data) -> Floats:
    X, y = floats(X), floats(y)
    return _peak(lambda beta: log_likelihood(y - X @ beta, sigma) + log_likelihood(beta, tau), X.shape[1])
