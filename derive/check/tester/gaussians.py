"""Gaussian integrals. A few values of a quadratic give all its coefficients, so nothing is approximated."""

import gmpy2
from gmpy2 import mpq

from derive.check.meaning.terms import Term
from derive.check.tester.matrices import Rows, Value, definiteness, determinant, dot, entries, identity, inverse, less
from derive.check.tester.scalars import ZERO, Number, Skip, exp, plain, power, reciprocal, total
from derive.check.tester.scope import Indices, Scope

_HALF = mpq(1, 2)


def _directions(covariance: Rows) -> list[tuple[Number, list[Number]]]:
    """Weights d and vectors l, whose `d l l^T` add up to the covariance."""
    found = []
    for k in range(len(covariance)):
        weight, row = covariance[k][k], covariance[k]
        found.append((weight, [x * reciprocal(weight) for x in row]))
        covariance = [less(other, share, row) for other, share in zip(covariance, found[-1][1], strict=True)]
    return found


def integral(scope: Scope, term: Term, indices: Indices) -> Value:
    exponent, rest, *variables = term.args
    places = [(x.data, key) for x in variables for key in scope.keys(x, indices)]
    axes = identity(len(places))
    scope.survey.spend(len(places) ** 3)

    def q(*steps: list[Number]) -> Number:
        x = [total([step[i] for step in steps]) for i in range(len(places))]
        return scope.pinned(places, x).value(exponent, indices)

    def r(x: list[Number]) -> list[Number]:
        return entries(scope.pinned(places, x).value(rest, indices))

    origin, ones = q(), [q(axis) for axis in axes]
    pairs = {(i, j): q(axes[i], axes[j]) for i in range(len(axes)) for j in range(i + 1)}
    precision = [
        [total((a, b, -origin, -pairs[max(i, j), min(i, j)])) for j, b in enumerate(ones)] for i, a in enumerate(ones)
    ]
    if definiteness([[plain(x) for x in row] for row in precision]) <= 0:
        raise Skip("the integral does not converge")
    slope = [total((one, -origin, _HALF * precision[i][i])) for i, one in enumerate(ones)]
    covariance = inverse(precision)
    mean = [dot(row, slope) for row in covariance]
    volume = power(2 * gmpy2.const_pi(), mpq(len(places))) * reciprocal(determinant(precision))
    mass = exp(origin + _HALF * dot(slope, mean)) * power(volume, _HALF)
    # The mean of a cubic is its value at the mean, plus half its second differences.
    centre = r(mean)
    bends = [ZERO] * len(centre)
    is_constant = scope.survey.reads[rest].isdisjoint(x.data for x in variables)
    for weight, step in () if is_constant else _directions(covariance):
        ends = zip(bends, centre, r(less(mean, -1, step)), r(less(mean, 1, step)), strict=True)
        bends = [total((bend, weight * total((up, down, -2 * middle)))) for bend, middle, up, down in ends]
    return scope.shaped(term, [mass * total((x, _HALF * bend)) for x, bend in zip(centre, bends, strict=True)])
