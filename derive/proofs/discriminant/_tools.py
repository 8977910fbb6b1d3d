"""Quadratic forms in symmetric matrices, which SymPy has no type for, and random Gaussian classes."""

import sympy as sp

from derive.numbers import Array, array, identity
from derive.proofs import algebra as a
from derive.proofs.data import Random, counts, decimals


def symmetric(expr: a.Expr, S: a.Expr) -> a.Expr:
    return expr.xreplace({S.T: S, S.inverse().T: S.inverse()})


def distance(v: a.Expr, S: a.Expr) -> a.Expr:
    """vᵀS⁻¹v, with nothing multiplied out."""
    return a.Dot(sp.MatMul(sp.Transpose(v), S.inverse(), v))


def expanded(expr: a.Expr, x: a.Expr, S: a.Expr) -> a.Expr:
    """Multiplied out, with the cross terms joined."""
    return symmetric(a.leading_with(x, a.multiply_out(expr)), S)


def covariance(rng: Random, size: int) -> Array:
    root = decimals(rng, size, size)
    return root @ root.T + identity(root)


def priors(rng: Random) -> Array:
    sizes = array(counts(rng, 2))
    return sizes / sizes.sum()


def log_ratio(top: a.Expr, bottom: a.Expr) -> a.Expr:
    """ln(top / bottom) as a sum, with each factor of the top set over its fellow in the bottom."""
    factors = (sorted(side.args, key=lambda e: (type(e).__name__, str(e))) for side in (top, bottom))
    terms = []
    for u, v in zip(*factors, strict=True):
        (base, power), (other, other_power) = u.as_base_exp(), v.as_base_exp()
        terms.append(power - other_power if base == sp.E else power * sp.log(base / other))
    return sp.Add(*terms)
