"""Problem banks."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from chalkwork.results import CourseSource, Names, as_course, names, paper_size
from derive.errors import InputError, choose
from generator.bank import LMS, Order, counted, distinct_variants
from generator.document import ProblemSet
from generator.files import Staging, new_folder
from generator.problem import DIFFICULTIES
from generator.render import DOCUMENT_FORMATS, render
from generator.sheet import FORMS, new_seed, select

FILES = {"moodle": "bank.xml", "canvas": "bank.zip", "jsonl": "bank.jsonl"}
MOST_PROBLEMS = 1_000_000
MOST_IN_A_BOOK = 2000  # a book is laid out in memory
LONG_JOB = 1500  # problems; below this, starting workers costs more than it saves


@dataclass(frozen=True)
class Bank:
    path: Path
    seed: int | str
    counts: dict[str, int]  # of variants, by family
    notes: tuple[str, ...]  # a family that ran out, or a part that cannot be marked automatically


def bank(
    format: str,
    *,
    variants: int = 20,
    topic: Names = (),
    family: Names = (),
    difficulty: str | None = None,
    form: str = "worked",
    seed: int | str | None = None,
    course: CourseSource = None,
    out: str | Path | None = None,
    force: bool = False,
    workers: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Bank:
    """Write distinct variants of each family. With several `workers`, call it under `if __name__ == "__main__"`."""
    course, format = as_course(course), choose("format", format, (*FILES, *DOCUMENT_FORMATS))
    ids = [entry.id for entry in select(names(topic), names(family), course)]
    total, most = variants * len(ids), MOST_PROBLEMS if format in FILES else MOST_IN_A_BOOK
    if not 1 <= total <= most:
        raise InputError(f"a bank in this format has from 1 to {most:,} problems, not {total:,}")
    level = difficulty and choose("difficulty", difficulty, DIFFICULTIES)
    order = Order(variants, new_seed() if seed is None else seed, course, level, choose("form", form, FORMS), format)
    notes: dict[str, None] = {}
    counts: dict[str, int] = {}
    groups = distinct_variants(order, ids, workers if total >= LONG_JOB else 1, notes)
    groups = counted(groups, counts, lambda done: progress(done, total))
    folder = new_folder("bank") if out is None else Path(out)
    with Staging(folder, force) as staging:
        if format in FILES:
            with staging.open(name := FILES[format]) as file:
                if format in LMS:
                    import_module(f"generator.export.{format}").write(file, course.name, groups)
                else:
                    file.writelines(line for _, lines in groups for line in lines)
        else:
            problems = tuple(problem for _, group in groups for problem in group)
            book = ProblemSet("Problem bank", course.name, "", problems, True, paper_size(None, course))
            files = render(book, format, "bank")
            staging.add(files)
            name = next(iter(files))
    return Bank(folder / name, order.seed, counts, tuple(notes))
