"""Finds the clauses that add to a formula: "where z = ...", "as n tends to ...", "with mean ..."."""

import re
from contextlib import suppress
from itertools import takewhile

from derive.check.judge.links import is_numeric
from derive.check.notes.pieces import Piece
from derive.check.random_variables import MEAN_ZERO, MOMENT
from derive.check.syntax.chains import Chain, chains
from derive.check.syntax.parser import parse
from derive.check.syntax.scripts import spelling
from derive.check.syntax.survey import Survey
from derive.check.syntax.tokens import tokenise
from derive.check.syntax.tree import Node, free_names
from derive.check.verdicts import Unchecked
from derive.check.words import last_sentence

WHERE = re.compile(r"\b(where|with|here|in which)\b", re.IGNORECASE)
ENDS_A_CASE = re.compile(
    r"\b(In general|Otherwise|More generally|If (instead|not)|If (it is|they are) (not|correlated|dependent)"
    r"|For (an )?arbitrary|(?i:drop|without) th(is|at) assumption)\b|\belse $"
)
_GOES_ON = re.compile(r"\W*(Then|So|Thus|Hence|Therefore|Th(is|at|ere)|Here|(In|At|For) th(is|at)|Now|We|And|But)\b")
# "With ..., we get" is a sentence of its own, and what it leads to is no definition.
_OPENS_A_CLAUSE = re.compile(rf"(?!\W*With\b)[\s,.>*_(-]*((?i:{WHERE.pattern})|for\b)")
_ENDS_A_CLAUSE = re.compile(r"\.\s+[A-Z]|\.\s*$|^\s*([A-Z][a-z]|:|\.\s)|\b(which gives|yields|thus|hence|we get)\b")
_ASIDE, _ENDS_AN_ASIDE = re.compile(r", with\b"), re.compile(r"[a-z],\s*$")
_AS = re.compile(r",?[ ~]*\n?(as|when|for)\s*$")
_READ = re.compile(
    rf"{MOMENT}(x |$)|{MEAN_ZERO}"
    r"|(entries|elements|components|rows|columns)( are)? x |one.hot|(min|max)imi[sz]es?( the( [\w-]+){1,4})? +x "
    r"|full (column )?rank|column vector|(is|an) orthogonal(?! to)"
)
_ZEROED = re.compile(
    r"\b(?:set|setting|equate|equating) (?P<what>(?:[\w.]+ +){1,9}?)(?:equal )?to +(?:zero|0|x)\b", re.IGNORECASE
)
_VALUE = re.compile(r"\s*([a-z]|\\[a-z]+)\s*=\s*-?\s*(\d|\\[dt]?frac)")


def starts_afresh(words: str) -> bool:
    """Whether a paragraph that opens so has left the case that the last one was about."""
    return bool(re.match(r"\s*[A-Z][a-z]", words)) and not _GOES_ON.match(words)


def _chains(formulas: list[Piece]) -> list[Chain]:
    found: list[Chain] = []
    for piece in formulas:
        with suppress(Unchecked):
            found += chains(tokenise(piece.text)) if piece.kind in ("inline", "display") else []
    return found


def where(following: list[Piece]) -> list[Chain]:
    """The chains in a sentence that begins here with "where"."""
    rest = [piece for piece in following if piece.kind != "break"]
    if not rest or rest[0].kind != "prose" or not _OPENS_A_CLAUSE.match(rest[0].text):
        return []

    def goes_on(piece: Piece) -> bool:
        ends = piece.kind == "prose" and _ENDS_A_CLAUSE.search(piece.text)
        return piece.kind != "heading" and not ends

    if re.search(r"\w\.\s+[A-Z]|\w\w\.\s*$", rest[0].text):
        return []
    clause = list(takewhile(goes_on, rest[1:]))
    if _ASIDE.match(rest[0].text):  # in "From A, with B invertible, C", the C is the main clause
        clause = list(takewhile(lambda piece: piece.kind != "prose" or not _ENDS_AN_ASIDE.search(piece.text), clause))
    return _chains(clause)


def approach(following: list[Piece]) -> list[Chain]:
    """The chains after an "as" that stands here."""
    return _chains(following[1:2]) if following and _AS.match(following[0].text) else []


def tending(chain: Chain) -> Node | None:
    """The range of a limit, if the chain is one such as `x \\to 0^+`."""
    if [relation.text for relation in chain.relations] != [r"\to"] or len(chain.sides[0]) != 1:
        return None
    with suppress(Unchecked):
        under = spelling([*chain.sides[0], *chain.relations, *chain.sides[1]])
        limits = parse(tokenise(rf"\lim_{{{under}}} 1"), Survey()).args[1]
        return limits if is_numeric(limits.args[1]) else None
    return None


def as_limit(value: Node, result: Node, tending: Node) -> Node | None:
    """The left side of "value tends to result as ...", if it is a limit that can be worked out."""
    variable = tending.args[0].text
    plain = value.kind == "symbol" or variable in free_names(result)
    return Node("big", "lim", (value, tending)) if variable in free_names(value) and not plain else None


def solved_letters(following: list[Piece]) -> set[str]:
    """The letters that the next formulas end by giving a value."""
    near = takewhile(lambda piece: piece.kind != "heading", following)
    formulas = [piece.text for piece in near if piece.kind in ("inline", "display")][:3]
    ends = [re.split(r"\\(?:implies|Rightarrow|\\)", text)[-1].replace("&", "") for text in formulas]
    return {match[1] for end in ends if (match := _VALUE.match(end))}


def zeroed(words: str) -> str:
    """What the sentence sets to zero: "it", "derivative", or nothing. An x stands for a formula in it."""
    if not (found := _ZEROED.search(" ".join(last_sentence(words).split()))):
        return ""
    if re.search(r"gradient|derivative", found["what"]):
        return "derivative"
    return "it" if re.fullmatch(r"(it|this|that|the above)( expression| result)? ", found["what"]) else ""


def unread(words: str) -> str:
    """The words but for those that are read as a moment or a shape. An x stands for a formula."""
    return _READ.sub(" ", words)
