"""An answer as the gaps of a Moodle cloze question."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape

import numpy as np

from generator import latex
from generator.answers import Choice, Direction, Label, LabelSet, Numeric, Row, Selection
from generator.problem import Part
from generator.render.markup import parse

Render = Callable[[str], str]  # Markdown to HTML
SLOT = "\0"  # where a gap goes; Markdown never lets one through
NONE = "None of these"
AS_DECIMAL = "Type decimals, not fractions. Round to 4 decimal places only if the decimal never ends."
_ENTITIES = {ord(char): f"&#{ord(char)};" for char in "{}#~\\=%"} | {ord("&"): "&amp;", ord("\n"): " "}


@dataclass(frozen=True)
class Entry:
    """Where a student answers one part: HTML with a SLOT for each gap, and the gaps without their weights."""

    html: str
    gaps: Sequence[str]
    note: str = ""


def entry(part: Part, statement: str, render: Render) -> Entry:
    """The gaps for a part that is not a written one."""
    if isinstance(part.answer, Numeric):
        return _numbers(part, part.answer, render)
    if isinstance(part.answer, Choice | Selection):
        return _options(part.answer, render)
    if isinstance(part.answer, LabelSet):
        return _set(part, statement)
    assert isinstance(part.answer, Label)
    return _label(part, part.answer, render)


def _quoted(html: str) -> str:
    r"""Inside a gap, Moodle decodes entities once and then drops the backslash of `\}` and `\#`."""
    return re.sub(r"\\(?=[}#])", r"\\\\", html).translate(_ENTITIES)


def _alternative(grade: str, answer: str, feedback: str = "") -> str:
    bare = re.sub(r"^<p>((?:(?!<p>).)*)</p>$", r"\1", feedback, flags=re.S)
    return grade + _quoted(answer) + (f"#{_quoted(bare)}" if bare else "")


def _gap(kind: str, alternatives: Sequence[str]) -> str:
    return f"{kind}:" + "~".join(alternatives)


def _decimal(x: Fraction) -> str:
    return np.format_float_positional(float(x), trim="-")


def _band(low: Fraction, high: Fraction) -> str:
    return f"{_decimal((low + high) / 2)}:{_decimal((high - low) / 2)}"


def _accepted(key: Fraction, low: Fraction, high: Fraction) -> list[str]:
    """Moodle shows the first answer as the key, so a lopsided range comes second."""
    reach = min(key - low, high - key)
    return [f"={band}" for band in dict.fromkeys([_band(key - reach, key + reach), _band(low, high)])]


def _slips(part: Part, answer: Numeric, pivot: int | None) -> Iterator[tuple[list[tuple[Fraction, Fraction]], str]]:
    """The ranges and feedback of each mistake that could be typed into the gaps."""
    for slip in part.mistakes:
        value = slip.value
        if np.shape(value) != np.shape(answer.value) or (pivot is not None and not value[pivot]):
            continue
        if pivot is not None:
            value = [x * answer.shown[pivot] / value[pivot] for x in value]
        yield answer.like(value).ranges(), slip.feedback


def _numbers(part: Part, answer: Numeric, render: Render) -> Entry:
    keys = list(np.array(answer.shown, dtype=object).flat)
    # Fixing the largest entry, as Direction.accepts does, leaves the others their usual ranges.
    scaled = isinstance(answer, Direction) and len(keys) > 1
    pivot = max(range(len(keys)), key=lambda i: abs(keys[i])) if scaled else None
    slips = [(ranges, render(feedback)) for ranges, feedback in _slips(part, answer, pivot)]
    gaps = []
    for i, (low, high) in enumerate(answer.ranges()):
        wrong = [_alternative("", _band(*r[i]), text) for r, text in slips if not low <= sum(r[i]) / 2 <= high]
        if i != pivot:
            gaps.append(_gap("NUMERICAL", _accepted(keys[i], low, high) + wrong))
    cells = [SLOT] * len(keys)
    hint = AS_DECIMAL if answer.decimals is None else "Type decimals, not fractions."
    if pivot is not None:
        fixed = latex.frac(keys[pivot]) if answer.decimals is None else _decimal(keys[pivot])
        cells[pivot] = rf"\({fixed}\)"
        hint = f"Scale your vector so that entry {pivot + 1} is {cells[pivot]}. {hint}"
    if answer.rank == 0:
        return Entry(f"<p>{hint}</p><p>{SLOT}</p>", gaps)
    width = len(keys) if isinstance(answer, Row) else len(keys) // len(answer.value)
    rows = ["".join(f"<td>{cell}</td>" for cell in cells[i : i + width]) for i in range(0, len(cells), width)]
    return Entry(f"<p>{hint}</p><table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>", gaps)


def _ticks(options: Sequence[tuple[bool, str, str]]) -> str:
    """Moodle needs a right option. NONE is always there, or it would give the answer away."""
    every = [*options, (not any(right for right, _, _ in options), NONE, "")]
    return _gap("MULTIRESPONSE", [_alternative("=" if right else "%-100%", *texts) for right, *texts in every])


def _options(answer: Choice | Selection, render: Render) -> Entry:
    texts = {letter: render(option.text) for letter, option in answer.lettered()}
    # Only the question's own text can hold a figure or a table, so such options are listed above the gap.
    above = any(not re.fullmatch(r"<p>((?!<p>|<img).)*</p>", text, re.S) for text in texts.values())
    listed = "".join(f"<p><strong>{letter}.</strong></p>{text}" for letter, text in texts.items()) if above else ""
    right = [answer.value] if isinstance(answer, Choice) else answer.value
    options = [
        (letter in right, letter if above else f"{letter}. {texts[letter][3:-4]}", render(option.feedback))
        for letter, option in answer.lettered()
    ]
    if isinstance(answer, Selection):
        gap = _ticks(options)
    else:
        gap = _gap("MULTICHOICE_V", [_alternative("=" if good else "", *rest) for good, *rest in options])
    return Entry(f"{listed}<div>{SLOT}</div>", [gap])


def _typed(text: str) -> str:
    """A short answer reads * as a wildcard."""
    return _alternative("=", text.replace("*", r"\*"))


def _label(part: Part, answer: Label, render: Render) -> Entry:
    names = list(dict.fromkeys(map(str, answer.others)))
    if not any(map(answer.accepts, names)):
        names = sorted([*names, str(answer.value)])
    if len(names) < 2:
        note = "is typed, and must be spelt as the key is, since there are no labels to choose from"
        return Entry(f"<p>{SLOT}</p>", [_gap("SHORTANSWER", [_typed(str(answer.value))])], note)
    alternatives = [
        _alternative("=" if answer.accepts(name) else "", escape(name), render(slip.feedback) if slip else "")
        for name, slip in zip(names, map(part.diagnose, names), strict=True)
    ]
    return Entry(f"<p>{SLOT}</p>", [_gap("MULTICHOICE", alternatives)])


def _candidates(members: set[str], statement: str) -> list[str]:
    """A set does not say what it is chosen from: look for the table heading or first column that names its members."""
    for table in (node for node in parse(statement) if node.kind == "table"):
        rows = [["".join(span.text for span in cell.children) for cell in row.children] for row in table.children]
        for names in ([row[0] for row in rows[1:]], rows[0][1:]):
            if members and members <= set(names) and all(names) and len(set(names)) == len(names):
                return names
    return []


def _set(part: Part, statement: str) -> Entry:
    key = sorted(map(str, part.answer.value))
    names = _candidates({*key, *(str(name) for slip in part.mistakes for name in slip.value)}, statement)
    if names:
        return Entry(f"<div>{SLOT}</div>", [_ticks([(name in key, escape(name), "") for name in names])])
    key.sort(key=lambda name: [int(s) if s.isdecimal() else s.casefold() for s in re.split(r"(\d+)", name)])
    spellings = dict.fromkeys(comma.join(key) or "none" for comma in (", ", ",", " "))
    hint = "Type the names in alphabetical or numerical order, with commas between them, or type none."
    note = "is typed as a list in order, since no table names the items to choose from"
    return Entry(f"<p>{hint}</p><p>{SLOT}</p>", [_gap("SHORTANSWER", [*map(_typed, spellings)])], note)
