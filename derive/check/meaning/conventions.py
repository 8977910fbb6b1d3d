"""Symbols that are no unknowns of their own, by convention: `n`, `e`, `I`, `\\bar x`, `\\lambda_j` and the like."""

from itertools import pairwise

from derive.check.meaning import dots, habits, series
from derive.check.meaning import terms as t
from derive.check.meaning.context import is_moment_name
from derive.check.meaning.gaps import entries_of, unclear
from derive.check.meaning.shapes import is_column, is_matrix
from derive.check.meaning.terms import ONE, Dim, Index, Term
from derive.check.syntax.tree import Node, free_names, latex, number, symbol
lazy from derive.check.meaning.elaborate import Elaborator


def special(e: Elaborator, node: Node) -> Term | None:
    """Constants, sizes, indices, the identity and means."""
    name, declared = node.text, e.context.declarations.get((node.text, len(node.args)))
    if declared and declared.role.startswith("mean of"):
        return series.mean(e, Node("symbol", declared.role.removeprefix("mean of "), node.args, node.bold))
    if name in e.sizes and not node.args and not node.bold:
        return Term("size", data=e.dims.of(name))
    if node.args and node in e.outline.ends and e.scope.keys().isdisjoint(node.args):  # the size of one group
        return Term("size", data=e.dims.of(latex(node)))
    if declared and declared.firm:
        return None
    if name[0] in "Nn" and (node.args or name[1:2] == "_") and (count := series.members(e, node)):
        return count
    if f"{name}+1" in e.sizes and not node.args and not node.bold:
        return t.add(Term("size", data=e.dims.of(f"{name}+1")), t.number(-1))
    if name in (r"\delta", "I") and len(node.args) == 2 and not all(index.kind == "add" for index in node.args):
        if e.choices.choose(("Kronecker", name), {True: 0, False: 0.25}):
            first, second = map(e.position, node.args)
            if name == r"\delta" and first.op == "index" and any(index in e.scope for index in node.args):
                e.align(second, first.data.dim)  # or else one index could run past the other
            return t.compare("=", first, second)
    if habits.letter(name) in ("I", r"\mathbb{I}") and e.style.linear and len(node.args) < 2:
        size = node.args[0].text if node.args else ""
        e.identities.append(e.dims.of(size) if size in e.sizes else Dim())
        return t.identity(e.identities[-1])
    if len(node.args) == 1 and e.style.linear and _is_basis(e, node):
        i = Index("i", Dim())
        e.align(position := e.position(node.args[0]), i.dim)
        return t.build(t.compare("=", t.at(i), position), i, Index("", ONE))
    if name == r"\mathbb{1}" and len(node.args) < 2:
        e.identities.append(Dim())
        return t.build(t.number(1), Index("i", e.identities[-1]), Index("", ONE))
    if name.startswith(r"\bar ") and (name[5:], len(node.args) + 1) in e.uses:
        is_a_bound = declared and declared.domain == "positive"  # as the least value of a Pareto law is
        if e.choices.choose(("mean", name), {True: 0, False: 0.25 if is_a_bound else 3}):
            e.assume(f"{name} is the mean of the {name[5:]}_i")
            return series.mean(e, node._replace(text=name[5:]))
    if name.startswith(r"\bar ") and node.args == (symbol("n"),) and _has_sample(e, node):
        e.assume(f"{latex(node)} is the mean of the {name[5:]}_i")
        return series.mean(e, node._replace(text=name[5:], args=()))
    if node.args:
        return None
    if name.startswith(r"\bar ") and (mean := _mean_entry(e, node)):
        return mean
    if name == r"\Phi" and (features := design_matrix(e, node)):
        return features
    if name == "e" and not (declared or node.bold or _is_varied(e, node)):
        others = set().union(*map(free_names, e.sides)) - {"e", r"\infty"}
        logs = any(n.text in ("log", "ln") for n in e.nodes) and not e.style.linear
        if not others or r"\pi" in others or logs:
            return t.apply("exp", t.number(1))
    is_free_index = name in e.free and name not in e.described  # once it has been read as a number, it stays one
    if name in e.index_letters and (name in "ijky" or is_free_index) and not node.bold:
        return e.index(name)
    if name in ("n", "N", "m", "d", "D", "K") and (e.style.linear or e.outline.counts):
        is_array = node.bold or (name, 0) in e.style.operands or _is_said_to_be_an_array(e, node)
        is_array = is_array or _is_middle_factor(e, node)
        if not is_array and e.choices.choose(("is size", name), {True: 0, False: 1}):
            return Term("size", data=e.dims.of(name))
    if name == r"\pi" and not _is_varied(e, node):
        declared_pi = declared and declared.domain == "probability" and e.context.is_near(declared)
        if not declared_pi and e.choices.choose("pi", {True: 0, False: 1}):
            return Term("constant", data="pi")
    return Term("constant", data="infinity") if name == r"\infty" else None


def _has_sample(e: Elaborator, mean: Node) -> bool:
    """Whether the n of `\\bar x_n` counts the `x_i`. Beside `\\bar x_{n-1}`, it is a running mean."""
    is_alone = all(node.args == mean.args for node in e.nodes if node[:2] == mean[:2])
    is_free = not e.context.definitions.get(mean.text) and symbol("n") not in e.scope
    return is_alone and is_free and (mean.text[5:], 1) in e.uses


def _mean_entry(e: Elaborator, node: Node) -> Term | None:
    """Beside the vector x and a vector of ones, `\\bar x` is the mean of its entries."""
    whole = next((n for n in e.nodes if n[:3] == ("symbol", node.text[5:], ())), None)
    has_ones = any(n.text == r"\mathbb{1}" for n in e.nodes) or any(d.body == number(1) for d in e.setting.definitions)
    if not (whole and has_ones) or node.bold or not is_column(vector := e(whole)):
        return None
    e.assume(f"{node.text} is the mean of the entries of {whole.text}")
    return t.over(t.total(vector), Term("size", data=vector.shape[0]))


def _is_varied(e: Elaborator, name: Node) -> bool:
    return any(node.kind == "derivative" and name in node.args[1:] for node in e.nodes)


def is_exponential(e: Elaborator, base: Node, exponent: Node) -> bool:
    """An error e is often squared, and seldom raised to anything else."""
    if base != Node("symbol", "e") or e.definition(base) or _is_varied(e, base):
        return False
    declared = e.context.declarations.get(("e", 0))
    if exponent != number(2):
        return not (declared and declared.firm)
    return not (declared and e.context.is_near(declared)) and all(n == base for n in e.nodes if n.kind == "symbol")


def _is_said_to_be_an_array(e: Elaborator, name: Node) -> bool:
    """By its declared shape, or by a definition in terms of its like, as in `K = K_1 + K_2`."""
    declared = e.context.declarations.get((name.text, 0))
    if declared and declared.sizes and e.context.is_near(declared):
        return True
    members = e.context.declarations.get((name.text, 1))
    return bool(members and members.sizes and e.context.is_near(members) and e.context.definitions.get(name.text))


def _is_middle_factor(e: Elaborator, name: Node) -> bool:
    """As the D of `U D V^T` is."""
    pairs = (pair for row in e.nodes if row.kind == "row" for pair in pairwise(row.args[:-1]))
    return name.text.isupper() and any(second == name and habits.is_capital(first.text) for first, second in pairs)


def _is_basis(e: Elaborator, node: Node) -> bool:
    """Whether `e_j` is a vector of the standard basis, as it may be after a matrix. So is a bold `1_j`."""
    if node.text != "e":
        return node.text == r"\mathbb{1}" and node.args[0].text in [*"ijy"]
    pairs = (pair for row in e.nodes if row.kind == "row" for pair in pairwise(row.args))
    picks = any(habits.is_capital(a.text) and b[:2] == node[:2] for a, b in pairs)
    is_named = (node.bold or node.args[0].text == "y") and "basis" in e.context.near_cues
    if (picks or is_named) and e.choices.choose("basis", {False: 0.25, True: 0}):
        e.assume(f"{latex(node)} is a vector of the standard basis")
        return True
    return False


def design_matrix(e: Elaborator, name: Node) -> Term | None:
    """Beside the features `\\phi(x_i)`, an undefined `\\Phi` has them as its rows, or as its columns."""
    example = next((node for node in e.nodes if node[:2] == ("symbol", "x") and len(node.args) == 1), None)
    call = next((n for n in e.nodes if n.kind == "call" and n.args[0][:3] == ("symbol", r"\phi", ())), None)
    if not (example and call) or len(call.args) != 2:
        return None
    if any(node.kind == "call" and is_moment_name(node) and call in node.walk() for node in e.nodes):
        return None  # a mean is taken over a new example, which is none of the rows
    row = Index("i", Dim())
    with e.binding({dots.RUNNING: t.at(row)}):
        features = e(call._replace(args=(call.args[0], example._replace(args=(dots.RUNNING,)))))
    if not is_column(features):
        return None
    feature = Index("j", features.shape[0])
    matrix = t.build(t.entry(features, feature, Index("", ONE)), row, feature)
    e.assume(r"\Phi is made of the \phi(x_i)")
    declared = e.declaration(name)
    has_rows = declared and (declared.sizes or ())[:1] in (("n",), ("N",))
    return matrix if has_rows or e.choices.choose("features are rows", {True: 0, False: 0.5}) else t.transpose(matrix)


def column(e: Elaborator, node: Node) -> Term | None:
    """The `x_i` as a column of X. It is a row unless the words say so, but if they say nothing it may be either."""
    name = node.text.upper()
    if len(node.args) != 1 or name == node.text or (name, 0) not in e.uses:
        return None
    is_said = node.text in e.context.columns or (name in "UVQ" and "orthogonal" in e.setting.excuses)
    is_open = name == "X" and (name, 0) not in e.context.declarations and "rows" not in e.context.far_cues
    if not (is_said or is_open) or not is_matrix(whole := e(Node("symbol", name, bold=e.style.bold))):
        return None
    if not e.choices.choose(("column", node.text), {True: 0, False: 2} if is_said else {False: 0, True: 1}):
        return None
    e.gaps.discard(entries_of(node.text))
    return e.part(t.transpose(whole), [e.position(node.args[0])])


def diagonal(e: Elaborator, entry: Node) -> Term | None:
    """The matrix `\\Lambda` of `\\lambda_j`, if it is declared diagonal."""
    name = entry.text.title()
    declared = e.context.declarations.get((name, 0))
    is_assumed = "diagonal" in e.setting.excuses and name in ("D", "S", r"\Sigma", r"\Lambda")
    if not (is_assumed or (declared and declared.structure == "diagonal")) or entry.bold or name == entry.text:
        return None
    whole = next((node for node in e.nodes if node[:3] == ("symbol", name, ())), None)
    if not whole or e.definition(whole) or e.definition(whole._replace(args=dots.ENTRIES[1], bold=False)):
        return None
    e.gaps.discard(entries_of(entry.text))
    return e(whole)


def class_of(e: Elaborator, label: Node) -> Term:
    """The `y_i` of `\\mu_{y_i}` is one of the classes."""
    term = e(label)
    if e.scope.keys().isdisjoint(label.args) and not e.outline.compares:
        e.gaps.add(unclear(f"which classes may be {latex(label)}"))
    if term.op == "variable" and term.data.domain == "real":
        from_zero = any(number(0) in node.args for node in e.nodes if node.kind in ("symbol", "relation"))
        term.data.domain = "sign" if "y" in e.outline.signed else "binary" if from_zero else "count"
    return term
