"""Tries a link at several points, and says what came of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Literal

import gmpy2
from gmpy2 import mpq

from derive.check.meaning.terms import Tensor, Term
from derive.check.tester import chance, display, far, search
from derive.check.tester.optima import Unrelated
from derive.check.tester.points import WHOLE
from derive.check.tester.relations import ORDERS, Link, Sample
from derive.check.tester.scalars import BITS, Skip, TooLarge
from derive.check.tester.survey import MAX_WORK, QUICK_WORK, Survey
from derive.check.verdicts import Counterexample, Unchecked

RELATIONS = ("=", "!=", "approx", "propto", "constant", *ORDERS)
TOO_FEW_MOMENTS = "it needs more moments of a distribution than are known"
_ENOUGH = 3


@dataclass(frozen=True)
class Outcome:
    status: Literal["holds", "fails", "conditional", "undecided"]
    note: str = ""
    failure: tuple[Link, Sample] | None = field(default=None, compare=False)
    vacuous: bool = False  # both sides were 0 at every point
    exact: bool = False  # there are no unknowns, so one evaluation settles it
    work: int = 0
    is_proved: bool = False  # the prover has already been asked, and agrees

    @property
    def counterexample(self) -> Counterexample | None:
        """Found only when asked for, since most failures are never reported."""
        if self.failure is None:
            return None
        link, found = self.failure
        with gmpy2.context(precision=BITS):
            return _example(
                link, search.smallest(link, found) if found.result == "differs" and not self.exact else found
            )


def attempt(
    left: Term,
    relation: str,
    right: Term,
    premises: Sequence[tuple[Term, Term]] = (),
    *,
    quick: bool = False,
    distinct: bool = False,
    rounded: Sequence[tuple[Term, mpq]] = (),
    varying: Sequence[Tensor] = (),
    prover: Callable[[], bool] | None = None,
) -> Outcome:
    """Test the link at points that satisfy the premises. Raises `Unchecked` at a limit.

    `quick` tries three points. `distinct` keeps unbound indices apart.
    For "approx", `rounded` pairs number terms with their half-units. For "propto" and "constant", `varying` is what
    the constant must not depend on; without it that is the unbound indices, bar those the left side conditions on.
    What the `prover` proves needs only three points, unless others could show where a side is undefined.
    """
    if relation not in RELATIONS:
        raise Unchecked(f"the tester does not know the relation {relation}")
    link = Link(left, relation, right, premises, distinct, rounded, varying, quick)
    try:
        with gmpy2.context(precision=BITS):
            survey = Survey((left, right), premises)
            survey.is_of_a_bound = relation in ORDERS
            survey.work = start = MAX_WORK - QUICK_WORK if quick else 0
            return replace(_run(link, survey, quick, prover), work=survey.work - start)
    except RecursionError:
        raise Unchecked("the formula is nested too deeply") from None


def _example(link: Link, found: Sample) -> Counterexample | None:
    found.point.survey.work = 0
    try:
        return display.counterexample(found.point, found.indices, found.left, found.right, link.relation == "approx")
    except Skip:
        return None


def _where(link: Link, found: Sample) -> str:
    example = _example(link, found)
    values = example.values if example else {}
    return ", ".join(f"{name} = {value}" for name, value in values.items()) or "some points"


def _failure(link: Link, found: Sample) -> Outcome:
    survey = found.point.survey
    if chance.only_approximate(survey):
        return Outcome("undecided", TOO_FEW_MOMENTS)
    return Outcome("fails", found.note, (link, found), exact=survey.exact)


def _run(link: Link, survey: Survey, quick: bool, prover: Callable[[], bool] | None) -> Outcome:
    planned = search.points(survey, quick, link.relation in (*ORDERS, "!="))
    is_drawn_bound = link.relation in ORDERS and link.premises and not quick  # a wrong one holds at many points
    needed = 1 if survey.exact else 2 * _ENOUGH if is_drawn_bound else _ENOUGH
    usable: list[Sample] = []
    outside, unrelated = "", ""
    obstacle: Exception = Skip("too few points could be used")
    for count, point in enumerate(chain(planned, search.spare_points(survey))):
        if prover and count == len(usable) == _ENOUGH and survey.is_defined_everywhere and not survey.has_kinks:
            if prover():
                return Outcome("holds", vacuous=all(map(search.is_vacuous, usable)), is_proved=True)
        # Small whole numbers agree too easily to count.
        telling = [found for found in usable if found.point.style not in WHOLE]
        enough = len(telling) >= needed or len(usable) >= 4 * needed
        if enough and (count >= len(planned) or (count > _ENOUGH and survey.work > MAX_WORK // 2)):
            break
        if not usable and (survey.unmet >= (3 if quick or survey.sized else 12) or (quick and count >= 8)):
            break
        if not usable and count >= len(planned) and survey.work > MAX_WORK // 4 and not quick:
            break  # each point is costly, and none has served
        try:
            found = search.sample(link, point)
        except Unrelated as error:
            unrelated = str(error)
            if count >= _ENOUGH:
                break
        except (Skip, TooLarge) as error:
            obstacle = error if not isinstance(obstacle, TooLarge) else obstacle
        except Unchecked:
            if not enough or survey.work <= MAX_WORK:
                raise
            break
        else:
            if found.result == "differs":
                return _failure(link, found)
            if found.result == "outside":
                outside = outside or found.note
            else:
                usable.append(found)
    is_shallow = is_drawn_bound and not survey.exact and all(found.point.style in WHOLE for found in usable)
    if unrelated or len(usable) < needed or is_shallow:
        if isinstance(obstacle, TooLarge):
            raise Unchecked(str(obstacle))
        return Outcome("undecided", unrelated or outside or str(obstacle))
    return _conclude(link, usable, outside, quick)


def _conclude(link: Link, usable: list[Sample], outside: str, quick: bool) -> Outcome:
    exact = usable[0].point.survey.exact
    ties = [found for found in usable if found.result == "tie"]
    generic = [found for found in ties if link.relation == "<" and found.point.style not in WHOLE]
    if link.relation in ORDERS and not quick and not exact:
        lowest = search.descend(link, usable)
        if lowest.result == "differs":
            return _failure(link, lowest)
    else:
        lowest = usable[0]
    if not (quick or exact) and (distant := far.failure(link, usable[0].point.survey)):
        return _failure(link, distant)
    if generic or len(ties) == len(usable):
        return _failure(link, ties[0]._replace(note="the sides are equal"))
    if ties or lowest.result == "tie":
        what = "the matrix is singular" if link.relation == "pd" else "the sides are equal"
        return Outcome("conditional", f"{what} at {_where(link, ties[0] if ties else lowest)}")
    if not (quick or exact) and (jump := far.failure_at_a_jump(link, usable[0].point.survey)):
        return Outcome("conditional", f"it fails only at a jump, as at {_where(link, jump)}")
    if link.relation in ORDERS and not quick and search.fails_at_size_one(link, usable[0].point.survey):
        return Outcome("conditional", "it fails where a size is 1")
    vacuous = all(map(search.is_vacuous, usable))
    if outside:
        return Outcome("conditional", outside, vacuous=vacuous)
    note = f"the left side is {display.text(usable[0].left, 8, True)}" if link.relation == "approx" else ""
    return Outcome("holds", note, vacuous=vacuous, exact=exact)
