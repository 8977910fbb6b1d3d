from fractions import Fraction
from typing import Any

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from derive.course import Course
from derive.errors import InputError
from generator.audit import problem_faults
from generator.families.knn import knn_classify, knn_loocv, knn_regress, knn_scaling
from generator.own_numbers import solve_own
from generator.spreadsheet import parse_grid
from generator.table import table

from .common import cloud


def keys(module: Any, rows: Any = None, **settings: str) -> dict[str, Any]:
    text = "\n".join(",".join(map(str, row)) for row in rows or [])
    problem = solve_own(module.FAMILY, settings, table(parse_grid("t.csv", text)) if rows else None, Course())
    assert not list(problem_faults(problem))
    return {part.id: part.answer.value for part in problem.parts}


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_a_thousand_rows_agree_with_scikit_learn(metric: str) -> None:
    data = np.array(rows := cloud(1000))
    X, y, query, settings = data[:, :-1], data[:, -1], [[0.5] * 4], {"query": ".5,.5,.5,.5", "k": "5", "metric": metric}
    classifier = KNeighborsClassifier(5, metric=metric).fit(X, y)
    assert int(keys(knn_classify, rows, **settings)["class"]) == classifier.predict(query)[0]
    regressor = KNeighborsRegressor(5, metric=metric, weights="distance").fit(X, y)
    assert float(keys(knn_regress, rows, **settings)["weighted"]) == pytest.approx(regressor.predict(query)[0])
    error = np.mean((y[classifier.kneighbors()[1]].mean(axis=1) > 0.5) != y)
    assert float(keys(knn_loocv, rows, k="5", metric=metric)["error"]) == pytest.approx(error)


def test_ties_go_to_the_earlier_row() -> None:
    assert keys(knn_classify, [["x", "c"], [0.3, "b"], [0.1, "a"]], query="0.2", k="2")["class"] == "b"


def test_a_neighbour_at_the_query_takes_all_the_weight() -> None:
    assert keys(knn_regress, [[1, 5], [2, 7], [4, 9]], query="2")["weighted"] == 7


def test_leave_one_out_regression() -> None:
    assert keys(knn_loocv, [[1, 5], [2, 7], [4, 10]], task="regress", k="1,2")["mse"] == Fraction(17, 3)


def test_leave_one_out_from_distances() -> None:
    rows = [["p", "q", "r", "c"], [0, 1, 3, "a"], [1, 0, 2, "a"], [3, 2, 0, "b"]]
    assert keys(knn_loocv, rows, metric="precomputed")["wrong"] == ["C"]


@pytest.mark.parametrize("method", ["minmax", "standard"])
def test_scaling_leaves_a_constant_feature_alone(method: str) -> None:
    assert keys(knn_scaling, points="1,7,50;5,7,70;6,7,100", query="5,7,50", method=method)["after"] == "B"


def test_k_cannot_exceed_the_rows() -> None:
    with pytest.raises(InputError, match="k must"):
        keys(knn_loocv, cloud(4), k="4")
