"""Plants a realistic slip in a printed step, and has the checker confirm that just that step fails."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from derive.proofs.links import SOUND, checked_links
from derive.proofs.steps import Derivation, Step

_SCRIPT = re.compile(r"(?:_|(?<=\\sum_\{.=.\})\^)\{[^{}]*\}")  # an index or a range, where no slip goes
_EDITS = (
    ("sign", r" - ", " + ", "A minus has become a plus."),
    ("sign", r" \+ ", " - ", "A plus has become a minus."),
    ("sign", r"(?:^|(?<=[{(]))-", "", "A minus sign is lost."),
    ("factor", r"(?<![\w^_])2 (?=[\\(A-Za-z])(?!\\right|\\r[vV]ert)", "", "A factor 2 is lost."),
    ("factor", r"\\frac\{1\}\{(?:2|n)\} (?=[\\(A-Za-z])(?!\\right|\\r[vV]ert)", "", "The fraction in front is lost."),
    ("factor", r"(?<=\\frac\{)2(?=\})", "1", "A factor 2 is lost."),
    ("factor", r"(?<![\w^_\\{=])[nkK] (?=[\\(A-Za-z])(?!\\right|\\r[vV]ert)", "", "The number of terms is lost."),
    ("transpose", r"\^\\top", "", "A transpose is lost."),
    ("power", r"\^(?:2|\{-1\})", "", "A power is lost."),
)


@dataclass(frozen=True)
class Slip:
    number: int  # of the step, counted from 1
    step: Step  # as it now reads
    kind: str
    description: str


def candidates(derivation: Derivation, number: int) -> Iterator[Slip]:
    """Edits to the last side of a step, or to the one before it if the last is 0."""
    step = derivation.steps[number - 1]
    place = len(step.sides) - 1 - (step.sides[-1] == "0" and len(step.sides) == 2)
    side = step.sides[place]
    scripts = [range(*match.span()) for match in _SCRIPT.finditer(side)]
    for kind, pattern, new, description in _EDITS if step.kind == "claim" and step.relations[-1] == "=" else ():
        for match in re.finditer(pattern, side):
            if not any(match.start() in script for script in scripts):
                sides = list(step.sides)
                sides[place] = side[: match.start()] + new + side[match.end() :]
                yield Slip(number, replace(step, sides=tuple(sides)), kind, description)


def planted(derivation: Derivation, slip: Slip) -> Derivation:
    steps = list(derivation.steps)
    steps[slip.number - 1] = slip.step
    return replace(derivation, steps=tuple(steps))


def failures(derivation: Derivation) -> list[tuple[int, str]]:
    return [(link.step, link.status) for link in checked_links(derivation) if link.status not in SOUND]


def confirmed(derivation: Derivation, number: int) -> tuple[Slip, ...]:
    """The slips in a step that make the checker refute that step, and fault no other."""
    slips = {slip.step: slip for slip in candidates(derivation, number)}
    return tuple(slip for slip in slips.values() if failures(planted(derivation, slip)) == [(number, "refuted")])
