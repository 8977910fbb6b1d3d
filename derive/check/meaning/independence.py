"""Whatever is drawn by itself is independent of all else. These refuse a reading in which the notes say less."""

from derive.check.meaning import laws
from derive.check.meaning.habits import NOISES
from derive.check.meaning.terms import Term, degree_in
from derive.check.verdicts import Unchecked
lazy from derive.check.meaning.elaborate import Elaborator


def _check_parted(e: Elaborator, random: set[str]) -> None:
    """A vector with a stated covariance is drawn by itself. Noise is independent of all that no formula defines."""
    parted = e.chance.parted
    others = random - set(NOISES) if parted.isdisjoint(e.context.definitions) else random
    if parted and len(others) > 1:
        raise Unchecked(f"cannot tell how {min(parted)} depends on the other random variables")


def _check_third(e: Elaborator, random: set[str]) -> None:
    """That X and Y are independent says nothing of Z."""
    unsaid = random & {*"XYZ"} - e.context.independent - e.context.definitions.keys()
    if unsaid and random & e.context.independent & {*"XYZ"} and len(e.context.independent & {*"XYZ"}) > 1:
        raise Unchecked(f"cannot tell how {min(unsaid)} depends on the other random variables")


def _check_condition(e: Elaborator) -> None:
    named = {node.text for node in e.nodes} & e.context.independent & e.context.conditionally
    is_of_chance = e.chance.averaged or any(node.text in ("P", "p") for node in e.nodes)
    if len(named) > 1 and is_of_chance and all(node.kind != "given" for node in e.nodes):
        raise Unchecked("the variables are independent only under a condition")


def _check_uncorrelated(e: Elaborator, sides: tuple[Term, Term]) -> None:
    """That is as good as independence only up to the second moments."""
    cues, random = e.context.near_cues, {tensor for tensor in e.tensors.values() if tensor.group}
    if "uncorrelated" not in cues or "wholly independent" in cues:
        return
    are_apart = len({tensor.group for tensor in random}) > 1 or any(tensor.iid for tensor in random)
    if are_apart or any(map(e.chance.is_independent, e.chance.given)):
        means = [term for side in sides for term in side.walk() if term.op == "expectation"]
        if any(mean.data or degree_in(mean.args[0], random) > 2 for mean in means):
            raise Unchecked("uncorrelated variables need not be independent")


def check(e: Elaborator, sides: tuple[Term, Term]) -> None:
    random = {tensor.name for tensor in e.tensors.values() if tensor.group not in ("", laws.SHARED)}
    _check_parted(e, random)
    _check_third(e, random)
    _check_condition(e)
    _check_uncorrelated(e, sides)
