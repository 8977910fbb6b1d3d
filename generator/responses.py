"""Reads what a student typed as the kind of value that an answer accepts. What is unclear is never guessed."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from derive.numbers import Inexact, exp, is_exact, log, log2, rounded, sqrt
from generator.answers import Answer, Choice, Label, LabelSet, Numeric, Selection
from generator.typed import Unreadable, number

LONGEST = 2000  # characters in a response
MOST_TOKENS = 80  # in one number, which also bounds the nesting
LARGEST_EXPONENT = 200
MOST_BITS = 4000
_PLACES = 40  # of the 50 digits, so that sqrt(2)^2 is 2

_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "²": "^2", "³": "^3", "≈": "="})
_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[ t]\d\d?:.*)?"
    r"|(?:\d+[-/. ]+)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/., \d]*"
)
_TOKEN = re.compile(r"[\d.,]+(?:e[+-]?\d+)?|sqrt|exp|log2|ln|pi|\S")
_CONSTANTS = {"e": exp(1), "pi": Inexact("3.1415926535897932384626433832795028841971693993751")}
_NOTHING = ("", "none", "∅", "empty", "empty set")


def _exp(x: Fraction) -> Any:
    if abs(x) > LARGEST_EXPONENT:
        raise Unreadable("has a power that is too large")
    return exp(x)


_FUNCTIONS: dict[str, Callable[[Fraction], Any]] = {"sqrt": sqrt, "√": sqrt, "exp": _exp, "ln": log, "log2": log2}


def _bounded(x: Fraction, power: int = 1) -> Fraction:
    if max(x.numerator.bit_length(), x.denominator.bit_length()) * power > MOST_BITS:
        raise Unreadable("has too many digits")
    return x


def _power(base: Fraction, exponent: Fraction) -> Any:
    if exponent.denominator != 1 or not is_exact(base):
        if base > 0:
            return _exp(exponent * log(base))
        if exponent.denominator != 1:
            raise Unreadable("has no real value")
    return _bounded(base, abs(int(exponent))) ** int(exponent)


class _Reader:
    """Recursive descent, with a method for each level of precedence."""

    def __init__(self, text: str, mark: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(text.replace("**", "^").replace("π", "pi"))
        self.mark = mark
        if len(self.tokens) > MOST_TOKENS:
            raise Unreadable("is too long for a number")

    def take(self, *wanted: str) -> str:
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else ""

    def sum(self) -> Fraction:
        value = self.product()
        while sign := self.take("+", "-"):
            value = _bounded(value + self.product() if sign == "+" else value - self.product())
        return value

    def product(self) -> Fraction:
        value, last = self.signed(), ""
        while True:
            operator = self.take("*", "/")
            if not operator and not (self.tokens and self.tokens[0] in ("(", *_FUNCTIONS, *_CONSTANTS)):
                return value
            if not operator and last == "/":
                raise Unreadable("needs brackets to show what it is divided by")
            value, last = _bounded(value / self.signed() if operator == "/" else value * self.signed()), operator

    def signed(self) -> Fraction:
        if sign := self.take("+", "-"):
            return self.signed() if sign == "+" else -self.signed()
        value = self.atom()
        if self.take("^"):
            value = _bounded(_power(value, self.signed()))
        return value / 100 if self.take("%") else value

    def atom(self) -> Fraction:
        if bracket := self.take("(", "{"):
            value = self.sum()
            if not self.take(")" if bracket == "(" else "}"):
                raise Unreadable("has a bracket that is not closed")
            return value
        if name := self.take(*_FUNCTIONS):
            return _bounded(_FUNCTIONS[name](self.atom()))
        if name := self.take(*_CONSTANTS):
            return _bounded(_CONSTANTS[name])
        return _literal(self.tokens.pop(0) if self.tokens else "", self.mark)


def _literal(text: str, mark: str) -> Fraction:
    if text.endswith(","):
        raise Unreadable("is not a number")
    # Only a comma is in doubt: 1.250 is a decimal under either mark.
    return number(text, mark if "," in text and "." not in text else "")


def _value(text: str, mark: str) -> Fraction:
    text = text.rpartition("=")[2].strip().removeprefix("~")
    if _DATE.fullmatch(text):
        raise Unreadable("looks like a date; a spreadsheet may have changed what was typed")
    if re.fullmatch(r"[+-]?[\d.,' ]+", text):
        return _literal(text, mark)
    reader = _Reader(text, mark)
    try:
        value = reader.sum()
    except (ArithmeticError, ValueError) as error:
        raise (error if isinstance(error, Unreadable) else Unreadable("has no real value")) from None
    if reader.tokens:
        raise Unreadable("is not a number")
    return value if is_exact(value) else Inexact(rounded(value, _PLACES))


def _unwrapped(text: str) -> str:
    """Without the brackets that go round all of it."""
    text, depth = text.strip(), 0
    for i, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth <= 0:
            return text[1:-1].strip() if 0 < i == len(text) - 1 else text
    return text


def _entries(text: str, length: int, mark: str) -> list[Fraction]:
    text = _unwrapped(_unwrapped(text))
    # The first separator that is there decides, so (0,5; 1,5) never has four entries.
    separator = next((s for s in (";", r",\s", r"\s") if re.search(s, text)), ",")
    cells = re.split(separator, text)
    if len(cells) != length and separator == r",\s":
        cells = text.split(",")
    if len(cells) != length:
        raise Unreadable(f"does not have {length} entries")
    return [_value(_unwrapped(cell), mark) for cell in cells]


def _numbers(text: str, answer: Numeric, mark: str) -> Any:
    if answer.rank == 0:
        return _value(text, mark)
    text = re.sub(r"^[^=,;]*[=∝] ?(?=[(\[])|(?<=[)\]])(?:\^?t|'|ᵀ)$" if answer.rank == 1 else r"^[^=,;]*=", "", text)
    text = re.sub(r" ?= ?", "=", text)
    if answer.rank == 1:
        return _entries(text, len(answer.value), mark)
    rows = re.split(r"(?<=[)\]]) ?[,;]? ?(?=\[)|(?<=\)) ?[,;] ?(?=\()", text := _unwrapped(text))
    if len(rows) != len(answer.value):
        rows = text.split(";")
    if len(rows) != len(answer.value):
        raise Unreadable(f"does not have {len(answer.value)} rows; write a matrix as [1 2; 3 4]")
    return [_entries(row, len(answer.value[0]), mark) for row in rows]


def _numeric(text: str, answer: Numeric) -> Any:
    decimal, grouped = (_numbers(text.translate(_SIGNS), answer, mark) for mark in ",.")
    if decimal != grouped and (answer.accepts(decimal) or answer.accepts(grouped)):
        raise Unreadable("has a comma that could mark either decimals or thousands")
    return decimal


def _items(text: str) -> list[str]:
    text = _unwrapped(text)
    return [] if text in _NOTHING else [item.strip() for item in re.split(r"[,;&]|\band\b", text) if item.strip()]


def _letter(text: str, answer: Choice | Selection) -> str:
    text = text.strip("()[]. ")
    names = {option.text.casefold().strip(". "): letter for letter, option in answer.lettered()}
    names |= {word[0]: names[word] for word in ("true", "false") if word in names}
    names |= {letter.lower(): letter for letter, _ in answer.lettered()}
    if text not in names:
        raise Unreadable("is not one of the options")
    return names[text]


def _label(text: str, answer: Label) -> str:
    known = (answer.value, *answer.others)
    for form in (text, re.sub(r"^(?:.*=|class |line ) ?", "", _unwrapped(text)).rstrip(".")):
        for label in known:
            if answer.like(label).accepts(form):
                return str(label)
    if answer.others:
        raise Unreadable(f"is not one of {', '.join(answer.others)}")
    return text


def _labels(text: str, answer: LabelSet) -> list[str]:
    def shape(label: str) -> str:
        return re.sub(r"\d+", "0", re.sub(r"[^\W\d]", "a", label))

    shapes = {shape(str(label)) for label in answer.value}
    items = _items(text.rpartition("=")[2])
    if not any(" " in form for form in shapes):
        items = [word for item in items for word in item.split()]
    if shapes == {"a"} and len(items) == 1 and (items[0] == "".join(sorted(items[0])) or answer.accepts([*items[0]])):
        items = [*items[0]]
    # A set does not know the other labels, but they are built like its own.
    if shapes and shapes <= {"a", "0", "a0"} and any(shape(item) not in shapes for item in items):
        raise Unreadable("is not a list of labels")
    return [item.upper() if len(item) == 1 else item for item in items]


def read_response(text: str, answer: Answer) -> Any:
    """The value to give to `answer.accepts`. Raises Unreadable when a person must look at it."""
    if len(text) > LONGEST:
        raise Unreadable(f"is over the limit of {LONGEST} characters")
    text = " ".join(text.casefold().split())
    text = re.sub(r"^'(?=[-+=@])", "", text)  # keys.csv guards such cells against being run as formulas
    if not text:
        raise Unreadable("is empty")
    if isinstance(answer, Numeric):
        return _numeric(text, answer)
    if isinstance(answer, Choice):
        return _letter(text, answer)
    if isinstance(answer, Selection):
        return sorted({_letter(letter, answer) for letter in re.sub(r"[\s().]", "", "".join(_items(text)))})
    if isinstance(answer, Label):
        return _label(text, answer)
    if isinstance(answer, LabelSet):
        return _labels(text, answer)
    raise Unreadable("is a written answer, which a person must mark")
