"""A point: a size for each dimension, and a value for each unknown, drawn when it is first read."""

from copy import copy
from functools import cached_property
from random import Random
from typing import Any

from gmpy2 import mpq

from derive.check.meaning.terms import ONE, Dim, Tensor
from derive.check.tester.matrices import Rows, definiteness, dot, inverse
from derive.check.tester.scalars import UNIT, ZERO, Number, Skip, floor, reciprocal, total
from derive.check.tester.survey import Survey

Key = tuple[int, ...]
Cell = tuple[Tensor, Key, int]  # the last part is the outcome, for a random tensor
DISCRETE = ("binary", "sign", "count")
WHOLE = ("tiny", "whole", "natural", "zero", "ones")
RARITY = 10**4  # in the style "rare", the first outcome is about this much rarer than the others, and larger
_MAGNITUDES = {mpq(k, 7) for k in range(1, 7)} | {mpq(5, 2) ** k for k in range(-5, 9)} | {mpq(99, 100)}
GRID = sorted(sign * size for size in _MAGNITUDES for sign in (1, -1))
# Every two of these columns are equal, smaller and larger somewhere.
_SIZES = (
    (2, 2, 2, 2),
    (3, 2, 4, 3),
    (2, 3, 3, 4),
    (4, 3, 2, 2),
    (3, 3, 3, 3),
    (3, 2, 2, 4),
    (2, 4, 3, 2),
    (3, 2, 3, 2),
)


def allows(tensor: Tensor, value: Number) -> bool:
    if tensor.domain in DISCRETE:
        choices = (0, 1) if tensor.domain == "binary" else (-1, 1)
        return bool(value >= 1 and floor(value) == value) if tensor.domain == "count" else value in choices
    if tensor.domain == "probability":
        return bool(0 < value < 1)
    if tensor.domain == "positive" or tensor.structure == "simplex":
        return bool(value > 0)
    return tensor.domain == "real" or bool(value >= 0)


class Point:
    def __init__(self, survey: Survey, seed: int, style: str, size: int = 0, scale: Number = UNIT) -> None:
        self.survey, self.seed, self.style, self.scale = survey, seed, style, scale
        self.first_style = style  # unknown functions keep to it, wherever the point is moved
        self.table: dict[Cell, Number] = {}
        self.rotations: dict[Any, Rows] = {}
        self.outcomes: dict[Any, int] = {}  # of the random tensors that stand outside any expectation
        self.sizes = {ONE: 1, **survey.fixed}
        copied = [tensor.axes[0].root for tensor in survey.tensors if tensor.iid and tensor.axes]
        for place, dim in enumerate(survey.sized):
            last = size or _SIZES[(seed + place // 4) % len(_SIZES)][place % 4]
            last = min(last, 2 + dim.start) if dim in copied else last
            self.sizes[dim] = max(last, survey.least[dim], dim.start)
        # Centred columns span one dimension fewer, and must not span all that is left: every fit would be perfect.
        for tensor in survey.tensors if not size else ():
            if tensor.structure == "centred" and len(tensor.axes) == 2 and seed % 2:
                rows, columns = (dim.root for dim in tensor.axes)
                if rows in survey.sized and rows is not columns and rows not in copied:
                    self.sizes[rows] = max(self.sizes[rows], len(self.span(columns)) + 2)

    @cached_property
    def random(self) -> Random:
        """Seeding one is slow, and most points that are planned are never tried."""
        return Random(self.seed)

    def span(self, dim: Dim) -> range:
        dim = dim.root
        if dim.parts:
            return range(dim.start, dim.start + sum(len(self.span(part)) for part in dim.parts))
        return range(dim.start, self.sizes.get(dim, dim.size or 2) + 1)

    def changed(self, cells: dict[Cell, Number]) -> Point:
        other = copy(self)
        other.table, other.rotations, other.random = self.table | cells, {}, self.random
        return other

    def without(self, tensors: Any, style: str) -> Point:
        """The same point, but these tensors will be drawn again."""
        other = self.changed({})
        other.table = {cell: value for cell, value in self.table.items() if cell[0] not in tensors}
        other.style = style
        return other

    def real(self) -> Number:
        style, chance = self.style, self.random.random
        sign = 1 if chance() < 0.5 else -1
        if style in WHOLE:
            choices = {"tiny": (1, 2, 1, -1, 0), "whole": (1, 2, 3, -1, -2), "natural": (1, 2, 3, 4, 5)}
            return mpq(choices[style][int(chance() * 5)] if style in choices else int(style == "ones"))
        fraction = mpq(1 + int(chance() * 1008), 1009)
        if style == "near":
            centre = self.random.choice(self.survey.literals or [ZERO])
            return sign * centre + (2 * fraction - 1) * self.random.choice((mpq(1, 1000), mpq(1, 10), UNIT))
        if style == "unit":
            return fraction
        if style == "spread":
            return sign * fraction * self.random.choice((mpq(1, 20), UNIT, 5, 30))
        return fraction * {"positive": 4, "negative": -3, "large": 40 * sign, "small": mpq(sign, 50)}.get(
            style, 3 * sign
        )

    def draw(self, tensor: Tensor) -> Number:
        domain = tensor.domain
        if domain == "count" and tensor.classes:
            return mpq(self.random.choice(self.span(tensor.classes)))
        if domain in DISCRETE:
            values = {"binary": (0, 1), "sign": (-1, 1), "count": range(1, tensor.most + 1)}
            is_far = domain == "count" and self.scale > 1 and tensor.most > 2
            return mpq(self.random.choice(values[domain]) + is_far * min(self.scale, 20))
        value = self.real() * self.scale
        if self.style == "scaled":  # each tensor has a scale of its own
            value *= Random(f"{self.seed} {tensor.name}").choice((mpq(1, 16), mpq(1, 4), UNIT, 4))
        if tensor.is_slack and self.seed % 3 == 2:  # a bound is most often false where its premises only just hold
            value /= 1000
        if domain == "probability":
            if tensor.is_closed and self.style in ("zero", "ones"):
                return value
            if self.style in WHOLE:
                return mpq(*self.random.choice(((1, 2), (1, 3), (1, 4), (2, 3), (3, 4))))
            return abs(value) if 0 < abs(value) < 1 else (abs(value) or UNIT) / (1 + (abs(value) or UNIT))
        if domain == "positive" or tensor.structure == "simplex":
            return abs(value) or UNIT
        return abs(value) if domain == "nonnegative" else value

    def cell(self, tensor: Tensor, key: Key, outcome: int) -> Number:
        value = self.table.get((tensor, key, outcome))
        if value is None:
            value = self.draw(tensor)
            is_bounded = tensor.domain in (*DISCRETE, "probability")
            if self.style == "rare" and tensor.group and not (outcome or is_bounded):
                value *= RARITY
            if self.style == "identity" and tensor.domain == "real" and len(key) == 2:
                value = mpq(key[0] == key[1])
            if self.style == "unit" and tensor.domain not in DISCRETE and len(key) == 2 and key[0] != key[1]:
                rows, columns = (tensor.axes or (ONE,))[0], (tensor.axes or (ONE,))[-1]
                value /= 64 if rows.root is columns.root else 1  # so that the determinant is positive
            self.table[tensor, key, outcome] = value
        return value

    def read(self, tensor: Tensor, key: Key, outcome: int = 0) -> Number:
        """One entry, which has the tensor's structure."""
        structure = tensor.structure
        if not structure or not key or not tensor.axes:
            return self.cell(tensor, key, outcome)
        if structure == "centred":
            span = self.span(tensor.axes[0])
            mean = total([self.cell(tensor, (i, *key[1:]), outcome) for i in span]) * mpq(1, len(span))
            return self.cell(tensor, key, outcome) - mean
        span = self.span(tensor.axes[-1])
        if structure in ("simplex", "unit") and key[-1] in span:
            return self._normalised(tensor, key, outcome, span)
        if len(key) < 2 or structure in ("simplex", "unit"):
            return self.cell(tensor, key, outcome)
        lead, (i, j) = key[:-2], key[-2:]
        if structure == "orthogonal":
            rows, rotation = self.span(tensor.axes[-2]), self._rotation(tensor, lead, outcome)
            if len(rows) < len(span):
                raise Skip("a matrix with orthonormal columns cannot be wide")
            return (
                rotation[i - rows.start][j - span.start] if i in rows and j in span else self.cell(tensor, key, outcome)
            )
        if structure == "diagonal" and i != j:
            return ZERO
        if structure == "positive-definite" and (tensor, (*lead, span.start, span.start), outcome) not in self.table:
            self._fill_definite(tensor, lead, outcome, span)
        return self.cell(tensor, (*lead, min(i, j), max(i, j)), outcome)

    def _normalised(self, tensor: Tensor, key: Key, outcome: int, span: range) -> Number:
        parts = [self.cell(tensor, (*key[:-1], i), outcome) for i in span]
        place = key[-1] - span.start
        if tensor.structure == "simplex":
            return parts[place] * reciprocal(total(parts))
        # Reflecting an axis gives a unit vector without a square root.
        value = 2 * parts[place] * parts[0] * reciprocal(dot(parts, parts)) - int(place == 0)
        return value if self.seed % 2 else -value

    def _fill_definite(self, tensor: Tensor, lead: Key, outcome: int, span: range) -> None:
        factor = {i: [self.real() for _ in span] for i in span}
        ridge = abs(self.real()) or (ZERO if tensor.is_closed and self.style == "zero" else UNIT)
        for i in span:
            for j in range(i, span.stop):
                self.table[tensor, (*lead, i, j), outcome] = dot(factor[i], factor[j]) + ridge * int(i == j)

    def _rotation(self, tensor: Tensor, lead: Key, outcome: int) -> Rows:
        """Cayley's transform of a skew matrix. It never reflects, so every other point flips a row."""
        if (tensor, lead, outcome) not in self.rotations:
            size = max(len(self.span(dim)) for dim in tensor.axes[-2:])
            rows = [[UNIT] * size for _ in range(size)]
            for i in range(size):
                for j in range(i):
                    rows[i][j] = self.cell(tensor, (*lead, -1 - i, -1 - j), outcome)
                    rows[j][i] = -rows[i][j]
            rows = [[2 * x - int(i == j) for j, x in enumerate(row)] for i, row in enumerate(inverse(rows))]
            rows[0] = [-x if self.seed % 2 else x for x in rows[0]]
            self.rotations[tensor, lead, outcome] = rows
        return self.rotations[tensor, lead, outcome]

    def admits(self, cells: dict[Cell, Number]) -> bool:
        """Whether these cells, already changed, keep their tensors' domains and structures."""
        if not all(allows(cell[0], value) for cell, value in cells.items()):
            return False
        blocks = {(t, key[:-2], outcome): None for t, key, outcome in cells if t.structure == "positive-definite"}
        for tensor, lead, outcome in blocks:
            span = self.span(tensor.axes[-1]) if len(tensor.axes) > 1 else None
            if span and definiteness([[self.read(tensor, (*lead, i, j), outcome) for j in span] for i in span]) <= 0:
                return False
        return True
