"""Finds the families: each module `generator/families/<topic>/<family>.py` holds one, named FAMILY."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from derive.course import TOPICS
from derive.errors import InputError, choose
from generator.families import claims, proofs
from generator.family import Family


def by_id(found: Iterable[Family[Any]]) -> dict[str, Family[Any]]:
    named: dict[str, Family[Any]] = {}
    for family in found:
        if named.setdefault(family.id, family) is not family:
            raise InputError(f"two families are named {family.id!r}")
    return named


@cache
def families() -> dict[str, Family[Any]]:
    """Every family, in the order of the topics."""
    folder = Path(__file__).with_name("families")
    numeric = [
        import_module(f"generator.families.{path.parent.name}.{path.stem}").FAMILY
        for path in sorted(folder.glob("*/[!_]*.py"))
    ]
    found = [*numeric, *proofs.families(), *claims.families()]
    return by_id(sorted(found, key=lambda family: list(TOPICS).index(family.topic)))


def family(name: str) -> Family[Any]:
    return families()[choose("family", name, families())]
