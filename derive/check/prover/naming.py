"""An order for the indices of a sum that does not depend on their names, found by colour refinement.

Any order would be sound. A poor one only keeps two equal sums from being recognised.
"""

from collections.abc import Sequence
from typing import Any

from derive.check.prover.atoms import Atom, Monomial, label, remembered, spend


def standard_order(indices: Sequence[Atom], body: Monomial) -> list[Atom]:
    colours = _ranks({index: label(index.data) for index in indices})
    while (distinct := len(set(colours.values()))) < len(indices):
        spend(len(indices) + len(body))
        colours = _ranks({index: (colours[index], _surroundings(index, body, colours)) for index in indices})
        if len(set(colours.values())) == distinct:
            # Indices that still look alike are nearly always interchangeable, so single out any one.
            shades = list(colours.values())
            chosen = min((index for index in indices if shades.count(colours[index]) > 1), key=colours.__getitem__)
            colours = _ranks({index: (colours[index], index != chosen) for index in indices})
    return sorted(indices, key=colours.__getitem__)


def _ranks(keys: dict[Atom, Any]) -> dict[Atom, int]:
    order = sorted(keys.values())
    return {index: order.index(key) for index, key in keys.items()}


def _surroundings(index: Atom, body: Monomial, colours: dict[Atom, int]) -> list[Any]:
    """How the index is used, and beside which others. An index that is not summed is its own colour."""
    return sorted(
        (_roles(atom)[index], exponent, sorted([(role, colours.get(i, -i)) for i, role in _roles(atom).items()]))
        for atom, exponent in body
        if index in atom.free
    )


@remembered
def _roles(atom: Atom) -> dict[Atom, int]:
    """For each free index, a number for the places where it stands in the atom."""
    if atom.kind == "index":
        return {atom: -1}
    last_place = 0 if atom.kind == "poly" else len(atom.parts) - 1 - atom.symmetric
    places: dict[Atom, list[tuple[int, int]]] = {index: [] for index in sorted(atom.free)}
    for place, part in enumerate(atom.parts):
        for index in part.free & atom.free:
            places[index].append((min(place, last_place), -1 if part is index else _roles(part)[index]))
    return {index: label((atom.form, *sorted(found))) for index, found in places.items()}
