import json
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest

from derive.course import Course
from derive.errors import InputError
from derive.numbers import exp, log, sqrt
from generator import registry
from generator.answers import Answer, Choice, Label, LabelSet, Matrix, Number, Option, Selection, Vector, Written
from generator.make import choose_question, draw_problem
from generator.problem import Mistake, Part
from generator.responses import read_response
from generator.sampling import Stream
from generator.typed import Unreadable

PLAIN = json.loads((Path(__file__).parents[1] / "typed_numbers.json").read_text(encoding="utf-8"))
OPTIONS = (Option("True"), Option("False"), Option("Neither"))


@pytest.mark.parametrize(("text", "value"), PLAIN.items())
def test_plain_numbers(text: str, value: float | None) -> None:
    if value is None:
        with pytest.raises(Unreadable):
            read_response(text, Number(7))
    else:
        assert read_response(text, Number(7)) == Fraction(str(value))


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        *((text, Number(2 / sqrt(5))) for text in ("2/sqrt(5)", "2√5/5", "2*5^(-1/2)")),
        ("ln(6)/2", Number(log(6) / 2)),
        ("1/(1+e^-2)", Number(1 / (1 + exp(-2)))),
        ("sqrt(2)^2", Number(2)),
        ("-2^2", Number(-4)),
        *((text, Vector([1, -2])) for text in ("(1, -2)", "1; -2", "1,-2", "w = [1 -2]^T", "a = 1, b = -2")),
        ("(0,5; 1,5)", Vector([Fraction(1, 2), Fraction(3, 2)])),
        *((text, Matrix([[1, 2], [3, 4]])) for text in ("[1 2; 3 4]", "[[1, 2], [3, 4]]", "1,2;3,4")),
        *((text, Choice("B", options=OPTIONS)) for text in ("B", "(b)", "False", "F")),
        *((text, Selection(["A", "C"], OPTIONS)) for text in ("A, C", "AC", "(c) and (a)")),
        *((text, LabelSet(["A", "C"])) for text in ("{A, C}", "ca", "A C")),
        ("class 1", Label("+1", ("+1", "-1"))),
    ],
)
def test_right_in_any_form(text: str, answer: Answer) -> None:
    assert answer.accepts(read_response(text, answer))


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        *((text, Number(1)) for text in ("9^9^9^9", "exp(9999)", "(" * 500, "ln(0)", "sqrt(-1)", "1/2√5", "(1")),
        ("1,250", Number(1250)),
        ("1,250", Number(Fraction(5, 4))),
        ("(1, 2, 3)", Vector([1, 2])),
        ("[1 2; 3]", Matrix([[1, 2], [3, 4]])),
        ("D", Choice("B", options=OPTIONS)),
        ("AD", Selection(["A"], OPTIONS)),
        ("perhaps", Label("yes", ("yes", "no"))),
        ("no idea", LabelSet(["A"])),
    ],
)
def test_unreadable(text: str, answer: Answer) -> None:
    with pytest.raises(Unreadable):
        read_response(text, answer)


def test_a_comma_that_is_wrong_either_way_is_wrong() -> None:
    assert not Number(3).accepts(read_response("1,250", Number(3)))


def typed(value: Any) -> str:
    return "[" + ", ".join(map(typed, value)) + "]" if isinstance(value, list | tuple) else str(value)


@pytest.mark.parametrize("name", registry.entries())
@pytest.mark.sweep
def test_keys_earn_full_marks_and_mistakes_none(name: str) -> None:
    family = registry.family(name)
    for kind in family.types:
        rng = Stream(name, kind.name)
        for part in draw_problem(family, choose_question(family, rng, Course(), type=kind.name), rng).parts:
            if not isinstance(answer := part.answer, Written):
                assert part.mark(read_response(typed(answer.shown), answer)) == part.marks
                for slip in part.mistakes:
                    assert part.mark(read_response(typed(answer.like(slip.value).shown), answer)) == 0


def test_a_part_marks_what_a_student_types() -> None:
    slip = Mistake("upside-down", Fraction(8, 3), "")
    number = Part("a", "", 2, "", Number(Fraction(3, 8)), (slip,))
    assert [number.mark(response) for response in ("3/8", "37.5%", 0.375, "1/2")] == [2, 2, 2, 0]
    assert number.diagnose("x = 8/3") == slip
    assert Part("b", "", 1, "", Vector([1, -2])).mark("(1, -2)") == 1


@pytest.mark.parametrize(
    ("response", "answer"),
    [("banana", Number(1)), (None, Number(1)), (["a", "1/0"], Vector([1, 2])), ("because", Written("since"))],
)
def test_a_part_refuses_what_it_cannot_read(response: Any, answer: Answer) -> None:
    part = Part("a", "", 1, "", answer)
    for method in (part.mark, part.diagnose):
        with pytest.raises(InputError, match="the response"):
            method(response)
