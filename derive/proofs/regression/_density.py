"""The Gaussian density and its logarithm, as a textbook writes them."""

import sympy as sp

from derive.proofs.algebra import Expr, Shown, Total, varies


def density(error: Expr, sigma: Expr) -> Expr:
    """For display only: SymPy would split the root into √2 √π."""
    return Shown(r"\frac{1}{# \sqrt{#}} #", sigma, 2 * sp.pi, sp.exp(-(error**2) / (2 * sigma**2)))


def log_density(error: Expr, sigma: Expr) -> Expr:
    t = sp.Dummy(real=True)
    split = sp.expand_log(sp.log(sp.exp(-(t**2) / (2 * sigma**2)) / (sigma * sp.sqrt(2 * sp.pi))), force=True)
    return sp.expand(split).subs(sp.log(sp.pi), sp.log(2 * sp.pi) - sp.log(2)).subs(t, error)


def summed(summand: Expr, index: Expr, size: Expr) -> Expr:
    """Like `split_sums`, but with each square left as it stands."""
    parts = []
    for term in sp.Add.make_args(summand):
        varying = sp.Mul(*(factor for factor in sp.Mul.make_args(term) if varies(factor, index)))
        parts.append(term * size if varying == 1 else term / varying * Total(varying, index, size))
    return sp.Add(*parts)
