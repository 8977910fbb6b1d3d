"""Compares the keys of a problem with its family's NumPy model."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from derive.errors import VerificationError
from derive.models.numerics import floats, gap
from generator.answers import Answer, Direction, Numeric, Written

TOLERANCE = 1e-9  # relative to the largest entry, or to 1 if that is smaller


def agrees(answer: Answer, modelled: Any) -> bool:
    if not isinstance(answer, Numeric):
        return answer.accepts(modelled)
    key, other = floats(answer.value), floats(modelled)
    if isinstance(answer, Direction) and key.shape == other.shape:
        other = other * (key @ key) / (key @ other)
    return gap(key, other) <= TOLERANCE


def verify(family: str, answers: Mapping[str, Answer], modelled: Mapping[str, Any]) -> None:
    for part, answer in answers.items():
        if isinstance(answer, Written):
            continue
        if part not in modelled:
            raise VerificationError(f"{family}: the NumPy model gives no value for the part {part!r}")
        if not agrees(answer, modelled[part]):
            raise VerificationError(
                f"{family}: the key to {part!r} is {answer.data()['value']}, "
                f"but the NumPy model gives {np.asarray(modelled[part]).tolist()}"
            )
