"""A recursive-descent parser for one side of a link.

LaTeX's grammar depends on its context: a bar opens or closes, and a sum reaches as far as its index is used.
That is why this is not a table-driven parser. Every token is used, or the side is refused.
"""

import re
from itertools import accumulate, pairwise

from derive.check.syntax import grids, operators, scripts
from derive.check.syntax import vocabulary as v
from derive.check.syntax.cursor import END, Cursor, Token, closing, split, unbraced
from derive.check.syntax.survey import Survey, surely_arguments
from derive.check.syntax.tokens import DEEPEST
from derive.check.syntax.tree import Node, bare, is_reciprocal, joined, number
from derive.check.verdicts import Unchecked

_PRODUCTS = (r"\cdot", r"\times", "*", "/", r"\odot", r"\otimes", r"\oslash", r"\cap", r"\cup")
_BARS = {"|": "|", r"\|": r"\|", r"\lvert": r"\rvert", r"\lVert": r"\rVert", r"\mid": r"\mid"}
_STOPS = {"+", "-", ",", ";", r"\rvert", r"\rVert", *_PRODUCTS, *v.RELATIONS, *v.CLOSERS}
_BRACKETED_OPERATORS = {"E", "P", "V", "I", "H", r"\mathbb{E}", r"\mathbb{P}", r"\mathbb{V}", r"\mathbb{I}"}
_FUNCTIONALS = {"F", "L", "J", r"\mathcal{F}", r"\mathcal{L}", r"\mathbb{H}"}
_WEIGHT = re.compile(r"([ABCDHKMPQRSVW]|\\Sigma|\\Lambda|\\Omega)($|\^)")
_MATRICES = {"matrix", "bmatrix", "pmatrix", "Bmatrix", "vmatrix", "array", "smallmatrix"}


class Budget:
    """Keeps the work and the tree in proportion to the side. Nested ambiguities would double both at each level."""

    def __init__(self, tokens: int) -> None:
        self.limit = 2_000 + 20 * tokens
        self.sizes: dict[int, tuple[int, Node]] = {}  # holding a node keeps its id from being used again

    def size(self, node: Node) -> int:
        if id(node) not in self.sizes:
            self.sizes[id(node)] = (1 + sum(map(self.size, node.args)), node)
        return self.sizes[id(node)][0]

    def charged(self, node: Node) -> Node:
        if max(self.size(node), len(self.sizes)) > self.limit:
            raise Unchecked("the expression can be read in too many ways; add brackets")
        return node


class Parser(Cursor):
    def __init__(self, tokens: list[Token], survey: Survey, budget: Budget, depth: int = 0) -> None:
        super().__init__(tokens)
        self.survey = survey
        self.budget = budget
        self.depth = depth
        self.bar = ""  # the bar that would close the innermost open one
        self.terms: dict[tuple[int, str], tuple[Node, int]] = {}  # a sum looks one term ahead, and may give it back

    def inner(self, tokens: list[Token]) -> Parser:
        return Parser(tokens, self.survey, self.budget, self.depth + 1)

    def read(self, tokens: list[Token]) -> Node:
        return self.inner(tokens).whole()

    def whole(self) -> Node:
        if len(parts := split(self.tokens[self.at :], {r"\over", r"\choose"})) == 2:
            kind = "frac" if self.peek(len(parts[0])).text == r"\over" else "binom"
            parts = [*map(unbraced, parts)]
            derivative = operators.leibniz(self, *parts) if kind == "frac" and len(parts[0]) > 1 else None
            return derivative or Node(kind, "", tuple(map(self.read, parts)))
        node = self.relation()
        if self.peek() is not END:
            raise Unchecked(f"cannot read {self.peek().text}")
        return node

    def relation(self) -> Node:
        node = self.sum()
        while self.sees(*v.RELATIONS):
            sign, right = self.take().text, self.sum()
            if node.kind == "relation" and node.args[1].text == r"\cap":  # y = 1 \wedge x = 0
                value, subject = node.args[1].args
                parts = (node._replace(args=(node.args[0], value)), Node("relation", sign, (subject, right)))
                node = Node("infix", r"\cap", parts)
            else:
                node = Node("relation", sign, (node, right))
        return node

    def sum(self) -> Node:
        if self.depth and self.sees("+", "-") and self.peek(1) is END:  # the class in P(y = +)
            return Node("symbol", rf"\text{{{self.take().text}}}")
        terms = [self.signed()]
        while self.sees("+", "-"):
            terms.append(self.signed())
        return operators.whole_sum(joined("add", terms))

    def signed(self) -> Node:
        negative = False
        while self.sees("+", "-"):
            negative ^= self.take().text == "-"
        place = (self.at, self.bar)
        if place not in self.terms:
            self.terms[place] = (self.term(), self.at)
        term, self.at = self.terms[place]
        return Node("neg", "", (term,)) if negative else term

    def term(self) -> Node:
        node = self.row()
        while self.sees(*_PRODUCTS):
            sign = self.take().text
            if sign == r"\cap" and self.sees("+", "-"):
                right = self.sum()
            else:
                right = Node("neg", "", (self.row(),)) if self.takes("-") else self.row()
            node = operators.slash(node, right) if sign == "/" else Node("infix", sign, (node, right))
            self.budget.charged(node)
        return node

    def starts_factor(self) -> bool:
        token = self.peek()
        if token.text == "|" and self.peek(1).text == "_" and not self.bar:
            return False
        return token.kind == "text" or not (token is END or token.text in _STOPS or token.text == self.bar)

    def row(self) -> Node:
        factors = [self.factor()]
        while self.starts_factor():
            factors.append(self.factor())
            if factors[-1].kind == factors[-2].kind == "number":
                raise Unchecked(f"the numbers {factors[-2].text} and {factors[-1].text} have no sign between them")
        if any(
            b[:2] == ("group", "[") and [n.kind for n in b.args] == ["number"] and (a.kind == "symbol" or a.text == "[")
            for a, b in pairwise(factors)
        ):
            raise Unchecked("a number in square brackets may be an index, as in code")
        signs = [id(a) for a, b in pairwise(factors) if bare(a).text == r"\mathbb{1}" and b.text == "indicator"]
        node = operators.product([f for f in factors if f != Node("group", "{") and id(f) not in signs] or factors)
        if self.sees("|", r"\rvert") and self.peek(1).text == "_" and not self.bar:
            self.at += 2
            places = [self.read(place) for place in split(self.argument(), {","})]
            if self.takes("^"):
                return operators.between(node, places[0], self.read(self.argument()))
            for place in places:
                node = Node("at", "", (node, place))
        return node

    def factor(self) -> Node:
        self.depth += 1
        if self.depth > 2 * DEEPEST:
            raise Unchecked(f"the expression nests more than {DEEPEST} deep")
        node = self.budget.charged(self.postfixed(self.primary()))
        self.depth -= 1
        return node

    def primary(self) -> Node:
        token = self.peek()
        if token.kind in ("letter", "text") or token.text in v.ACCENTS:
            if derivative := operators.slashed_derivative(self):
                return derivative
            if self.sees_differential():
                return operators.differential(self)
            return self.applied(self.name())
        if token.text == "{" and self.peek(1).text in v.ACCENTS and self.sees_script_after_brace():
            node = self.group()  # as in \boldsymbol{\hat w}^{(t)}
            return self.applied(self.scripted(node)) if node.kind == "symbol" else node
        if token.text in v.BRACKETS:
            return self.environment() if token.text == r"\begin" else self.group()
        if token.text == r"\partial" and (derivative := operators.slashed_derivative(self)):
            return derivative
        self.take()
        if token.kind == "number":
            if token.text == "1" and (token.bold or self.sees(r"\{") or self.compares()):
                if self.sees("_") and self.peek(1).text == "{" and self.peek(2).text in self.survey.bound & {*"bhq"}:
                    self.take()
                    self.argument()
                    return number(1)  # an entry of the vector of ones
                return self.applied(Node("symbol", r"\mathbb{1}"))
            return Node("number", token.text, bold=token.bold)
        if token.text in (r"\#", "|", r"\lvert") and self.sees(r"\{") and self.peek(1).text in [*"ijn"]:
            size = operators.count(self, self.enclosed())
            self.takes(*["|", r"\rvert"] * (token.text != r"\#"))
            return size
        if token.text == r"\#" and self.sees("("):
            return Node("call", "", (Node("symbol", r"\text{count}"), self.read(self.enclosed())))
        if token.text in _BARS:
            return self.bars(token.text)
        return operators.operation(self, token)

    def sees_script_after_brace(self) -> bool:
        return self.peek(closing(self.tokens, self.at) + 1 - self.at).text in ("_", "^")

    def sees_differential(self) -> bool:
        after = self.peek(1)
        operand = after.kind in ("letter", "text", "function") or after.text in ("(", "[", "{", r"\langle", *v.ACCENTS)
        return self.survey.differentials and self.sees("d") and not self.peek().bold and operand

    def compares(self) -> bool:
        """Whether a bracket that holds a condition opens here, as after the 1 of an indicator."""
        start = self.at + self.sees("_")
        if self.peek(start - self.at).text not in ("[", "(", "{", r"\{"):
            return False
        return any(token.text in v.RELATIONS for token in self.tokens[start : closing(self.tokens, start)])

    def name(self) -> Node:
        """A letter with its accents, labels and indices. Powers are left for `postfixed`."""
        token = self.take()
        if token.text in v.ACCENTS and token.kind == "sign":
            node = operators.accented(token.text, bare(self.read(self.argument())))
        else:
            node = Node("symbol", scripts.spelling([token]), bold=token.bold)
        if token.kind == "letter" and self.peek().start == token.end and re.fullmatch(r"\d", self.peek().text):
            return self.scripted(node, () if self.peek().bold else (number(self.take().text),))  # w1, as in code
        return self.scripted(node)

    def scripted(self, node: Node, lowered: tuple[Node, ...] = ()) -> Node:
        raised: list[Token] = []
        while node.kind == "symbol" and self.sees("_", "^", "'") and not self.takes_condition(node):
            start, sign = self.at, self.take().text
            script = [] if sign == "'" else self.argument()
            if sign == "_" and scripts.is_slice(script):
                raised += self.tokens[start : self.at]
            elif sign == "_" and (found := scripts.lowered_indices(node, script, self.survey)):
                lowered += tuple(map(self.read, found))
                if script[0].text in ("(", "[") and node.text.split()[-1] in self.survey.bracketed:
                    node = node._replace(text=node.text + "_{()}")
            elif sign == "^" and (found := scripts.raised_indices(node, script, self.survey, bool(lowered))):
                node = node._replace(args=(*node.args, *map(self.read, found)))
            elif sign == "_":
                found, label = scripts.before_bar(script, self.survey.bound)
                lowered += tuple(map(self.read, found))
                hidden = scripts.hidden_index(label, self.survey.bound)
                if hidden and node.text not in _BRACKETED_OPERATORS:
                    # The mean of example i's class is one more value for each i.
                    label = [t._replace(text=scripts.HIDDEN) if t.text == hidden else t for t in label]
                    lowered += (Node("symbol", hidden),)
                node = node._replace(text=f"{node.text}_{{{scripts.spelling(label)}}}")
            elif (
                sign == "^" and lowered and scripts.spelling(script) == "0" and node.text in [*"ahz"]
            ):  # the input layer
                node = node._replace(text=node.text + "^{0}")
            elif sign == "^" and (scripts.raised_label(script) or node.text.split()[-1] in self.survey.classes):
                node = node._replace(text=f"{node.text}^{{{scripts.spelling(script)}}}")
            else:
                raised += self.tokens[start : self.at]
        while not raised and self.sees_bracketed_index(node):
            lowered += (self.read(self.enclosed()),)
        node = node._replace(args=node.args + lowered)
        return self.inner(raised).postfixed(node) if raised else node

    def sees_bracketed_index(self, name: Node) -> bool:
        """As in `x[m]` and `w[0]`."""
        is_index = self.peek(1).text.isdecimal() or self.peek(1).text in [*"ijkmnt"]
        is_operator = name.text.partition("_")[0] in _BRACKETED_OPERATORS or name.text.startswith(r"\text")
        return self.sees("[") and is_index and self.peek(2).text == "]" and name.kind == "symbol" and not is_operator

    def takes_condition(self, node: Node) -> bool:
        return node.text in (r"\mathbb{1}", r"\mathbb{I}", "I", r"\delta") and self.compares()

    def sees_argument_of(self, name: Node) -> bool:
        if not (self.sees("(") and name.text in self.survey.functions):
            return False
        return not any(token.text in "+-" for token in self.tokens[self.at : closing(self.tokens, self.at)])

    def applied(self, node: Node) -> Node:
        """A name with its arguments, if the bracket after it holds arguments and not a factor."""
        name = node.args[0] if node.kind in ("power", "postfix") else node
        while name.kind == "postfix" and name.text == "'":
            name = name.args[0]
        if (
            node.text == r"\top" and name.kind == "symbol" and self.sees_argument_of(name)
        ):  # h^T(x), where h is a function
            return node._replace(args=(Node("call", "", (name, *self.arguments(self.enclosed()))),))
        if name.kind != "symbol" or node.text == r"\top":
            return node
        letter = name.text.partition("_")[0]
        if self.takes_condition(name) or (name.text == r"\mathbb{1}" and self.sees(r"\{")):
            self.takes("_")
            return Node("function", "indicator", (bare(self.read(self.enclosed())),))
        is_moment = letter in (r"\mathbb{E}", r"\mathbb{V}") or (letter == "E" and self.sees(r"\|", r"\lVert"))
        is_moment = is_moment or name.text in (r"E_{\mathcal{T}}", r"E_{\mathcal{D}}", "E_{X}", "E_{Y|X}")
        is_moment = is_moment or (node.text == "E" and self.survey.moments and self.sees(*"XYZ"))
        if is_moment and not self.sees("(", "[", r"\{") and self.starts_factor():
            return node.replaced(lambda n: Node("call", "", (name, self.row())) if n is name else None)
        takes_brackets = letter in _BRACKETED_OPERATORS or letter[1:5] == "text" or "KL" in name.text
        is_functional = letter in _FUNCTIONALS and self.peek(1).text in ("p", "q") and self.peek(2).text == "]"
        if not self.sees("(") and not (self.sees("[", r"\{") and (takes_brackets or is_functional)):
            return node
        inside = self.tokens[self.at + 1 : closing(self.tokens, self.at)]
        if node[:2] == ("symbol", "Y") and scripts.spelling(inside) in ("0", "1"):  # a potential outcome
            return node._replace(text=f"Y^{{[{scripts.spelling(self.enclosed())}]}}")
        known = letter in self.survey.functions or letter.startswith((r"\text", r"\mathcal"))
        known = known or bool(re.fullmatch(r"\\(lambda|sigma)_\{\\text\{(max|min)\}\}", name.text))
        known = known or (letter.startswith(r"\mathbb") and letter[8] in "EPVI1")
        known = known or (letter in ("E", "P") and not self.sees("(")) or (letter == "E" and not name.args)
        known = known or (letter in ("P", "p") and self.compares())
        if letter == r"\sigma" and node.kind == "power":
            # A variance times a bracket is far commoner than a squared sigmoid.
            known = surely_arguments(inside) and not any(token.text == r"\sum" for token in inside)
        after = [token.text for token in self.tokens[self.at + len(inside) + 2 :][:3] if token.text != "{"]
        outer_product = name.args and after[:2] in (["^", "T"], ["^", r"\top"])  # \delta^{(l)} (a^{(l-1)})^T
        if not known and (outer_product or node.kind == "power" or not surely_arguments(inside)):
            return node
        if node == Node("symbol", "E") and self.sees("["):
            node = Node("symbol", r"\mathbb{E}")  # E(w) may be an error function
        inside = self.enclosed()
        arguments = self.arguments(operators.events(inside) if letter in ("P", "p", r"\mathbb{P}") else inside)
        if re.fullmatch(r"[pPf]_\{[XYZ]([|,]|\\mid )?([XYZ],?)*\}", node.text) and all(
            n.text.upper() in node.text for a in arguments for n in a.walk() if n.kind == "symbol"
        ):
            node = Node("symbol", "p")  # the letters of p_{X|Y}(x|y) say it twice
        if node.kind == "power" and _is_inverse_function(node):
            return Node("call", "", (name._replace(text=name.text + "^{-1}"), *arguments))
        if node.kind == "power":
            return node._replace(args=(Node("call", "", (name, *arguments)), node.args[1]))
        call = Node("call", "", (node, *arguments))
        if letter in ("E", r"\mathbb{E}") and [n.kind for n in arguments] == ["add"] and self.sees("^"):
            squared = self.postfixed(Node("group", "(", arguments))  # statisticians write E(X - m)^2
            outside = squared.replaced(lambda n: call if n.args is arguments else None)
            return Node("either", "", (call._replace(args=(node, squared)), outside))
        return call

    def arguments(self, tokens: list[Token]) -> tuple[Node, ...]:
        """What stands between commas. After a lone bar or a semicolon, each is marked as `given`."""
        bars = {text for text in ("|", r"\|", r"\mid", r"\lvert", r"\rvert") if len(split(tokens, {text})) == 2}
        bars -= {r"\lvert", r"\rvert"} if {r"\lvert", r"\rvert"} <= bars else set()
        variables, *parameters = split(tokens, {";"})
        first, *conditions = split(variables, bars)
        later = [("", part) for part in conditions] + [
            (";", part) for whole in parameters for part in split(whole, bars)
        ]
        given = [Node("given", sign, (self.read(item),)) for sign, part in later for item in split(part, {","})]
        return (*map(self.read, split(first, {","})), *given)

    def group(self) -> Node:
        opening = self.peek().text
        inside = self.enclosed()
        if v.BRACKETS[opening] != self.tokens[self.at - 1].text:
            raise Unchecked(f"the bracket {opening} is closed by {self.tokens[self.at - 1].text}")
        if opening == "{" and not inside:
            return Node("group", "{")
        if opening == "[" and len(rows := split(inside, {";"})) > 1:  # as in MATLAB
            return grids.matrix([[*map(self.read, split(row, {","}))] for row in rows])
        parts = split(inside, {",", ";"})
        if opening == r"\langle" and len(parts) == 1:
            parts = next((found for sign in ("|", r"\cdot") if len(found := split(inside, {sign})) == 2), parts)
        node = Node("group", opening, tuple(map(self.read, parts)))
        only = node.args[0]
        if opening == "[" and len(node.args) == 1 and (only.kind == "relation" or only.text == "indicator"):
            return only if only.text == "indicator" else Node("function", "indicator", (only,))  # Iverson's bracket
        return (
            only if len(node.args) == 1 and (only.kind == "matrix" or (opening, only.kind) == ("{", "symbol")) else node
        )

    def bars(self, opening: str) -> Node:
        outer, self.bar = self.bar, _BARS[opening]
        inside = self.sum()
        if not self.takes(self.bar, *{r"\rVert": [r"\|"], r"\|": [r"\rVert"], "|": [r"\rvert"]}.get(self.bar, [])):
            if opening == r"\mid":
                raise Unchecked("cannot read a condition after a bar here")
            raise Unchecked(f"the bar {opening} is not closed")
        self.bar = outer
        if opening not in (r"\|", r"\lVert"):
            return Node("group", "|", (inside,))
        raised, lowered = [], []
        while self.sees("_", "^"):
            start = self.at
            if self.take().text == "_":
                lowered = self.argument()
            else:
                self.argument()
                raised += self.tokens[start : self.at]
        order = re.sub(r"[{}L_]|\\ell", "", "".join(token.text for token in lowered)) if lowered else "2"
        if _WEIGHT.match(order) and inside.text not in [*"fgh"]:  # a function's norm is another thing
            return operators.weighted_norm(inside, self.read(lowered), self.inner(raised))
        return self.inner(raised).postfixed(Node("norm", order, (inside,)))

    def environment(self) -> Node:
        name = self.peek().kind
        rows = [split(row, {"&"}) for row in split(self.enclosed(), {"\\\\"}) if row]
        if name.endswith("cases"):
            return Node("cases", "", tuple(operators.case(self, row) for row in rows))
        if name not in _MATRICES or not rows:
            raise Unchecked(f"cannot read the environment {name}")
        matrix = grids.matrix([[self.cell(cell) if cell else None for cell in row] for row in rows])
        if name == "pmatrix" and [len(row) for row in rows] == [1, 1] and rows[1][0][0].text in self.survey.bound:
            return Node("binom", "", tuple(row.args[0] for row in matrix.args))
        return Node("function", "det", (matrix,)) if name == "vmatrix" else matrix

    def cell(self, tokens: list[Token]) -> Node:
        return self.read(tokens[:-1] if tokens[1:] and tokens[-1].text == "," else tokens)

    def postfixed(self, node: Node) -> Node:
        while self.sees("^", "_", "'", "!", r"\%"):
            if ends := self.ends_after(node):
                return operators.between(node, *ends)
            sign = self.take().text
            if sign == "^":
                node = self.raise_to(node, self.argument())
            elif sign == "_":
                node = self.lower(node, self.argument())
            elif sign == "!" == node.text:
                raise Unchecked("cannot work with a double factorial")
            else:
                node = Node("postfix", sign, (node,))
        return node

    def ends_after(self, node: Node) -> tuple[Node, Node] | None:
        """The two ends in `[F]_0^1`, where F is no array."""
        if node[:2] != ("group", "[") or not self.sees("_") or len(node.args) != 1:
            return None
        if any(n.bold or n.text[-1:].isupper() or (n.kind == "symbol" and n.args) for n in node.walk()):
            return None
        start = self.at
        self.take()
        low = self.argument()
        if self.takes("^"):
            return self.read(low), self.read(self.argument())
        self.at = start
        return None

    def raise_to(self, node: Node, script: list[Token]) -> Node:
        texts = [token.text for token in script]
        is_rate = node.text in scripts.RATES if node.kind == "symbol" else _is_made_of_rates(node)
        if texts == ["T"] and node.kind == "number" and not node.bold and node.text not in ("0", "1"):
            return Node("power", "", (node, self.read(script)))
        if texts in ([r"\top"], ["tr"]) or (
            texts == ["T"] and not (is_rate and ("T" in self.survey.counts or node.kind == "group"))
        ):
            return Node("postfix", r"\top", (node,))
        arrays = (n for n in node.walk() if n.kind == "symbol" and (n.text[-1].isupper() or n.bold))
        is_array = any(n.text[-1].isupper() or self.survey.t_transposes for n in arrays)
        is_array = is_array or (node.kind == "symbol" and self.survey.t_on_a_matrix)
        if texts == ["t"] and is_array and "t" not in self.survey.counts:
            if all(before.text in "^{" for before, token in pairwise([END, *self.tokens]) if token.text == "t"):
                return Node("postfix", r"\top", (node,))
        if texts in (["-", "T"], ["-", r"\top"]):
            return Node("postfix", r"\top", (Node("power", "", (node, Node("neg", "", (number(1),)))),))
        if node.kind != "symbol" and texts[:1] == ["("] and scripts.raised_indices(Node(""), script, self.survey):
            if len(texts) == 3:
                raise Unchecked(f"cannot tell whether {scripts.spelling(script)} is a power or an index")
        if texts == ["+"] and node.kind == "group":  # the positive part, or else a pseudo-inverse
            matrices = (r"\top", r"\Sigma", r"\Lambda", r"\Phi")
            if not any(inner.text in matrices or inner.text[-1:].isupper() for inner in node.walk()):
                return Node("function", "relu", (node,))
        if texts in (["+"], [r"\dagger"]) and node.kind == "group":
            return Node("function", "pinv", (bare(node),))
        if texts == [r"\odot", "2"]:
            return Node("infix", r"\odot", (node, node))
        if texts == [r"\odot"] and node.kind == "number":  # degrees
            return Node("frac", "", (Node("row", "", (node, Node("symbol", r"\pi"))), number(180)))
        if set(texts) == {"'"}:
            return self.inner(script).postfixed(node)
        if len(texts) > 1 and texts[-1] in ("T", r"\top") and (texts[-2] in (")", "]", "*", "'") or texts[-1] != "T"):
            if set(texts[:-1]) == {"'"}:
                return Node("postfix", r"\top", (self.inner(script[:-1]).postfixed(node),))
            named = self.inner([END._replace(kind="letter", text="x"), *self._braced(script[:-1])]).factor()
            if node.kind == named.kind == "symbol":  # x^{(i)T}
                node = node._replace(text=node.text + named.text[1:], args=named.args + node.args)
                return Node("postfix", r"\top", (node,))
        power = Node("power", "", (node, self.read(script)))
        if node.text == "{" and (inside := bare(node)).kind == "row" and node.args == (inside,):  # no braces show
            last = power._replace(args=(inside.args[-1], power.args[1]))
            return Node("either", "", (power, inside._replace(args=(*inside.args[:-1], last))))
        return power

    def _braced(self, script: list[Token]) -> list[Token]:
        caret, opening, close = (END._replace(kind="sign", text=text) for text in "^{}")
        return [caret, opening, *script, close]

    def lower(self, node: Node, script: list[Token]) -> Node:
        text = "".join(token.text for token in script)
        if text == "+":
            return Node("function", "relu", (node,))
        if scripts.is_slice(script):
            if script[0].text in scripts.EVERY:  # a column is a row of the transpose
                return Node("subscript", "", (Node("postfix", r"\top", (node,)), self.read(script[-1:])))
            row = Node("subscript", "", (node, self.read(script[:1])))
            return Node("either", "", (Node("postfix", r"\top", (row,)), row))
        if re.fullmatch(r"\w+\\times\w+", text) or bare(node)[:2] == ("number", "0"):  # the shape of a matrix
            return node
        if text in ("1", "2", "F", r"\infty"):  # the order of a norm that slipped outside a brace
            if node.kind == "frac" and node.args[1].kind == "norm":
                return node._replace(args=(node.args[0], node.args[1]._replace(text=text)))
            if node.text == "{" and bare(node).kind == "norm":
                return bare(node)._replace(text=text)
        if node.kind == "group" and node.text in (r"\{", "(") and "=" in text:  # a data set, as in \{x_i\}_{i=1}^n
            if self.takes("^"):
                self.argument()
            return Node("symbol", r"\mathcal{D}")
        if node.text == r"\langle" and text == "F":  # the inner product of matrices is Frobenius's anyway
            return node
        found = scripts.indices(script, self.survey.bound | {*"abuvCin"})
        if found is None and node.kind == "call" and node.args[0].kind == "symbol":  # the label in RSS(w)_{ridge}
            name = node.args[0]._replace(text=f"{node.args[0].text}_{{{scripts.spelling(script)}}}")
            return node._replace(args=(name, *node.args[1:]))
        if found is None:
            raise Unchecked(f"cannot read the subscript {scripts.spelling(script)}")
        if bare(node).kind == "symbol" and not bare(node).bold and "_" in bare(node).text:  # (h_a)_j
            node = bare(node)
        if node.kind == "symbol":
            return node._replace(args=(*node.args, *map(self.read, found)))
        return Node("subscript", "", (node, *map(self.read, found)))


def _is_made_of_rates(node: Node) -> bool:
    """As `(1 - \\gamma^2)` is, on which a raised T is a power."""
    symbols = [inner for inner in node.walk() if inner.kind == "symbol"]
    is_listed = any(inner.kind == "matrix" or (inner.kind == "group" and inner.args[1:]) for inner in node.walk())
    rates = all(inner.text in scripts.RATES - {*"epqr"} and not inner.bold for inner in symbols)
    return bool(symbols) and rates and not is_listed and number(1) in node.walk()


def _is_inverse_function(power: Node) -> bool:
    """`g^{-1}(y)` undoes g, whereas `H^{-1}(w)` is the inverse of the matrix H(w)."""
    name = power.args[0].text.partition("_")[0]
    return is_reciprocal(power) and (name.islower() or name in ("F", r"\Phi"))


def parse(tokens: list[Token], survey: Survey) -> Node:
    if survey.code and len(tokens) == 1:
        raise Unchecked(f"{tokens[0].text} is the label of the vector, not its value")
    # Each level of brackets scans all that is inside it, so refuse a deep nest before that starts.
    depths = accumulate((token.text in v.BRACKETS) - (token.text in v.CLOSERS) for token in tokens)
    if max(depths, default=0) > 2 * DEEPEST:
        raise Unchecked(f"the expression nests more than {DEEPEST} deep")
    try:
        return Parser(tokens, survey, Budget(len(tokens))).whole()
    except RecursionError:
        raise Unchecked(f"the expression nests more than {DEEPEST} deep") from None
