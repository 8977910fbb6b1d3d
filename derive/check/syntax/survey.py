"""A first look at a whole chain, to settle what one side alone cannot: is `p(1 - p)` a product or a call?"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, takewhile

from derive.check.syntax.cursor import Cursor, Token, closing, split
from derive.check.verdicts import Unchecked

USUAL_FUNCTIONS = {"f", "g", "h", "F", "J", "L", r"\ell", r"\sigma", r"\phi", r"\psi", r"\Gamma", r"\mathcal{L}"}
_AT_ZERO = re.compile(r"(\\[a-z]+|[A-Za-z])(?:_\w)?\(0\)")  # no product, if the letter is also taken at a time t
_AT_A_TIME = re.compile(r"(\\[a-z]+|[A-Za-z])(?:_\w)?\([tk][)+_-]")
_COMPOSED = re.compile(r"\(([fgh]\\odot[fgh])\)")
_ENDS_VARIABLE = {"=", r"\in", r"\ne", ":", "<", ">", r"\le", r"\ge"}
_SEPARATORS = {",", ";", "|", r"\mid", "=", r"\cap", r"\cup", r"\|"}
_LAW = re.compile(r"(?:Pr|Var|Cov)_\{?(?:\w\\sim)?(\\[a-z]+|\w)")


@dataclass
class Survey:
    functions: set[str] = field(default_factory=set)  # letters that are applied, whatever their argument
    bound: set[str] = field(default_factory=set)  # letters that a sum or a product runs over
    counts: set[str] = field(default_factory=set)  # letters that are computed with, so that x^j is a power
    classes: set[str] = field(default_factory=set)  # letters whose raised 0 and 1 name a class
    iterates: Container[str] = ()  # letters on which a raised k or t counts steps
    scores: Container[str] = ()  # letters on which a lowered y is a class
    labelled: Container[str] = ()  # more such letters, in a link that compares y with a class
    bracketed: Container[str] = ()  # letters on which a lowered (i) makes another name than a lowered i
    t_transposes: bool = False
    t_on_a_matrix: bool = False  # beside X^t X, the t of y^t is a transpose too
    two_laws: bool = False  # as in Var_p and Var_q
    raised_classes: bool = False  # y_i^k is a label's entry for class k
    numbers_layers: bool = False  # w^1 is the first layer's, so w^2 is no square
    moments: bool = False  # EX is a mean
    derivatives: int = 0
    differentials: bool = False  # a `d` before an operand is no size
    code: bool = False  # a number is set equal to the vector that encodes it


def surely_arguments(inside: list[Token]) -> bool:
    """Nobody brackets one letter in a product, nor puts a comma or a lone bar in one."""
    outer = _outer(inside)
    if not outer:
        return False
    if sum(map(outer.count, ("|", r"\|", r"\lvert", r"\rvert"))) % 2 or set(outer) & (_SEPARATORS - {"|", r"\|"}):
        return True
    letters = [token for token in inside if token.kind in ("letter", "text")]
    plain = not set(outer) & {"+", "-", r"\frac", "/", r"\cdot"} and inside[0].kind != "number"
    return plain and bool(letters) and _operands(inside) == 1


def _outer(tokens: list[Token]) -> list[str]:
    cursor, texts = Cursor(tokens), []
    while cursor.at < len(tokens):
        if cursor.sees("(", "[", "{", r"\langle"):
            texts.append("()")
            cursor.enclosed()
        else:
            texts.append(cursor.take().text)
    return texts


def _operands(tokens: list[Token]) -> int:
    """How many things are multiplied. A power counts as a second one."""
    cursor, count = Cursor(tokens), 0
    while cursor.at < len(cursor.tokens):
        if cursor.takes("_"):
            cursor.argument()
        elif cursor.takes("^"):
            count += [token.text for token in cursor.argument()][:1] not in (["("], ["*"], ["["], ["i"])
        elif cursor.sees("("):
            cursor.enclosed()
            count += 1
        else:
            count += cursor.take().kind != "sign"
    return count


def _after_scripts(tokens: list[Token], i: int) -> int:
    i += 1
    while i < len(tokens) - 1 and tokens[i].text in ("_", "^", "'"):
        i = i + 1 if tokens[i].text == "'" else closing(tokens, i + 1) + 1
    return i


def _is_differential(tokens: list[Token], i: int, matrices: bool) -> bool:
    """Whether the `d` at `i` can hardly be a size, a distance or a part of `dy/dx`."""
    token, before = tokens[i], [t.text for t in tokens[max(i - 2, 0) : i]]
    if token.bold or i + 1 == len(tokens) or before[-1:] in (["_"], ["^"]) or before in (["_", "{"], ["^", "{"]):
        return False
    after = tokens[i + 1]
    if after.text == "(":
        near = tokens[i + 1 : i + 60]
        depths = accumulate((t.text == "(") - (t.text == ")") for t in near)
        inside = near[1 : len(list(takewhile(bool, depths)))]
        return bool(inside) and inside[0].kind != "number" and not any(t.text in (",", "d") for t in inside)
    if after.kind == "letter":
        upright = token.end - token.start >= len(r"\rm d")
        return upright or (matrices and (after.bold or after.text.isupper()))
    return after.kind == "text" or after.text in ("tr", "det") or (i == 0 and after.text == r"\langle")


def _has_increments(tokens: list[Token], matrices: bool) -> bool:
    """Whether each `d` touches the letter after it, and the link has that letter alone too, or more such pairs."""
    places = [i for i, token in enumerate(tokens) if token.text == "d" and not token.bold]
    if not places or re.search(r"\\int|\\frac\{d|/d", "".join(token.text for token in tokens)):
        return False
    pairs = [tokens[i : i + 2] for i in places]
    if not all(pair[-1].kind == "letter" and pair[0].end == pair[-1].start for pair in pairs):
        return False
    varied = {tokens[i + 1].text for i in places}
    alone = {token.text for i, token in enumerate(tokens) if i - 1 not in places}
    return (matrices and bool(varied & alone)) or (places[0] == 0 and len(varied) > 1)


def _has_differentials(sides: Sequence[list[Token]]) -> bool:
    spelt = " ".join(token.text for tokens in sides for token in tokens)
    matrices = bool(re.search(r"\^ (\{ )?(T|\\top|- 1)|\b(tr|det|langle)\b", spelt))
    if re.search(r"\\frac \{ 1 \} d\b", spelt):  # there d is a size
        return False
    if _has_increments([token for tokens in sides for token in tokens], matrices):
        return True
    return [token.text for tokens in sides[:1] for token in tokens] == ["d", "f"] or any(
        token.text == "d" and _is_differential(tokens, i, matrices)
        for tokens in sides
        for i, token in enumerate(tokens)
    )


def _is_code(sides: Sequence[list[Token]]) -> bool:
    """Whether this is a class and its one-hot vector, as in `2 = (0, 0, 1)` set as a matrix."""
    if len(sides) != 2 or [token.kind for token in sides[0]] != ["number"]:
        return False
    entries = [token.text for token in sides[1] if token.text not in ("&", "\\\\", "(", ")", "[", "]")]
    return set(entries) - {r"\dots", r"\vdots"} == {r"\begin", "0", "1", r"\end"} and entries.count("1") == 1


def _counts(sides: Sequence[list[Token]]) -> set[str]:
    """As in `j!`, `(1 - p)^{n - j}` and `x^0 + x^1`."""
    spelt = "".join(token.text for tokens in sides for token in tokens)
    steps = {"t"} if re.search(r"\)\^\{t[-+]", spelt) else set()
    return (
        steps
        | {"T" for _ in re.findall(r"\\(?:sum|prod)_\{[^{}]*\}\^\{?T", spelt)}
        | {
            letter
            for letter in "ij"
            if re.search(
                rf"{letter}!|(\\[a-z]+)\^\d.*\1\^{letter}|\^\{{(\w[-+])+{letter}\}}|\\sum_\{{{letter}=0\}}.*[^_]x(_\w)?\^{letter}",
                spelt,
            )
        }
    )


def _triples(tokens: list[Token]) -> Iterator[tuple[Token, Token, Token]]:
    return zip(tokens, tokens[1:], tokens[2:], strict=False)


def _classes(sides: Sequence[list[Token]]) -> set[str]:
    """`p^0` beside `p^1`, and no higher power of p."""
    raised: dict[str, set[str]] = defaultdict(set)
    for tokens in sides:
        for base, caret, script in _triples(tokens):
            if base.kind == "letter" and caret.text == "^":
                raised[base.text].add(script.text)
    return {letter for letter, scripts in raised.items() if scripts == {"0", "1"}} - {"e"}


def survey(sides: Sequence[list[Token]], defined: Container[str], families: Container[str] = ()) -> Survey:
    """The notes have defined some letters as functions, and some as `families` such as `p_i`."""
    found, alone = Survey(counts=_counts(sides), differentials=_has_differentials(sides), code=_is_code(sides)), set()
    found.classes = _classes(sides)
    found.raised_classes = any(
        re.search(r"[yt]_\{?[in]\}?\^\{?[kc](?![-+])", "".join(t.text for t in side)) for side in sides
    )
    spelt = "".join(token.text for tokens in sides for token in tokens)
    if re.search(r"(?<![_a-z])(y(=|\\ne)[jkc]|[jkc](=|\\ne)y)(?![_a-z^])", spelt):
        triples = (triple for side in sides for triple in _triples(side))
        found.labelled = {name.text for name, sign, index in triples if sign.text + index.text in ("_j", "_k", "_c")}
    found.numbers_layers = bool(re.search(r"(?<![\\a-z])[wWzab]\^(1|\{1\})", spelt)) and r"\partial" in spelt
    found.t_on_a_matrix = bool(re.search(r"([A-Z])\^(t|\{t\})\1|[A-Z]\)\^(t|\{t\})\([A-Z]", spelt))
    found.two_laws = len(set(_LAW.findall(spelt))) > 1
    found.moments = bool(re.search(r"Var|Cov|E\[|\(E[XYZ]\)", spelt))
    has_sigmoid = r"\sigma(" in spelt and r"\sigma^" not in spelt  # as in \sigma_n = \sigma(w^T x_n)
    for tokens in sides:
        try:
            for i, token in enumerate(tokens):
                if token.text in (r"\sum", r"\prod") and tokens[i + 1 : i + 2] and tokens[i + 1].text == "_":
                    under = Cursor(tokens[i + 2 : i + 40]).argument()
                    found.bound |= {t.text for t in split(under, _ENDS_VARIABLE)[0] if t.kind == "letter"}
                if token.text in families and re.match(
                    r"_[abfguv]|_\{[abfguv]\}", "".join(t.text for t in tokens[i + 1 : i + 5])
                ):
                    found.bound.add(Cursor(tokens[i + 2 : i + 5]).argument()[0].text)
                found.derivatives += token.text == r"\nabla" or (
                    token.text == r"\frac" and any(t.text in (r"\partial", "d") for t in tokens[i + 1 : i + 3])
                )
                if token.kind == "letter" and not (i and tokens[i - 1].text in ("_", "^")):
                    j = _after_scripts(tokens, i)
                    if j >= len(tokens) or tokens[j].text != "(":
                        is_value = token.text == r"\sigma" and j > i + 1 and (token.text in defined or has_sigmoid)
                        is_differentiated = token.text in "JLE" and i > 0 and tokens[i - 1].text == r"\partial"
                        alone |= set() if is_value or is_differentiated else {token.text}
                    elif (
                        token.text in defined
                        or token.text in USUAL_FUNCTIONS
                        or (j == i + 1 and surely_arguments(tokens[j + 1 : closing(tokens, j)]))
                    ):
                        found.functions.add(token.text)
        except Unchecked:
            continue  # the parser will name the fault, for this side alone
    found.functions |= set(_AT_ZERO.findall(spelt)) & set(_AT_A_TIME.findall(spelt))
    found.functions -= alone - set("".join(_COMPOSED.findall(spelt)).replace(r"\odot", ""))
    return found
