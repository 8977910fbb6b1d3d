"""Each claim is computed, and the outcome is compared with its recorded truth.

A computation returns whether the claim held. For a false claim it runs the counterexample in the reason, and `shows`
confirms the numbers printed there.
"""

import re
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pytest
from numpy.linalg import eigvalsh, lstsq, matrix_rank, norm, solve
from sklearn.linear_model import Lasso
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from derive.course import TOPICS, Course
from generator.audit import audit
from generator.families.claims import claims, families
from generator.sheet import variants

CLAIMS = {id: claim for topic in TOPICS for id, claim in claims(topic).items()}
DEFINITIONAL = {
    "logistic-for-regression", "knn-parametric", "naive-assumption", "lda-independent-features", "overfitting-sign",
    "backprop-approximates",
}  # fmt: skip

RNG = np.random.default_rng(0)
X, Y, W = RNG.normal(size=(21, 3)), RNG.normal(size=21), RNG.normal(size=3)
NOISY, CLEAN = np.where(X[:, 0] + Y > 0, 1, -1), np.where(X[:, 0] > 0, 1, -1)
APART = X + np.outer(CLEAN, [0.5, 0, 0])  # separable, with room to spare
SIGMA, MEANS = np.cov(X.T) + 0.3, (W, X[0])
COUNTS = RNG.integers(1, 30, size=(100, 2, 10)) ** 4  # class counts in each branch of 100 splits
GRID = np.linspace(-10, 10, 2001)
LAMBDAS = COSTS = (0.03, 0.1, 0.3, 1, 3, 10)
STAIR, TWINS = np.array([[0, 1], [1, 1]]), np.ones((2, 2))
CORNERS, XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
same = np.allclose


def shows(value: Any, printed: Any, within: float = 5e-4) -> Any:
    np.testing.assert_allclose(value, printed, atol=within)
    return np.asarray(value)


def equal(pair: Any) -> bool:
    return same(pair[0], pair[1])


def never_rises(values: Any) -> bool:
    return bool(np.all(np.diff(values) <= 1e-6))


def fit(design: Any, target: Any) -> Any:
    return lstsq(design, target)[0]


def error(design: Any, target: Any) -> Any:
    return norm(target - design @ fit(design, target)) ** 2


def ridge(design: Any, target: Any, penalty: float = 1) -> Any:
    design = np.array(design)
    return solve(design.T @ design + penalty * np.eye(design.shape[1]), design.T @ target)


def lasso(design: Any, target: Any, penalty: float) -> Any:
    return Lasso(penalty / (2 * len(target)), fit_intercept=False).fit(design, target).coef_


def sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-np.asarray(z)))


def odds(p: Any) -> Any:
    return p / (1 - p)


def shares(counts: Any) -> Any:
    return np.asarray(counts) / np.sum(counts)


def log_loss(scores: Any, labels: Any) -> Any:
    return np.log1p(np.exp(-np.multiply(scores, labels))).sum()


def convex(loss: Callable[[Any], Any]) -> bool:
    return all(loss((a + b) / 2) <= (loss(a) + loss(b)) / 2 + 1e-9 for a, b in product(X, X))


def nearest(points: Any, query: Any, k: int) -> Any:
    return np.argsort(norm(np.subtract(points, query), axis=1))[:k]


def density(x: Any, mean: Any, variance: float = 1) -> Any:
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def lda_odds(prior: float = 0.5, covariance: Any = SIGMA) -> Any:
    """The log-odds at each row of X, from the two Gaussian densities."""
    first, second = (np.sum((X - mean) * solve(covariance, (X - mean).T).T, axis=1) for mean in MEANS)
    return (second - first) / 2 + np.log(odds(prior))


def affine(values: Any) -> bool:
    return same(error(np.c_[X, np.ones(len(X))], values), 0)


def separation(direction: Any) -> Any:
    return (direction @ (MEANS[0] - MEANS[1])) ** 2 / (direction @ SIGMA @ direction)


def svm(points: Any, labels: Any, cost: float = 1e4) -> Any:
    return SVC(kernel="linear", C=cost, tol=1e-8).fit(points, labels)


def slacks(points: Any, labels: Any, cost: float) -> Any:
    return np.maximum(0, 1 - labels * svm(points, labels, cost).decision_function(points))


def entropy(counts: Any) -> Any:
    return -sum(p * np.log2(p) for p in shares(counts) if p)


def gini(counts: Any) -> Any:
    return 1 - np.sum(shares(counts) ** 2)


def gain(children: Any) -> Any:
    return entropy(np.sum(children, axis=0)) - shares(np.sum(children, axis=1)) @ [*map(entropy, children)]


def tree(points: Any, labels: Any, depth: int | None = None) -> Any:
    return DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0).fit(points, labels)


def relu(z: Any) -> Any:
    return np.maximum(0, z)


def gradient(loss: Callable[[Any], Any], at: Any) -> Any:
    return np.array([loss(at + step) - loss(at - step) for step in 1e-5 * np.eye(len(at))]) / 2e-5


def perceptron(points: Any, labels: Any) -> Any:
    """The weights, without a bias, or None if the mistakes go on."""
    signed, w = np.multiply(points, np.c_[labels]), np.zeros(len(points[0]))
    for _ in range(1000):
        if not len(wrong := signed[signed @ w <= 0]):
            return w
        w = w + wrong[0]
    return None


def boosted(wrong: Any) -> Any:
    """Equal weights after one round of AdaBoost."""
    return shares(np.exp(np.log(odds(1 - wrong.mean())) / 2 * np.where(wrong, 1, -1)))


def variance_of_mean(m: int, correlation: float = 0) -> Any:
    return np.mean(correlation + (1 - correlation) * np.eye(m))


def ridge_no_zero() -> Any:
    shows(fit(STAIR, [-2, -1]), [1, -2])
    return np.all(abs(shows(ridge(STAIR, [-2, -1]), [0, -1])) > 1e-12)


def log_loss_has_minimiser() -> bool:
    weights = np.arange(40)
    losses = shows([log_loss([-w, w], [-1, 1]) for w in weights], 2 * np.log1p(np.exp(-weights)))
    return bool(losses.argmin() < weights[-1])


def qda_has_one_threshold() -> Any:
    x = np.array([-2, 0, 2])
    return np.count_nonzero(np.diff(shows(np.sign(density(x, 0) - density(x, 0, 4)), [-1, 1, -1]))) <= 1


def fisher_has_top_variance() -> Any:
    within = np.diag([1, 9])
    total = within + np.cov([[1, -1], [0, 0]], bias=True)
    return shows(np.diag(total), [2, 9]).argmax() == solve(within, [2, 0]).argmax()


def only_support_vectors_matter() -> bool:
    whole = svm(APART, CLEAN)
    kept = CLEAN * whole.decision_function(APART) < 1.001
    return not kept.all() and same(svm(APART[kept], CLEAN[kept]).coef_, whole.coef_, atol=1e-4)


def support_values(points: Any, labels: Any, cost: float) -> Any:
    machine = svm(points, labels, cost)
    return (labels * machine.decision_function(points))[machine.support_]


def soft_support_on_margin() -> bool:
    machine = svm([[-1], [1]], [-1, 1], 0.25)
    shows([*machine.coef_[0], *abs(machine.dual_coef_[0])], [0.5, 0.25, 0.25])
    return same(shows(support_values([[-1], [1]], [-1, 1], 0.25), 0.5), 1)


def violations_never_rise() -> bool:
    points, labels = [[-2, -2], [-1, 2], [0, 0], [2, 2], [-1, -2]], [1, 1, -1, -1, -1]
    found = shows([slacks(points, labels, cost) for cost in (0.5, 1)], [[1, 0, 0, 0, 0], [0.4, 0, 0, 0, 0.4]])
    return never_rises(np.sum(found > 1e-3, axis=1))


def zero_gain_is_final() -> Any:
    shows([gain([np.bincount(XOR[column == side]) for side in (0, 1)]) for column in CORNERS.T], 0)
    return shows(tree(CORNERS, XOR, 2).score(CORNERS, XOR), 1) <= 0.5


def scale_changes_gain() -> bool:
    stumps = [tree(np.c_[[1, 2, 3, 4]] * scale, [0, 0, 1, 1], 1).tree_ for scale in (1, 100)]
    return not equal(shows([stump.impurity[0] - stump.impurity[1:].mean() for stump in stumps], 1))


def error_decomposes() -> bool:
    noise = X[:, 0] - X[:, 0].mean()
    return same(np.mean((2 + noise[:, None] - Y) ** 2), (Y.mean() - 2) ** 2 + Y.var() + noise.var())


def ridge_trades_bias_for_variance() -> Any:
    shrunk, plain = (ridge(X, np.eye(len(X)), penalty) for penalty in (1, 0))  # each maps the targets to the weights
    return norm(shrunk) < norm(plain) and same(plain @ X @ W, W) and not same(shrunk @ X @ W, W)


def folds_share_evenly() -> bool:
    training, held_out = (np.bincount(np.concatenate(side)) for side in zip(*KFold(5).split(X), strict=True))
    return same(training, 4) and same(held_out, 1)


def perceptron_has_best_margin() -> Any:
    points, labels = np.array([[1, 0], [-0.6, 0.8]]), [1, -1]
    rivals = shows(perceptron(points, labels), [1, 0]), np.array([2, -1])
    return never_rises(shows([min(labels * (points @ w)) / norm(w) for w in rivals], [0.6, 0.894]))


def network_is_convex() -> Any:
    losses = shows([(b * relu(a) - 1) ** 2 for a, b in [(2, 0.5), (0.5, 2), (1.25, 1.25)]], [0, 0, 0.316])
    return losses[2] <= losses[:2].mean()


def twin_units_stay_equal() -> bool:
    weights = np.repeat([0.5, 0.1, -0.3], 2)  # incoming, bias, outgoing
    for _ in range(5):
        weights -= 0.01 * gradient(lambda w: norm(np.tanh(X[:, :1] * w[:2] + w[2:4]) @ w[4:] - Y) ** 2, weights)
    return same(weights[::2], weights[1::2])


def majority_accuracy(p: float) -> Any:
    return sum(np.prod(np.where(right, p, 1 - p)) for right in product([0, 1], repeat=3) if sum(right) >= 2)


COMPUTED: dict[str, Callable[[], Any]] = {
    # Regression
    "line-through-means": lambda: same(np.polyval(np.polyfit(X[:, 0], Y, 1), X[:, 0].mean()), Y.mean()),
    "origin-line-through-means": lambda: same(shows(1.5 * fit([[1], [2]], [1, 0]), 0.3), 0.5),
    "residual-orthogonal": lambda: same(X.T @ (Y - X @ fit(X, Y)), 0),
    "weights-are-projection": lambda: np.array_equal(
        beta := shows(fit([[1], [1]], [1, 3]), [2]), shows(np.ones((2, 1)) @ beta, [2, 2])
    ),
    "squared-loss-convex": lambda: convex(lambda beta: norm(Y - X[:, [0, 0, 1]] @ beta) ** 2),
    "tenfold-residual": lambda: equal(shows(np.square([10, 1]), [100, 1]) * [1, 10]),
    "gaussian-noise-mle": lambda: same(gradient(lambda b: np.log(density(Y, X @ b, 3)).sum(), fit(X, Y)), 0, atol=1e-6),
    "reciprocal-slopes": lambda: same(
        shows([np.polyfit([0, 1, 2], [0, 2, 1], 1)[0], np.polyfit([0, 2, 1], [0, 1, 2], 1)[0]], 0.5).prod(), 1
    ),
    "extra-feature": lambda: never_rises([error(X[:, :d], Y) for d in (1, 2, 3)]),
    "singular-no-solution": lambda: not same(TWINS.T @ TWINS @ [5, -3], TWINS.T @ [1, 3]),
    "any-step-size": lambda: never_rises(
        shows((np.r_[0, -2 * gradient(lambda b: (b[0] - 1) ** 2, np.zeros(1))] - 1) ** 2, [1, 9])
    ),
    # Regularisation
    "ridge-invertible": lambda: all(matrix_rank(X @ X.T + penalty * np.eye(21)) == 21 for penalty in LAMBDAS),
    "ridge-limit": lambda: same(ridge(X, Y, 1e12), 0),
    "ridge-no-zero": ridge_no_zero,
    "ridge-shrinks-each": lambda: all(shows(ridge(STAIR, [1, 1]), [0.2, 0.6]) <= shows(fit(STAIR, [1, 1]), [0, 1])),
    "ridge-shrinks-norm": lambda: never_rises([norm(ridge(X, Y, penalty)) for penalty in LAMBDAS]),
    "lambda-zero-formula": lambda: matrix_rank(shows(TWINS.T @ TWINS, 2)) == 2,
    "lambda-zero-full-rank": lambda: same(ridge(X, Y, 0), fit(X, Y)),
    "lasso-any-lambda": lambda: 0 in shows(lasso([[1]], [3], 2), 2),
    "lasso-large-lambda": lambda: not lasso(X, Y, 2.01 * max(abs(X.T @ Y))).any(),
    "ridge-through-means": lambda: same(shows(ridge([[1, -1], [1, 1]], [3, 3]), [2, 0])[0], 3),
    "lambda-by-training": lambda: never_rises(shows([(2 - ridge([[1]], [2], p)[0]) ** 2 for p in (0, 1)], [0, 1])),
    # Logistic regression
    "log-odds-linear": lambda: affine(np.log(odds(sigmoid(X @ W + 1)))),
    "sigmoid-symmetry": lambda: same(sigmoid(-GRID), 1 - sigmoid(GRID)),
    "curved-boundary": lambda: not same(sigmoid(np.array([[0, 2], [1, 1], [2, 0]]) @ [1, 1] - 2), 0.5),
    "log-loss-one-minimum": log_loss_has_minimiser,
    "log-loss-convex": lambda: convex(lambda w: log_loss(X @ w, NOISY)),
    "weight-adds-probability": lambda: equal(shows(np.diff(sigmoid([0, 1, 2])), [0.231, 0.150])),
    "odds-ratio": lambda: same(odds(sigmoid((X + np.eye(3)[1]) @ W)) / odds(sigmoid(X @ W)), np.exp(W[1])),
    "doubled-weights": lambda: equal([sigmoid(scale * (X @ W + 1)) >= 0.5 for scale in (1, 2)]),
    "correct-no-loss": lambda: shows(log_loss(np.log(odds(0.8)), 1), 0.223) == 0,
    "softmax-scaling": lambda: equal(
        shows([shares(np.exp([0, scale * np.log(2)])) for scale in (1, 2)], [[1 / 3, 2 / 3], [1 / 5, 4 / 5]])
    ),
    # Nearest neighbours
    "one-neighbour-training": lambda: same([NOISY[nearest(X, x, 1)[0]] for x in X], NOISY),
    "all-neighbours": lambda: same([np.sign(NOISY[nearest(X, x, 21)].sum()) for x in 3 * X], np.sign(NOISY.sum())),
    "larger-k-variance": lambda: not never_rises(shows([4 * variance_of_mean(k) for k in (1, 4)], [4, 1])),
    "larger-k-bias": lambda: (
        not never_rises(
            shows([np.square([-1, 0, 1])[nearest(np.c_[[-1, 0, 1]], 0, k)].mean() for k in (1, 3)], [0, 2 / 3])
        )
    ),
    "feature-units": lambda: equal([nearest([[scale, 0], [0, 2]], 0, 1) for scale in (1, 10)]),
    "common-scale": lambda: same(nearest(X, W, 21), nearest(7 * X, 7 * W, 21)),
    "metrics-agree": lambda: equal(
        shows([norm([[2, 2], [3, 0]], p, axis=1) for p in (2, 1)], [[2.83, 3], [4, 3]], 5e-3).argmin(axis=1)
    ),
    "odd-k-ties": lambda: not equal(sorted(shows(np.bincount(nearest(X[:3], W, 3)), 1), reverse=True)),
    "knn-range": lambda: all(Y[nearest(X, x, k)].mean() <= Y.max() for x in 100 * X for k in (1, 3)),
    "one-neighbour-loocv": lambda: (
        shows(np.mean([nearest(np.c_[[0, 1, 3]], x, 2)[1] % 2 != i % 2 for i, x in enumerate([0, 1, 3])]), 1) == 0
    ),
    # Bayes classifiers
    "marginal-independence": lambda: same(shows(np.mean(np.square([0.9, 0.1])), 0.41), np.mean([0.9, 0.1]) ** 2),
    "zero-count": lambda: 0.5 * shares([3, 0])[1] * shares([2, 1])[0] == 0,
    "laplace-denominator": lambda: same(shows(np.add([3, 0], 1) / (3 + 1), [1, 1 / 4]).sum(), 1),
    "laplace-positive": lambda: all(shares(np.add([30, 0, 0], 1)) > 0),
    "likelihood-decides": lambda: shows(np.multiply([0.8, 0.2], [0.1, 0.9]), [0.08, 0.18]).argmax() == 0,
    "evidence-irrelevant": lambda: same(np.argsort(sigmoid(Y)), np.argsort(shares(sigmoid(Y)))),
    "scores-sum-to-one": lambda: same(shows(np.multiply(0.5, [0.6, 0.2]), [0.3, 0.1]).sum(), 1),
    "duplicate-feature": lambda: equal(shows([shares(np.power([0.75, 0.25], n))[0] for n in (1, 2)], [0.75, 0.9])),
    "unequal-losses": lambda: shows(np.array([[0, 10], [1, 0]]) @ [0.8, 0.2], [2, 0.8]).argmin() == 1,
    "bayes-error-zero": lambda: shows(1 - max(0.7, 0.3), 0.3) == 0,
    # Discriminant analysis
    "shared-covariance-linear": lambda: affine(lda_odds()),
    "separate-covariance-linear": qda_has_one_threshold,
    "fisher-maximises": lambda: separation(solve(SIGMA, MEANS[0] - MEANS[1])) >= max(map(separation, X)),
    "fisher-joins-means": lambda: equal(shows(solve(np.diag([1, 4]), [1, 1]), [1, 0.25])),
    "priors-shift": lambda: same(np.ptp(lda_odds(0.9) - lda_odds(0.5)), 0),
    "midpoint-any-prior": lambda: equal(shows(shares(density(1, np.array([0, 2])) * [0.8, 0.2]), [0.8, 0.2])),
    "lda-nearest-mean": lambda: same(lda_odds(0.5, np.eye(3)) < 0, [nearest(MEANS, x, 1)[0] for x in X]),
    "lda-sigmoid": lambda: affine(lda_odds(0.3)),
    "qda-equal-means": lambda: (
        shows(np.trapezoid(np.maximum(density(GRID, 0), density(GRID, 0, 4)), GRID) / 2, 0.66, 5e-3) <= 0.5
    ),
    "fisher-top-variance": fisher_has_top_variance,
    # Support vector machines
    "margin-width": lambda: same(norm(fit([W], [1 - 3]) - fit([W], [-1 - 3])), 2 / norm(W)),
    "larger-norm-wider": lambda: never_rises(
        shows([norm(svm([[-width / 2], [width / 2]], [-1, 1]).coef_) for width in (2, 0.5)], [1, 4])
    ),
    "remove-non-support": only_support_vectors_matter,
    "hard-support-on-margin": lambda: same(support_values(APART, CLEAN, 1e4), 1, atol=1e-4),
    "soft-support-on-margin": soft_support_on_margin,
    "larger-c-slack": lambda: never_rises([slacks(X, NOISY, cost).sum().round(4) for cost in COSTS]),
    "larger-c-count": violations_never_rise,
    "larger-c-margin": lambda: never_rises([round(2 / norm(svm(X, NOISY, cost).coef_), 4) for cost in COSTS]),
    "hinge-only-errors": lambda: shows(relu(1 - 0.5), 0.5) == 0,
    "kernel-xor": lambda: (
        SVC(kernel="poly", degree=2, gamma=1, coef0=1).fit(2 * CORNERS - 1, XOR).score(2 * CORNERS - 1, XOR) == 1
    ),
    "symmetric-is-kernel": lambda: shows(eigvalsh([[1, 2], [2, 1]])[0], -1) >= 0,
    # Trees
    "pure-node": lambda: entropy([5, 0]) == gini([5, 0]) == 0,
    "uniform-largest": lambda: max(map(entropy, COUNTS[:, 0])) <= entropy(np.ones(10)),
    "gini-reaches-one": lambda: shows(gini([4, 4]), 0.5) == 1,
    "gain-non-negative": lambda: min(map(gain, COUNTS)) >= 0,
    "gain-one-bit": lambda: shows(gain(np.eye(4)), 2) <= 1,
    "binary-gain-one-bit": lambda: max(map(gain, [*COUNTS, np.repeat(np.eye(2), 5, axis=1)])) <= 1 + 1e-9,
    "child-entropy": lambda: never_rises(shows([entropy([3, 1]), entropy([1, 1])], [0.811, 1])),
    "zero-gain-useless": zero_gain_is_final,
    "tree-scaling": scale_changes_gain,
    "full-tree-fits": lambda: tree(X, Y > 0).score(X, Y > 0) == 1,
    "unweighted-children": lambda: equal(
        shows([gain([[6, 0], [1, 1]]), entropy([7, 1]) - (entropy([6, 0]) + entropy([1, 1])) / 2], [0.294, 0.044])
    ),
    # Evaluation
    "zero-training-error": lambda: shows(np.polyval(np.polyfit([0, 1, 2], [0, 1, 0], 2), 4) ** 2, 64) < 1,
    "tune-on-test": lambda: same(shows(CORNERS.min(axis=1).mean(), 0.25), CORNERS.mean()),
    "decomposition": error_decomposes,
    "underfit-more-data": lambda: same(shows(np.polyfit([-1, 0, 1] * 999, [1, 0, 1] * 999, 1)[1], 2 / 3), 0),
    "more-data-bias": lambda: never_rises(
        shows([ridge(np.ones((n, 1)), np.ones(n))[0] - 1 for n in (1, 9)], [-0.5, -0.1])
    ),
    "ridge-trade": ridge_trades_bias_for_variance,
    "unbiased-is-best": lambda: never_rises(
        shows([np.mean((scale * np.array([0, 2]) - 1) ** 2) for scale in (0.5, 1)], [0.5, 1])
    ),
    "folds-once": folds_share_evenly,
    "accuracy-recall": lambda: shows([(right := np.eye(100)[0] == 0).mean(), right[0]], [0.99, 0])[1] > 0.5,
    "auc-monotone": lambda: same(roc_auc_score(NOISY, Y), roc_auc_score(NOISY, np.exp(Y))),
    "threshold-precision": lambda: never_rises(
        shows([np.array([1, 1, 0])[np.array([1, 2, 3]) > cut].mean() for cut in (1.5, 0.5)], [1 / 2, 2 / 3])
    ),
    "complexity-variance": lambda: never_rises(
        [norm((powers := np.vander(Y, d)) @ np.linalg.pinv(powers)) ** 2 for d in (5, 4, 3, 2, 1)]
    ),
    # Networks
    "linear-layers": lambda: affine(((X @ SIGMA + 1) @ X[:3] - 2) @ W),
    "perceptron-converges": lambda: perceptron(APART, CLEAN) is not None,
    "perceptron-xor": lambda: perceptron(np.c_[CORNERS, np.ones(4)], 2 * XOR - 1) is not None,
    "perceptron-max-margin": perceptron_has_best_margin,
    "inactive-relu": lambda: same(gradient(lambda w: (3 * relu(w @ -W) - 1) ** 2, W), 0),
    "layer-parameters": lambda: shows(np.ones((4, 3)).size + np.ones(4).size, 16) == 12,
    "sigmoid-slope": lambda: max(np.gradient(sigmoid(GRID), GRID)) <= 0.25,
    "network-convex": network_is_convex,
    "equal-initialisation": twin_units_stay_equal,
    "relu-xor": lambda: same(relu(CORNERS.sum(axis=1)) - 2 * relu(CORNERS.sum(axis=1) - 1), XOR),
    # Ensembles
    "bootstrap-replacement": lambda: shows(sum(len({*draw}) == 3 for draw in product(range(3), repeat=3)), 6) == 27,
    "out-of-bag-share": lambda: same(
        np.mean(np.bincount(np.random.default_rng(0).integers(10**5, size=10**5)) == 0), 0.37, atol=0.01
    ),
    "independent-average": lambda: same(np.var([np.mean(draw) for draw in product(W, repeat=4)]), W.var() / 4),
    "correlated-average": lambda: shows(variance_of_mean(500, 0.5), 0.5 + 0.5 / 500) < 0.5,
    "averaging-bias": lambda: shows(np.mean([np.mean(errors) for errors in product([1, 3], repeat=4)]), 2) < 2,
    "majority-helps": lambda: shows(majority_accuracy(0.4), 0.352) >= 0.4,
    "adaboost-upweights": lambda: all(boosted(np.arange(10) < 3)[:3] > 0.1),
    "adaboost-half": lambda: all(same(boosted(np.arange(10) < n)[:n].sum(), 0.5) for n in (1, 2, 3, 4)),
    "adaboost-equal-votes": lambda: equal(shows(np.log(odds(1 - np.array([0.1, 0.4]))), np.log([9, 1.5]))),
    "average-beats-mean": lambda: all((X.mean(axis=1) - Y) ** 2 <= np.mean((X - Y[:, None]) ** 2, axis=1)),
    "average-beats-best": lambda: shows(np.mean([0, 2]) ** 2, 1) <= min(np.square([0, 2])),
}


@pytest.mark.parametrize("id", COMPUTED)
def test_the_outcome_is_the_recorded_truth(id: str) -> None:
    assert bool(COMPUTED[id]()) is CLAIMS[id].truth


def test_each_claim_is_computed_or_definitional() -> None:
    assert sorted([*COMPUTED, *DEFINITIONAL]) == sorted(id for topic in TOPICS for id in claims(topic))


@pytest.mark.parametrize("topic", TOPICS)
def test_each_topic_is_balanced(topic: str) -> None:
    pool = claims(topic).values()
    assert len(pool) >= 11
    assert 0.35 < np.mean([claim.truth for claim in pool]) < 0.65
    plain = [claim.truth for claim in pool if claim.difficulty != "hard"]
    assert min(plain.count(True), plain.count(False)) >= 3  # an easy question may need three of either
    assert {claim.difficulty for claim in pool} == {"easy", "medium", "hard"}


@pytest.mark.parametrize("word", ["always", "never"])
def test_a_word_does_not_give_the_answer_away(word: str) -> None:
    truths = [claim.truth for claim in CLAIMS.values() if re.search(rf"\b{word}\b", claim.statement)]
    assert 0.4 <= np.mean(truths) <= 0.6


@pytest.mark.parametrize("family", families(), ids=lambda family: family.id)
def test_the_audit_finds_no_fault(family: Any) -> None:
    assert audit(family, range(4), [Course()]).faults == []


def test_options_take_the_letters_of_the_course() -> None:
    course = Course(notation={"regression": {"design": "A", "target": "z", "weights": "w"}})
    problems = [next(variants(families()[0], seed, course, ["medium"], "worked")) for seed in range(10)]
    text = " ".join(o.text + o.feedback for problem in problems for o in problem.parts[0].answer.options)
    assert r"A^\top A" in text
    assert r"\beta" not in text
