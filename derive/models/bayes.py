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
