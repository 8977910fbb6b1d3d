"""Runs a derivation's trials against the NumPy models."""

import zlib
from dataclasses import dataclass

import numpy as np

from derive.course import Conventions
from derive.models.numerics import gap
from derive.proofs.registry import Entry

ROUNDS = 5  # each draws new data


@dataclass(frozen=True)
class Agreement:
    name: str
    trials: int
    gap: float  # the largest one
    tolerance: float

    @property
    def holds(self) -> bool:
        return self.gap <= self.tolerance


def agreements(entry: Entry, conventions: Conventions) -> tuple[Agreement, ...]:
    rng = np.random.default_rng(zlib.crc32(entry.id.encode()))
    gaps: dict[tuple[str, float], list[float]] = {}
    for _ in range(ROUNDS):
        for trial in entry.module().trials(rng, conventions):
            gaps.setdefault((trial.name, trial.tolerance), []).append(gap(trial.formula, trial.model))
    return tuple(Agreement(name, len(found), max(found), tolerance) for (name, tolerance), found in gaps.items())
