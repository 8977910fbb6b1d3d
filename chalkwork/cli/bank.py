from typing import Annotated

from typer import Argument, Exit, Option

import chalkwork
from chalkwork.cli import options as o
from generator.workers import cores


def bank(
    format: Annotated[str, Option("--format", metavar="FORMAT", help="moodle, canvas, jsonl, pdf, tex, md or github.")],
    variants: Annotated[int, Option(metavar="N", help="How many distinct variants of each family.")] = 20,
    topic: o.Topics = None,
    family: o.Families = None,
    difficulty: o.Difficulty = None,
    form: o.Form = "worked",
    seed: o.Seed = None,
    course: o.CourseFile = None,
    families: o.FamilyFolders = None,
    out: o.Out = None,
    force: o.Force = False,
) -> None:
    """Make a problem bank for Moodle, Canvas or a program."""
    chalkwork.use_families(*families or ())
    made = chalkwork.bank(
        format,
        variants=variants,
        topic=o.several(topic),
        family=o.several(family),
        difficulty=difficulty,
        form=form,
        seed=o.as_seed(seed),
        course=course,
        out=out,
        force=force,
        workers=cores(),
        progress=o.progress("problems"),
    )
    for note in made.notes:
        o.note(note)
    o.note(f"{sum(made.counts.values()):,} problems, from seed {made.seed}")
    print(made.path)


def audit(
    family: Annotated[list[str] | None, Argument(metavar="[FAMILY]...", help="By default, every family.")] = None,
    seeds: Annotated[int, Option(metavar="N", help="How many seeds at each difficulty.")] = 100,
    course: o.CourseFile = None,
    families: o.FamilyFolders = None,
) -> None:
    """Run families over many seeds, and report any fault."""
    chalkwork.use_families(*families or ())
    reports = chalkwork.audit(family or (), seeds=seeds, course=course, workers=cores())
    print(*reports, sep="\n")
    if any(report.faults for report in reports):
        raise Exit(1)
