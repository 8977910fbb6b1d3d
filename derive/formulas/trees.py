"""Impurity and the gain of a split."""

from collections.abc import Sequence
from fractions import Fraction

from derive.numbers import Scalar, log2


def proportions(counts: Sequence[int]) -> list[Fraction]:
    return [Fraction(count, sum(counts)) for count in counts]


def entropy_term(p: Scalar) -> Scalar:
    """−p log₂ p, which tends to 0 with p."""
    return p if p == 0 else -p * log2(p)


def entropy(ps: Sequence[Scalar]) -> Scalar:
    return sum(map(entropy_term, ps))


def gini(ps: Sequence[Scalar]) -> Scalar:
    return 1 - sum(p**2 for p in ps)


def largest_entropy(classes: Scalar) -> Scalar:
    return log2(classes)


def largest_gini(classes: Scalar) -> Scalar:
    return 1 - Fraction(1) / classes


def misclassification(ps: Sequence[Scalar]) -> Scalar:
    return 1 - max(ps)


def weighted_impurity(sizes: Sequence[int], impurities: Sequence[Scalar]) -> Scalar:
    return sum(share * impurity for share, impurity in zip(proportions(sizes), impurities, strict=True))


def gain(parent: Scalar, sizes: Sequence[int], impurities: Sequence[Scalar]) -> Scalar:
    return parent - weighted_impurity(sizes, impurities)


def class_gain(share: Scalar, in_child: Scalar, in_parent: Scalar) -> Scalar:
    """What one class in one child adds to the information gain. `share` is the child's share of the examples."""
    return in_child if in_child == 0 else share * in_child * log2(in_child / in_parent)
