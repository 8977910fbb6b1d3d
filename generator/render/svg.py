"""Figures as SVG. There are no ids, classes or style sheets, so any number can be inlined in one page."""

from functools import lru_cache
from html import escape

from generator.figure import Figure
from generator.render.drawing import (
    COLOURS,
    DASH,
    SUBSCRIPT_DROP,
    SUBSCRIPT_SIZE,
    Circle,
    Pen,
    Primitive,
    Text,
    number,
    one_line,
    spans,
)
from generator.render.figure_layout import lay_out

# Times comes before the generic serif, which can be too wide for the boxes.
_FONTS = "'New Computer Modern', 'Latin Modern Roman', 'Times New Roman', serif"


def svg(figure: Figure) -> str:
    drawing = lay_out(figure)
    width, height = number(drawing.width), number(drawing.height)
    description = escape(one_line(figure.description))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{description}" '
        f'font-family="{_FONTS}" fill="#{COLOURS["ink"]}" stroke-linejoin="round">',
        f"<title>{description}</title>",
        f'<rect width="{width}" height="{height}" fill="#{COLOURS["paper"]}"/>',
        *map(_element, drawing.items),
        "</svg>",
    ]
    return "\n".join(lines)


def _element(item: Primitive) -> str:
    if isinstance(item, Text):
        return _text(item)
    if isinstance(item, Circle):
        x, y = map(number, item.at)
        return f'<circle cx="{x}" cy="{y}" r="{number(item.radius)}" {_paint(item.pen)}/>'
    points = " ".join([f"{number(x)},{number(y)}" for x, y in item.points])
    return f'<{"polygon" if item.pen.fill else "polyline"} points="{points}" {_paint(item.pen)}/>'


@lru_cache(maxsize=64)
def _paint(pen: Pen) -> str:
    paint = f'fill="#{COLOURS[pen.fill]}"' if pen.fill else 'fill="none"'
    if pen.stroke:
        paint += f' stroke="#{COLOURS[pen.stroke]}" stroke-width="{number(pen.width)}"'
    if pen.dashed:
        paint += f' stroke-dasharray="{DASH[0]} {DASH[1]}"'
    return paint


def _text(item: Text) -> str:
    x, y = map(number, item.at)
    turn = f' transform="rotate(-90 {x} {y})"' if item.turned else ""
    content, lowered = "", False
    for span in spans(item.text):
        style = ' font-style="italic"' if span.italic else ""
        if span.subscript:
            style += f' font-size="{number(item.size * SUBSCRIPT_SIZE)}"'
        # dy lasts until it is undone; baseline-shift would not, but browsers differ on it.
        if shift := span.subscript - lowered:
            style += f' dy="{number(shift * item.size * SUBSCRIPT_DROP)}"'
        lowered = span.subscript
        content += f"<tspan{style}>{escape(span.text)}</tspan>" if style else escape(span.text)
    size = number(item.size)
    return f'<text x="{x}" y="{y}" font-size="{size}" text-anchor="{item.anchor}"{turn}>{content}</text>'
