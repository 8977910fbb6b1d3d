"""The second parameter of `N(m, s)` is a variance, unless the words call it a precision or a deviation."""

import re

from derive.check.meaning.distributions import is_normal, is_normal_density
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node

_KIND = r"(?P<kind>precision|standard deviation)"
_NAME = r"(?P<name>\\?[A-Za-z]+|[\d.]*\d)"
_NAMINGS = (
    re.compile(rf"{_KIND}( matrix)?( of)? (\$|(?=\d)){_NAME}(\$|(?<=\d))"),
    re.compile(rf"\${_NAME}\$ (is|denotes) (the|its|a)( \w+)? {_KIND}"),
)
_CONVENTION = re.compile(rf"(second (argument|parameter)[^.]{{0,30}} is|parametri[sz]ed by) (the|its|a) {_KIND}")
_ANY = ""


def stated_spreads(passage: str) -> dict[str, str]:
    """What kind of spread each name is. Formulas stand between dollar signs."""
    kinds = {found["name"]: found["kind"] for naming in _NAMINGS for found in naming.finditer(passage)}
    for name, kind in list(kinds.items()):
        if kind == "precision" and re.search(rf"N\}}?\([^$]*, ?{re.escape(name)}\)", passage):
            kinds[_ANY] = kind  # one such use shows how the author writes them all
    convention = _CONVENTION.search(passage)
    return kinds | {_ANY: convention["kind"]} if convention else kinds


def with_variance(law: Node, spreads: dict[str, str]) -> Node:
    """The law as it is usually written."""
    if not is_normal(law) or (spread := law.args[2]).kind not in ("symbol", "number"):
        return law
    kind = spreads.get(spread.text) or (spread.text != r"\Sigma" and spreads.get(_ANY))
    variance = filled("s^{-1}" if kind == "precision" else "s^2", s=spread)
    return law._replace(args=(*law.args[:2], variance)) if kind else law


def has_other_spread(node: Node, spreads: dict[str, str]) -> bool:
    """Whether it is a density such as `N(x | m, s)`, whose s the words make something other than a variance."""
    return is_normal_density(node) and (_ANY in spreads or node.args[-1].text in spreads)
