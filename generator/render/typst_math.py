"""LaTeX maths as Typst maths, by way of MathML. What is not known here is refused, never guessed.

math-core has already worked out TeX's spacing, so every space is written out and Typst is given no
chance to add its own. Every sign is escaped and all text is quoted, so a formula cannot hold Typst code.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from xml.etree.ElementTree import Element

from generator.render.mathml import Refusal, tree

# Without "bounds", Typst lets a tall inline equation stick out of its box.
# It also lets one reach into the next line, so a frame has a margin.
PRELUDE = """\
#let mathbox(body, ..style) = box(..style, text(top-edge: "bounds", bottom-edge: "bounds", $#body$))
#let mathboxed(body) = box(inset: (y: 0.2em), mathbox(math.display(body), stroke: 0.04em, inset: 0.34em))
"""

_THIN, _MEDIUM, _THICK = 0.167, 0.222, 0.278
_SPACES = {0: "", _THIN: "thin", _MEDIUM: "med", _THICK: "thick", 1: "quad", 2: "wide"}
_EMS = {"": 1, "em": 1, "rem": 1, "ex": 0.431, "pt": 0.1, "px": 0.075}

_BRACKETS = frozenset("()[]{}⟨⟩⌊⌋⌈⌉⟦⟧")
_NO_BRACKET = "\u2063"  # `\left.`
_FENCES = _BRACKETS | {"|", "‖", _NO_BRACKET}
_APPLY = "\u2061"  # between a function's name and its argument
_SUMS = frozenset("∑∏∐⋀⋁⋂⋃⨀⨁⨂⨄⨆")
_LARGE = _SUMS | frozenset("∫∬∭∮")
_SIGNS = frozenset("+−±∓")
# MathML's spaces before and after an operator. One that is not listed is a relation.
_DEFAULT_SPACES = {
    **dict.fromkeys([*_FENCES, *"′″‴⁗!¬∀∃∄∂∇", _APPLY], (0.0, 0.0)),
    **dict.fromkeys(",;:", (0.0, _THIN)),
    **dict.fromkeys([*_LARGE, *".·⋅×∗∘⊙⊗"], (_THIN, _THIN)),
    **dict.fromkeys([*_SIGNS, *"/÷∧∨∩∪⊎⊓⊔⊕⊖⊘∖"], (_MEDIUM, _MEDIUM)),
}
# math-core's heights for \big to \Bigg, and the heights that give TeX's brackets.
_BIG = {"1.2em": "1.2em", "1.623em": "1.8em", "2.047em": "2.4em", "2.47em": "3em", "2.470em": "3em"}

# MathML has the spacing form of an accent; Typst wants the combining one.
_ACCENTS = dict(
    zip(
        "ˆ¯˜~˙¨ˇ˘´`˚→←↔",
        "\u0302\u0304\u0303\u0303\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u20d7\u20d6\u20e1",
        strict=True,
    )
)
_OVER = {"\u0332": "overline", "⏞": "overbrace", "⎴": "overbracket", "⏜": "overparen"}
_UNDER = {"\u0332": "underline", "⏟": "underbrace", "⎵": "underbracket", "⏝": "underparen"}
_TEXT_STYLES = {"b": "bold", "i": "italic", "em": "italic", "code": "mono", "math-core-sans-serif-font": "sans"}
_STRIKES = {"updiagonalstrike": "", "downdiagonalstrike": ",inverted:#true"}

_SCRIPTS = {"msub": ["br"], "msup": ["tr"], "msubsup": ["br", "tr"]}
_LIMITS = {"munder": ["b"], "mover": ["t"], "munderover": ["b", "t"]}
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_LENGTH = re.compile(r"(-?[0-9.]+)([a-z]*)")
_UNSAFE = re.compile(r'["\\\x00-\x1f\x7f-\x9f\u2028\u2029]')


@lru_cache(maxsize=4096)
def typst_math(latex: str, display: bool = False) -> str:
    """An equation, as a Typst expression. It needs `PRELUDE`, and Typst's maths names left unshadowed."""
    try:
        body = _argument(tree(latex, display))
    except Refusal as refusal:
        raise refusal.explained(latex) from None
    except RecursionError:
        raise Refusal("it is nested too deeply").explained(latex) from None
    return f"$ {body} $" if display else f"${body}$"


def string(text: str) -> str:
    """A Typst string literal."""
    return '"' + _UNSAFE.sub(_escape, text) + '"'


def _escape(match: re.Match[str]) -> str:
    return "\\" + match[0] if match[0] in '"\\' else f"\\u{{{ord(match[0]):x}}}"


def _join(pieces: Iterable[str]) -> str:
    """Pieces side by side. Typst prints a blank next to text, so only names and numbers are parted."""
    joined = ""
    for piece in pieces:
        joined += " " + piece if joined[-1:].isalnum() and piece[:1].isalnum() else piece
    return joined


def _css(node: Element, *known: str) -> dict[str, str]:
    rules = (rule.partition(":") for rule in node.get("style", "").split(";") if rule.strip())
    style = {name.strip(): value.strip() for name, _, value in rules}
    if unknown := sorted(style.keys() - known):
        raise Refusal(f'the style "{unknown[0]}" is not supported')
    return style


def _ems(length: str) -> float:
    match = _LENGTH.fullmatch(length)
    if not match or match[2] not in _EMS:
        raise Refusal(f'the length "{length}" is not supported')
    return round(float(match[1]) * _EMS[match[2]], 3)


def _space(ems: float) -> str:
    return _SPACES.get(ems, f"#h({ems}em);")


def _glyph(sign: str) -> str:
    if len(sign) > 1:  # with a variation selector or a stroke through it
        return f"#symbol({string(sign)});"
    return sign if sign.isalpha() and sign.isidentifier() else "\\" + sign


def _is_one_glyph(text: str) -> bool:
    return bool(text.strip()) and all(unicodedata.category(mark) == "Mn" for mark in text[1:])


# Rows and the spaces in them


def _argument(node: Element) -> str:
    """A node on its own, where Typst needs something even if it is empty."""
    return _alone([node])


def _alone(nodes: Iterable[Element]) -> str:
    """A list with no neighbours, in which a lone operator needs no room."""
    row = list(nodes)
    if len(row) == 1 and (core := _core(row[0])).tag == "mo":
        core.attrib.update(lspace="0", rspace="0")
    return _row(row) or '""'


def _row(nodes: Iterable[Element]) -> str:
    # Neighbouring spaces are added up, since Typst keeps only one where a line may break.
    pieces, gap = [], 0.0
    for node in nodes:
        before, body, after = _spaced(node)
        gap += before
        if body:
            pieces += [_space(round(gap, 3)), body]
            gap = 0
        gap += after
    return _join([*pieces, _space(round(gap, 3))])


def _core(node: Element) -> Element:
    """What carries the scripts. If that is an operator, its spaces go outside them."""
    return _core(node[0]) if node.tag in _SCRIPTS or node.tag in _LIMITS else node


def _spaces(operator: Element) -> tuple[float, float]:
    before, after = _DEFAULT_SPACES.get(operator.text or "", (_THICK, _THICK))
    if form := operator.get("form"):
        before = after = _THICK if form == "infix" else 0
    left, right = operator.get("lspace"), operator.get("rspace")
    return _ems(left) if left else before, _ems(right) if right else after


def _spaced(node: Element) -> tuple[float, str, float]:
    if node.tag == "mspace" and node.attrib.keys() <= {"width", "style"}:
        return _width(node), "", 0
    core = _core(node)
    if core.tag == "mo":
        before, after = _spaces(core)
    elif core.tag == "mpadded":
        style = _css(core, "padding-left", "padding-right")
        before, after = _ems(style.get("padding-left", "0")), _ems(style.get("padding-right", "0"))
    else:
        before = after = 0
    return before, _emit(node), after


def _emit(node: Element) -> str:
    if node.tag not in _EMITTERS:
        raise Refusal(f"the MathML element <{node.tag}> is not supported")
    emitter, attributes = _EMITTERS[node.tag]
    for name in node.attrib:
        if name not in attributes.split():
            raise Refusal(f'the attribute "{name}" of the MathML element <{node.tag}> is not supported')
    return emitter(node)


def _sized(node: Element, body: str) -> str:
    level = node.get("scriptlevel", "0")
    if level != "0":
        return f"{'script' if level == '1' else 'sscript'}({body},cramped:#false)"
    size = {"true": "display", "false": "inline"}.get(node.get("displaystyle", ""))
    return f"{size}({body})" if size and body else body


def _is_fence(node: Element) -> bool:
    """Whether this came from `\\left` or `\\right`."""
    return (
        node.tag == "mo" and node.get("stretchy") != "false" and "minsize" not in node.attrib and node.text in _FENCES
    )


def _group(node: Element) -> str:
    fenced = len(node) > 1 and _is_fence(node[0]) and _is_fence(node[-1])
    body = _sized(node, _fenced(node) if fenced else _row(node))
    colour = _css(node, "color").get("color")
    return f"text(fill:#rgb({string(colour)}),{body})" if colour and body else body


def _fenced(node: Element) -> str:
    left, *inner, right = node
    if (left.text, right.text) == ("(", ")") and len(inner) == 1 and inner[0].get("linethickness") == "0":
        body = _sized(inner[0], f"binom({_argument(inner[0][0])},{_argument(inner[0][1])})")
    else:
        # An absent bracket still needs a stand-in, or Typst would stretch its neighbour.
        opening, closing = (
            "#box(width:0.12em);" if end.text == _NO_BRACKET else _glyph(end.text or "") for end in (left, right)
        )
        body = f"lr({_join([opening, _row(inner), closing])})"
    return _join([_space(_spaces(left)[0]), body, _space(_spaces(right)[1])])


def _padded(node: Element) -> str:
    if "width" in node.attrib or ("height" in node.attrib and node.find("mphantom") is None):
        raise Refusal(r'"\vphantom", "\mathstrut" and other boxes of no size are not supported')
    return _row(node)


def _width(space: Element) -> float:
    return _ems(space.get("width") or _css(space, "margin-left").get("margin-left", "0"))


def _phantom(node: Element) -> str:
    return f"std.hide({_alone(node)})"


# Letters, signs and words


def _identifier(node: Element) -> str:
    name = node.text or ""
    if not _is_one_glyph(name):
        return string(name)
    if not name[0].isalpha():
        return f'class("normal",{_glyph(name)})'
    if node.get("mathvariant") == "normal":
        return f"upright({_glyph(name)})"
    return f"italic({name})" if "Α" <= name <= "Ω" else _glyph(name)


def _number(node: Element) -> str:
    digits = node.text or ""
    return digits if _NUMBER.fullmatch(digits) else string(digits)


def _operator(node: Element) -> str:
    sign = node.text or ""
    if sign in ("", _APPLY, _NO_BRACKET):
        return ""
    glyph = _glyph(sign) if _is_one_glyph(sign) else string(sign)
    if size := node.get("minsize"):
        if size not in _BIG or sign not in _FENCES:
            raise Refusal(f'"{sign}" cannot be enlarged')
        return f"lr({glyph},size:#{_BIG[size]})"
    if _is_fence(node):
        return f'class("normal",mid({glyph}))'
    if node.get("stretchy") == "true":
        raise Refusal(f'"{sign}" cannot be stretched')
    if sign in _BRACKETS or sign in _LARGE:
        return glyph
    # A written space replaces Typst's own, and then the class only says where a line may break.
    before, after = _spaces(node)
    kind = "normal" if not before or after < _MEDIUM else "binary" if after == _MEDIUM else "relation"
    return f'class("{kind}",{glyph})'


def _text(node: Element) -> str:
    return string(node.text) if node.text else _join(_styled_text(child) for child in node)


def _styled_text(node: Element) -> str:
    name = node.get("class", node.tag)
    if name not in _TEXT_STYLES or "style" in node.attrib:
        raise Refusal(f'the text style "{node.get("style", name)}" is not supported')
    words = _styled_text(node[0]).strip("#;") if len(node) else string(node.text or "")
    return f"#math.{_TEXT_STYLES[name]}({words});"


# Things above and below


def _attach(base: str, corners: list[str], scripts: list[Element]) -> str:
    placed = (f"{corner}:{_argument(script)}" for corner, script in zip(corners, scripts, strict=True))
    return f"attach({base},{','.join(placed)})"


def _scripts(node: Element) -> str:
    base, *scripts = node
    return _attach(_emit(base) or '""', _SCRIPTS[node.tag], scripts)


def _limits(node: Element) -> str:
    base, *scripts = node
    body = _emit(base) or '""'
    if "accent" in node.attrib or "accentunder" in node.attrib:
        return _accent(body, scripts[0], over=node.tag == "mover")
    if node.tag != "munderover" and scripts[0].tag == "mspace":
        return body  # the strut over the label of a long arrow
    sign = base.text or ""
    if base.tag == "mo" and base.get("stretchy") != "false" and "ARROW" in unicodedata.name(sign[:1] or " ", ""):
        body = f"stretch({body})"
    movable = sign in _SUMS and base.get("movablelimits") != "false"
    return _attach(f"limits({body}{',inline:#false' if movable else ''})", _LIMITS[node.tag], scripts)


def _accent(body: str, mark: Element, over: bool) -> str:
    sign = mark.text or ""
    if line := (_OVER if over else _UNDER).get(sign):
        return f"{line}({body})"
    accent = _ACCENTS.get(sign, sign)
    if not over or accent not in _ACCENTS.values():
        raise Refusal(f'the accent "{sign}" is not supported')
    size = ",size:#0%" if mark.get("stretchy") == "false" else ""
    return f"accent({body},{string(accent)}{size}{',dotless:#false' if body in ('i', 'j') else ''})"


def _fraction(node: Element) -> str:
    _css(node, "padding-top")  # the strut of \cfrac
    return _sized(node, f"frac({_argument(node[0])},{_argument(node[1])})")


def _root(node: Element) -> str:
    if node.tag == "mroot":
        return f"root({_argument(node[1])},{_argument(node[0])})"
    return f"sqrt({_alone(node)})"


def _enclosed(node: Element) -> str:
    notation = node.get("notation", "")
    body = _alone(child for child in node if "class" not in child.attrib)
    if notation == "box":
        return f"#mathboxed(${body}$);"
    if notation not in _STRIKES:
        raise Refusal(f'the enclosure "{notation}" is not supported')
    return f"cancel({body}{_STRIKES[notation]})"


# Matrices, cases and aligned rows

_CELL_STYLES = (
    "text-align",
    "justify-items",
    "padding-left",
    "padding-right",
    "padding-top",
    "padding-bottom",
    "width",
)
_STRUT = "#box(height:1.3em,baseline:0.4em);"  # keeps a frame clear of the cells


def _table(node: Element) -> str:
    rows = [_cells(row) for row in node]
    if not any(rows):
        return ""
    styles = [[_css(cell, *_CELL_STYLES, "border-top", "border-right") for cell in row] for row in rows]
    display, small = node.get("displaystyle") == "true", node.get("scriptlevel", "0") != "0"
    aligned = display and styles[0][0].get("text-align") == "right" and "padding-right" in styles[0][0]
    gaps = [float(row.get("data-gap", 0)) for row in node]
    shared_gap = min(gaps[:-1], default=0)
    width = max(map(len, rows))
    frame = _frame(node, styles, width)

    lines = []
    for row, row_styles, gap in zip(rows, styles, gaps, strict=True):
        cells = []
        for column, (cell, style) in enumerate(zip(row, row_styles, strict=True)):
            body = _cell(cell, continues=aligned and column % 2 == 1)
            body = f"display({body})" if display else body
            if frame:
                body = _join([_STRUT, body])
            if gap > shared_gap:
                body = f"#mathbox(${body}$,inset:(bottom:{gap - shared_gap:.3f}em));"
            if column == 0 and "left" in frame:
                body = f"#h(0.5em);{body}"
            if column == width - 1 and "right" in frame:
                body = f"{body}#h(0.5em);"
            side = style.get("text-align")
            cells.append(f"&{body}" if side == "left" else f"{body}&" if side == "right" else body)
        cells += ['""'] * (width - len(row))
        if aligned:  # the two sides of an equation touch, so they share a column
            cells = ["".join(cells[i : i + 2]).replace("&&", "&") for i in range(0, width, 2)]
        lines.append(",".join(cells))

    rules = _rules(styles, width)
    is_matrix = not (display or small or rules or any("text-align" in style for style in styles[0]))
    row_gap = shared_gap + (0.1 if small else 0.5 if display else 0.2 if is_matrix else 0.35)
    options = f"delim:#none,row-gap:#{row_gap:.3f}em,column-gap:#{0.3 if small else 1}em{rules}"
    # Typst sets cells one size below their table.
    table = f"{'inline' if small else 'display'}(mat({options},{' ;'.join(lines)}))"
    if frame:  # Typst's own outer rules overshoot the corners
        table = f"#mathbox(${table}$,stroke:({','.join(f'{side}:0.04em' for side in frame)}));"
    return table if is_matrix else f"thin {table}thin"


def _cells(row: Element) -> list[Element]:
    """The cells of a row, less the margins that centre an `align`."""
    margins = [cell for cell in row if "width: 50%" in cell.get("style", "")]
    if any(len(cell) for cell in margins):
        raise Refusal('equation numbers and "\\tag" are not supported; use "aligned"')
    return [cell for cell in row if cell not in margins]


def _cell(cell: Element, continues: bool) -> str:
    # A sign that opens a cell is unary, unless the cell continues the one before it.
    if len(cell) and cell[0].tag == "mo" and cell[0].text in _SIGNS and not continues:
        cell[0].set("form", "prefix")
    return (_row(cell) or '""') if continues else _alone(cell)


def _has_rule(style: dict[str, str], side: str) -> bool:
    rule = style.get(f"border-{side}")
    if rule and "solid" not in rule:
        raise Refusal(f"a {rule.split()[1]} rule in an array is not supported")
    if rule and style.get("padding-left") == "0.1em":
        raise Refusal('the double rule "||" in an array is not supported')
    return bool(rule)


def _frame(table: Element, styles: list[list[dict[str, str]]], width: int) -> list[str]:
    """The sides on which an array has an outer rule."""
    outer = _css(table, "width", "border-left", "border-top", "border-bottom")
    sides = [side for side in ("left", "top", "bottom") if _has_rule(outer, side)]
    widest = next(row for row in styles if len(row) == width)
    return [*sides, "right"] if _has_rule(widest[-1], "right") else sides


def _rules(styles: list[list[dict[str, str]]], width: int) -> str:
    """The rules inside an array, as an option of `mat`."""
    across = {i for i, row in enumerate(styles) if _has_rule(row[0], "top")}
    down = {j for row in styles for j, style in enumerate(row[: width - 1], 1) if _has_rule(style, "right")}
    if not across and not down:
        return ""
    hlines, vlines = ("".join(f"{place}," for place in sorted(lines)) for lines in (across, down))
    return f",augment:#(hline:({hlines}),vline:({vlines}),stroke:0.04em)"


# Each element's emitter, and the attributes that it understands.
_EMITTERS: dict[str, tuple[Callable[[Element], str], str]] = {
    "math": (_row, "display"),
    "mrow": (_group, "displaystyle scriptlevel style"),
    "mpadded": (_padded, "style width height"),
    "mspace": (lambda space: _space(_width(space)), "width style"),
    "mphantom": (_phantom, ""),
    "mi": (_identifier, "mathvariant"),
    "mn": (_number, ""),
    "mo": (_operator, "lspace rspace form stretchy symmetric minsize maxsize movablelimits"),
    "mtext": (_text, ""),
    **dict.fromkeys(_SCRIPTS, (_scripts, "")),
    **dict.fromkeys(_LIMITS, (_limits, "accent accentunder")),
    "mfrac": (_fraction, "displaystyle scriptlevel style"),
    "msqrt": (_root, ""),
    "mroot": (_root, ""),
    "menclose": (_enclosed, "notation"),
    "mtable": (_table, "displaystyle scriptlevel style"),
}
