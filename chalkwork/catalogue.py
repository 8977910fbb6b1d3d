"""What there is to choose from."""

from typing import Any

from derive.proofs.registry import entries
from generator import registry


def families() -> list[dict[str, Any]]:
    """Each family's id, topic and title."""
    return [{"id": entry.id, "topic": entry.topic, "title": entry.title} for entry in registry.entries().values()]


def derivations() -> list[dict[str, Any]]:
    """Each derivation's id, topic and title."""
    return [{"id": entry.id, "topic": entry.topic, "title": entry.title} for entry in entries().values()]
