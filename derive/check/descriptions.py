"""Definitions that are made in words: "the vector of ones", "with entries ...", "whose rows are ..."."""

import re
from collections.abc import Iterator

from derive.check.meaning.distributions import is_normal
from derive.check.meaning.dots import ENTRIES
from derive.check.meaning.habits import is_capital, letter
from derive.check.meaning.heads import diagonal
from derive.check.meaning.readings import Equation
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node, bare, free_names, number, symbol

_ONES = r"((column )?vector of (all |x )?(ones|1'?s)|all.(ones?|1'?s) (column )?vector|ones vector)"
_ALL_ONES = r"(matrix of (all )?(ones|1'?s)|all.(ones?|1'?s) matrix)"
_IS = r"\s*(is|be|denotes?)? ?(an?|the) "
_HAS = r"\b(with|has|have|having|whose|contains?|containing|of) (the )?([\w-]+ ){0,2}?"
_ENTRIES = re.compile(
    _HAS + r"(entries|elements|components|coordinates|entry|element|weights)( are| is| given by)?\s*$"
)
_LINES = re.compile(_HAS + r"(?P<line>row|column)s?( are| is| given by| equal to)?\s*$")
_ANGLE = re.compile(r" (is|be) (?P<how>parallel|perpendicular|orthogonal) to( the vector)? ")
_DENOTES = re.compile(r" (to denote|denotes?|stands? for|(is |as )?(a )?short(hand)? for) ")
_DENSITY = re.compile(r" (be|is|denotes?) the (density|pdf)( function)? of( an?| the)? ")
_ARE_EIGENVALUES = re.compile(r" (be|are|denote) the (eigen|singular )values of( the( \w+)? matrix)? ")
_HAS_EIGENVALUES = re.compile(r"\b(with|has|have)( the)? (eigen|singular )values $")
_IS_IDEMPOTENT = re.compile(r" (is|are|be) (an? |both )?(symmetric(,| and)? )?idempotent")
_MINIMISES = re.compile(r"\s*(be the \w+ that )?(?P<which>min|max)imi[sz]es?( the( [\w-]+){1,4})?\s*$")


def ones(name: Node, before: str, after: str) -> Iterator[Equation]:
    for noun, indices in zip((_ONES, _ALL_ONES), ENTRIES, strict=True):
        if not name.args and (re.match(_IS + f"(x )?{noun}", after) or re.search(noun + r"\s*$", before)):
            yield name._replace(args=indices, bold=False), number(1)
    plain = filled(r"\mathbf{1}")
    if len(name.args) == 1 and name.text != plain.text and re.match(_IS + _ONES, after):  # its subscript is its length
        yield name, plain


def idempotent(names: list[Node], before: str, after: str) -> list[Equation]:
    said = _IS_IDEMPOTENT.match(after) or re.search(r"(?<!non-)\bidempotent (symmetric )?matri(x|ces) $", before)
    return [(filled("H H", H=name), name) for name in names if said and is_capital(name.text)]


def _free_indices(node: Node) -> tuple[Node, ...]:
    indices = (index for inner in node.walk() if inner.kind == "symbol" for index in inner.args)
    free = free_names(node)
    return tuple(dict.fromkeys(index for index in indices if index.kind == "symbol" and index.text in free))


def _entries(name: Node, value: Node, is_diagonal: bool) -> Iterator[Equation]:
    indices = _free_indices(value)
    if is_diagonal and len(indices) == 1:
        yield diagonal(name, indices[0], value)
    elif 0 < len(indices) <= 1 + is_capital(name.text) and value.text != name.text:
        yield name._replace(args=indices, bold=False), value


def _lines(name: Node, value: Node, are_rows: bool) -> Iterator[Equation]:
    value = bare(value.args[0]) if value.kind == "postfix" else value
    indices, other = _free_indices(value), ENTRIES[1][1]
    if len(indices) == 1 and value.text not in (name.text, name.text.lower()):  # the x_i of X need no definition
        places = (*indices, other) if are_rows else (other, *indices)
        yield name._replace(args=places, bold=False), Node("subscript", "", (_bracketed(value), other))


def _bracketed(node: Node) -> Node:
    return Node("group", "(", (node,))


def described(name: Node, words: str, value: Node) -> Iterator[Equation]:
    """`words` stand between a name and a formula, in one sentence."""
    yield from density(name, words, value)
    if name.args or name in value.walk():
        return
    if _ENTRIES.search(words):
        yield from _entries(name, value, "diagonal" in words)
    elif (found := _LINES.search(words)) and is_capital(name.text):
        yield from _lines(name, value, found["line"] == "row")
    elif found := _MINIMISES.fullmatch(words):
        variable = next((n for n in value.walk() if n[:3] == ("symbol", letter(name.text), ())), None)
        if variable:
            yield name, Node("big", f"arg{found['which']}", (value, Node("range", "", (variable,))))


def abbreviation(name: Node, words: str, value: Node, after: str) -> list[Equation]:
    """As in "we use s to denote a + b". It must end its clause, which the size in "an n x d matrix" does not."""
    is_said = _DENOTES.fullmatch(words) and re.match(r"\s*([.,;]|$|and\b|where\b)", after)
    return [(name, value)] if is_said and name not in value.walk() and value.kind not in ("symbol", "relation") else []


def density(name: Node, words: str, law: Node) -> Iterator[Equation]:
    """As in "let f_k be the density of N(m_k, v)"."""
    if _DENSITY.fullmatch(words) and is_normal(law):
        x, normal = symbol("x"), symbol(r"\mathcal{N}")
        yield Node("call", "", (name, x)), Node("call", "", (normal, x, Node("given", "", law.args[1:2]), law.args[2]))


def at_an_angle(first: Node, words: str, second: Node) -> Equation | None:
    if not (found := _ANGLE.fullmatch(words)) or any(
        is_capital(name) for name in free_names(first) | free_names(second)
    ):
        return None
    if found["how"] == "parallel":
        return first, filled("k v", k=symbol(r"\text{ratio}"), v=second)
    return filled("u^T v", u=first, v=second), number(0)


def eigenvalues(earlier: list[Node], words: str, later: list[Node]) -> Iterator[Equation]:
    """As in "let l_1, ..., l_d be the eigenvalues of M", and "M has the eigenvalues l_1, ..., l_d"."""
    lists, matrices = (earlier, later) if _ARE_EIGENVALUES.fullmatch(words) else (later, earlier)
    if (lists is earlier or _HAS_EIGENVALUES.search(words)) and lists and len(matrices) == 1:
        if lists[0].kind == "symbol" and len(lists[0].args) == 1 and any(map(is_capital, free_names(matrices[0]))):
            spectrum = Node("function", "eig", (matrices[0],))
            if "singular" in words:
                spectrum = Node("function", "eig", (filled("A^T A", A=matrices[0]),))
            value = Node("subscript", "", (spectrum, *ENTRIES[0]))
            yield lists[0]._replace(args=ENTRIES[0]), filled(r"\sqrt{v}", v=value) if "singular" in words else value
