"""Random tensors on finite sample spaces, expectations over them, and tables of probabilities."""

from collections.abc import Iterator
from copy import copy
from itertools import product
from math import prod
from typing import Any

from gmpy2 import mpq

from derive.check.meaning.terms import GIVEN, Tensor, Term, degree_in
from derive.check.tester.matrices import Value, dot, entries
from derive.check.tester.points import RARITY, Key
from derive.check.tester.scalars import UNIT, ZERO, Number, Skip, plain, power, reciprocal, total
from derive.check.tester.scope import Indices, Scope
from derive.check.tester.survey import CHANCE, Survey
from derive.check.verdicts import Unchecked

_HERMITE = [mpq(1, 6), mpq(2, 3), mpq(1, 6)]
_GIVEN_SPACE, _GIVEN_CHANCES = (GIVEN, ()), [mpq(1, 2), mpq(1, 3), mpq(1, 6)]


class Unchosen(Exception):
    """The expectation has yet to branch on this sample space."""

    def __init__(self, space: Any, chances: list[Number]) -> None:
        self.space, self.chances = space, chances


def _is_coin(tensor: Tensor) -> bool:
    return tensor.domain in ("binary", "sign") and tensor.mean is not None


def _moment(scope: Scope, term: Term) -> Number:
    if scope.survey.free[term] or not term.is_scalar:
        raise Unchecked("a mean or a variance that differs from entry to entry")
    return scope.value(term, {})


def is_gaussian(survey: Survey, tensor: Tensor) -> bool:
    """Three nodes can serve only one number in a space, since all that shared them would move in step."""
    alone = not any(other.group == tensor.group for other in survey.tensors if other is not tensor)
    is_normal = tensor.normal and tensor.variance is not None and len(tensor.axes) == tensor.iid
    if tensor not in survey.gaussians:  # past five moments, only what holds for any law can be confirmed
        survey.gaussians[tensor] = alone and is_normal and not (_is_coin(tensor) or _exceeds(survey, tensor, 5))
    return survey.gaussians[tensor]


def chances(scope: Scope, tensor: Tensor) -> list[Number]:
    if tensor.group == GIVEN:
        return _GIVEN_CHANCES
    if is_gaussian(scope.survey, tensor):
        return _HERMITE
    group = [other for other in scope.survey.tensors if other.group == tensor.group]
    coins = [other for other in group if _is_coin(other)]
    if coins and coins[0].mean is not None:
        if len(coins) > 1 or len(coins[0].axes) > coins[0].iid:
            raise Unchecked(f"how the Bernoulli variables such as {coins[0].name} depend on each other")
        p = _moment(scope, coins[0].mean)
        p = p if coins[0].domain == "binary" else (p + 1) * mpq(1, 2)
        if not 0 <= plain(p) <= 1:
            raise Skip("a probability is not between 0 and 1")
        return (
            [1 - p, p] if len(group) == 1 else [(1 - p) * mpq(1, 3), p * mpq(3, 4), (1 - p) * mpq(2, 3), p * mpq(1, 4)]
        )
    weights: tuple[int, ...] = (1, 2, 3, 4)[: 3 if any(other.iid for other in group) else 4]
    if scope.point.style == "rare":
        weights = (1, *(RARITY * weight for weight in weights[1:]))
    turn = scope.point.seed % len(weights) * (scope.point.style != "rare")
    return [mpq(weight, sum(weights)) for weight in weights[turn:] + weights[:turn]]


def _outcome(scope: Scope, space: Any, weights: list[Number]) -> int:
    if scope.outcomes is None:
        return scope.point.outcomes.setdefault(space, scope.point.random.randrange(len(weights)))
    if space not in scope.outcomes:
        raise Unchosen(space, weights)
    return scope.outcomes[space]


def read(scope: Scope, tensor: Tensor, key: Key) -> Number:
    if (tensor, CHANCE) not in scope.memo:
        scope.memo[tensor, CHANCE] = chances(scope, tensor)
    weights = scope.memo[tensor, CHANCE]
    outcome = _outcome(scope, (tensor.group, key[:1] if tensor.iid else ()), weights)
    if tensor.follows:
        if tensor.mean is not None:
            raise Unchecked(f"how {tensor.name} depends on the condition")
        return scope.point.read(tensor, key, outcome + len(weights) * _outcome(scope, _GIVEN_SPACE, _GIVEN_CHANCES))
    return _at(scope, tensor, (1, *key[1:]) if tensor.iid else key, outcome, weights)


def _at(scope: Scope, tensor: Tensor, key: Key, outcome: int, weights: list[Number]) -> Number:
    point = scope.point
    if _is_coin(tensor):
        return UNIT if outcome % 2 else ZERO if tensor.domain == "binary" else -UNIT
    if tensor.mean is None and tensor.variance is None:
        return point.read(tensor, key, outcome)
    raw = [point.read(tensor, key, k) for k in range(len(weights))]
    centre = dot(weights, raw)
    mean = centre if tensor.mean is None else _moment(scope, tensor.mean)
    if tensor.variance is None:
        if tensor.domain == "real":
            return raw[outcome] - centre + mean
        if plain(mean) <= 0:
            raise Skip("a positive variable has a mean that is not")
        return raw[outcome] * reciprocal(centre) * mean
    variance = _moment(scope, tensor.variance)
    if plain(variance) < 0:
        raise Skip("a variance is negative")
    if is_gaussian(scope.survey, tensor):
        return mean + (outcome - 1) * power(3 * variance, mpq(1, 2))
    spread = dot(weights, [(x - centre) * (x - centre) for x in raw])
    return mean + (raw[outcome] - centre) * power(variance * reciprocal(spread), mpq(1, 2))


def each_condition(scope: Scope) -> Iterator[Scope]:
    """A premise about `E[y | x]` holds at every value of x."""
    for outcome in range(len(_GIVEN_CHANCES)):
        inner = scope.within(CHANCE)
        inner.point = copy(scope.point)
        inner.point.outcomes = scope.point.outcomes | {_GIVEN_SPACE: outcome}
        yield inner


def expectation(scope: Scope, term: Term, indices: Indices) -> Value:
    """Branches only on the spaces that the body reads, so that unread copies cost nothing."""
    known = {_GIVEN_SPACE: _outcome(scope, _GIVEN_SPACE, _GIVEN_CHANCES)} if term.data else {}
    pending: list[tuple[dict[Any, int], Number]] = [(known, UNIT)]
    parts = []
    while pending:
        inner = scope.within(CHANCE)
        chosen, weight = pending.pop()
        inner.outcomes = chosen
        scope.survey.spend(4)
        try:
            parts.append([weight * x for x in entries(inner.value(term.args[0], indices))])
        except Unchosen as fork:
            pending += [(chosen | {fork.space: k}, weight * chance) for k, chance in enumerate(fork.chances)]
    return scope.shaped(term, [total(column) for column in zip(*parts, strict=True)])


def probability(scope: Scope, term: Term, indices: Indices) -> Number:
    survey, point = scope.survey, scope.point
    spans = {name: point.span(dim) for name, dim in survey.events.items()}
    wanted: dict[str, int] = {}
    for name, arg in zip(term.data, term.args, strict=True):
        value = scope.whole(arg, indices)
        if wanted.setdefault(name, value) != value:
            return ZERO
        if value not in spans[name]:
            raise Skip(f"{name} does not take the value {value}")
    if survey.joint not in scope.memo:
        survey.spend(prod(map(len, spans.values())))
        scope.memo[survey.joint] = total([point.cell(survey.joint, key, 0) for key in product(*spans.values())])
    keys = list(product(*([wanted[name]] if name in wanted else span for name, span in spans.items())))
    survey.spend(len(keys) // 4)
    return total([point.cell(survey.joint, key, 0) for key in keys]) * reciprocal(scope.memo[survey.joint])


def only_approximate(survey: Survey) -> bool:
    """Whether an expectation goes past the moments that are got right: five of a Gaussian, and two of another law."""
    laws = {tensor for tensor in survey.tensors if tensor.group and tensor.variance and not _is_coin(tensor)}
    return any(_exceeds(survey, tensor, 2) for tensor in laws if not is_gaussian(survey, tensor))


def _exceeds(survey: Survey, tensor: Tensor, most: int) -> bool:
    return any(degree_in(term.args[0], {tensor}) > most for term in survey.free if term.op == "expectation")
