"""A plot laid out as primitives."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from generator.figure import XY, Line, Path, Plot, Point, Region
from generator.render.axis import TICK_SIZE, Axis, Tick, axis_for, grid_step, ticks
from generator.render.drawing import (
    CAP_HEIGHT,
    Circle,
    Drawing,
    Outline,
    Pen,
    Position,
    Primitive,
    Text,
    size_to_fit,
    text_width,
)
from generator.render.geometry import Box, Coefficients, clip_line, clip_region
from generator.render.point_labels import Mark, place_labels

WIDTH, MAX_HEIGHT = 184, 170  # 6.5 cm by 6 cm
_EDGE = 3
_BELOW = 25  # tick labels and the name of the x axis
_NAME_SIZE = 9.5
_LEGEND_SIZE = 8.5
_CROWD = 40  # with more points than this, markers shrink


def _star(*radii: float, corners: int, turn: float = 0) -> tuple[Position, ...]:
    """A regular polygon with a corner at the top, or a star if the radii alternate."""
    angles = (math.tau * (k + turn) / corners for k in range(corners))
    return tuple(
        (radii[k % len(radii)] * math.sin(a), -radii[k % len(radii)] * math.cos(a)) for k, a in enumerate(angles)
    )


class _Marker(NamedTuple):
    colour: str
    radius: float
    corners: tuple[Position, ...] = ()  # on a radius of 1; none for a circle


_GROUPS = (
    _Marker("blue", 2.5),
    _Marker("orange", 3.6, _star(1, corners=3)),
    _Marker("green", 3.2, _star(1, corners=4, turn=0.5)),
    _Marker("purple", 3.3, _star(1, corners=4)),
)
_QUERY = _Marker("paper", 5, _star(1, 0.45, corners=10))


class _Frame(NamedTuple):
    """The ranges of the data, and the box on the page that shows them."""

    x: Axis
    y: Axis
    box: Box
    x_ticks: list[Tick]
    y_ticks: list[Tick]

    def across(self, x: float) -> float:
        return self.box.x0 + (x - self.x.low) / self.x.span * (self.box.x1 - self.box.x0)

    def down(self, y: float) -> float:
        return self.box.y1 - (y - self.y.low) / self.y.span * (self.box.y1 - self.box.y0)

    def place(self, at: XY) -> Position:
        return self.across(float(at[0])), self.down(float(at[1]))

    @property
    def window(self) -> Box:
        return Box(self.x.low, self.y.low, self.x.high, self.y.high)


def lay_out_plot(plot: Plot) -> Drawing:
    legend, top = _legend(plot)
    frame = _frame(plot, top)
    strokes = list(_strokes(plot, frame))
    points = _back_to_front([s for s in plot.shapes if isinstance(s, Point)])
    shrink = max(0.45, (_CROWD / max(len(points), _CROWD)) ** 0.3)
    markers = [_marker(point.group, shrink) for point in points]
    marks = [Mark(frame.place(p.at), m.radius, p.label) for p, m in zip(points, markers, strict=True)]
    segments = [segment for stroke in strokes for segment in pairwise(stroke.points)]
    items = (
        *_regions(plot, frame),
        *_grid(frame),
        *strokes,
        Outline((*frame.box.corners(), *frame.box.corners()[:2]), Pen("axis")),
        *(_draw_marker(marker, mark.at) for marker, mark in zip(markers, marks, strict=True)),
        *place_labels(marks, segments, frame.box),
        *_axis_names(plot, frame.box),
        *legend,
    )
    return Drawing(WIDTH, frame.box.y1 + _BELOW, items)


def _back_to_front(points: list[Point]) -> list[Point]:
    """Large markers go behind small ones at the same spot, but a crowd must not bury the query."""
    if len(points) > _CROWD:
        return sorted(points, key=lambda point: point.group == "query")
    return sorted(points, key=lambda point: -_marker(point.group).radius)


def _ranges(plot: Plot) -> tuple[Axis, Axis]:
    points = [s.at for s in plot.shapes if isinstance(s, Point)]
    every = points + [at for s in plot.shapes if isinstance(s, Path) for at in s.points]
    x, y = (
        axis_for([float(at[i]) for at in every], all(float(at[i]).is_integer() for at in points or every))
        for i in (0, 1)
    )
    return x, y


def _frame(plot: Plot, top: float) -> _Frame:
    """Margins depend on the tick labels and the labels on the margins, so widen them until all fit."""
    x, y = _ranges(plot)
    name = _EDGE + (13 if _is_turned(plot.axes[1]) else 6 + text_width(plot.axes[1], _NAME_SIZE))
    left, right = name + 3 + text_width("0", TICK_SIZE), float(WIDTH - _EDGE)
    while True:
        frame = _fit(x, y, Box(left, top, right, MAX_HEIGHT - _BELOW), plot.equal_scales)
        needed = name + 3 + max(text_width(tick.label, TICK_SIZE) for tick in frame.y_ticks)
        ends = (frame.across(t.value) + text_width(t.label, TICK_SIZE) / 2 for t in frame.x_ticks)
        overhang = max(ends) + 1 - WIDTH
        if needed <= left and overhang <= 0:
            return frame
        left, right = max(left, needed), right - max(0, math.ceil(overhang))


def _fit(x: Axis, y: Axis, room: Box, equal_scales: bool) -> _Frame:
    width, height = room.x1 - room.x0, room.y1 - room.y0
    if equal_scales:
        scale = min(width / x.span, height / y.span)
        height = max(y.span * scale, 0.65 * height)
        x, y = x.widened(width / scale), y.widened(height / scale)
        x_step = y_step = min(grid_step(x, width), grid_step(y, height))  # square cells
    else:
        height = min(height, 0.8 * width)
        x_step, y_step = grid_step(x, width), grid_step(y, height)
    box = room._replace(y1=room.y0 + height)
    return _Frame(x, y, box, ticks(x, width, x_step, horizontal=True), ticks(y, height, y_step, horizontal=False))


def _grid(frame: _Frame) -> Iterator[Primitive]:
    left, top, right, bottom = frame.box
    faint, zero = Pen("grid", 0.35), Pen("axis", 0.4)
    on_top: list[Primitive] = []
    for value, label in frame.x_ticks:
        x = frame.across(value)
        yield Outline(((x, top), (x, bottom)), faint)
        if label:
            on_top.append(Outline(((x, bottom if value else top), (x, bottom + 2)), zero))
            on_top.append(Text((x, bottom + 10), label, TICK_SIZE))
    for value, label in frame.y_ticks:
        y = frame.down(value)
        yield Outline(((left, y), (right, y)), faint)
        if label:
            on_top.append(Outline(((left - 2, y), (left if value else right, y)), zero))
            on_top.append(Text((left - 3.5, y + TICK_SIZE * CAP_HEIGHT / 2), label, TICK_SIZE, "end"))
    yield from on_top


def _is_turned(name: str) -> bool:
    return text_width(name, _NAME_SIZE) > 12


def _axis_names(plot: Plot, box: Box) -> Iterator[Text]:
    x_name, y_name = plot.axes
    x, y = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2
    yield Text((x, box.y1 + _BELOW - 4.5), x_name, size_to_fit(x_name, _NAME_SIZE, box.x1 - box.x0))
    if _is_turned(y_name):
        yield Text((_EDGE + 7, y), y_name, size_to_fit(y_name, _NAME_SIZE, box.y1 - box.y0), turned=True)
    else:
        yield Text((_EDGE, y + 2), y_name, _NAME_SIZE, "start")


def _coefficients(line: Line) -> Coefficients:
    return float(line.a), float(line.b), float(line.c)


def _regions(plot: Plot, frame: _Frame) -> Iterator[Outline]:
    for region in (s for s in plot.shapes if isinstance(s, Region)):
        if corners := clip_region([_coefficients(line) for line in region.bounds], frame.window):
            tint = "pale" + _marker(region.group).colour
            yield Outline(tuple(map(frame.place, corners)), Pen("", fill=tint))


def _strokes(plot: Plot, frame: _Frame) -> Iterator[Outline]:
    for shape in (s for s in plot.shapes if isinstance(s, Line | Path)):
        points = shape.points if isinstance(shape, Path) else clip_line(_coefficients(shape), frame.window)
        if len(points) > 1:
            pen = Pen(width=0.7 if shape.dashed else 1, dashed=shape.dashed)
            yield Outline(tuple(map(frame.place, points)), pen)


def _marker(group: int | str, shrink: float = 1) -> _Marker:
    if isinstance(group, str):
        return _QUERY
    colour, radius, corners = _GROUPS[group % len(_GROUPS)]
    return _Marker(colour, radius * shrink, corners)


def _draw_marker(marker: _Marker, at: Position) -> Primitive:
    colour, radius, corners = marker
    pen = Pen(width=0.15 * radius, fill=colour)
    if not corners:
        return Circle(at, radius, pen)
    return Outline(tuple((at[0] + radius * dx, at[1] + radius * dy) for dx, dy in corners), pen)


def _legend(plot: Plot) -> tuple[list[Primitive], float]:
    """Centred rows above the frame, where they hide no data, and the top of the frame."""
    rows: list[list[tuple[int, str, float]]] = []
    room = WIDTH - 2 * _EDGE
    for group, name in enumerate(plot.legend):
        width = min(room, 18 + text_width(name, _LEGEND_SIZE))
        if not rows or sum(entry[2] for entry in rows[-1]) + width > room:
            rows.append([])
        rows[-1].append((group, name, width))
    shrink = 3 / max(3, len(rows))  # the frame keeps its room however many names there are
    items: list[Primitive] = []
    y = _EDGE + 1.0
    for row in rows:
        spare = room - shrink * sum(entry[2] for entry in row)
        x = _EDGE + min(spare, spare / 2 + 12)  # the frame is right of centre
        for group, name, width in row:
            size = shrink * size_to_fit(name, _LEGEND_SIZE, room - 18)
            items.append(_draw_marker(_marker(group, shrink), (x + 7 * shrink, y + 4 * shrink)))
            items.append(Text((x + 13 * shrink, y + 4 * shrink + size * CAP_HEIGHT / 2), name, size, "start"))
            x += width * shrink
        y += 11 * shrink
    return items, y + 2 * bool(rows)
