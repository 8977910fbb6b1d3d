"""The Jinja settings that problem templates and layouts share."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension

_PACKAGE = Path(__file__).parent
# A wheel carries the templates inside this package; a checkout keeps them at the top level.
FOLDERS = (_PACKAGE.parent / "templates", _PACKAGE / "templates")


def environment(extensions: Sequence[type[Extension]] = ()) -> Environment:
    """Jinja's own delimiters are no use beside LaTeX: `x^{{a}}` would lose its braces in silence."""
    return Environment(
        loader=FileSystemLoader(FOLDERS),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        extensions=extensions,
    )
