"""Minima and maxima over an unknown, and where they lie."""

import re

from derive.check.meaning import terms as t
from derive.check.meaning.gaps import Gap, unclear
from derive.check.meaning.habits import PARAMETERS, domain, is_loss, letter
from derive.check.meaning.terms import ONE, Dim, Misfit, Tensor, Term
from derive.check.syntax.extents import UNIT_SPHERE
from derive.check.syntax.tree import Node, bare, free_names, latex, light, number
from derive.check.verdicts import Unchecked
lazy from derive.check.meaning.elaborate import Elaborator

_UNKNOWN = (*"fgFLJR", r"\mathcal{L}", r"\ell")  # functions that are minimised without being given


def optimum(e: Elaborator, node: Node) -> Term:
    if node.text in ("min", "max") and _is_of_unknown_function(e, node):
        return _over_places(e, node)
    conditions = [limits.args[1] for limits in node.args[1:] if len(limits.args) == 2]
    if any(condition.text != r"\in" and not _is_positive(condition) for condition in conditions):
        _check_shared(e, node)
    _check_kept(e, node)
    names = [_unprimed(limits.args[0]) for limits in node.args[1:]]
    bound = {name: _class(e, name) for name in names if name.text in e.index_letters}
    bound |= {name: e.variable(name) for name in names if name.text in "nmd" and name not in bound}  # no size here
    for square in (name for name in names if name.kind == "power"):
        bound[square] = Term("variable", data=Tensor(latex(square), domain="positive"))
        bound[square.args[0]] = t.power(bound[square], "1/2")
    with e.binding(bound):
        objective = e(node.args[0])
    if not objective.is_scalar:
        raise Misfit(f"{node.text} needs a scalar")
    _check_written_out(e, objective, {name.text for name in names})
    variables = tuple(bound.get(name) or _unknown(e, name) for name in names)
    for limits, term in zip(node.args[1:], variables, strict=True):
        if re.search(r"\\in [(\[] ?0, 1 ?[)\]]$", latex(limits.args[-1])):
            term.data.domain = "probability"
        if _is_positive(limits.args[-1]):
            term.data.domain = "positive"
        if UNIT_SPHERE in limits.walk():
            term.data.structure = "unit"
    sign = t.negative if node.text.endswith("max") else lambda term: term
    if node.text.startswith("arg"):
        return Term("argmin", (sign(objective), *variables), variables[0].shape)
    return sign(Term("minimum", (sign(objective), *variables)))


def _check_shared(e: Elaborator, node: Node) -> None:
    """If both sides have one constraint, objectives that are rescalings of each other have one optimum."""
    sides = [bare(side) for side in e.sides[:2]]
    if not all(side.text in ("argmin", "argmax") and side.args[1:] == node.args[1:] for side in sides):
        raise Unchecked(f"cannot work with a constraint under {node.text}")
    e.gaps.add(unclear("whether the constraint binds"))


def _constraint(e: Elaborator, limits: Node) -> Node | None:
    """The whole space is none, nor is a sign that the variable has anyway."""
    variable, condition = limits.args[0], limits.args[-1]
    declared = e.declaration(variable)
    has_sign = ((declared and declared.domain) or domain(variable.text, 0, e.context)) != "real"
    is_idle = r"\mathbb{R}" in latex(condition) or (_is_positive(condition) and has_sign)
    return None if condition is variable or is_idle else condition


def _check_kept(e: Elaborator, node: Node) -> None:
    """Authors leave out the set that is searched once they have named it. They do not so leave out a constraint."""
    sides = [bare(side) for side in e.sides[:2]]
    if not all(side.kind == "big" and side.text.endswith(("min", "max")) for side in sides) or node not in sides:
        return
    if sides[0].args[1].args[0] != sides[1].args[1].args[0]:
        return
    stated = {_constraint(e, side.args[1]) for side in sides}
    are_sets = all(c.text == r"\in" and UNIT_SPHERE not in c.walk() for c in stated if c)
    if len(stated) > 1 and not (None in stated and are_sets):
        raise Unchecked("the two sides search different sets")


def _is_of_unknown_function(e: Elaborator, node: Node) -> bool:
    names = {limits.args[0].text for limits in node.args[1:]}
    calls = (inner for inner in node.args[0].walk() if inner.kind == "call" and names & free_names(inner))
    return any(letter(call.args[0].text) in _UNKNOWN and not e.definition(call) for call in calls)


def _named_places(e: Elaborator, body: Node, name: Node) -> list[Node]:
    """What stands for the variable where the link has the same function outside any search, as y does in `f(y)`."""
    inside = [call for call in body.walk() if call.kind == "call" and name in call.args[1:]]
    free = set().union(*map(free_names, e.sides[:2]))
    calls = (call for side in e.sides[:2] for call in side.walk() if call.kind == "call")
    pairs = ((own, call) for call in calls for own in inside if own.args[0] == call.args[0])
    places = dict.fromkeys(call.args[own.args.index(name)] for own, call in pairs if len(own.args) == len(call.args))
    return [place for place in places if place.kind == "symbol" and place.text in free and place not in e.scope]


def _over_places(e: Elaborator, node: Node) -> Term:
    """The best of a few unknown places, and of those that the link names. Any set that is searched will do."""
    body, limits, *rest = node.args
    name = limits.args[0]
    body = node._replace(args=(body, *rest)) if rest else body
    e.gaps.add(Gap("set", f"the notes do not give the values of {latex(name)}"))
    shape, label = e.variable(name).shape, latex(limits.args[-1]) if limits.args[-1].text == r"\in" else name.text
    axes = (Dim(size=3), *(dim for dim in shape if dim is not ONE))
    new = Tensor(name.text, axes, "positive" if _is_positive(limits.args[-1]) else "real")
    places = e.tensors.setdefault((label, -2), new)
    candidates = [Term("variable", (t.number(k),), shape, places) for k in (1, 2, 3)]
    candidates += map(e, _named_places(e, body, name))
    values = []
    for place in candidates:
        with e.binding({light(name): place}):
            values.append(e(body))
    if not all(value.is_scalar for value in values):
        raise Misfit(f"{node.text} needs a scalar")
    return t.extreme(node.text, *values)


def _unprimed(name: Node) -> Node:
    return name.args[0]._replace(text=name.args[0].text + "^{'}") if name.text == "'" else name


def _check_written_out(e: Elaborator, objective: Term, variables: set[str]) -> None:
    """A loss that is only named, as in `RSS + \\lambda \\|w\\|^2`, must not pass for a constant."""
    for name in (inner.data.name for inner in objective.walk() if inner.op == "variable"):
        depends = name not in ("y", "Y", "t") and any(
            variables & free_names(d.body) for d in e.context.definitions.get(name, ())
        )
        unknown = is_loss(name) and not ((name, 0) in e.context.declarations or variables.isdisjoint(PARAMETERS))
        if name not in variables and (depends or unknown):
            raise Unchecked(f"cannot tell how {name} depends on {min(variables)}")


def _unknown(e: Elaborator, name: Node) -> Term:
    """The w of `\\min_w` is all the w_j, if only those are written."""
    written = [node for node in e.nodes if node[:3] == name[:3]]
    values = (tensor for (text, count), tensor in e.tensors.items() if count == 1 and text.startswith(f"{name.text}("))
    if function := next(values, None):  # or all the values h(x_i) of a function
        return Term("variable", (), (function.axes[0], ONE), function)
    entries = e.tensors.get((name.text, 1))
    if entries and not name.args and len(written) == sum(n.kind == "range" and n.args[0] in written for n in e.nodes):
        return Term("variable", (), (entries.axes[0], ONE), entries)
    whole = e.variable(name)
    if entries and whole.is_scalar and not name.args:
        raise Misfit(f"{name.text} has entries, so it is no scalar")
    return whole


def _is_positive(condition: Node) -> bool:
    return condition.text in (">", r"\ge") and condition.args[1] == number(0)


def _class(e: Elaborator, name: Node) -> Term:
    """The k of `\\arg\\max_k \\pi_k`: an unknown that serves as an index."""
    return Term("variable", data=e.tensors.setdefault((name.text, -1), Tensor(name.text, domain="count")))
