"""Finds the families: each module `generator/families/<topic>/<family>.py` holds one, named FAMILY.

Listing them imports none, so `list` needs no NumPy and a sheet loads only the families that it uses.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from derive.course import TOPICS
from derive.errors import choose
from derive.proofs.registry import entries as derivations

if TYPE_CHECKING:
    from generator.family import Family

_TITLE = re.compile(r'FAMILY = Family\(\s*"[^"]+",\s*"[^"]+",\s*"([^"]+)"')
_GENERATED = {"claims": "concepts", "proofs": "derivations"}


@dataclass(frozen=True)
class Entry:
    id: str
    topic: str
    title: str
    kind: str
    load: Callable[[], "Family[Any]"]


def _written(path: Path) -> Entry:
    module = f"generator.families.{path.parent.name}.{path.stem}"
    title = _TITLE.findall(path.read_text(encoding="utf-8"))[0]
    return Entry(path.stem.replace("_", "-"), path.parent.name, title, "numeric", lambda: import_module(module).FAMILY)


@cache
def _generated(kind: str, topic: str) -> "Family[Any]":
    made: list[Family[Any]] = import_module(f"generator.families.{kind}").families()
    return next(family for family in made if family.topic == topic)


@cache
def entries() -> dict[str, Entry]:
    """Every family, in the order of the topics."""
    found = [_written(path) for path in sorted(Path(__file__).with_name("families").glob("*/[!_]*.py"))]
    derived = {derivation.topic for derivation in derivations().values()}
    found += [
        Entry(f"{topic}-{kind}", topic, f"{TOPICS[topic]}: {title}", kind, partial(_generated, kind, topic))
        for topic in TOPICS
        for kind, title in _GENERATED.items()
        if kind == "claims" or topic in derived
    ]
    return {entry.id: entry for entry in sorted(found, key=lambda entry: list(TOPICS).index(entry.topic))}


def entry(name: str) -> Entry:
    return entries()[choose("family", name, entries())]


def family(name: str) -> "Family[Any]":
    return entry(name).load()


def families() -> dict[str, "Family[Any]"]:
    return {id: entry.load() for id, entry in entries().items()}
