"""Which later parts move when a student's answer stands in for an earlier one."""

from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest

from derive.course import Course
from derive.numbers import array, solve
from generator import registry
from generator.answers import Label, LabelSet, Numeric
from generator.family import Ask, Question
from generator.make import draw_problem
from generator.own_numbers import solve_example
from generator.sampling import Stream

# "a > b c" says that b and c follow from a, in some question type. No other pair may.
FOLLOWS = {
    "convexity": "hessian > best eigenvalues limit shape; eigenvalues > best limit shape",
    "gaussian-mle": "mean > unbiased variance; variance > likelihood unbiased",
    "gradient-step": "gradient > best final rate weights; weights > final",
    "least-squares": (
        "gram > prediction weights; moment > prediction weights; weights > prediction; "
        "design > gram moment prediction weights"
    ),
    "projection": "fitted > residual sse; residual > sse",
    "regression-from-sums": "slope > intercept prediction; intercept > prediction",
    "simple-regression": (
        "slope > intercept prediction r2 sse; intercept > prediction r2 sse; sse > r2; missing > intercept sse"
    ),
    "lasso-threshold": "lambda > lasso",
    "map-estimate": "lambda > map; prior > map spread",
    "penalised-loss": "error > objective",
    "ridge": "matrix > prediction weights; weights > prediction; residuals > lambda objective; lambda > objective",
    "ridge-1d": "ridge > objective",
    "ridge-spectrum": "lifted > condition; shrinkage > freedom weights; eigenvalues > lambda",
    "cross-entropy": "chances > loss worst; missing > loss worst",
    "log-odds": "odds > again log-odds new weight; ratio > new; score > input odds",
    "logistic-boundary": "cut > class shifted; weight > bias class; bias > class",
    "logistic-predict": "score > class probability; probability > class; bias > class probability score",
    "logistic-step": "probabilities > gradient rate update; gradient > rate update",
    "sigmoid-identities": "slope > chain; value > curvature logit",
    "softmax": "probabilities > gradient loss; scores > gradient loss probabilities",
    "knn-classify": "distances > class flip neighbours; neighbours > class",
    "knn-loocv": "wrong > error; errors > best",
    "knn-regress": "distances > lost mean neighbours weighted; neighbours > lost mean weighted; lost > mean",
    "knn-scaling": "before > divisor; scaled > after",
    "bayes-posterior": "scores > class error posterior",
    "bayes-risk": "risks > action; posteriors > action risks",
    "gaussian-naive-bayes": (
        "scores > class posteriors; means > class posteriors scores variances; variances > class posteriors scores"
    ),
    "naive-bayes": "priors > class scores; likelihoods > class posteriors scores; scores > class posteriors",
    "naive-bayes-text": (
        "multinomial-words > multinomial-class multinomial-scores; "
        "multinomial-scores > multinomial-class; "
        "bernoulli-words > bernoulli-class bernoulli-posteriors bernoulli-scores; "
        "bernoulli-scores > bernoulli-class bernoulli-posteriors"
    ),
    "fisher-lda": (
        "means > class covariance direction projections ratio threshold; "
        "covariance > class direction projections ratio threshold; "
        "direction > class projections ratio threshold; threshold > class"
    ),
    "lda-classify": (
        "slope > class offset posterior threshold; offset > class posterior threshold; weights > class offset prior"
    ),
    "qda-1d": "coefficients > boundary class posterior; threshold > lda",
    "kernel": "value > distance",
    "kernel-svm": "w > class; b > class score; score > class; lost > b score",
    "svm-hard-margin": "w > b margin",
    "svm-margin": "norm > distance margin; heights > canonical margin support; canonical > margin",
    "svm-soft-margin": "slacks > hinge objective tie",
    "grow-tree": "root > leaves prediction",
    "impurity": "majority > entropy",
    "information-gain": "parent > gain-1 gain-2; gain-1 > best; gain-2 > best",
    "prune-tree": "errors > cost",
    "regression-split": (
        "threshold > error feature means prediction; means > error prediction; feature > error means prediction"
    ),
    "threshold-split": "parent > gain; threshold > gain; feature > gain",
    "bias-variance": "bias > error; variance > error",
    "confusion-matrix": "precision > f1; recall > f1; false_positives > accuracy precision",
    "count-fits": "splits > fits",
    "cross-validation": "errors > best; residuals > loo",
    "diagnose-fit": "best > verdict",
    "backprop": (
        "output > biases-1 biases-2 biases-3 step-1 weights-1 weights-2; "
        "biases-1 > step-1 weights-1; biases-2 > biases-1 step-1 weights-1 weights-2; "
        "biases-3 > biases-1 biases-2 step-1 weights-1; weights-1 > step-1"
    ),
    "count-parameters": "weights > parameters",
    "mlp-forward": "hidden-1 > hidden-2 output; hidden-2 > output",
    "perceptron": "first > final",
    "adaboost-round": (
        "error > alpha weights; alpha > alpha-2 error-2 vote weights; "
        "weights > alpha-2 error-2 vote; error-2 > alpha-2 vote; alpha-2 > vote"
    ),
    "bagging": "out-of-bag > distinct judges",
}


def slips(answer, rng):
    if isinstance(answer, Numeric):
        value = array(answer.value)
        uneven = array(rng.integers(1, 30, np.size(value))).reshape(np.shape(value)) / 10
        return [value * Fraction(4, 5), value * uneven, value + 1, value - 1, -value, np.flip(value)]
    if isinstance(answer, LabelSet):
        return [rng.sample("ABCD", 3)]
    return answer.others if isinstance(answer, Label) else []


def worked(family, given, carry):
    family.solve(given, Course(), ask := Ask(carry))
    return {id: part.answer for id, part in ask.parts.items()}


def drawn(family, type, seed=0):
    size = type.sizes[seed % len(type.sizes)]
    return draw_problem(family, Question(type.name, size, Course()), Stream(seed))


def moving(family):
    moved = defaultdict(set)
    for type in family.types:
        for seed in range(6):
            problem, rng = drawn(family, type, seed), Stream(seed)
            keys, ids = worked(family, problem.source, {}), [part.id for part in problem.parts]
            for i, id in enumerate(ids[:-1]):
                for slip in slips(keys[id], rng):
                    try:
                        followed = worked(family, problem.source, {id: slip})
                    except ArithmeticError, ValueError:  # a dead end, which marking leaves to a person
                        continue
                    moved[id] |= {q for q in ids[i + 1 :] if q in followed and followed[q].value != keys[q].value}
    return {id: sorted(later) for id, later in moved.items() if later}


@pytest.mark.parametrize("id", [id for id, entry in registry.entries().items() if entry.kind == "numeric"])
@pytest.mark.sweep
def test_later_parts_follow_the_answers_that_their_working_uses(id):
    rules = (rule.split(">") for rule in FOLLOWS.get(id, "").split(";") if rule)
    assert moving(registry.family(id)) == {part.strip(): sorted(later.split()) for part, later in rules}


def test_ridge_solves_the_students_own_matrix():
    family = registry.family("ridge")
    given = drawn(family, family.types[0]).source
    wrong = array(worked(family, given, {})["matrix"].value) + 1
    assert worked(family, given, {"matrix": wrong})["weights"].value == list(solve(wrong, given.rows.T @ given.y))


def test_an_answer_that_is_right_but_for_rounding_does_not_move_later_parts():
    family = registry.family("softmax")
    given = drawn(family, family.types[0]).source
    keys = worked(family, given, {})
    assert worked(family, given, {"probabilities": keys["probabilities"].shown})["loss"] == keys["loss"]


@pytest.mark.parametrize(
    ("id", "carry"),
    [
        ("ridge", {"matrix": [[1, 1], [1, 1]]}),
        ("convexity", {"hessian": [[1, 2], [-2, 1]]}),
        ("gaussian-mle", {"variance": -1}),
        ("adaboost-round", {"error": 0}),
        ("regression-split", {"threshold": 1000}),
        ("knn-classify", {"neighbours": ["Z"]}),
        ("diagnose-fit", {"best": 1000}),
    ],
)
def test_a_dead_end_raises_an_error_that_marking_catches(id, carry):
    family = registry.family(id)
    with pytest.raises((ArithmeticError, LookupError)):
        worked(family, solve_example(family, Course()).source, carry)
