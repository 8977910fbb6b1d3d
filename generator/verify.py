"""Compares the keys of a problem with its family's NumPy model."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from derive.errors import VerificationError
from derive.models.numerics import floats, gap
from generator.answers import Answer, Direction, Numeric, Written

TOLERANCE = 1e-9  # relative to the largest entry, or to 1 if that is smaller
ILL_CONDITIONED = (
    "These data are too ill-conditioned for floating point. The answers are worked exactly, and were cross-checked by "
    "their scaled residual and not by a second fit."
)


def agrees(answer: Answer, modelled: Any) -> bool:
    if not isinstance(answer, Numeric):
        return answer.accepts(modelled)
    key, other = floats(answer.value), floats(modelled)
    if isinstance(answer, Direction) and key.shape == other.shape:
        other = other * (key @ key) / (key @ other)
    return gap(key, other) <= TOLERANCE


def verify(family: str, answers: Mapping[str, Answer], modelled: Mapping[str, Any]) -> str:
    """Returns a remark for the statement if the comparison had to be indirect.

    A model whose data are too ill-conditioned for floats gives, for each part that it cannot compute, a function
    in place of a value. The function takes all the keys and returns their scaled residual.
    """
    indirect = False
    for part, answer in answers.items():
        if isinstance(answer, Written):
            continue
        if part not in modelled:
            raise VerificationError(f"{family}: the NumPy model gives no value for the part {part!r}")
        if callable(modelled[part]):
            indirect = True
            if not (residual := modelled[part]({id: key.value for id, key in answers.items()})) <= TOLERANCE:
                raise VerificationError(f"{family}: the key to {part!r} leaves a scaled residual of {residual:.0e}")
        elif not agrees(answer, modelled[part]):
            raise VerificationError(
                f"{family}: the key to {part!r} is {answer.data()['value']}, "
                f"but the NumPy model gives {np.asarray(modelled[part]).tolist()}"
            )
    return ILL_CONDITIONED if indirect else ""
