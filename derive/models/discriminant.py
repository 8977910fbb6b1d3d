"""Discriminant analysis from Gaussian densities and eigenvectors."""

import numpy as np

from derive.models.numerics import Data, Floats, floats


def log_joint(x: Data, prior: Data, mean: Data, covariance: Data) -> float:
    """ln p(x, class). Along the covariance's own axes the density is a product of one-dimensional ones."""
    variances, axes = np.linalg.eigh(floats(covariance))
    offsets = axes.T @ (floats(x) - floats(mean))
    return float(np.log(float(prior)) - (offsets**2 / variances + np.log(2 * np.pi * variances)).sum() / 2)


def best_separation(class1: Data, class0: Data) -> Floats:
    """The unit vector with the largest Fisher ratio, as a leading eigenvector. It points towards class 1."""
    groups = floats(class1), floats(class0)
    between = groups[0].mean(axis=0) - groups[1].mean(axis=0)
    _, spreads, axes = np.linalg.svd(np.vstack([g - g.mean(axis=0) for g in groups]), full_matrices=False)
    whiten = axes.T / spreads
    w = whiten @ np.linalg.eigh(whiten.T @ np.outer(between, between) @ whiten)[1][:, -1]
    return floats(w * np.sign(w @ between) / np.linalg.norm(w))


def posteriors(x: Data, priors: Data, means: Data, covariances: Data) -> Floats:
    joints = np.array([log_joint(x, *each) for each in zip(priors, means, covariances, strict=True)])
    return floats(np.exp(joints - np.logaddexp.reduce(joints)))
