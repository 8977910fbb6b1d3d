from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from derive.course import Course
from derive.formulas import svm as f
from derive.models.numerics import floats, root
from derive.numbers import Array, array
from generator.answers import LabelSet, Number, Row
from generator.families.svm._shared import classes, picture, read_labels, read_points
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.inputs import Inputs, Own, need
from generator.plots import point_names
from generator.sampling import Stream, require


@dataclass(frozen=True)
class Given:
    labels: Array
    scores: Array
    points: Array = None
    w: Array = None
    b: Fraction = Fraction(0)
    C: Fraction | None = None
    rival: bool = False  # whether to compare with 2w and 2b


def _slacks(heights: Array) -> Array:
    return array([f.hinge(1, height) for height in heights])


def draw(rng: Stream, question: Question) -> Given:
    points, w = array(rng.points(0, 5, question.size)), array(rng.integers(-2, 2, 2, nonzero=True)) / 2
    b = rng.multiple("1/2", -1, 1) - w @ array([2, 3])
    scores = points @ w + b
    require(all(scores) and b and any(0 < abs(s) < 1 for s in scores) and max(abs(scores)) > 1)
    labels = array([1 if s > 0 else -1 for s in scores])
    if question.type != "rescale":
        labels[rng.randrange(len(labels))] *= -1
    require(abs(sum(labels)) <= 2)
    if question.type == "scores":
        return Given(labels, scores)
    return Given(labels, scores, points, w, b, Fraction(rng.choice([2, 3, 4, 5, 10])), question.type == "rescale")


def solve(given: Given, course: Course, ask: Ask) -> Working:
    y, scores, w, C = given.labels, given.scores, given.w, given.C
    names, signs, heights = point_names(len(y)), classes(y), y * scores
    errors = array([1 - h if h < 0 else 0 for h in heights])
    plain = array([max(0, -h) for h in heights])
    slacks = ask("slacks", Row(_slacks(heights)), 2, errors_only=errors, unclipped=1 - heights, no_margin=plain)
    slack = ask("hinge", Number(sum(slacks)), errors_only=sum(errors), mean=sum(slacks) / len(y))
    on = [name for name, height in zip(names, heights, strict=True) if height == 1]
    inside = [name for name, height in zip(names, heights, strict=True) if height < 1]
    support = [name for name, height in zip(names, heights, strict=True) if height <= 1]
    ask("support", LabelSet(support), on_edge=on, violators=inside)
    wrong = [name for name, s, label in zip(names, scores, y, strict=True) if (s >= 0) != (label > 0)]
    ask("errors", LabelSet(wrong), violators=inside)
    if w is not None and C is not None:
        square = w @ w
        objective = Number(f.soft_objective(square, C, slack))
        ask(
            "objective",
            objective,
            2,
            no_half=square + C * slack,
            no_C=square / 2 + slack,
            swapped=C * square / 2 + slack,
        )
        if given.rival:
            doubled = _slacks(2 * heights)
            saved = slack - sum(doubled)
            ask("tie", Number(3 * square / 2 / saved), 3, unsquared=square / 2 / saved, no_half=3 * square / saved)
    plot = picture(given.points, y, w, given.b)
    return locals()


def model(given: Given, course: Course) -> Working:
    y, scores, names = floats(given.labels), floats(given.scores), np.array(point_names(len(given.labels)))

    def shortfall(scale: float) -> Array:
        return np.abs(scale * scores - np.where(y > 0, np.maximum(scale * scores, 1), np.minimum(scale * scores, -1)))

    def cost(scale: float, C: float) -> float:
        return float(np.linalg.norm(scale * floats(given.w)) ** 2 / 2 + C * shortfall(scale).sum())

    keys = {"slacks": shortfall(1), "hinge": shortfall(1).sum(), "support": names[y * scores <= 1].tolist()}
    keys["errors"] = names[np.where(scores >= 0, 1, -1) != y].tolist()
    if given.w is not None and given.C is not None:
        keys["objective"] = cost(1, float(given.C))
    if given.rival:
        keys["tie"] = root(lambda C: cost(2, C) - cost(1, C), 0, 1e3)
    return keys


def read(own: Own, course: Course) -> Given:
    need(own.has("scores") != own.has("points"), "give either scores, or points with w and b")
    w = own.vector("w") if own.has("w") or own.has("points") else None
    C, b, points = own.number("C", "1", low=0), own.number("b", "0"), None
    need(w is not None or not own.has("C"), "the objective needs w as well as C")
    if w is not None and own.has("points"):
        points = read_points(own, "points") if len(w) == 1 else own.matrix("points")
        need(points.shape[1] == len(w), f"each point needs {len(w)} entries, as w has")
    scores = own.vector("scores") if points is None else points @ w + b
    return Given(read_labels(own, len(scores)), scores, points, w, b, C)


SETTINGS = {
    "y": "the labels, each 1 or -1",
    "scores": "the score w·x + b of each point, in place of points",
    "points": "a row for each point",
    "w": "the weights",
    "b": "the bias (default 0)",
    "C": "the price of slack (default 1)",
}
FAMILY = Family(
    "svm-soft-margin",
    "svm",
    "Slack and the soft margin",
    [
        QuestionType("scores", "easy", "slacks hinge support", sizes=(4, 5)),
        QuestionType("objective", "medium", "slacks errors objective", sizes=(4, 5)),
        QuestionType("rescale", "hard", "slacks objective tie", sizes=(4, 5)),
    ],
    draw,
    solve,
    model,
    Inputs(read, SETTINGS, "points='1,1;2,2;3,1;0,1' y=-1,1,-1,-1 w=1,1 b=-3.5 C=2"),
)
