"""Numbers as people type them. Decimals are read exactly."""

import re
from collections.abc import Iterable
from fractions import Fraction

LONGEST = 60  # characters
_DECIMAL = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?")
_SIGNS = str.maketrans({"−": "-", "–": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'"})


class Unreadable(ValueError):
    """The message goes after the text, as in "'abc' is not a number"."""


def decimal_mark(texts: Iterable[str]) -> str:
    """ "," or ".", if the texts show which they use; `1,234` alone does not."""
    joined = "\n".join(texts)
    marks = [
        mark
        for mark in ",."
        if re.search(
            rf"(?m)^\W?(?:0|\d{{4,}})\{mark}\d+%?$|^\W?[\d., ]*\d\{mark}(?:\d\d?|\d{{4,}})(?:[eE].\d+| ?%)?$", joined
        )
    ]
    return marks[0] if len(marks) == 1 else ""


def _ungrouped(text: str, mark: str) -> str:
    """Without thousands separators, and with a point for the decimal mark."""
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text) and not mark:
        raise Unreadable(f"could mean {text.replace(',', '.')} or {text.replace(',', '')}; write one of those")
    for separator in (
        " ",
        "'",
        "." if mark == "," or "," in text.partition(".")[2] else "",
        "," if mark != "," else "",
    ):
        if separator and re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}(?:{re.escape(separator)}\d{{3}})+(?:[.,]\d+)?", text):
            text = text.replace(separator, "")
    return text.replace(",", ".")


def number(typed: str, mark: str = "") -> Fraction:
    """A whole number, a decimal, a fraction or a percentage. `mark` is the decimal mark, if it is known."""
    text = typed.translate(_SIGNS).strip().lower()
    if len(text) > LONGEST:
        raise Unreadable(f"is over the limit of {LONGEST} characters for a number")
    if text.endswith("%"):
        return number(text[:-1], mark) / 100
    top, slash, bottom = text.partition("/")
    if slash and "/" not in bottom:
        if not (divisor := number(bottom, mark)):
            raise Unreadable("divides by zero")
        return number(top, mark) / divisor
    text = _ungrouped(re.sub(r"^([+-]) ", r"\1", text), mark)
    if not _DECIMAL.fullmatch(text) or not text.isascii():
        raise Unreadable("is not a number")
    return Fraction(text)


def is_number(typed: str) -> bool:
    try:
        number(typed, ".")
    except Unreadable:
        return False
    return True
