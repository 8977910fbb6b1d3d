"""The files that marking leaves: gradebooks, each student's feedback and the instructor's report."""

import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from html import escape
from statistics import mean, median

from jinja2 import Environment

from derive.errors import InputError
from generator.check_report import printable
from generator.csv_out import csv_bytes
from generator.exams.analysis import outcomes
from generator.exams.gradebooks import canvas_rows, label_order, moodle_rows, plain_rows
from generator.exams.model import Mark, Script, Status
from generator.exams.roster import file_stems
from generator.render.markdown import MarkdownWriter
from generator.render.markup import Node, parse
from generator.render.mathml import mathml
from generator.templating import environment

VERDICTS: dict[Status, str] = {
    "right": "Right",
    "follow-through": "Follows from your earlier answer",
    "partial": "Partly right",
    "wrong": "Wrong",
    "blank": "Not answered",
    "pending": "Not marked yet",
    "entered": "Marked by your instructor",
    "dropped": "Dropped from the exam",
}


def report_files(title: str, scripts: Sequence[Script], notices: Sequence[str]) -> dict[str, bytes]:
    """The content of each file, by its path. The title and the notices are plain text."""
    layouts = _layouts()
    files = {
        "gradebook.csv": csv_bytes(plain_rows(scripts)),
        "gradebook-moodle.csv": csv_bytes(moodle_rows(title, scripts)),
        "gradebook-canvas.csv": csv_bytes(canvas_rows(title, scripts)),
    }
    feedback = layouts.get_template("reports/feedback.md.j2")
    for script, stem in zip(scripts, file_stems([script.student for script in scripts]), strict=True):
        files[f"feedback/{stem}.md"] = feedback.render(title=title, script=script, verdicts=VERDICTS).encode()
    totals = [script.total for script in scripts if script.total is not None]
    page = layouts.get_template("reports/report.html.j2").render(
        title=title,
        scripts=scripts,
        totals=totals,
        averages={"mean": mean(totals), "median": median(totals)} if totals else {},
        waiting=_waiting(scripts),
        notices=notices,
        outcomes=outcomes(scripts),
    )
    return files | {"report.html": page.encode()}


def _layouts() -> Environment:
    layouts = environment()
    layouts.filters |= {
        "figure": _figure,
        "plain": _plain,
        "markdown": _markdown,
        "key": _key,
        "words": lambda text: escape(printable(text)),
        "note": _note_html,
    }
    return layouts


def _waiting(scripts: Sequence[Script]) -> list[tuple[str, str, list[tuple[str, str]]]]:
    """Each pending label and reason, with the ids and responses that it applies to."""
    groups = defaultdict(list)
    for script in scripts:
        for mark in script.marks:
            if mark.score is None:
                groups[mark.label, mark.note].append((script.student.id, mark.response))
    return [(label, note, groups[label, note]) for label, note in sorted(groups, key=lambda g: label_order(g[0]))]


def _figure(value: Fraction) -> str:
    return f"{round(float(value), 2):g}"


def _plain(text: str) -> str:
    return MarkdownWriter().plain(printable(text))


def _markdown(text: str) -> str:
    try:
        return MarkdownWriter()(text)
    except InputError:  # a link in a comment is no reason to withhold the marks
        return _plain(text)


def _key(mark: Mark) -> str:
    """A written part's key is told from LaTeX by its dollars, or by having words and no TeX outside maths."""
    written = re.search(r"(?<!\\)\$", mark.key) or (
        not re.search(r"[\\{^]", mark.key) and re.search(r"[^\W\d_]{3}", mark.key)
    )
    return _markdown(mark.key) if written else f"${' '.join(mark.key.split())}$"


def _note_html(markdown: str) -> str:
    """The words and maths of a note, on one line."""
    try:
        return " ".join(map(_node_html, parse(markdown)))
    except InputError:
        return escape(printable(markdown))


def _node_html(node: Node) -> str:
    if node.kind in ("maths", "display"):
        return mathml(node.text)
    return escape(node.text) + "".join(map(_node_html, node.children))
