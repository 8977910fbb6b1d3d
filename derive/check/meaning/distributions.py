"""The mean and the variance of the usual distributions."""

import re

from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node, bare, number, symbol

NORMAL = r"^N$|\{N\}|Normal|Gauss"
UNIFORM = r"^U$|\{U\}|Unif"
# By name and count of parameters, which are a and b. Books differ on the exponential and the gamma.
_MOMENTS = {
    (NORMAL, 2): ("a", "b"),
    ("Bern", 1): ("a", r"a \cdot (1 - a)"),
    ("Bin", 2): ("a b", r"a b \cdot (1 - b)"),
    ("Pois", 1): ("a", "a"),
    (UNIFORM, 2): (r"\frac{a + b}{2}", r"\frac{(b - a)^2}{12}"),
    ("Beta", 2): (r"\frac{a}{a + b}", r"\frac{a b}{(a + b)^2 (a + b + 1)}"),
    ("Laplace", 2): ("a", "2 b^2"),
}
_DENSITIES = {NORMAL: r"\mathcal{N}", "Bern": r"\text{Bern}", "Bin": r"\text{Bin}", "Pois": r"\text{Poisson}"}
_DENSITIES |= {"Beta": r"\text{Beta}"}


def moments(law: Node) -> tuple[Node, Node] | None:
    for (name, count), (mean, variance) in _MOMENTS.items():
        if law.kind == "call" and len(law.args) == 1 + count and re.search(name, law.args[0].text):
            parameters = dict(zip("ab", law.args[1:], strict=False))
            return filled(mean, **parameters), filled(variance, **parameters)
    return None


def is_normal(law: Node) -> bool:
    return law.kind == "call" and len(law.args) == 3 and bool(re.search(NORMAL, law.args[0].text))


def density(law: Node, x: Node) -> Node | None:
    """The `\\sigma` of `N(0, \\sigma)` may be a variance or a deviation, so that has none."""
    name = next((name for pattern, name in _DENSITIES.items() if re.search(pattern, law.args[0].text)), None)
    if not (name and moments(law)) or law.args[-1].text in (r"\sigma", "s"):
        return None
    return Node("call", "", (symbol(name), x, *law.args[1:]))


def is_normal_density(node: Node) -> bool:
    """As `N(x | m, S)` is."""
    return is_normal(node._replace(args=node.args[:1] + node.args[2:]))


def over_its_values(law: Node, x: Node) -> Node | None:
    """The sum or the integral of the density, which is 1."""
    if not moments(law):
        return None
    name, parameters = law.args[0].text, law.args[1:]
    if re.search(UNIFORM, name):
        height = filled(r"\frac{1}{b - a}", a=parameters[0], b=parameters[1])
        return Node("big", r"\int", (height, Node("range", "", (x, *parameters))))
    if not (body := density(law, x)):
        return None
    last = {"Bern": number(1), "Bin": parameters[0], "Pois": symbol(r"\infty"), "Beta": number(1)}
    ends = next(((number(0), end) for kind, end in last.items() if kind in name), ())
    return Node("big", r"\sum" if ends and "Beta" not in name else r"\int", (body, Node("range", "", (x, *ends))))


def _cells(node: Node) -> list[Node]:
    node = bare(node)
    return [cell for row in node.args for cell in row.args] if node.kind == "matrix" else []


def in_turn(pair: Node, law: Node) -> list[tuple[Node, Node]]:
    """Of two vectors that are jointly normal: the law of the first, and that of the second given the first."""
    name, mean, spread = law.args
    names, means, blocks = _cells(pair), _cells(mean) or [mean] * 2, _cells(spread)
    are_names = len({node.text for node in names if node.kind == "symbol"}) == len(names) == 2
    is_pair = are_names and (len(means), len(blocks)) == (2, 4)
    if not is_pair or not (_cells(mean) or bare(mean).text == "0"):
        return []
    parts = dict(zip("xmnABCD", (names[0], *means, *blocks), strict=True))
    given = (filled("n + C A^{-1} (x - m)", **parts), filled("D - C A^{-1} B", **parts))
    return [(names[0], law._replace(args=(name, means[0], blocks[0]))), (names[1], law._replace(args=(name, *given)))]
