from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from derive.course import Course
from derive.formulas import regression as f
from derive.models import regression as m
from derive.numbers import Array, array, sqrt
from generator.answers import Matrix, Number, Vector
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.sampling import Stream, require


@dataclass(frozen=True)
class Given:
    """λ, or the weights that it led to."""

    rows: Array
    y: Array
    lam: Fraction | None = None
    intercept: str = "none"  # or "penalised", or "free"
    weights: Array = None
    query: Array = None


def draw(rng: Stream, question: Question) -> Given:
    n, conventions = question.size, question.course.conventions
    intercept = conventions.ridge_intercept if question.type == "intercept" else "none"
    rows = (
        rng.points(-1, 2, n) if intercept == "none" else [(1, x) for x in sorted(rng.integers(-2, 4, n, distinct=True))]
    )
    X, divisor = np.array(rows), f.loss_divisor(conventions.squared_loss, n)
    effective, weights = rng.randint(1, 5), np.array(rng.integers(-3, 3, 2, nonzero=True))
    require(X.any(axis=1).all() and np.linalg.matrix_rank(X) == 2 and Fraction(effective, divisor).denominator != 3)
    # The weights are optimal just when the residuals r satisfy Xᵀr = λβ, so choose r among those.
    candidates = np.indices([7] * n).reshape(n, -1).T - 3
    fits = candidates[(candidates @ X == effective * weights * [intercept != "free", 1]).all(axis=1)]
    require(len(fits))
    y = X @ weights + fits[rng.randrange(len(fits))]
    lam = Fraction(effective, divisor)
    if question.type == "intercept":
        return Given(
            array(X[:, 1:]),
            array(y),
            lam,
            intercept,
            query=array([rng.choice([x for x in range(2, 8) if x not in X[:, 1]])]),
        )
    return (
        Given(array(X), array(y), lam)
        if question.type == "no-intercept"
        else Given(array(X), array(y), weights=array(weights))
    )


def solve(given: Given, course: Course, ask: Ask) -> Working:
    ones, loss = [1] * (given.intercept != "none"), course.conventions.squared_loss
    X, y, lam, weights = array([[*ones, *row] for row in given.rows]), given.y, given.lam, given.weights
    n, d = X.shape
    divisor, gram, moment = f.loss_divisor(loss, n), X.T @ X, X.T @ y
    D = array(np.diag([int(given.intercept != "free")] + [1] * (d - 1)))
    if lam is None:
        residuals = ask("residuals", Vector(y - X @ weights), sign=X @ weights - y)
        pull, j = X.T @ residuals, int(np.flatnonzero(D @ weights)[0])
        lam = ask("lambda", Number(pull[j] / weights[j] / divisor), marks=4, unscaled=pull[j] / weights[j])
        sse, size = residuals @ residuals, weights @ D @ weights
        ask(
            "objective",
            Number(f.ridge_objective(sse, size, lam, divisor)),
            marks=2,
            no_penalty=sse / divisor,
            unsquared=f.ridge_objective(sse, sqrt(size), lam, divisor),
        )
        return locals()
    effective = divisor * lam
    A = ask(
        "matrix", Matrix(f.ridge_matrix(gram, effective, D)), marks=2, every_entry=gram + effective, no_penalty=gram
    )
    weights = ask(
        "weights",
        Vector(f.least_squares(A, moment)),
        marks=3,
        no_penalty=lambda: f.least_squares(gram, moment),
        every_entry=lambda: f.least_squares(gram + effective, moment),
        penalised_intercept=lambda: f.ridge(gram, moment, effective),
        unscaled=lambda: f.ridge(gram, moment, lam, D),
    )
    if given.query is not None:
        new_row = array([*ones, *given.query])
        ask("prediction", Number(new_row @ weights), no_intercept=given.query @ weights[len(ones) :])
    return locals()


def model(given: Given, course: Course) -> Working:
    loss, has_intercept = course.conventions.squared_loss, given.intercept != "none"
    X = m.design(given.rows, has_intercept)
    lam = given.lam if given.lam is not None else m.penalty_for_norm(X, given.y, m.norm(given.weights), loss)
    A, b = m.ridge_system(X, given.y, lam, loss, given.intercept == "free")
    weights = m.fit(A, b)
    # The system is scaled like the loss; its first rows show by how much.
    matrix = m.column_products(A, A) * (m.norm(X) / m.norm(A[: len(X)])) ** 2
    keys = {"lambda": lam, "matrix": matrix, "weights": weights, "objective": m.squared_error(A, b, weights)}
    if given.query is not None:
        keys["prediction"] = m.design([given.query], has_intercept)[0] @ weights
    return keys | {"residuals": given.y - X @ weights}


FAMILY = Family(
    "ridge",
    "regularisation",
    "Ridge regression",
    [
        QuestionType("no-intercept", "easy", sizes=(3,)),
        QuestionType("intercept", "medium", sizes=(3, 4)),
        QuestionType("find-lambda", "hard", sizes=(3,)),
    ],
    draw,
    solve,
    model,
)
