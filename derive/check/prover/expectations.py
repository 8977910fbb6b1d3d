"""Expectation: linear, and multiplicative over what is independent."""

from collections.abc import Callable
from functools import partial

from derive.check.meaning.terms import Tensor, Term
from derive.check.prover.atoms import Atom, Monomial, Poly, intern
from derive.check.prover.indices import delta, entry, literal, on_axes, standard
from derive.check.prover.polynomials import (
    BINARY,
    add,
    constant,
    linear,
    multiply,
    single,
    split,
    subtract,
    unwrap,
    wrap,
)
from derive.check.prover.signs import monomial_sign
from derive.check.prover.substitution import map_atoms
from derive.check.prover.sums import components, flattened, summed

Reader = Callable[[Term], Poly]  # gives the normal form of a declared mean or variance


def expectation(read: Reader, poly: Poly) -> Poly:
    return linear(partial(_of_monomial, read), poly)


def _of_monomial(read: Reader, monomial: Monomial) -> Poly:
    indices, body = flattened(monomial, lambda atom: atom.groups)
    if indices:
        return summed(indices, expectation(read, body))
    random, fixed = split(monomial, lambda atom: atom.groups)
    return multiply(single(fixed), *[_moment(read, part) for _, part in components(random, lambda atom: atom.groups)])


def _moment(read: Reader, monomial: Monomial) -> Poly:
    """Of factors that may depend on one another."""
    atom, exponent = monomial[0]
    tensor = atom.data
    if all(_is_plain_entry(other) and other.data is tensor for other, _ in monomial):
        if tensor.iid and tensor.axes:
            draws = sorted({other.args[0] for other, _ in monomial})
            first = literal(standard(tensor.axes[0]).start)
            if len(draws) == 2:
                return _two_draws(read, monomial, *draws)
            if len(draws) == 1 and draws != [first]:
                return expectation(read, _at_draw(monomial, first))
        if len(monomial) == 1 and (known := _declared_moment(read, tensor, atom, exponent)) is not None:
            return known
    body = (wrap(single(monomial)),)
    return unwrap(intern("expectation", None, body, partial(expectation, read), sign=monomial_sign(monomial)))


def _is_plain_entry(atom: Atom) -> bool:
    return atom.kind == "entry" and on_axes(atom.data, atom.args) and not (atom.symmetric and atom.data.iid)


def _declared_moment(read: Reader, tensor: Tensor, atom: Atom, exponent: int) -> Poly | None:
    if exponent == 1 and tensor.mean is not None:
        return read(tensor.mean)
    if exponent == 2 and tensor.variance is not None and atom.values != BINARY:
        mean = expectation(read, unwrap(atom))
        return add(read(tensor.variance), multiply(mean, mean))
    return None


def _at_draw(monomial: Monomial, draw: Atom) -> Poly:
    return map_atoms(single(monomial), lambda atom: entry(atom.data, *map(unwrap, (draw, *atom.args[1:]))))


def _two_draws(read: Reader, monomial: Monomial, i: Atom, j: Atom) -> Poly:
    """Either they are the same draw, or they are independent."""
    same = delta(unwrap(i), unwrap(j))
    apart = [expectation(read, single(part)) for part in split(monomial, lambda atom: atom.args[0] == i)]
    together = expectation(read, _at_draw(monomial, i))
    return add(multiply(same, together), multiply(subtract(constant(1), same), *apart))
