"""What families of several topics have in common."""

from fractions import Fraction

from derive.numbers import Inexact
from generator.inputs import Own

PI = Inexact("3.14159265358979323846264338327950288419716939937510582")


def optional(own: Own, name: str, low: float | None = None, high: float | None = None) -> Fraction | None:
    return own.number(name, low=low, high=high) if own.has(name) else None
