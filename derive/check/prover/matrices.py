"""Inverses and determinants, as functions of a matrix atom: an entry closed over its row and column."""

from collections.abc import Callable, Sequence

from derive.check.meaning.terms import Dim
from derive.check.prover.atoms import POSITIVE, UNKNOWN, Atom, NoProof, Poly, fresh_index, intern, remembered
from derive.check.prover.functions import product, raised
from derive.check.prover.indices import count, delta, within
from derive.check.prover.polynomials import (
    add_all,
    constant,
    divide,
    expand,
    lone_atom,
    lowest_powers,
    multiply,
    scale,
    split,
    unwrap,
    wrap,
)
from derive.check.prover.powers import numeric_content, power
from derive.check.prover.substitution import closed, opened, substitute

Entries = Callable[[Atom, Atom], Poly]


def matrix(rows: Dim, columns: Dim, entries: Entries) -> Poly:
    i, j = fresh_index(rows), fresh_index(columns)
    return _matrix([i, j], entries(i, j))


def _matrix(indices: Sequence[Atom], body: Poly) -> Poly:
    bound, body = closed(indices, body)
    return unwrap(intern("matrix", None, (wrap(body),), _matrix, bound))


def entry_of(table: Atom, row: Atom, column: Atom) -> Poly:
    return substitute(unwrap(table.args[0]), dict(zip(table.bound, (row, column), strict=True)))


def side(table: Atom) -> Dim:
    dim: Dim = table.bound[0].data
    return dim


@remembered
def _standard_pair(table: Atom) -> tuple[Poly, Atom, Atom]:
    """A scalar factor, the matrix without it, and that matrix's transpose."""
    (i, j), [body] = opened(table)
    _, common = split(lowest_powers(body), lambda atom: atom.free & {i, j})
    body = divide(body, common)
    if not body:
        raise NoProof
    value = numeric_content(body)
    body = scale(body, 1 / value)
    return scale(expand(common), value), wrap(_matrix([i, j], body)), wrap(_matrix([j, i], body))


@remembered
def _is_diagonal(table: Atom) -> bool:
    (i, j), [body] = opened(table)
    diagonal = (wrap(delta(unwrap(i), unwrap(j))), 1)
    return all(diagonal in monomial for monomial in body)


def inverse(square: Poly, row: Poly, column: Poly) -> Poly:
    factor, table, transposed = _standard_pair(wrap(square))
    i, j = wrap(row), wrap(column)
    if not (within(i, side(table)) and within(j, side(table))):
        raise NoProof
    if _is_diagonal(table):
        return multiply(power(factor, -1), delta(row, column), power(entry_of(table, i, i), -1))
    args = (table, i, j) if table <= transposed else (transposed, j, i)
    return multiply(power(factor, -1), unwrap(intern("inverse", None, args, inverse, symmetric=table == transposed)))


def determinant(square: Poly) -> Poly:
    factor, table, transposed = _standard_pair(wrap(square))
    if _is_diagonal(table):
        i = fresh_index(side(table))
        value = product([i], entry_of(table, i, i))
    else:
        sign = POSITIVE if _is_positive_definite(table) else UNKNOWN
        value = unwrap(intern("det", None, (min(table, transposed),), determinant, sign=sign))
    return multiply(raised(factor, count(side(table))), value)


def _is_positive_definite(table: Atom) -> bool:
    body = lone_atom(unwrap(table.args[0]))
    if body is None or body.kind != "entry" or body.data.structure != "positive-definite" or not body.symmetric:
        return False
    return set(body.args[-2:]) == set(table.bound) and not set(body.args[:-2]) & set(table.bound)


def laplace(entries: Entries, rows: Sequence[Atom], columns: Sequence[Atom]) -> Poly:
    """The determinant of a matrix that is written out."""
    if not rows:
        return constant(1)
    return add_all(
        scale(multiply(top, laplace(entries, rows[1:], [*columns[:k], *columns[k + 1 :]])), (-1) ** k)
        for k, column in enumerate(columns)
        if (top := entries(rows[0], column))
    )


def cramer(entries: Entries, positions: Sequence[Atom], row: Atom, column: Atom) -> Poly:
    """An entry of the inverse of a matrix that is written out."""
    if row not in positions or column not in positions:
        raise NoProof
    minor = laplace(entries, [p for p in positions if p != column], [p for p in positions if p != row])
    cofactor = scale(minor, (-1) ** (positions.index(row) + positions.index(column)))
    return multiply(cofactor, power(laplace(entries, positions, positions), -1))
