"""The parser's rules for operators that reach to their right: functions, sums and derivatives."""

import re
from itertools import pairwise

from derive.check.syntax import vocabulary as v
from derive.check.syntax.cursor import END, Token, closing, split, unbraced
from derive.check.syntax.extents import SERIES, implied_index, listed_values, one_index, ranges_under
from derive.check.syntax.scripts import spelling
from derive.check.syntax.tree import DOTS, Node, bare, factors, free_names, is_reciprocal, joined, number, symbol
from derive.check.verdicts import Unchecked
lazy from derive.check.syntax.parser import Parser

_WHOLE_SPACE = re.compile(r"|\\?[a-z]+|[XYZ]|\\(Omega|Theta)|(\\mathbb\{R\}|R)(\^.*)?|\\mathcal\{[XYZ]\}")
_CONNECTIVES = {"and": r"\cap", "or": r"\cup", "not": r"\neg"}
_INVERSES = {"logit": "sigmoid", "sigmoid": "logit", "tanh": "artanh", "tan": "arctan"}
_DIFFERENTIALS = (r"\partial", "d")


def operation(p: Parser, token: Token) -> Node:
    """What begins with this command."""
    name = token.text
    if name == "arg" and p.sees("max", "min"):
        name += p.take().text
    if name in (r"\sum", r"\prod", "lim", "argmax", "argmin") or (name in ("max", "min") and p.sees("_")):
        return _big(p, name)
    if name == r"\int":
        return _integral(p)
    if token.kind == "function":
        return _function(p, name)
    if name == r"\frac":
        top, bottom = unbraced(p.argument()), unbraced(p.argument())
        return leibniz(p, top, bottom) or Node("frac", "", (p.read(top), p.read(bottom)))
    if name == r"\binom":
        return binomial(p.read(p.argument()), p.read(p.argument()))
    if name == r"\sqrt":
        degree = p.read(p.enclosed()) if p.sees("[") else None
        radicand = p.group() if p.sees("(") else p.read(p.argument())
        if degree is None:
            return Node("function", "sqrt", (radicand,))
        return Node("power", "", (radicand, Node("frac", "", (number(1), degree))))
    if name == r"\nabla" and (hessian := _outer_nablas(p)):
        return hessian
    if name == r"\nabla" or (name == r"\partial" and p.sees("_")):
        below, above = _scripts(p)
        if [token.text for token in below] in (["i"], ["j"], ["k"]) and not above:
            return Node("subscript", "", (Node("derivative", r"\nabla", (p.factor(), DOTS)), p.read(below)))
        if spelling(above) in ("T", r"\top"):
            return _transposed(_differentiated(p, name, [p.read(below) if below else DOTS]))
        variables = [p.read(below) if below else DOTS] * _order(above)
        return _differentiated(p, name, variables)
    if name == r"\neg":
        return Node("function", "not", (p.factor(),))
    if name in (r"\dots", r"\vdots", r"\ddots", r"\infty"):
        return symbol(name) if name == r"\infty" else DOTS
    raise Unchecked(f"cannot read {name}")


def _outer_nablas(p: Parser) -> Node | None:
    """`\\nabla \\nabla^T f` is the Hessian."""
    start, (below, above) = p.at, _scripts(p)
    if not above and p.takes(r"\nabla"):
        second, raised = _scripts(p)
        if spelling(raised) in ("T", r"\top") and spelling(second) == spelling(below):
            return _differentiated(p, r"\nabla", [p.read(below) if below else DOTS] * 2)
    p.at = start
    return None


def binomial(top: Node, bottom: Node) -> Node:
    """Authors also use its brackets for a column of two numbers."""
    is_column = any(node.kind == "neg" or "." in node.text for node in (top, bottom))
    if is_column and not free_names(top) | free_names(bottom):
        return Node("matrix", "", (Node("group", "{", (top,)), Node("group", "{", (bottom,))))
    return Node("binom", "", (top, bottom))


def _transposed(node: Node) -> Node:
    return Node("postfix", r"\top", (node,))


def _scripts(p: Parser) -> tuple[list[Token], list[Token]]:
    found: dict[str, list[Token]] = {"_": [], "^": []}
    while p.sees("_", "^") and not found[p.peek().text]:
        sign = p.take().text
        found[sign] = p.argument()
    return found["_"], found["^"]


def _order(above: list[Token]) -> int:
    text = "".join(token.text for token in above) or "1"
    if text not in ("1", "2", "3", "4"):
        raise Unchecked(f"cannot read a derivative of order {text}")
    return int(text)


def _function(p: Parser, name: str) -> Node:
    below, above = _scripts(p)
    if spelling(above) == "-1" and name in _INVERSES:
        name, above = _INVERSES[name], []
    if name == "exp" and above and not p.starts_factor():  # written like e^x
        return Node("function", name, (p.read(above),))
    if p.takes("'") or [token.text for token in above] == ["'"]:
        places = p.arguments(p.enclosed()) if p.sees("(") else (p.factor(),)
        return Node("call", "", (Node("postfix", "'", (Node("function", name),)), *places))
    if p.sees("(", "[", r"\{"):
        arguments = p.arguments(events(p.enclosed()) if name == "Pr" else p.enclosed())
        if name in ("log", "ln") and p.sees("^") and not above and len(arguments) == 1:
            # Is log(x)^2 the square of a logarithm? log(1 - p)^{1 - y} is not.
            inside = p.postfixed(Node("group", "(", arguments))
            outside = inside.replaced(lambda n: _applied(p, name, arguments, below) if n.args is arguments else None)
            return Node("either", "", (_applied(p, name, (inside,), below), outside))
    else:
        parts = [Node("neg", "", (p.factor(),)) if p.takes("-") else p.factor()]
        braced = parts[0].text == "{" and name not in ("tr", "det")  # the author has marked the end
        braced = braced or (parts[0].kind == "call" and parts[0].args[0].text.startswith(r"\pi_"))  # a policy's score
        if parts[0].kind == "frac" and parts[0].args[0] == number(1) and p.sees(r"\sum"):  # the logarithm of a mean
            parts.append(p.factor())
        while p.starts_factor() and not (braced or _starts_operator(p)):
            parts.append(p.factor())
        arguments = (bare(joined("row", parts)),)
        later = arguments[0].args[1:] if parts[0].text == "{" and arguments[0].kind == "add" else ()
        if any(node.text.startswith(name) for term in later for node in term.walk()):
            raise Unchecked(f"cannot tell how far {name} reaches: its braces do not show on the page")
    node = _applied(p, name, arguments, below)
    if above and [token.text for token in above] == ["-", "1"] and name != "det":
        raise Unchecked(f"cannot read the inverse of {name}")
    return Node("power", "", (node, p.read(above))) if above else node


def events(tokens: list[Token]) -> list[Token]:
    """Inside a probability, "and", "or" and "not" are signs, and so is a `!` or a tilde before an event."""

    def plain(before: Token, token: Token) -> Token:
        is_prefix = token.text in ("!", r"\sim") and before.text in ("", ",", "|", r"\mid")
        sign = r"\neg" if is_prefix else _CONNECTIVES.get(token.text.strip().lower()) if token.kind == "text" else None
        return token._replace(kind="sign", text=sign) if sign else token

    return [plain(*pair) for pair in pairwise([END, *tokens])]


def _without_divergence(node: Node) -> Node | None:
    """It has a sum of its own."""
    return number(1) if node.kind == "call" and "KL" in node.args[0].text else None


def _applied(p: Parser, name: str, arguments: tuple[Node, ...], below: list[Token]) -> Node:
    if below and name in ("Pr", "Var", "Cov") and p.survey.two_laws:
        raise Unchecked("cannot work with two distributions of one variable")
    if name == "Pr":
        return Node("call", "", (symbol("P"), *arguments))
    if below and name == "log":
        return Node("function", "log_", (*arguments, p.read(below)))
    node = Node("function", name, arguments)
    if below and name not in ("softmax", "Var", "Cov"):  # on the last two, it only names the distribution
        raise Unchecked(f"cannot read the subscript of {name}")
    return p.lower(node, below) if below and name == "softmax" else node


def _starts_operator(p: Parser) -> bool:
    token = p.peek()
    derivative = token.text == r"\frac" and r"\partial" in (p.peek(1).text, p.peek(2).text)
    return (
        derivative
        or token.text in (r"\nabla", r"\sum")
        or (token.kind == "function" and token.text not in ("exp", "Pr", "det"))
    )


def _later_terms(p: Parser, letters: set[str]) -> list[Node]:
    """A sum with no brackets runs on to the last term that uses its index, across at most one that does not."""
    terms: list[Node] = []
    end, kept = p.at, 0
    while p.sees("+", "-") and len(terms) < kept + 2:
        terms.append(p.signed())
        if free_names(terms[-1].replaced(_without_divergence)) & letters:
            end, kept = p.at, len(terms)
    p.at = end
    return terms[:kept]


def _other_index(limits: Node, body: Node) -> Node:
    """`\\sum_{i \\ne j} x_j` runs over j."""
    variable, condition = limits.args[0], limits.args[-1]
    if condition.text != r"\ne" or variable in body.walk() or condition.args[1].text not in free_names(body):
        return limits
    return limits._replace(args=(condition.args[1], condition._replace(args=condition.args[::-1])))


def _big(p: Parser, name: str) -> Node:
    below, above = _scripts(p)
    ranges, conditions = ranges_under(p, name, below, above)
    if name not in SERIES:
        if not ranges:
            raise Unchecked(f"{name} does not name its variable")
        return Node("big", name, (p.sum(), *ranges))
    terms = [p.signed()]
    if not ranges:
        terms[0], ranges = implied_index(terms[0])
        if above:
            ranges = [Node("range", "", (ranges[0].args[0], number(1), p.read(above)))]
    ranges = [_other_index(limits, terms[0]) for limits in ranges]
    letters = set().union(*(free_names(limits.args[0]) for limits in ranges))
    terms += _later_terms(p, letters) if name == r"\sum" else []
    masks = [Node("function", "indicator", (part,)) for part in conditions]
    terms, ranges = one_index(terms, ranges)
    if not masks and (each := listed_values(joined("add", terms), ranges)):
        return Node("group", "(", (joined("add" if name == r"\sum" else "row", each),))
    if name == r"\prod":
        return _product_over(terms[0], ranges, masks, letters)
    body = joined("row", [*masks, joined("add", terms)])
    whole = Node("big", name, (body, *ranges))
    if body.text == "{" and (inside := bare(body)).kind == "add":  # the page shows no braces
        *terms, last = inside.args
        if not free_names(last) & letters:
            shorter = whole._replace(args=(joined("add", terms), *ranges))
            return Node("either", "", (whole, Node("add", "", (shorter, last))))
    return whole


def _product_over(body: Node, ranges: list[Node], masks: list[Node], letters: set[str]) -> Node:
    def over(factor: Node) -> Node:
        chosen = Node("power", "", (Node("group", "(", (factor,)), joined("row", masks))) if masks else factor
        return Node("big", r"\prod", (chosen, *ranges))

    parts = factors(body)
    if parts[1:] and parts[-1].text == r"\prod" and not free_names(parts[-1]) & letters:  # a second product
        end = 1 + max((i for i, part in enumerate(parts) if free_names(part) & letters), default=0)
        return Node("row", "", (over(joined("row", parts[:end])), *parts[end:]))
    last = body.args[-1] if body.kind in ("row", "infix") else body
    if last.kind == "call" and last is not body and not free_names(last) & letters:  # the prior after a likelihood
        return Node("either", "", (Node("row", "", (over(joined("row", list(body.args[:-1]))), last)), over(body)))
    return over(body)


def count(p: Parser, inside: list[Token]) -> Node:
    """The size of the set `\\{i : y_i = 1\\}`."""
    parted = [token._replace(text=":") if token.text in ("|", r"\mid") else token for token in inside]
    ranges, conditions = ranges_under(p, r"\sum", parted, [])
    if not conditions:
        raise Unchecked("cannot count the members of this set")
    return Node("big", r"\sum", (joined("row", [Node("function", "indicator", (c,)) for c in conditions]), *ranges))


def _region(below: list[Token]) -> tuple[Node, ...]:
    """What an integral runs over, unless that is the whole space."""
    text = spelling(below)
    return () if _WHOLE_SPACE.fullmatch(text) else (symbol(rf"\text{{{text}}}"),)


def _integral(p: Parser) -> Node:
    """It reaches to its `dx`."""
    below, above = _scripts(p)
    ends = (p.read(below), p.read(above)) if below and above else _region(below)
    end = closing(p.tokens, p.at) if p.sees("{") else p.at
    if split(p.tokens[p.at + 1 : end], {"d"})[1:]:  # braces around it all
        del p.tokens[end], p.tokens[p.at]
    if p.sees("d") and p.peek(1).kind == "letter":  # physicists put it first
        start, p.at = p.at, p.at + 1
        variable = p.name()
        if p.starts_factor():
            return Node("big", r"\int", (p.term(), Node("range", "", (variable, *ends))))
        p.at = start
    ahead = p.tokens[p.at :]
    marked = [
        t._replace(text="δ") if t.text == "d" and s.text not in ("_", "^") else t for s, t in pairwise([END, *ahead])
    ]
    parts = split(marked, {"δ"})
    # Each integral that follows at once has a `d` of its own, which comes first.
    inner = sum(token.text == r"\int" for token in parts[0])
    if not (parts[inner + 1 :] and parts[inner + 1]) or not (parts[0] or (len(ends), len(parts[1])) == (2, 1)):
        raise Unchecked("the integral does not name its variable")
    body = ahead[: sum(len(part) + 1 for part in parts[: inner + 1]) - 1]
    p.at += len(body) + 1
    return Node("big", r"\int", (p.read(body) if body else number(1), Node("range", "", (p.name(), *ends))))


def leibniz(p: Parser, top: list[Token], bottom: list[Token]) -> Node | None:
    """A derivative that is written as a fraction."""
    if all(part and part[0].text == r"\delta" and spelling(part[1:2]) not in ("_", "^") for part in (top, bottom)):
        if bottom[1:] and bottom[1].text not in "+-":  # \delta is typed for \partial
            top, bottom = ([part[0]._replace(text=r"\partial"), *part[1:]] for part in (top, bottom))
    if top and bottom and top[0].text == r"\partial" and all(token.text != r"\partial" for token in bottom):
        bottom = [top[0], *bottom]  # the second sign is often forgotten
    if not (top and len(bottom) > 1 and top[0].text == bottom[0].text and top[0].text in _DIFFERENTIALS):
        return None
    if top[0].text == "d" and not (
        bottom[1].kind in ("letter", "text", "function") or bottom[1].text in {*v.ACCENTS, "{", "("}
    ):
        return None
    above = p.inner(top[1:])
    order = _order(_scripts(above)[1])
    signs = [
        t._replace(text=r"\partial") if t.text == "d" and s.text not in ("_", "d") else t
        for s, t in pairwise([END, *bottom])
    ]
    variables = [
        bare(p.read(part))
        for part in split(signs if top[0].text == "d" else bottom, {r"\partial"})[1:]
        if part and part[0].text != "^"
    ]
    if not variables:  # \partial^2 x
        variables = [bare(p.read(bottom[3:]))] * order
    elif len(variables) < order and variables[0].kind == "power" and variables[0].args[1] == number(order):
        variables = [bare(variables[0].args[0])] * order
    if len(variables) != order:
        raise Unchecked("the orders above and below the derivative differ")
    if above.at < len(above.tokens):
        return Node("derivative", r"\partial", (above.whole(), *variables))
    return _differentiated(p, r"\partial", variables)


def slashed_derivative(p: Parser) -> Node | None:
    """`\\partial f / \\partial x`, `dy/dx` or `d/dx`."""
    if not p.sees(*_DIFFERENTIALS):
        return None
    top, *rest = split(p.tokens[p.at : p.at + 40], {"/"})
    if not rest or not rest[0] or rest[0][0].text != top[0].text or len(split(top, {"+", "-", r"\cdot"})) > 1:
        return None
    origin, start = p.at, p.at + len(top) + 1
    p.at = start + 1
    if p.peek().kind in ("letter", "text") or p.sees(*v.ACCENTS):
        p.name()
    elif p.sees("(", "{"):
        p.enclosed()
    derivative = leibniz(p, top, p.tokens[start : p.at])
    if derivative is None:
        p.at = origin
    return derivative


def _differentiated(p: Parser, sign: str, variables: list[Node]) -> Node:
    """The operator takes the rest of the term. In a product rule, or before f(x), it may take one factor."""

    def of(body: Node) -> Node:
        if body.kind == "postfix" and body.text == r"\top" and body.args[0].kind == "call":
            return body._replace(args=(of(body.args[0]),))
        if body.kind == "subscript" and body.args[0].kind == "call" and sign == r"\nabla":  # an entry of the gradient
            return body._replace(args=(of(body.args[0]), *body.args[1:]))
        return Node("derivative", sign, (body, *variables))

    def narrow(node: Node) -> Node:
        return node._replace(args=(narrow(node.args[0]), *node.args[1:])) if node.kind in ("row", "infix") else of(node)

    p.takes(r"\cdot")
    if p.sees("+"):
        raise Unchecked("cannot read a sum of operators")
    body = p.signed()
    if body.kind == "at" and variables[0] in (DOTS, *body.args[1].args[:1]):  # the value is put in afterwards
        return body._replace(args=(of(body.args[0]), body.args[1]))
    first = body
    while first.kind in ("row", "infix"):
        first = first.args[0]
    if first is body:
        return of(body)
    if variables[0] == DOTS and (first.args[0] if first.kind == "postfix" else first).kind == "call":
        return narrow(body)  # as in Newton's \nabla^2 f(x) (y - x)
    if any(node.kind == "derivative" for node in body.walk()) or first.kind == "postfix" == of(first).kind:
        return Node("either", "", (narrow(body), of(body)))
    if first.kind == "call" or (p.survey.derivatives > 1 and first.kind in ("group", "symbol", "function")):
        return Node("either", "", (of(body), narrow(body)))
    return of(body)


def differential(p: Parser) -> Node:
    """`dx^2` is the square of `dx`, but `dX^{-1}` is the change in the inverse."""
    p.take()
    operand = p.factor()
    if operand.kind == "power" and operand.args[0].kind == "symbol" and not is_reciprocal(operand):
        return operand._replace(args=(Node("function", "d", operand.args[:1]), operand.args[1]))
    if operand.text == r"\top":
        return operand._replace(args=(Node("function", "d", (bare(operand.args[0]),)),))
    return Node("function", "d", (bare(operand),))


def whole_sum(node: Node) -> Node:
    """Authors often mean a leading derivative to cover a whole sum."""
    first = node.args[0] if node.kind == "add" else node
    if first is node or first.kind != "derivative" or first.args[0].kind in ("group", "symbol", "call"):
        return node
    letters = free_names(first.args[1])
    rest = node.args[1:]
    if any(n.kind == "derivative" for term in rest for n in term.walk()) or not letters & free_names(
        joined("add", [*rest])
    ):
        return node
    return Node("either", "", (node, first._replace(args=(joined("add", [first.args[0], *rest]), *first.args[1:]))))


def slash(top: Node, bottom: Node) -> Node:
    """`1/2\\sigma^2` is read both ways, as authors mean it both ways."""
    whole = Node("frac", "", (top, bottom))
    if bottom.kind != "row":
        return whole
    first = Node("row", "", (Node("frac", "", (top, bottom.args[0])), *bottom.args[1:]))
    return Node("either", "", (first, whole) if top.kind == bottom.args[0].kind == "number" else (whole, first))


def _may_be_mixed(whole: Node, part: Node) -> bool:
    """Whether the two may be a mixed number, as in `1\\frac12`."""
    are_short = all(node.text.isdecimal() and len(node.text) < 4 for node in (whole, *part.args))
    return part.kind == "frac" and are_short and int(part.args[0].text) < int(part.args[1].text)


def _says_where(derivative: Node, bracket: Node) -> bool:
    """As in `\\frac{df}{dx}(a)`."""
    is_plain = derivative.kind == "derivative" and all(part.kind == "symbol" for part in derivative.args)
    is_point = bracket[:2] == ("group", "(") and bare(bracket).kind in ("symbol", "number")
    return is_plain and len(derivative.args) == 2 and is_point


def product(parts: list[Node]) -> Node:
    """In `(A)(B)_{ij}`, the indices may pick an entry of the whole product."""
    row = joined("row", parts)
    *before, last = parts
    if len(parts) == 2 and _says_where(*parts):
        variable, point = parts[0].args[1], bare(last)
        taken = Node("at", "", (parts[0], Node("relation", "=", (variable, point))))
        return parts[0] if variable == point else Node("either", "", (taken, row))
    if len(parts) == 2 and _may_be_mixed(parts[0], last):
        return Node("either", "", (row, Node("group", "(", (Node("add", "", tuple(parts)),))))
    if not before or last.kind != "subscript" or len(last.args) != 3:
        return row
    for factor in before:
        base = factor.args[0] if factor.kind in ("postfix", "power") else factor
        if base.kind != "group" and not (base.kind == "symbol" and base.text.isupper() and not base.args):
            return row
    whole = Node("group", "(", (joined("row", [*before, last.args[0]]),))
    return Node("either", "", (row, last._replace(args=(whole, *last.args[1:]))))


def between(body: Node, low: Node, high: Node) -> Node:
    """`F |_a^b` is F at b, less F at a."""
    names = sorted(free_names(body) - {"e", r"\pi"} - free_names(low) - free_names(high))
    names = [low.args[0].text] if low.text == "=" else ["x"] if "x" in names else names
    if len(names) != 1:
        raise Unchecked("cannot tell which variable the two ends are of")
    ends = (end.args[1] if end.text == "=" else end for end in (high, low))
    upper, lower = (Node("at", "", (body, Node("relation", "=", (symbol(names[0]), end)))) for end in ends)
    return Node("group", "(", (Node("add", "", (upper, Node("neg", "", (lower,)))),))


def weighted_norm(vector: Node, weight: Node, raised: Parser) -> Node:
    """`\\|x\\|_A^2` is `x^T A x`, though some authors put the inverse there."""

    def form(matrix: Node) -> Node:
        x = Node("group", "(", (vector,))
        return Node("row", "", (Node("postfix", r"\top", (x,)), matrix, x))

    inverse = Node("power", "", (weight, Node("neg", "", (number(1),))))
    square = form(weight) if weight.kind == "power" else Node("either", "", (form(weight), form(inverse)))
    whole = raised.postfixed(Node("function", "sqrt", (square,)))
    return Node("group", "(", (square,)) if whole.kind == "power" and bare(whole.args[1]) == number(2) else whole


def accented(accent: str, node: Node) -> Node:
    if node.kind == "symbol":
        return node._replace(text=f"{accent} {node.text}")
    if accent == r"\bar":
        return Node("function", "mean", (node,))
    if node.kind in ("call", "power", "postfix"):
        return node._replace(args=(accented(accent, node.args[0]), *node.args[1:]))
    raise Unchecked(f"cannot read {accent} over a whole expression")


def case(p: Parser, cells: list[list[Token]]) -> Node:
    """One row of `cases`: a value, and its condition unless that is "otherwise"."""
    tokens = [token for cell in cells for token in (*cell, Token("sign", "&", 0, 0))]
    if [token.text for token in tokens[-5:-2]] == ["o", ".", "w"]:
        tokens[-5:] = [tokens[-5]._replace(kind="text", text="o.w")]
    marked = [t._replace(kind="sign", text="&") if t.kind == "text" else t for t in tokens]
    words = " ".join(token.text.lower() for token in tokens if token.kind == "text")
    parts = [part for part in split(marked, {"&", ",", ".", ";"}) if part]
    if len(parts) != 2 and not (len(parts) == 1 and any(word in words for word in ("otherwise", "else", "o.w"))):
        raise Unchecked("cannot read the condition of a case")
    return Node("group", "{", tuple(map(p.read, parts)))
