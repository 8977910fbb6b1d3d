from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from derive.course import Course
from derive.formulas.regression import mean
from derive.models.numerics import floats
from derive.numbers import Array, array
from generator.answers import Number
from generator.families._shared import optional
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.inputs import Inputs, Own
from generator.sampling import Stream, require


@dataclass(frozen=True)
class Given:
    y: Array
    scores: Array = None  # without them, the task is to find the best constant
    outlier: Fraction | None = None  # what the largest target is changed to


def draw(rng: Stream, question: Question) -> Given:
    n = question.size
    if question.type == "classifier":
        y, scores = array(rng.choices((-1, 1), k=n)), array([rng.multiple("1/2", -3, 3) for _ in range(n)])
        margins = y * scores
        require(len(set(y)) == 2 and 0 < 2 * sum(margins < 0) < n and Fraction(1, 2) in margins)
        return Given(y, scores)
    y = array(rng.integers(2, 15, n, distinct=True))
    if question.type == "errors":
        errors = rng.integers(-3, 3, n)
        require(min(errors) < 0 < max(errors) and max(errors) - min(errors) > 2)
        return Given(y, y + errors)
    require(sum(y) % n == 0 and mean(y) != sorted(y)[n // 2])
    return Given(y, outlier=max(y) + n * rng.multiple(1, 4, 12))


def solve(given: Given, course: Course, ask: Ask) -> Working:
    y, scores, n = given.y, given.scores, len(given.y)
    if scores is None:
        ordered = sorted(y)
        middle = ordered[(n - 1) // 2 : n // 2 + 1]
        centre = ask("mean", Number(mean(y)), median=mean(middle))
        median = ask("median", Number(mean(middle)), mean=centre, unsorted=y[n // 2])
        if given.outlier is not None:
            changed = sorted([*ordered[:-1], given.outlier])
            new_middle = mean(changed[(n - 1) // 2 : n // 2 + 1])
            ask("new_mean", Number(mean(changed)), unmoved=centre, undivided=centre + given.outlier - ordered[-1])
            ask("new_median", Number(new_middle), moved=median + (given.outlier - ordered[-1]) / n)
        return locals()
    errors = y - scores
    ask("squared", Number(mean(errors**2)), total=errors @ errors, order=mean(abs(errors)) ** 2)
    ask("absolute", Number(mean(abs(errors))), total=sum(abs(errors)), signed=abs(mean(errors)))
    if binary := set(y) <= {-1, 1}:
        margins, predicted = y * scores, array([1 if score >= 0 else -1 for score in scores])
        wrong, hinges = int(sum(predicted != y)), array([max(0, 1 - margin) for margin in margins])
        ask("zero_one", Number(Fraction(wrong, n)), total=wrong, accuracy=1 - Fraction(wrong, n))
        only_errors = Fraction(sum(hinges[margins < 0]), n)
        ask("hinge", Number(mean(hinges)), 2, total=sum(hinges), errors=only_errors, unclipped=mean(1 - margins))
    return locals()


def model(given: Given, course: Course) -> Working:
    y = floats(given.y)
    if given.scores is None:
        changed = np.append(np.delete(y, y.argmax()), float(given.outlier or 0))
        return {"mean": y.mean(), "median": np.median(y), "new_mean": changed.mean(), "new_median": np.median(changed)}
    scores, errors = floats(given.scores), floats(given.y - given.scores)
    return {
        "squared": np.linalg.norm(errors) ** 2 / len(y),
        "absolute": np.linalg.norm(errors, 1) / len(y),
        "zero_one": np.mean((scores >= 0) != (y > 0)),
        "hinge": np.clip(1 - y * scores, 0, None).mean(),
    }


def read(own: Own, course: Course) -> Given:
    y = own.vector("targets")
    if own.has("predictions"):
        return Given(y, own.vector("predictions", size=len(y)))
    return Given(y, outlier=optional(own, "outlier"))


SETTINGS = {
    "targets": "the true values; labels of 1 and -1 also give the 0-1 and hinge risks",
    "predictions": "a prediction or score for each; without them, the best constants are found",
    "outlier": "without predictions: a value to replace the largest target",
}
FAMILY = Family(
    "empirical-risk",
    "regression",
    "Empirical risk",
    [
        QuestionType("errors", "easy", "squared absolute", sizes=(4, 5)),
        QuestionType("classifier", "medium", "zero_one hinge", sizes=(5, 6)),
        QuestionType("outlier", "hard", sizes=(5,)),
    ],
    draw,
    solve,
    model,
    Inputs(read, SETTINGS, "targets=1,-1,1,-1 predictions=2,0.5,0.5,-1"),
)
