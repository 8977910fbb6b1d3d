"""Evaluating a model."""

from derive.numbers import Scalar


def expected_squared_error(bias: Scalar, variance: Scalar, noise_variance: Scalar) -> Scalar:
    return bias**2 + variance + noise_variance


def left_out_residual(residual: Scalar, leverage: Scalar) -> Scalar:
    """An example's residual under least squares on the others, from the fit on all of them."""
    return residual / (1 - leverage)
