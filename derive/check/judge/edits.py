"""The small edits that undo a slip. Each takes one node, and yields what could stand in its place."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from derive.check.meaning.context import head_name, is_probability_call
from derive.check.meaning.habits import is_capital, letter
from derive.check.meaning.style import is_primed_matrix
from derive.check.syntax.tree import Node, bare, free_names, is_reciprocal, joined, number, unsigned, without_bar

_OPPOSITE = {"argmin": "argmax", "argmax": "argmin"}
_SERIES = {r"\sum": r"\prod", r"\prod": r"\sum"}
_TWO = number(2)


def _negated(node: Node) -> Node:
    return node.args[0] if node.kind == "neg" else Node("neg", "", (node,))


def _scaled(term: Node, factor: Node) -> Node:
    if term.kind == "neg":
        return _negated(_scaled(term.args[0], factor))
    if term == number(1):
        return factor
    if term.kind == "add" or term.kind == "number":
        term = Node("group", "(", (term,))
    factors = list(term.args) if term.kind == "row" else [term]
    if factor.kind == "frac" and factors[1:] and factors[0] == factor.args[1]:  # half of 2x is x
        return joined("row", factors[1:])
    return joined("row", [factor, *factors])


def signs(node: Node, sizes: list[Node]) -> Iterator[Node]:
    for i, term in enumerate(node.args if node.kind == "add" else ()):
        yield node._replace(args=(*node.args[:i], _negated(term), *node.args[i + 1 :]))
    if node.kind == "power" and node.args[1].kind != "number":
        yield node._replace(args=(node.args[0], _negated(bare(node.args[1]))))
    if node.text in _OPPOSITE:
        yield node._replace(text=_OPPOSITE[node.text])
    if node.text in ("exp", "sigmoid") or (node.kind == "call" and node.args[0].text == r"\sigma"):
        yield node._replace(args=(*node.args[:-1], _negated(bare(node.args[-1]))))


def _rescaled(term: Node, sizes: list[Node]) -> Iterator[Node]:
    for factor in (_TWO, *(size for size in sizes if size != term)):
        yield _scaled(term, factor)
        yield _scaled(term, Node("frac", "", (number(1), factor)))


def scalings(node: Node, sizes: list[Node]) -> Iterator[Node]:
    for i, factor in enumerate(node.args if node.kind == "row" else ()):
        if not free_names(factor) or factor in sizes:
            yield joined("row", [*node.args[:i], *node.args[i + 1 :]])
    for i, term in enumerate(node.args if node.kind == "add" else ()):
        yield from (node._replace(args=(*node.args[:i], new, *node.args[i + 1 :])) for new in _rescaled(term, sizes))


def transposed_factors(node: Node, sizes: list[Node]) -> Iterator[Node]:
    for i, factor in enumerate(node.args if node.kind in ("row", "infix") else ()):
        if factor.kind in ("symbol", "group", "call"):
            is_entry = factor.kind == "symbol" and len(factor.args) == 2 and not factor.bold
            turned = factor._replace(args=factor.args[::-1]) if is_entry else Node("postfix", r"\top", (factor,))
            yield node._replace(args=(*node.args[:i], turned, *node.args[i + 1 :]))


def transposes(node: Node, sizes: list[Node]) -> Iterator[Node]:
    if node.text == r"\top" or is_primed_matrix(node):
        yield node.args[0]
    yield from transposed_factors(node, sizes)
    if node.kind == "row" and len(node.args) > 2 and is_reciprocal(node.args[-1]):  # solved from the wrong side
        yield node._replace(args=(node.args[-1], *node.args[:-1]))
    for i in range(len(node.args) - 1 if node.kind == "row" else 0):
        if free_names(node.args[i]):
            yield node._replace(args=(*node.args[:i], node.args[i + 1], node.args[i], *node.args[i + 2 :]))


def powers(node: Node, sizes: list[Node]) -> Iterator[Node]:
    if node.kind == "power" and node.args[0].text != "e":
        yield node.args[0]
    if node.kind in ("group", "norm") and len(node.args) == 1 + (node.text == r"\langle"):
        yield from (Node("power", "", (node, power)) for power in (_TWO, _negated(number(1))))


def unlikely(node: Node, sizes: list[Node]) -> Iterator[Node]:
    """Edits that may repair a step by chance, and so are no evidence of a slip."""
    if node.kind == "number" and node.text.isdecimal() and len(node.text) < 9:
        yield from (
            number(value) for value in (int(node.text) + 1, int(node.text) - 1, 2 * int(node.text)) if value > 0
        )
    if node.kind == "symbol" and node.text not in "ijke":
        yield Node("power", "", (node, _TWO))
    if (node.kind == "symbol" and is_capital(node.text)) or (node.kind == "derivative" and len(node.args) == 3):
        yield Node("power", "", (node, _negated(number(1))))
    if node.kind in ("frac", "power") or (node.kind == "symbol" and len(set(node.args)) == 2):
        yield node._replace(args=node.args[::-1])
    if node.kind == "frac" and free_names(node.args[1]):
        yield node._replace(args=(node.args[0], _scaled(node.args[1], _TWO)))
    if node.kind == "power" and unsigned(bare(node.args[1])) == _TWO and node.args[0].kind == "symbol":
        yield node._replace(args=(node.args[0], _negated(bare(node.args[1]))))  # a variance for a precision
    if node.kind == "row" and [factor.kind for factor in node.args] == ["power"] * 2:  # as in p^y (1 - p)^{1 - y}
        (a, m), (b, n) = (factor.args for factor in node.args)
        yield Node("row", "", (Node("power", "", (a, n)), Node("power", "", (b, m))))
    if node.kind == "frac" and all(part.kind == "call" for part in node.args):
        yield Node("row", "", node.args)
    if node.kind == "add" and [term.kind for term in node.args] == ["derivative"] * 2:  # in the chain rule
        yield Node("row", "", node.args)
    if node.kind == "call" and node.args[0].kind == "symbol":
        yield Node("function", "log", (node,))
    if is_probability_call(node) and [argument.kind == "given" for argument in node.args[1:]] == [False, True]:
        yield node._replace(args=tuple(map(without_bar, node.args)))  # a lost prior
    for i, factor in enumerate(node.args[1:] if node.kind == "row" else (), 1):
        if factor.kind == "big":  # a lost plus
            yield Node("add", "", (joined("row", [*node.args[:i]]), joined("row", [*node.args[i:]])))
    if node.kind == "function" and node.text in ("log", "ln", "sqrt"):
        yield Node("group", "(", node.args)


def misread(node: Node, indexed: list[Node]) -> Iterator[Node]:
    """One index or label for another, or a lost prime."""
    if node.kind == "symbol" and node.args:
        alike = [other for other in indexed if (other.text, len(other.args)) == (node.text, len(node.args))]
        yield from [other._replace(bold=node.bold) for other in alike if other.args != node.args][:2]
    if node.kind == "symbol" and node.text != letter(node.text):
        alike = [other for other in indexed if letter(other.text) == letter(node.text) and other.args == node.args]
        yield from [other for other in alike if other.text != node.text][:4]
    if node.kind == "call" and len(node.args) == 2 and head_name(node) in (*"abfgh", r"\sigma", r"\phi"):
        yield node._replace(args=(Node("postfix", "'", node.args[:1]), node.args[1]))


def other_events(node: Node, variables: list[Node]) -> Iterator[Node]:
    """The probability of the wrong variable, or a condition the wrong way round."""
    name, *arguments = node.args or (node,)
    if is_probability_call(node) and len(arguments) == 1:
        yield from (node._replace(args=(name, other)) for other in variables if other != arguments[0])
    if is_probability_call(node) and [argument.kind == "given" for argument in arguments] == [False, True]:
        yield node._replace(args=(name, *arguments[1].args, arguments[1]._replace(args=(arguments[0],))))


def everywhere(side: Node, edit: Callable[[Node, list[Node]], Iterator[Node]], sizes: list[Node]) -> Iterator[Node]:
    # An edit to an index or a condition can make a term vanish, and so repair a step by chance.
    holders = [node for node in side.walk() if node.kind in ("symbol", "relation")]
    fixed = {id(inner) for node in holders for part in node.args for inner in part.walk()}
    fixed |= {id(part) for node in side.walk() if node.kind == "call" for part in node.args if part.kind == "symbol"}
    fixed |= {id(x) for node in side.walk() if node.kind == "derivative" for x in node.args if x.kind == "symbol"}
    ends = [inner for node in side.walk() if node.kind == "range" for inner in node.walk()]
    fixed |= {id(inner) for inner in ends if inner.kind != "number"}
    for target in (node for node in side.walk() if id(node) not in fixed):
        for new in edit(target, sizes):
            yield side.replaced(lambda node: new if node is target else None)  # noqa: B023 - used at once


def simple(side: Node, sizes: list[Node], linear: bool, far_fetched: bool) -> Iterator[Node]:
    anywhere = partial(everywhere, side, sizes=sizes)
    yield _negated(side) if side.kind != "add" else side._replace(args=tuple(map(_negated, side.args)))
    yield from anywhere(signs)
    yield from anywhere(scalings)
    yield from _rescaled(side, sizes)
    if linear:
        yield from anywhere(transposes)
        yield Node("postfix", r"\top", (side,))
    yield from anywhere(powers)
    if far_fetched:
        yield from anywhere(unlikely)


def misprints(node: Node, names: list[Node]) -> Iterator[Node]:
    """A sign left out between two terms, a term too many, or one symbol for another."""
    for i, factor in enumerate(node.args if node.kind == "row" else ()):
        if i and not free_names(factor):
            first, second = joined("row", [*node.args[:i]]), joined("row", [*node.args[i:]])
            yield from (Node("group", "(", (Node("add", "", (first, term)),)) for term in (second, _negated(second)))
    for i in range(len(node.args) if node.kind == "add" else 0):
        yield joined("add", [*node.args[:i], *node.args[i + 1 :]])
    if node in names:
        yield from sorted((name for name in names if name != node), key=lambda name: name.text != node.text)[:3]


def mix_ups(node: Node, names: list[Node]) -> Iterator[Node]:
    """A sum for a product or outside a logarithm, a lost bracket, a root for its inverse, or misplaced transposes."""
    if node.text in _SERIES:
        yield node._replace(text=_SERIES[node.text])
    if node.text == r"\sum" and (inside := bare(node.args[0])).text in ("log", "ln"):
        yield inside._replace(args=(node._replace(args=(*inside.args, *node.args[1:])),))
    if node.kind == "add" and node.args[0].kind == "neg" and len(node.args) > 2:
        yield _negated(Node("group", "(", (node._replace(args=(node.args[0].args[0], *node.args[1:])),)))
    if node.kind == "power" and bare(node.args[1]).kind == "frac":
        yield node._replace(args=(node.args[0], _negated(bare(node.args[1]))))
    if node.kind == "row" and any(factor.text == r"\top" for factor in node.args):
        yield node._replace(args=node.args[::-1])


def lost_factors(node: Node, names: list[Node]) -> Iterator[Node]:
    for name in names:
        yield _scaled(node, name)
        yield _scaled(node, Node("frac", "", (number(1), name)))
        if is_capital(name.text):
            yield _scaled(node, Node("power", "", (name, _negated(number(1)))))
            yield _scaled(node, Node("postfix", r"\top", (name,)))


def other_symbols(node: Node, names: list[Node]) -> Iterator[Node]:
    if node in names:
        yield from (
            name for name in names if name != node and (name.kind, len(name.args)) == (node.kind, len(node.args))
        )


def other_powers(node: Node, names: list[Node]) -> Iterator[Node]:
    """A lost root, square or reciprocal, of one of the names or of a power."""
    half = Node("frac", "", (number(1), _TWO))
    if node in names or (node.kind == "power" and node.args[0].text != "e"):
        base = node if node in names else node.args[0]
        yield from (Node("power", "", (base, p)) for p in (_TWO, half, _negated(number(1)), _negated(half)))


def wrapped(side: Node) -> Iterator[Node]:
    """A whole side whose reciprocal, square, root, exponential or logarithm was meant."""
    whole = Node("group", "(", (side,))
    yield from (Node("power", "", (whole, power)) for power in (_negated(number(1)), _TWO))
    yield from (Node("function", name, (side,)) for name in ("sqrt", "exp", "log"))


def other_data(node: Node, names: list[Node]) -> Iterator[Node]:
    """A whole sum or bracket that has y for x, or x for y."""
    for old, new in ("xy", "yx") if node.kind == "big" or node[:2] == ("group", "(") else ():
        renamed = {n: n._replace(text=n.text[:-1] + new) for n in node.walk() if n.text in (old, rf"\bar {old}")}
        yield from [node.replaced(renamed.get)] * (len(renamed) > 1)


def other_indices(node: Node, names: list[Node]) -> Iterator[Node]:
    """One index for another that the link has, or a step too early or too late."""
    if node.kind == "call":
        yield from (node._replace(args=(*node.args[:-1], new)) for new in other_indices(node.args[-1], names))
    indices = dict.fromkeys(index for name in names for index in name.args if name.kind == "symbol")
    for i, index in enumerate(node.args if node.kind == "symbol" else ()):
        steps = [Node("add", "", (index, step)) for step in (number(1), _negated(number(1)))]
        for other in [*indices, *steps * (index.text in [*"tklnNT"])]:
            if other != index and other.kind != "number":
                yield node._replace(args=(*node.args[:i], other, *node.args[i + 1 :]))


def spare_factors(node: Node, names: list[Node]) -> Iterator[Node]:
    for i in range(len(node.args) if node.kind in ("row", "infix") else 0):
        yield joined("row", [*node.args[:i], *node.args[i + 1 :]])


def swapped(side: Node, names: list[Node]) -> Iterator[Node]:
    """Two names that have changed places."""
    own = [name for name in names if name in side.walk()][:6]
    yield from (side.replaced({a: b, b: a}.get) for a, b in combinations(own, 2) if a.kind == b.kind)
