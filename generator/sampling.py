"""Private random streams, and the samplers that families share."""

import json
import math
import random
from collections.abc import Iterable, Sequence
from fractions import Fraction

from derive.numbers import is_exact


class Redraw(Exception):
    """These numbers would make a poor problem."""


def require(condition: object) -> None:
    """Inside `draw`: throw these numbers away and try again unless the condition holds."""
    if not condition:
        raise Redraw


def pleasant(values: Iterable[Fraction], denominator: int = 10) -> bool:
    return all(is_exact(x) and x.denominator <= denominator for x in values)


class Stream(random.Random):
    """Random numbers that depend on the key alone. The key is hashed, so near keys share nothing."""

    def __init__(self, *key: object) -> None:
        super().__init__(json.dumps([str(part) for part in key]))

    def integers(self, low: int, high: int, n: int, *, nonzero: bool = False, distinct: bool = False) -> list[int]:
        """n whole numbers from low to high, both included."""
        pool = [x for x in range(low, high + 1) if x or not nonzero]
        return self.sample(pool, n) if distinct else self.choices(pool, k=n)

    def multiple(self, step: Fraction | int | str, low: float, high: float) -> Fraction:
        """A multiple of the step from low to high, other than 0."""
        unit = Fraction(step)
        first, last = math.ceil(low / unit - 1e-9), math.floor(high / unit + 1e-9)
        return unit * self.integers(first, last, 1, nonzero=True)[0]

    def points(self, low: int, high: int, n: int) -> list[tuple[int, int]]:
        """n different points of a square grid."""
        side = high - low + 1
        return [(low + cell // side, low + cell % side) for cell in self.sample(range(side * side), n)]

    def partition(self, total: int, parts: int) -> list[int]:
        """Positive whole numbers with this total."""
        cuts = [0, *sorted(self.sample(range(1, total), parts - 1)), total]
        return [cuts[i + 1] - cuts[i] for i in range(parts)]

    def orthogonal(self, u: Sequence[int], v: Sequence[int], largest: int = 3) -> list[int]:
        """Small whole numbers, not all 0, orthogonal to two columns: a residual that leaves a fit as it is."""
        r = [0] * len(u)
        for _ in range(len(u) - 2):
            i, j, k = self.sample(range(len(u)), 3)
            cross = [u[a] * v[b] - u[b] * v[a] for a, b in ((j, k), (k, i), (i, j))]
            scale = math.gcd(*cross) or 1
            for place, entry in zip((i, j, k), cross, strict=True):
                r[place] += entry // scale
        require(0 < max(map(abs, r)) <= largest)
        return r
