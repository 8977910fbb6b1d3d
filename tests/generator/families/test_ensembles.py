from fractions import Fraction
from typing import Any

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier

from derive.course import Course
from generator.families.ensembles import adaboost_round, bagging
from generator.own_numbers import solve_own


def keys(module: Any, **settings: str) -> dict[str, Any]:
    return {part.id: part.answer.value for part in solve_own(module.FAMILY, settings, None, Course()).parts}


def test_worked_round() -> None:
    # DTU 02450, autumn 2020, question 19.
    found = keys(adaboost_round, y="2,1,1,1,2,2,2", predictions="2,1,2,1,2,2,2")
    assert found["error"] == Fraction(1, 7)
    assert float(found["alpha"]) == pytest.approx(0.8958797346)
    assert [12 * w for w in found["weights"]] == [1, 1, 6, 1, 1, 1, 1]


def test_a_thousand_examples_agree_with_scikit_learn() -> None:
    X = np.random.default_rng(0).normal(size=(1000, 2))
    y = (X.sum(axis=1) > 0).astype(int)
    fit = AdaBoostClassifier(n_estimators=2, random_state=0).fit(X, y)
    rounds = ";".join(",".join(map(str, stump.predict(X))) for stump in fit.estimators_)
    found = keys(adaboost_round, y=",".join(map(str, y)), predictions=rounds, half="false")
    assert [float(found["alpha"]), float(found["alpha-2"])] == pytest.approx(fit.estimator_weights_)


def test_extreme_classifiers() -> None:
    assert "infinite" in keys(adaboost_round, y="a,b", predictions="a,b")["alpha"]
    assert keys(adaboost_round, y="a,b", predictions="a,a")["alpha"] == 0
    assert keys(adaboost_round, error="0.8")["alpha"] < 0


def test_bagging_limits() -> None:
    found = keys(bagging, n="100000", models="2", error="0.3", variance="4", correlation="0.5", target="1")
    assert float(found["out-of-bag"]) == pytest.approx(np.exp(-1), abs=1e-5)
    assert found["majority"] == Fraction(3, 10)
    assert "No number" in found["needed"]
