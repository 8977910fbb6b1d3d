"""Derivations as running text, in a course's letters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from derive.course import Course
from derive.notation import rename, rename_formula
from derive.proofs.agreement import Agreement, agreements
from derive.proofs.registry import Entry
from derive.proofs.steps import Derivation
from generator.templating import environment


@dataclass(frozen=True)
class Chapter:
    """A derivation with the outcome of its checks."""

    id: str
    topic: str
    title: str
    derivation: Derivation
    agreements: tuple[Agreement, ...]

    @property
    def holds(self) -> bool:
        return all(agreement.holds for agreement in self.agreements)

    def data(self) -> dict[str, Any]:
        derivation = self.derivation
        return {
            "id": self.id,
            "topic": self.topic,
            "title": self.title,
            "statement": derivation.statement,
            "assumptions": list(derivation.assumptions),
            "steps": [{"reason": s.reason, "formula": s.latex, "kind": s.kind} for s in derivation.steps],
            "results": list(derivation.results),
            "meaning": derivation.meaning,
            "agreement": [
                {"name": a.name, "trials": a.trials, "gap": min(a.gap, 1e300), "holds": a.holds}
                for a in self.agreements
            ],
            "holds": self.holds,
        }


def _declared(symbols: str, letters: dict[str, str]) -> str:
    """A `let` comment with other letters before each colon, and after each "mean of"."""
    return re.sub(r"[^:;]+(?=:)|(?<=mean of )[^;]+", lambda names: rename_formula(names[0], letters), symbols)


def in_letters(derivation: Derivation, letters: dict[str, str]) -> Derivation:
    steps = (
        replace(
            step,
            reason=rename(step.reason, letters),
            sides=tuple(rename_formula(s, letters) for s in step.sides),
            symbols=_declared(step.symbols, letters),
        )
        for step in derivation.steps
    )
    return replace(
        derivation,
        statement=rename(derivation.statement, letters),
        assumptions=tuple(rename(text, letters) for text in derivation.assumptions),
        steps=tuple(steps),
        results=tuple(rename_formula(result, letters) for result in derivation.results),
        symbols=_declared(derivation.symbols, letters),
        meaning=rename(derivation.meaning, letters),
    )


def chapter(entry: Entry, course: Course) -> Chapter:
    derivation = in_letters(entry.module().derive(course.conventions), course.letters(entry.topic))
    return Chapter(entry.id, entry.topic, entry.title, derivation, agreements(entry, course.conventions))


def handbook_text(chapters: Sequence[Chapter]) -> str:
    return environment().get_template("derivations/handbook.md.j2").render(chapters=chapters)
