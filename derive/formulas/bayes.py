"""Bayes' rule."""

from derive.numbers import Array, Scalar


def scores(priors: Array, likelihoods: Array) -> Array:
    return priors * likelihoods


def posterior(score: Scalar, scores: Array) -> Scalar:
    return score / sum(scores)


def tipping_prior(likelihood: Scalar, other_likelihood: Scalar) -> Scalar:
    """The prior at which a class ties with the only other one."""
    return other_likelihood / (likelihood + other_likelihood)
