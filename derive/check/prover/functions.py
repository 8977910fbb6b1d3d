"""Exponentials, logarithms, symbolic powers, products, and functions with no rules of their own."""

from collections.abc import Sequence
from functools import partial

from derive.check.meaning.terms import Opaque
from derive.check.prover.atoms import NONNEGATIVE, POSITIVE, UNKNOWN, Atom, Monomial, NoProof, Poly, Rational, intern
from derive.check.prover.indices import count
from derive.check.prover.polynomials import (
    PLUS_OR_MINUS,
    add_all,
    constant,
    constant_of,
    expand,
    multiply,
    scale,
    single,
    split,
    subtract,
    unwrap,
    wrap,
)
from derive.check.prover.powers import absolute, cancel, factorise, numeric_content, power, prime_factors
from derive.check.prover.signs import atom_sign, sign_of
from derive.check.prover.substitution import closed, opened
from derive.check.prover.sums import summed


def exp(poly: Poly) -> Poly:
    return multiply(constant(1), *[_exp_term(*term) for term in cancel(poly).items()])


def _exp_term(monomial: Monomial, coefficient: Rational) -> Poly:
    if len(monomial) == 1 and monomial[0][0].kind == "log" and monomial[0][1] == 1:
        return absolute(unwrap(monomial[0][0].args[0]), coefficient)
    return expand([(intern("exp", None, (wrap(single(monomial)),), exp, sign=POSITIVE), coefficient)])


def log(poly: Poly) -> Poly:
    """log |poly|, which is the logarithm wherever that is defined, and which splits over any product."""
    value, factors = factorise(poly)
    if not value:
        raise NoProof
    return add_all(scale(_log_atom(atom), exponent) for atom, exponent in [*prime_factors(abs(value)), *factors])


def _log_atom(atom: Atom) -> Poly:
    match atom.kind:
        case "exp":
            return unwrap(atom.args[0])
        case "abs":
            return _log_atom(atom.args[0])
        case "power":
            return multiply(unwrap(atom.args[1]), log(unwrap(atom.args[0])))
        case "product":
            indices, [body] = opened(atom)
            return summed(indices, log(body))
    if atom.values == PLUS_OR_MINUS:
        return {}
    return unwrap(intern("log", None, (atom,), log, sign=POSITIVE if atom.kind == "prime" else UNKNOWN))


def _positive_part(poly: Poly) -> tuple[Poly, Rational, Monomial]:
    """The logarithm of the factors that are positive; then the sign of the number, and the other factors."""
    value, factors = factorise(poly)
    if not value:
        return {}, 0, ()
    positive, others = split(factors, lambda atom: atom_sign(atom) == POSITIVE)
    logarithm = add_all(scale(_log_atom(atom), e) for atom, e in [*prime_factors(abs(value)), *positive])
    return logarithm, 1 if value > 0 else -1, others


def raised(base: Poly, exponent: Poly) -> Poly:
    """The laws of exponents are used only on the positive factors of the base."""
    value = constant_of(exponent)
    if value is not None:
        return power(base, value)
    logarithm, sign, others = _positive_part(base)
    result, rest = exp(multiply(exponent, logarithm)), scale(expand(others), sign)
    if rest == constant(1):
        return result
    step = exponent.get((), 0)
    if step > 0 and step % 1 == 0 and sign_of(lowered := subtract(exponent, constant(step))):
        result, exponent = multiply(result, power(rest, step)), lowered
    known = min(sign_of(rest), NONNEGATIVE)
    return multiply(result, unwrap(intern("power", None, (wrap(rest), wrap(exponent)), raised, sign=known)))


def product(indices: Sequence[Atom], body: Poly) -> Poly:
    [index] = indices
    logarithm, sign, others = _positive_part(body)
    varying, fixed = split(others, lambda atom: index in atom.free)
    parts = [exp(summed(indices, logarithm)), raised(scale(expand(fixed), sign), count(index.data))]
    for atom, exponent in varying:
        # A root stays inside: a product can be positive although its factors are not.
        inner, outer = (exponent, 1) if exponent % 1 else (1, exponent)
        bound, factor = closed(indices, expand([(atom, inner)]))
        parts.append(expand([(intern("product", None, (wrap(factor),), product, bound, sign_of(factor)), outer)]))
    return multiply(*parts)


def largest(indices: Sequence[Atom], body: Poly) -> Poly:
    bound, body = closed(indices, body)
    return unwrap(intern("largest", None, (wrap(body),), largest, bound, sign_of(body)))


def sin(poly: Poly) -> Poly:
    if poly and numeric_content(poly) < 0:
        return scale(unwrap(intern("sin", None, (wrap(scale(poly, -1)),), sin)), -1)
    return unwrap(intern("sin", None, (wrap(poly),), sin)) if poly else {}


def cos(poly: Poly) -> Poly:
    if not poly:
        return constant(1)
    return unwrap(intern("cos", None, (wrap(scale(poly, -1) if numeric_content(poly) < 0 else poly),), cos))


def uninterpreted(name: str, *args: Poly) -> Poly:
    """A function of which only this is used: equal arguments give equal values."""
    sign = POSITIVE if name in ("pi", "factorial") and all(map(sign_of, args)) else UNKNOWN
    return unwrap(intern(name, None, tuple(map(wrap, args)), partial(uninterpreted, name), sign=sign))


def opaque(function: Opaque, slots: tuple[int, ...], *args: Poly) -> Poly:
    """The function, differentiated in each slot. After its arguments come a row and a column for each slot."""
    atoms = list(map(wrap, args))
    arity = len(atoms) - 2 * len(slots)
    partials = sorted(zip(slots, atoms[arity::2], atoms[arity + 1 :: 2], strict=True))
    slots = tuple(slot for slot, _, _ in partials)
    atoms[arity:] = [position for _, *positions in partials for position in positions]
    sign = POSITIVE if function.positive and not slots else UNKNOWN
    return unwrap(intern("opaque", (function, slots), tuple(atoms), partial(opaque, function, slots), sign=sign))


def probability(names: tuple[str, ...], *values: Poly) -> Poly:
    if not names:
        return constant(1)
    names, args = zip(*sorted(zip(names, map(wrap, values), strict=True)), strict=True)
    return unwrap(intern("probability", names, args, partial(probability, names), sign=NONNEGATIVE))
