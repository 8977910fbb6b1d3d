"""Nearest neighbours."""

from collections import Counter
from collections.abc import Sequence

from derive.numbers import Array, Scalar, dot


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
