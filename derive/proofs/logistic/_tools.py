"""What the derivations of the logistic loss share."""

from collections.abc import Iterator

import sympy as sp

from derive.formulas import logistic as f
from derive.numbers import Array, array
from derive.proofs import algebra as a
from derive.proofs.data import Random, decimals
from derive.proofs.printing import Printer

EXAMPLES = (
    r"Example $i$ has features $x_i \in \mathbb{R}^d$ and a label $y_i$ of 0 or 1. The bias is one of the weights "
    r"$w \in \mathbb{R}^d$, on a feature that is always 1."
)
TYPES = r"\sigma: sigmoid; w: vector d; x_i: vector d, i = 1..n; y_i: binary, i = 1..n"


class Sigma(sp.Function):  # type: ignore[misc]
    """The sigmoid by name, so that its derivative comes out as σ(1 − σ) and not in exponentials."""

    def fdiff(self, argindex: int = 1) -> a.Expr:
        return f.sigmoid_slope(self)

    def _latex(self, printer: object) -> str:
        (z,) = self.args
        return rf"\sigma({Printer([])(z)})"


def over_examples(term: a.Expr) -> a.Expr:
    """A sum of vectors or matrices, which `Total` cannot hold."""
    return a.Shown(r"\sum_{i=1}^{n} #", term)


def samples(rng: Random) -> Iterator[tuple[str, Array, Array, Array]]:
    """A description, features, labels and weights."""
    X, y, w = decimals(rng, 5, 2, scale=1), array(rng.integers(0, 2, 5)), decimals(rng, 2, scale=1)
    yield "random labels", X, y, w
    yield "separable classes", X, array([int(z > 0) for z in X @ w]), 10 * w
    yield "a repeated column", X[:, [0, 0]], y, w
    yield "scores of ±1000", array([[1, 1], [1, -1], [1, 1], [1, -1]]), array([1, 0, 0, 1]), array([0, 1000])
