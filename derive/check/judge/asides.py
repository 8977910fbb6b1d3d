"""What is supposed in passing, as in "if A is symmetric" or "when x = 0", must not confirm what comes later."""

import re
from dataclasses import dataclass, field, replace

from derive.check.judge.links import Link, is_literal
from derive.check.meaning.context import Context, Declaration, Place, cues
from derive.check.syntax.chains import Chain
from derive.check.verdicts import Finding

_IN_PASSING = re.compile(r"\b(if|when|at|the case)\s*$")
_IF = re.compile(r"\b(If|When) $")
REACH = 2  # paragraphs, from a case to the words that end it


@dataclass
class _Before:
    """What was known before a sentence that begins with "if"."""

    place: Place
    declarations: dict[tuple[str, int], Declaration]
    independent: set[str]
    letters: set[str] = field(default_factory=set)  # that the clause is about
    cues: set[str] = field(default_factory=set)  # that it brings


@dataclass
class Asides:
    open: set[str] = field(default_factory=set)  # values, as a finding lists them
    closed: set[str] = field(default_factory=set)
    worded: list[_Before] = field(default_factory=list)
    is_in_clause: bool = False

    def note(self, link: Link) -> None:
        self.closed.discard(link.latex)
        if link.relation == "=" and is_literal(link.right) and _IN_PASSING.search(link.lead):
            self.open.add(link.latex)

    def close(self) -> None:
        """A new paragraph has turned to something else."""
        self.closed, self.open = self.closed | self.open, set()

    def limited(self, confirmed: Finding) -> Finding:
        if not (used := sorted(self.closed.intersection(confirmed.assumed) - {confirmed.reading})):
            return confirmed
        return replace(confirmed, verdict="conditional", reason=f"it holds in an earlier paragraph's case, {used[0]}")

    def note_words(self, found: list[Chain], before: str, after: str, context: Context) -> None:
        is_lone = len(found) == 1 and not found[0].relations
        if is_lone and _IF.search(before):
            known = _Before(context.place, dict(context.declarations), set(context.independent))
            self.worded = [*self.worded[-3:], known]
        elif not (is_lone and self.is_in_clause and before.strip() in ("and", ",")):
            self.is_in_clause = False
            return
        self.is_in_clause = True
        self.worded[-1].letters |= {token.text for token in found[0].sides[0]}
        self.worded[-1].cues |= cues(re.split(r"[,.;]", after)[0])

    def take_back(self, context: Context) -> None:
        """The qualities that a recent "if" gave its symbols."""
        for known in reversed(self.worded):
            if context.place.paragraph - known.place.paragraph > REACH:
                break
            for key, declared in context.declarations.items():
                if key[0] in known.letters and declared.place == known.place and not declared.firm:
                    old = known.declarations.get(key)
                    context.declarations[key] = replace(declared, structure=old.structure if old else "")
            context.independent -= known.letters - known.independent
            context.near_cues = context.near_cues - known.cues
        self.worded = []
