"""Ridge seen through the singular value decomposition."""

import numpy as np

from derive.models import regression
from derive.models.numerics import Data, Floats, floats


def spectrum(X: Data) -> tuple[Floats, Floats]:
    """All the eigenvalues of XᵀX, largest first, and its eigenvectors as rows."""
    _, singular, directions = np.linalg.svd(floats(X))
    return np.pad(singular**2, (0, len(directions) - len(singular))), floats(directions)


def penalised_eigenvalues(X: Data, lam: Data) -> Floats:
    """The eigenvalues of XᵀX + λI, from the singular values of the augmented design."""
    return spectrum(regression.ridge_system(X, np.zeros(len(X)), lam, "sum")[0])[0]
