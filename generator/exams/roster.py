"""Reads a class list, plain or as Moodle or Canvas exports it, and names each student's files."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from derive.errors import InputError
from generator.exams.model import Student
from generator.spreadsheet import Row, read_grid

MOST_STUDENTS = 10_000
LONGEST_STEM = 60

_MOODLE = ("First name", "Last name", "ID number", "Email address")
_CANVAS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
# Each heading, by its letters in lower case.
_HEADINGS = {heading.lower().replace(" ", ""): heading for heading in (*_MOODLE, *_CANVAS, "Name")} | {
    "surname": "Last name",
    "email": "Email address",
    "studentid": "ID",
    "studentname": "Name",
    "fullname": "Name",
}
_IDS = ("ID", "ID number", "SIS User ID", "Email address")  # the first that the file has is used
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # Windows allows no such file


def _headings(row: Row) -> list[str]:
    return [_HEADINGS.get(re.sub(r"[\W_]", "", cell.lower()), "") for cell in row.cells]


def _is_canvas_extra(cells: Mapping[str, str]) -> bool:
    name = cells["Student"].lower()
    if not cells["ID"]:
        return name in ("", "points possible")  # the row with no name holds the posting policies
    return name in ("test student", "student, test") and not cells.get("SIS User ID")


def _name(cells: Mapping[str, str]) -> str:
    joined = f"{cells.get('First name', '')} {cells.get('Last name', '')}".strip()
    return cells.get("Name") or cells.get("Student") or joined


def _records(path: Path) -> dict[int, dict[str, str]]:
    """The identifying cells of each row below the headings, by the row's number."""
    rows = read_grid(path).rows
    start = next((i for i, row in enumerate(rows[:20]) if set(_headings(row)) & set(_IDS)), None)
    if start is None:
        raise InputError(f"{path}, row {rows[0].number}: there is no id column; head the columns id and name")
    headings = _headings(rows[start])
    place = f"{path}, row {rows[start].number}"
    if not {"Name", "Student", "First name", "Last name"} & set(headings):
        raise InputError(f"{place}: there is no name column; head the columns id and name")
    if twice := next((heading for heading in headings if heading and headings.count(heading) > 1), None):
        raise InputError(f"{place}: two columns give the {twice}; remove one")
    return {
        row.number: {heading: cell for heading, cell in zip(headings, row.cells, strict=True) if heading}
        for row in rows[start + 1 :]
        if row.cells != rows[start].cells  # lists that were pasted together repeat their headings
    }


def read_roster(path: Path) -> list[Student]:
    records = _records(path)
    first = next(iter(records.values()), {})
    is_canvas = "Student" in first and "ID" in first
    records = {number: cells for number, cells in records.items() if not (is_canvas and _is_canvas_extra(cells))}
    if not records:
        raise InputError(f"{path}: there are no students; add a row for each below the headings")
    if len(records) > MOST_STUDENTS:
        raise InputError(f"{path}: there are {len(records):,} students; split them into lists of {MOST_STUDENTS:,}")

    # Students know their SIS id, not Canvas's own; and a Moodle site may leave every ID number blank.
    has_sis = all(cells.get("SIS User ID") for cells in records.values())
    filled = (heading for heading in _IDS if any(cells.get(heading) for cells in records.values()))
    key = "SIS User ID" if is_canvas and has_sis else next(filled, "ID")
    kept = _CANVAS if is_canvas else _MOODLE

    students = []
    seen: dict[str, int] = {}
    for number, cells in records.items():
        id = cells.get(key, "")
        if id and not any(map(str.isalnum, id)):
            raise InputError(f"{path}, row {number}: {id!r} is not an id; correct it, or remove the row")
        if not id:
            raise InputError(f"{path}, row {number}: the {key} is empty; fill it in, or remove the row")
        if (earlier := seen.setdefault(id.casefold(), number)) != number:
            raise InputError(
                f"{path}, row {number}: the id {id!r} is also in row {earlier}; each student needs their own"
            )
        students.append(Student(id, _name(cells), {heading: cells[heading] for heading in kept if heading in cells}))
    return students


def _digest(id: str) -> str:
    return hashlib.sha256(id.encode()).hexdigest()[:8]


def _stem(id: str) -> str:
    """An id that has to be altered gains a digest, so that its stem does not depend on who else is listed."""
    plain = unicodedata.normalize("NFKD", id).encode("ascii", "ignore").decode()
    safe = re.sub(r"[^A-Za-z0-9_-]+", "-", plain).strip("-")[:LONGEST_STEM]
    return id if safe == id and safe and not _DEVICE.fullmatch(id) else f"{safe or 'id'}-{_digest(id)}"


def file_stems(students: Sequence[Student], taken: Iterable[str] = ()) -> list[str]:
    """A file name for each student that is safe on any system, and differs from the others in any letter case."""
    used = {stem.casefold() for stem in taken}
    stems = []
    for student in students:
        base = stem = _stem(student.id)
        copy = 1
        while stem.casefold() in used:
            copy += 1
            stem = f"{base}-{copy}"
        used.add(stem.casefold())
        stems.append(stem)
    return stems
