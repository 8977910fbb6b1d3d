from dataclasses import dataclass

from derive.course import Course
from derive.formulas import regression as f
from derive.models import regression as m
from derive.numbers import Array, array
from generator.answers import Matrix, Number, Vector
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.sampling import Stream, require


@dataclass(frozen=True)
class Given:
    rows: Array
    y: Array
    intercept: bool = True
    powers: tuple[int, ...] = (1,)  # of each input, as basis functions
    query: Array = None


# Whether each kind of question has an intercept, and which powers of the input.
MODELS: dict[str, list[tuple[bool, tuple[int, ...]]]] = {
    "two-features": [(False, (1,))],
    "intercept": [(True, (1,))],
    "basis": [(True, (2,)), (False, (1, 2))],
}


def design(given: Given, rows: Array) -> Array:
    return array([[1] * given.intercept + [x**power for x in row for power in given.powers] for row in rows])


def draw(rng: Stream, question: Question) -> Given:
    n = question.size
    intercept, powers = rng.choice(MODELS[question.type])
    if question.type == "two-features":
        rows = [list(row) for row in rng.points(-1, 3, n)]
    else:
        rows = [[x] for x in sorted(rng.integers(-2, 3 if question.type == "basis" else 5, n, distinct=True))]
    shape = Given(array(rows), None, intercept, powers)
    X = design(shape, rows)
    u, v = ([int(x) for x in column] for column in X.T)
    weights = array([rng.multiple(1, -3, 4), rng.multiple(1, -3, 3)])
    y = X @ weights + rng.orthogonal(u, v)
    gram = X.T @ X
    require(max(abs(y)) <= 12 and gram[0, 0] * gram[1, 1] != gram[0, 1] ** 2 and all(any(row) for row in X))
    query = rng.integers(-3, 4, len(rows[0]), nonzero=True)
    require(query not in rows)
    return Given(shape.rows, y, intercept, powers, array(query))


def solve(given: Given, course: Course, ask: Ask) -> Working:
    X, y = design(given, given.rows), given.y
    if given.powers != (1,):
        X = ask("design", Matrix(X))
    gram = ask("gram", Matrix(X.T @ X), marks=2)
    moment = ask("moment", Vector(X.T @ y))
    weights = ask(
        "weights",
        Vector(f.least_squares(gram, moment)),
        marks=3,
        not_inverted=gram @ moment,
        diagonal=lambda: moment / gram.diagonal(),
    )
    if given.query is not None:
        new_row = design(given, [given.query])[0]
        start = int(given.intercept)
        prediction = ask("prediction", Number(new_row @ weights), no_intercept=new_row[start:] @ weights[start:])
    return locals()


def model(given: Given, course: Course) -> Working:
    X = m.basis(given.rows, given.powers, given.intercept)
    weights = m.fit(X, given.y)
    keys = {"design": X, "gram": m.column_products(X, X), "moment": m.column_products(X, given.y), "weights": weights}
    if given.query is not None:
        keys["prediction"] = m.basis([given.query], given.powers, given.intercept)[0] @ weights
    return keys


FAMILY = Family(
    "least-squares",
    "regression",
    "The normal equations",
    [
        QuestionType("two-features", "easy", "gram moment weights", sizes=(3,)),
        QuestionType("intercept", "medium", sizes=(4, 5)),
        QuestionType("basis", "hard", sizes=(4,)),
    ],
    draw,
    solve,
    model,
)
