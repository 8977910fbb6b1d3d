"""The lasso with one feature and no intercept."""

from derive.numbers import Scalar


def threshold(lam: Scalar, divisor: Scalar) -> Scalar:
    """The largest |Σxy| for which the weight is zero."""
    return lam * divisor / 2


def shrunk(sxy: Scalar, sxx: Scalar, lam: Scalar, divisor: Scalar, sign: int) -> Scalar:
    """The weight, if it is known to have this sign."""
    return (sxy - sign * threshold(lam, divisor)) / sxx


def soft_threshold(sxy: Scalar, sxx: Scalar, lam: Scalar, divisor: Scalar) -> Scalar:
    if abs(sxy) <= threshold(lam, divisor):
        return 0 * sxy
    return shrunk(sxy, sxx, lam, divisor, 1 if sxy > 0 else -1)
