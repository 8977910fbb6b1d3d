"""Macros that a site or a book defines for all its pages, in the settings of MathJax, MyST or Quarto."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from derive.check.notes.definitions import without_definitions
from derive.check.notes.macros import Macro, Macros, tokens
from derive.check.notes.sources import plain_newlines, read_source
from derive.errors import InputError

SETTINGS = ["_config.yml", "myst.yml", "_quarto.yml", "preamble.sty"]
SETTINGS += ["_includes/mathjax.html", "javascripts/mathjax.js", "js/mathjax.js"]
_FOLDERS_ABOVE = 3

_TABLE = re.compile(r"""\b[Mm]acros["']?[ \t]*+:|^[ \t]*+math:[ \t]*+$""", re.MULTILINE)
_STRING = r"""(?:"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')"""
_GAP = r"(?:[\s,{]++|(?:#|//).{0,300}+\n){0,40}+"  # bounded, as each table looks through it anew
# YAML and JavaScript write an entry alike: `name: "body"`, or `name: ["body", 2]`, where a default may follow the 2.
_ENTRY = re.compile(
    rf"""{_GAP}["']?\\?(?P<name>[A-Za-z]++)["']?\s*+:\s*+\[?\s*+(?P<body>{_STRING})"""
    rf"(?:\s*+,\s*+\d(?:\s*+,\s*+(?P<default>{_STRING}))?)?\s*+\]?"
)


def _latex(string: str) -> tuple[str, ...]:
    """Backslashes are doubled, but for YAML's single quotes."""
    is_doubled = not re.search(r"(?<!\\)\\[A-Za-z]", string)
    return tokens(string[1:-1].replace("\\\\", "\\") if is_doubled else string[1:-1])


def _entries(text: str) -> Iterator[re.Match[str]]:
    at = 0
    while table := _TABLE.search(text, at):
        at = table.end()
        while entry := _ENTRY.match(text, at):
            at = entry.end()
            yield entry


def take_settings(text: str, macros: Macros) -> None:
    without_definitions(text, macros)
    for entry in _entries(text):
        body = _latex(entry["body"])
        arity = max((int(token[1]) for token in body if re.fullmatch(r"#\d", token)), default=0)
        macros["\\" + entry["name"]] = Macro(body, arity, _latex(entry["default"]) if entry["default"] else None)


def take_site(folder: Path, macros: Macros) -> None:
    """The settings nearest to the notes come last, and so prevail."""
    folder = folder.resolve()
    for path in (above / name for above in (*folder.parents[:_FOLDERS_ABOVE][::-1], folder) for name in SETTINGS):
        with suppress(InputError, OSError):
            take_settings(plain_newlines(read_source(path)) if path.is_file() else "", macros)
