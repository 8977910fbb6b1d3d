"""Figures of speech: links that fail as they are read, but that authors do not mean to be read so."""

import re
from collections.abc import Callable
from itertools import pairwise

from derive.check.judge.asymptotes import remainder
from derive.check.judge.forms import may_be_a_call
from derive.check.judge.links import Link, averaged, is_literal, is_operation, unknowns
from derive.check.judge.memory import is_variance
from derive.check.meaning.elaborate import is_zero
from derive.check.meaning.habits import is_capital, letter
from derive.check.syntax.tree import Node, bare, factors, free_names, is_numbered, latex, number, symbol, terms

_SCALE = re.compile(r"\s*(\\?%|([mkb]|[kmgt]i?b|million|billion|thousand|per ?cent)\b)")
_IMPOSED = re.compile(r"\b(a constraint on|(suppose|assume) [^.]*, (that is|i\.e\.))[\s:,]*$")
_INTERVAL = re.compile(r"\b(ci|interval)\b[^.]*$")


def _has_order_of_growth(link: Link) -> bool:
    applied = [node.args[0] for node in link.nodes() if node.kind == "call"]
    applied += [a for n in link.nodes() if n.kind == "row" for a, b in pairwise(n.args) if b.text == "("]
    return not remainder(link.right) and any(letter(n.text) in ("O", r"\mathcal{O}") and not n.args for n in applied)


def _is_point(node: Node) -> bool:
    return node.kind == "group" and all(inner.kind in ("symbol", "number") for inner in node.args)


def _has_point_after_derivative(link: Link) -> bool:
    return any(n.kind == "row" and n.args[0].kind == "derivative" and _is_point(n.args[1]) for n in link.nodes())


def _has_angle(link: Link) -> bool:
    return any(node.text == "cos" and bare(node.args[0]).text == r"\langle" for node in link.nodes() if node.args)


def _is_scaled_in_words(link: Link) -> bool:
    return is_literal(link.right) and bool(_SCALE.match(link.remarks))


def _has_sum_without_index(link: Link) -> bool:
    """As `\\sum_i y - (1 - y)` is, where no term shows an i."""
    nodes = link.nodes()
    lasts = (factors(term)[-1] for node in nodes for term in terms(node)[:-1])
    ranges = [node.args[0] for node in nodes if node.kind == "range"]
    indices = (last.args[1].args[0] for last in lasts if last.text == r"\sum")
    return any(nodes.count(index) == ranges.count(index) for index in indices)


def _without_numbers(side: Node) -> Node:
    return side.replaced(lambda node: number(0) if node.kind == "number" else None)


def _ties_two_members(link: Link) -> bool:
    """As `D_2(7) = D_2(8)` and `E[g_1] = E[g_2]` do."""
    is_member = averaged(link.left) or (link.left.kind == "call" and is_numbered(link.left.args[0]))
    return link.relation == "=" and bool(is_member) and _without_numbers(link.left) == _without_numbers(link.right)


def _is_starting_value(link: Link) -> bool:
    """As `\\lambda(0) = \\lambda` is."""
    return may_be_a_call(link.left) and is_zero(link.left.args[1]) and link.left.args[0] in link.right.walk()


def _is_prior(link: Link) -> bool:
    """As `\\sigma^2 \\propto 1 / \\sigma^2` is."""
    is_proportion = link.relation == r"\propto" and not link.is_later
    return is_proportion and is_variance(link.left) and unknowns(link.right) == unknowns(link.left)


def _may_be_a_gradient(link: Link) -> bool:
    """Notes on backpropagation write `dW` for the derivative of the loss by W."""
    first = link.head or link.left
    return first[:2] == ("function", "d") and letter(first.args[0].text) in (*"WwbZzAahXx", r"\theta")


def _may_be_an_error_function(link: Link) -> bool:
    """As `E(a) = a^T K a` and `E(0) = 2^2 + 1` are."""
    left = link.left
    if left.kind != "call" or left.args[0].text != "E" or link.is_later or is_operation(link.right):
        return False
    return is_literal(left.args[1]) or (left.args[1].bold and left.args[1] in link.right.walk())


def _shows_a_new_value(link: Link) -> bool:
    """As `R^2 = (-0.97)^2` does."""
    left, right = link.left, link.right
    are_powers = left.kind == right.kind == "power" and left.args[1] == right.args[1] and not link.is_later
    return are_powers and left.args[0].kind == "symbol" and is_literal(right.args[0])


def _has_generic_entry(link: Link) -> bool:
    """As `A = (a_{ij})` and `\\nabla y = (\\partial y / \\partial x_i)` have."""
    left, right = (free_names(side) & {*"ij"} for side in (link.left, link.right))
    return link.right.kind == "group" and len(link.right.args) == 1 and bool(right) and not left


def _states_a_layout(link: Link) -> bool:
    """As `\\nabla_x y = (\\partial y / \\partial x)^T` does."""
    inside = bare(link.right.args[0]) if link.right.text == r"\top" else link.right
    is_gradient = link.left[:2] == ("derivative", r"\nabla") and inside is not link.right
    return is_gradient and all(factor.kind == "derivative" for factor in factors(inside))


def _absorbs_constants(link: Link) -> bool:
    """As `c + \\log 2 + f(w) = c + f(w)` does."""
    shared = {*terms(link.left)} & {*terms(link.right)} & {symbol("c"), symbol("C")}
    return link.is_later and any(link.nodes().count(constant) == 2 for constant in shared)


def _sums_repeated_indices(link: Link) -> bool:
    """As `X_{ab} w_b = X_{ac} w_c` does, by Einstein's convention."""
    left, right = (
        [c for n in side.walk() if n.kind == "symbol" for c in re.findall(r"_\{([a-e]{1,2})\}", latex(n))]
        for side in (link.left, link.right)
    )
    moved = {*"".join(left)} ^ {*"".join(right)}
    return any("".join(left + right).count(index) == 2 and len(max(left + right, key=len)) == 2 for index in moved)


def _finds_a_constant(link: Link) -> bool:
    """The notes write 0 for the derivative of a letter that they never define."""
    tops = [bare(node.args[0]) for node in link.left.walk() if node.kind == "derivative"]
    zeros = any(is_zero(term) for node in link.right.walk() for term in terms(node))
    return zeros and any(top.kind == "symbol" and letter(top.text) in ("y", "Y", "t") for top in tops)


def _is_primed_name(link: Link) -> bool:
    """As `P' = I - P` and `\\pi' \\ge \\pi` have."""
    name = link.left if link.left.text == "'" or link.left.kind != "symbol" else link.right
    if name[:2] != ("postfix", "'") or (name := name.args[0]).kind != "symbol":
        return False
    return name.bold or name.text not in (*"fghuvy", r"\sigma")


def _swaps_min_and_max(link: Link) -> bool:
    orders = ([node.text for node in side.walk() if node.kind == "big"][:2] for side in (link.left, link.right))
    return link.relation == "=" and sorted(orders) == [["max", "min"], ["min", "max"]]


def _is_first_of_its_roots(link: Link) -> bool:
    """As the 3 of `\\implies x = 3, 1` is."""
    is_root = link.left.kind == "symbol" and is_literal(link.right) and link.joint == "implies"
    return is_root and bool(re.match(r"\s*(or\b|-?\d)", link.remarks))


def _reduces_rows(link: Link) -> bool:
    return link.relation == r"\equiv" and bare(link.right).kind == "matrix"


def _is_acronym(link: Link) -> bool:
    """As the left side of `MASE = ...` is."""
    letters = link.left.args if link.left.kind == "row" else ()
    are_capitals = len(letters) > 2 and all(node.kind == "symbol" and is_capital(node.text) for node in letters)
    return are_capitals and not any(is_capital(name) for name in free_names(link.right) - {"N"})


def _joins_two_values(link: Link) -> bool:
    are_values = all(is_literal(side) or latex(side).startswith("10^") for side in (link.left, link.right))
    return link.joint == "loose" and are_values


def _has_worded_condition(link: Link) -> bool:
    """As `G(\\text{age} > 30)` has."""
    inside = [bare(factor) for factor in factors(link.left)[1:]]
    return any(node.kind == "relation" and node.args[0].text.startswith(r"\text") for node in inside)


def _has_total_derivative(link: Link) -> bool:
    """As `dV/dh = \\partial V / \\partial h + ...` has. The two signs are read alike."""
    return link.left.kind == "derivative" and link.left in map(bare, terms(link.right))


def _has_lag(link: Link) -> bool:
    """As `\\nabla_s X_t = X_t - X_{t-s}` has."""
    is_of_series = link.left.text == r"\nabla" and link.left.args[0].args == (symbol("t"),)
    lags = (index for node in link.right.walk() if node.kind == "symbol" for index in node.args)
    return is_of_series and link.left.args[0].kind == "symbol" and any(index.kind == "add" for index in lags)


def _is_contradiction(link: Link) -> bool:
    return not link.is_later and {latex(link.left), latex(link.right)} <= {"0", "1", "-1"}


_EVEN_IF_CLAIMED: dict[str, Callable[[Link], bool]] = {
    "it is about orders of growth": _has_order_of_growth,
    "the bracket after the derivative may say where it is taken": _has_point_after_derivative,
    "the brackets after the cosine may stand for an angle": _has_angle,
    "the words after it may scale the number": _is_scaled_in_words,
    "one derivative may be total and the other partial": _has_total_derivative,
}
_UNLESS_CLAIMED: dict[str, Callable[[Link], bool]] = {
    "it is not clear how far the sum reaches": _has_sum_without_index,
    "it may be a fact about the data": _ties_two_members,
    "the bracket may say where a function is taken": _is_starting_value,
    "it may give the prior of the variance": _is_prior,
    "the d may mark a derivative of the loss": _may_be_a_gradient,
    "the E may be an error function": _may_be_an_error_function,
    "the symbol may have a new value": _shows_a_new_value,
    "the brackets may hold a typical entry": _has_generic_entry,
    "it may say how derivatives are laid out": _states_a_layout,
    "the brackets may hold an interval": lambda link: len(link.right.args) == 2 and bool(_INTERVAL.search(link.lead)),
    "the dagger may stand for the adjugate": lambda link: any(node.text.endswith(r"\dagger}") for node in link.nodes()),
    "the constant may take in other terms": _absorbs_constants,
    "repeated indices may be summed": _sums_repeated_indices,
    "the labels may be constants": _finds_a_constant,
    "the prime may make a new name": _is_primed_name,
    "it may go on from the words before it": _joins_two_values,
    "it may rest on strong duality": _swaps_min_and_max,
    "it may be one of several solutions": _is_first_of_its_roots,
    "the matrices may be equivalent by row operations": _reduces_rows,
    "the capitals may be one name": _is_acronym,
    "the brackets may say which group is meant": _has_worded_condition,
    "the nabla may be a difference": _has_lag,
    "it may be an assumption or a constraint": lambda link: bool(_IMPOSED.search(link.lead)) and not link.is_later,
    "it may be one solution of many": lambda link: link.left.kind == "symbol" and "pinv" in link.latex,
    "it may name another constant": lambda link: link.left.text == r"\text{const}",
    "it may define a notation": lambda link: link.relation == r"\equiv" and not link.is_later,
    "it may be the contradiction that ends a proof": _is_contradiction,
}


def figure_of_speech(link: Link) -> str:
    """Why a link that fails may not be meant as it was read."""
    figures = _EVEN_IF_CLAIMED if link.mark else _EVEN_IF_CLAIMED | _UNLESS_CLAIMED
    return next((why for why, applies in figures.items() if applies(link)), "")
