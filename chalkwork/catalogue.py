"""What there is to choose from."""

from typing import Any

from derive.proofs.registry import entries


def families() -> list[dict[str, Any]]:
    """Each family's id, topic and title, and the difficulty of each of its question types."""
    from generator import registry

    return [
        {"id": f.id, "topic": f.topic, "title": f.title, "types": {t.name: t.difficulty for t in f.types}}
        for f in registry.families().values()
    ]


def derivations() -> list[dict[str, Any]]:
    """Each derivation's id, topic and title."""
    return [{"id": entry.id, "topic": entry.topic, "title": entry.title} for entry in entries().values()]
