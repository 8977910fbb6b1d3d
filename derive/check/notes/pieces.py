"""What a reader makes of a file: a flat list of pieces, in reading order."""

from typing import Literal, NamedTuple

Kind = Literal[
    "heading",  # starts a new passage
    "break",  # between paragraphs, list items or table rows
    "prose",  # the words between two other pieces
    "inline",  # a formula, without its delimiters and with the author's macros expanded
    "display",
    "comment",  # without its delimiters
    "unread",  # maths that could not be taken out or expanded; `problem` says why
]


class Piece(NamedTuple):
    """A formula keeps its line breaks, so the line of each of its symbols can be counted from `line`."""

    kind: Kind
    text: str
    line: int
    cell: int | None = None  # of a notebook, counted from 1
    problem: str = ""
