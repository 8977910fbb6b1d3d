"""Marks as tables: one for a spreadsheet, and one each for Moodle's and Canvas's importers."""

import re
from collections.abc import Sequence

from generator.csv_out import Cell
from generator.exams.model import Script, Student

Rows = list[list[Cell]]

_MOODLE_IDS = ("ID number", "Email address", "Username")
_CANVAS_IDS = ("ID", "SIS User ID", "SIS Login ID")
_CANVAS_TOTALS = re.compile("(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")


def label_order(label: str) -> tuple[int, int, str]:
    """Puts 2a before 10a, and 1z before 1aa."""
    number = re.match(r"\d+", label)
    return int(number[0]) if number else 0, len(label), label


def plain_rows(scripts: Sequence[Script]) -> Rows:
    # Papers drawn from a topic need not have the same parts.
    labels = sorted({mark.label for script in scripts for mark in script.marks}, key=label_order)
    rows: Rows = [["id", "name", *labels, "total", "out of"]]
    for script in scripts:
        scores = {mark.label: mark.score for mark in script.marks}
        rows.append([script.student.id, script.student.name, *map(scores.get, labels), script.total, script.out_of])
    return rows


def moodle_rows(title: str, scripts: Sequence[Script]) -> Rows:
    # Moodle credits a row with a blank identifier to the student above it, so only full columns are offered.
    full = [name for name in _MOODLE_IDS if all(script.student.columns.get(name) for script in scripts)]
    rows: Rows = [[*(full or ["ID number"]), "Full name", title]]
    for script in scripts:
        ids = [script.student.columns[name] for name in full] or [script.student.id]
        rows.append([*ids, script.student.name, script.total])
    return rows


def canvas_rows(title: str, scripts: Sequence[Script]) -> Rows:
    # Canvas skips a column whose heading holds the name of one of its own totals, in just that case.
    heading = _CANVAS_TOTALS.sub(lambda match: match[0].capitalize(), title)
    possible = max((script.out_of for script in scripts), default=None)
    rows: Rows = [["Student", *_CANVAS_IDS, "Section", heading], ["Points Possible", "", "", "", "", possible]]
    for script in scripts:
        rows.append([*_canvas_student(script.student), script.total])
    return rows


def _canvas_student(student: Student) -> list[str]:
    ids = [student.columns.get(name, "") for name in _CANVAS_IDS]
    # "ID" is Canvas's own number for a user: a roster's id there could match someone else.
    ids = ids if any(ids) else ["", student.id, ""]
    return [student.columns.get("Student") or student.name or student.id, *ids, student.columns.get("Section", "")]
