from typing import Annotated

from typer import Option

import chalkwork
from chalkwork.cli import options as o


def practice(
    topic: o.Topics = None,
    family: o.Families = None,
    variants: Annotated[int, Option(metavar="N", help="How many variants of each family.")] = 12,
    seed: o.Seed = None,
    course: o.CourseFile = None,
    families: o.FamilyFolders = None,
    out: o.Out = None,
    force: o.Force = False,
) -> None:
    """Make one web page to revise with, which works offline."""
    chalkwork.use_families(*families or ())
    made = chalkwork.practice(
        topic=o.several(topic), family=o.several(family), variants=variants, seed=o.as_seed(seed), course=course
    )
    print(made.save(out, force))
    if seed is None:
        o.note(f"seed {made.seed}")
