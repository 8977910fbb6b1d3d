"""Numbers as a textbook prints them. Templates print through these, so `+ -3` and `1x` cannot occur."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from derive.numbers import Array, Inexact, is_exact, rounded

WORKING_PLACES = 4  # of a rounded value inside the working
MOST_PLACES = 30
MOST_TERMS = 20  # of a sum or a list that is written out
LARGEST_DENOMINATOR = 10_000  # of a fraction inside the working


class _RoundedKey(Fraction):
    places: int


class _InexactKey(_RoundedKey, Inexact):
    pass


def printed_to(x: Fraction, places: int) -> Fraction:
    """The same number, which from now on prints to these places: later working repeats a key as it was boxed."""
    key = (_RoundedKey if is_exact(x) else _InexactKey)(x)
    key.places = places
    return key


def as_printed(x: Fraction, places: int) -> Fraction:
    """What a reader takes from the page: the rounded number, still known to be approximate."""
    return printed_to(Inexact(rounded(x, places)), places)


def places(x: Fraction) -> int:
    """The decimals that a rounded value shows: four, or as many as leave it three significant digits."""
    if isinstance(x, _RoundedKey):
        return x.places
    return next((k for k in range(WORKING_PLACES, MOST_PLACES) if abs(x) * 10**k >= 100), WORKING_PLACES)


def shortened(items: Sequence[Any], gap: Any, most: int = MOST_TERMS) -> list[Any]:
    """A long list, with dots for its middle."""
    return list(items) if len(items) <= most else [*items[:3], gap, *items[-2:]]


def terminates(x: Fraction, places: int = WORKING_PLACES) -> bool:
    return is_exact(x) and 10**places % x.denominator == 0


def prints_exactly(x: Any) -> bool:
    """Whether `num` shows the value itself and not a rounding of it."""
    if not isinstance(x, int | Fraction):
        return all(map(prints_exactly, x))
    return is_exact(x) and x.denominator <= LARGEST_DENOMINATOR and not isinstance(x, _RoundedKey)


def fixed(x: Fraction, places: int) -> str:
    """Rounded, with every one of the decimal places shown."""
    units = int(rounded(x, places) * 10**places)
    whole, part = divmod(abs(units), 10**places)
    return f"{'-' if units < 0 else ''}{whole}" + (f".{part:0{places}}" if places else "")


def frac(x: Fraction | int, denominator: Fraction | int | None = None) -> str:
    """A fraction in lowest terms or, given a denominator, a quotient just as it stands."""
    if denominator is not None:
        return rf"\frac{{{num(x)}}}{{{num(denominator)}}}"
    if x.denominator == 1 or not prints_exactly(x):
        return num(x)
    return rf"{'-' if x < 0 else ''}\frac{{{abs(x.numerator)}}}{{{x.denominator}}}"


def num(x: Any) -> str:
    """A whole number or a short decimal if it is one, else a fraction, else four decimal places."""
    if isinstance(x, str):
        return x
    if not isinstance(x, int | Fraction):
        raise TypeError(f"{x!r} is not an exact number; work with Fractions, not floats")
    if not prints_exactly(x):
        return fixed(Fraction(x), places(Fraction(x) if isinstance(x, int) else x))
    if x.denominator == 1:
        return str(x.numerator)
    return fixed(Fraction(x), WORKING_PLACES).rstrip("0") if terminates(Fraction(x)) else frac(x)


def rel(*values: Any) -> str:
    """The sign that belongs before an expression in which these values are printed."""
    return "=" if all(map(prints_exactly, values)) else r"\approx"


def eq(x: Any) -> str:
    """A value with its sign in front: `= 1.5` or `\\approx 0.7311`."""
    return f"{rel(x)} {matrix(x) if np.ndim(x) else num(x)}"


def _bracket(text: str) -> str:
    return rf"\left({text}\right)" if r"\frac" in text else f"({text})"


def factor(x: Any) -> str:
    """A number that follows an operator, in brackets if it is negative."""
    text = num(x)
    return _bracket(text) if text.startswith("-") else text


def squared(x: Any) -> str:
    text = num(x)
    return f"{_bracket(text) if text.startswith(('-', chr(92))) else text}^2"


def total(terms: Iterable[Any]) -> str:
    """Terms joined as a sum, each with its own sign: `2 - 1 + 3`."""
    first, *rest = [num(term) for term in terms] or ["0"]
    rest = shortened([first, *rest], r"\cdots")[1:]
    return first + "".join(f" - {term[1:]}" if term.startswith("-") else f" + {term}" for term in rest)


def linear(coefficients: Iterable[Any], symbols: Sequence[str]) -> str:
    """A linear form such as `2x_1 - x_2 + 3`. The symbol "" stands for the constant term."""

    def term(coefficient: Any, symbol: str) -> str:
        text = num(coefficient)
        return (text[:-1] if symbol and text in ("1", "-1") else text) + symbol

    return total(term(c, symbol) for c, symbol in zip(coefficients, symbols, strict=True) if c != 0)


def products(left: Iterable[Any], right: Iterable[Any]) -> str:
    """A dot product written out: `2 \\cdot 1 + (-1) \\cdot 3`."""
    return total(rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(left, right, strict=True))


def squares(values: Iterable[Any]) -> str:
    return total(map(squared, values))


def alike(values: Iterable[Any]) -> list[str]:
    """Entries in one style: all fractions if one of them has to be."""
    entries = list(values)
    as_fractions = any(r"\frac" in num(entry) for entry in entries)
    return [frac(entry) if as_fractions and not isinstance(entry, str) else num(entry) for entry in entries]


def point(values: Iterable[Any]) -> str:
    return _bracket(", ".join(shortened(alike(values), r"\dots")))


def matrix(values: Array) -> str:
    """A matrix, or a vector as a column."""
    grid = np.array(values, dtype=object)
    rows = [shortened(list(row), r"\cdots", 10) for row in grid.reshape(len(grid), -1)]  # LaTeX allows ten columns
    rows = rows if len(rows) <= MOST_TERMS else [*rows[:3], [r"\vdots"] * len(rows[0]), *rows[-2:]]
    cells = np.array(alike(cell for row in rows for cell in row), dtype=object).reshape(len(rows), -1)
    row_break = r" \\[3pt] " if any(r"\frac" in cell for cell in cells.flat) else r" \\ "
    return r"\begin{bmatrix} " + row_break.join(" & ".join(row) for row in cells) + r" \end{bmatrix}"


_TEXT_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)


def text(words: str) -> str:
    """Words inside a formula."""
    return rf"\text{{{words.translate(_TEXT_ESCAPES)}}}"


def label(name: str) -> str:
    """The name of a class. A sign is braced, or it would be spaced like an operator."""
    if name.isdecimal():
        return name
    return f"{{{name}}}" if re.fullmatch(r"[+-]\d*", name) else text(name)


def stacked(formulas: Sequence[str], width: int = 70) -> str:
    """Formulas side by side, going on to a new line after about `width` printed characters."""
    lines: list[list[str]] = [[]]
    for formula in formulas:
        printed = re.sub(r"[{}^_ ]|\\(?:left|right|hat|bar)", "", "----".join([*lines[-1], formula]))
        if lines[-1] and len(re.sub(r"\\[A-Za-z]+", "x", printed)) > width:
            lines.append([])
        lines[-1].append(formula)
    rows = [r", \qquad ".join(line) for line in lines]
    return rows[0] if len(rows) == 1 else r"\begin{gathered} " + r" \\[3pt] ".join(rows) + r" \end{gathered}"


def negated(x: Any) -> str:
    """The opposite of a number, to the same places."""
    printed = num(x)
    return printed[1:] if printed.startswith("-") else printed if x == 0 else "-" + printed


def subscripted(letter: str, n: int, first: int = 1) -> list[str]:
    """`x_1`, ..., `x_n`; or plain `x` if there is only one."""
    return [letter] if n == 1 else [f"{letter}_{i}" if i < 10 else f"{letter}_{{{i}}}" for i in range(first, first + n)]
