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


def class_scores(counts: Data) -> tuple[Floats, Floats, Floats]:
    """Each class's precision, recall and F1, from the joint distribution of truth and prediction. 0/0 gives NaN."""
    joint = floats(counts) / floats(counts).sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        precision, recall = np.diag(joint / joint.sum(axis=0)), np.diag(joint.T / joint.sum(axis=1))
        return precision, recall, np.where(np.diag(joint) > 0, 2 / (1 / precision + 1 / recall), 0.0)


def ranked_pairs(scores: Data, positive: Data) -> float:
    """The share of positive-negative pairs that the scores put in order. A tie counts half."""
    ranks, chosen = np.unique(scores, return_inverse=True)[1], np.asarray(positive, dtype=bool)
    return float((np.sign(ranks[chosen][:, None] - ranks[~chosen]).mean() + 1) / 2)


def two_point_error(centre: float, variance: float, truth: float, noise: float) -> float:
    """The mean squared gap between a prediction and a target, each one standard deviation either side of its mean."""
    signs = floats([-1, 1])
    return float(np.mean(np.subtract.outer(centre + signs * variance**0.5, truth + signs * noise**0.5) ** 2))


def fold_sizes(n: int, folds: int) -> list[int]:
    """The examples are dealt out like cards."""
    return [len(range(first, n, folds)) for first in range(folds)]


def counted_fits(n: int, folds: int | None, candidates: int, refit: bool) -> int:
    """A search's fits, counted split by split. With no folds, each example is left out in turn."""
    return int(np.full(len(fold_sizes(n, folds or n)), candidates).sum()) + refit
