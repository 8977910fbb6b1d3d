"""Figures that several families share."""

import math
from collections.abc import Sequence
from fractions import Fraction
from string import ascii_uppercase

from derive.numbers import Array
from generator.figure import Node, Path, Plot, Point, Shape, Tree


def point_names(n: int) -> list[str]:
    return list(ascii_uppercase[:n]) if n <= len(ascii_uppercase) else [str(i + 1) for i in range(n)]


def scatter(description: str, points: Array, labels: Sequence[str], *under: Shape, query: Array = None) -> Plot:
    """Named points in the plane, marked by class, over any other shapes."""
    classes = sorted(set(labels))
    marks = [
        Point((x1, x2), classes.index(label), name)
        for (x1, x2), label, name in zip(points, labels, point_names(len(points)), strict=True)
    ]
    if query is not None:
        marks.append(Point((query[0], query[1]), "query", "query"))
    legend = tuple("class " + label.replace("-", "−") for label in classes)
    return Plot(description, (*under, *marks), ("x_1", "x_2"), legend, equal_scales=True)


def neighbourhood(centre: Array, reach: Fraction, metric: str) -> Path:
    """A diamond at a Manhattan distance, or a circle at a squared Euclidean one."""
    corners, radius = (4, float(reach)) if metric == "manhattan" else (48, math.sqrt(reach))
    angles = [2 * math.pi * i / corners for i in range(corners + 1)]
    return Path(tuple((centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles), True)


def stump(feature: str, values: Sequence[str], classes: Sequence[str], children: Sequence[Sequence[int]]) -> Tree:
    """One split, with the class counts in each node."""

    def counts(row: Sequence[int]) -> str:
        return ", ".join(f"{count} {name}" for count, name in zip(row, classes, strict=True))

    leaves = tuple((value, Node(counts(row))) for value, row in zip(values, children, strict=True))
    parent = counts([sum(column) for column in zip(*children, strict=True)])
    return Tree(f"The split on {feature}", Node(f"{feature}\n{parent}", leaves))
