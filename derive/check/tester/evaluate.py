"""The value of each kind of term at a point."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import batched
from random import Random

import gmpy2
from gmpy2 import mpq

from derive.check.meaning.terms import Term
from derive.check.tester import calculus, chance, gaussians, matrices, quadrature, scalars
from derive.check.tester.matrices import Matrix, Value, aligned, as_matrix, entries
from derive.check.tester.points import Key, Point
from derive.check.tester.scalars import UNIT, ZERO, Number, Outside, Skip, TooLarge, plain, reciprocal, total
from derive.check.tester.scope import Indices, Rule, Scope
from derive.check.tester.survey import MAX_TERMS
from derive.check.verdicts import Unchecked

Fold = Callable[[Sequence[Number]], Number]

_VARIANTS = 7  # of an unknown function
_VAST = 10**9  # no constant bounds an unknown function
_HEIGHTS = (0, 0, -1000, 1000)  # curvature says nothing of a function's sign


def _read(scope: Scope, term: Term, key: Key) -> Number:
    tensor = term.data
    if scope.pins and (tensor, key) in scope.pins:
        return scope.pins[tensor, key]
    return chance.read(scope, tensor, key) if tensor.group else scope.point.read(tensor, key)


def _nudged(scope: Scope, term: Term, keys: list[Key], cells: list[Number]) -> Value:
    for (tensor, key), nudge in scope.nudges.items():
        if tensor is term.data and key in keys:
            cells[keys.index(key)] += nudge
    return scope.shaped(term, cells)


def _variable(scope: Scope, term: Term, indices: Indices) -> Value:
    keys = scope.keys(term, indices)
    return _nudged(scope, term, keys, [_read(scope, term, key) for key in keys])


def _named(scope: Scope, term: Term, indices: Indices) -> Value:
    value = scope.value(term.args[0], indices)
    return _nudged(scope, term, scope.keys(term, indices), list(entries(value))) if scope.nudges else value


def _fold(fold: Fold, values: list[Value]) -> Value:
    for value in values:
        if type(value) is Matrix:
            return Matrix(value.height, value.width, [fold(parts) for parts in aligned(values)])
    return fold(values)


def _entrywise(fold: Fold) -> Rule:
    return lambda scope, term, indices: _fold(fold, [scope.value(arg, indices) for arg in term.args])


def _needs(term: Term) -> str:
    names = dict.fromkeys(inner.data.name for inner in term.walk() if inner.op == "variable")
    if term.op in ("variable", "named"):
        return f"needs {term.data.name} > 0"
    if term.op == "entry":
        return _needs(term.args[0])
    kind = "determinant" if term.op == "det" else "expression"
    return f"needs the {kind} in {', '.join(names)} to be positive" if names else "needs a positive number"


def _guarded(term: Term, fold: Fold, values: list[Value]) -> Value:
    try:
        return _fold(fold, values)
    except Outside as error:
        error.needs = _needs(term.args[0])
        raise


def _cost(value: Value) -> int:
    """Of a function such as exp on each entry, in operations."""
    return len(entries(value)) * int(gmpy2.get_context().precision // 80)


def _power(scope: Scope, term: Term, indices: Indices) -> Value:
    # A written cube root is real for negatives too. An unknown exponent that happens to be 1/3 is not that.
    written = not scope.survey.reads[term.args[1]]
    values = [scope.value(arg, indices) for arg in term.args]
    scope.survey.spend(0 if scalars.is_whole(values[1]) else _cost(values[0]))
    value = _guarded(term, lambda pair: scalars.power(pair[0], pair[1], written), values)
    if type(value) is mpq:
        scope.survey.spend((value.numerator.bit_length() + value.denominator.bit_length()) // 256)
    return value


def _apply(scope: Scope, term: Term, indices: Indices) -> Value:
    value = scope.value(term.args[0], indices)
    if term.data not in scalars.FUNCTIONS:
        raise Unchecked(f"the tester does not know {term.data}")
    if term.data == "exp" and not scope.far:
        # Past this, 1 + e^x loses a term at every precision tried, and a true step would seem false.
        most = 10**6 if scope.survey.exact else 500
        if any(most < abs(plain(x)) < gmpy2.inf() for x in entries(value)):
            raise TooLarge(f"an exponent is beyond {most:,}")
    scope.survey.spend(_cost(value))
    function: Callable[[Number], Number] = scalars.FUNCTIONS[term.data]
    return _guarded(term, lambda parts: function(parts[0]), [value])


def _matmul(scope: Scope, term: Term, indices: Indices) -> Value:
    left, right = (as_matrix(scope.value(arg, indices)) for arg in term.args)
    scope.survey.spend(len(left.cells) * right.width // 4)
    return scope.shaped(term, matrices.multiply(left, right))


def _of_matrix(scope: Scope, term: Term, indices: Indices) -> Value:
    matrix = as_matrix(scope.value(term.args[0], indices))
    if term.op == "transpose":
        return scope.shaped(term, [x for column in matrix.columns() for x in column])
    scope.survey.spend(matrix.height**3)
    if term.op == "det":
        return matrices.determinant(matrix.rows())
    if term.op == "pseudo-inverse":
        return scope.shaped(term, [x for row in matrices.pseudo_inverse(matrix) for x in row])
    if term.op in ("root", "eigenvalues"):
        scope.survey.spend(20 * matrix.height**3)
    if term.op == "eigenvalues":
        return scope.shaped(term, matrices.eigenvalues(matrix.rows()))
    rows = (matrices.root if term.op == "root" else matrices.inverse)(matrix.rows())
    return scope.shaped(term, [x for row in rows for x in row])


def _repeated(scope: Scope, term: Term, indices: Indices) -> Value:
    matrix, count = as_matrix(scope.value(term.args[0], indices)), scope.whole(term.args[1], indices)
    if count < 0:
        matrix = matrix._replace(cells=[x for row in matrices.inverse(matrix.rows()) for x in row])
    scope.survey.spend(abs(count) * matrix.height**3 // 4)
    power = matrix._replace(cells=[x for row in matrices.identity(matrix.height) for x in row])
    for _ in range(abs(count)):
        power = matrix._replace(cells=matrices.multiply(power, matrix))
    return scope.shaped(term, power.cells)


def _entry(scope: Scope, term: Term, indices: Indices) -> Number:
    whole, row, column = term.args
    matrix = as_matrix(scope.value(whole, indices))
    i = scope.whole(row, indices) - whole.shape[0].root.start
    j = scope.whole(column, indices) - whole.shape[1].root.start
    if not (0 <= i < matrix.height and 0 <= j < matrix.width):
        raise Skip("an index is out of range")
    return matrix.cells[i * matrix.width + j]


def _build(scope: Scope, term: Term, indices: Indices) -> Value:
    row, column = term.data
    rows, columns = scope.point.span(row.dim), scope.point.span(column.dim)
    scope.survey.spend(len(rows) * len(columns) // 2)
    cells = [scope.value(term.args[0], indices | {row: i, column: j}) for i in rows for j in columns]
    return scope.shaped(term, cells)


def _blocks(scope: Scope, term: Term, indices: Indices) -> Value:
    blocks = [as_matrix(scope.value(arg, indices)).rows() for arg in term.args]
    lines = [line for band in batched(blocks, term.data, strict=True) for line in zip(*band, strict=True)]
    return scope.shaped(term, [x for line in lines for row in line for x in row])


def _series(fold: Fold) -> Rule:
    def rule(scope: Scope, term: Term, indices: Indices) -> Value:
        body, *ends = term.args
        if ends and ends[1].data == "infinity":
            return calculus.series(scope, term, indices)
        if ends:
            span = range(scope.whole(ends[0], indices), scope.whole(ends[1], indices) + 1)
        else:
            span = scope.point.span(term.data.dim)
        if span.stop - span.start > MAX_TERMS:
            raise TooLarge(f"a sum or product has more than {MAX_TERMS:,} terms")
        if span.stop < span.start:
            raise Skip("a range runs backwards")
        if not span:
            return scope.shaped(term, [fold([])] * len(scope.point.span(term.shape[0])) * _width(scope, term))
        scope.survey.spend(len(span))
        values = [scope.value(body, indices | {term.data: i}) for i in span]
        while len(values) > 16:  # in batches, so that a number that grows too long is noticed early
            values = [
                _fold(lambda parts: scalars.bounded(fold(parts)), values[k : k + 16]) for k in range(0, len(values), 16)
            ]
        return _fold(fold, values)

    return rule


def _width(scope: Scope, term: Term) -> int:
    return len(scope.point.span(term.shape[1]))


def _compare(scope: Scope, term: Term, indices: Indices) -> Number:
    pairs = aligned([scope.value(arg, indices) for arg in term.args])
    signs = [scalars.sign(total((a, -b))) for a, b in pairs]
    if term.data in ("=", "!="):
        return UNIT if any(signs) == (term.data == "!=") else ZERO
    return UNIT if max(signs) < (term.data == "<=") else ZERO


def _cases(scope: Scope, term: Term, indices: Indices) -> Value:
    for condition, value in zip(term.args[::2], term.args[1::2], strict=False):
        if plain(scope.value(condition, indices)) != 0:
            return scope.value(value, indices)
    raise Skip("no case applies")


@lru_cache(maxsize=4096)
def _weights(name: str, output: int, argument: int, place: int) -> list[Number]:
    random = Random(f"{name} {output} {argument} {place}")
    return [mpq(random.choice((-1, 1)) * random.randint(5, 40), 23) for _ in range(3)]


def _rounded_kink(x: Number) -> Number:
    return 8 * scalars.power(x * x + mpq(1, 16), mpq(1, 2))


def _opaque(scope: Scope, term: Term, indices: Indices) -> Value:
    """A rational function, so that arithmetic stays exact."""
    inputs = [(k, i, x) for k, arg in enumerate(term.args) for i, x in enumerate(entries(scope.value(arg, indices)))]
    style, cells = scope.point.first_style, []
    # With one stand-in at every point, f(1) < f(2) would always hold, or never.
    name = term.data.name + "'" * (scope.point.seed % _VARIANTS) * scope.survey.is_of_a_bound
    for output in range(len(scope.point.span(term.shape[0])) * _width(scope, term)):
        scope.survey.spend(4 * len(inputs) + 4)
        a, b, c = _weights(name, output, -1, 0)
        for k, i, x in inputs:
            u, v, w = _weights(name, output, k, i)
            a, b, c = a + u * x, b + v * x, c + w * x * x
        if term.data.bend:  # a valley with a floor that is not level, and a sharp bend in one wall
            height = _HEIGHTS[scope.point.seed % len(_HEIGHTS)]
            bend = term.data.bend * (style != "zero")  # a straight line is convex too
            cells.append(height + a + bend * (b * b * (1 + b * b) * mpq(1, 8) + _rounded_kink(a + b)))
            continue
        value = scalars.bounded(a + (a * b + c) * reciprocal(1 + b * b))
        if scope.survey.is_of_a_bound and style == "spread" and not term.data.positive:
            value *= _VAST
        if term.data.rough and type(value) is mpq:
            value = 997 * value % 4 - 2
        # The style of the point applies here too, or log f and log(1 - f) might never be defined.
        if term.data.positive or style in ("positive", "unit"):
            value = (value + 1) * (value + 1) + mpq(1, 7)
        cells.append(value * reciprocal(1 + value) if style == "unit" else value)
    return scope.shaped(term, cells)


RULES: dict[str, Rule] = {
    "constant": lambda scope, term, indices: gmpy2.const_pi() if term.data == "pi" else gmpy2.inf(),
    "size": lambda scope, term, indices: mpq(scope.point.span(term.data).stop - 1),
    "index": lambda scope, term, indices: mpq(indices[term.data]),
    "variable": _variable,
    "named": _named,
    "add": _entrywise(total),
    "times": _entrywise(scalars.product),
    "power": _power,
    "apply": _apply,
    "max": _entrywise(scalars.largest),
    "min": _entrywise(lambda parts: -scalars.largest([-x for x in parts])),
    "matmul": _matmul,
    "transpose": _of_matrix,
    "inverse": _of_matrix,
    "pseudo-inverse": _of_matrix,
    "repeated": _repeated,
    "root": _of_matrix,
    "eigenvalues": _of_matrix,
    "det": _of_matrix,
    "entry": _entry,
    "build": _build,
    "stack": lambda scope, term, indices: scope.shaped(term, [scope.value(arg, indices) for arg in term.args]),
    "blocks": _blocks,
    "sum": _series(total),
    "product": _series(scalars.product),
    "largest": _series(scalars.largest),
    "compare": _compare,
    "cases": _cases,
    "derivative": calculus.derivative,
    "expectation": chance.expectation,
    "probability": chance.probability,
    "opaque": _opaque,
    "limit": calculus.limit,
    "integral": quadrature.integral,
    "gaussian": gaussians.integral,
    "argmin": calculus.optimum,
    "minimum": calculus.optimum,
}


def scope_at(point: Point) -> Scope:
    return Scope(point, RULES)
