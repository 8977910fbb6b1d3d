"""Nearest neighbours by norms and sorting."""

import numpy as np

from derive.models.numerics import Data, Floats, floats


def distances(points: Data, query: Data, metric: str) -> Floats:
    return floats(np.linalg.norm(floats(points) - floats(query), 1 if metric == "manhattan" else 2, axis=1))


def nearest(points: Data, query: Data, k: int, metric: str) -> list[int]:
    lengths = distances(points, query, metric)
    # Rounded, so that floating point does not break a tie.
    order = np.argsort((lengths / (lengths.max() or 1)).round(12), kind="stable")
    return [int(i) for i in order[:k]]


def classify(points: Data, labels: Data, query: Data, k: int, metric: str) -> str:
    votes = np.array(labels)[nearest(points, query, k, metric)]
    return str(votes[np.equal.outer(votes, votes).sum(axis=1).argmax()])


def simulated_variance(rng: np.random.Generator, points: Data, query: Data, k: int, sigma: Data, runs: int) -> float:
    """The variance of a k-NN prediction over training sets with these inputs and new noise about a curved surface."""
    truth = np.sin(floats(points)).sum(axis=1)
    # Uniform noise, since the result does not need it to be Gaussian.
    targets = truth[:, None] + float(sigma) * np.sqrt(3) * rng.uniform(-1, 1, (len(truth), runs))
    return float(targets[nearest(points, query, k, "euclidean")].mean(axis=0).var())
