"""Has the step checker read a derivation, exactly as it is printed."""

from dataclasses import dataclass

from derive.check.checker import check_pieces
from derive.check.notes.pieces import Piece
from derive.proofs.steps import Derivation, Step

SOUND = ("proved", "tested", "definition", "premise", "lemma")


@dataclass(frozen=True)
class Link:
    step: int  # counted from 1
    status: str  # one of SOUND, or the checker's verdict on a link that it did not confirm
    reason: str


def _status(step: Step, verdict: str) -> str:
    if step.kind in ("definition", "premise") and verdict == "given":
        return step.kind
    # A lemma is cited and not derived, but it must not be false where the checker can try it.
    return "lemma" if step.kind == "lemma" and verdict != "refuted" else verdict


def checked_links(derivation: Derivation) -> tuple[Link, ...]:
    pieces = [Piece("comment", f"let {derivation.symbols}", 0)]
    for number, step in enumerate(derivation.steps, 1):
        pieces += [Piece("comment", f"let {step.symbols}", number)] * bool(step.symbols)
        mark = "assume" if step.kind in ("definition", "premise") else "claim"
        pieces += [Piece("comment", mark, number), Piece("display", step.latex, number)]
    found = check_pieces(pieces, "")
    links = [Link(s.line, _status(derivation.steps[s.line - 1], s.finding.verdict), s.finding.reason) for s in found]
    for number, step in enumerate(derivation.steps, 1):
        if sum(link.step == number for link in links) != len(step.relations):
            links.append(Link(number, "unchecked", "the checker did not see each link of this step"))
    return tuple(links)
