"""Inequalities, by certificate. Multiplying out hides squares, so the terms are first read as they were written."""

from collections.abc import Callable, Iterator
from itertools import combinations

from derive.check.meaning import terms
from derive.check.meaning.terms import ONE, Term
from derive.check.prover.atoms import NONNEGATIVE, POSITIVE, UNKNOWN, Atom, NoProof, Poly, Rational, fresh_index, spend
from derive.check.prover.certificates import certified_definiteness, certified_sign
from derive.check.prover.indices import literal, on_axes, standard
from derive.check.prover.polynomials import constant_of, subtract, wrap
from derive.check.prover.rewriting import Rewriter
from derive.check.prover.signs import sign_of_sum
from derive.check.prover.translate import TOP, Scope, address, differences, positions, scalar, shape, value
from derive.check.prover.zero import is_zero

MAX_VISIBLE = 4


def is_ordered(left: Term, right: Term, strict: bool, rewriter: Rewriter) -> bool:
    """left <= right, or left < right, entry by entry."""
    gap = _gap(left, right)

    def holds_at(row: Atom, column: Atom) -> bool:
        def computed(term: Term) -> int:
            poly = value(term, row, column)
            sign = certified_sign(poly)
            if sign < NONNEGATIVE + strict and (rewritten := rewriter.rewrite(poly)) != poly:
                sign = max(sign, certified_sign(rewritten))
            return sign or (NONNEGATIVE if is_zero(poly, rewriter) else UNKNOWN)

        return _certify(gap, strict, lambda term: _sign(term, row, column, TOP), computed)

    rows, columns = shape(gap)
    return all(holds_at(row, column) for row in positions(rows) for column in positions(columns))


def is_loewner_ordered(left: Term, right: Term, strict: bool, rewriter: Rewriter) -> bool:
    """right - left is symmetric and positive semi-definite, or definite."""
    gap = _gap(left, right)
    if gap.is_scalar:
        return is_ordered(left, right, strict, rewriter)
    rows, columns = shape(gap)
    if rows is not columns or any(side.is_scalar and scalar(side) for side in (left, right)):
        return False  # a number other than 0 might mean that multiple of I
    if not all(is_zero(poly, rewriter) for poly in differences(gap, terms.transpose(gap))):
        return False

    def computed(term: Term) -> int:
        return certified_definiteness(rows, lambda i, j: rewriter.rewrite(value(term, i, j)))

    return _certify(gap, strict, lambda term: _definiteness(term, TOP), computed)


def _gap(left: Term, right: Term) -> Term:
    if not (left.is_scalar or right.is_scalar or shape(left) == shape(right)):
        raise NoProof
    return terms.minus(right, left)


def _certify(gap: Term, strict: bool, written: Callable[[Term], int], computed: Callable[[Term], int]) -> bool:
    """Take away some summands that are visibly not negative; what remains must not be negative either."""
    needed = POSITIVE if strict else NONNEGATIVE
    parts = [(terms.times(terms.number(c), term), written(term)) for c, term in _summands(gap, 1) if c > 0]
    visible = [part for part in parts if part[1]][:MAX_VISIBLE]
    for size in range(len(visible), -1, -1):
        for chosen in combinations(visible, size):
            rest = terms.add(gap, *[terms.negative(term) for term, _ in chosen])
            if sign_of_sum([computed(rest), *[sign for _, sign in chosen]]) >= needed:
                return True
    return False


def _summands(term: Term, coefficient: Rational) -> Iterator[tuple[Rational, Term]]:
    spend(1)
    if term.op == "add" or term.op == "named":
        for arg in term.args if term.op == "add" else term.args[:1]:
            yield from _summands(arg, coefficient)
    elif term.op == "times" and len(term.args) == 2 and term.args[0].op == "number":
        yield from _summands(term.args[1], coefficient * term.args[0].data)
    else:
        yield coefficient, term


def _sign(term: Term, row: Atom, column: Atom, scope: Scope) -> int:
    """Of one entry."""
    spend(1)
    return _written_sign(term, row, column, scope) or certified_sign(value(term, row, column, scope))


def _written_sign(term: Term, row: Atom, column: Atom, scope: Scope) -> int:
    args = term.args
    signs = (_sign(arg, row, column, scope) for arg in args)
    match term.op:
        case "add":
            return sign_of_sum(list(signs))
        case "times":
            return _product_sign(args, row, column, scope)
        case "min" | "max":
            return min(signs) if term.op == "min" else max(signs)
        case "named" | "expectation":
            return next(signs)
        case "power":
            exponent = constant_of(value(args[1], row, column, scope))
            sign = next(signs) or (NONNEGATIVE if exponent is not None and exponent % 2 == 0 else UNKNOWN)
            return POSITIVE if sign and exponent is not None and exponent < 0 else sign
        case "sum" | "product" | "largest" if _is_over_whole_dimension(term, scope):
            return _sign(args[0], row, column, _inside(term, scope))
        case "entry":
            return _sign(args[0], wrap(scalar(args[1], scope)), wrap(scalar(args[2], scope)), scope)
        case "matmul" if term.is_scalar:
            return _congruence(_chain(term), scope)
    return UNKNOWN


def _product_sign(factors: tuple[Term, ...], row: Atom, column: Atom, scope: Scope) -> int:
    """Factors of unknown sign must come in equal pairs."""
    signs = [_sign(factor, row, column, scope) for factor in factors]
    unknown = [value(factor, row, column, scope) for factor, sign in zip(factors, signs, strict=True) if not sign]
    if not unknown:
        return min(signs, default=POSITIVE)
    return UNKNOWN if any(unknown.count(poly) % 2 for poly in unknown) else NONNEGATIVE


def _is_over_whole_dimension(term: Term, scope: Scope) -> bool:
    dim = standard(term.data.dim)
    ends = [terms.number(dim.start), Term("size", data=dim)]
    return all(scalar(end, scope) == scalar(whole) for end, whole in zip(term.args[1:], ends, strict=False))


def _inside(term: Term, scope: Scope) -> Scope:
    return scope.bind(term.data, fresh_index(standard(term.data.dim)))


def _definiteness(term: Term, scope: Scope) -> int:
    """Of a square matrix; only a symmetric one has any."""
    rows, columns = shape(term)
    if rows is ONE or rows is not columns:
        return UNKNOWN
    spend(1)
    if sign := _written_definiteness(term, scope):
        return sign
    if not _are_transposes(term, term, scope):
        return UNKNOWN
    return certified_definiteness(rows, lambda i, j: value(term, i, j, scope))


def _written_definiteness(term: Term, scope: Scope) -> int:
    args, one = term.args, literal(1)
    match term.op:
        case "variable" if term.data.structure == "positive-definite":
            i = fresh_index(shape(term)[0])
            return POSITIVE if on_axes(term.data, tuple(map(wrap, address(term, i, i, scope)))) else UNKNOWN
        case "add":
            return sign_of_sum([_definiteness(arg, scope) for arg in args])
        case "times":  # by Schur's theorem if there are several matrices
            return min(_sign(arg, one, one, scope) if arg.is_scalar else _definiteness(arg, scope) for arg in args)
        case "named" | "transpose" | "expectation":
            return _definiteness(args[0], scope)
        case "inverse":
            return POSITIVE if _definiteness(args[0], scope) else UNKNOWN
        case "sum" if _is_over_whole_dimension(term, scope):
            return _definiteness(args[0], _inside(term, scope))
        case "matmul":
            return _congruence(_chain(term), scope)
    return UNKNOWN


def _chain(term: Term) -> list[Term]:
    """The factors of a matrix product. Scalars that multiply a factor stay with it."""
    spend(1)
    if term.op == "matmul":
        return _chain(term.args[0]) + _chain(term.args[1])
    if term.op == "transpose":
        return [terms.transpose(factor) for factor in reversed(_chain(term.args[0]))]
    return [term]


def _congruence(chain: list[Term], scope: Scope) -> int:
    """B^T M B is semi-definite if M is, or if there is no M."""
    if len(chain) > 1:
        mirrored = _are_transposes(chain[0], chain[-1], scope)
        return min(NONNEGATIVE, _congruence(chain[1:-1], scope)) if mirrored else UNKNOWN
    if not chain:
        return NONNEGATIVE
    return _sign(chain[0], literal(1), literal(1), scope) if chain[0].is_scalar else _definiteness(chain[0], scope)


def _are_transposes(left: Term, right: Term, scope: Scope) -> bool:
    if shape(left) != shape(right)[::-1]:
        return False
    rows, columns = map(positions, shape(left))
    gaps: Iterator[Poly] = (
        subtract(value(left, i, j, scope), value(right, j, i, scope)) for i in rows for j in columns
    )
    return not any(gaps)
