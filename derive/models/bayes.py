"""Bayes' rule by conditioning the joint table."""

import numpy as np

from derive.models.numerics import Data, Floats, floats, root


def joint(priors: Data, likelihoods: Data) -> Floats:
    """One row per class; the columns are "observed" and "not observed"."""
    seen = floats(likelihoods)
    return floats(np.diag(floats(priors)) @ np.column_stack([seen, 1 - seen]))


def posteriors(priors: Data, likelihoods: Data) -> Floats:
    observed = joint(priors, likelihoods)[:, 0]
    return floats(observed / np.linalg.norm(observed, 1))


def tipping_prior(likelihoods: Data) -> float:
    return root(lambda p: posteriors([p, 1 - p], likelihoods)[0] - 0.5, 1e-12, 1 - 1e-12)


def naive_posteriors(priors: Data, tables: Data, seen: Data) -> Floats:
    """Builds the whole joint table, then conditions. `tables[k][j]` is the distribution of feature j in class k."""
    cells = []
    for prior, features in zip(floats(priors), floats(tables), strict=True):
        table = floats(prior)
        for feature in features:
            table = np.multiply.outer(table, feature)
        cells.append(table[tuple(seen)])
    return floats(floats(cells) / np.linalg.norm(cells, 1))


def posterior_mode(counts: Data, alpha: Data) -> Floats:
    """Maximises the log-posterior by Newton's method, with the last probability as 1 less the others."""
    powers = floats(counts) + float(alpha)
    p = np.full(len(powers), 1 / len(powers))
    for _ in range(100):
        slopes, bends = powers / p, powers / p**2
        free = np.linalg.solve(np.diag(bends[:-1]) + bends[-1], slopes[:-1] - slopes[-1])
        step = np.append(free, -free.sum())
        while (p + step <= 0).any():
            step /= 2
        p = p + step
        if np.abs(step / p).max() < 1e-12:
            return floats(p)
    raise ArithmeticError("Newton's method did not settle")


def log_scores(priors: Data, likelihoods: Data) -> Floats:
    """`likelihoods` has a row for each class and a column for each independent observation."""
    with np.errstate(divide="ignore"):
        return floats(np.log(floats(priors)) + np.log(floats(likelihoods)).sum(axis=1))


def frequencies(counts: Data, alpha: Data) -> Floats:
    """Each row of counts as a distribution, after adding alpha to every entry."""
    padded = floats(counts) + float(alpha)
    return floats(padded / np.linalg.norm(padded, 1, axis=-1, keepdims=True))
