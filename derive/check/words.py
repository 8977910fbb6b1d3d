"""The words that lead from one formula to the next."""

import re
from dataclasses import dataclass

from derive.check.notes.pieces import Piece

_LISTS_CONDITIONS = re.compile(
    r"\b(?:if|satisf\w+|such that|subject to|suppose|assum\w+|with|let|where)\b", re.IGNORECASE
)
_GIVES_A_REASON = re.compile(r"\W*(since|because) x( and x)*", re.IGNORECASE)
_OPENS_WITH_A_CLAUSE = re.compile(r"\W*(For|With|Given|Using|By|In|Under|At|After)\b")
_ONLY_JOINS = re.compile(r"\W*|(\s*(with|and)\b)+\s*", re.IGNORECASE)
_NEW = re.compile(r"\s*[A-Z][a-z]")  # a sentence, after a formula with no full stop
_COMMONEST = {"the", "of", "and", "to", "we", "that", "with", "for", "this", "where"}
_EMPHASIS = re.compile(r"\*|\\(?:emph|textbf|textit)\{([^{}]*)\}")


def last_sentence(words: str) -> str:
    """Or the last cell of a table."""
    return re.split(r"[.!?]\s+(?=[A-Z])|\s\|\s", words[-300:].rstrip())[-1]


def plain_words(prose: str) -> str:
    """The same words, however the lines were broken and whatever was set in italics."""
    return re.sub(r"[\s~]+", " ", _EMPHASIS.sub(r"\1", prose))


@dataclass
class Words:
    """An x stands for a formula in each."""

    latest: str = ""  # since the last formula that had a link
    sentence: str = ""  # what came before those in the same sentence
    last_lead: str = ""  # the words that led to that formula

    @property
    def are_silent(self) -> bool:
        return not re.search(r"\w", self.latest)

    def add(self, words: str) -> None:
        self.latest = self.latest[-300:] + words

    def pass_link(self) -> None:
        self.sentence, self.latest = last_sentence(self.sentence + self.latest) + " x ", ""

    def lead(self, starts_formula: bool, is_set_apart: bool) -> str:
        """The words that say what the next chain is for."""
        lead = last_sentence(self.latest) if starts_formula else ""
        if lead == self.latest.rstrip() and lead.endswith(".") and self.sentence.strip() and not _NEW.match(lead):
            lead = "."  # these words finish the sentence of the formula before
        elif lead.strip(", ") == "and":  # "if A and B"
            lead = f"{' '.join(re.findall(_LISTS_CONDITIONS, self.last_lead))} and"
        elif re.fullmatch(r",? *(where|with)\b[^.]*,\s*", self.latest):  # the sentence goes on past a clause
            lead = self.last_lead
        ends_a_clause = self.latest.rstrip().endswith(",") and _OPENS_WITH_A_CLAUSE.match(self.sentence)
        if starts_formula and is_set_apart and ends_a_clause and _ONLY_JOINS.fullmatch(lead):
            lead = "here"  # it is the main clause, and not the next item of a list
        if re.match(r"\s*,", self.latest) and _GIVES_A_REASON.fullmatch(" ".join(self.sentence.split())):
            lead = f"so {lead}"
        self.last_lead = lead
        return lead

    def joint(self, piece: Piece) -> str:
        """A formula that no words part from the last one is the next row, unless it is the next item after "let"."""
        listing = re.match(r"\W*(Let|Suppose|Assume)", self.sentence) and self.latest.strip() == ","
        return "row" if self.are_silent and not (listing and piece.kind == "inline") else ""

    def subject(self, piece: Piece) -> str:
        """The word that is the left side, as in "accuracy $= 0.9$"."""
        word = re.search(r"([A-Za-z]+)\W{0,3}$", self.latest)
        if not word or piece.kind != "inline" or self.latest.endswith("\n"):
            return ""
        is_glue = word[1].lower() in ("and", "so", "then", "which", "is", "or", "this") and not word[1].isupper()
        return "" if is_glue else word[1]


def is_foreign(prose: str) -> bool:
    """Whether a text of some length lacks the commonest words of English. Two Chinese characters count as a word."""
    words = re.findall(r"(?<![\\A-Za-z])[A-Za-z]{2,}|[^\x00-\u024f\W]{2}", prose.lower())
    return len(words) >= 40 and sum(word in _COMMONEST for word in words) < 0.03 * len(words)
