"""Reads declarations: from a `let` comment, from formulas such as `x \\in \\mathbb{R}^d`, and from the words nearby."""

import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import cast

from derive.check.meaning import distributions
from derive.check.meaning.context import DENIED, Context, Declaration, Drawn, Place
from derive.check.meaning.habits import NOISES, PARAMETERS, is_capital, letter
from derive.check.meaning.spreads import with_variance
from derive.check.meaning.terms import Domain, Structure
from derive.check.syntax.cursor import Token, split
from derive.check.syntax.parser import parse
from derive.check.syntax.scripts import spelling
from derive.check.syntax.survey import Survey
from derive.check.syntax.tokens import tokenise
from derive.check.syntax.tree import Node, bare, free_names, symbol
from derive.check.verdicts import Unchecked

_DOMAINS = {"real": "real", "scalar": "real", "constant": "real", "integer": "count"}
_DOMAINS |= {name: name for name in ("positive", "nonnegative", "probability", "binary", "sign", "count")}
_STRUCTURES = ("symmetric", "positive-definite", "orthogonal", "diagonal", "simplex", "unit", "centred")
_SIZE = r"(\\?[A-Za-z]+(?:_\w)?|\d+)"
_SHAPE = re.compile(rf"vector(?: {_SIZE})?|matrix(?: {_SIZE} ?(?:x|×|\\times) ?{_SIZE})?")
_RANGE = re.compile(rf",\s*\w+\s*=\s*1\s*\.\.\.?\s*{_SIZE}")
_SETS = {r"\{0,1\}": "binary", r"\{1,0\}": "binary", "(0,1)": "probability", "[0,1]": "probability"}
_SETS |= {"(0,1]": "probability", "[0,1)": "probability", r"\mathbb{N}": "count", r"(0,\infty)": "positive"}
_SETS |= dict.fromkeys((r"\{-1,1\}", r"\{-1,+1\}", r"\{+1,-1\}", r"\{1,-1\}", r"\{\pm1\}"), "sign")


def _symbols(tokens: list[Token]) -> list[Node]:
    nodes = [parse(part, Survey()) for part in split(tokens, {","}) if part]
    nodes = [node.args[0] if node.kind == "call" else node for node in nodes]
    if not nodes or any(node.kind != "symbol" for node in nodes):
        raise Unchecked(f"{spelling(tokens)} is not a symbol")
    return nodes


def _typed(words: str, place: Place) -> Declaration:
    declaration = Declaration(place, firm=True, ranges=tuple(_RANGE.findall(words)))
    rest = " ".join(_RANGE.sub("", words).replace("positive definite", "positive-definite").split())
    if mean := re.fullmatch(r"mean of \$?(\S+?)\$?", rest):
        return replace(declaration, role=f"mean of {_symbols(tokenise(mean[1]))[0].text}")
    sizes: tuple[str, ...] = ()
    if shape := _SHAPE.search(rest):
        sizes = (shape[1] or "",) if shape[0].startswith("vector") else (shape[2] or "", shape[3] or "")
        rest = rest.replace(shape[0], " ")
    declaration = replace(declaration, sizes=sizes, domain="real", random=False)
    for word in rest.replace(",", " ").lower().split():
        if word in _DOMAINS:
            declaration = replace(declaration, domain=cast(Domain, _DOMAINS[word]))
        elif word in _STRUCTURES:
            declaration = replace(declaration, structure=cast(Structure, word))
        elif word in ("sigmoid", "function"):
            declaration = replace(declaration, role=word)
        elif word in ("random", "independent"):
            declaration = replace(declaration, random=True)
        elif word != "invertible":
            raise Unchecked(f"the comment has the unknown type {word!r}", "let x: real; A: matrix n x d; y: vector n")
    return declaration


def read_let(comment: str, context: Context) -> None:
    for clause in filter(str.strip, re.split(r"(?<!\\);|\n\s*let\b", comment)):
        names, colon, words = clause.partition(":")
        if not colon:
            raise Unchecked(f"the comment gives no type in {clause.strip()!r}", "let x: real")
        tokens = tokenise(names.replace("$", ""))
        for node in [] if [token.kind for token in tokens] == ["function"] else _symbols(tokens):
            literal = all(index.kind == "number" for index in node.args)
            context.declare(*key(node, literal), _typed(words, context.place))
            if "independent" in words:
                context.independent.add(node.text)
                context.always_independent.add(node.text)


def key(node: Node, alone: bool = False) -> tuple[str, int]:
    """What a declaration is filed under. `w_0` may be declared alone, apart from the other `w_i`."""
    if alone and node.args:
        return f"{node.text}_{','.join(index.text for index in node.args)}", len(node.args)
    return node.text, len(node.args)


def declare(node: Node, new: Declaration, context: Context) -> None:
    """What prose says of `x_1` goes for every `x_i`, until two of them are given different shapes."""
    context.declare(*key(node), new)
    if (new.sizes or new.law) and node.args and all(index.kind == "number" for index in node.args):
        members = {name: d for name, d in context.members.get(key(node), {}).items() if context.is_near(d)}
        context.members[key(node)] = members = members | {key(node, alone=True): new}
        for name, declaration in members.items() if len({(d.sizes, d.law) for d in members.values()}) > 1 else ():
            context.declare(*name, declaration)


def _size(tokens: list[Token]) -> str:
    """A size other than a letter, a number, `n_1` or `d + 1` is left open."""
    if longer := re.fullmatch(r"\(?([A-Za-z]\+1)\)?", spelling(tokens)):
        return longer[1]
    if numbered := re.fullmatch(r"([A-Za-z])_\{?(\d)\}?", spelling(tokens)):
        return f"{numbered[1]}_{{{numbered[2]}}}"
    return tokens[0].text if len(tokens) == 1 and tokens[0].kind in ("letter", "number") else ""


def _member_of(tokens: list[Token], place: Place) -> Declaration | None:
    sizes: tuple[str, ...] = ()
    base, *powers = split(tokens, {"^"})
    if powers and powers[0]:
        inside = powers[0][1:-1] if powers[0][0].text == "{" else powers[0][:1]
        sizes = tuple(map(_size, split(inside, {r"\times", "x", "*"})))
    name = spelling(base).replace(" ", "")
    if sizes[1:] == ("1",) or sizes == ("1",):
        sizes = sizes[:-1]
    if name in _SETS:
        return Declaration(place, sizes=sizes, domain=cast(Domain, _SETS[name]), is_closed=name == "[0,1]")
    if re.match(r"(\\math(bb|cal)\{[RS]\}|R|\\Re)(_|$)", name) and len(sizes) <= 2:
        if "{S}" in name:
            return Declaration(
                place, sizes=sizes[:1] * 2, structure="positive-definite" if "+" in name else "symmetric"
            )
        positive = re.search("[+>]", spelling(tokens[len(base) :] if sizes == ("",) and len(tokens) < 4 else base))
        return Declaration(
            place, sizes=() if positive and sizes == ("",) else sizes, domain="positive" if positive else "real"
        )
    return None


def distributed(node: Node, law: Node, place: Place) -> Declaration:
    random = Declaration(place, random=True)
    if not (found := distributions.moments(law)):
        return random
    name = law.args[0].text
    return replace(
        random,
        domain="binary" if "Bern" in name else None,
        law=(node, *found),
        normal=bool(re.search(distributions.NORMAL, name)),
    )


def _law(tokens: list[Token], context: Context) -> Node:
    start = next((i for i, t in enumerate(tokens) if t.kind in ("letter", "text") and t.text[0] in "NBUP\\"), 0)
    return with_variance(parse(tokens[start:], Survey()), context.spreads)


def _drawn_from(node: Node, tokens: list[Token], context: Context) -> Declaration:
    try:
        return distributed(node, _law(tokens, context), context.place)
    except Unchecked:
        return Declaration(context.place, random=True)


def _note_law(subject: list[Token], tokens: list[Token], context: Context) -> None:
    """Whatever the variable is given, its density is that of the law."""
    with suppress(Unchecked):
        law = _law(tokens, context)
        variables, *conditions = split(subject, {"|", r"\mid"})
        if distributions.is_normal(law) and bare(law.args[2]).kind == "matrix":
            pair = distributions.in_turn(bare(parse(variables, Survey())), law)
            context.model += (Drawn(name, each, context.place, is_joint=True) for name, each in pair)
        given = tuple(symbol(token.text) for part in conditions for token in part if token.kind == "letter")
        for node in _symbols(variables) if law.kind == "call" else ():
            context.drawn[node.text] = Drawn(node, law, context.place, given)
            context.model.append(context.drawn[node.text])


def _unconditioned(tokens: list[Token]) -> list[Token]:
    """The y of `y | \\mu`, if all that it is given are parameters."""
    variable, *given = split(tokens, {"|", r"\mid"})
    parameters = all(t.text in (*PARAMETERS, r"\mu", r"\sigma") for part in given for t in part if t.kind == "letter")
    return variable if parameters else tokens


def read_membership(subjects: list[list[Token]], relation: str, right: list[Token], context: Context) -> None:
    """`x, w \\in \\mathbb{R}^d`, `\\epsilon \\sim N(0, \\sigma^2)` or `X \\perp Y`."""
    if relation == r"\sim" and subjects:
        _note_law(subjects[-1], right, context)
    for tokens in [*subjects, right] if relation == r"\perp" else subjects:
        try:
            nodes = _symbols(_unconditioned(tokens) if relation == r"\sim" else tokens)
        except Unchecked:
            continue
        for node in nodes:
            if relation == r"\perp":
                context.independent.add(node.text)
            found = _member_of(right, context.place) if relation == r"\in" else _drawn_from(node, right, context)
            if found:
                declare(node, found, context)


def interval(member: Node, tokens: list[Token], context: Context) -> list[tuple[Node, str, Node]]:
    """The inequalities in `x \\in [0, 1/2)` that have a number at one end."""
    ends = split(tokens[1:-1], {","})
    if len(ends) != 2 or tokens[0].text not in "([" or tokens[-1].text not in ")]":
        return []
    try:
        low, high = (parse(end, Survey()) for end in ends)
    except Unchecked:
        return []
    if r"\infty" not in free_names(low) | free_names(high):
        context.declare(*key(member), Declaration(context.place, ends=(low, high)))
    signs = ["<" if bracket.text in "()" else r"\le" for bracket in (tokens[0], tokens[-1])]
    bounds = [(low, signs[0], member), (member, signs[1], high)]
    return [bound for bound, end in zip(bounds, (low, high), strict=True) if not free_names(end)]


def read_bounds(sides: list[Node], relations: list[str], context: Context) -> bool:
    """`\\lambda > 0`, `0 < p < 1` or `A \\succ 0`. Returns whether the chain was one of these."""
    if all(relation in (">", r"\ge", r"\succ", r"\succeq") for relation in relations):
        sides = sides[::-1]
    elif not all(relation in ("<", r"\le") for relation in relations):
        return False
    kinds = [side.kind for side in sides]
    if kinds not in (["number", "symbol"], ["number", "symbol", "number"]):
        return False
    if "succ" in relations[0]:
        found = Declaration(context.place, sizes=("", ""), structure="positive-definite")
        found = replace(found, is_closed="eq" in relations[0])
    elif len(sides) == 3 and Fraction(sides[2].text) <= 1:
        found = Declaration(context.place, domain="probability")
    else:
        strict = relations[0] in "<>" or Fraction(sides[0].text) > 0
        found = Declaration(context.place, domain="positive" if strict else "nonnegative")
    context.declare(*key(sides[1]), found)
    return True


_NOUN = (
    r"(?P<words>(?:(?!(?:of|for|to|with) )[\w.-]+(?<![a-z]{2}\.),? ){0,5}?)"
    r"(?P<noun>matri(?:x|ces)|vectors?|scalars?|constants?|variables?|sigmoid|logistic|integers?|reals?|numbers?)"
)
_BEFORE = re.compile(_NOUN + r"(?: function|(?<=scalar) (?:cost|loss|objective|error|output))?,?\s*$")
_AFTER = re.compile(r"(?:\s*(?:is|are|be|denotes?) (?:an?|the|our|any|some|two|both)? ?|,? an? | the )" + _NOUN + r"\b")
_QUALITY = re.compile(
    r"\s*(?:(?:is|are|be) |(?=(?:positive )?\w+(?:[,.]| and)))(?:\w+ly )?"
    r"(symmetric|positive.(?:semi.?)?definite|orthogonal|diagonal|independent|uncorrelated|i\.?i\.?d"
    r"|fixed|not random|deterministic|one.hot|convex|concave|random(?!\w)"
    r"|non.?negative|positive(?! (?:class|example|sample|point|instance|label|if|for|when|or)))"
)


_CURVED = re.compile(r"\s*(?:is|be) (?:an?|any|some) (?:\w+ )?(convex|concave) function")


_ARE_INDEPENDENT = re.compile(r"\b(identically distributed|i\.?i\.?d\.?) (\w+ )?(variables|samples|draws) $")
_ADJECTIVE = re.compile(r"(?:, |\b(?:with|and|for|an?) )(symmetric|diagonal|orthogonal|positive.definite) $")
_SUM_TO_ONE = re.compile(r",? whose \w+ (sum|add up) to (one|1)")
_INDEPENDENT_OF = re.compile(r"[^.;]{0,30}\bindependent of\b")


def _plain_words(words: str) -> str:
    words = re.sub(r"\b(?:spd|pd)\b", "positive definite", words.lower())
    words = re.sub(r"\b(?:psd|p\.s\.d)\b", "positive semidefinite", words)
    words = re.sub(r"\b(?:eigenvalue|scalar value)", "scalar", words).replace("eigenvector", "vector")
    words = re.sub(r"\b(row|column) matri(x|ces)", r"\1 vector", words)
    return DENIED.sub("", words.replace("rotation matri", "orthogonal matri"))


def shape(tokens: list[Token]) -> tuple[str, ...] | None:
    """The sizes in a formula such as `n \\times d`, which the words around it give to a matrix or a vector."""
    parts = split(tokens[1:-1] if spelling(tokens[:1]) == "(" else tokens, {r"\times"})
    if len(parts) != 2 or not all(parts) or any(len(part) > 7 for part in parts):
        return None
    sizes = tuple(map(_size, parts))
    return None if sizes == ("1", "1") else sizes[:1] if sizes[1] == "1" else sizes


def read_words(nodes: list[Node], before: str, after: str, context: Context) -> None:
    """Phrases such as "a symmetric matrix $A$" and "$X$ and $Y$ are independent"."""
    before, after = _plain_words(before[-60:]), _plain_words(after[:200])
    if before.endswith("columns of ") and after.startswith(" are orthonormal"):
        before, after = "", " has orthonormal columns"
    if re.search(r"\b(rows?|columns?|entry|entries|elements?) of $", before):
        return  # the words are about its parts
    # In "let $A$ be a matrix, $b$ ...", the noun is about A.
    spent = before.rstrip().endswith(",") and not re.search(r"\b(given|consider|for|take|have|is)\b.* an? ", before)
    phrase = _AFTER.match(after) or (None if spent else _BEFORE.search(before))
    quality = _QUALITY.match(after)
    adjective = None if phrase or quality else _ADJECTIVE.search(before)
    words = (phrase["words"] if phrase else "") + "".join(found[1] for found in (quality, adjective) if found)
    noun = phrase["noun"] if phrase else ""
    found = Declaration(context.place)
    if noun.startswith("vector") and re.search(r"\b(row|column) $", words):
        found = replace(found, is_row=words.endswith("row "))
    if noun.startswith(("matri", "vector", "scalar")) and ("row" not in words or found.is_row):
        found = replace(
            found,
            sizes=("",)
            * ("scalar", "vector", "matri").index(noun.rstrip("sxce") if noun[0] == "m" else noun.rstrip("s")),
        )
    if noun in ("sigmoid", "logistic") and all(node.text in (r"\sigma", "g", "s", "S", r"\phi", "f") for node in nodes):
        found = replace(found, role="sigmoid")
    if "positive" in words and not re.search("definite|non.?positive", words) and not found.sizes:
        found = replace(found, domain="count" if noun.startswith("integer") else "positive")
    if re.search(r"\b(any|arbitrary) real\b", phrase[0] if phrase else ""):
        found = replace(found, domain="real")
    if re.search("non.?negative", words) and not found.sizes:
        found = replace(found, domain="nonnegative")
    if "random" in words or noun.startswith("constant") or re.search("fixed|constant|deterministic", words):
        found = replace(found, random=bool(re.search(r"(?<!not )(?<!non)(?<!non-)random", words)))
    if re.search(r"\b(fixed|deterministic)( [a-z]+)? $", before) and not phrase:
        found = replace(found, random=False)
    for structure in ("symmetric", "orthogonal", "diagonal", "positive-definite"):
        if structure.rpartition("-")[2] in words and (
            noun.startswith("matri") or all(is_capital(n.text) for n in nodes)
        ):
            found = replace(found, structure=structure, sizes=("", ""), is_closed="semi" in words)
    is_simplex = _SUM_TO_ONE.match(after) or (noun == "vector" and words.endswith("probability "))
    if is_simplex or re.search("one.hot", words) or re.search(r"one.hot( encoded| labels?| targets?)*\s*$", before):
        found = replace(found, structure="simplex", domain="probability")
    if curved := re.search(r"\b(convex|concave)( function\s*$|$)", f"{before} {words}".strip()) or _CURVED.match(after):
        found = replace(found, role=curved[1])
    if re.search(r"^[\w ]{0,20}(conditionally independent|independent( of each other)?,? given)", after):
        context.conditionally |= {node.text for node in nodes}
    for node in nodes:
        if re.search(r"independent|uncorrelated|i\.?i\.?d", words) and "linearly" not in after[:20]:
            context.independent.add(node.text)
        if _ARE_INDEPENDENT.search(before):
            context.independent.add(node.text)
        if letter(node.text) in NOISES and (before.endswith("independent of ") or _INDEPENDENT_OF.match(after)):
            context.independent.add(node.text)
        old = context.declarations.get(key(node))
        if old and all(old.sizes or [""]) and re.match(r"\s*(has|have|(is |be )?with) orthonormal columns", after):
            found = replace(found, structure="orthogonal")  # with its sizes named, it is not taken to be square
        shaped = old and context.is_near(old) and old.sizes and len(old.sizes) == len(found.sizes or ())
        if found != Declaration(context.place):
            context.declare(*key(node), replace(found, sizes=None) if shaped else found)
