"""The readings of a link that fit, the most natural first."""

import heapq
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from derive.check.meaning import independence, laws
from derive.check.meaning import terms as t
from derive.check.meaning.elaborate import MOST_NODES, Elaborator, is_zero
from derive.check.meaning.excuses import assume
from derive.check.meaning.habits import LAST_RESORT, letter
from derive.check.meaning.outline import Outline
from derive.check.meaning.shapes import is_column, is_matrix, is_row, shape_name
from derive.check.meaning.symbols import Choices, Setting
from derive.check.meaning.terms import Misfit, Term, UnequalSides
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node
from derive.check.verdicts import Unchecked

MOST_ATTEMPTS = 80
MOST_WORK = 300_000
SLACK = 2  # readings that cost more than the best by over this much do not count as fitting
AS_NATURAL = 0.5  # a reading that costs at most this much more than the best one may confirm a link

Equation = tuple[Node, Node]


@dataclass
class Reading:
    left: Term
    right: Term
    premises: list[tuple[Term, Term]]
    cost: float
    symbols: Elaborator


def matched_sides(e: Elaborator, equation: Equation, left: Term, right: Term) -> tuple[Term, Term]:
    """The terms of an equation's sides, with their shapes made to agree."""
    if not (is_zero(equation[0]) or is_zero(equation[1]) or "argmin" in (left.op, right.op)):
        listed = any(side.kind == "group" and len(side.args) > 1 for side in equation)
        if listed and is_row(left) != is_row(right) and is_column(left) != is_column(right):
            right = t.transpose(right)
        if not (e.dims.merge(left.shape[0], right.shape[0]) and e.dims.merge(left.shape[1], right.shape[1])):
            shapes = shape_name(left.shape), shape_name(right.shape)
            raise UnequalSides("the left side is {}, but the right side is {}".format(*shapes))
    return left, right


def _orthonormal(e: Elaborator, premise: Equation) -> bool:
    """Build `U^T U = I` into U, and say whether that was done. A search for such a matrix would take too long."""
    product, identity = premise
    if product.kind != "row" or letter(identity.text) != "I" or product.args[-1].kind != "symbol":
        return False
    if product.args != (Node("postfix", r"\top", product.args[-1:]), product.args[-1]):
        return False
    matrix = e(product.args[-1])
    if matrix.op != "variable" or matrix.args or not is_matrix(matrix) or matrix.data.structure:
        return False
    matrix.data.structure = "orthogonal"
    return True


def _before_last(e: Elaborator) -> Iterator[Term]:
    """Where sums stop at `K - 1` and the class K is written apart, a free index is one of the other classes."""
    lasts = {index for node in e.nodes if node.kind == "symbol" for index in node.args if index.text in e.sizes}
    for last in sorted(last for last in lasts if filled("a - 1", a=last) in e.outline.ends):
        size = e.dims.of(last.text)
        for index in (index for index in e.free.values() if index.dim.root is size.root):
            e.assume(f"{index.name} < {last.text}")
            yield t.compare("<", t.at(index), Term("size", data=size))


def _read(
    link: Equation, premises: Sequence[Equation], setting: Setting, choices: Choices, outline: Outline
) -> Reading:
    if setting.context.work > MOST_WORK:
        raise Unchecked(f"deciding it takes more than {MOST_WORK:,} operations")
    e = Elaborator(setting, choices, outline)
    if not setting.sealed:
        e.chance.laws, premises = laws.stated(e, premises)
    try:
        left, right = matched_sides(e, link, *map(e, link))
        conditions = [matched_sides(e, premise, *map(e, premise)) for premise in premises]
        conditions = [c for c, premise in zip(conditions, premises, strict=True) if not _orthonormal(e, premise)]
    finally:
        setting.context.work += 6 * (MOST_NODES - e.budget)
    if choices.made.get("gradients are rows") and choices.made.get("Jacobian") is False:
        raise Misfit("gradients that are rows go with a Jacobian that has a row for each output")
    for mask in _before_last(e):
        left, right = t.times(mask, left), t.times(mask, right)
    independence.check(e, (left, right))
    assume(e)
    terms = [left, right, *(side for condition in conditions for side in condition)]
    e.settle_sizes(terms)
    if conditions:
        e.narrow_indices(terms)
    if is_matrix(left) and not e.style.linear and e.style.capitals < 2:
        choices.penalty += 1
    return Reading(left, right, conditions, choices.cost, e)


def readings(
    link: Equation, premises: Sequence[Equation], setting: Setting, attempts: int = MOST_ATTEMPTS
) -> Iterator[Reading]:
    """A cheapest-first search. If no reading fits, it raises the misfit of the most natural one."""
    outline = Outline(
        [*link, *(side for premise in premises for side in premise)], setting.definitions, setting.context
    )
    order = count()
    queue: list[tuple[float, int, dict[Hashable, Any] | Reading]] = [(0, next(order), dict(setting.like or {}))]
    best, misfit, is_natural = None, None, False  # whether the most natural choices fit
    while queue and (best is None or queue[0][0] <= best + SLACK):
        cost, _, item = heapq.heappop(queue)
        if best is None and misfit and cost >= LAST_RESORT and not is_natural:
            break
        if isinstance(item, Reading):
            best = cost if best is None else best
            yield item
        elif (attempts := attempts - 1) >= 0:
            choices = Choices(item)
            try:
                reading = _read(link, premises, setting, choices, outline)
                is_natural = is_natural or not item
                heapq.heappush(queue, (reading.cost, next(order), reading))
            except Misfit as error:
                misfit = misfit or error
            except Unchecked:
                if best is None or cost <= best + AS_NATURAL or setting.context.work > MOST_WORK:
                    raise
            fixed = dict(item)
            for question, taken in choices.made.items():
                if question not in item:
                    for option, extra in choices.costs[question].items():
                        if option != taken:
                            heapq.heappush(queue, (cost + extra, next(order), fixed | {question: option}))
                    fixed[question] = taken
    if best is None and misfit:
        raise misfit
