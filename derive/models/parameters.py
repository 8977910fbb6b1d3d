"""Parameters counted from the arrays that would hold them."""

from collections.abc import Sequence

import numpy as np


def _size(*shape: int) -> int:
    return np.broadcast_to(0, shape).size


def network(layers: Sequence[int], bias: bool) -> int:
    weights = [_size(layers[i], layers[i - 1]) for i in range(1, len(layers))]
    return sum(weights) + (sum(layers[1:]) if bias else 0)


def classifiers(classes: int, values: Sequence[int]) -> dict[str, int]:
    """`values` holds the number of values that each feature takes, where it is categorical."""
    features, priors = len(values), len(range(1, classes))
    triangle = int(np.arange(1, features + 1).sum())
    return {
        "naive_bayes": priors + sum(_size(classes, count) - classes for count in values),
        "gaussian": priors + _size(2, classes, features),
        "lda": priors + _size(classes, features) + triangle,
        "qda": priors + _size(classes, features) + _size(classes, triangle),
    }
