"""The labels below the signs of means. The tester has one joint distribution, so they must not name two."""

import re
from collections.abc import Iterable

from derive.check.meaning.context import is_moment_name
from derive.check.meaning.habits import are_apart
from derive.check.syntax.tree import Node, free_names, latex

_LAWS = (
    re.compile(r"_\{(?P<variable>.*?)\\sim ?(?P<law>.*)\}$"),
    re.compile(r"_\{(?P<law>[pqPQ](?![A-Za-z,])[^(]*)\(?(?P<variable>[^|)]*).*\}$"),
)
_MARKUP = {r"\text", r"\mathcal", r"\boldsymbol", r"\mid", r"\sim"}


def label(averager: Node) -> str:
    return latex(averager).partition("_")[2].removeprefix("{").removesuffix("}").strip()


def names_a_posterior(label: str) -> bool:
    return bool(re.search(r"^q|\||\\mid|\\sim(?! ?p)", label))


def has_two_laws(averagers: Iterable[Node]) -> bool:
    """Whether one variable is averaged under two distributions, as in `E_p` and `E_q`."""
    found = (law.search(latex(name)) for name in averagers for law in _LAWS)
    drawn = {(match["variable"], match["law"]) for match in found if match}
    return len(drawn) > len({variable for variable, _ in drawn})


def _have_other_densities(left: Node, right: Node) -> bool:
    """As with `E_{q(z | x)}` on one side, and `E_{q(z)}` on the other."""
    first, second = ({label for label in _written_labels(side) if "(" in label} for side in (left, right))
    return bool(first and second) and first.isdisjoint(second)


def _leaves_one_out(side: Node, other: Node) -> bool:
    """Whether a mean such as `E_x[x y]` leaves a variable that the other side averages over."""
    left_out = {name for name in _labels(other) - _labels(side) if name in {*"xyz"}}
    means = [node for node in side.walk() if node.kind == "call" and is_moment_name(node)]
    is_plain = len(means) == 1 and _labels(side) <= {*"xyz"} and bool(_labels(side))
    return is_plain and not left_out.isdisjoint(name.lower() for name in free_names(means[0]))


def average_differently(left: Node, right: Node) -> bool:
    is_partial = _leaves_one_out(left, right) or _leaves_one_out(right, left)
    return is_partial or _have_other_densities(left, right) or are_apart(_labels(left), _labels(right))


def _written_labels(side: Node) -> list[str]:
    names = (latex(node.args[0]) for node in side.walk() if node.kind == "call" and is_moment_name(node))
    return [name.partition("_")[2].replace(r"\mid ", "|") for name in names]


def _labels(side: Node) -> set[str]:
    """The letters and words below the signs of a side's means."""
    labels = " ".join(_written_labels(side)).lower()
    return set(re.findall(r"(?:\\[a-z]+|[a-z])(?: ?')?", labels)) - _MARKUP
