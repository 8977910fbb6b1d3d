"""The estimates that the words name: least squares, ridge, and the slope of a fitted line."""

import re
from dataclasses import replace

from derive.check.judge.links import Link, Restated
from derive.check.meaning.context import Context
from derive.check.meaning.habits import PARAMETERS, is_capital, letter
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node, bare, factors, free_names, is_reciprocal, light, number, symbol

_NAMED = re.compile(r"least.squares|\b(ols|ls|ridge|normal equations?)\b")
_WEIGHTED = re.compile(r"weighted|generali[sz]ed|constrain")
_PENALISED = re.compile(r"ridge|regulari[sz]|penal")
_SLOPE = r"\frac{\sum_i (x_i - \bar x) (y_i - \bar y)}{\sum_i (x_i - \bar x)^2}"


def _is_named(link: Link, is_penalised: bool = False) -> bool:
    name = link.left
    words = f"{link.sentence} {re.sub('[_^{}]', ' ', name.text.lower())}"
    is_weight = name.kind == "symbol" and letter(name.text) in PARAMETERS and link.relation == "="
    is_other = _WEIGHTED.search(words) or (_PENALISED.search(words) and not is_penalised)
    return is_weight and bool(_NAMED.search(words)) and not is_other


def _has_columns(right: Node, design: Node) -> bool:
    """Whether the examples are columns. The Gram matrix shows it, and shows the reverse in the dual form."""
    turned = Node("postfix", r"\top", (design,))
    is_dual = factors(right)[0] in (design, turned)
    inverted = [node for power in right.walk() if is_reciprocal(power) for node in power.walk()]
    return is_dual != any(node.kind == "row" and node.args == (design, turned) for node in inverted)


def by_normal_equations(link: Link, context: Context) -> Restated | None:
    """A scale on the penalty is the author's choice, so a formula with any other number is left alone."""
    right = link.right
    is_penalised = any(node.text == r"\lambda" for node in right.walk())
    if not _is_named(link, is_penalised) or link.left.args or not any(map(is_reciprocal, right.walk())):
        return None
    symbols = {node for node in right.walk() if node.kind == "symbol" and letter(node.text) != "I"}
    sizes = {index for node in right.walk() if node.text == "I" for index in node.args}
    targets = {node for node in symbols if node.text in ("y", "Y", "t")}
    penalties = {node for node in symbols if node.text == r"\lambda"}
    designs = symbols - targets - penalties - sizes
    is_plain = all(node == number(1) for node in right.walk() if node.kind == "number")
    if not (len(designs) == len(targets) == 1 and is_plain) or any(node.args for node in symbols):
        return None
    (design,), (target,) = designs, targets
    if not is_capital(design.text) or any(node.kind == "frac" for node in right.walk()):
        return None
    has_columns = _has_columns(right, design)
    if "by columns" in context.near_cues and not has_columns:
        return None
    rows = filled("(A^T)", A=design) if has_columns else design
    left = filled(r"(A^T A + \lambda I)^{-1} A^T y" if penalties else "(A^T A)^{-1} A^T y", A=rows, y=target)
    reason = "the estimate solves the normal equations"
    return Restated(replace(link, left=left, head=link.left), reason, is_one_of_several=is_penalised)


def by_slope(link: Link, context: Context) -> Restated | None:
    """Of a line with an intercept, as the means in its formula show."""
    is_slope = _is_named(link) and link.left.args == (number(1),)
    has_letters = {r"\bar x", "x", "y"} <= free_names(link.right) <= {r"\bar x", r"\bar y", *"xynN"}
    if not (is_slope and has_letters and bare(link.right).kind == "frac"):
        return None
    index = next((node.args[0] for node in link.right.walk() if node.kind == "range"), symbol("i"))
    left = filled(_SLOPE).replaced({symbol("i"): light(index)}.get)
    return Restated(replace(link, left=left, head=link.left), "the line is fitted by least squares")
