"""A mean under a named density, as the sum or the integral that it stands for."""

import re
from contextlib import suppress
from dataclasses import replace

from derive.check.judge import divergences
from derive.check.judge.links import Link, Restated
from derive.check.judge.unfolding import definitions_of, needed
from derive.check.meaning.context import Context, is_moment_name, is_probability_call
from derive.check.meaning.habits import letter
from derive.check.syntax.parser import parse
from derive.check.syntax.patterns import filled
from derive.check.syntax.survey import Survey
from derive.check.syntax.tokens import tokenise
from derive.check.syntax.tree import Node, bare, free_names, light, symbol
from derive.check.verdicts import Unchecked

_DENSITIES = (*"pPqQf", r"\mathbb{P}", r"\pi", r"\mu")


def _is_mean(node: Node) -> bool:
    return node.kind == "call" and is_moment_name(node) and "E" in letter(node.args[0].text)


def _subject(density: Node) -> Node | None:
    """The x of `p(x)`, `q(x | y)` or `P(X = x)`."""
    if density.kind != "call" or letter(density.args[0].text) not in _DENSITIES:
        return None
    subjects = [a.args[1] if a.text == "=" else a for a in density.args[1:] if a.kind != "given"]
    return subjects[0] if [subject.kind for subject in subjects] == ["symbol"] else None


def _label(mean: Node) -> tuple[Node | None, Node | None]:
    """The variable and the density, as far as a label such as `x \\sim q`, `q(x | y)` or `q` gives them."""
    name = mean.args[0]
    label = name.args[0] if name.args else None
    with suppress(Unchecked):
        if spelt := re.fullmatch(r".*?_\{(.*)\}", name.text):
            label = parse(tokenise(spelt[1].replace(r"\cdot", "z")), Survey())
    variable, label = label.args if label and label.text == r"\sim" else (None, label)
    if label and label.kind == "call":
        variable = variable or label.args[1]
    return variable, label if label and letter(_name(label).text) in _DENSITIES else None


def _name(density: Node) -> Node:
    return density.args[0] if density.kind == "call" else density


def _scored(tree: Node) -> set[Node]:
    """The densities whose logarithm is differentiated, as in a score or in Fisher's information."""
    slopes = (bare(node.args[0]) for node in tree.walk() if node.kind == "derivative")
    inside = (bare(node.args[0]) for node in slopes if node.text in ("log", "ln"))
    return {node for node in inside if is_probability_call(node) and _subject(node) and node.args[2:]}


def _normalised(density: Node) -> tuple[Node, Node]:
    """It integrates to 1 at every value of its parameters."""
    shape = filled(r"\exp(g)", g=density._replace(args=(symbol(r"\text{shape}"), *density.args[1:])))
    total = Node("big", r"\int", (shape, Node("range", "", density.args[1:2])))
    return density, Node("frac", "", (shape, total))


def _weight(mean: Node, link: Link, whole: Node | None) -> Node | None:
    """The density that the label names; or else the only one in the sum that is not a part of what is averaged."""
    variable, label = _label(mean)
    name = label and _name(label)
    running = whole.args[1].args[0] if whole else variable
    if not (name or whole) and len(scored := _scored(mean)) == 1:
        return scored.pop()
    calls = {node for node in (link.nodes() if name else whole.walk() if whole else ()) if _subject(node)}
    calls = {call for call in calls if not running or light(_subject(call) or call) == light(running)}
    found = {call for call in calls if call.args[0][:2] == name[:2]} if name else calls - {*mean.walk()}
    if label and name and not found and running:
        return Node("call", "", (name, running, *label.args[2:] * (label is not name)))
    return found.pop() if len(found) == 1 else None


def _written_out(mean: Node, link: Link, whole: Node | None) -> Node | None:
    weight = _weight(mean, link, whole)
    if not (weight and (x := _subject(weight))) or len(mean.args) > 2:
        return None
    capital = x._replace(text=x.text.upper())
    inside = mean.args[1].replaced(lambda node: x if node[:3] == capital[:3] else None)
    if x.text not in free_names(inside) or any(map(_is_mean, inside.walk())):
        return None
    sign, limits = (whole.text, whole.args[1]) if whole else (r"\int", Node("range", "", (x,)))
    body = Node("row", "", (weight, Node("group", "(", (inside,))))
    return Node("group", "(", (Node("big", sign, (body, limits)),))


def _runs_over_outcomes(node: Node) -> bool:
    """Whether it is a sum or an integral over the argument of a function, and not over the examples."""
    if node.text not in (r"\int", r"\sum") or len(node.args) != 2:
        return False
    arguments = [a for call in node.walk() if call.kind == "call" for a in call.args[1:]]
    return node.args[1].args[0] in [*arguments, *(a.args[1] for a in arguments if a.text == "=")]


def _with_bounds_written_out(link: Link, context: Context) -> Link:
    """The ELBO or the like, where the notes have defined it as a mean."""
    if not any(divergences.is_information(node, context) for node in link.nodes()):
        return link
    known = needed((link.left, link.right), context)
    bodies = {d.head: Node("group", "(", (d.body,)) for d in known if any(map(_is_mean, d.body.walk()))}
    return replace(link, left=link.left.replaced(bodies.get), right=link.right.replaced(bodies.get))


def as_integral(link: Link, context: Context) -> Restated | None:
    link = _with_bounds_written_out(link, context)
    means = [node for node in link.nodes() if _is_mean(node)]
    measures = [node for node in link.nodes() if divergences.is_information(node, context)]
    if not (means or measures):
        return None
    bodies = [node for d in needed((link.left, link.right), context) for node in d.body.walk()]
    whole = next(filter(_runs_over_outcomes, link.nodes() + bodies * (not measures)), None)
    written = {mean: _written_out(mean, link, whole) for mean in means}
    written |= {call: divergences.written_out(call, link, whole, context) for call in measures}
    if not all(written.values()):
        return None
    left, right = (bare(tree.replaced(written.get)) for tree in (link.left, link.right))
    if not (measures or whole):
        scored = (node for mean in means for node in _scored(mean) if not definitions_of(node, context))
        densities = dict(map(_normalised, scored))
        left, right = left.replaced(densities.get), right.replaced(densities.get)
    reason = "each divergence or entropy has its usual meaning" if measures else "each mean is taken under its density"
    return Restated(replace(link, left=left, right=right), reason)
