import math
import random
import re
from fractions import Fraction
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest

from generator.figure import Line, Node, Path, Plot, Point, Region, Tree
from generator.render.drawing import Circle, Outline, Span, Text, spans, text_width
from generator.render.escape import tex_text
from generator.render.figure_layout import lay_out
from generator.render.geometry import Box, clip_line, clip_region
from generator.render.svg import svg
from generator.render.tikz import tikz

CM = 72 / 2.54
SQUARE = Box(0, 0, 4, 4)
AWKWARD = r'<b> & "5%" \input{x} $#'


def random_plot(seed):
    rng = random.Random(seed)
    scales = [rng.choice([0, 1e-9, 1e-3, 1, 1, 1, 40, 1e6, 1e12]) for _ in "xy"]
    offsets = [rng.choice([0, 0, 0, -7, 1e6]) for _ in "xy"]

    def position():
        return tuple(o + s * rng.randint(-6, 6) for o, s in zip(offsets, scales, strict=True))

    line = Line(rng.randint(-2, 2), rng.randint(-2, 2), rng.randint(-9, 9))
    points = [Point(position(), rng.choice([0, 1, 2, "query"]), f"P_{i}") for i in range(rng.randint(1, 9))]
    shapes = (*points, line, Region((line,)), Path((position(), position()), dashed=True))
    axes = rng.choice([("x_1", "x_2"), ("a long name " * 6, "another long name " * 4)])
    legend = rng.choice([(), ("no", "yes"), ("a class with a long name " * 3,) * 5])
    return Plot("A plot", shapes, axes, legend, equal_scales=rng.random() < 0.5)


def random_node(rng, depth):
    labels = ["no", "yes", "a rather long answer"]
    count = rng.randint(0 if depth < 3 else 1, 4) if depth else 0
    children = tuple((rng.choice(labels), random_node(rng, depth - 1)) for _ in range(count))
    return Node(rng.choice(["A", "x_1 ≤ 2\n3 yes, 4 no", "Wind speed\nhigh\n7"]), children)


def extent(item):
    if isinstance(item, Outline):
        xs, ys = zip(*item.points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))
    x, y = item.at
    if isinstance(item, Circle):
        return Box(x, y, x, y).grown(item.radius)
    width, up, down = text_width(item.text, item.size), 0.7 * item.size, 0.15 * item.size
    back = width * {"start": 0, "middle": 0.5, "end": 1}[item.anchor]
    if item.turned:
        return Box(x - up, y - back, x + down, y + back)
    return Box(x - back, y - up, x - back + width, y + down)


def covers(box, marker):
    if isinstance(marker, Outline):
        return any(box.touches(*side) for side in pairwise((*marker.points, marker.points[0])))
    x, y = marker.at
    return math.dist(marker.at, (min(max(x, box.x0), box.x1), min(max(y, box.y0), box.y1))) < marker.radius


def texts(drawing):
    return [item for item in drawing.items if isinstance(item, Text)]


def solids(drawing):
    """Markers and the boxes of a tree."""
    return [i for i in drawing.items if not isinstance(i, Text) and i.pen.fill and i.pen.stroke]


def tick_labels(drawing, anchor):
    numbers = [t for t in texts(drawing) if t.anchor == anchor and re.fullmatch(r"[−\d.e]+", t.text)]
    return {float(t.text.replace("−", "-")): t.at for t in numbers}


def assert_tidy(drawing):
    page = Box(0, 0, drawing.width, drawing.height)
    assert all(page.contains(extent(item)) for item in drawing.items)
    assert not any(a.overlaps(b) for a, b in combinations(map(extent, texts(drawing)), 2))


@pytest.mark.parametrize("seed", range(80))
def test_any_plot_is_tidy_and_has_two_scales(seed):
    plot = random_plot(seed)
    drawing = lay_out(plot)
    assert_tidy(drawing)
    assert drawing.width <= 6.5 * CM and 3 * CM < drawing.height <= 6 * CM
    assert len(tick_labels(drawing, "middle")) >= 2 and len(tick_labels(drawing, "end")) >= 2
    labels = [extent(text) for text in texts(drawing) if text.text.startswith("P_")]
    assert not any(covers(label, marker) for label in labels for marker in solids(drawing))


@pytest.mark.parametrize("seed", range(30))
def test_any_tree_is_tidy(seed):
    rng = random.Random(seed)
    drawing = lay_out(Tree("A tree", random_node(rng, seed % 5)))
    assert_tidy(drawing)
    assert drawing.width <= 14 * CM
    boxes = [extent(box) for box in solids(drawing)]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    edges = [s for i in drawing.items if isinstance(i, Outline) and not i.pen.fill for s in pairwise(i.points)]
    for text in map(extent, texts(drawing)):
        assert all(box.contains(text) for box in boxes if box.overlaps(text))
        assert not any(text.touches(*edge) for edge in edges)


def test_small_integers_can_be_read_off_the_axes():
    drawing = lay_out(Plot("", (Point((-2, 1)), Point((Fraction(3), 4)))))
    across, up = tick_labels(drawing, "middle"), tick_labels(drawing, "end")
    assert list(across) == [-2, -1, 0, 1, 2, 3] and list(up) == [1, 2, 3, 4]
    first, second = solids(drawing)
    assert (first.at[0], second.at[0]) == pytest.approx((across[-2][0], across[3][0]))
    assert second.at[1] - first.at[1] == pytest.approx(up[4][1] - up[1][1])
    assert "−2" in [text.text for text in texts(drawing)]


@pytest.mark.parametrize("far", [(30, 1), (1, 30), (3, 4)])
def test_equal_scales_keep_angles(far):
    a, b = solids(lay_out(Plot("", (Point((0, 0)), Point(far)), equal_scales=True)))
    assert (a.at[1] - b.at[1]) / (b.at[0] - a.at[0]) == pytest.approx(far[1] / far[0])


def test_groups_differ_in_shape_and_colour():
    markers = solids(lay_out(Plot("", tuple(Point((i, i), g) for i, g in enumerate([0, 1, 2, "query"])))))
    assert len({marker.pen.fill for marker in markers}) == 4
    assert len({len(getattr(marker, "points", ())) for marker in markers}) == 4


def test_points_at_one_spot_keep_their_labels():
    drawing = lay_out(Plot("", tuple(Point((1, 1), label=label) for label in "ABCDE")))
    assert_tidy(drawing)
    assert set("ABCDE") <= {text.text for text in texts(drawing)}


@pytest.mark.parametrize("count", [0, 1, 1000])
def test_every_point_is_drawn(count):
    drawing = lay_out(Plot("", (Path(()), *(Point((math.sin(i), i)) for i in range(count)))))
    assert_tidy(drawing)
    assert len(solids(drawing)) == count


@pytest.mark.parametrize("value", [math.nan, math.inf, 1e300])
def test_a_point_that_cannot_be_placed_is_refused(value):
    with pytest.raises(ValueError, match="finite"):
        svg(Plot("", (Point((0, 0)), Point((1, value)))))


@pytest.mark.parametrize(
    ("line", "ends"),
    [((1, -1, 0), ((0, 0), (4, 4))), ((1, 0, -1), ((1, 0), (1, 4))), ((1, 1, 0), ()), ((1, 1, 9), ()), ((0, 0, 0), ())],
)
def test_lines_are_clipped(line, ends):
    assert clip_line(line, SQUARE) == ends


def test_regions_are_clipped():
    assert set(clip_region([(1, 0, -1), (-1, -1, 3)], SQUARE)) == {(1, 0), (3, 0), (1, 2)}
    assert clip_region([(1, 0, 9)], SQUARE) == SQUARE.corners()
    assert clip_region([(1, 0, -9), (0, 1, 0)], SQUARE) == ()


def test_the_shaded_side_is_the_non_negative_one():
    drawing = lay_out(Plot("", (Region((Line(0, 1, -2),)), Point((0, 0)), Point((1, 4)))))
    shade = extent(drawing.items[0])
    assert [shade.contains(extent(marker)) for marker in solids(drawing)] == [False, True]


def test_symbols_are_italic_and_words_are_not():
    assert spans("x_12") == (Span("x", italic=True), Span("12", subscript=True))
    assert spans("y = -1") == (Span("y", italic=True), Span(" = −1"))
    assert spans("a petal_length 1-2") == (Span("a petal_length 1-2"),)


@pytest.mark.parametrize(
    "figure",
    [
        Plot(AWKWARD, (Point((0, 0), label=AWKWARD),), (AWKWARD, "\0"), (AWKWARD,)),
        Tree(AWKWARD, Node(AWKWARD, ((AWKWARD, Node("\0")),))),
    ],
)
def test_text_stays_text(figure):
    root = ElementTree.fromstring(svg(figure))
    assert root.get("role") == "img" and root.get("aria-label") == AWKWARD
    assert root.get("width").endswith("pt") and root.get("height").endswith("pt")
    assert AWKWARD in ["".join(text.itertext()) for text in root.findall("{*}text")]
    assert not any("id" in element.attrib for element in root.iter())
    picture = tikz(figure)
    assert r"\textbackslash{}input\{x\}" in picture
    assert not re.search(r"\\input|(?<!\\)[%&#]|\0", picture)


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("#$%&_{}", r"\#\$\%\&\_\{\}"),
        ("\\~^", r"\textbackslash{}\textasciitilde{}\textasciicircum{}"),
        ('<|">', r"\textless{}\textbar{}\textquotedbl{}\textgreater{}"),
        ("[a]", "{[}a{]}"),
        ("*a*", "{*}a*"),
        ("a---b", "a-{}-{}-b"),
        ("−1 ≤ β", r"\ensuremath{-}1 \ensuremath{\leq} \ensuremath{\beta}"),
        ("x₂²", r"x\textsubscript{2}\textsuperscript{2}"),
        ("x̄", r"\={x}"),
        ("Zoë Nguyễn", r"Zoë Nguy\~{\^{e}}n"),
        ("中", "{[}U+4E2D{]}"),
        ("a\n\nb\0", "a\nb"),
    ],
)
def test_tex_text(text, tex):
    assert tex_text(text) == tex


def test_escaped_text_has_balanced_braces_and_no_live_specials():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(chr(rng.randrange(rng.choice([128, 0x400, 0x2300]))) for _ in range(12))
        bare = re.sub(r"\\.", "", tex_text(text))
        assert bare.count("{") == bare.count("}")
        assert not re.search(r"[#$%&_^<>|]|--|\n\s*\n", bare)
