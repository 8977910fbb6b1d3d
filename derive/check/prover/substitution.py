"""Going inside atoms: opening and closing binders, and replacing indices or whole atoms."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from derive.check.prover.atoms import Atom, Monomial, Poly, bound_index, fresh_index, remembered
from derive.check.prover.polynomials import atoms_of, expand, linear, lone_atom, multiply, single, unwrap, wrap
from derive.check.prover.powers import power

Change = Callable[[Atom], Poly | None]  # None leaves the atom as it is


def map_atoms(poly: Poly, change: Change) -> Poly:
    def changed(monomial: Monomial) -> Poly:
        plain, others, same = [], [], True
        for atom, exponent in monomial:
            value = change(atom)
            if value is None:
                plain.append((atom, exponent))
                continue
            same = False
            if (other := lone_atom(value)) is not None:
                plain.append((other, exponent))
            else:
                others.append(power(value, exponent))
        return single(monomial) if same else multiply(expand(plain), *others)

    return linear(changed, poly)


def substitute(poly: Poly, values: Mapping[Atom, Atom]) -> Poly:
    """Give values to free indices, all at once."""
    return map_atoms(poly, lambda atom: substitute_in(atom, values))


def substitute_in(atom: Atom, values: Mapping[Atom, Atom]) -> Poly | None:
    pairs = tuple([(index, values[index]) for index in atom.free if index in values])
    return _substituted(atom, pairs) if pairs else None


@remembered
def _substituted(atom: Atom, pairs: tuple[tuple[Atom, Atom], ...]) -> Poly:
    values = dict(pairs)
    if atom.kind == "index":
        return unwrap(values[atom])
    if atom.kind == "poly":
        return substitute(atom.poly, values)
    indices = [fresh_index(index.data) for index in atom.bound]
    values.update(zip(atom.bound, indices, strict=True))
    return rebuild(atom, indices, [_argument(arg, values) for arg in atom.args])


def _argument(arg: Atom, values: Mapping[Atom, Atom]) -> Poly:
    if arg.kind == "index":
        return unwrap(values.get(arg, arg))
    return substitute(unwrap(arg), values)


def opened(atom: Atom) -> tuple[list[Atom], list[Poly]]:
    """Its bound indices under new names, and its arguments."""
    if not atom.bound:
        return [], [atom.poly] if atom.kind == "poly" else [unwrap(arg) for arg in atom.args]
    indices = [fresh_index(index.data) for index in atom.bound]
    names = dict(zip(atom.bound, indices, strict=True))
    return indices, [_argument(arg, names) for arg in atom.args]


def closed(indices: Sequence[Atom], body: Poly) -> tuple[tuple[Atom, ...], Poly]:
    """Standard names for the indices, in this order, and the body in those names."""
    height = 1 + max([atom.height for atom in atoms_of(body)], default=0)
    names = {index: bound_index(index.data, height, position) for position, index in enumerate(indices)}
    return tuple(names.values()), substitute(body, names)


def rebuild(atom: Atom, indices: Sequence[Atom], args: Sequence[Poly]) -> Poly:
    if atom.kind == "poly":
        return args[0]
    return atom.make(indices, *args) if atom.bound else atom.make(*args)


def map_arguments(atom: Atom, function: Callable[[Poly], Poly]) -> Poly | None:
    indices, args = opened(atom)
    changed = [function(arg) for arg in args]
    return None if changed == args else rebuild(atom, indices, changed)


def replace(poly: Poly, values: Mapping[Atom, Poly]) -> Poly:
    """Replace whole atoms, at any depth."""

    def change(atom: Atom) -> Poly | None:
        if atom in values:
            return values[atom]
        if any(inner in values for inner in inside(atom)):
            return map_arguments(atom, lambda arg: replace(arg, values))
        return None

    return map_atoms(poly, change)


@remembered
def inside(atom: Atom) -> frozenset[Atom]:
    """The atoms at any depth in it. Those under a binder may have its bound indices."""
    return frozenset(atom.parts).union(*map(inside, atom.parts))


def all_atoms(poly: Poly) -> Iterator[Atom]:
    """The atoms at any depth that have no bound index."""
    whole = wrap(poly)
    return (atom for atom in sorted(inside(whole) | {whole}) if atom.free <= whole.free)
