"""The eight solved examples of the syllabus."""

from fractions import Fraction as F

import pytest

from derive.course import Course
from derive.numbers import array
from generator.families.bayes import bayes_posterior
from generator.families.knn import knn_classify
from generator.families.logistic import logistic_predict
from generator.families.regression import simple_regression
from generator.families.regularisation import ridge_1d
from generator.families.svm import svm_margin
from generator.families.trees import impurity, information_gain
from generator.make import solve_problem

EXAMPLES = [
    (simple_regression, (array([1, 2, 3]), array([2, 3, 5])), {"slope": F(3, 2), "intercept": F(1, 3)}),
    (ridge_1d, (None, None, (F(12), F(4), 3), F(2)), {"ols": 3, "ridge": 2}),
    (logistic_predict, (array([2, -1]), array([1, 1]), F(-1)), {"score": 0, "probability": F(1, 2), "class": "1"}),
    (
        knn_classify,
        (array([[0, 0], [1, 0], [3, 3], [4, 3]]), ("+", "+", "-", "-"), array([1, 1]), 3),
        {"distances": [2, 1, 8, 13], "neighbours": ["B", "A", "C"], "class": "+"},
    ),
    (
        bayes_posterior,
        (array(["0.4", "0.6"]), array(["0.5", "0.1"]), bayes_posterior.Story("", "an offer", ("Spam", "Ham"))),
        {"scores": [F("0.2"), F("0.06")], "posterior": F(10, 13), "class": "Spam"},
    ),
    (svm_margin, (array([3, 4]),), {"norm": 5, "margin": F("0.4")}),
    (
        information_gain,
        (((0, 0),) * 4 + ((1, 1),) * 4, information_gain.Story("", ("Side", "Class"), (("L", "R"), ("+", "-")))),
        {"parent": 1, "gain-1": 1},
    ),
    (impurity, ((6, 2),), {"gini": F("0.375")}),
]


@pytest.mark.parametrize(("module", "numbers", "known"), EXAMPLES)
def test_example_gives_its_known_answers(module, numbers, known):
    problem = solve_problem(module.FAMILY, module.Given(*numbers), Course())
    keys = {part.id: part.answer.value for part in problem.parts}
    assert {id: keys[id] for id in known} == known
