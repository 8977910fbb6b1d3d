"""Integrals of a polynomial times the exponential of a quadratic, over all of space. They have a closed form."""

from dataclasses import replace

from derive.check.meaning import terms as t
from derive.check.meaning.terms import Tensor, Term

HIGHEST_DEGREE = 3  # of the polynomial

_ZERO = t.number(0)


def _split(term: Term, tensors: set[Tensor]) -> tuple[Term, Term]:
    """The q and the r of `r e^q`."""
    if not t.degree_in(term, tensors):
        return _ZERO, term
    if term.op == "apply" and term.data == "exp" and term.is_scalar:
        return term.args[0], t.number(1)
    if term.op in ("times", "matmul", "transpose"):
        exponents, rests = zip(*(_split(factor, tensors) for factor in term.args), strict=True)
        return t.add(*exponents), replace(term, args=rests)
    if term.op in ("power", "product") and not any(t.degree_in(arg, tensors) for arg in term.args[1:]):
        (exponent, rest), others = _split(term.args[0], tensors), term.args[1:]
        if term.op == "power":
            return t.times(exponent, *others), t.power(rest, *others)
        return Term("sum", (exponent, *others), data=term.data), Term("product", (rest, *others), data=term.data)
    return _ZERO, term


def logarithm(density: Term) -> Term:
    """With its exponent taken out, it is a polynomial. That is quicker to test, and cannot overflow."""
    exponent, rest = _split(density, {term.data for term in density.walk() if term.op == "variable"})
    return t.add(exponent, t.apply("log", rest))


def _as_one(body: Term) -> tuple[Term, list[Term]]:
    """The integrand and the variables of an inner integral, which may stand among other factors."""
    if body.op == "gaussian":
        exponent, rest, *variables = body.args
        return t.times(rest, t.apply("exp", exponent)), variables
    if body.op != "times":
        return body, []
    factors, groups = zip(*map(_as_one, body.args), strict=True)
    return t.times(*factors), [variable for group in groups for variable in group]


def integral(body: Term, variable: Term) -> Term | None:
    body, inner = _as_one(body)
    tensors = {x.data for x in (variable, *inner)}
    if len(tensors) <= len(inner):  # one integral is taken twice, as in a square
        return None
    exponent, rest = _split(body, tensors)
    if t.degree_in(exponent, tensors) != 2 or t.degree_in(rest, tensors) > HIGHEST_DEGREE:
        return None
    return Term("gaussian", (exponent, rest, variable, *inner), rest.shape)
