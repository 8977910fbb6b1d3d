"""A file or a text, as pieces."""

from pathlib import Path

from derive.check.notes.latex import LatexScanner, preamble_of
from derive.check.notes.macros import Macros, built_in
from derive.check.notes.markdown import MarkdownScanner
from derive.check.notes.notebook import read_notebook
from derive.check.notes.pieces import Piece
from derive.check.notes.sites import take_site
from derive.check.notes.sources import MAX_BYTES, Includes, plain_newlines, read_source
from derive.errors import InputError, choose

FORMATS = ("md", "tex", "ipynb")
_SUFFIXES = {**dict.fromkeys((".md", ".markdown", ".qmd", ".rmd", ".txt"), "md"), ".tex": "tex", ".ipynb": "ipynb"}


def format_of(path: Path) -> str:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name the files in it, as in {path / '*.md'}")
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot check {path}: the name must end in one of {', '.join(_SUFFIXES)}")
    return _SUFFIXES[path.suffix.lower()]


def read_file(path: Path) -> list[Piece]:
    format, text = format_of(path), read_source(path)
    try:
        return read_text(text, format, path.parent, preamble_of(path, text) if format == "tex" else None)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_text(text: str, format: str = "md", folder: Path | None = None, macros: Macros | None = None) -> list[Piece]:
    """Included files are looked for in `folder`; without one, no file is opened."""
    format = choose("format", format, FORMATS)
    if len(text) > MAX_BYTES:
        raise InputError(f"the text is larger than the limit of {MAX_BYTES // 10**6} MB")
    text = plain_newlines(text.removeprefix("\ufeff"))
    macros = macros or built_in()
    if folder and format != "tex":
        take_site(folder, macros)
    if format == "ipynb":
        return read_notebook(text, macros, Includes(folder))
    return (LatexScanner if format == "tex" else MarkdownScanner)(text, macros, Includes(folder)).scan()
