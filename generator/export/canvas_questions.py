"""What each kind of answer becomes among the question types that Canvas can mark."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import permutations

import numpy as np

from derive.numbers import rounded
from generator import latex
from generator.answers import Choice, Direction, Label, LabelSet, Number, Numeric, Option, Selection
from generator.problem import Part

PLACES = 4  # Canvas rounds what a student types
STEP = Fraction(1, 10**PLACES)
MOST_ENTRIES = 9
MOST_PERMUTED = 4  # labels; five have 120 orders
ESSAY, NUMERICAL, SHORT = "essay_question", "numerical_question", "short_answer_question"
ONE, MANY = "multiple_choice_question", "multiple_answers_question"


@dataclass(frozen=True)
class Question:
    type: str
    direction: str = ""  # Markdown, to follow the prompt
    entry: str = ""
    keys: list[str] = field(default_factory=list)  # the ends of a range, accepted strings, or letters
    options: list[tuple[str, Option]] = field(default_factory=list)


def questions(part: Part) -> tuple[list[Question], str]:
    """The questions that stand for a part, and what is lost on the way, if anything."""
    answer = part.answer
    if isinstance(answer, Choice):
        return [Question(ONE, keys=[answer.value], options=answer.lettered())], ""
    if isinstance(answer, Selection):
        question = Question(MANY, keys=list(answer.value), options=answer.lettered())
        if not answer.value:
            # Canvas takes an untouched question as unanswered.
            question = Question(MANY, keys=["none"], options=[*answer.lettered(), ("none", Option("None of these"))])
        return [question], "Canvas gives partial credit for a partly right selection"
    if isinstance(answer, Label):
        return _label(answer)
    if isinstance(answer, LabelSet):
        return [_set(answer)], "a set is typed as text, which Canvas matches against a list of spellings"
    if isinstance(answer, Numeric):
        return _numeric(part, answer)
    return [Question(ESSAY)], f"a {answer.kind} answer is an essay, to be marked by hand"


def _label(answer: Label) -> tuple[list[Question], str]:
    names = list(dict.fromkeys([*answer.others, answer.value]))
    if len(names) == 1:
        bare = answer.value.removeprefix("+") or answer.value
        keys = list(dict.fromkeys([answer.value, bare, answer.value.replace("-", "−")]))
        return [Question(SHORT, keys=keys)], "a label is typed as text, which Canvas matches letter for letter"
    if answer.value not in answer.others:
        names.sort()  # or the key would always come last
    options = [(name, Option(f"${latex.label(name)}$")) for name in names]
    return [Question(ONE, keys=[answer.value], options=options)], ""


def _set(answer: LabelSet) -> Question:
    labels = sorted(answer.value, key=lambda name: (not name.isdecimal(), int(name) if name.isdecimal() else 0, name))
    orders = permutations(labels) if len(labels) <= MOST_PERMUTED else [tuple(labels)]
    keys = dict.fromkeys(comma.join(order) or "none" for order in orders for comma in (", ", ","))
    direction = 'List them in alphabetical or numerical order, with commas between. If there are none, type "none".'
    return Question(SHORT, direction, keys=list(keys))


def _numeric(part: Part, answer: Numeric) -> tuple[list[Question], str]:
    if len(answer.entries) > MOST_ENTRIES:
        return [Question(ESSAY)], f"an answer of more than {MOST_ENTRIES} entries is an essay, to be marked by hand"
    keys = _flat(answer.shown)
    slips = [_flat(slip.value) for slip in part.mistakes if np.shape(slip.value) == np.shape(answer.value)]
    fixed, lead = None, ""
    if isinstance(answer, Direction) and len(keys) > 1:
        # The entry that `Direction.accepts` scales by, so that its ranges hold here too.
        fixed = max(range(len(keys)), key=lambda i: abs(keys[i]))
        lead = f"Scale the vector so that entry {fixed + 1} is ${Number(keys[fixed], answer.decimals).latex()}$. "
        slips = [[x * keys[fixed] / slip[fixed] for x in slip] for slip in slips if slip[fixed]]
    elif isinstance(answer, Direction):
        return [Question(ESSAY)], "a direction with one entry is an essay, to be marked by hand"
    made = []
    for i, (place, (low, high)) in enumerate(zip(np.ndindex(np.shape(answer.value)), answer.ranges(), strict=True)):
        if i == fixed:
            continue
        power = _power(keys[i], low, high, answer.decimals, [slip[i] for slip in slips])
        entry = _entry(place) if len(keys) > 1 else ""
        direction = lead + (f"**Give only {entry}.** " if entry else "") + _how(power, answer.decimals)
        made.append(Question(NUMERICAL, direction, entry, [_decimal(x) for x in _range(low, high, power)]))
    return made, "each entry is asked and marked as a question of its own" if len(made) > 1 else ""


def _flat(value: object) -> list[Fraction]:
    return [Fraction(x) for x in np.array(value, dtype=object).flat]


def _entry(place: tuple[int, ...]) -> str:
    return f"entry {place[0] + 1}" if len(place) == 1 else f"the entry in row {place[0] + 1}, column {place[1] + 1}"


def _how(power: int, decimals: int | None) -> str:
    """The same words whether or not the key recurs, since they would be a hint."""
    scale = f"Multiply your answer by $10^{{{power}}}$ before you type it. " if power else ""
    rounding = f" Round it to {PLACES} decimal places if it has more." if decimals is None else ""
    return f"{scale}Type a decimal, not a fraction.{rounding}"


def _power(key: Fraction, low: Fraction, high: Fraction, decimals: int | None, slips: list[Fraction]) -> int:
    """The least power of ten that lets four decimals hold the key and tell it from the mistakes."""
    wrong = [x for x in slips if not low <= x <= high]
    power = max(0, (decimals or 0) - PLACES)
    while 0 < abs(key) * 10**power <= STEP or (low == high and key * 10**power % STEP):
        power += 1
    for more in range(power, power + PLACES):
        least, most = _range(low, high, more)
        if not any(least <= rounded(x * 10**more, PLACES) <= most for x in wrong):
            return more
    return power


def _range(low: Fraction, high: Fraction, power: int) -> tuple[Fraction, Fraction]:
    """The ends are rounded as an entry is, so that whatever lay between them still does."""
    least, most = (Fraction(rounded(x * 10**power, PLACES)) for x in (low, high))
    return (least - STEP / 2, most + STEP / 2) if least == most else (least, most)


def _decimal(x: Fraction) -> str:
    return format(Decimal(f"{int(x * 10 ** (PLACES + 1))}e-{PLACES + 1}"), "f")
