"""What authors usually mean by a letter that they have not declared. A less usual meaning has a higher cost."""

import re
from functools import lru_cache

from derive.check.meaning.context import Context
from derive.check.meaning.terms import Domain
from derive.check.syntax.tree import Node, is_numbered
lazy from derive.check.meaning.style import Style

LAST_RESORT = 5  # a cost so high that the meaning is taken only when nothing else fits
SLACK, STRICT_SLACK = r"\text{slack}", r"\text{gap}"  # by how much an inequality holds
MATRIX_SLACK = r"\text{excess}"  # the same between matrices, where it is positive definite
SCALE = r"\text{scale}"  # the constant that a proportion leaves out
PARAMETERS = ("w", r"\theta", r"\beta", "b", "W")
NOISES = (r"\epsilon", "e", r"\eta", r"\xi")

_VECTORS = {*"xywvuzabrqtgeh", r"\beta", r"\theta", r"\mu", r"\phi", r"\epsilon", r"\delta", r"\omega"}
_EXAMPLES = {*"xwuv", r"\mu", r"\phi"}  # vectors even with an index
_GREEK_MATRICES = {r"\Sigma", r"\Lambda", r"\Phi", r"\Omega", r"\Gamma", r"\Psi", r"\Theta"}
_PARTITIONED = {r"\Sigma", r"\Lambda", r"\Omega", "K", "S", "C"}
_SCALAR_CAPITALS = set("NJLEZT")
_POSITIVE = {r"\sigma", r"\lambda", r"\eta", r"\tau", r"\gamma"}
_CONSTANTS = {*"abcdkmnpqtNKABCW", *_POSITIVE, r"\alpha", r"\beta", r"\mu", r"\theta", r"\rho", r"\Sigma", "w", "f"}


@lru_cache(maxsize=4096)
def letter(name: str) -> str:
    """A name without its accents and labels."""
    return name.partition("_")[0].partition("^")[0].rpartition(" ")[2]


def is_slack(name: str) -> bool:
    return letter(name) in (SLACK, STRICT_SLACK, MATRIX_SLACK)


def layered(name: str, layer: object) -> str:
    """The name of one layer's own symbol."""
    return f"{name}^{{({layer})}}"


def unlayered(name: str) -> str:
    return name.partition("^{(")[0]


def is_layered(name: str) -> bool:
    return name != unlayered(name)


def is_capital(name: str) -> bool:
    plain = letter(name)
    return plain in _GREEK_MATRICES or (len(plain) == 1 and plain.isupper())


def is_loss(name: str) -> bool:
    """Whether an undefined name is likely to depend on the model's parameters."""
    worded = name.startswith(r"\text") and not re.search(r"const|\{c|slack|gap|scale", name, re.IGNORECASE)
    return worded or name in ("L", "J", "Z", r"\mathcal{L}", r"\ell", r"\hat y")


def block(node: Node) -> tuple[str, str] | None:
    """The row and the column, if it is written like a block of a symmetric matrix: `\\Sigma_{12}` or `K_{ab}`."""
    if node.kind != "symbol" or letter(node.text) not in _PARTITIONED:
        return None
    if node.args:
        numbered = len(node.args) == 2 and all(index.kind == "number" for index in node.args)
        return (node.args[0].text, node.args[1].text) if numbered else None
    label = re.fullmatch(r".*_\{([a-zABXYZ]),?([a-zABXYZ])\}", node.text)
    return (label[1], label[2]) if label and {*label.groups()} <= {*"abxyzABXYZ"} else None


def mirrored(node: Node) -> Node:
    """The block across the diagonal."""
    label = re.sub(r"_\{(\w)(,?)(\w)\}$", r"_{\3\2\1}", node.text)
    return node._replace(text=label, args=node.args[::-1])


def ranks(node: Node, style: Style) -> dict[int, float]:
    """The cost of reading a symbol as a scalar (0), a vector (1) and a matrix (2)."""
    name, indices = letter(node.text), len(node.args)
    if name == MATRIX_SLACK:
        return {0: LAST_RESORT, 1: LAST_RESORT, 2: 0}
    marked = node.bold or (node.text, indices) in style.operands
    if name in ("N", "n") and indices and not node.bold and (name == "N" or not marked):
        return {0: 0, 1: LAST_RESORT, 2: LAST_RESORT}  # a count
    if not style.linear and style.capitals > 1 and node.text in ("A", "B") and not indices:
        return {2: 0, 0: 0.75}  # nothing else says so, but these are the usual names of matrices
    if node.text.startswith(r"\text") or (not style.linear and not marked):
        return {0: 0, 1: LAST_RESORT if indices else 2, 2: LAST_RESORT}
    if is_capital(name):
        if indices >= 2 and not marked:
            return {0: 0, 1: 3, 2: 3}
        if name == "X" and indices == 1 and style.rows:
            return {1: 0, 0: 0.5, 2: 1}
        if name == "W" and indices == 1 and node.args[0].text != "0":
            return {2: 0, 1: 0.5, 0: 1}  # a layer's weights
        if name in "XABPUV" and is_numbered(node) and style.capitals and style.operands:
            return {2: 0, 1: 0.5, 0: LAST_RESORT if marked else 0.75}  # one more matrix among matrices
        if not marked and (name in _SCALAR_CAPITALS or (style.bold and name not in "ABXW") or indices):
            return {0: 0, 1: 1.5, 2: 1}
        if name == "Y" or (name == "X" and indices):
            return {1: 0, 2: 0.5, 0: LAST_RESORT if marked else 1}
        return {2: 0, 1: 1, 0: 1 if name in "KCMDBR" and not marked else LAST_RESORT}
    if marked:
        return {1: 0, 2: 2, 0: LAST_RESORT}
    vector = not style.bold and (
        name in _EXAMPLES and indices == 1 and node.args[0].text != "0" if indices else name in _VECTORS
    )
    return {1: 0, 0: 0.5, 2: LAST_RESORT} if vector else {0: 0, 1: 1, 2: LAST_RESORT}


def domain(name: str, rank: int, context: Context) -> Domain:
    plain = letter(name)
    if plain in ("p", "q", r"\pi") or (name == r"\hat y" and "sigmoid" in context.far_cues and not rank):
        return "probability" if not rank or plain == r"\pi" else "real"
    if re.fullmatch(r"s_\{(\\?\w|\\hat \w)\}", name) and not rank:  # a standard deviation
        return "positive"
    if plain == r"\lambda" and context.near_cues & {"eigen", "definite", "diagonal"} == {"eigen"}:
        return "real"
    if plain == SLACK:
        return "nonnegative"
    if (plain in _POSITIVE and not rank) or plain in (STRICT_SLACK, SCALE):
        return "positive"
    return "positive" if plain in ("N", "n") and not rank else "real"


def randomness(name: str, outside: bool) -> dict[bool, float]:
    """The cost of reading a symbol as random, and as fixed. `outside`: it also stands outside every expectation."""
    if outside:
        return {False: 0, True: 2}
    if letter(name) in _CONSTANTS and not name.startswith(r"\hat"):
        return {False: 0, True: 1}
    return {True: 0, False: 2}


def are_apart(left: set[str], right: set[str]) -> bool:
    """Authors may leave labels out on one side. If each side has one of its own, they are meant to differ."""
    return bool(left - right and right - left)
