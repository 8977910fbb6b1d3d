"""Tells an index from a label or a power: `x_i` and `x^{(i)}`, but `\\beta_{\\text{ridge}}` and `x^2`."""

import re

from derive.check.syntax.cursor import Token, split
from derive.check.syntax.survey import Survey
from derive.check.syntax.tree import Node

INDEX_LETTERS = {*"ijklmnctdpqrs", *"NKMDTJ", r"\ell"}
_LOSSES = ("E", "J", "L", r"\mathcal{L}")  # on which a raised index picks one example's share
_LAYERED = {*"azhwbfgAZHWBmn", r"\delta", r"\Theta", r"\sigma"}  # on these, ^l is a layer and no power
RATES = {*"epqr", r"\gamma", r"\lambda", r"\rho", r"\eta"}  # on these, a raised letter is a power
EVERY = {":", r"\cdot"}  # in the place of an index
HIDDEN = r"\bullet"  # in a label, where an index stood
_NOT_INDICES = {"min", "std", "mis", "lin", "irr", "cls", "ind", "tr", "ls", "ml", "ML", "KL", "MM", "in"}
_LABELS = {
    "*",
    "**",
    "+",
    "-",
    "L_1",
    "L_2",
    "new",
    "old",
    "ML",
    "LS",
    "opt",
    r"\dagger",
    r"\mathcal{D}",
    r"\perp",
    r"\parallel",
}


def spelling(tokens: list[Token]) -> str:
    """The tokens as LaTeX that does not depend on how they were spaced or set in type."""
    texts = [rf"\text{{{t.text.strip()}}}" if t.kind in ("text", "function") else t.text for t in tokens]
    return "".join(text + " " * (text[0] == "\\" and text[-1].isalpha()) for text in texts).strip()


def indices(tokens: list[Token], bound: set[str]) -> list[list[Token]] | None:
    """The indices in a subscript, or None if it is a label. `bound` holds the letters that sums run over."""
    if bound & {*"ln"} and len(tokens) == 1 and tokens[0].text == "ln":  # no logarithm, in A_{ln}
        tokens = [tokens[0]._replace(kind="letter", text=index) for index in "ln"]
    texts = [token.text for token in tokens]
    if not tokens or any(token.kind in ("text", "function") for token in tokens):
        return None
    if any(token.bold and token.kind == "letter" and token.text not in "ijkn" for token in tokens):
        return None
    tokens = [token._replace(bold=False) for token in tokens]  # as in \mathbf{x_i}
    if texts[0] == "_" and len(texts) > 1:  # lowered twice, to make it smaller
        return indices(tokens[2:-1] if texts[1] == "{" else tokens[1:], bound)
    if texts[0] + texts[-1] in ("()", "[]"):
        return indices(tokens[1:-1], bound)
    if texts == ["i", "*"]:  # all of row i
        return [tokens[:1]]
    if re.fullmatch(r"y(_[ijn]|_\{[ijn]\}|\^\{\([ijn]\)\})(,[a-z])?", "".join(texts)):  # an example's class
        return split(tokens, {","})
    letters = [token.text for token in tokens if token.kind == "letter"]
    signs = {token.text for token in tokens if token.kind == "sign"}
    summed = (
        bool(bound & set(letters))
        and signs <= {",", "'"}
        and all(len(letter) == 1 or letter in bound for letter in letters)
    )
    bound = bound | {"L"} if letters[:1] in (["i"], ["j"], ["k"]) else bound  # a unit of the last layer
    if (
        not (summed or set(letters) <= INDEX_LETTERS | bound)
        or not signs <= {",", "+", "-", "'", "_"}
        or texts[0] in "+-'"
    ):
        return None
    if "," in signs:
        return split(tokens, {","})
    if signs - {"'"} or len(letters) == len(tokens) == 1:
        return [tokens]
    if ("".join(texts) in _NOT_INDICES and not set(texts) <= bound) or len(letters) > 3:
        return None
    if len(tokens) == 1 and len(texts[0]) == 2 and "0" not in texts[0]:  # a_{12}
        return [[tokens[0]._replace(text=digit)] for digit in texts[0]]
    parts: list[list[Token]] = []
    for token in tokens:
        if token.text == "'":
            parts[-1].append(token)
        else:
            parts.append([token])
    return parts


def is_slice(tokens: list[Token]) -> bool:
    """Whether a subscript picks a whole row or column, as `i,:` and `\\cdot j` do."""
    parts = [token for token in tokens if token.text != ","]
    every, index = (
        [t for t in parts if t.text in EVERY],
        [t for t in parts if t.text in INDEX_LETTERS or t.kind == "number"],
    )
    return len(parts) == 2 and len(every) == len(index) == 1 and not any(t.text == "," for t in (tokens[0], tokens[-1]))


def before_bar(tokens: list[Token], bound: set[str]) -> tuple[list[list[Token]], list[Token]]:
    """The indices and the label in a subscript such as `k|c=1`."""
    first, *rest = split(tokens, {"|", r"\mid"})
    found = indices(first, bound) if len(rest) == 1 else None
    return (found, [tokens[len(first)]._replace(text="|"), *rest[0]]) if found else ([], tokens)


def hidden_index(label: list[Token], bound: set[str]) -> str:
    """A summed letter in a label that is no word. Taking the label for a name would make the terms all alike."""
    if all(token.kind != "sign" for token in label):
        return ""
    return next((token.text for token in label if token.kind == "letter" and token.text in bound), "")


def lowered_indices(name: Node, tokens: list[Token], survey: Survey) -> list[list[Token]] | None:
    """The y of a score `s_y` picks the true class."""
    if name.text in ("X", "Y") and spelling(tokens) in ("(1)", "(n)"):  # the least and the greatest of a sample
        return None
    if name.text == r"\delta" and re.fullmatch(r"[ijk],?y|y,?[ijk]", spelling(tokens)):
        return [[token] for token in tokens if token.text != ","]
    picks = (name.text in survey.scores or name.text in survey.labelled) and spelling(tokens) == "y"
    return [tokens] if picks else indices(tokens, survey.bound)


def raised_indices(name: Node, tokens: list[Token], survey: Survey, is_entry: bool = False) -> list[list[Token]] | None:
    """The indices in a superscript, if it numbers an example, a layer or an iteration."""
    base, texts = name.text, [token.text for token in tokens]
    if len(texts) > 2 and texts[0] + texts[-1] in ("()", "[]"):
        return indices(tokens[1:-1], survey.bound | {"L", r"\tau"})
    layer = base.rpartition(" ")[2] in _LAYERED and re.fullmatch(r"(l|L|\\ell)([-+][12])?", "".join(texts))
    numbered = survey.numbers_layers and base in [*"wWzab"] and "".join(texts).isdecimal()
    example = texts in (["i"], ["j"]) and texts[0] not in survey.counts and base not in RATES
    example = example or (is_entry and texts == ["i"] and "i" not in survey.counts)  # as in \lambda_k^i
    example = example or (name.bold and base.islower() and texts in (["n"], ["m"], ["k"]))  # a vector has no powers
    example = example or (base in _LOSSES and len(texts) == 1 and texts[0] in survey.bound and survey.derivatives > 0)
    label = base in ("y", "t", r"\hat y") and texts in (["k"], ["c"]) and survey.raised_classes
    step = base.rpartition(" ")[2] in survey.iterates and re.fullmatch(r"[kt]([-+]1)?|0", "".join(texts))
    return [tokens] if example or layer or numbered or label or step else None


def _is_a_tag(token: Token) -> bool:
    """A word, or the bold d of a data set."""
    is_bold = token.kind == "letter" and token.bold and token.text in "dD"
    return is_bold or (token.kind in ("text", "function") and "#" not in token.text)


def raised_label(tokens: list[Token]) -> bool:
    """Whether a superscript is part of the name, as in `w^*` and `w^{\\text{new}}`."""
    texts = [token.text for token in tokens if token.text not in ("(", ")", "{", "}")]
    word = "".join(texts)
    return word in _LABELS or (len(texts) == 1 and any(_is_a_tag(token) for token in tokens))
