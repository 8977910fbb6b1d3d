import re
from pathlib import Path

import pytest

from derive.errors import InputError
from generator.exams.model import Student
from generator.exams.roster import file_stems, read_roster


def read(folder: Path, text: str) -> list[Student]:
    path = folder / "class.csv"
    path.write_text(text, encoding="utf-8")
    return read_roster(path)


def test_zeros_and_shared_names(tmp_path: Path) -> None:
    assert read(tmp_path, "Name;ID\nBlip;007\nBlip;7\n") == [Student("007", "Blip"), Student("7", "Blip")]


@pytest.mark.parametrize(("number", "id"), [("01", "01"), ("", "b@example.org")])
def test_moodle(tmp_path: Path, number: str, id: str) -> None:
    [student] = read(tmp_path, f"First name,Surname,ID number,Email address,Quiz\nBlip,Zorp,{number},b@example.org,3")
    assert (student.id, student.name) == (id, "Blip Zorp")
    assert list(student.columns) == ["First name", "Last name", "ID number", "Email address"]


def test_canvas(tmp_path: Path) -> None:
    rows = ["Student,ID,SIS User ID,SIS Login ID,Section,Quiz", ",,,,,Manual Posting", "  Points Possible,,,,,10"]
    [student] = read(tmp_path, "\n".join([*rows, '"Zorp, Blip",5,007,bz,A,', '"Student, Test",6,,abc,A,']))
    assert (student.id, student.name, student.columns["ID"]) == ("007", "Zorp, Blip", "5")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\na,X\nA,Y", "row 3.*also in row 2"),
        ("id,name\n1,X\n,Y\n2,Z", "row 3.*empty"),
        pytest.param("id,name\n1,X\n,Blip Zorp", "row 3.*empty"),
        ("who,name\n1,X", "no id column"),
        ("id,name\n1,X\n---", "row 3.*not an id"),
        ("id,name", "no students"),
        pytest.param("id,name" + "".join(f"\n{i},X" for i in range(10_001)), "10,001", id="too many"),
    ],
)
def test_errors(tmp_path: Path, text: str, message: str) -> None:
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_stems_are_safe_and_unique() -> None:
    ids = ["007", "../x", "x", "X", "CON", "nul.txt", "学生", "生学", "a" * 300, "all"]
    stems = file_stems([Student(id) for id in ids], taken=["ALL"])
    assert stems[0] == "007"
    assert len({stem.lower() for stem in stems} - {"all", "con"}) == len(ids)
    assert all(re.fullmatch(r"\w[\w-]{0,80}", stem, re.ASCII) for stem in stems)
