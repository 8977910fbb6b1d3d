"""Dimensions, positions along them, Kronecker deltas and the entries of tensors."""

from functools import partial

from derive.check.meaning.terms import ONE, Dim, Tensor
from derive.check.prover.atoms import NONNEGATIVE, POSITIVE, UNKNOWN, Atom, Poly, intern, remembered, workspace
from derive.check.prover.polynomials import (
    BINARY,
    PLUS_OR_MINUS,
    add,
    constant,
    constant_of,
    multiply,
    subtract,
    unwrap,
    wrap,
)

MAX_UNROLLED = 12
INTEGERS = Dim("integers", start=-1)  # for an index whose bounds are not those of any dimension
SIGNS = {"positive": POSITIVE, "probability": POSITIVE, "count": POSITIVE}
SIGNS |= {"nonnegative": NONNEGATIVE, "binary": NONNEGATIVE}
VALUES = {"binary": BINARY, "sign": PLUS_OR_MINUS}


def standard(dim: Dim) -> Dim:
    """The root, except that literal ranges with the same ends are one dimension."""
    dim = dim.root
    return dim if dim is ONE or dim.size is None else _literal_dim(dim.start, dim.size)


@remembered
def _literal_dim(start: int, size: int) -> Dim:
    return Dim(size=size, start=start)


@remembered
def literal(value: int) -> Atom:
    return wrap(constant(value))


def written_out(dim: Dim) -> list[Atom] | None:
    """Every position along the dimension, if this proof goes through them one by one."""
    if dim is ONE:
        return [literal(1)]
    if dim.size is None or dim.size - dim.start >= MAX_UNROLLED:
        return None
    space = workspace()
    space.could_unroll = True
    return [literal(value) for value in range(dim.start, dim.size + 1)] if space.unroll else None


def last(dim: Dim) -> Poly:
    if dim.size is not None:
        return constant(dim.size)
    return unwrap(intern("size", dim, (), partial(last, dim), sign=POSITIVE if dim.start > 0 else NONNEGATIVE))


def count(dim: Dim) -> Poly:
    return add(last(dim), constant(1 - dim.start))


def within(position: Atom, dim: Dim) -> bool:
    """Is the position on the axis, whatever its size?"""
    if position.kind in ("index", "size"):
        return position.data is dim and dim is not INTEGERS
    value = constant_of(unwrap(position))
    return value is not None and value % 1 == 0 and dim.start <= value <= (dim.size or dim.start)


def _outside(position: Poly, index: Atom) -> bool:
    if index.kind != "index" or index.data is INTEGERS:
        return False
    value, excess = constant_of(position), constant_of(subtract(position, last(index.data)))
    return (value is not None and value < index.data.start) or (excess is not None and excess > 0)


def delta(left: Poly, right: Poly) -> Poly:
    gap = constant_of(subtract(left, right))
    if gap is not None:
        return constant(int(gap == 0))
    i, j = wrap(left), wrap(right)
    if _outside(left, j) or _outside(right, i):
        return {}
    return unwrap(intern("delta", None, (i, j), delta, sign=NONNEGATIVE, values=BINARY, symmetric=True))


def entry(tensor: Tensor, *positions: Poly) -> Poly:
    args = tuple(map(wrap, positions))
    structure = tensor.structure if tensor.structure and on_axes(tensor, args) else ""
    if structure == "diagonal" and len(args) > 1 and args[-2] != args[-1]:
        row = unwrap(min(args[-2:]))
        return multiply(delta(*positions[-2:]), entry(tensor, *positions[:-2], row, row))
    symmetric = structure in ("symmetric", "positive-definite") and len(args) > 1
    sign = SIGNS.get(tensor.domain, UNKNOWN)
    if structure == "simplex" or (structure == "positive-definite" and symmetric and args[-2] == args[-1]):
        sign = POSITIVE
    values = VALUES.get(tensor.domain, ())
    return unwrap(intern("entry", tensor, args, partial(entry, tensor), (), sign, values, symmetric))


def on_axes(tensor: Tensor, positions: tuple[Atom, ...]) -> bool:
    """An entry off the axes is an unknown of its own, with no part in the tensor's structure."""
    pairs = zip(positions, tensor.axes, strict=False)
    return len(positions) == len(tensor.axes) and all(within(position, standard(axis)) for position, axis in pairs)
