"""A density integrates to 1. That says what the Z of `f(x) / Z` is, or the A of an exponential family."""

from dataclasses import replace

from derive.check.judge.links import Link, Restated
from derive.check.judge.models import REACH, integral
from derive.check.judge.moments import is_moment, under_density
from derive.check.meaning.context import PROBABILITY, Context, Definition, head_name
from derive.check.meaning.habits import letter
from derive.check.syntax.tree import Node, bare, free_names, number

_LOG_PARTITIONS = ("A", "a", r"\psi", r"\Phi")


def _normaliser(density: Node, x: Node) -> tuple[Node, Node] | None:
    """Its name, and its value."""
    for node in density.walk():
        if node.kind in ("frac", "neg") and x.text not in free_names(name := bare(node.args[-1])):
            is_named = name.kind in ("symbol", "call") and list(density.walk()).count(name) == 1
            if is_named and node.kind == "frac" and letter(head_name(name)) == "Z":
                return name, integral(density.replaced({name: number(1)}.get), [x])
            if name.kind == "call" and is_named and node.kind == "neg" and head_name(name) in _LOG_PARTITIONS:
                return name, Node("function", "log", (integral(density.replaced({name: number(0)}.get), [x]),))
    return None


def _latest_density(context: Context) -> Definition | None:
    known = [d for name in (PROBABILITY, "f", r"p_{\theta}") for d in context.definitions.get(name, ())[-2:]]
    recent = [d for d in known if d.head.kind == "call" and context.place.paragraph - d.place.paragraph <= REACH]
    return max((d for d in recent if _normaliser(d.body, d.head.args[1])), key=lambda d: d.order, default=None)


def by_normalising(link: Link, context: Context) -> Restated | None:
    if link.relation != "=" or not (density := _latest_density(context)):
        return None
    x = density.head.args[1]
    if x.kind != "symbol" or not (found := _normaliser(density.body, x)):
        return None
    (name, value), moments = found, [node for node in link.nodes() if is_moment(node)]
    defined = context.definitions.get(head_name(name), [])
    sums = (node for d in defined[-1:] for node in d.body.walk() if node.text == r"\sum" and x in node.args[1].args)
    whole = next(sums, integral(density.body, [x]))
    written = {moment: under_density(moment, density.body, whole) for moment in moments}
    has_integral = any(node.text == r"\int" for node in link.nodes())
    if not (moments or (has_integral and not defined)) or not all(written.values()):
        return None
    left, right = (bare(side.replaced(written.get)) for side in (link.left, link.right))
    known = () if defined else ((name, value),)
    return Restated(replace(link, left=left, right=right), "the density integrates to 1", known)
