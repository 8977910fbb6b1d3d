"""Looks for one small edit that makes a failing link hold: a sign, a factor, a transpose or an order."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice

from derive.check.judge import edits
from derive.check.judge.doubts import strangers
from derive.check.judge.links import Link, is_name, is_operation, unknowns
from derive.check.judge.memory import ORDERS
from derive.check.judge.screen import screen
from derive.check.judge.trials import MIRRORED, Trial, fitting, is_careful, try_link
from derive.check.meaning.context import Context, is_probability_call
from derive.check.meaning.elaborate import is_zero
from derive.check.meaning.habits import is_capital, is_slack
from derive.check.meaning.style import has_primed_matrix
from derive.check.syntax.tree import Node, bare, is_reciprocal, symbol, unsigned, without_bar

MOST_EDITS = 100
LARGEST_LINK = 400  # nodes; each edit costs a trial of the whole link
TELLING_SIZE = 16  # nodes; no edit makes a link as long as this hold by chance
ODD = 1.5  # the cost beyond which a reading is an odd one
TURNED = MIRRORED | {low: high for high, low in MIRRORED.items()}


def _of_chances(link: Link) -> Iterator[Link]:
    """Edits of the product rule and of Bayes' rule, between two variables."""
    calls = [node for node in link.nodes() if is_probability_call(node)]
    parts = (without_bar(argument) for call in calls for argument in call.args[1:])
    variables = [*dict.fromkeys(part for part in parts if part.text != r"\cap")]
    if len(calls) > 2 and len(variables) == 2 and all(node.kind != "big" for node in link.nodes()):
        yield from (replace(link, right=new) for new in edits.everywhere(link.right, edits.other_events, variables))
        for new in () if is_name(link.left) else edits.everywhere(link.left, edits.other_events, variables):
            yield replace(link, left=new)


def _lost_inverses(link: Link) -> Iterator[Link]:
    """Of a matrix that the left side inverts."""
    inverses = {
        node.args[0]: node for node in link.left.walk() if is_reciprocal(node) and is_capital(node.args[0].text)
    }
    for right in edits.everywhere(link.right, lambda node, _: iter([inverses[node]] if node in inverses else []), []):
        yield replace(link, right=right)


def is_about_curvature(trial: Trial) -> bool:
    """Whether it has a function that is said to be convex or concave, and nothing else is left open."""
    sides = (trial.reading.left, trial.reading.right) if trial.reading and not trial.reading.symbols.gaps else ()
    return any(term.op == "opaque" and term.data.bend for side in sides for term in side.walk())


def _candidates(failed: Trial, linear: bool, far_fetched: bool) -> Iterator[Link]:
    link = failed.link
    if link.relation in TURNED:
        yield replace(link, relation=TURNED[link.relation])
        follows = len(failed.support.premises) == 1 and link.says_it_follows
        if (follows or is_about_curvature(failed)) and len(link.nodes()) >= TELLING_SIZE:
            yield from (replace(link, right=new) for new in edits.everywhere(link.right, edits.signs, []))
        return
    yield from _of_chances(link)
    yield from _lost_inverses(link) if far_fetched and linear else ()
    sides = (link.left, link.right, *(side for premise in failed.support.premises[-1:] for side in premise))
    sizes = sorted({symbol(n.text) for side in sides for n in side.walk() if n.text in [*"nNm"]})
    summed = any(node.text == r"\sum" for node in link.left.walk())
    if link.relation == r"\propto":  # no constant factor matters
        sizes, summed = [], False
    if not is_zero(link.right):
        yield from (
            replace(link, right=new)
            for new in edits.simple(link.right, sizes or [symbol("n")] * summed, linear, far_fetched)
        )
    if far_fetched and not is_zero(link.right):
        nodes = [node for side in sides for node in side.walk()] + failed.support.nodes()
        nodes = [node for node in nodes if not is_slack(node.text)]
        indexed = [node for node in nodes if node.kind == "symbol" and (node.args or re.search("[_^]", node.text))]
        yield from (
            replace(link, right=new)
            for new in edits.everywhere(link.right, edits.misread, list(dict.fromkeys(indexed)))
        )
    if is_zero(link.right) or not link.is_later:
        yield from (replace(link, left=new) for new in edits.simple(link.left, sizes, linear, far_fetched))


def _reshapings(link: Link) -> Iterator[Link]:
    """No sign or factor makes shapes fit."""
    for name, side in [("right", link.right), ("left", link.left)][: 2 - (link.is_later and not is_zero(link.right))]:
        sides = chain(
            edits.everywhere(side, edits.transposes, []),
            [Node("postfix", r"\top", (side,))],
            edits.everywhere(side, edits.powers, []),
        )
        yield from (replace(link, right=new) if name == "right" else replace(link, left=new) for new in sides)


def _cancelling(link: Link) -> Iterator[Link]:
    """No edit takes a symbol away, so one that only the right side has would need to cancel."""
    for edit in (edits.signs, edits.scalings, edits.powers, edits.unlikely)[
        : 4 if len(link.nodes()) >= TELLING_SIZE else 2
    ]:
        yield from (replace(link, right=new) for new in edits.everywhere(link.right, edit, []))


def is_rescaling(link: Link, mended: Link) -> bool:
    """Whether a repair only scales or squares a whole side, as authors do on purpose with a loss."""

    def core(node: Node) -> list[Node]:
        factors = node.args if node.kind == "row" else (unsigned(node),)
        bases = [bare(f.args[0]) if f.kind == "power" and len(factors) == 1 else bare(f) for f in factors]
        return [factor for factor in bases if unknowns(factor) - {*"nNm"}]

    return core(link.right) == core(mended.right)


def is_variant(link: Link, mended: Link) -> bool:
    """Whether a repair only undoes what an author may do on purpose when stating a definition again."""
    powers = [sum(node.kind == "power" for node in either.nodes()) for either in (link, mended)]
    return is_rescaling(link, mended) or powers[0] != powers[1]


def _mends(edited: Trial, failed: Trial) -> bool:
    """An edit must not hold merely because it forces an odd reading, such as a vector for a matrix, or 0 = 0."""
    odd = edited.reading and edited.reading.cost > (failed.reading.cost if failed.reading else ODD) + ODD
    if edited.reading and failed.reading and failed.reading.symbols.style.linear > edited.reading.symbols.style.linear:
        return False  # without its last transpose, it has become a step about numbers
    empty = edited.outcome and edited.outcome.vacuous and not (is_zero(edited.link.left) or is_zero(edited.link.right))
    return edited.status == "holds" and not (odd or empty)


def repair(failed: Trial, context: Context, far_fetched: bool = False) -> Link | None:
    if len(failed.link.nodes()) > LARGEST_LINK:
        return None
    linear = failed.reading is None or failed.reading.symbols.style.linear
    candidates = _candidates(failed, linear, far_fetched or len(failed.link.nodes()) >= TELLING_SIZE)
    natural = failed.reading and failed.reading.cost <= ODD
    if failed.status == "misfit":
        candidates = _reshapings(failed.link)
    if (new := strangers(failed)) and natural and not (is_operation(failed.link.right) or failed.link.is_restated):
        repeated = all(sum(node.text == name for node in failed.link.nodes()) != 1 for name in new)
        candidates = _cancelling(failed.link) if repeated and failed.link.relation not in ORDERS else iter(())
    return _first_to_hold(candidates, failed, context)


def _with_primes(link: Link) -> Link:
    """Beside a T, the author's primes would no longer be read as transposes."""

    def primed(node: Node) -> Node | None:
        return Node("postfix", "'", (node.args[0].replaced(primed),)) if node.text == r"\top" else None

    return replace(link, left=link.left.replaced(primed), right=link.right.replaced(primed))


def _unbracketed(side: Node) -> Node:
    side = bare(side)
    return side._replace(args=tuple(map(_unbracketed, side.args)))


def _first_to_hold(candidates: Iterator[Link], failed: Trial, context: Context, most: int = MOST_EDITS) -> Link | None:
    nodes = failed.link.nodes()
    primed = has_primed_matrix(nodes) and not any(node.text == r"\top" for node in nodes)
    first_sieve = cache(lambda: screen(failed, context))
    for link in islice(map(_with_primes, candidates) if primed else candidates, most):
        if _unbracketed(link.left) == _unbracketed(link.right) and not link.is_restated:
            continue  # nobody means a step that changes nothing
        if link.head and link.head in link.right.walk() and link.head not in nodes:  # nor one that goes in a circle
            continue
        is_rejected = sieve.rejects(link) if (sieve := first_sieve()) else None
        rounds = (True, False) if is_rejected is None else (False,)  # a quick trial may not find the reading
        if not is_rejected and all(_mends(try_link(link, failed.support, context, quick), failed) for quick in rounds):
            return link
    return None


def misprint(failed: Trial, context: Context) -> Link | None:
    """A wider search than `repair`, for a link in which both sides have the same symbols."""
    link = failed.link
    left, right = (
        dict.fromkeys(n for n in side.walk() if n.kind == "symbol" and n.text in unknowns(side) - {*"ij"})
        for side in (link.left, link.right)
    )
    if not set(right) <= set(left) or len(link.nodes()) > LARGEST_LINK:
        return None
    edited = [replace(link, right=new) for new in edits.everywhere(link.right, edits.misprints, list(left))]
    edited += [replace(link, left=new) for new in edits.everywhere(link.left, edits.transposes, [])]
    return _first_to_hold(iter(edited), failed, context)


def _terms(node: Node, names: list[Node]) -> Iterator[Node]:
    """A factor may have been lost from one term."""
    for i, term in enumerate(node.args if node.kind == "add" else ()):
        yield from (
            node._replace(args=(*node.args[:i], new, *node.args[i + 1 :])) for new in edits.lost_factors(term, names)
        )


def _names(failed: Trial, kinds: tuple[str, ...]) -> list[Node]:
    """What an edit may put in: any part of these kinds that the link has or rests on."""
    nodes = failed.link.nodes() + failed.support.nodes()
    indices = {index for node in nodes if node.kind == "symbol" for index in node.args}
    barred = {*indices, *(node.args[0] for node in nodes if node.kind == "call"), failed.link.left, symbol("e")}
    return list(dict.fromkeys(node for node in nodes if {node.kind, node.text} & {*kinds} and node not in barred))


def _far_edits(side: Node, names: list[Node]) -> Iterator[Node]:
    yield from edits.everywhere(side, edits.mix_ups, names)
    yield from edits.everywhere(side, edits.other_data, names)
    yield from edits.lost_factors(side, names)
    yield from edits.everywhere(side, edits.other_symbols, names)
    yield from _terms(side, names)


def _farther_edits(side: Node, names: list[Node]) -> Iterator[Node]:
    yield from _far_edits(side, names)
    yield from edits.everywhere(side, edits.other_powers, names)
    yield from edits.everywhere(side, edits.other_indices, names)
    yield from edits.wrapped(side)
    yield from edits.swapped(side, names)
    yield from edits.everywhere(side, edits.spare_factors, names)


def far_repair(failed: Trial, context: Context) -> Link | None:
    """The widest search, for a link of which all is known. It is wider still if no earlier paragraph bears on it."""
    link, held = failed.link, failed.support
    size = len(link.nodes()) + link.stands_alone * len(held.nodes()) // 4
    if link.relation not in ("=", r"\propto") or is_zero(link.right) or not TELLING_SIZE // 2 <= size <= LARGEST_LINK:
        return None
    gaps = failed.reading.symbols.gaps if failed.reading else set()
    holds_easily = (failed.outcome and failed.outcome.exact) or any(gap.kind == "values" for gap in gaps)
    if link.stands_alone and not holds_easily:
        sides, most = _farther_edits(link.right, _names(failed, ("symbol", "call", "Var", "Cov"))), 3 * MOST_EDITS
    else:
        sides, most = _far_edits(link.right, _names(failed, ("symbol",))), MOST_EDITS
    context.work = 0
    known = {link.left, *held.sides}  # to bring back an earlier formula only shows that this one differs from it
    return _first_to_hold((replace(link, right=new) for new in sides if new not in known), failed, context, most)


def tight_repair(failed: Trial, context: Context) -> Link | None:
    """Any looser bound would hold, so an edit counts only if it makes an equation where the premises are equations."""
    held, link = failed.support, failed.link
    premises = tuple((a, b.args[0] if b.kind == "add" and is_slack(b.args[1].text) else b) for a, b in held.premises)
    if premises == held.premises or is_zero(link.left) or is_zero(link.right):
        return None
    equation = try_link(replace(link, relation="="), replace(held, premises=premises), context)
    if equation.status != "fails":
        return None
    if not (mended := repair(equation, context, far_fetched=True) or far_repair(equation, context)):
        return None
    mended = replace(mended, relation=link.relation)
    return mended if try_link(mended, held, context).status == "holds" else None


def has_lost_transpose(held: Trial, context: Context) -> bool:
    """Whether a link holds only under an odd reading, and would hold under a natural one with one more transpose."""
    link, reading = held.link, held.reading
    left, right = (sum(node.text == r"\top" for node in side.walk()) for side in (link.left, link.right))
    gain = 0.5 if left > right else 1
    if not reading or reading.cost < gain or len(link.nodes()) > LARGEST_LINK or not is_careful(held):
        return False
    for new in islice(edits.everywhere(link.right, edits.transposed_factors, []), MOST_EDITS // 5):
        edited = try_link(replace(link, right=new), held.support, context, quick=True)
        if edited.status == "holds" and edited.reading and edited.reading.cost <= reading.cost - gain:
            return True
    return False


def reshaped(misfit: Trial, context: Context) -> Node | None:
    """The right side with one transpose more or less, if its shapes then fit."""
    for right in islice(edits.everywhere(misfit.link.right, edits.transposes, []), MOST_EDITS // 2):
        if (found := fitting(right, context)) and found.cost < 1:
            return right
    return None
