"""Gaussian likelihoods and priors."""

from derive.numbers import Scalar, log


def fitted_mean(total: Scalar, n: Scalar) -> Scalar:
    return total / n


def fitted_variance(squared_deviations: Scalar, n: Scalar) -> Scalar:
    """The variance of greatest likelihood, which divides by n and not by n - 1."""
    return squared_deviations / n


def log_likelihood(sse: Scalar, n: Scalar, sigma: Scalar, pi: Scalar) -> Scalar:
    """For n independent Gaussian errors. The caller gives π, as a symbol or a number to suit the rest."""
    return -n * log(2 * pi) / 2 - n * log(sigma) - sse / (2 * sigma**2)


def prior_penalty(noise_variance: Scalar, prior_variance: Scalar, divisor: Scalar) -> Scalar:
    """The λ at which ridge gives the most probable weights."""
    return noise_variance / (prior_variance * divisor)
