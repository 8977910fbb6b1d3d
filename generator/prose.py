"""Pieces of Markdown that templates share: tables, lists, and words that must stay words."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from derive.numbers import Array
from generator import latex

MOST_ROWS = 30  # a longer table shows only its two ends


def plain(words: str) -> str:
    """Words that Markdown will show as they are."""
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", " ".join(words.split()))


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else f"${latex.num(value)}$"


def table(header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    """A Markdown table. Numbers are set as maths, and strings are taken as Markdown."""
    grid = [latex.shortened(list(row), r"$\cdots$") for row in (header, *rows)]
    grid = [grid[0], *latex.shortened(grid[1:], [r"$\vdots$"] * len(grid[0]), MOST_ROWS)]
    head, *body = [[_cell(value) for value in row] for row in grid]
    return "\n" + "".join(f"| {' | '.join(row)} |\n" for row in (head, [":-:"] * len(head), *body))


def listed(words: Iterable[Any]) -> str:
    """`A, B and C`."""
    *others, last = map(_cell, latex.shortened(list(words), "…"))
    return f"{', '.join(others)} and {last}" if others else last


def maths(formula: str) -> str:
    return f"${formula}$"


def label(name: str) -> str:
    """The name of a class in running text."""
    formula = latex.label(name)
    return plain(name) if formula.startswith(r"\text") else maths(formula)


def percent(share: Fraction) -> str:
    return f"{latex.fixed(100 * share, 0)}%"


def rows(names: Iterable[str], points: Array, labels: Iterable[Any]) -> list[list[Any]]:
    """Rows for `table`: a name, the coordinates, a label."""
    return [[name, *point, last] for name, point, last in zip(names, points, labels, strict=True)]


def data_table(inputs: Sequence[str], X: Array, y: Array) -> str:
    """Examples and their targets: across the page for one input, down it for more."""
    columns = [[maths(name), *column] for name, column in zip([*inputs, "y"], [*X.T, y], strict=True)]
    head, *body = columns if len(inputs) == 1 else zip(*columns, strict=True)
    return table(head, body)


def pick(items: Sequence[Any], positions: Iterable[int]) -> list[Any]:
    return [items[i] for i in positions]
