"""Splits a formula into chains, such as `a = b = c`, and the words between them."""

import re
from dataclasses import dataclass, field

from derive.check.syntax import vocabulary as v
from derive.check.syntax.cursor import Token

_LAYOUTS = {"aligned", "align", "split", "gathered", "gather", "equation", "eqnarray", "alignedat", "alignat"}
_LAYOUTS |= {"multline", "multlined", "subequations", "flalign"}
_OPERATORS = {"+", "-", r"\cdot", r"\times", "/", r"\odot"}
_IMPLIES = (r"\implies", r"\iff")
_CONNECTIVE = re.compile(
    r"\W*(where|and|or|so|if|iff|for|with|when|then|since|because|by|as|subj(ect)?|such|s\.\s?t|otherwise|else|thus|hence"
    r"|therefore|minimi[sz]e|maximi[sz]e|let|given|using|is|are|i\.e|which|that|from|gives|we|at|to|in)\b|\s*[(\[,.;:]",
    re.IGNORECASE,
)


@dataclass
class Chain:
    """The first side is empty if the chain goes on from an earlier formula."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    relations: list[Token] = field(default_factory=list)
    before: str = ""  # the words in the formula that lead to it
    remarks: str = ""  # the words beside and after it
    joint: str = ""  # how it follows the chain before: "implies", "row" or "list"
    is_equivalence: bool = False  # it is said to imply the chain before, too


def _is_prose(tokens: list[Token], i: int) -> bool:
    """Whether a `\\text` is a remark, such as "where" or a unit, and not a name such as "variance"."""
    text = tokens[i].text
    before = tokens[i - 1] if i else Token("sign", "=", 0, 0)
    after = tokens[i + 1] if i + 1 < len(tokens) else Token("sign", "", 0, 0)
    if before.text in ("_", "^", *v.ACCENTS):
        return False
    if _CONNECTIVE.match(text) or text.rstrip().endswith(":"):
        return True
    follows_value = before.kind != "sign" or before.text in {*v.CLOSERS, r"\quad", "&"}
    takes_part = after.text in v.RELATIONS | _OPERATORS | {"(", "[", "^", "_", r"\{"}
    spaced = text != text.strip() or before.text in (r"\quad", "&") or before.kind == "number"
    return not takes_part and spaced and (follows_value or after.kind in ("letter", "number") or after.text[:1] == "\\")


def _rows(tokens: list[Token]) -> list[list[tuple[Token, bool]]]:
    """The rows of the layout. Each token comes with whether it is outside all brackets."""
    rows: list[list[tuple[Token, bool]]] = [[]]
    opened: list[str] = []  # brackets, and "" for an environment that only lays rows out
    for i, token in enumerate(tokens):
        outside = not any(opened)
        if token.text == r"\begin":
            starts = not rows[-1] or rows[-1][-1][0].text in (*_IMPLIES, r"\quad", ",", "&")
            has_relation = token.kind in ("array", "cases") and any(t.text in v.RELATIONS for t in tokens[i : i + 99])
            opened.append("" if token.kind in _LAYOUTS or (outside and starts and has_relation) else token.text)
            if not opened[-1]:
                continue
        elif token.text in v.BRACKETS:
            opened.append(token.text)
        elif token.text in v.CLOSERS and opened and (opened[-1] or token.text == r"\end") and not opened.pop():
            continue
        if token.text == "\\\\" and outside:
            rows.append([])
        elif token.text not in ("&", "\\\\") or outside or r"\begin" in opened:
            rows[-1].append((token, outside and token.text not in v.CLOSERS))
    return [_unnumbered(row) for row in rows if row]


def _unnumbered(row: list[tuple[Token, bool]]) -> list[tuple[Token, bool]]:
    """A row without the number that is typed before it, as in `(2) \\quad`."""
    texts = [token.text for token, _ in row[:5]]
    numbered = re.fullmatch(r"\(\d\d?\)(&?\\quad.*|&[^-+=\\<>].*)", "".join(texts))
    return row[3:] if numbered else row


def _carries_on(row: list[tuple[Token, bool]], chain: Chain) -> bool:
    """Whether a row is the rest of the chain above, and not a new one."""
    signs = [token.text for token, outside in row if token.text != r"\quad"]
    first = next((sign for sign in signs if sign != "&"), "")
    if first in v.RELATIONS - {r"\to"} or (chain.relations and not chain.sides[-1]):
        return True
    if chain.sides[-1] and chain.sides[-1][-1].text in _OPERATORS:
        return True
    has_relation = any(token.text in v.RELATIONS for token, outside in row if outside)
    return first in _OPERATORS and (not has_relation or first != "-")


def _is_more_factors(rest: list[Token]) -> bool:
    """Whether what follows a wide space is the rest of a product of matrices, and no remark."""
    texts = [token.text for token in rest[:60]]
    is_plain = all(t.kind != "text" and t.text not in {*v.RELATIONS, ",", r"\forall", r"\times"} for t in rest[:60])
    return is_plain and "^" in texts and rest[0].kind == "letter" and len(rest) > 6


def chains(tokens: list[Token]) -> list[Chain]:
    found = [Chain()]
    worded = False  # words have ended the last side, so only a relation can carry the chain on

    def start(joint: str, before: str = "") -> None:
        if found[-1].relations or found[-1].sides[0]:
            found.append(Chain())
        found[-1].before += before
        found[-1].joint = "implies" if "implies" in (joint, found[-1].joint) else found[-1].joint or joint

    working = found[-1]  # the chain that a row beginning with a relation belongs to
    for row in _rows(tokens):
        if _carries_on(row, working):
            chain, worded = working, False
        else:
            start("row")
            chain = working = found[-1]
            worded = False
        plain, words = [token for token, _ in row], ""
        for i, (token, outside) in enumerate(row):
            side, text = chain.sides[-1], token.text
            following = next((t.text for t in plain[i + 1 : i + 5] if t.text not in ("&", r"\quad")), "")
            if not outside and not worded:
                side += [token] * (text != r"\quad")
            elif token.kind == "text" and _is_prose(plain, i):
                chain.remarks += f" {text} "
                words, worded = f"{words} {text} ", bool(side) or worded
                chain.before += "" if side or chain.relations else f" {text} "
            elif text in _IMPLIES or (text == r"\to" and (chain.relations or not side)):
                start("implies", words)
                found[-1].is_equivalence = text == r"\iff"
                chain = working = found[-1]
                words, worded = "", False
            elif text == r"\quad" and chain.relations and side and not worded and _is_more_factors(plain[i + 1 :]):
                continue
            elif text in (",", ";", ":", ".", r"\forall", r"\because", "&", r"\quad"):
                idle = text in ("&", r"\quad") and not (chain.relations and side and side[-1].text not in _OPERATORS)
                worded = worded or not (idle or (text in ("&", r"\quad") and following in v.RELATIONS | _OPERATORS))
                words += {r"\forall": " for all ", r"\because": " because "}.get(text, "")
            elif text in v.RELATIONS and outside and not (side and side[-1].text in ("_", "^")):
                if chain.relations and not side and chain.relations[-1].text == text:
                    del chain.relations[-1], chain.sides[-1]  # it ends one row, and starts the next again
                chain.relations.append(token)
                chain.sides.append([])
                worded = False
            else:
                if worded and side:
                    start("list", words)
                    chain = found[-1]
                    working = working if working.relations else chain
                    words = ""
                worded = False
                chain.sides[-1].append(token)
    return [chain for chain in found if chain.relations or chain.sides[0]]
