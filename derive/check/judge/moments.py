"""A mean or a variance as a sum or an integral, where the density is known."""

from dataclasses import replace

from derive.check.judge.links import Link, Restated
from derive.check.meaning import distributions
from derive.check.meaning.context import Context, is_moment_name
from derive.check.meaning.habits import letter
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node, bare, free_names, symbol


def is_moment(node: Node) -> bool:
    return node.text in ("Var", "Cov") or (node.kind == "call" and is_moment_name(node))


def is_expectation(node: Node) -> bool:
    """As `E[X]` is, and `V[X]` is not."""
    return node.kind == "call" and is_moment_name(node) and "E" in letter(node.args[0].text)


def under_density(moment: Node, density: Node, whole: Node) -> Node | None:
    """`whole`: a sum or an integral over the variable, whose sign and range are taken."""
    x = whole.args[1].args[0]
    first, *others = moment.args[moment.kind == "call" :]
    value = first.replaced(lambda node: x if node[:3] == ("symbol", x.text.upper(), ()) else None)
    if any(other[:2] != ("given", ";") for other in others) or any(map(is_moment, value.walk())):
        return None
    if x.text not in free_names(value):
        return None

    def mean(of: Node) -> Node:
        return Node("group", "(", (whole._replace(args=(filled(r"p \cdot v", p=density, v=of), whole.args[1])),))

    if is_expectation(moment):
        return mean(value)
    square = "a a^T" if moment.text == "Cov" else r"a \cdot a"
    return filled("(s - m)", s=mean(filled(square, a=value)), m=filled(square, a=mean(value)))


def by_distribution(link: Link, context: Context) -> Restated | None:
    """Each moment must be of one scalar, whose law is stated."""
    moments = [node for node in link.nodes() if is_moment(node)]
    names = set().union(*map(free_names, moments))
    laws = [drawn for name, drawn in context.drawn.items() if name in names and not drawn.variable.args]
    if len(laws) != 1 or laws[0].place.passage != context.place.passage or laws[0].variable.bold:
        return None
    x, value = laws[0].variable, symbol("x_{drawn}")
    if not (found := distributions.over_its_values(laws[0].law, value)):
        return None
    written = {moment: under_density(moment.replaced({x: value}.get), found.args[0], found) for moment in moments}
    if not all(written.values()):
        return None
    left, right = (bare(side.replaced(written.get)) for side in (link.left, link.right))
    return Restated(replace(link, left=left, right=right), f"the means are taken over the values of {x.text}")
