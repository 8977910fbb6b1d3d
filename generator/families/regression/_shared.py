"""What the regression families share."""

from fractions import Fraction

from derive.formulas import regression as f
from derive.numbers import Array, array, is_exact

LOSSES = {"sum": "", "half-sum": r"\frac{1}{2} ", "mean": r"\frac{1}{n} ", "half-mean": r"\frac{1}{2n} "}
LOSS_HELP = "sum, half-sum, mean or half-mean of the squared errors; by default the course's"


def divisor(loss: str, n: int) -> Fraction:
    return Fraction({"sum": 1, "half-sum": 2, "mean": n, "half-mean": 2 * n}[loss])


def snapped(x: Fraction) -> Fraction:
    """The short fraction that a 50-digit value stands for, if there is one."""
    near = Fraction(x.numerator, x.denominator).limit_denominator(10_000)
    return near if is_exact(x) or abs(x - near) * 10**35 < 1 else x


def with_ones(rows: Array, intercept: bool) -> Array:
    return array([[1] * intercept + list(row) for row in rows])


def rank(X: Array) -> int:
    return len(f.independent_columns(X.T @ X))
