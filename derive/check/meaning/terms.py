"""Typed terms: a formula with every ambiguity settled. The tester and the prover both work on these.

A term is a scalar or a matrix; a vector is a matrix with ONE column. Its `op` is one of these:

| op | data | args | meaning |
|---|---|---|---|
| number | mpq | | |
| constant | "pi", "infinity" | | |
| size | Dim | | the last value of an index along the dimension, such as n |
| index | Index | | its value; an index that nothing binds takes any value in its range |
| variable | Tensor | indices | the part of the tensor at these leading indices |
| named | Tensor | body, indices | the body; a derivative with respect to the tensor treats it as that variable |
| add, times | | terms | entry by entry; a scalar goes with every entry |
| power | | base, exponent | entry by entry; division is the power -1 |
| apply | name | term | entry by entry: exp, log, abs, sign, sin, cos, floor, factorial, gamma, erf and so on |
| max, min | | terms | entry by entry |
| matmul | | left, right | |
| transpose, inverse, pseudo-inverse, root, det | | term | the root is the positive definite one |
| repeated | | matrix, count | its power |
| eigenvalues | | term | of a symmetric matrix, as a vector, the largest first |
| entry | | term, row, column | a vector's missing index is the number 1 |
| build | (Index, Index) | body | the matrix whose entries are the body; an index along ONE stands for no axis |
| stack | | scalars | a matrix that is written out, row by row |
| blocks | how many to a row | terms | a matrix of blocks, row by row; its two dimensions have their parts |
| sum, product, largest | Index | body [, low, high] | over the index's whole dimension, or from low to high |
| compare | "=", "!=", "<", "<=" | left, right | 1 or 0 |
| cases | | condition, value, ... | the first value whose condition is not 0 |
| derivative | | body, variable or named | shaped like whichever is not a scalar; for two vectors, a row per variable |
| expectation | GIVEN or none | body | over the tensors that are random; with GIVEN, that group stays as it is |
| probability | names | values | the chance that these discrete variables take these values; each has its own Dim |
| opaque | Opaque | arguments | a smooth function about which nothing else is known |
| limit | (Tensor, side) | body, target | as the scalar tends to the target from above (1), below (-1) or both (0) |
| integral | Tensor | body, low, high | of a scalar, over a scalar |
| gaussian | | q, r, variables | the integral of r e^q over all their values; q is a quadratic, and r at most a cubic |
| argmin, minimum | | body, variables | a maximum is written as the minimum of the negative |
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache
from math import inf
from typing import Any, Literal, NamedTuple

from gmpy2 import mpq

Domain = Literal["real", "positive", "nonnegative", "probability", "binary", "sign", "count"]
Structure = Literal["", "symmetric", "positive-definite", "orthogonal", "diagonal", "simplex", "unit", "centred"]
GIVEN = "given"  # the group of the random variables that stand after the bar of a conditional expectation
_LINEAR = ("add", "sum", "named", "entry", "build", "stack", "blocks", "transpose", "derivative")


class Misfit(Exception):
    """Under this reading the shapes do not fit."""


class UnequalSides(Misfit):
    """Each side has a shape, but not the same one."""


class TooManyIndices(Misfit):
    """An entry is taken of what was read as a scalar, which is more likely a fault of the reading."""


class BadOperands(Misfit):
    """A sum, a product or the like cannot be formed. Any other misfit may be a fault of the reading."""


class Clash(BadOperands):
    """A product's inner sizes are two that the notes name, and so it is no matter of rows and columns."""


@dataclass(eq=False)
class Dim:
    """A range of indices, from `start` to a number or a letter. Dimensions that must be equal are merged."""

    name: str = ""
    size: int | None = None
    start: int = 1
    merged: Dim | None = None
    parts: tuple[Dim, ...] = ()  # of a matrix of blocks; its size is the sum of theirs

    @property
    def root(self) -> Dim:
        """The one that stands for all that were merged with it. Compare and read only roots."""
        dim = self
        while dim.merged is not None:
            dim = dim.merged
        return dim


ONE = Dim(size=1)  # no axis at all; it is never merged
Shape = tuple[Dim, Dim]
SCALAR: Shape = (ONE, ONE)


@dataclass(eq=False)
class Index:
    name: str
    dim: Dim


@dataclass(eq=False)
class Tensor:
    """An array of unknowns: `x_i` and `x` may be one tensor, as may `x_{ij}`, `x_i` and `X`.

    An index outside an axis, as in `w_0`, names one more unknown. A probability lies strictly between 0 and 1,
    a binary value is 0 or 1, a sign is 1 or -1, and a count is a positive whole number. The structure describes
    the last two axes if it is a matrix's, else the last one: a simplex is positive and sums to 1, a unit vector
    has length 1, and a centred tensor sums to 0 along its first axis.
    """

    name: str
    axes: tuple[Dim, ...] = ()
    domain: Domain = "real"
    structure: Structure = ""
    most: int = 6  # the largest count that is tried
    classes: Dim | None = None  # if a count is a label, it takes the values of this index instead
    is_closed: bool = False  # a probability may then be 0 or 1, and a definite matrix singular
    off_diagonal: bool = False  # such a block of a symmetric matrix has no structure
    is_slack: bool = False  # by how much an inequality among the premises holds
    group: str = ""  # set if it is random; different groups are independent
    follows: bool = False  # its distribution depends on the group GIVEN
    iid: bool = False  # its parts along the first axis are independent, with one distribution
    normal: bool = False  # or else nothing is known beyond the mean and the variance
    mean: Term | None = None  # of each entry, if known; neither depends on an index
    variance: Term | None = None


class Opaque(NamedTuple):
    name: str
    positive: bool
    bend: int = 0  # 1 if it is convex, and -1 if it is concave
    rough: bool = False  # its values at two places have nothing to do with each other


@dataclass(eq=False, slots=True)
class Term:
    op: str
    args: tuple[Term, ...] = ()
    shape: Shape = SCALAR
    data: Any = field(default=None)

    @property
    def is_scalar(self) -> bool:
        return self.shape[0] is ONE and self.shape[1] is ONE

    def walk(self) -> Iterator[Term]:
        """Itself and every term inside it, each once, although definitions may share terms."""
        seen, stack = {self}, [self]
        while stack:
            term = stack.pop()
            yield term
            if term.args:
                fresh = [arg for arg in term.args if arg not in seen]
                seen.update(fresh)
                stack += reversed(fresh)


def number(value: Any) -> Term:
    return Term("number", data=mpq(value))


def _entrywise(op: str, args: tuple[Term, ...], data: Any = None) -> Term:
    return Term(op, args, next((arg.shape for arg in args if not arg.is_scalar), SCALAR), data)


def add(*terms: Term) -> Term:
    return _entrywise("add", terms)


def times(*terms: Term) -> Term:
    return _entrywise("times", terms)


def negative(term: Term) -> Term:
    return times(number(-1), term)


def minus(left: Term, right: Term) -> Term:
    return add(left, negative(right))


def power(base: Term, exponent: Term | int | str) -> Term:
    return _entrywise("power", (base, exponent if isinstance(exponent, Term) else number(exponent)))


def over(top: Term, bottom: Term) -> Term:
    return times(top, power(bottom, -1))


def apply(name: str, term: Term) -> Term:
    return _entrywise("apply", (term,), name)


def extreme(op: str, *terms: Term) -> Term:
    return _entrywise(op, terms)


def transpose(term: Term) -> Term:
    return term if term.is_scalar else Term("transpose", (term,), (term.shape[1], term.shape[0]))


def matmul(left: Term, right: Term) -> Term:
    return Term("matmul", (left, right), (left.shape[0], right.shape[1]))


def at(index: Index) -> Term:
    return number(1) if index.dim is ONE else Term("index", data=index)


def entry(term: Term, row: Index, column: Index) -> Term:
    return term if term.is_scalar else Term("entry", (term, at(row), at(column)))


def summed(body: Term, *indices: Index) -> Term:
    for index in indices:
        body = body if index.dim is ONE else Term("sum", (body,), body.shape, index)
    return body


def total(term: Term) -> Term:
    """The sum of all the entries."""
    i, j = Index("i", term.shape[0]), Index("j", term.shape[1])
    return summed(entry(term, i, j), i, j)


def build(body: Term, row: Index, column: Index) -> Term:
    return Term("build", (body,), (row.dim, column.dim), (row, column))


def compare(relation: str, left: Term, right: Term) -> Term:
    return Term("compare", (left, right), SCALAR, relation)


def identity(dim: Dim) -> Term:
    i, j = Index("i", dim), Index("j", dim)
    return build(compare("=", at(i), at(j)), i, j)


def degree_in(term: Term, tensors: Collection[Tensor]) -> float:
    """As a polynomial in the tensors. It is infinite if the term is none."""

    @cache
    def of(part: Term) -> float:
        inner = [*map(of, part.args)]
        highest = max(inner, default=0)
        if part.op == "variable" and not highest:
            return part.data in tensors
        if part.op == "expectation" and all(tensor.group for tensor in tensors):
            return 0  # they have been averaged away
        if part.op in ("times", "matmul"):
            return sum(inner)
        if part.op == "power" and part.args[1].op == "number" and part.args[1].data in range(1, 6):
            return highest * int(part.args[1].data)
        return highest if part.op in _LINEAR or not highest else inf

    return of(term)
