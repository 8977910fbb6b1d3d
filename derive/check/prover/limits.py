"""Limits that come down to putting in a value where the expression is continuous."""

from collections.abc import Callable

from derive.check.meaning.terms import Tensor, Term
from derive.check.prover.atoms import Atom, NoProof, Poly
from derive.check.prover.functions import exp
from derive.check.prover.indices import entry
from derive.check.prover.polynomials import atoms_of, constant_of, scale, subtract, unwrap, wrap
from derive.check.prover.powers import cancel, factorise, power
from derive.check.prover.rewriting import Rewriter
from derive.check.prover.signs import is_nonzero, sign_of
from derive.check.prover.substitution import all_atoms, inside, opened, replace
from derive.check.prover.translate import positions, scalar, shape, value
from derive.check.prover.zero import is_zero

CONTINUOUS = ("entry", "poly", "sum", "exp", "log", "abs", "sin", "cos", "matrix", "det", "inverse")


def has_limit(limit: Term, claimed: Term, rewriter: Rewriter) -> bool:
    (tensor, _), (body, target) = limit.data, limit.args
    if tensor.axes or tensor.domain in ("binary", "sign") or not (claimed.is_scalar or shape(claimed) == shape(body)):
        return False
    rows, columns = map(positions, shape(body))
    for row, column in [(row, column) for row in rows for column in columns]:
        answer = value(claimed, row, column)
        poly, variable, point = _near_a_point(value(body, row, column), tensor, target)
        if not is_zero(subtract(_put_in(poly, variable, point, answer), answer), rewriter):
            return False
    return True


def _direction(target: Term) -> int:
    """1 or -1 for plus or minus infinity, else 0."""
    if target.op == "times" and len(target.args) == 2 and target.args[0].op == "number" and target.args[0].data == -1:
        return -_direction(target.args[1])
    return int(target.op == "constant" and target.data == "infinity")


def _near_a_point(poly: Poly, tensor: Tensor, target: Term) -> tuple[Poly, Atom, Poly]:
    """The same limit as one at a finite point: at infinity, 1/x or 1/exp(x) tends to 0."""
    x, direction = entry(tensor), _direction(target)
    if wrap(x).sign and (direction < 0 or (not direction and not sign_of(scalar(target)))):
        raise NoProof  # the normal form relies on a sign that the variable would lose
    if tensor.domain == "probability" and (direction or constant_of(scalar(target)) not in (0, 1)):
        raise NoProof
    if tensor.domain == "count" and not direction:
        raise NoProof
    if not direction:
        return poly, wrap(x), scalar(target)
    small = entry(Tensor("t", domain="positive"))
    if wrap(exp(x)) in all_atoms(poly):
        poly = replace(poly, {wrap(exp(x)): power(small, -direction)})
    else:
        poly = replace(poly, {wrap(x): scale(power(small, -1), direction)})
    if tensor in wrap(poly).tensors:
        raise NoProof
    return poly, wrap(small), {}


def _put_in(poly: Poly, variable: Atom, point: Poly, answer: Poly) -> Poly:
    # The claimed limit is defined, so its own denominators and inverses exist.
    divisors = {atom for monomial in answer for atom, exponent in monomial if exponent < 0}
    divisors |= {atom.args[0] for atom in _inverses(answer)}

    def stays_regular(divisor: Poly) -> bool:
        at_point = replace(divisor, {variable: point})
        if wrap(divisor).kind == "inverse":
            return all(atom.args[0] in divisors for atom in _inverses(at_point)) and bool(_inverses(at_point))
        number, factors = factorise(at_point)
        return bool(number) and all(is_nonzero(atom) or atom in divisors for atom, _ in factors)

    poly = cancel(poly)
    if not _is_continuous(poly, variable.data, stays_regular):
        raise NoProof
    return replace(poly, {variable: point})


def _inverses(poly: Poly) -> list[Atom]:
    return [atom for atom in inside(wrap(poly)) | {wrap(poly)} if atom.kind == "inverse"]


def _is_continuous(poly: Poly, tensor: Tensor, stays_regular: Callable[[Poly], bool]) -> bool:
    singular = [atom for monomial in poly for atom, exponent in monomial if exponent < 0 and tensor in atom.tensors]
    for atom in atoms_of(poly):
        if tensor in atom.tensors:
            if atom.kind not in CONTINUOUS or (atom.kind == "entry" and atom.data is not tensor):
                return False
            if not all(_is_continuous(arg, tensor, stays_regular) for arg in opened(atom)[1]):
                return False
            singular += {"log": list(atom.args), "inverse": [atom]}.get(atom.kind, [])
    return all(stays_regular(unwrap(atom)) for atom in singular)
