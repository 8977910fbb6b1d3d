"""A KL divergence, an entropy or a cross-entropy of named distributions, as the sum or integral that it stands for."""

from collections.abc import Iterator
from dataclasses import replace

from derive.check.judge.links import Link
from derive.check.judge.unfolding import definitions_of
from derive.check.meaning import distributions
from derive.check.meaning.context import PROBABILITY, Context, is_probability
from derive.check.meaning.habits import letter
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node, free_names, symbol, without_bar

_NAMES = (*"pqPQ", r"\pi")


def _is_divergence(node: Node) -> bool:
    return node.kind == "call" and "KL" in node.args[0].text and len(node.args) == 3


def is_information(node: Node, context: Context) -> bool:
    if node.kind != "call" or _is_divergence(node):
        return _is_divergence(node)
    names = (argument.args[0] if argument.kind == "call" else argument for argument in node.args[1:])
    is_entropy = node.args[0].text in ("H", r"\mathbb{H}", r"\mathcal{H}") and "entropy" in context.far_cues
    return is_entropy and len(node.args) <= 3 and all(letter(name.text) in _NAMES for name in names)


def reversals(link: Link) -> Iterator[Link]:
    """The link with one divergence taken the other way round."""
    for call in filter(_is_divergence, link.right.walk()):
        name, first, second = call.args
        turned = call._replace(args=(name, without_bar(second), second._replace(args=(first,))))
        if second.kind == "given":
            yield replace(link, right=link.right.replaced({call: turned}.get))


def _as_written(name: Node, link: Link, context: Context) -> Node:
    """The `q(z)` that a bare q stands for, or the Gaussian that it has been defined as."""
    if name.kind != "symbol":
        return name
    known = context.definitions.get(PROBABILITY if is_probability(name.text) else name.text, [])
    calls = (node for node in (*link.nodes(), *(d.head for d in known[::-1])) if node.kind == "call")
    laws = (d.body for d in definitions_of(name, context) if d.head == name and distributions.is_normal(d.body))
    return next(laws, None) or next((call for call in calls if call.args[0] == name), name)


def _at(distribution: Node, x: Node) -> Node | None:
    if distributions.is_normal(distribution):
        return distributions.density(distribution, x)
    if distribution.kind == "symbol":
        return Node("call", "", (distribution, x)) if letter(distribution.text) in _NAMES else None
    subjects = [argument for argument in distribution.args[1:] if argument.kind != "given"]
    return distribution if distribution.kind == "call" and subjects == [x] else None


def written_out(call: Node, link: Link, whole: Node | None, context: Context) -> Node | None:
    """`whole`: a sum or an integral over outcomes that the link has, whose sign is then taken."""
    named = [_as_written(without_bar(argument), link, context) for argument in call.args[1:]]
    subjects = [node.args[1] for node in named if node.kind == "call" and not distributions.is_normal(node)]
    unused = (symbol(name) for name in "xzu" if name not in free_names(link.left) | free_names(link.right))
    x = next(iter(subjects), None) or (whole.args[1].args[0] if whole else next(unused, None))
    densities = [density for node in named if x and (density := _at(node, x))]
    if not x or x.kind != "symbol" or len(densities) < len(named):
        return None
    pattern = r"p \cdot \log(\frac{p}{q})" if _is_divergence(call) else r"(-p \cdot \log(q))"
    pattern = pattern.replace(r"\log", r"\log_2") if any(node.text == "log_" for node in link.nodes()) else pattern
    sign, limits = (whole.text, whole.args[1]) if whole else (r"\int", Node("range", "", (x,)))
    body = filled(pattern, p=densities[0], q=densities[-1])
    return Node("group", "(", (Node("big", sign, (body, limits)),))
