"""The zero test: rewrite, clear denominators, multiply an inverse away, and split into cases."""

from collections.abc import Iterator

from derive.check.prover.atoms import Atom, Poly
from derive.check.prover.indices import written_out
from derive.check.prover.matrices import entry_of, side
from derive.check.prover.polynomials import atoms_of, constant, free_indices, multiply, numerator, scale, unwrap
from derive.check.prover.rewriting import Rewriter
from derive.check.prover.signs import atom_sign
from derive.check.prover.substitution import all_atoms, replace, substitute
from derive.check.prover.sums import flattened, sum_over

MAX_MULTIPLICATIONS = 2
MAX_SPLITS = 5


def is_zero(poly: Poly, rewriter: Rewriter, multiplications: int = MAX_MULTIPLICATIONS) -> bool:
    poly = _simplified(poly, rewriter)
    if _zero_in_each_case(poly, rewriter, MAX_SPLITS):
        return True
    product = next(_times_inverted_matrix(poly), None) if multiplications else None
    return product is not None and is_zero(product, rewriter, multiplications - 1)


def _simplified(poly: Poly, rewriter: Rewriter) -> Poly:
    """Something that is 0 only if the polynomial is."""
    poly = rewriter.rewrite(poly)
    for _ in range(2):  # a rule may bring in new denominators
        poly = rewriter.rewrite(numerator(poly))
    return poly


def _times_inverted_matrix(poly: Poly) -> Iterator[Poly]:
    """If M has an inverse, M v = 0 shows that v = 0. It helps when that inverse stands at the outside of a term."""
    free = free_indices(poly)
    for monomial in poly:
        for atom in atoms_of(flattened(monomial, lambda total: total.free)[1]):
            if atom.kind == "inverse" and (table := atom.args[0]).free <= free:
                for on_left, index in zip((True, False), atom.args[1:], strict=True):
                    if index in free and index not in table.free:
                        yield _contracted(poly, table, index, on_left)


def _contracted(poly: Poly, table: Atom, index: Atom, on_left: bool) -> Poly:
    def term(k: Atom) -> Poly:
        return multiply(entry_of(table, *((index, k) if on_left else (k, index))), substitute(poly, {index: k}))

    return sum_over(side(table), term)


def _zero_in_each_case(poly: Poly, rewriter: Rewriter, splits: int) -> bool:
    if not poly:
        return True
    cases = _cases(poly, rewriter) if splits else []
    return bool(cases) and all(_zero_in_each_case(_simplified(p, rules), rules, splits - 1) for p, rules in cases)


def _cases(poly: Poly, rewriter: Rewriter) -> list[tuple[Poly, Rewriter]]:
    """What it becomes in cases that cover every possibility; none if there is nothing to split on."""
    atoms = list(all_atoms(poly))
    for atom in atoms:
        if atom.kind == "delta":
            for index, other in (atom.args, atom.args[::-1]):
                if index.kind == "index" and index not in other.free:
                    return [(substitute(poly, {index: other}), rewriter), (replace(poly, {atom: {}}), rewriter)]
    if any(atom.kind == "expectation" for atom in atoms):  # under a mean, a random value is in every case at once
        atoms = [atom for atom in atoms if not atom.groups]
    for atom in atoms:
        if atom.kind == "index" and (positions := written_out(atom.data)):
            return [(substitute(poly, {atom: position}), rewriter) for position in positions]
        if atom.kind == "entry" and atom.values:
            values = [constant(value) for value in atom.values]
            return [(replace(poly, {atom: value}), rewriter) for value in values]
        if atom.kind in ("abs", "sign"):
            return _by_sign(poly, atom.args[0], atoms, rewriter)
    return []


def _by_sign(poly: Poly, arg: Atom, atoms: list[Atom], rewriter: Rewriter) -> list[tuple[Poly, Rewriter]]:
    pieces = [atom for atom in atoms if atom.kind in ("abs", "sign") and atom.args[0] == arg]

    def where_sign_is(sign: int) -> Poly:
        return replace(poly, {p: scale(unwrap(arg), sign) if p.kind == "abs" else constant(sign) for p in pieces})

    cases = [(where_sign_is(sign), rewriter) for sign in ((1,) if atom_sign(arg) else (1, -1))]
    if any(piece.kind == "sign" for piece in pieces):  # otherwise 0 is covered by either side
        cases.append((where_sign_is(0), rewriter.assuming(unwrap(arg), frozenset())))
    return cases
