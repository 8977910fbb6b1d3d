"""Two objectives have the same minimisers if one is an increasing function of the other."""

from collections.abc import Callable, Iterator

from derive.check.meaning.terms import Term
from derive.check.prover.atoms import POSITIVE, Atom, NoProof, Poly
from derive.check.prover.certificates import certified_sign
from derive.check.prover.functions import log
from derive.check.prover.indices import literal
from derive.check.prover.polynomials import collect, constant, multiply, scale, subtract
from derive.check.prover.powers import power
from derive.check.prover.rewriting import Rewriter
from derive.check.prover.signs import never_zero, sign_of
from derive.check.prover.translate import TOP, address, scalar, unbound
from derive.check.prover.zero import is_zero


def same_optimum(left: Term, right: Term, rewriter: Rewriter) -> bool:
    """For two `argmin` or two `minimum` terms. No premise may be used, since it could fix a variable."""
    variables = left.args[1:]
    if list(map(_identity, variables)) != list(map(_identity, right.args[1:])):
        return False
    f, g = scalar(left.args[0]), scalar(right.args[0])
    if left.op == "minimum":
        return is_zero(subtract(f, g), rewriter)
    tensors = {variable.data for variable in variables if variable.op == "variable"}
    indices = {unbound(variable.data) for variable in variables if variable.op == "index"}

    def varies(atom: Atom) -> bool:
        return bool(atom.tensors & tensors or atom.free & indices)

    return any(_is_affine_in(a, b, varies, rewriter) for a in _rescalings(f) for b in _rescalings(g))


def _identity(variable: Term) -> object:
    if variable.op not in ("variable", "index"):
        raise NoProof
    return variable.data, address(variable, literal(1), literal(1), TOP)


def _rescalings(objective: Poly) -> Iterator[Poly]:
    """Increasing functions of it."""
    yield objective
    for direction in (1, -1):
        sign = certified_sign(scale(objective, direction), 0)
        if sign == POSITIVE:
            yield scale(log(objective), direction)
        if sign and len(objective) == 1:
            yield scale(multiply(objective, objective), direction)


def _is_affine_in(f: Poly, g: Poly, varies: Callable[[Atom], bool], rewriter: Rewriter) -> bool:
    """Is f = a g + b, where a is positive and neither a nor b varies?"""
    f_parts, g_parts = collect(rewriter.rewrite(f), varies), collect(rewriter.rewrite(g), varies)
    shared = next((term for term in g_parts if term and term in f_parts and never_zero(g_parts[term])), None)
    ratios = [] if shared is None else [multiply(f_parts[shared], power(g_parts[shared], -1))]
    for ratio in [*ratios, constant(1)]:
        gap = rewriter.rewrite(subtract(f, multiply(ratio, g)))
        if sign_of(ratio) == POSITIVE and is_zero(subtract(gap, collect(gap, varies).get((), {})), rewriter):
            return True
    return False
