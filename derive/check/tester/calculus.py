"""Derivatives, limits, infinite sums and the minima of quadratics."""

from contextlib import suppress
from itertools import accumulate
from math import prod

import gmpy2
from gmpy2 import mpfr, mpq

from derive.check.meaning.terms import Term
from derive.check.tester.matrices import Value, definiteness, dot, entries, solve
from derive.check.tester.points import DISCRETE, GRID, allows
from derive.check.tester.scalars import (
    UNIT,
    ZERO,
    Dual,
    Number,
    Outside,
    Skip,
    TooLarge,
    noise,
    plain,
    reciprocal,
    slope,
    total,
)
from derive.check.tester.scope import Indices, Place, Scope
from derive.check.tester.survey import Survey

SETTLED = mpq(1, 10**12)
# One of each pair is odd, so that (-1)^n does not seem to settle. The nearer pairs are for when the first overflows;
# at the second, 1 + e^{-x} still keeps its last term.
_DISTANCES = ((3**63, 2**200), (101, 400), (1001, 10**4))
_SERIES_TERMS = 400
_SECANT_STEPS = 30


def slopes(scope: Scope, body: Term, places: list[Place], indices: Indices) -> list[Number]:
    """The derivative of every entry of the body, for each place in turn."""
    cells = []
    for place in places:
        inner = scope.within(place[0])
        inner.tag = tag = scope.tag + 1
        inner.nudges = scope.nudges | {place: Dual(tag, scope.nudges.get(place, ZERO), UNIT)}
        scope.survey.spend(2 ** min(tag, 20))
        before = scope.survey.work
        cells += [slope(x, tag) for x in entries(inner.value(body, indices))]
        scope.survey.spend((scope.survey.work - before) // 2)  # dual numbers cost more
    return cells


def derivative(scope: Scope, term: Term, indices: Indices) -> Value:
    body, variable = term.args
    places = [(variable.data, key) for key in scope.keys(variable, indices)]
    return scope.shaped(term, slopes(scope, body, places, indices))


def _settle(survey: Survey, near: Number, nearer: Number, vast: Number) -> Number:
    a, b = plain(near), plain(nearer)
    if gmpy2.is_finite(mpfr(b)) and (a == b or abs(a - b) <= SETTLED * max(1, abs(b))):
        is_zero = abs(b) <= SETTLED**2
        survey.drift = max(survey.drift, abs(a - b) / max(1, abs(b)), abs(b) * is_zero)
        return ZERO if is_zero else nearer
    if abs(a) > vast and a * b > 0 and abs(b) >= 1.5 * abs(a):
        return gmpy2.inf(1 if b > 0 else -1)
    raise Skip("the limit does not settle")


def _at_distance(scope: Scope, term: Term, indices: Indices, target: Number, step: Number) -> list[Number]:
    """`step` is the distance, with the sign of the side that it comes from."""
    inner = scope.pinned([(term.data[0], ())], [-step if gmpy2.is_infinite(mpfr(plain(target))) else target + 1 / step])
    inner.far = True
    values = entries(inner.value(term.args[0], indices))
    if not all(gmpy2.is_finite(mpfr(plain(x))) for x in values):
        raise Skip("the limit does not settle")
    return values


def _approach(scope: Scope, term: Term, indices: Indices, target: Number, side: int) -> list[Number]:
    def settled(distances: tuple[int, int], vast: int) -> list[Number]:
        near, nearer = (_at_distance(scope, term, indices, target, side * mpfr(x)) for x in distances)
        return [_settle(scope.survey, a, b, vast) for a, b in zip(near, nearer, strict=True)]

    for distances, vast in zip(_DISTANCES, (20, 10**20), strict=False):
        with suppress(Skip):
            return settled(distances, vast)
    return settled(_DISTANCES[-1], 10**20)


def limit(scope: Scope, term: Term, indices: Indices) -> Value:
    target, side = scope.value(term.args[1], indices), term.data[1]
    if gmpy2.is_infinite(mpfr(plain(target))):
        side = -1 if plain(target) > 0 else 1
    with gmpy2.context(precision=gmpy2.get_context().precision + 1000):
        ends = [_approach(scope, term, indices, target, side or 1)]
        with suppress(Outside):  # x log x has only one side
            ends += [] if side else [_approach(scope, term, indices, target, -1)]
    for a, b in zip(ends[0], ends[-1], strict=True):
        if (
            a is not b
            and plain(a) != plain(b)
            and not abs(plain(a) - plain(b)) <= SETTLED * min(1e6, 1 + abs(plain(a)))
        ):
            raise Skip("the limits from the two sides differ")
    return scope.shaped(term, ends[0])


def _extrapolated(partial: list[Number], counts: range) -> Number:
    """Richardson's rule: the polynomial in 1/n through these partial sums, at 0."""
    weights = (prod(mpq(n, n - m) for m in counts if m != n) for n in counts)
    return total([weight * partial[n - 1] for weight, n in zip(weights, counts, strict=True)])


def _slow_series(scope: Scope, term: Term, indices: Indices, terms: list[Number]) -> Number:
    """One whose terms fall as a power of their index does."""
    if scope.survey.reads[term]:  # among unknowns, other points are likely to settle sooner
        raise Skip("the series converges too slowly to be tested")
    a, b = (plain(scope.value(term.args[0], indices | {term.data: 10**k})) for k in (20, 40))
    if a > 0 and b * 10**20 > a * (1 - SETTLED):  # no faster than 1/n
        return gmpy2.inf()
    partial = list(accumulate(terms))
    rough, fine = (_extrapolated(partial, range(start, _SERIES_TERMS + 1, 10)) for start in (200, 100))
    if (change := abs(plain(fine - rough))) > SETTLED**2 * abs(plain(fine)):
        raise Skip("the series converges too slowly to be tested")
    scope.survey.drift = max(scope.survey.drift, change)
    return fine


def series(scope: Scope, term: Term, indices: Indices) -> Number:
    """An infinite sum, if its terms soon fall below the precision."""
    first, terms = scope.whole(term.args[1], indices), []
    for i in range(first, first + _SERIES_TERMS):
        terms.append(mpfr(1) * scope.value(term.args[0], indices | {term.data: i}))
        if len(terms) % 20 == 0 and max(abs(plain(x)) for x in terms[-5:]) <= noise() * abs(plain(total(terms))):
            return total(terms)
    if abs(plain(terms[-1])) < abs(plain(terms[-3])):
        return _slow_series(scope, term, indices, terms)
    error = Outside()
    error.needs = "needs the series to converge"
    raise error


class Objective:
    """The body of a minimum, as a function of one list of numbers."""

    def __init__(self, scope: Scope, term: Term, indices: Indices) -> None:
        self.scope, self.body, self.indices = scope, term.args[0], indices
        self.places = [(x.data, key) for x in term.args[1:] for key in scope.keys(x, indices)]
        self.constrained = any(tensor.structure or tensor.domain in DISCRETE for tensor, _ in self.places)

    def __call__(self, x: list[Number]) -> Number:
        return self.scope.pinned(self.places, x).value(self.body, self.indices)

    def gradient(self, x: list[Number]) -> list[Number]:
        return slopes(self.scope.pinned(self.places, x), self.body, self.places, self.indices)

    def sample(self, style: str) -> list[Number]:
        point = self.scope.point.without([tensor for tensor, _ in self.places], style)
        return [point.read(*place) for place in self.places]

    def allows(self, x: list[Number]) -> bool:
        return all(allows(tensor, plain(value)) for (tensor, _), value in zip(self.places, x, strict=True))

    def minimiser(self) -> list[Number] | None:
        """None unless it is a quadratic. One without a single allowed minimiser skips the point."""
        varied, reads = {tensor for tensor, _ in self.places}, self.scope.survey.reads
        if self.constrained or any(term.op == "opaque" and reads[term] & varied for term in self.body.walk()):
            return None
        start = self.sample("unit")
        try:
            base = self.gradient(start)
            moved = [self.gradient([x + int(i == j) for j, x in enumerate(start)]) for i in range(len(start))]
            hessian = [[total((a, -b)) for a, b in zip(row, base, strict=True)] for row in moved]
            for x in map(self.sample, ("generic", "large", "negative", "positive")):
                step = [a - b for a, b in zip(x, start, strict=True)]
                for row, old, new in zip(hessian, base, self.gradient(x), strict=True):
                    if abs(plain(old + dot(row, step) - new)) > noise(100) * abs(plain(new)):
                        return None
        except Skip, TooLarge:
            return None
        if definiteness([[plain(x) for x in row] for row in hessian]) <= 0:
            raise Skip("the objective is not strictly convex")
        best = [total((x, -step)) for x, (step,) in zip(start, solve(hessian, [[g] for g in base]), strict=True)]
        if not self.allows(best):
            raise Skip("the minimum is not inside the domain")
        # A function that is quadratic only in pieces may have fooled the samples.
        size = max(abs(plain(g)) for g in base)
        return best if all(abs(plain(g)) <= noise(100) * size for g in self.gradient(best)) else None


def _lowest(objective: Objective) -> list[Number] | None:
    """Of a smooth function of one number: the best place on a grid, refined by the secant rule on the slope."""
    values = {}
    for x in (x for x in GRID if objective.allows([x])):
        with suppress(Skip, TooLarge):
            values[x] = objective([x])
    places = list(values)
    best = min(range(len(places)), key=lambda i: values[places[i]], default=0)
    if not 0 < best < len(places) - 1:
        return None
    low, a, high = map(mpfr, places[best - 1 : best + 2])
    b = a + (high - a) / 1000
    for _ in range(_SECANT_STEPS):
        slope_a, slope_b = (objective.gradient([x])[0] for x in (a, b))
        if abs(a - b) <= noise(200) * abs(high - low) or not slope_b:
            return [b] if objective([b]) <= values[places[best]] + noise(100) else None
        a, b = b, b - slope_b * (b - a) * reciprocal(slope_b - slope_a)
        if not low < b < high:
            break
    return None


def least(objective: Objective, term: Term) -> list[Number] | None:
    """Where the minimum lies, if that can be found."""
    is_simple = term.op == "minimum" and len(objective.places) == 1 and not objective.constrained
    return objective.minimiser() or (_lowest(objective) if is_simple and not objective.scope.tag else None)


def optimum(scope: Scope, term: Term, indices: Indices) -> Value:
    objective = Objective(scope, term, indices)
    best = least(objective, term)
    if best is None:
        raise Skip("the objective is not a quadratic")
    if term.op == "minimum":
        return objective(best)
    return scope.shaped(term, best[: len(scope.keys(term.args[1], indices))])
