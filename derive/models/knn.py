"""Nearest neighbours by norms and sorting."""

import numpy as np

from derive.models.numerics import Data, Floats, floats


def distances(points: Data, query: Data, metric: str) -> Floats:
    offsets = floats(np.asarray(points) - np.asarray(query))
    return floats(np.linalg.norm(offsets, 1 if metric == "manhattan" else 2, axis=1))


def by_length(lengths: Floats) -> list[int]:
    """Positions from shortest to longest. Lengths that only floating point tells apart keep their order."""
    order = np.argsort(lengths)
    ranks = np.cumsum(np.diff(lengths[order], prepend=0) > 1e-13 * lengths[order])
    return list(order[np.lexsort((order, ranks))].tolist())


def nearest(points: Data, query: Data, k: int, metric: str) -> list[int]:
    return by_length(distances(points, query, metric))[:k]


def majority(votes: Data) -> str:
    _, classes, counts = np.unique(votes, return_inverse=True, return_counts=True)
    return str(votes[counts[classes].argmax()])


def regress(points: Data, targets: Data, query: Data, k: int, metric: str, power: int) -> float:
    """The mean of the neighbours' targets, weighted by the distance to minus this power."""
    chosen = nearest(points, query, k, metric)
    lengths = distances(points, query, metric)[chosen] ** power
    return float(np.average(floats(targets)[chosen], weights=1 / lengths if lengths.all() else lengths == 0))


def simulated_variance(rng: np.random.Generator, points: Data, query: Data, k: int, sigma: Data, runs: int) -> float:
    """The variance of a k-NN prediction over training sets with these inputs and new noise about a curved surface."""
    truth = np.sin(floats(points)).sum(axis=1)
    # Uniform noise, since the result does not need it to be Gaussian.
    targets = truth[:, None] + float(sigma) * np.sqrt(3) * rng.uniform(-1, 1, (len(truth), runs))
    return float(targets[nearest(points, query, k, "euclidean")].mean(axis=0).var())
