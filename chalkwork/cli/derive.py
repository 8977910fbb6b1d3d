from typing import Annotated

from typer import Argument, Exit, Option

import chalkwork
from chalkwork.cli import options as o
from chalkwork.cli import terminal
from derive.errors import InputError


def derive(
    name: Annotated[list[str] | None, Argument(metavar="[NAME]...", help="`chalkwork list` shows the names.")] = None,
    every: Annotated[bool, Option("--all", help="Every derivation.")] = False,
    course: o.CourseFile = None,
    paper: o.Paper = None,
    format: o.Formats = None,
    out: o.Out = None,
    force: o.Force = False,
) -> None:
    """Derive formulas with SymPy and check them against NumPy models."""
    if bool(name) == every:
        raise InputError("name a derivation, such as 'ridge', or give --all; `chalkwork list` shows the names")
    handbook = chalkwork.derive(name or (), course=course, paper=paper)
    if format or out:
        o.deliver(handbook, format, out, force)
    else:
        terminal.show(handbook)
    if not handbook.holds:
        o.note("chalkwork: failed: " + ", ".join(d.id for d in handbook.derivations if not d.holds))
        raise Exit(1)
