"""Kinds of link that rest on a fact in words more often than they are wrong. Only a repair refutes one."""

from collections.abc import Callable

from derive.check.judge.links import Link, averaged, is_name, is_numeric
from derive.check.judge.unfolding import definitions_of, needed
from derive.check.meaning.context import Context, head_name, is_probability_call
from derive.check.syntax.tree import factors, free_names, is_numbered, terms

_ARBITRARY = (*"fghT", r"\theta", r"\phi")


def _mixes_sets(link: Link, context: Context) -> bool:
    """Whether one sum runs over a named set, and another over something else. Words say how the two are related."""
    sides = (link.left, link.right)
    trees = (*sides, *(definition.body for definition in needed(sides, context, everything=True)))
    ranges = [node.args for tree in trees for node in tree.walk() if node.kind == "range"]
    sets = {(index, ends[0].args[1] if ends and ends[0].text == r"\in" else None) for index, *ends in ranges}
    subsets = {name for _, name in sets if name}
    outer = {index for name in subsets for index in name.args}  # the j of I_j runs over the sets themselves
    return len({name for index, name in sets if index not in outer}) > 1


def _is_pythagorean(link: Link, context: Context) -> bool:
    return "perpendicular" in context.near_cues and sum(node.kind == "norm" for node in link.nodes()) > 2


def _is_functional_equation(link: Link, context: Context) -> bool:
    """As `f(a x) = a f(x)` is, of an f that no formula defines."""
    left = link.left
    if left.kind != "call" or left.args[0].text not in _ARBITRARY or definitions_of(left, context):
        return False
    again = any(node.kind == "call" and node.args[0] == left.args[0] for node in link.right.walk())
    return again and link.relation == "=" and not (link.is_later or is_name(left))


def _is_all_words(link: Link, context: Context) -> bool:
    names = [node.text for node in link.nodes() if node.kind == "symbol"]
    has_call = any(node.kind == "call" for node in link.nodes())
    return has_call and not is_numeric(link.right) and all(name.startswith(r"\text") for name in names)


def _names_a_moment(link: Link, context: Context) -> bool:
    """As `Var(X) = \\lambda` does; or it is a moment of a variable that no formula has mentioned."""
    subject = averaged(link.left)
    if not (subject or is_probability_call(link.left)) or link.relation != "=":
        return False
    if subject and (head_name(subject) in context.drawn or definitions_of(subject, context)):
        return False
    is_stranger = subject and head_name(subject) not in free_names(link.right)
    return link.right.kind == "symbol" or bool(is_stranger and any(map(averaged, link.right.walk())))


def _uses_independence(link: Link, context: Context) -> bool:
    """A probability of outcomes is split into factors, or one factor is given its value."""
    calls = [node for node in link.nodes() if is_probability_call(node)]
    are_outcomes = bool(calls) and all(argument.text == "=" for call in calls for argument in call.args[1:])
    parts = factors(link.right)
    variables = {head_name(argument) for call in calls for argument in call.args[1:]}
    is_split = len(parts) > 1 and all(part in calls or is_numeric(part) for part in parts)
    return are_outcomes and is_split and len(variables) > 1


def _has_unstarted_recursion(link: Link, context: Context) -> bool:
    known = needed((link.left, link.right), context, everything=True)
    is_closed_form = is_name(link.left) and any(d.is_recursive for d in known)
    return is_closed_form and not any(is_numbered(d.head) for d in known)


def _names_a_total(link: Link, context: Context) -> bool:
    """As `n_{1k} + n_{2k} = n_k` does."""
    parts, total = terms(link.left), link.right
    are_parts = all(part[:2] == total[:2] and len(part.args) > len(total.args) for part in parts)
    return total.kind == "symbol" and bool(parts) and are_parts


def _uses_a_symmetric_law(link: Link, context: Context) -> bool:
    return "symmetric law" in context.near_cues and any(map(averaged, link.nodes()))


_KINDS: dict[str, Callable[[Link, Context], bool]] = {
    "it is not clear how the sets are related": _mixes_sets,
    "the words may make the vectors perpendicular": _is_pythagorean,
    "it may state a property of the function": _is_functional_equation,
    "it is a formula in words": _is_all_words,
    "it may rest on a distribution that is given in words": _names_a_moment,
    "it may rest on the symmetry of a distribution": _uses_a_symmetric_law,
    "the outcomes may be independent": _uses_independence,
    "the recursion's start is not given": _has_unstarted_recursion,
    "it may name a total": _names_a_total,
}


def could_be_said_in_words(link: Link, context: Context) -> str:
    return next((why for why, applies in _KINDS.items() if applies(link, context)), "")
