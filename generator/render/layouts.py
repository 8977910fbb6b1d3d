"""Fills a layout. A user's folder may replace any of ours, so its faults are reported by file and line."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from traceback import extract_tb

from jinja2 import ChoiceLoader, Environment, FunctionLoader, TemplateNotFound

from derive.errors import InputError
from generator.templating import environment


def filled(name: str, folder: Path | None, values: Mapping[str, object]) -> str:
    own = _own(folder) if folder else {}
    try:
        return _environment(tuple(own.items())).get_template(f"layouts/{name}").render(values)
    except InputError:
        raise
    except Exception as error:  # a template can raise anything
        # Jinja puts the lines of templates into the traceback, for syntax errors too.
        frames = [frame for frame in extract_tb(error.__traceback__) if Path(frame.filename) in own]
        if not frames:
            raise
        reason = f"there is no template {error}" if isinstance(error, TemplateNotFound) else error
        raise InputError(f"{frames[-1].filename}, line {frames[-1].lineno}: {reason}") from None


def origin(quoted: Sequence[str], folder: Path) -> str:
    """The user's line that most likely wrote one of these lines of Typst, as the start of a message."""
    lines = [
        (SequenceMatcher(None, re.sub("<<.*?>>", "", line).strip(), wrong.strip()).ratio(), path, number)
        for path, text in _own(folder).items()
        if path.name.endswith(".typ.j2")
        for number, line in enumerate(text.splitlines(), 1)
        for wrong in quoted
        if wrong.strip()
    ]
    if not lines:
        return f"{folder}: "
    likeness, path, number = max(lines, key=lambda line: line[0])
    return f"{path}, line {number}: " if likeness > 0.3 else f"{folder}: "


def _own(folder: Path) -> dict[Path, str]:
    if not folder.is_dir():
        raise InputError(f"{folder}: the layout must be a folder of templates")
    return {path: _read(path) for path in sorted(folder.glob("*.j2"))}


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: save this template as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


@lru_cache(maxsize=8)  # keyed on the texts, so that an edited template is compiled again
def _environment(own: tuple[tuple[Path, str], ...]) -> Environment:
    sources = {f"layouts/{path.name}": (text, str(path), None) for path, text in own}
    jinja = environment()
    assert jinja.loader
    jinja.loader = ChoiceLoader([FunctionLoader(sources.get), jinja.loader])
    return jinja
