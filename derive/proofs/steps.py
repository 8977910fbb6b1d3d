"""A derivation as plain data. Texts are Markdown, and formulas are LaTeX in the default letters."""

from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["definition", "premise", "lemma", "claim"]


@dataclass(frozen=True)
class Step:
    reason: str
    sides: tuple[str, ...]
    relations: tuple[str, ...]  # between each side and the next
    kind: Kind = "claim"
    symbols: str = ""  # types that change from here on, as in `Derivation`

    @property
    def latex(self) -> str:
        return self.sides[0] + "".join(f" {r} {side}" for r, side in zip(self.relations, self.sides[1:], strict=True))


@dataclass(frozen=True)
class Derivation:
    statement: str
    assumptions: tuple[str, ...]
    steps: tuple[Step, ...]
    results: tuple[str, ...]
    meaning: str
    symbols: str  # the types that the assumptions state, as the checker's `let` comment gives them


@dataclass(frozen=True)
class Trial:
    """The result on some numbers, beside what a NumPy model gives for them."""

    name: str
    formula: Any
    model: Any
    tolerance: float = 1e-9  # relative to the largest entry, or to 1 if that is smaller
