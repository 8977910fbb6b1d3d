"""A practice sheet: which questions go on it, and its problems."""

import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice
from typing import Any

from derive.course import TOPICS, Course
from derive.errors import InputError, choose
from generator import registry
from generator.family import Family
from generator.make import choose_question, draw_problem
from generator.problem import DIFFICULTIES, Problem
from generator.sampling import Stream

MOST_PROBLEMS = 1000
MOST_REPEATS = 300  # draws in a row that give nothing new, before a family counts as used up


def new_seed() -> int:
    return secrets.randbelow(10**6)


def select(topics: Sequence[str], names: Sequence[str], course: Course) -> list[Family[Any]]:
    """The families that are named, and those of the named topics; by default, those of the course.

    Proofs are long, and need SymPy, so they come only by name.
    """
    wanted = {choose("topic", topic, TOPICS) for topic in topics} if topics or names else set(course.topics)
    named = {registry.family(name).id for name in names}
    chosen = [family for family in registry.families().values() if family.topic in wanted or family.id in named]
    chosen = [family for family in chosen if family.kind != "proofs" or family.id in named]
    if not chosen:
        raise InputError("the course has no topics; name a topic or a family")
    return chosen


def _spread(families: Sequence[Family[Any]], seed: int | str) -> list[Family[Any]]:
    """The families in an order that visits every topic before it returns to one."""
    shuffled = sorted(families, key=lambda family: Stream(seed, "order", family.id).random())
    seen: Counter[str] = Counter()
    rounds = {}
    for family in shuffled:
        seen[family.topic] += 1
        rounds[family.id] = seen[family.topic]
    return sorted(shuffled, key=lambda family: rounds[family.id])


def _problems(family: Family[Any], seed: int | str, course: Course, difficulty: str | None) -> Iterator[Problem]:
    """Distinct problems of one family. They depend on no other family of the sheet."""
    seen: set[str] = set()
    levels = [difficulty] if difficulty else Stream(seed, family.id).sample(DIFFICULTIES, len(DIFFICULTIES))
    for number, level in zip(count(1), cycle(levels)):
        for variant in range(MOST_REPEATS):
            rng = Stream(seed, f"{family.id}-{number}", variant)
            problem = draw_problem(family, choose_question(family, rng, course, level), rng)
            if problem.id not in seen:
                break
        else:
            raise InputError(f"{family.id} ran out of new {level} problems after {len(seen)}; ask for fewer")
        seen.add(problem.id)
        yield problem


def draw_sheet(
    n: int, families: Sequence[Family[Any]], seed: int | str, course: Course, difficulty: str | None
) -> tuple[Problem, ...]:
    """n problems, from easy to hard."""
    if not 1 <= n <= MOST_PROBLEMS:
        raise InputError(f"a sheet has from 1 to {MOST_PROBLEMS} problems, not {n}")
    sources = [_problems(family, seed, course, difficulty) for family in _spread(families, seed)]
    problems = [next(source) for source in islice(cycle(sources), n)]
    return tuple(sorted(problems, key=lambda p: (DIFFICULTIES.index(p.difficulty), list(TOPICS).index(p.topic))))
