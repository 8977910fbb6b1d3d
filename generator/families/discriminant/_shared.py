"""What the Gaussian classifiers have in common."""

from fractions import Fraction

from derive.numbers import Scalar, exp
from generator.inputs import Own, need

PRIORS = tuple(Fraction(p) for p in ("0.1", "0.2", "0.25", "0.3", "0.4", "0.6", "0.7", "0.75", "0.8", "0.9"))


def bounded_exp(z: Scalar) -> Scalar:
    """Beyond these bounds a posterior is 0 or 1 to far more places than are printed."""
    return exp(max(-100, min(100, z)))


def chance(log_odds: Scalar) -> Scalar:
    return 1 / (1 + bounded_exp(-log_odds))


def read_prior(own: Own) -> Fraction:
    need(0 < (prior := own.number("prior1", "1/2")) < 1, "prior1 must lie strictly between 0 and 1")
    return prior
