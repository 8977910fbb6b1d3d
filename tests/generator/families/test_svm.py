from typing import Any

import numpy as np
import pytest
from sklearn.svm import SVC

from derive.course import Course
from derive.errors import InputError
from generator.audit import problem_faults
from generator.families.svm import kernel, kernel_svm, svm_hard_margin, svm_soft_margin
from generator.own_numbers import solve_own
from generator.spreadsheet import parse_grid
from generator.table import table


def keys(module: Any, settings: str = "", X: Any = None, y: Any = None) -> dict[str, Any]:
    data = None
    if X is not None:
        text = "\n".join(",".join(map(str, [*row, label])) for row, label in zip(X, y, strict=True))
        data = table(parse_grid("t.csv", text))
    problem = solve_own(module.FAMILY, dict(pair.split("=") for pair in settings.split()), data, Course())
    assert not list(problem_faults(problem))
    return {part.id: part.answer.value for part in problem.parts}


def test_hard_margin_with_four_points_on_the_margin() -> None:
    # James et al., An Introduction to Statistical Learning, exercise 9.3.
    found = keys(svm_hard_margin, "", [[3, 4], [2, 2], [4, 4], [1, 4], [2, 1], [4, 3], [4, 1]], [1] * 4 + [-1] * 3)
    assert (found["w"], found["b"], found["support"]) == ([-2, 2], 1, list("BCEF"))
    assert float(found["margin"]) == pytest.approx(0.5**0.5)


def test_soft_margin_support_vectors() -> None:
    # Penn CIS 520, midterm 2022, question 32.
    assert keys(svm_soft_margin, "y=-1,-1,-1,1,1,-1 scores=-1.5,-1,-0.5,1,3,4")["support"] == list("BCDF")


@pytest.mark.parametrize("X", [[[0, 0], [1, 1], [0, 1], [1, 0]], [[1, 1]] * 4, [[0], [2], [2], [3]]])
def test_inseparable_data_are_explained(X: Any) -> None:
    assert "not linearly separable" in keys(svm_hard_margin, "", X, [1, 1, -1, -1])["separable"]


def test_a_very_narrow_margin_is_exact() -> None:
    X = [[0, 0], [5, 0], [2, "0.002"], [3, 7]]
    assert keys(svm_hard_margin, "", X, [-1, -1, 1, 1])["w"] == [0, 1000]


def test_small_tables_with_ties_and_repeats() -> None:
    rng = np.random.default_rng(0)
    for d in [1, 2, 3] * 8:
        assert keys(svm_hard_margin, "query=" + ",".join("1" * d), rng.integers(0, 4, (5, d)), [1, -1, 1, -1, 1])


@pytest.mark.parametrize("d", [2, 6])
def test_a_thousand_rows_agree_with_scikit_learn(d: int) -> None:
    rng = np.random.default_rng(d)
    X = rng.normal(size=(1000, d))
    y = np.where(X.sum(axis=1) > 0, 1, -1)
    X = (X + 0.2 * y[:, None]).round(3)
    fitted = SVC(kernel="linear", C=1e6, tol=1e-8).fit(X, y)
    assert np.array(keys(svm_hard_margin, "", X, y)["w"], float) == pytest.approx(fitted.coef_[0], abs=1e-3)
    assert "separable" in keys(svm_hard_margin, "", X, rng.permutation(y))


def test_kernel_score_agrees_with_scikit_learn() -> None:
    fitted = SVC(gamma=0.5, C=1e6, tol=1e-9).fit([[0, 0], [1, 1]], [-1, 1])
    alpha = f"{fitted.dual_coef_[0, 1]:.6f}"
    found = keys(kernel_svm, f"points=0,0;1,1 y=-1,1 alphas={alpha},{alpha} gamma=0.5 query=2,1")
    assert float(found["score"]) == pytest.approx(fitted.decision_function([[2, 1]])[0], abs=1e-4)


@pytest.mark.parametrize(
    ("gram", "valid"), [("1,1;1,1", "yes"), ("0,1;1,0", "no"), ("1,2;0,1", "no"), ("1,1,0;1,1,1;0,1,1", "no")]
)
def test_gram_matrices(gram: str, valid: str) -> None:
    assert keys(kernel, f"gram={gram}")["valid"] == valid


def test_kernel_values() -> None:
    assert keys(kernel, "points=1,0;1,2 c=0")["gram"] == [[1, 1], [1, 25]]
    assert float(keys(kernel, "u=1,2 v=2,4 sigma=1")["value"]) == pytest.approx(np.exp(-2.5))
    with pytest.raises(InputError, match="square"):
        keys(kernel, "gram=1,2")
