from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest

from derive.course import Course
from derive.errors import InputError
from generator.answers import Answer, Choice, Number, Option, Selection, Written
from generator.exams import marking
from generator.exams.follow import NoFollowThrough
from generator.exams.model import KeyedPaper, KeyedQuestion, Manifest, Scoring, Script, Student
from generator.problem import Mistake, Part

OPTIONS = (Option("w"), Option("x", "Not x.", "ex"), Option("y"), Option("z"))
PARTS = {
    "1a": Part("half", "", 2, "", Number(2)),
    "1b": Part("whole", "", 2, "", Number(4), (Mistake("tripled", 6, "Double it."),)),
    "2a": Part("one", "", 2, "", Choice("A", options=OPTIONS)),
    "3a": Part("all", "", 2, "", Selection(["A", "C"], OPTIONS)),
    "4a": Part("why", "", 2, "", Written("Because.")),
}
QUESTIONS = tuple(KeyedQuestion(n, n, "", "", {}, {k: p for k, p in PARTS.items() if k[0] == n}) for n in "1234")
PAPERS = tuple(KeyedPaper(Student(id), id, QUESTIONS) for id in ("007", "008"))
EXAM = Manifest("Exam", "1", "", True, Course(), Scoring(Fraction(1, 4), "partial"), PAPERS)
HEADER = "ID,1A,1(b),Q2a,3a,4a\n"


@pytest.fixture(autouse=True)
def doubling(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    def follow(question: KeyedQuestion, carry: dict[str, Any], course: Course) -> dict[str, Answer]:
        if not carry["half"]:
            raise NoFollowThrough("it divides by zero")
        return {"whole": Number(2 * carry["half"])}

    monkeypatch.setattr(marking, "follow_through", follow)
    monkeypatch.chdir(tmp_path)


def marked(responses: str, adjustments: str = "", exam: Manifest = EXAM) -> tuple[list[Script], list[str]]:
    Path("r.csv").write_text(responses)
    if adjustments:
        Path("a.csv").write_text("id,part,marks,comment\n" + adjustments)
    return marking.mark_all(exam, Path("r.csv"), Path("a.csv"))


@pytest.mark.parametrize(
    ("row", "statuses", "scores"),
    [
        ("2,4,a,AC,", "right right right right pending", [2, 2, 2, 2, None]),
        ("5,10,b,A,", "wrong follow-through wrong partial pending", [0, 2, -0.5, 1, None]),
        ("3,6,,ABCD,", "wrong wrong blank wrong pending", [0, 0, 0, 0, None]),
        ("0,1,E,,", "wrong pending pending blank pending", [0, None, None, 0, None]),
    ],
)
def test_marks(row: str, statuses: str, scores: list[float | None]) -> None:
    [script], [notice] = marked(f"{HEADER}7,{row}\n")
    assert [mark.status for mark in script.marks] == statuses.split()
    assert [mark.score for mark in script.marks] == scores
    assert script.student.id == "007"
    assert "008" in notice


def test_adjustments() -> None:
    [script], _ = marked(HEADER + "7,2,6,b,AC,\n", "7,4a,1.5,Fair\n*,3,drop,\n7,1a,,\n")
    assert (script.total, script.out_of) == (Fraction(3), Fraction(8))
    assert [mark.mistake for mark in script.marks] == ["", "tripled", "ex", "", ""]


@pytest.mark.parametrize(
    ("responses", "adjustments", "message"),
    [
        (HEADER + "9,,,,,\n", "", "row 2: the id '9'"),
        (HEADER + "7,,,,,\n007,,,,,\n", "", "row 3.*already"),
        ("id,1a,9z\n7,1,1\n", "", "unknown column '9z'"),
        ("id,1a\n7,1\n", "", "no column for 1b"),
        (HEADER + "7,,,,,\n", "7,4a,3,\n", "from 0 to 2"),
        (HEADER + "7,,,,,\n", "*,5,drop,\n", "no part '5'"),
    ],
)
def test_bad_tables(responses: str, adjustments: str, message: str) -> None:
    with pytest.raises(InputError, match=message):
        marked(responses, adjustments)


def test_pending_rows_are_added_once_and_are_not_formulas() -> None:
    exam, responses = replace(EXAM, has_roster=False), "version," + HEADER + "7,=odd,2,4,a,AC,\n"
    scripts, _ = marked(responses, "=odd,1a,1,mine", exam)
    content = marking.adjustments_file(Path("a.csv"), scripts)
    assert content.startswith(Path("a.csv").read_bytes() + b"\n'=odd,4a,,A written")
    Path("a.csv").write_bytes(content)
    assert marking.adjustments_file(Path("a.csv"), scripts) == content
