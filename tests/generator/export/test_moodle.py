"""Read the export back with a parser that shares nothing with the writer, and mark by Moodle's rule."""

import io
import pickle
import re
from base64 import b64decode
from dataclasses import replace
from fractions import Fraction
from html import unescape
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest

import chalkwork
from generator.answers import Choice, Direction, Label, LabelSet, Number, Numeric, Option, Selection, Written
from generator.export import moodle
from generator.problem import Part, Problem
from generator.registry import entries
from generator.render.html import HtmlWriter

GAP = re.compile(r"\{(\d+):([A-Z_]+):(.*?)(?<!\\)\}", re.S)
NUMBER = r"-?\d+(?:\.\d+)?"


class Alternative(NamedTuple):
    grade: int
    text: str
    feedback: str


def decoded(text: str) -> str:
    return unescape(text).replace(r"\}", "}").replace(r"\#", "#")


def alternatives(body: str) -> list[Alternative]:
    found = []
    for piece in body.split("~"):
        match = re.fullmatch(r"(=|%-100%|)(.+?)(?:(?<![\\&])#(.*))?", piece, re.S)
        assert match
        grade = {"=": 1, "": 0, "%-100%": -1}[match[1]]
        found.append(Alternative(grade, decoded(match[2]), decoded(match[3] or "")))
    assert any(a.grade == 1 for a in found)
    return found


def interval(alternative: Alternative) -> tuple[float, float]:
    assert re.fullmatch(f"{NUMBER}:{NUMBER}", alternative.text)
    centre, tolerance = map(float, alternative.text.split(":"))
    reach = tolerance + 1e-14 * max(1, abs(centre))
    return centre - reach, centre + reach


def first_match(gap: list[Alternative], x: Any) -> Alternative:
    return next((a for a in gap if interval(a)[0] <= float(x) <= interval(a)[1]), Alternative(0, "", ""))


def exported(problem: Problem, title: str = "Bank") -> tuple[list[ElementTree.Element], list[str]]:
    prepared, notes = moodle.prepare(problem)
    file = io.BytesIO()
    moodle.write(file, title, iter([(problem.family, iter([pickle.loads(pickle.dumps(prepared))]))]))
    return list(ElementTree.fromstring(file.getvalue())), notes


def html(markdown: str, problem: Problem) -> str:
    text = HtmlWriter(lambda name, _: f"@@PLUGINFILE@@/{name}")(markdown, problem)
    return text.removeprefix("<p>").removesuffix("</p>")


def flat(value: Any) -> list[Any]:
    return list(np.array(value, dtype=object).flat)


def check_numbers(part: Part, gaps: list[list[Alternative]], problem: Problem) -> None:
    answer = part.answer
    assert isinstance(answer, Numeric)
    keys, ranges = flat(answer.shown), answer.ranges()
    pivot = int(np.argmax(np.abs(keys))) if isinstance(answer, Direction) else None
    places = [i for i in range(len(keys)) if i != pivot]
    for i, gap in zip(places, gaps, strict=True):
        lows, highs = zip(*(interval(a) for a in gap if a.grade), strict=True)
        assert (min(lows), max(highs)) == pytest.approx(tuple(map(float, ranges[i])), rel=1e-12, abs=1e-12)
        assert float(gap[0].text.split(":")[0]) == float(keys[i])
        recurs = answer.decimals is None and 10**6 % keys[i].denominator
        assert first_match(gap, round(keys[i], 4) if recurs else keys[i]).grade == 1
    for slip in part.mistakes:
        typed = flat(answer.like(slip.value).shown)
        if pivot is not None:
            if not typed[pivot]:
                continue
            typed = [x * keys[pivot] / slip.value[pivot] for x in slip.value]
        if len(typed) == len(keys):
            hits = [first_match(gap, typed[i]) for i, gap in zip(places, gaps, strict=True)]
            assert any(hit.grade == 0 and hit.feedback for hit in hits), slip.name
            assert any(a.feedback == html(slip.feedback, problem) for gap in gaps for a in gap)


def check_names(part: Part, kind: str, gap: list[Alternative], problem: Problem) -> None:
    answer, right = part.answer, [a.text for a in gap if a.grade == 1]
    if isinstance(answer, Choice | Selection):
        assert len(gap) == len(answer.options) + isinstance(answer, Selection)
        for (letter, option), found in zip(answer.lettered(), gap, strict=False):
            assert found.text in (letter, f"{letter}. {html(option.text, problem)}")
            assert (found.grade == 1) == (letter in answer.value)
            assert found.feedback == html(option.feedback, problem).replace("\n", " ")
    elif kind == "MULTIRESPONSE":
        assert set(right) == (set(answer.value) or {"None of these"})
        for slip in part.mistakes:
            ticked = [a for a in gap if a.text in slip.value]
            assert len(ticked) == len(slip.value)
            assert sum(1 / len(right) if a.grade == 1 else a.grade for a in ticked) < 0.999
    else:
        assert answer.accepts([] if right[0] == "none" and isinstance(answer, LabelSet) else unescape(right[0]))
        assert all(slip.value not in right for slip in part.mistakes)
        if kind == "MULTICHOICE" and isinstance(answer, Label):
            assert len(right) == 1
            assert {unescape(a.text) for a in gap} == {*answer.others, answer.value}


def check(problem: Problem) -> None:
    questions, notes = exported(problem)
    marked = [part for part in problem.parts if not isinstance(part.answer, Written)]
    written = [part for part in problem.parts if isinstance(part.answer, Written)]
    real = [q for q in questions if q.get("type") != "category"]
    assert [q.get("type") for q in real] == ["cloze"] * bool(marked) + ["essay"] * bool(written)
    assert sum("essay" in note for note in notes) == len(written)
    for question, parts in zip(real, filter(None, [marked, written]), strict=True):
        text, feedback = (question.findtext(f"{tag}/text", "") for tag in ("questiontext", "generalfeedback"))
        for source in (problem.statement, *(part.prompt for part in parts)):
            assert unescape(html(source, problem)) in unescape(text)
        assert all(html(part.solution, problem) in feedback for part in parts)
        for field in question:
            files = {file.get("name"): b64decode(file.text or "") for file in field.iter("file")}
            assert set(files) == set(re.findall(r'@@PLUGINFILE@@/([^"]+)', field.findtext("text", "")))
            assert all(ElementTree.fromstring(data).tag.endswith("svg") for data in files.values())
    gaps = GAP.findall(real[0].findtext("questiontext/text", ""))
    scales = set()
    for part in marked:
        answer = part.answer
        count = len(answer.entries) - isinstance(answer, Direction) if isinstance(answer, Numeric) else 1
        own, gaps = gaps[:count], gaps[count:]
        scales.add(sum(int(weight) for weight, _, _ in own) / part.marks)
        if isinstance(answer, Numeric):
            assert {kind for _, kind, _ in own} == {"NUMERICAL"}
            check_numbers(part, [alternatives(body) for _, _, body in own], problem)
        else:
            check_names(part, own[0][1], alternatives(own[0][2]), problem)
    assert not gaps
    assert len(scales) <= 1


@pytest.mark.parametrize("form", ["worked", "choice"])
@pytest.mark.parametrize("family", list(entries()))
def test_every_family_reads_back(family: str, form: str) -> None:
    check(chalkwork.sheet(1, family=family, form=form, seed=1).problems[0])


def odd(*answers: Any) -> Problem:
    parts = tuple(Part(f"p{i}", "Is {1:SA:=x} a gap?", 1.5, "No & <never>.", a) for i, a in enumerate(answers))
    return Problem("odd-1", "odd", "odd", "Odd", "odd", "easy", {}, "Nor is {#1}.", parts, {})


def test_awkward_text_stays_text() -> None:
    options = (Option(r"$\{a\} < \frac{1}{2}~\#$", r"$\{b\}$ ~ # &"), Option("=50% }"))
    names = ("=a~b", "%50%<c>#}", "d\\")
    check(odd(Choice("A", options=options), Selection([], options), Label(names[0], names), LabelSet([]), Label("x")))


def test_a_lopsided_range_and_a_direction() -> None:
    problem = odd(Number(Fraction(1, 7), 3, Fraction(147, 1000)), Direction([1, -3]))
    check(problem)
    assert r"entry 2 is \(-3\)" in exported(problem)[0][1].findtext("questiontext/text", "")


def test_an_extra_essay_is_kept_out_of_the_draw() -> None:
    problem = replace(odd(Number(1), Written("Because.")), title="Odd\x07")
    questions, notes = exported(problem, "A/B")
    home = "$course$/top/A//B/odd"
    order = [q.findtext("category/text") or q.get("type") for q in questions]
    assert order == [home, "cloze", f"{home}/written parts", "essay", home]
    assert notes == ["odd: part p1 is an essay, to be marked by hand"]
