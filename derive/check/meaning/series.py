"""Whatever runs over a variable: sums, products, integrals, means, limits, and lists with dots in them."""

from derive.check.meaning import calls, distributions, dots, gaussians, optima
from derive.check.meaning import terms as t
from derive.check.meaning.context import is_probability, is_probability_call
from derive.check.meaning.dots import RUNNING
from derive.check.meaning.gaps import Gap, unclear
from derive.check.meaning.habits import letter
from derive.check.meaning.shapes import is_matrix
from derive.check.meaning.terms import ONE, Dim, Index, Misfit, Tensor, Term
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node, bare, free_names, joined, latex, light, number, symbol
from derive.check.verdicts import Unchecked
lazy from derive.check.meaning.elaborate import Elaborator

_CLASSES = (*"CDIRS", r"\mathcal{C}", r"\mathcal{D}")  # numbered sets that are clusters, classes or leaves


def big(e: Elaborator, node: Node) -> Term:
    body, first, *rest = node.args
    variable = first.args[0]
    if partner := _partner(e, node):
        return e(Node("big", node.text, (node, Node("range", "", (partner,)))))
    if node.text == r"\int":
        return _integral(e, body, first)
    if node.text == "lim":
        tensor = Tensor(variable.text)
        target = e(first.args[1])
        if bare(body).text == r"\sum" and bare(body).args[1].args[2:] == (variable,) and target.data == "infinity":
            partial = bare(body)  # the limit of partial sums is the series
            if variable.text not in free_names(partial.args[0]):
                return e(partial.replaced(lambda n: first.args[1] if n == variable else None))
        e.tending.append(Term("variable", data=tensor))
        with e.binding({variable: e.tending[-1]}):
            term = e(body)
        return Term("limit", (term, target), term.shape, (tensor, {"+": 1, "-": -1, "": 0}[first.text]))
    if node.text in (r"\sum", r"\prod") or (node.text in ("max", "min") and variable.text in e.index_letters):
        return _over_index(e, node.text, node._replace(args=(body, *rest)) if rest else body, first)
    return optima.optimum(e, node)


def _partner(e: Elaborator, node: Node) -> Node | None:
    """The j of `\\sum_{i \\ne j}` or `\\sum_{i < j}`, if the sum runs over pairs: nothing else gives j a value."""
    limits = node.args[1]
    ends = set().union(*map(free_names, limits.args[1:])) & {*"ijk"} - {limits.args[0].text}
    if node.text != r"\sum" or len(ends) != 1 or len(node.args) > 2:
        return None
    partner = symbol(ends.pop())
    elsewhere = [
        side.replaced(lambda n: number(1) if n.kind == "big" and n.args[1:] == (limits,) else None)
        for side in e.sides[:2]
    ]
    loose = partner not in e.scope and not any(partner.text in free_names(side) for side in elsewhere)
    used = partner.text in free_names(node.args[0])
    return partner if loose and used and e.choices.choose("pairs", {True: 0, False: 0.25}) else None


def _worked_out(e: Elaborator, body: Node, limits: Node) -> Term | None:
    """Between two integrals, a step is more often one inside them."""
    variable, *ends = limits.args
    both = all(any(node.text == r"\int" for node in side.walk()) for side in e.sides[:2])
    if any(is_probability_call(node) and not e.definition(node) for node in body.walk()):
        return None
    costs = {True: 0.25 * both, False: 0.25 * (not both)}
    if len(ends) == 1 or not e.choices.choose("quadrature", costs):
        return None
    is_over_all = [latex(bare(end)) for end in ends] in ([], [r"-\infty", r"\infty"])
    shape = e.variable(variable).shape if is_over_all and e.style.linear and variable.kind == "symbol" else t.SCALAR
    x = Term("variable", (), shape, Tensor(variable.text, tuple(dim for dim in shape if dim is not ONE)))
    e.tending.append(x)
    with e.binding({light(variable): x}):
        term = e(body)
    found = gaussians.integral(term, x) if is_over_all else None
    has_density = found and any(map(distributions.is_normal_density, e.nodes))
    found = found or (None if variable.bold else _by_quadrature(e, term, x, ends))
    if found and not (ends or has_density):
        e.gaps.add(unclear("what the integral runs over"))
    return found


def _by_quadrature(e: Elaborator, body: Term, variable: Term, ends: list[Node]) -> Term | None:
    low, high = map(e, ends or (Node("neg", "", (symbol(r"\infty"),)), symbol(r"\infty")))
    is_known = not any(term.op in ("opaque", "probability") for term in body.walk())
    are_scalars = all(term.is_scalar for term in (body, variable, low, high))
    return Term("integral", (body, low, high), data=variable.data) if is_known and are_scalars else None


def _integral(e: Elaborator, body: Node, limits: Node) -> Term:
    """A weighted sum over unknown places. What holds for all such sums holds for the integral, but not the reverse."""
    variable, *ends = limits.args
    if worked := _worked_out(e, body, limits):
        return worked
    if [latex(bare(end)) for end in ends] == [r"\infty", r"-\infty"]:
        return t.times(t.number(-1), _integral(e, body, limits._replace(args=(variable, *ends[::-1]))))
    everywhere = all(any(node.text == r"\infty" for node in end.walk()) for end in ends)
    e.gaps.add(Gap("integral", "it is not clear what the integral comes to"))
    if everywhere and e.probabilities.is_discrete() and any(is_probability(node.text) for node in body.walk()):
        return _over_index(e, r"\sum", body, Node("range", "", (variable,)))
    name = r"\int" + ("" if everywhere else "_" + "^".join(map(latex, ends))) + f" d{variable.text}"
    shape = e.variable(variable).shape
    weights = e.tensors.setdefault((name, -1), Tensor(name, (Dim(),), "positive"))
    axes = (*weights.axes, *(dim for dim in shape if dim is not ONE))
    places = e.tensors.setdefault((name, -2), Tensor(variable.text, axes))
    e.weights[places] = weights
    index = Index("i", axes[0])
    if (
        not everywhere
        and any(map(free_names, ends))
        and any(n.kind == "derivative" or n.text == "lim" for n in e.nodes)
    ):
        raise Unchecked("cannot work with an integral whose ends vary")
    with e.binding({variable._replace(bold=False): Term("variable", (t.at(index),), shape, places)}):
        return t.summed(t.times(Term("variable", (t.at(index),), data=weights), e(body)), index)


def _numbered(e: Elaborator, member: Node, body: Node) -> tuple[Node, Node]:
    """In `\\sum_{x \\in D}`, x is one of a family `x_i`. Returns the index, and the body in terms of it."""
    if member.kind != "symbol" or member.text in e.index_letters or member == RUNNING:
        return member, body
    if member.args:
        return member.args[0] if len(member.args) == 1 and member.args[0].kind == "symbol" else member, body
    if member.text in "ijk" or any(node.text in ("P", "p") for node in body.walk()):
        return member, body
    index = symbol(f"i_{member.text}")

    def one(node: Node) -> Node | None:
        return node._replace(args=(index, *node.args)) if node[:2] == member[:2] else None

    return index, body.replaced(one)


def _membership(e: Elaborator, index: Index, subset: Node) -> Term:
    """1 for the members of a set about which nothing is known. `D_k` is another set for each k."""
    name = latex(subset)
    e.gaps.add(Gap("set", f"the notes do not give the set {name}"))
    letters = [symbol(node.text) for node in subset.walk() if node.kind == "symbol"]
    bound = [term for node in letters if (term := e.scope.get(node)) and term.op == "index"]
    is_summed = any(node.kind == "range" and node.args[:1] == subset.args for node in e.nodes)
    if is_summed and letter(subset.text) in _CLASSES and (which := e.position(subset.args[0])).op == "index":
        e.assume(f"the sets {name} partition the data")
        labels = Tensor(f"class in {name}", (index.dim,), "count", classes=which.data.dim)
        labels = e.tensors.setdefault((subset.text, -4), labels)
        e.align(t.at(index), labels.axes[0])
        e.align(which, labels.classes or ONE)
        return t.compare("=", Term("variable", (t.at(index),), data=labels), which)
    positions = (*bound, t.at(index))
    axes = tuple(position.data.dim for position in positions)
    tensor = e.tensors.setdefault((name, -len(axes)), Tensor(name, axes, "binary"))
    for position, axis in zip(positions, tensor.axes, strict=True):
        e.align(position, axis)
    return Term("variable", positions, data=tensor)


def members(e: Elaborator, node: Node) -> Term | None:
    """`|C_k|`, or an undefined `N_k`, is how many terms a sum over `C_k` or over `y_i = k` has."""
    for whole in (n for n in e.nodes if n.text == r"\sum" and len(n.args) == 2):
        limits, conditions = whole.args[1], _conditions(whole)
        subset = limits.args[1].args[1] if limits.args[1:] and limits.args[1].text == r"\in" else None
        if node.kind == "group":
            counts = subset == node.args[0]
        else:
            label = subset.args if subset else conditions[0].args[0].args[1:] if conditions else ()
            named = subset and node.text[1:] == f"_{{{subset.text}}}"
            counts = node.text[0] in "Nn" and bool(named or (label and node.args == label and len(node.text) == 1))
        if counts:
            total = whole._replace(args=(joined("row", [*conditions, number(1)]), limits))
            e.assume(f"{latex(node)} = {latex(total)}")
            return e(total)
    return None


def _conditions(whole: Node) -> tuple[Node, ...]:
    first = whole.args[0].args[:1] if whole.args[0].kind == "row" else ()
    return tuple(node for node in first if node.text == "indicator" and node.args[0].text == "=")


def _is_declared_size(e: Elaborator, names: set[str]) -> bool:
    return any(names & {*(d.sizes or ()), *d.ranges} for use in e.uses if (d := e.context.declarations.get(use)))


def _is_only_end(e: Elaborator, end: Node) -> bool:
    """Whether `K - 1` is all that is seen of K, so that it can be a size, and free indices stay below it."""
    names = free_names(end)
    if end.kind != "add" or len(names) != 1 or names & e.index_letters or any(symbol(n) in e.scope for n in names):
        return False
    uses = sum(node.text in names for node in e.nodes)
    return not _is_declared_size(e, names) and uses == sum(node == end for node in e.nodes)


def _last(e: Elaborator, end: Node) -> Term:
    each = end.kind == "symbol" and end.args and not e.definition(end)  # a layer's own size, n_l
    # Groups whose sizes are computed with must be free to differ in size.
    in_ranges = sum(node.kind == "range" and end in node.args for node in e.nodes)
    if each and e.nodes.count(end) > in_ranges and not e.scope.keys().isdisjoint(end.args):
        return calls.counted(e(end))
    return Term("size", data=e.dims.of(latex(end))) if each or _is_only_end(e, end) else e(end)


def _counts_from_zero(e: Elaborator, variable: Node, end: Node) -> bool:
    """Whether the n entries of a vector are numbered from 0 to n - 1 throughout, as they are in code."""
    if end.kind != "add" or end != filled("a - 1", a=end.args[0]) or not _is_declared_size(e, free_names(end)):
        return False
    ranges = [node for node in e.nodes if node.kind == "range"]
    indices = [index for node in e.nodes if node.kind == "symbol" for index in node.args]
    is_only_an_index = e.nodes.count(variable) == (indices + [r.args[0] for r in ranges]).count(variable)
    are_alike = all(r.args[1:] == (number(0), end) for r in ranges if end.args[0] in r.walk())
    return are_alike and is_only_an_index and all(i.kind == "symbol" for i in indices) and e(end.args[0]).op == "size"


def _over_index(e: Elaborator, operator: str, body: Node, limits: Node) -> Term:
    variable, *ends = limits.args
    is_of_set = len(ends) == 1 and ends[0].text in (r"\in", r"\notin")
    if is_of_set:
        variable, body = _numbered(e, variable, body)
    index, bounds, mask = Index(latex(variable), Dim()), [], None
    if not ends:  # a bare sum of a constant has as many terms as the last one over that index
        shared = e.bare_ranges.setdefault(index.name, index.dim)
        index.dim = index.dim if index.name in free_names(body) else shared
    if len(ends) == 2 and _counts_from_zero(e, variable, ends[1]):
        index.dim = e(ends[1].args[0]).data
    elif len(ends) == 2:
        low, high = e(ends[0]), _last(e, ends[1])
        if high.op == "size" and low.op == "number" and low.data in (0, 1):
            index.dim = high.data
            # Sums from 0 and from 1 may both occur, so each keeps its own ends.
            from_zero = any(n.kind == "range" and n.args[1:2] == (number(0),) for n in e.nodes)
            has_intercept = any(side.kind == "symbol" and side.args == (number(0),) for side in e.sides[2::2])
            bounds = [low, high] if from_zero or has_intercept else []
            index.dim.root.start = min(index.dim.root.start, int(low.data))
        elif high.op == low.op == "number" and low.data == 1 and 1 < high.data <= 12:
            index.dim, bounds = Dim(size=int(high.data)), [low, high]
        else:
            bounds = [low, high]
            index.dim = high.data if high.op == "size" else index.dim
    with e.binding({variable._replace(bold=False): t.at(index)}):
        if is_of_set:
            mask = _membership(e, index, ends[0].args[1])
            mask = mask if ends[0].text == r"\in" else t.minus(t.number(1), mask)
        elif len(ends) == 1:
            mask = e(ends[0])
        term = e(body)
    if operator == r"\sum":
        return Term("sum", (t.times(mask, term) if mask else term, *bounds), term.shape, index)
    if not term.is_scalar:
        raise Misfit(f"{operator} needs scalars")
    if operator == r"\prod":
        return Term(
            "product", (Term("cases", (mask, term, t.number(1), t.number(1))) if mask else term, *bounds), data=index
        )
    sign = t.negative if operator == "min" else lambda term: term
    lowest = t.negative(Term("constant", data="infinity"))
    entry = Term("cases", (mask, sign(term), t.number(1), lowest)) if mask else sign(term)
    return sign(Term("largest", (entry, *bounds), data=index))


def indexed(e: Elaborator, node: Node) -> Node:
    """An expression in whole columns of data, such as `xy`, for one example."""

    def one(inner: Node) -> Node | None:
        if inner.kind != "symbol":
            return None
        declared = e.context.declarations.get((inner.text, len(inner.args)))
        data = inner is node or (inner.text, len(inner.args) + 1) in e.uses or (declared and declared.sizes)
        return inner._replace(args=(RUNNING, *inner.args)) if data else inner

    return node.replaced(one)


def mean(e: Elaborator, node: Node) -> Term:
    each = indexed(e, node)
    if each == node:  # no data are in sight, so it is one more number
        name = rf"\overline{{{latex(node)}}}"
        return Term("variable", data=e.tensors.setdefault((name, 0), Tensor(name)))
    index = Index("i", Dim())
    with e.binding({RUNNING: t.at(index)}):
        return t.over(t.summed(e(each), index), Term("size", data=index.dim))


def listed(e: Elaborator, matrix: Node) -> Term:
    """A vector that is written with dots."""
    across = len(matrix.args) == 1
    if constant := dots.repeated(matrix):
        column = t.build(e(constant), Index("i", Dim()), Index("", ONE))
        return t.transpose(column) if across else column
    run = dots.run(matrix)
    if run.low.kind != "number":
        raise Unchecked("cannot tell what the dots stand for")
    high, start = _last(e, run.high), int(run.low.text) - len(run.before)
    if run.after or start < 0 or high.op != "size":
        raise Unchecked("cannot tell what the dots stand for")
    index = Index("i", high.data)
    index.dim.root.start = min(index.dim.root.start, start)
    own = symbol("i''") if dots.has_dots(run.pattern) else RUNNING  # a row has a running index of its own
    with e.binding({own: t.at(index)}):
        entry = e(run.pattern.replaced({RUNNING: own}.get))
    if run.before:
        lead = e(run.before[0])
        if not (lead.is_scalar and entry.is_scalar):
            raise Misfit("a list mixes scalars and vectors")
        e.gaps.add(unclear(f"which vectors have an entry before {latex(run.pattern)}".replace(RUNNING.text, "1")))
        entry = Term("cases", (t.compare("=", t.at(index), t.number(0)), lead, t.number(1), entry))
    if is_matrix(entry):
        raise Misfit("a list of matrices")
    if entry.is_scalar:
        column = t.build(entry, index, Index("", ONE))
    else:  # examples that are stacked as rows or columns
        j = Index("j", entry.shape[entry.shape[0] is ONE])
        column = t.build(e.part(entry, [t.at(j)]), index, j)
    return t.transpose(column) if across else column
