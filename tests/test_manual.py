"""The manual's examples run, its links resolve, and its generated pages are current."""

import io
import random
import re
import runpy
import shlex
from pathlib import Path

import pytest

from derive.notation import GREEK, ROLES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# The files that a page names and leaves to the reader.
INPUTS = {
    "notes.md": "$(a + b)^2 = a^2 + 2ab + b^2$",
    "lecture.tex": r"\[ (a - b)(a + b) = a^2 - b^2 \]",
    "homework.ipynb": '{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": ["$1 + 1 = 2$"]}]}',
}
# Big jobs run small. Other tests cover the whole of each.
CAPS = {"--variants": 2, "--seeds": 2}
SHRUNK = {"derive --all": "derive sigmoid", "chalkwork practice": "chalkwork practice --variants 1"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def fresh_and_seeded(monkeypatch):
    """No page inherits the families of another, and a command without --seed is the same on every run."""
    rng = random.Random(0)
    monkeypatch.setattr("secrets.randbelow", rng.randrange)
    monkeypatch.setattr("secrets.token_bytes", rng.randbytes)
    monkeypatch.setattr("generator.plugins.folders", [])


def shrunk(words: list[str]) -> list[str]:
    line = shlex.join(words)
    for big, small in SHRUNK.items():
        line = line.replace(big, small)
    for option, cap in CAPS.items():
        line = re.sub(rf"{option} \d{{2,}}", f"{option} {cap}", line)
    return shlex.split(line)


def run_line(line: str, run, monkeypatch) -> str:
    """Runs a line of shell as far as the manual uses it, and returns what it printed."""
    match shlex.split(line, comments=True):
        case ["printf", text, ">", name]:
            Path(name).write_text(text.replace(r"\n", "\n"), encoding="utf-8")
        case ["printf", r"%s\n", text, ">", name]:
            Path(name).write_text(text + "\n", encoding="utf-8")
        case ["cat", name, "|", *rest]:
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(Path(name).read_bytes())))
            return run_line(shlex.join(rest), run, monkeypatch)
        case ["chalkwork", *_] as words:
            status, out, err = run(*shrunk(words)[1:])
            assert status == (1 if "# exits with 1" in line else 0), f"{line}\n{out}{err}"
            return out
        case words:
            assert "chalkwork" not in words, f"cannot run {line!r}; give the command a line of its own"
    return ""


@each_page
def test_the_examples_run(page, run, monkeypatch, capsys):
    """A `text` block shows what the block before it prints, and a `toml` block is a file named in its first line."""
    for name, content in INPUTS.items():
        Path(name).write_text(content, encoding="utf-8")
    names, printed = {}, ""
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "sh":
            printed = "".join(run_line(line, run, monkeypatch) for line in code.splitlines())
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
            printed = capsys.readouterr().out
        elif language == "toml" and (named := re.match(r"# (\S+\.toml)\n", code)):
            Path(named[1]).write_text(code, encoding="utf-8")
        elif language == "text" and printed:
            assert code in printed


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_relative_links_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name}) |" not in readme] == []


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "tests" / "manual.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run `python tests/manual.py`"


@pytest.mark.parametrize("topic", ROLES)
def test_the_course_page_has_each_role(topic):
    roles = ", ".join(f"`{role}` {GREEK.get(letter, letter)}" for role, letter in ROLES[topic].items())
    assert f"| `{topic}` | {roles} |" in (ROOT / "docs" / "course.md").read_text(encoding="utf-8")
