from fractions import Fraction
from typing import Any

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from derive.course import Course
from derive.errors import InputError
from generator.audit import problem_faults
from generator.families.discriminant import fisher_lda, lda_classify, qda_1d
from generator.own_numbers import solve_own
from generator.spreadsheet import parse_grid
from generator.table import table

from .common import cloud


def keys(module: Any, rows: Any = None, **settings: str) -> dict[str, Any]:
    text = "\n".join(",".join(map(str, row)) for row in rows or [])
    problem = solve_own(module.FAMILY, settings, table(parse_grid("t.csv", text)) if rows else None, Course())
    assert not [fault for fault in problem_faults(problem) if not fault.startswith("ugly text")]  # rounded 1.0000
    return {part.id: part.answer.value for part in problem.parts}


def test_the_ten_point_example() -> None:
    # A widely taught example, from a secondary copy.
    points = [[4, 1], [2, 4], [2, 3], [3, 6], [4, 4], [9, 10], [6, 8], [9, 5], [8, 7], [10, 8]]
    rows = [["x1", "x2", "class"], *([*p, "AB"[i // 5]] for i, p in enumerate(points))]
    found = keys(fisher_lda, rows, covariance="sum", towards="B")
    assert (25 * np.array(found["covariance"])).tolist() == [[66, -11], [-11, 132]]
    assert found["ratio"] == Fraction(12228, 781)
    assert [*map(float, found["unit"])] == pytest.approx([0.9195593176, 0.3929512200])
    assert keys(fisher_lda, rows, covariance="scatter")["ratio"] == Fraction(12228, 3905)
    assert keys(fisher_lda, rows, covariance="sum", divisor="n-1")["ratio"] == Fraction(48912, 3905)


def test_a_thousand_rows_agree_with_scikit_learn() -> None:
    data = np.array(rows := cloud(1000))
    fit = LinearDiscriminantAnalysis(solver="lsqr").fit(data[:, :-1], data[:, -1])
    assert [*map(float, keys(fisher_lda, rows, query="1,1,1,1")["direction"])] == pytest.approx(fit.coef_[0])


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([[0, 0, 0], [1, 0, 0], [0, 1, 1], [1, 1, 1]], "perfectly"),
        ([[0, 0, 0], [1, 1, 0], [3, 3, 1], [4, 4, 1]], "Other solutions"),
        ([[0, 0, 0], [2, 2, 0], [0, 2, 1], [2, 0, 1]], "coincide"),
    ],
)
def test_degenerate_data_are_explained(rows: Any, words: str) -> None:
    assert words in keys(fisher_lda, rows)["degenerate"]


def test_ill_conditioned_data_are_solved_exactly() -> None:
    rows = [[0, 0, 0], [1, 1.000001, 0], [2, 2, 0], [3, 3, 1], [4, 4, 1]]
    assert keys(fisher_lda, rows, query="5,5")["class"] == "1"


def test_three_classes() -> None:
    assert keys(lda_classify, means="0,0;2,0;0,2", priors=".5,.25,.25", query="2,1")["class"] == "2"


def test_a_far_query() -> None:
    assert keys(lda_classify, mean1="1", mean0="0", query="500")["class"] == "1"


def test_qda_without_two_crossings() -> None:
    assert keys(qda_1d, mean1="2", mean0="0", variance1="1", variance0="1", query="1")["point"] == 1
    assert "none" in keys(qda_1d, mean1="0", mean0="0", variance1="2", variance0="1", prior1="0.9", query="1")


def test_a_singular_covariance_is_refused() -> None:
    with pytest.raises(InputError, match="positive definite"):
        keys(lda_classify, mean1="1,1", mean0="0,0", covariance="1,1;1,1")


def test_qda_fitted_to_values() -> None:
    """Berkeley CS189, spring 2024 midterm, question 3."""
    values = {"class1": "21,26,27,28,30,30,31,31", "class0": "15,18,21,22,24"}
    found = keys(qda_1d, **values)
    assert (found["means"], found["variances"]) == ([28, 20], [10, 10])
    assert float(found["point"]) == pytest.approx(23.41249546344283)
    roots = keys(qda_1d, **values, divisor="n-1")["boundary"]
    assert list(map(float, roots)) == pytest.approx([23.323739214695447, 203.3429274519712])


def test_lda_classify_agrees_with_scikit_learn() -> None:
    fit = LinearDiscriminantAnalysis(solver="lsqr").fit([[3], [5], [-1], [1], [-1], [1]], [1, 1, 0, 0, 0, 0])
    found = keys(lda_classify, mean1="4", mean0="0", covariance="1", prior1="1/3", query="2.5")
    assert float(found["posterior"]) == pytest.approx(fit.predict_proba([[2.5]])[0, 1])
