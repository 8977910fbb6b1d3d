"""Discriminant analysis. In each pair of arguments class 1 comes first, and a positive score favours it."""

from derive.numbers import Array, Scalar, dot, identity, log, solve


def mahalanobis_squared(v: Array, covariance: Array) -> Scalar:
    return dot(v, solve(covariance, v))


def lda_weights(covariance: Array, mean1: Array, mean0: Array) -> Array:
    """With the within-class scatter for the covariance, this is Fisher's direction."""
    return solve(covariance, mean1 - mean0)


def lda_offset(square1: Scalar, square0: Scalar, prior1: Scalar, prior0: Scalar) -> Scalar:
    """Each square is `mahalanobis_squared` of a class's mean."""
    return log(prior1 / prior0) - (square1 - square0) / 2


def qda_curvature(covariance1: Array, covariance0: Array) -> Array:
    """The Q of the term xᵀQx."""
    return (solve(covariance0, identity(covariance0)) - solve(covariance1, identity(covariance1))) / 2


def qda_weights(covariance1: Array, covariance0: Array, mean1: Array, mean0: Array) -> Array:
    return solve(covariance1, mean1) - solve(covariance0, mean0)


def qda_offset(square1: Scalar, square0: Scalar, prior1: Scalar, prior0: Scalar, det1: Scalar, det0: Scalar) -> Scalar:
    return lda_offset(square1, square0, prior1, prior0) - log(det1 / det0) / 2


def scatter(points: Array) -> Array:
    """The sum of the outer products of the deviations from the mean."""
    total = points.sum(axis=0)
    return points.T @ points - total[:, None] * total / len(points)


def positive_definite(matrix: Array) -> bool:
    """Whether a symmetric matrix has only positive pivots."""
    while len(matrix) and matrix[0, 0] > 0:
        matrix = matrix[1:, 1:] - matrix[1:, :1] * matrix[:1, 1:] / matrix[0, 0]
    return not len(matrix)


def singular_direction(covariance: Array, difference: Array) -> tuple[Array, bool]:
    """For a singular covariance Σ: a w with Σw = difference, or else (True) one with Σw = 0 that parts the means."""
    kept: list[int] = []
    flat = []
    for j in range(len(covariance)):
        v = identity(covariance)[j]
        if kept:
            v[kept] = -solve(covariance[kept][:, kept], covariance[kept, j])
        if any(covariance @ v):
            kept.append(j)
        else:
            flat.append(v)
    for v in flat:
        if gap := dot(v, difference):
            return (v if gap > 0 else -v), True
    w = difference * 0
    w[kept] = solve(covariance[kept][:, kept], difference[kept])
    return w, False
