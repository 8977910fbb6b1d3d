"""Assumptions that authors make in words, such as symmetry, and the symbols that each could be meant for."""

from typing import cast

from derive.check.meaning.habits import is_layered, letter
from derive.check.meaning.symbols import Symbols
from derive.check.meaning.terms import Domain, Structure, Tensor

_LETTERS = {
    "orthogonal": {*"UVQPRWBuvqe"},
    "diagonal": {*"DSWR", r"\Lambda", r"\Sigma"},
    "simplex": {*"ytpqzrI", r"\pi", r"\gamma", r"\phi"},
    "unit": {*"uvweqb"},
    "centred": {*"xXye", r"\epsilon"},
}


def fits(excuse: str, tensor: Tensor) -> bool:
    plain, axes = letter(tensor.name), tensor.axes
    if excuse == "positive":
        return tensor.domain == "real"
    if tensor.structure or tensor.off_diagonal:
        return False
    if excuse == "symmetric":
        return (
            len(axes) >= 2
            and axes[-1].root is axes[-2].root
            and not is_layered(tensor.name)
            and plain not in (*"UVQXw", r"\Phi")
        )
    if excuse in ("binary", "sign"):
        return tensor.name.partition("_")[0] in ("y", "t") and tensor.domain == "real"
    shaped = len(axes) == 2 if excuse in ("orthogonal", "diagonal") else bool(axes)
    return shaped and plain in _LETTERS.get(excuse, ())


def _needs_definite(e: Symbols) -> bool:
    """A logarithm or a root must exist. Elsewhere, symmetry alone must not confirm `x^T A x \\ge 0`."""
    return "definite" in e.context.near_cues or any(
        node.text in ("log", "ln", "sqrt") or node.kind in ("power", "call") for node in e.nodes
    )


def assume(e: Symbols) -> None:
    """Make the assumptions of this reading, of each symbol that no comment has declared."""
    for excuse in sorted(e.setting.excuses):
        for (name, _), tensor in e.tensors.items():
            firm = any(d.firm for indices in range(3) if (d := e.context.declarations.get((name, indices))))
            if firm or not fits(excuse, tensor) or (name.startswith(r"\int") and excuse != "positive"):
                continue  # the y of an integral is no label
            if excuse == "diagonal" and name in "WR" and (name, 0) in e.style.operands:
                continue  # nobody transposes diagonal weights
            if excuse in ("binary", "sign", "positive"):
                tensor.domain = cast(Domain, excuse)
                continue
            is_thin = excuse == "orthogonal" and name in "UQ" and "thin" in e.context.near_cues
            is_square = (
                excuse in ("orthogonal", "diagonal") and not is_thin and e.dims.merge(tensor.axes[0], tensor.axes[1])
            )
            if is_square or excuse != "diagonal":  # an oblong matrix can still have orthonormal columns
                is_definite = excuse == "symmetric" and _needs_definite(e)
                tensor.structure = "positive-definite" if is_definite else cast(Structure, excuse)
                tensor.domain = "probability" if excuse == "simplex" else tensor.domain
