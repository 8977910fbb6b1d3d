"""Reads a CSV or xlsx file as rows of text, without the blank rows, the title above or the note below."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from derive.errors import InputError
from generator.typed import is_number

LARGEST_FILE = 20_000_000  # bytes
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


class Row(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: list[str]


class Grid(NamedTuple):
    name: str
    rows: list[Row]  # all of one width
    mark: str  # the decimal mark that the kind of file suggests, or ""


def _cell(value: object) -> str:
    if isinstance(value, float):
        value = int(value) if value.is_integer() and abs(value) < 1e15 else f"{value:.15g}"  # as a spreadsheet shows it
    return " ".join(str(value).replace("\u200b", "").split())


def _workbook(path: Path, content: bytes) -> list[list[object]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = (book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names)
        return next(([list(row) for row in rows] for rows in sheets if rows), [])
    except CalamineError as error:
        raise InputError(f"{path}: this cannot be read as a workbook ({error})") from None


def _separated(text: str) -> tuple[list[list[str]], str]:
    """The rows, under the separator that gives the most rows of one width."""
    text = re.sub(r"\Asep=.(?=\r?\n)", "", text)

    def rows(separator: str) -> list[list[str]]:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))

    def evenness(separator: str) -> int:
        widths = Counter(len(row) for row in rows(separator)[:200] if len(row) > 1)
        return max(widths.values(), default=0)

    separator = max("\t;,|", key=evenness)
    if not evenness(separator) and re.search(r"(?m)^\s*[-+\d.]+ +\S+", text):
        return [line.split() for line in text.splitlines()], " "
    return rows(separator), separator


def _is_note(row: Row, above: Row) -> bool:
    return row.number > above.number + 1 or bool(re.search(r"^[#*]|: |\. ?$|(\S+ ){4}", "".join(row.cells)))


def grid(name: str, cells: Sequence[Sequence[object]], mark: str = "") -> Grid:
    rows = [Row(i, [_cell(value) for value in row]) for i, row in enumerate(cells, 1)]
    rows = [row for row in rows if any(row.cells)]
    filled = [sum(map(bool, row.cells)) for row in rows]
    usual = max(filled[:20], default=0)

    def is_remark(i: int) -> bool:
        words = [cell for cell in rows[i].cells if cell]
        return (
            filled[i] < usual
            and not is_number(words[0])
            and (filled[i] == 1 or words[0][-1:] == ":" or words[0][0] == "#")
        )

    first = next((i for i in range(len(rows)) if not is_remark(i)), 0)
    last = len(rows)
    # A last row with one word might be a student without an id. A note stands apart, or reads like one.
    while last > first + 1 and is_remark(last - 1) and _is_note(rows[last - 1], rows[last - 2]):
        last -= 1
    rows = rows[first:last]
    if not rows:
        raise InputError(f"{name}: the table is empty")
    used = sorted({j for row in rows for j, cell in enumerate(row.cells) if cell})
    return Grid(name, [Row(r.number, [r.cells[j] if j < len(r.cells) else "" for j in used]) for r in rows], mark)


def parse_grid(name: str, text: str) -> Grid:
    try:
        cells, separator = _separated(text)
    except csv.Error as error:
        raise InputError(f"{name}: this cannot be read as CSV ({error})") from None
    return grid(name, cells, "," if separator == ";" and not re.search(r"\d\.\d", text) else "")


def read_grid(path: Path) -> Grid:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > LARGEST_FILE:
        raise InputError(f"{path}: the file is over the limit of {LARGEST_FILE:,} bytes")
    if path.suffix.lower() in WORKBOOKS:
        return grid(str(path), _workbook(path, content))

    from charset_normalizer import from_bytes

    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None or "\0" in str(text):
        raise InputError(f"{path}: this is not a text file; save the table as CSV (UTF-8) or xlsx")
    return parse_grid(str(path), str(text))
