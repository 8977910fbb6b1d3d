"""The package is read back by a strict parser that shares no code with the exporter."""

import json
import pickle
import re
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from html import unescape
from io import BytesIO
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pytest

import chalkwork
from generator.answers import Answer, Direction, Label, LabelSet, Matrix, Number, Numeric, Option, Selection
from generator.export import canvas
from generator.problem import Mistake, Part, Problem
from generator.render.markup import parse

NS = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}


@dataclass
class Item:
    type: str
    points: float
    text: str
    options: dict[str, str]
    feedback: dict[str, str]
    right: list[str]
    ends: list[Fraction]

    @property
    def scale(self) -> int:
        power = re.search(r"Multiply your answer by \\\(10\^\{(\d+)\}", self.text)
        return int(10 ** int(power[1])) if power else 1

    def passes(self, x: Fraction) -> bool:
        """Canvas's rule: round the entry to four places, then look in the range."""
        typed = (Decimal(x.numerator) * self.scale / x.denominator).quantize(Decimal("0.0001"), ROUND_HALF_UP)
        return self.ends[0] <= Fraction(typed) <= self.ends[1]


def one(element: Any, path: str) -> Any:
    (found,) = element.findall(path, NS)
    return found


def read_item(element: Any) -> Item:
    fields = {label.text: entry.text for label, entry in element.iterfind(".//qtimetadatafield", NS)}
    feedback = {f.get("ident"): one(f, ".//mattext").text for f in element.iterfind("itemfeedback", NS)}
    assert {d.get("linkrefid") for d in element.iterfind(".//displayfeedback", NS)} == set(feedback)
    test = one(element, ".//respcondition[@continue='No']/conditionvar")
    ends = [Fraction(e.text) for tag in ("vargte", "varlte") for e in test.iterfind(tag, NS)]
    assert len(element.findall(".//setvar", NS)) == (fields["question_type"] != "essay_question")
    if fields["question_type"] == "numerical_question":
        assert one(element, ".//render_fib").get("fibtype") == "Decimal"
        assert len(test) == 2 and ends[1] - ends[0] >= Fraction(1, 10**4)
    options = {o.get("ident"): one(o, ".//mattext").text for o in element.iterfind(".//render_choice/*", NS)}
    right = [e.text for path in ("varequal", "and/varequal") for e in test.iterfind(path, NS)]
    text = one(element, "presentation/material/mattext").text
    return Item(fields["question_type"], float(fields["points_possible"]), text, options, feedback, right, ends)


def read(content: bytes) -> dict[str, list[Item]]:
    package = ZipFile(BytesIO(content))
    files = [f.attrib["href"] for f in ElementTree.fromstring(package.read("imsmanifest.xml")).iterfind(".//{*}file")]
    assert sorted([*files, "imsmanifest.xml"]) == sorted(package.namelist())
    quiz = package.read(files[0])
    assert set(re.findall(r'src="%24IMS-CC-FILEBASE%24/(.*?)"', quiz.decode())) == set(files[1:])
    assert all(package.read(name).startswith(b"\x89PNG") for name in files[1:])
    root = ElementTree.fromstring(quiz)
    ids = [e.get("ident") for tag in ("item", "section") for e in root.iterfind(f".//{tag}", NS)]
    assert len(ids) == len(set(ids))
    groups = list(one(root, "assessment/section"))
    assert all(one(group, ".//selection_number").text == "1" for group in groups)
    return {group.get("title"): [read_item(e) for e in group.iterfind("item", NS)] for group in groups}


def exported(problems: list[Problem], title: str = "Bank") -> bytes:
    file = BytesIO()
    prepared = ((p.family, iter([pickle.loads(pickle.dumps(canvas.prepare(p)[0]))])) for p in problems)
    canvas.write(file, title, prepared)
    return file.getvalue()


def holds(html: str, markdown: str) -> bool:
    """Whether every piece of text and maths in the Markdown is in the HTML."""
    text, nodes = " ".join(unescape(html).split()), list(parse(markdown))
    for node in nodes:
        nodes.extend(node.children)
    return all(" ".join(node.text.split()) in text for node in nodes)


def flat(value: Any) -> list[Fraction]:
    return [Fraction(x) for x in np.array(value, dtype=object).flat]


def compare_numbers(part: Part, answer: Numeric, items: list[Item]) -> None:
    key, places = flat(answer.shown), list(range(len(answer.entries)))
    wrong = [flat(m.value) for m in part.mistakes if np.shape(m.value) == np.shape(answer.value)]
    if scaled := re.search(r"so that entry (\d+) is", items[0].text):
        fixed = places.pop(int(scaled[1]) - 1)
        wrong = [[x * key[fixed] / slip[fixed] for x in slip] for slip in wrong if slip[fixed]]
    for i, item in zip(places, items, strict=True):
        assert item.passes(key[i])
        for end, written in zip(answer.ranges()[i], item.ends, strict=True):
            assert item.passes(end) and abs(end * item.scale - written) <= Fraction(5, 10**5)
        if len(key) > 1:
            row, column = divmod(i, np.shape(answer.value)[-1])
            assert (f"row {row + 1}, column {column + 1}." if answer.rank == 2 else f"only entry {i + 1}.") in item.text
    for slip in wrong:
        assert not all(item.passes(slip[i]) for i, item in zip(places, items, strict=True))


def compare_words(part: Part, answer: Any, item: Item) -> None:
    if answer.kind in ("choice", "selection"):
        assert [chr(ord("A") + int(n) - 1) for n in item.right] == sorted(answer.value)
        for (n, text), option in zip(item.options.items(), answer.options, strict=True):
            assert holds(text, option.text) and holds(item.feedback.get(f"{n}_fb", ""), option.feedback)
    elif item.options:
        (right,) = item.right
        assert holds(item.options[right], f"${answer.latex()}$")
        assert len(set(item.options.values())) == len({*answer.others, answer.value})
    elif item.type == "short_answer_question":
        assert item.right and all(answer.accepts([] if key == "none" else key) for key in item.right)
    else:
        assert item.type == "essay_question"
        assert any(f"part {part.id}:" in note and "essay" in note for note in canvas.prepare(made(part))[1])


def compare(problem: Problem, items: list[Item]) -> None:
    for part in problem.parts:
        answer = part.answer
        size = len(answer.entries) if isinstance(answer, Numeric) else 0
        count = size - (answer.kind == "direction") if 0 < size <= 9 else 1
        own, items = items[:count], items[count:]
        assert sum(item.points for item in own) == pytest.approx(part.marks, abs=1e-4)
        for item in own:
            assert holds(item.text, problem.statement) and holds(item.text, part.prompt)
            assert holds(item.feedback["general_fb"], part.solution)
            assert all(holds("".join(item.feedback.values()), m.feedback) for m in part.mistakes if not item.options)
        if isinstance(answer, Numeric) and size <= 9:
            compare_numbers(part, answer, own)
        else:
            compare_words(replace(part, prompt="", solution=""), answer, own[0])
    assert not items


def made(*parts: Part) -> Problem:
    return Problem("p1", "odd", "odd", "Odd <&>", "odd", "easy", {}, "Is $a < b$ & <b>so</b>?", parts, {})


def asking(answer: Answer, *wrong: Any) -> Part:
    return Part("x", "Find it.", 2, "So.", answer, tuple(Mistake("slip", value, "A slip.") for value in wrong))


@pytest.mark.parametrize("form", ["worked", "choice"])
@pytest.mark.sweep
def test_every_family_survives(run: Any, form: str) -> None:
    families = [family["id"] for family in json.loads(run("list", "--format", "json")[1])["families"]]
    problems = [chalkwork.sheet(1, family=family, form=form, seed=1).problems[0] for family in families]
    groups = read(exported(problems))
    assert list(groups) == families
    for problem in problems:
        compare(problem, groups[problem.family])


@pytest.mark.parametrize(
    "part",
    [
        asking(Number(Fraction(1, 64)), Fraction(156, 10**4)),
        asking(Number(Fraction(1, 30_000)), Fraction(1, 20_000)),
        asking(Number(Fraction(-1, 3)), Fraction(-33, 100)),
        asking(Number(0), Fraction(1, 10**5)),
        asking(Direction([1, -3, 2]), [2, 6, 4], [1, 0, 0]),
        asking(Matrix([[1] * 4] * 4), [[2] * 4] * 4),
        asking(Label("+1")),
        asking(Selection(["A", "C"], (Option("p"), Option("q", "Not so."), Option("r")))),
        asking(LabelSet([])),
        asking(LabelSet(list("FEDCBA"))),
    ],
)
def test_awkward_answers(part: Part) -> None:
    compare(made(part), read(exported([made(part)]))["odd"])


def test_an_empty_selection_can_be_answered() -> None:
    (item,) = read(exported([made(asking(Selection([], (Option("p"), Option("q")))))]))["odd"]
    assert [item.options[n] for n in item.right] == ["<p>None of these</p>"]


def test_an_item_repeats_earlier_prompts_and_keeps_text_as_text() -> None:
    problem = made(replace(asking(Number(1)), prompt="Take the first root."), asking(Number(2)))
    _, second = read(exported([problem], "<!--content--> & \x00"))["odd"]
    assert "Take the first root." in second.text and "<b>" not in second.text


def test_a_long_text_is_noted() -> None:
    (note,) = canvas.prepare(replace(made(asking(Number(1))), statement="word " * 4000))[1]
    assert note.startswith("odd, part x: a text has over 16,384")


def test_bytes_repeat() -> None:
    problems = list(chalkwork.sheet(1, family="svm-hard-margin", seed=1).problems)
    assert exported(problems) == exported(problems)
    assert {entry.date_time[0] for entry in ZipFile(BytesIO(exported(problems))).infolist()} == {1980}
