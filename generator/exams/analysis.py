"""How the class did on each question."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from statistics import mean
from typing import NamedTuple

from generator.exams.gradebooks import label_order
from generator.exams.model import Mark, Script

MOST_MISTAKES = 3


class Outcome(NamedTuple):
    number: int
    title: str
    share: Fraction | None  # the mean share of its marks; None if no part of it counts yet
    waiting: int  # parts that are left out of the share, as they are pending
    mistakes: list[tuple[Mark, int]]  # an example of each, and how often it was made


def outcomes(scripts: Sequence[Script]) -> list[Outcome]:
    # By number, since two questions can share a title, and one question's title can differ between papers.
    attempts: dict[int, list[list[Mark]]] = defaultdict(list)
    for script in scripts:
        for number, marks in groupby(script.marks, lambda mark: label_order(mark.label)[0]):
            attempts[number].append(list(marks))
    return [_outcome(number, attempts[number]) for number in sorted(attempts)]


def _outcome(number: int, attempts: list[list[Mark]]) -> Outcome:
    marks = [mark for attempt in attempts for mark in attempt]
    shares = [share for share in map(_share, attempts) if share is not None]
    examples = {(mark.label, mark.mistake): mark for mark in marks}
    counts = Counter((mark.label, mark.mistake) for mark in marks if mark.mistake)
    return Outcome(
        number,
        " / ".join(sorted({mark.question for mark in marks})),
        mean(shares) if shares else None,
        sum(mark.score is None for mark in marks),
        [(examples[slip], count) for slip, count in counts.most_common(MOST_MISTAKES)],
    )


def _share(marks: list[Mark]) -> Fraction | None:
    counted = [(mark.score, mark.out_of) for mark in marks if mark.score is not None and mark.status != "dropped"]
    out_of = sum((most for _, most in counted), Fraction(0))
    return sum(score for score, _ in counted) / out_of if out_of else None
