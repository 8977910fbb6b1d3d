"""Figures as one tikzpicture each, which needs no TikZ library and no definition in the preamble."""

from functools import lru_cache

from generator.figure import Figure
from generator.render.drawing import COLOURS, DASH, Circle, Pen, Position, Primitive, Span, Text, number, spans
from generator.render.escape import tex_text
from generator.render.figure_layout import lay_out

# Text is scaled from one size, because the smaller cuts of the font are wider than the layout allows for.
_FONT_SIZE = 10
_OPTIONS = (
    "x=1bp, y=-1bp, line join=round, text=chalkink, inner sep=0pt, outer sep=0pt,\n"
    rf"    font=\normalfont\fontsize{{{_FONT_SIZE}}}{{12}}\selectfont"
)
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}


def tikz(figure: Figure) -> str:
    drawing = lay_out(figure)
    pens = [item.pen for item in drawing.items if not isinstance(item, Text)]
    used = {"ink", *(pen.stroke for pen in pens), *(pen.fill for pen in pens)}
    lines = [
        rf"\begin{{tikzpicture}}[{_OPTIONS}]",
        *(rf"\definecolor{{chalk{name}}}{{HTML}}{{{rgb}}}" for name, rgb in COLOURS.items() if name in used),
        rf"\useasboundingbox (0,0) rectangle {_at((drawing.width, drawing.height))};",
        *map(_command, drawing.items),
    ]
    return "\n  ".join(lines) + "\n\\end{tikzpicture}"


def _at(position: Position) -> str:
    return f"({number(position[0])},{number(position[1])})"


def _command(item: Primitive) -> str:
    if isinstance(item, Text):
        options = f"anchor={_ANCHORS[item.anchor]}, scale={item.size / _FONT_SIZE:.3f}"
        turn = ", rotate=90" if item.turned else ""
        return rf"\node[{options}{turn}] at {_at(item.at)} {{{''.join(map(_span, spans(item.text)))}}};"
    if isinstance(item, Circle):
        return rf"\path[{_paint(item.pen)}] {_at(item.at)} circle[radius={number(item.radius)}bp];"
    close = " -- cycle" if item.pen.fill else ""
    return rf"\path[{_paint(item.pen)}] {' -- '.join(map(_at, item.points))}{close};"


@lru_cache(maxsize=64)
def _paint(pen: Pen) -> str:
    options = [f"fill=chalk{pen.fill}"] if pen.fill else []
    if pen.stroke:
        options += [f"draw=chalk{pen.stroke}", f"line width={number(pen.width)}bp"]
    if pen.dashed:
        options.append(f"dash pattern=on {DASH[0]}bp off {DASH[1]}bp")
    return ", ".join(options)


@lru_cache(maxsize=1024)
def _span(span: Span) -> str:
    tex = tex_text(span.text)
    if span.italic:
        tex = f"${tex}$"
    return rf"\textsubscript{{{tex}}}" if span.subscript else tex
