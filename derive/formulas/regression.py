"""Least squares and ridge regression."""

from derive.course import SquaredLoss
from derive.numbers import Array, Scalar, dot, identity, is_exact, solve


def mean(x: Array) -> Scalar:
    return sum(x) / len(x)


def scatter(x: Array, y: Array) -> Scalar:
    """S_xy, the sum of the products of the deviations from the means."""
    return dot(x - mean(x), y - mean(y))


def slope(sxy: Scalar, sxx: Scalar) -> Scalar:
    return sxy / sxx


def intercept(x_mean: Scalar, y_mean: Scalar, slope: Scalar) -> Scalar:
    return y_mean - slope * x_mean


def r_squared(sse: Scalar, syy: Scalar) -> Scalar:
    return 1 - sse / syy


def least_squares(gram: Array, moment: Array) -> Array:
    """The solution of the normal equations, from XᵀX and Xᵀy."""
    return solve(gram, moment)


def loss_divisor(squared_loss: SquaredLoss, n: Scalar) -> Scalar:
    """What a course divides the sum of squared errors by. The penalty is in effect multiplied by it."""
    return {"sum": 1, "half-sum": 2, "mean": n}[squared_loss]


def ridge_objective(sse: Scalar, squared_norm: Scalar, lam: Scalar, divisor: Scalar) -> Scalar:
    return sse / divisor + lam * squared_norm


def ridge_1d(sxy: Scalar, sxx: Scalar, lam: Scalar) -> Scalar:
    return sxy / (sxx + lam)


def ridge_1d_penalty(sxy: Scalar, sxx: Scalar, weight: Scalar) -> Scalar:
    """The λ at which ridge gives this weight."""
    return sxy / weight - sxx


def ridge_matrix(gram: Array, lam: Scalar, penalised: Array = None) -> Array:
    """XᵀX + λI, or XᵀX + λD for a diagonal D that picks out the penalised weights."""
    return gram + (identity(gram) if penalised is None else penalised) * lam


def ridge(gram: Array, moment: Array, lam: Scalar, penalised: Array = None) -> Array:
    return solve(ridge_matrix(gram, lam, penalised), moment)


def squared_error_hessian(gram: Array) -> Array:
    return gram * 2


def hat_matrix(X: Array) -> Array:
    """The H that takes the targets to the least-squares predictions."""
    return X @ solve(X.T @ X, X.T)


def descent_factor(step: Scalar, eigenvalue: Scalar, divisor: Scalar) -> Scalar:
    """What one step of gradient descent multiplies the error by, along an eigenvector of XᵀX."""
    return 1 - 2 * step * eigenvalue / divisor


def step_limit(largest_eigenvalue: Scalar, divisor: Scalar) -> Scalar:
    """Gradient descent converges from every start just when its step size is positive and below this."""
    return divisor / largest_eigenvalue


def independent_columns(gram: Array) -> list[int]:
    """The columns of X that are not combinations of earlier ones, by elimination on XᵀX."""
    rest, kept = gram.copy(), []
    for j in range(len(gram)):
        if rest[j, j] > (0 if is_exact(rest[j, j]) else gram[j, j] / 10**40):
            kept.append(j)
            rest[j + 1 :, j + 1 :] -= rest[j + 1 :, [j]] * (rest[j, j + 1 :] / rest[j, j])
    return kept


def shortest_solution(gram: Array, moment: Array) -> Array:
    """The solution of the normal equations that has least norm. It lies in the span of the columns of XᵀX."""
    span = gram[:, independent_columns(gram)]
    return span @ solve(span.T @ gram @ span, span.T @ moment) if span.size else moment * 0


def error_gradient(gram: Array, moment: Array, weights: Array, divisor: Scalar) -> Array:
    return (gram @ weights - moment) * 2 / divisor
