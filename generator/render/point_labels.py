"""Finding room for the labels of a plot's points."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from generator.render.drawing import CAP_HEIGHT, Outline, Pen, Position, Text, size_to_fit, text_width
from generator.render.geometry import Box, around

Segment = tuple[Position, Position]

_SIZE = 8.5
_DIRECTIONS = ((1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1))  # best first
_GAPS = (0.3, 7, 14, 22)  # beyond the first, a leader joins the label to its marker
_LEADER = Pen("axis", 0.4)


class Mark(NamedTuple):
    at: Position
    radius: float
    label: str


def place_labels(marks: Sequence[Mark], segments: Sequence[Segment], frame: Box) -> Iterator[Outline | Text]:
    """Labels that cover no marker or other label, and no line if that can be helped.

    A label with no room anywhere near its point is left out.
    """
    taken = [around(mark.at, 2 * mark.radius, 2 * mark.radius) for mark in marks]
    for mark, own in zip(marks, tuple(taken), strict=True):
        if not mark.label:
            continue
        size = size_to_fit(mark.label, _SIZE, (frame.x1 - frame.x0) * 0.45)
        width = text_width(mark.label, size) + 1
        reach = own.grown(_GAPS[-1] + width + size)
        others = [box for box in taken if box is not own and box.overlaps(reach)]
        if place := _best(_places(mark, width, size), others, segments, frame):
            box, gap = place
            taken.append(box)
            if gap > _GAPS[0]:
                yield Outline(_leader(mark, box), _LEADER)
            baseline = (box.y0 + box.y1 + size * CAP_HEIGHT) / 2
            yield Text(((box.x0 + box.x1) / 2, baseline), mark.label, size)


def _places(mark: Mark, width: float, height: float) -> Iterator[tuple[Box, float]]:
    x, y = mark.at
    for gap in _GAPS:
        for dx, dy in _DIRECTIONS:
            away = (mark.radius + gap + 0.5) / math.hypot(dx, dy)
            yield around((x + dx * (away + width / 2), y + dy * (away + height / 2)), width, height), gap


def _best(
    places: Iterator[tuple[Box, float]], others: Sequence[Box], segments: Sequence[Segment], frame: Box
) -> tuple[Box, float] | None:
    best, lowest = None, math.inf
    for box, gap in places:
        if lowest <= gap:
            break
        if not frame.contains(box) or any(map(box.overlaps, others)):
            continue
        # A label next to a second marker could be read as that marker's.
        cost = gap + 8 * any(map(box.grown(3).overlaps, others))
        cost += 12 * any(box.touches(*segment) for segment in segments)
        if cost < lowest:
            best, lowest = (box, gap), cost
    return best


def _leader(mark: Mark, box: Box) -> Segment:
    x, y = mark.at
    u, v = min(max(x, box.x0), box.x1), min(max(y, box.y0), box.y1)
    t = mark.radius / math.hypot(u - x, v - y)
    return (x + t * (u - x), y + t * (v - y)), (u, v)
