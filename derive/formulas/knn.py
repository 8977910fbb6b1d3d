"""Nearest neighbours."""

from collections import Counter
from collections.abc import Sequence

from derive.numbers import Array, Scalar, array, dot


def squared_distance(u: Array, v: Array) -> Scalar:
    return dot(u - v, u - v)


def manhattan_distance(u: Array, v: Array) -> Scalar:
    return sum(abs(u - v))


def ranking(distances: Sequence[Scalar]) -> list[int]:
    """Positions from nearest to farthest. Of two points at one distance, the earlier comes first."""
    return sorted(range(len(distances)), key=distances.__getitem__)


def vote(labels: Sequence[str]) -> str:
    """The commonest of the labels, which come nearest first. A tie goes to the nearest of the tied."""
    return Counter(labels).most_common(1)[0][0]


def average_variance(noise_variance: Scalar, k: Scalar) -> Scalar:
    """The variance of the mean of k neighbours' targets, when the inputs are fixed."""
    return noise_variance / k


def inverse_weights(distances: Array) -> Array:
    """One over each distance. In the limit, neighbours at distance 0 share all the weight."""
    return array([1 / d for d in distances] if all(distances) else [int(d == 0) for d in distances])


def weighted_mean(weights: Array, targets: Array) -> Scalar:
    return dot(weights, targets) / sum(weights)
