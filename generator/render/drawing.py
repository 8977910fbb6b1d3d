"""The few primitives that a figure is laid out into. Lengths are in points, from the top left corner."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

Position = tuple[float, float]

# Blue, orange, green and purple follow Okabe and Ito's colour-blind safe palette.
COLOURS = {
    "ink": "1A1A1A",
    "axis": "707070",
    "grid": "CFCFCF",
    "paper": "FFFFFF",
    "blue": "0072B2",
    "orange": "F5B335",
    "green": "009E73",
    "purple": "CC79A7",
    "paleblue": "D6E7F4",
    "paleorange": "FEF4DE",
    "palegreen": "DDF2EA",
    "palepurple": "F5E4ED",
    "palegrey": "F5F5F5",
}
DASH = (3, 2)
# As fractions of the font size.
CAP_HEIGHT = 0.68
SUBSCRIPT_SIZE = 0.75
SUBSCRIPT_DROP = 0.18


class Pen(NamedTuple):
    """Colours are keys of COLOURS, or empty for none. A filled outline is closed."""

    stroke: str = "ink"
    width: float = 0.5
    fill: str = ""
    dashed: bool = False


class Outline(NamedTuple):
    points: tuple[Position, ...]
    pen: Pen


class Circle(NamedTuple):
    at: Position
    radius: float
    pen: Pen


class Text(NamedTuple):
    """One line, anchored on its baseline. Turned text reads upwards."""

    at: Position
    text: str
    size: float
    anchor: Literal["start", "middle", "end"] = "middle"
    turned: bool = False


Primitive = Outline | Circle | Text


class Drawing(NamedTuple):
    width: float
    height: float
    items: tuple[Primitive, ...]


class Span(NamedTuple):
    text: str
    italic: bool = False
    subscript: bool = False


# A lone letter is a variable if it stands by itself, or has a subscript or a relation after it.
# An underscore inside a name such as petal_length stays an underscore.
_LETTER = "[A-Za-zα-ω]"
_INDEX = r"(?:\d+|[^\W_])(?!\w)"
_MARKUP = re.compile(rf"(^{_LETTER}$|\b{_LETTER}(?=_{_INDEX}| ?[=<>≤≥≠]))|(?<=\S)_({_INDEX})")
_MINUS = re.compile(r"(?<![\w-])-(?=\d)")

# Widths in Computer Modern, as fractions of the font size. The keys are upper bounds.
_WIDTHS = {
    char: width
    for width, chars in {
        0.28: "il.,:;!'|[]",
        0.34: " fj-",
        0.4: "rstI()",
        0.45: "cez",
        0.5: '0123456789ago/?*$"{}\\',
        0.56: "bdhknpquvxyJS",
        0.78: "wABCDEFGHKLNOPQRTUVXYZ+−=<>≤≥≠≈×&@_",
        0.84: "m%#",
    }.items()
    for char in chars
}


def one_line(text: str) -> str:
    """The text without line breaks, or the characters that XML forbids."""
    return "".join(char for char in " ".join(text.split()) if char.isprintable())


@lru_cache(maxsize=1024)
def spans(text: str) -> tuple[Span, ...]:
    """A label as runs of upright, italic and subscript text."""
    pieces = _MARKUP.split(_MINUS.sub("−", one_line(unicodedata.normalize("NFC", text))))
    # Splitting on a pattern with two groups gives: plain, variable, subscript, plain, ...
    return tuple(
        Span(piece, italic=i % 3 != 0 and bool(re.fullmatch(_LETTER, piece)), subscript=i % 3 == 2)
        for i, piece in enumerate(pieces)
        if piece
    )


@lru_cache(maxsize=1024)
def text_width(text: str, size: float) -> float:
    """An estimate that errs on the wide side, so that no font file need be read."""
    return size * sum(
        _WIDTHS.get(char, 1.03 if char in "MW" or char > "ω" else 0.7) * (SUBSCRIPT_SIZE if span.subscript else 1)
        for span in spans(text)
        for char in span.text
    )


def size_to_fit(text: str, size: float, room: float) -> float:
    """The font size, made smaller if the text would be wider than the room."""
    return size * room / max(room, text_width(text, size))


def number(value: float) -> str:
    """A length as both back ends print it."""
    return f"{value:.2f}".rstrip("0").rstrip(".")
