"""Signs that can be read off a normal form at a glance. `inequalities` looks harder."""

from derive.check.prover.atoms import NONNEGATIVE, POSITIVE, UNKNOWN, Atom, Monomial, Poly, Rational, remembered
from derive.check.prover.indices import on_axes
from derive.check.prover.polynomials import (
    BINARY,
    PLUS_OR_MINUS,
    add,
    add_all,
    atoms_of,
    by_degree,
    constant,
    multiply,
    scale,
    unwrap,
    whole_power,
    without_content,
)


def atom_sign(atom: Atom) -> int:
    return _wrapped_sign(atom) if atom.kind == "poly" else atom.sign


@remembered
def _wrapped_sign(atom: Atom) -> int:
    return sign_of(atom.poly)


def is_nonzero(atom: Atom) -> bool:
    return atom.values == PLUS_OR_MINUS or atom_sign(atom) == POSITIVE


def factor_sign(atom: Atom, exponent: Rational) -> int:
    if exponent % 2 == 1 and not atom_sign(atom):
        return UNKNOWN
    return POSITIVE if exponent < 0 or is_nonzero(atom) else NONNEGATIVE


def monomial_sign(monomial: Monomial) -> int:
    return min([factor_sign(*factor) for factor in monomial], default=POSITIVE)


def sign_of_sum(signs: list[int]) -> int:
    return UNKNOWN if UNKNOWN in signs else max(signs, default=NONNEGATIVE)


def _termwise(poly: Poly) -> int:
    return sign_of_sum([monomial_sign(monomial) if value > 0 else UNKNOWN for monomial, value in poly.items()])


def sign_of(poly: Poly) -> int:
    sign = _termwise(poly)
    if sign or len(poly) == 1:
        return sign
    content, rest = without_content(poly)
    if not monomial_sign(content):
        return UNKNOWN
    return min(monomial_sign(content), _termwise(rest) or _sign_within_bounds(rest))


def never_zero(poly: Poly) -> bool:
    if len(poly) == 1:
        return all(exponent < 0 or is_nonzero(atom) for monomial in poly for atom, exponent in monomial)
    return POSITIVE in (sign_of(poly), sign_of(scale(poly, -1)))


def _sign_within_bounds(poly: Poly) -> int:
    """Use 0 < p < 1, n >= 1 and the like, by trading each such atom for one that is only known not to be negative."""
    best = POSITIVE
    for atom in atoms_of(poly):
        domain = atom.data.domain if atom.kind == "entry" else ""
        at_least_one = domain == "count" or (atom.kind == "size" and atom.sign == POSITIVE)
        share = atom.kind == "entry" and atom.data.structure == "simplex" and on_axes(atom.data, atom.args)
        if not (at_least_one or share or domain == "probability" or atom.values == BINARY):
            continue
        parts = by_degree(poly, atom)
        if any(degree % 1 or degree < 0 for degree in parts):
            continue
        shifted, top = add(unwrap(atom), constant(1)), max(parts, default=0)
        if at_least_one:  # n = 1 + t; this t may be 0, so what is strict for t > 0 is only weak
            changed = add_all(multiply(part, whole_power(shifted, k)) for k, part in parts.items())
        else:  # p = 1 / (1 + t), with the denominator cleared
            changed = add_all(multiply(part, whole_power(shifted, top - k)) for k, part in parts.items())
        poly = changed
        if domain != "probability":
            best = NONNEGATIVE
    return min(best, _termwise(poly))
