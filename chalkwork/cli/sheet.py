from typing import Annotated

from typer import Option

import chalkwork
from chalkwork.cli import options as o


def sheet(
    n: Annotated[int | None, Option("-n", "--number", metavar="N", help="How many problems. By default, 10.")] = None,
    minutes: Annotated[int | None, Option(metavar="M", help="Fill this much time, in place of -n.")] = None,
    topic: o.Topics = None,
    family: o.Families = None,
    families: o.FamilyFolders = None,
    difficulty: o.Difficulty = None,
    form: o.Form = "worked",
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
    chalkwork.use_families(*families or ())
    result = chalkwork.sheet(
        n,
        topic=o.several(topic),
        family=o.several(family),
        difficulty=difficulty,
        form=form,
        minutes=minutes,
        seed=o.as_seed(seed),
        course=course,
        title=title,
        paper=paper,
    )
    o.deliver(result, format, out, force)
    if seed is None:
        o.note(f"seed {result.seed}: use --seed {result.seed} to make this sheet again")
