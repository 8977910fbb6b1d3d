"""Certificates that a normal form is not negative: squares to complete, squares hidden in sums, and tangents."""

from collections.abc import Iterator

from derive.check.meaning.terms import Dim, Tensor
from derive.check.prover.atoms import NONNEGATIVE, POSITIVE, UNKNOWN, Atom, Monomial, Poly, fresh_index, remembered
from derive.check.prover.functions import exp
from derive.check.prover.indices import count, delta, entry
from derive.check.prover.matrices import Entries
from derive.check.prover.polynomials import (
    add,
    atoms_of,
    by_degree,
    collect,
    constant,
    merge,
    multiply,
    scale,
    single,
    subtract,
    unwrap,
    without_content,
    wrap,
)
from derive.check.prover.powers import power
from derive.check.prover.signs import factor_sign, sign_of, sign_of_sum
from derive.check.prover.substitution import opened, substitute
from derive.check.prover.sums import sum_over, summed

MAX_DEPTH = 3


def certified_sign(poly: Poly, depth: int = MAX_DEPTH) -> int:
    sign = sign_of(poly) or sign_of_sum([_product_sign(term) if c > 0 else UNKNOWN for term, c in poly.items()])
    if sign or not depth:
        return sign
    content, rest = without_content(poly)
    if content and (outer := _product_sign(content)):
        return min(outer, certified_sign(rest, depth))
    signs = (way(poly, depth - 1) for way in (_by_summand, _by_discriminant, _by_lower_bound))
    return next(filter(None, signs), UNKNOWN)


def _product_sign(monomial: Monomial) -> int:
    return min([factor_sign(atom, exponent) or _hidden_sign(atom) for atom, exponent in monomial], default=POSITIVE)


@remembered
def _hidden_sign(atom: Atom) -> int:
    """Summing all the indices but one may show a square, as in the sum over i of (X v)_i (X v)_i."""
    if atom.kind == "poly":
        return certified_sign(atom.poly, 1)
    if atom.kind != "sum":
        return UNKNOWN
    indices, [body] = opened(atom)
    return max(certified_sign(summed([i for i in indices if i != kept], body), 0) for kept in indices)


def _by_summand(poly: Poly, depth: int) -> int:
    """Put all the terms under one sum, and look at the summand."""
    for dim in {index.data: None for atom in atoms_of(poly) if atom.kind == "sum" for index in atom.bound}:
        index = fresh_index(dim)
        summand = add(*[scale(_summand(monomial, index), coefficient) for monomial, coefficient in poly.items()])
        if sign := certified_sign(summand, depth):
            return sign
    return UNKNOWN


def _summand(monomial: Monomial, index: Atom) -> Poly:
    """Something whose sum over the index is the monomial."""
    for atom, exponent in monomial:
        if atom.kind == "sum" and exponent == 1 and [i.data for i in atom.bound].count(index.data) == 1:
            indices, [body] = opened(atom)
            shown = substitute(body, {i: index for i in indices if i.data is index.data})
            return multiply(
                merge(monomial, [(atom, -1)]), summed([i for i in indices if i.data is not index.data], shown)
            )
    return multiply(single(monomial), power(count(index.data), -1))


def _by_discriminant(poly: Poly, depth: int) -> int:
    """a x^2 + b x + c has the sign of 4ac - b^2 at least, if a > 0."""
    for atom in atoms_of(poly):
        parts = by_degree(poly, atom)
        top = max(parts)
        if top > 0 and top % 2 == 0 and set(parts) <= {0, top // 2, top} and sign_of(parts[top]) == POSITIVE:
            a, b, c = parts[top], parts.get(top // 2, {}), parts.get(0, {})
            if sign := certified_sign(subtract(scale(multiply(a, c), 4), multiply(b, b)), depth):
                return sign
    return UNKNOWN


def _by_lower_bound(poly: Poly, depth: int) -> int:
    return next(filter(None, (certified_sign(bound, depth) for bound in _lower_bounds(poly))), UNKNOWN)


def _lower_bounds(poly: Poly) -> Iterator[Poly]:
    """From |u| >= u, |u| >= -u, and the tangent exp(u) >= 1 + u, which is also log(u) <= u - 1."""
    logs = collect(poly, lambda atom: atom.kind == "log")
    logs.pop((), None)
    if logs and all(len(term) == 1 and term[0][1] == 1 for term in logs):
        first = next(iter(logs.values()))
        weight = first if sign_of(first) else scale(first, -1)
        if sign_of(weight):
            # Logarithms with one weight are bounded together, as in p log(p/q); otherwise one at a time.
            directions = {term: 1 if part == weight else -1 for term, part in logs.items() if _same_size(part, weight)}
            logarithm = add(*[scale(single(term), direction) for term, direction in directions.items()])
            tangent = subtract(constant(1), exp(scale(logarithm, -1)))
            yield add(poly, multiply(weight, subtract(tangent, logarithm)))
    for atom in atoms_of(poly):
        parts = by_degree(poly, atom) if atom.kind in ("abs", "exp") else {}
        if set(parts) - {0} == {1} and sign_of(parts[1]):
            u = unwrap(atom.args[0])
            for bound in (u, scale(u, -1)) if atom.kind == "abs" else (add(constant(1), u),):
                yield add(parts.get(0, {}), multiply(parts[1], bound))


def _same_size(left: Poly, right: Poly) -> bool:
    return left == right or not add(left, right)


def certified_definiteness(dim: Dim, entries: Entries) -> int:
    """POSITIVE if the matrix is positive definite, NONNEGATIVE if it is semi-definite. It must be symmetric."""
    i, j = fresh_index(dim), fresh_index(dim)
    body = entries(i, j)
    on_diagonal = (wrap(delta(unwrap(i), unwrap(j))), 1)
    diagonal = {monomial: value for monomial, value in body.items() if on_diagonal in monomial}
    floor = certified_sign(substitute(diagonal, {j: i}))
    rest = subtract(body, diagonal) if floor else body
    vector = Tensor("v", (dim,))

    def weighted(row: Atom, column: Atom) -> Poly:
        return multiply(
            entry(vector, unwrap(row)), substitute(rest, {i: row, j: column}), entry(vector, unwrap(column))
        )

    form = sum_over(dim, lambda row: sum_over(dim, lambda column: weighted(row, column)))
    return max(floor, NONNEGATIVE) if certified_sign(form) else UNKNOWN
