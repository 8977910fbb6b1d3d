from fractions import Fraction
from typing import Any

import numpy as np
import pytest
from sklearn import metrics  # type: ignore[import-untyped]

from derive.course import Course
from derive.errors import InputError
from generator.audit import problem_faults
from generator.families.evaluation import bias_variance, confusion_matrix, count_fits, cross_validation, roc_auc
from generator.families.networks import count_parameters
from generator.own_numbers import solve_own
from generator.spreadsheet import parse_grid
from generator.table import table


def keys(module: Any, csv: str = "", **settings: str) -> dict[str, Any]:
    problem = solve_own(module.FAMILY, settings, table(parse_grid("t.csv", csv)) if csv else None, Course())
    # The step checker cannot follow a shortened sum.
    assert not [fault for fault in problem_faults(problem) if "the dots stand for" not in fault]
    return {part.id: part.answer.value for part in problem.parts}


def test_gate_2026() -> None:
    # GATE DA 2026, questions 12, 47 and 56.
    assert keys(count_fits, n="1000", test="100", folds="loo")["splits"] == 900
    found = keys(confusion_matrix, matrix="14,6;2,8")
    assert found["accuracy"] == Fraction(11, 15)
    assert found["precisions"] == [Fraction(7, 8), Fraction(4, 7)]
    assert found["recalls"] == [Fraction(7, 10), Fraction(4, 5)]
    assert keys(count_parameters, layers="30,4,3,1") == {"weights": 135, "parameters": 143}
    assert keys(count_parameters, layers="30,4,3,1", bias="false") == {"weights": 135}


def test_area_of_many_tied_scores_agrees_with_scikit_learn() -> None:
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 2, 1000)
    scores = rng.integers(0, 300, 1000) + 50 * labels
    csv = "score,label\n" + "\n".join(f"{s},{label}" for s, label in zip(scores, labels, strict=True))
    assert float(keys(roc_auc, csv, threshold="99")["auc"]) == pytest.approx(metrics.roc_auc_score(labels, scores))


def test_macro_f1_agrees_with_scikit_learn() -> None:
    truth, predicted = np.random.default_rng(0).integers(0, 4, (2, 1000))
    matrix = str(metrics.confusion_matrix(truth, predicted).tolist())
    expected = metrics.f1_score(truth, predicted, average="macro")
    assert float(keys(confusion_matrix, matrix=matrix)["macro_f1"]) == pytest.approx(expected)


def test_undefined_rates_are_explained() -> None:
    assert "undefined" in keys(confusion_matrix, matrix="0,5;0,9")["precision"]
    assert "undefined" in keys(roc_auc, "score,label\n0.2,1\n0.7,1")["auc"]


def test_nested_leave_one_out_with_uneven_folds() -> None:
    assert keys(count_fits, n="10", outer="3", candidates="2")["nested"] == 2 * (6 + 7 + 7) + 3


def test_a_tie_goes_to_the_first_candidate() -> None:
    assert keys(cross_validation, errors="1,3;2,2")["best"] == "1"


def test_long_lists() -> None:
    x, y = (",".join(map(str, row)) for row in np.random.default_rng(0).integers(0, 50, (2, 1000)))
    assert keys(cross_validation, x=x, y=y)["loo"] > 0
    assert keys(bias_variance, predictions=y, truth="20")["variance"] > 0


def test_an_undetermined_line_is_refused() -> None:
    with pytest.raises(InputError, match="not determined"):
        keys(cross_validation, x="1,1,2", y="1,2,3")
