from typing import Annotated

from typer import Option

import chalkwork
from chalkwork.cli import options as o


def sheet(
    n: Annotated[int, Option("-n", "--number", metavar="N", help="How many problems.")] = 10,
    topic: o.Topics = None,
    family: o.Families = None,
    difficulty: o.Difficulty = None,
    seed: o.Seed = None,
    course: o.CourseFile = None,
    title: Annotated[str, Option(metavar="TEXT", help="The heading of the sheet.")] = "Practice sheet",
    paper: o.Paper = None,
    format: o.Formats = None,
    out: o.Out = None,
    force: o.Force = False,
) -> None:
    """Make a practice sheet and its worked solutions.

    By default they come as PDF, LaTeX and Markdown.
    """
    result = chalkwork.sheet(
        n,
        topic=o.several(topic),
        family=o.several(family),
        difficulty=difficulty,
        seed=int(seed) if seed and seed.isdecimal() and len(seed) < 100 else seed,
        course=course,
        title=title,
        paper=paper,
    )
    o.deliver(result, format, out, force)
    if seed is None:
        o.note(f"seed {result.seed}: use --seed {result.seed} to make this sheet again")
