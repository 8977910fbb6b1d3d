"""Rules out an edit at the one point where the link is known to fail. A whole trial costs ten times as much."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from derive.check.judge.links import Link
from derive.check.judge.trials import Trial, tried_alike
from derive.check.meaning.context import Context
from derive.check.meaning.elaborate import MOST_NODES
from derive.check.meaning.readings import MOST_WORK, Reading, matched_sides
from derive.check.meaning.terms import Dim, Misfit
from derive.check.syntax.tree import bare
from derive.check.tester.witness import Witness
from derive.check.verdicts import FAULTS, Unchecked


@contextmanager
def _unmerged_after(dims: list[Dim]) -> Iterator[None]:
    """What one edit demands of the sizes must not bind the next."""
    states = [vars(dim).copy() for dim in dims]
    try:
        yield
    finally:
        for dim, state in zip(dims, states, strict=True):
            vars(dim).update(state)


@dataclass
class Screen:
    link: Link
    reading: Reading  # its own, since reading an edit leaves traces
    witness: Witness

    def rejects(self, edited: Link) -> bool | None:
        """None if it cannot tell."""
        e, witness = self.reading.symbols, self.witness
        if e.context.work > MOST_WORK:
            return True
        e.budget, witness.work = MOST_NODES, 0
        sides = (bare(edited.left), bare(edited.right))
        try:
            with _unmerged_after(witness.dims):
                left = self.reading.left if edited.left == self.link.left else e(sides[0])
                right = self.reading.right if edited.right == self.link.right else e(sides[1])
                return witness.tells_apart(*matched_sides(e, sides, left, right))
        except Misfit:
            return None if self.reading.cost else True  # the edit may fit a more natural reading
        except (Unchecked, RecursionError, *FAULTS):
            return None
        finally:
            e.context.work += 6 * (MOST_NODES - e.budget) + witness.work


def screen(failed: Trial, context: Context) -> Screen | None:
    again = tried_alike(failed, context) if failed.status == "fails" and failed.link.relation == "=" else None
    if not (again and again.reading and again.outcome and again.outcome.failure):
        return None
    tested, sample = again.outcome.failure
    return Screen(failed.link, again.reading, Witness(tested, sample)) if tested.relation == "=" else None
