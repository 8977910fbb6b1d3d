"""How many free parameters a model has."""

from collections.abc import Sequence
from itertools import pairwise


def network(layers: Sequence[int], bias: bool) -> int:
    return sum((before + bias) * after for before, after in pairwise(layers))


def covariance(features: int) -> int:
    return features * (features + 1) // 2


def generative(classes: int, per_class: int, shared: int = 0) -> int:
    """The priors add up to 1, so one of them is not free."""
    return classes - 1 + classes * per_class + shared
