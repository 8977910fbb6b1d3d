"""Audits of families."""

from functools import partial

from chalkwork.results import CourseSource, Names, as_course, names
from derive.errors import InputError
from generator import plugins, registry
from generator.audit import Audit, audit_by_name
from generator.workers import mapped

MOST_SEEDS = 100_000


def audit(family: Names = (), *, seeds: int = 100, course: CourseSource = None, workers: int = 1) -> list[Audit]:
    """Draw each family at each difficulty and seed, and check all that can be checked. By default, every family."""
    if not 1 <= seeds <= MOST_SEEDS:
        raise InputError(f"an audit has from 1 to {MOST_SEEDS:,} seeds, not {seeds}")
    ids = [registry.entry(name).id for name in names(family)] or list(registry.entries())
    work = partial(audit_by_name, seeds=range(seeds), courses=[as_course(course)])
    return list(mapped(work, ids, min(workers, len(ids)), plugins.setup()))
