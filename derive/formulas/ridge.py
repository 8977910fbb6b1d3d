"""What the ridge penalty does to eigenvalues, to the weights and to a free intercept."""

from derive.numbers import Scalar


def lifted_eigenvalue(eigenvalue: Scalar, lam: Scalar) -> Scalar:
    """The eigenvalue of XᵀX + λI that belongs with this eigenvalue of XᵀX."""
    return eigenvalue + lam


def shrinkage(eigenvalue: Scalar, lam: Scalar) -> Scalar:
    """The share of the least-squares weights that ridge keeps along an eigenvector of XᵀX."""
    return eigenvalue / lifted_eigenvalue(eigenvalue, lam)


def free_intercept(y_mean: Scalar, score_at_mean: Scalar) -> Scalar:
    """The intercept that takes the fit through the means, given x̄ᵀβ."""
    return y_mean - score_at_mean


def penalty_for_condition(largest: Scalar, smallest: Scalar, condition: Scalar) -> Scalar:
    """The λ that gives XᵀX + λI this condition number."""
    return (largest - condition * smallest) / (condition - 1)


def bernoulli_mode(successes: Scalar, trials: Scalar, a: Scalar, b: Scalar) -> Scalar:
    """The most probable chance of success under a Beta(a, b) prior."""
    return (successes + a - 1) / (trials + a + b - 2)
