"""Random data for the trials, as exact numbers."""

from fractions import Fraction

import numpy as np

from derive.numbers import Array, array

Random = np.random.Generator


def decimals(rng: Random, *shape: int, scale: float = 2) -> Array:
    """Normal values with two decimals: one number, a vector or a matrix."""
    return array(rng.normal(0, scale, shape).round(2))


def positive(rng: Random, high: int = 5) -> Fraction:
    return Fraction(int(rng.integers(1, 100 * high)), 100)


def counts(rng: Random, size: int) -> list[int]:
    return [int(count) for count in rng.integers(1, 30, size)]


def designs(rng: Random) -> dict[str, Array]:
    """Design matrices by name. Only the first has independent columns."""
    return {
        "more examples than features": decimals(rng, 10, 3),
        "more features than examples": decimals(rng, 3, 6),
        "collinear columns": decimals(rng, 6, 2)[:, [0, 1, 0]],
    }
