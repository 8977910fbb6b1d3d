"""Points far from the usual ones. A bound or a kink may show only at large or tiny values, or at a large size."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from gmpy2 import mpq

from derive.check.tester.points import Point
from derive.check.tester.relations import ORDERS, Link, Sample
from derive.check.tester.scalars import Skip, TooLarge
from derive.check.tester.search import sample
from derive.check.tester.survey import MAX_SIZE, MAX_WORK, Survey
from derive.check.verdicts import Unchecked

_SCALES = (mpq(8), mpq(100), mpq(10**4), mpq(10**12), mpq(1, 10**4), mpq(1, 10**12))
_SIZES = [("generic", 5), ("ones", 7), ("ones", 12), ("ones", 40), ("ones", 200)]
_MATRIX_SIZES = [("identity", 5), ("generic", 5), ("identity", 12)]


def _scaled(survey: Survey) -> Iterator[Point]:
    for seed, scale in enumerate(_SCALES if survey.tensors else ()):
        yield from (Point(survey, 400 + seed, style, 2, scale) for style in ("positive", "negative"))


def _sized(survey: Survey) -> list[Point]:
    """Arrays of many entries cost too much."""
    has_constant = max(survey.literals, default=0) > MAX_SIZE  # which may stand where a size should
    if any(len(tensor.axes) > 1 for tensor in survey.tensors):
        sizes = _MATRIX_SIZES
    else:
        sizes = _SIZES[: 1 if len(survey.sized) > 1 else 4 if survey.tensors and not has_constant else None]
    return [Point(survey, 500, style, size) for style, size in sizes if survey.sized]


def _rare(survey: Survey) -> list[Point]:
    """A bound on a mean may fail only for a heavy tail."""
    is_random = any(tensor.group for tensor in survey.tensors)
    return [Point(survey, seed, "rare", 2) for seed in (600, 601) if is_random]


def _first_failure(link: Link, survey: Survey, points: Iterable[Point]) -> Sample | None:
    before, survey.work = survey.work, MAX_WORK - MAX_WORK // 25
    try:
        for point in points:
            with suppress(Skip, TooLarge):
                if (found := sample(link, point)).result == "differs":
                    return found
    except Unchecked:
        pass  # these points are worth only a little time
    finally:
        survey.work = before
    return None


def failure(link: Link, survey: Survey) -> Sample | None:
    """Smooth sides that agree near 0 agree everywhere, so their equality needs no such point."""
    if link.relation in ORDERS or (link.relation == "=" and survey.has_kinks):
        failures = (_first_failure(link, survey, points(survey)) for points in (_scaled, _sized, _rare))
        return next(filter(None, failures), None)
    only_sizes = link.relation == "=" and not (survey.tensors or survey.events)
    return _first_failure(link, survey, _sized(survey)[:-1]) if only_sizes else None


def failure_at_a_jump(link: Link, survey: Survey) -> Sample | None:
    """`x > 0` and `x \\ge 0` differ only at 0, which no random point finds."""
    has_jumps = link.relation == "=" and survey.has_kinks and not survey.ops.isdisjoint(("compare", "sign"))
    return _first_failure(link, survey, [Point(survey, 700, "zero", 2)] if has_jumps and not link.premises else [])
