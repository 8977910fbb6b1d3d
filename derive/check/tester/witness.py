"""A point at which one link fails, kept so that its variants can be tried there."""

from contextlib import suppress
from dataclasses import replace

import gmpy2

from derive.check.meaning.terms import Term
from derive.check.tester.evaluate import scope_at
from derive.check.tester.relations import Link, Sample
from derive.check.tester.scalars import BITS, Skip
from derive.check.tester.search import examiner
from derive.check.tester.survey import MAX_WORK, QUICK_WORK


class Witness:
    def __init__(self, link: Link, failure: Sample) -> None:
        self.link, self.indices, self.scope = link, failure.indices, scope_at(failure.point)
        self.sizes = dict(failure.point.sizes)
        self.dims = list(failure.point.survey.least)
        self.tensors = set(failure.point.survey.tensors)
        self.work = 0

    def _covers(self, side: Term) -> bool:
        """Whether the point has a value for all that the side reads."""
        survey = self.scope.survey
        known, survey.least = survey.least, {}
        try:
            survey.visit(side)
            are_sized = self.scope.point.sizes.keys() >= {dim for dim in survey.least if dim.size is None}
        finally:
            survey.least = known
        unknowns = survey.reads[side] & survey.tensors.keys()
        return are_sized and unknowns <= self.tensors and set(survey.free[side]) <= self.indices.keys()

    def tells_apart(self, left: Term, right: Term) -> bool | None:
        """None if the point cannot say."""
        point = self.scope.point
        point.sizes = {dim.root: size for dim, size in self.sizes.items()}
        if len(point.sizes) < len(self.sizes) or not (self._covers(left) and self._covers(right)):
            return None  # two sizes have become one, or something is new
        link = replace(self.link, left=left, right=right)
        point.survey.work = start = MAX_WORK - QUICK_WORK
        try:
            with gmpy2.context(precision=BITS), suppress(Skip):
                return examiner(link)(link, self.scope, self.indices).result == "differs"
            return None
        finally:
            self.work = point.survey.work - start
