"""Whatever runs over a variable: sums, products, means, minima, limits, and lists with dots in them."""

from typing import TYPE_CHECKING

from derive.check.meaning import terms as t
from derive.check.meaning.terms import ONE, Dim, Index, Misfit, Tensor, Term
from derive.check.syntax.tree import Node, bare, joined, latex, number, symbol
from derive.check.verdicts import Unchecked

if TYPE_CHECKING:
    from derive.check.meaning.elaborate import Elaborator

RUNNING = symbol("i'")  # the index that dots or a bar imply


def big(e: "Elaborator", node: Node) -> Term:
    body, first, *rest = node.args
    variable = first.args[0]
    if node.text == "lim":
        tensor = Tensor(variable.text)
        target = e(first.args[1])
        with e.binding({variable: Term("variable", data=tensor)}):
            term = e(body)
        return Term("limit", (term, target), term.shape, (tensor, {"+": 1, "-": -1, "": 0}[first.text]))
    if node.text in (r"\sum", r"\prod") or (node.text in ("max", "min") and variable.text in e.index_letters):
        return _over_index(e, node.text, node._replace(args=(body, *rest)) if rest else body, first)
    if any(len(limits.args) > 1 and limits.args[1].text != r"\in" for limits in node.args[1:]):
        raise Unchecked(f"cannot work with a constraint under {node.text}")
    objective = e(body)
    if not objective.is_scalar:
        raise Misfit(f"{node.text} needs a scalar")
    variables = tuple(e.chance.value(limits.args[0]) or e.variable(limits.args[0]) for limits in node.args[1:])
    if any(term.op != "variable" for term in variables):
        raise Unchecked(f"cannot work with {node.text} over classes")
    sign = t.negative if node.text.endswith("max") else lambda term: term
    if node.text.startswith("arg"):
        return Term("argmin", (sign(objective), *variables), variables[0].shape)
    return sign(Term("minimum", (sign(objective), *variables)))


def _over_index(e: "Elaborator", operator: str, body: Node, limits: Node) -> Term:
    variable, *ends = limits.args
    index, bounds, mask = Index(latex(variable), Dim()), [], None
    if len(ends) == 2:
        low, high = map(e, ends)
        if high.op == "size" and low.op == "number" and low.data in (0, 1):
            index.dim = high.data
            # Sums from 0 and from 1 may both occur, so each keeps its own ends.
            from_zero = any(n.kind == "range" and n.args[1:2] == (number(0),) for n in e.nodes)
            bounds = [low, high] if from_zero else []
            index.dim.root.start = min(index.dim.root.start, int(low.data))
        elif high.op == low.op == "number" and low.data == 1 and 1 < high.data <= 12:
            index.dim, bounds = Dim(size=int(high.data)), [low, high]
        else:
            bounds = [low, high]
            index.dim = high.data if high.op == "size" else index.dim
    with e.binding({variable._replace(bold=False): t.at(index)}):
        if len(ends) == 1 and ends[0].text != r"\in":
            mask = e(ends[0])
        elif len(ends) == 1:  # a subset: all sums over it have the same range, which is not that of the rest
            e.unknown_functions.add(f"the set {latex(ends[0].args[1])}")
            member = Tensor(latex(ends[0].args[1]), (index.dim,), "binary")
            mask = Term("variable", (t.at(index),), data=e.tensors.setdefault((member.name, -1), member))
        term = e(body)
    if operator == r"\sum":
        return Term("sum", (t.times(mask, term) if mask else term, *bounds), term.shape, index)
    if not term.is_scalar:
        raise Misfit(f"{operator} needs scalars")
    if operator == r"\prod":
        return Term(
            "product", (Term("cases", (mask, term, t.number(1), t.number(1))) if mask else term, *bounds), data=index
        )
    if mask:
        raise Unchecked(f"cannot work with a condition under {operator}")
    sign = t.negative if operator == "min" else lambda term: term
    return sign(Term("largest", (sign(term), *bounds), data=index))


def indexed(e: "Elaborator", node: Node) -> Node:
    """An expression in whole columns of data, such as `xy`, for one example."""

    def one(inner: Node) -> Node | None:
        if inner.kind != "symbol":
            return None
        declared = e.context.declarations.get((inner.text, len(inner.args)))
        data = inner is node or (inner.text, len(inner.args) + 1) in e.uses or (declared and declared.sizes)
        return inner._replace(args=(RUNNING, *inner.args)) if data else inner

    return node.replaced(one)


def mean(e: "Elaborator", node: Node) -> Term:
    each = indexed(e, node)
    if each == node:
        raise Unchecked(f"cannot tell what the bar over {latex(node)} averages")
    index = Index("i", Dim())
    with e.binding({RUNNING: t.at(index)}):
        return t.over(t.summed(e(each), index), Term("size", data=index.dim))


def _generalised(first: Node, last: Node, ends: set[tuple[Node, Node]]) -> Node:
    """The pattern of which two terms are the first and the last."""
    if first == last:
        return first
    if first.kind == "number":
        ends.add((first, last))
        return RUNNING
    if (first.kind, first.text, len(first.args)) != (last.kind, last.text, len(last.args)):
        raise Unchecked("cannot tell what the dots stand for")
    return first._replace(args=tuple(_generalised(a, b, ends) for a, b in zip(first.args, last.args, strict=True)))


def _run(items: list[Node]) -> tuple[list[Node], Node, Node]:
    """The items apart from a run such as `x_1, x_2, ..., x_n`; the run's general item; and its range."""
    dots = next(i for i, item in enumerate(items) if any(inner.kind == "dots" for inner in item.walk()))
    if not 0 < dots < len(items) - 1:
        raise Unchecked("the dots do not say where they end")
    ends: set[tuple[Node, Node]] = set()
    pattern = _generalised(items[dots - 1], items[dots + 1], ends)
    if len(ends) != 1 or not next(iter(ends))[0].text.isdecimal():
        raise Unchecked("cannot tell what the dots stand for")
    (low, high), start = ends.pop(), dots - 1

    def item(position: int) -> Node:
        return pattern.replaced(lambda node: number(position) if node == RUNNING else None)

    while start and int(low.text) > 1 and items[start - 1] == item(int(low.text) - 1):
        start, low = start - 1, number(int(low.text) - 1)
    if int(low.text) > 1:
        raise Unchecked("cannot tell what the dots stand for")
    return items[:start] + items[dots + 2 :], pattern, Node("range", "", (RUNNING, low, high))


def _factors(node: Node) -> list[Node]:
    return [factor for part in node.args for factor in _factors(part)] if node.kind in ("row", "infix") else [node]


def without_dots(node: Node) -> Node:
    rest, pattern, limits = _run(list(node.args) if node.kind == "add" else _factors(node))
    series = Node("big", r"\sum" if node.kind == "add" else r"\prod", (pattern, limits))
    return joined("add" if node.kind == "add" else "row", [*rest, series])


def listed(e: "Elaborator", matrix: Node) -> Term:
    """A vector that is written with dots."""
    across = len(matrix.args) == 1
    if not across and any(len(row.args) > 1 for row in matrix.args):
        raise Unchecked("cannot work with a matrix that has dots in it")
    rest, pattern, limits = _run([bare(cell) for row in matrix.args for cell in row.args])
    high = e(limits.args[2])
    if rest or high.op != "size" or limits.args[1] != number(1):
        raise Unchecked("cannot tell what the dots stand for")
    index = Index("i", high.data)
    with e.binding({RUNNING: t.at(index)}):
        entry = e(pattern)
    if entry.is_scalar:
        column = t.build(entry, index, Index("", ONE))
    else:  # examples that are stacked as rows or columns
        j = Index("j", entry.shape[entry.shape[0] is ONE])
        column = t.build(e.part(entry, [t.at(j)]), index, j)
    return t.transpose(column) if across else column
