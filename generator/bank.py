"""A stream of distinct variants of each family."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import count, groupby
from typing import Any

from derive.course import Course
from generator import plugins, registry
from generator.json_format import problem_data
from generator.make import choose_question, draw_problem
from generator.problem import Problem
from generator.sampling import Stream
from generator.workers import mapped

LMS = ("moodle", "canvas")
BATCH = 25  # variants in one job
MOST_REPEATS = 500  # draws in a row that give nothing new, before a family counts as used up


@dataclass(frozen=True)
class Order:
    variants: int
    seed: int | str
    course: Course
    difficulty: str | None
    form: str
    format: str


def _variant(order: Order, name: str, number: int) -> Problem:
    family, rng = registry.family(name), Stream(order.seed, name, number)
    # A quiz draws one variant for each student, so these should ask alike for as long as that gives new ones.
    alike = order.format in LMS and number < order.variants * 5 // 4 + BATCH
    asking = Stream(order.seed, name) if alike else rng
    form = asking.choice(("worked", "choice")) if order.form == "mixed" else order.form
    levels = {type.difficulty for type in family.types}
    difficulty = order.difficulty or ("medium" if alike and "medium" in levels else None)
    return draw_problem(family, choose_question(family, asking, order.course, difficulty, form=form), rng)


def _prepared(problem: Problem, format: str) -> tuple[Any, list[str]]:
    if format in LMS:
        prepared: tuple[Any, list[str]] = import_module(f"generator.export.{format}").prepare(problem)
        return prepared
    return (json.dumps(problem_data(problem), allow_nan=False).encode() + b"\n" if format == "jsonl" else problem), []


def _batch(job: tuple[Order, str, range]) -> tuple[str, list[tuple[str, Any, list[str]]]]:
    order, name, numbers = job
    problems = [_variant(order, name, number) for number in numbers]
    return name, [(problem.numbers, *_prepared(problem, order.format)) for problem in problems]


def distinct_variants(
    order: Order, families: Sequence[str], workers: int, notes: dict[str, None]
) -> Iterator[tuple[str, Iterator[Any]]]:
    """Each family, with its variants in the form that the format needs. Shortfalls are added to `notes`."""
    finished: set[str] = set()

    def jobs() -> Iterator[tuple[Order, str, range]]:
        size = min(BATCH, order.variants)
        for name in families:
            for start in count(0, size):
                if name in finished:
                    break
                yield order, name, range(start, start + size)

    def distinct() -> Iterator[tuple[str, Any]]:
        seen: set[str] = set()
        repeats = 0
        for name, batch in mapped(_batch, jobs(), workers, plugins.setup()):
            for numbers, item, remarks in batch:
                if name in finished:  # workers run ahead
                    break
                repeats = repeats + 1 if numbers in seen else 0
                if not repeats:
                    seen.add(numbers)
                    notes.update(dict.fromkeys(remarks))
                    yield name, item
                if len(seen) == order.variants or repeats > MOST_REPEATS + (
                    order.variants if order.format in LMS else 0
                ):
                    if len(seen) < order.variants:
                        notes[f"{name}: only {len(seen)} distinct variants were found, not {order.variants}"] = None
                    finished.add(name)
                    seen, repeats = set(), 0

    for name, group in groupby(distinct(), key=lambda pair: pair[0]):
        yield name, (item for _, item in group)


def counted(
    groups: Iterator[tuple[str, Iterator[Any]]], counts: dict[str, int], progress: Callable[[int], None]
) -> Iterator[tuple[str, Iterator[Any]]]:
    def each(name: str, items: Iterator[Any]) -> Iterator[Any]:
        before = sum(counts.values())
        for counts[name], item in enumerate(items, 1):
            progress(before + counts[name])
            yield item

    return ((name, each(name, items)) for name, items in groups)
