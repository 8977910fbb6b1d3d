"""The mean and the covariance of one block of a Gaussian, given the other."""

import re
from dataclasses import replace

from derive.check.judge.links import Link, Restated
from derive.check.judge.moments import is_expectation
from derive.check.meaning.context import Context
from derive.check.meaning.habits import block, letter
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node, latex, without_bar

_GIVEN = re.compile(r"(\\mu|\\Sigma)_(\w)\|(\w)|(\\mu|\\Sigma)_\|(\w)_(\w)")
# By whether the mean is asked for, and whether the blocks are those of the precision.
_FORMULAS = {
    (True, False): r"\mu_{a} + M_{ab} M_{bb}^{-1} (x - \mu_{b})",
    (False, False): "M_{aa} - M_{ab} M_{bb}^{-1} M_{ba}",
    (True, True): r"\mu_{a} - M_{aa}^{-1} M_{ab} (x - \mu_{b})",
    (False, True): "M_{aa}^{-1}",
}


def _spelt(node: Node) -> str:
    return re.sub(r"\\boldsymbol|[{} ]", "", latex(node).replace(r"\mid", "|"))


def _label(node: Node) -> str:
    return _spelt(node).partition("_")[2]


def _asked(left: Node) -> tuple[bool, str, str] | None:
    """Whether it is a mean, and the labels of the two blocks: in `\\mu_{a|b}`, `E[x_a | x_b]` or the like."""
    if found := _GIVEN.fullmatch(_spelt(left)):
        return letter(left.text) == r"\mu", found[2] or found[6], found[3] or found[5]
    is_mean = is_expectation(left)
    arguments = left.args[is_mean:] if is_mean or left.text in ("Var", "Cov") else ()
    if [argument.kind for argument in arguments] != ["symbol", "given"]:
        return None
    a, b = (_label(without_bar(argument)) for argument in arguments)
    return (is_mean, a, b) if a.isalnum() and b.isalnum() and len(a + b) == 2 else None


def by_conditioning(link: Link, context: Context) -> Restated | None:
    matrices = {letter(node.text) for node in link.right.walk() if node.kind == "symbol" and block(node)}
    if link.relation != "=" or len(matrices) != 1 or not (asked := _asked(link.left)):
        return None
    (is_mean, a, b), matrix = asked, matrices.pop()
    given = (node for node in link.right.walk() if node.kind == "symbol" and _label(node) == b)
    x = next((node for node in given if letter(node.text) != r"\mu"), None)
    if (is_mean and not x) or a == b or "normal" not in context.far_cues:
        return None
    formula = _FORMULAS[is_mean, matrix in (r"\Lambda", r"\Omega")].replace("M", matrix)
    formula = re.sub(r"(?<=_\{)[ab]+", lambda label: label[0].translate({ord("a"): a, ord("b"): b}), formula)
    left = filled(formula, x=x) if x else filled(formula)
    return Restated(replace(link, left=left, head=link.left), "the blocks are jointly Gaussian")
