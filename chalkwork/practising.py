"""The practice page."""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from chalkwork.results import CourseSource, Names, as_course, names
from derive.errors import InputError
from generator.files import new_folder, write_files
from generator.practice import page
from generator.problem import DIFFICULTIES
from generator.sheet import new_seed, select
from generator.sheet import variants as drawn

MOST_VARIANTS = 100


@dataclass(frozen=True)
class Practice:
    seed: int | str
    html: bytes = field(repr=False)

    def save(self, out: str | Path | None = None, force: bool = False) -> Path:
        """Write `practice.html` into `out`, or into a new folder under `output/`."""
        return write_files({"practice.html": self.html}, new_folder("practice") if out is None else Path(out), force)[0]


def practice(
    *,
    topic: Names = (),
    family: Names = (),
    variants: int = 12,
    seed: int | str | None = None,
    course: CourseSource = None,
) -> Practice:
    """One page that works offline, with this many variants of each family."""
    if not 1 <= variants <= MOST_VARIANTS:
        raise InputError(f"a page has from 1 to {MOST_VARIANTS} variants of each family, not {variants}")
    course, seed = as_course(course), new_seed() if seed is None else seed
    families = (entry.load() for entry in select(names(topic), names(family), course))
    problems = (p for found in families for p in islice(drawn(found, seed, course, DIFFICULTIES, "worked"), variants))
    return Practice(seed, page(course.name, problems, course))
