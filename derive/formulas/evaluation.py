"""Evaluating a model."""

from derive.numbers import Array, Scalar


def expected_squared_error(bias: Scalar, variance: Scalar, noise_variance: Scalar) -> Scalar:
    return bias**2 + variance + noise_variance


def left_out_residual(residual: Scalar, leverage: Scalar) -> Scalar:
    """An example's residual under least squares on the others, from the fit on all of them."""
    return residual / (1 - leverage)


def precision(true_positives: Scalar, false_positives: Scalar) -> Scalar:
    return true_positives / (true_positives + false_positives)


def recall(true_positives: Scalar, false_negatives: Scalar) -> Scalar:
    return true_positives / (true_positives + false_negatives)


def f1(true_positives: Scalar, false_positives: Scalar, false_negatives: Scalar) -> Scalar:
    return 2 * true_positives / (2 * true_positives + false_positives + false_negatives)


def best_shrinkage(mean: Scalar, variance: Scalar) -> Scalar:
    """The multiple of an unbiased estimator that has the least mean squared error."""
    return mean**2 / (mean**2 + variance)


def pooled_error(errors: Array, sizes: Array) -> Array:
    """The mean error over all examples, from the mean error on each fold."""
    return errors @ sizes / sum(sizes)


def search_fits(candidates: int, folds: int, refit: bool) -> int:
    return candidates * folds + refit
