from fractions import Fraction
from typing import Any

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from derive.course import Course
from generator.families.regularisation import (
    lasso_threshold,
    map_estimate,
    penalised_loss,
    ridge,
    ridge_1d,
    ridge_spectrum,
)
from generator.own_numbers import solve_own
from generator.spreadsheet import parse_grid
from generator.table import table


def keys(module: Any, settings: str, csv: str = "") -> dict[str, Any]:
    data = table(parse_grid("t.csv", csv.replace(" ", "\n"))) if csv else None
    problem = solve_own(module.FAMILY, dict(pair.split("=") for pair in settings.split()), data, Course())
    return {part.id: part.answer.value for part in problem.parts}


@pytest.mark.parametrize(
    ("extra", "loss"), [("error=absolute", 7), ("error=absolute half_penalty=true", 4.5), ("error=squared", 9)]
)
def test_worked_loss(extra: str, loss: float) -> None:
    # GATE DA 2026, question 55.
    assert keys(penalised_loss, f"weights=-3,4 x=1,2 y=3 lambda=0.2 {extra}")["objective"] == loss


def test_a_thousand_rows_agree_with_scikit_learn() -> None:
    data = np.random.default_rng(0).normal(size=(1000, 5)).round(3)
    found = keys(ridge, "lambda=2 intercept=free query=1,2,3,4", " ".join(",".join(map(str, row)) for row in data))
    fit = Ridge(alpha=2).fit(data[:, :-1], data[:, -1])
    assert list(map(float, found["weights"])) == pytest.approx([fit.intercept_, *fit.coef_])
    x, y = (",".join(map(str, column)) for column in data.T[:2])
    lasso = Lasso(alpha=1 / 2000, fit_intercept=False).fit(data[:, :1], data[:, 1])
    assert float(keys(lasso_threshold, f"x={x} y={y} lambda=1")["lasso"]) == pytest.approx(lasso.coef_[0])
    assert keys(ridge_1d, f"x={x} y={y} lambda=1")["ridge"] == keys(map_estimate, f"x={x} y={y} lambda=1")["map"]


def test_singular_data() -> None:
    twins = "a,b,y 1,1,2 2,2,4"
    assert keys(ridge, "lambda=0 intercept=none", twins)["weights"] == [1, 1]
    assert keys(ridge, "lambda=10 intercept=none", twins)["weights"] == [0.5, 0.5]
    assert keys(ridge, "weights=0.5,0.5 intercept=none", twins)["lambda"] == 10
    assert keys(ridge, "lambda=0 intercept=none", "x,y 0,1 0,2")["weights"] == [0]
    assert "equally" in keys(ridge_1d, "x=0,0 y=1,2 lambda=1")["ols"]
    assert "singular" in keys(ridge_spectrum, "gram=1,1;1,1 lambda=1")["before"]


def test_ill_conditioned_data() -> None:
    found = keys(ridge, "lambda=0 intercept=none query=1,2", "a,b,y 1,1,1 1,1.000000000001,2")
    assert found["weights"] == [1 - 10**12, 10**12]


def test_priors() -> None:
    assert keys(map_estimate, "successes=0 trials=3 a=2 b=2")["mode"] == Fraction(1, 5)
    assert keys(map_estimate, "y=2,4 prior_variance=1 prior_mean=6")["map"] == 4
