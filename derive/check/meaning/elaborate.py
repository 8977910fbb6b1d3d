"""Turns an expression tree into a typed term, under one reading."""

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from gmpy2 import mpq

from derive.check.meaning import (
    arrays,
    calculus,
    calls,
    chance,
    conditions,
    conventions,
    dependents,
    dots,
    habits,
    norms,
    probabilities,
    sealed,
    series,
    special,
)
from derive.check.meaning import terms as t
from derive.check.meaning.context import Definition
from derive.check.meaning.gaps import not_given
from derive.check.meaning.heads import at_step, entries
from derive.check.meaning.shapes import as_column, is_column, is_matrix, is_row, shape_name
from derive.check.meaning.symbols import Symbols
from derive.check.meaning.terms import ONE, BadOperands, Dim, Index, Misfit, Tensor, Term
from derive.check.syntax.tree import Node, bare, free_names, is_numbered, latex, light, number, symbol
from derive.check.verdicts import Unchecked

MOST_NODES = 20_000  # once definitions are written out
LONGEST_NUMBER = 1000  # digits


class Elaborator(Symbols):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.scope: dict[Node, Term] = {}  # bound indices, the parameters of a function, variables of derivatives
        self.expanding: list[Definition] = []
        self.written_out: dict[Hashable, Term | None] = {}
        self.numbers: list[tuple[Term, str]] = []
        self.varied: dict[str, Tensor] = {}  # defined symbols with indices, while a derivative varies them
        self.tending: list[Term] = []  # the variables of limits
        self.weights: dict[Tensor, Tensor] = {}  # by the places of an integral that is read as a weighted sum
        self.bare_ranges: dict[str, Dim] = {}
        self.budget = MOST_NODES
        self.is_sealing = self.setting.sealed
        self.stated = sealed.stated(self.sides) if self.is_sealing else set()
        self.chance = chance.Chance(self)
        self.probabilities = probabilities.Probabilities(self)
        self.dependents = {} if self.is_sealing else dependents.arguments(self)

    @contextmanager
    def binding(self, terms: dict[Node, Term], definition: Definition | None = None) -> Iterator[None]:
        """A definition sees its own parameters, and of the rest only what a derivative or a limit varies."""
        outer = self.scope
        kept = {
            n: term
            for n, term in outer.items()
            if not definition or term.op in ("named", "index") or term in self.tending
        }
        self.scope = kept | terms
        self.expanding += [definition] if definition else []
        try:
            yield
        finally:
            self.scope = outer
            self.expanding = [other for other in self.expanding if other is not definition]

    def __call__(self, node: Node) -> Term:
        self.budget -= 1
        if self.budget < 0:
            raise Unchecked(f"with its definitions written out, the step is over the limit of {MOST_NODES:,} symbols")
        if self.scope and node.kind != "number" and (bound := self.scope.get(light(node))):
            return bound
        if self.is_sealing and (sealed.can_be_sealed(node) or sealed.is_whole(self, node)):
            return sealed.unknown(self, node)
        return self.opened(node)

    def opened(self, node: Node) -> Term:
        if node.kind == "function" and (stated := self.expanded(node)):
            return stated
        term: Term = getattr(self, "_" + node.kind, self._other)(node)
        return term

    def _other(self, node: Node) -> Term:
        raise Unchecked(f"cannot read {latex(node)} here")

    def _number(self, node: Node) -> Term:
        if len(node.text) > LONGEST_NUMBER:
            raise Unchecked(f"a number is over the limit of {LONGEST_NUMBER:,} digits")
        whole, _, decimals = node.text.partition(".")
        self.numbers.append((t.number(mpq(int(whole + decimals), 10 ** len(decimals))), node.text))
        return self.numbers[-1][0]

    def _either(self, node: Node) -> Term:
        return self(node.args[self.choices.choose(node, {0: 0, 1: 0.25})])

    def definition(self, node: Node) -> tuple[Definition, dict[Node, Node]] | None:
        """The latest definition whose head has this form, and what stands in for its parameters."""
        for found in self.outline.instances(node):
            if found[0] not in self.expanding:
                return found
        return None

    def gathered(self, node: Node) -> Term | None:
        """The vector p or the matrix K, where the notes define the entries p_i or K_{ij}."""
        whole = (
            self.setting.definitions
            and self.style.linear
            and not node.args
            and (node.bold or node.text not in self.sizes)
        )
        declared = self.declaration(node) if whole else None
        is_scalar = declared and declared.domain == "positive" and not (declared.sizes or node.bold)
        for entry in entries(node) if whole and not is_scalar else ():
            if self.definition(entry):
                names = entry.args
                row, column = Index("i", Dim()), Index("j", Dim() if names[1:] else ONE)
                with self.binding(dict(zip(names, map(t.at, (row, column)), strict=False))):
                    term = self.expanded(entry)
                return t.build(term, row, column) if term and term.is_scalar else None
        return None

    def expanded(self, node: Node) -> Term | None:
        if not (found := self.setting.definitions and self.definition(node)):
            return None
        # One term for every use, so that the tester works it out once.
        key = (node, found[0], self.is_sealing, *self.scope.items(), *self.varied.values())
        if key not in self.written_out:
            self.written_out[key] = self._written_out(*found)
        return self.written_out[key]

    def _written_out(self, definition: Definition, arguments: dict[Node, Node]) -> Term | None:
        if definition.is_recursive and (unrolled := at_step(definition, arguments)):
            self.assume(f"{latex(definition.head)} = {latex(definition.body)}")
            return self(unrolled)
        called = {node.args[0] for node in definition.body.walk() if node.kind == "call"}
        if any(name != value and name in called for name, value in arguments.items()):
            raise Unchecked(f"cannot put another function into {latex(definition.head)}")
        bound = {
            name._replace(bold=False): (self.position if name.text in self.index_letters else self)(value)
            for name, value in arguments.items()
            if name != value or name in self.scope
        }
        try:
            with self.binding(bound, definition):
                term = self(definition.body)
        except Unchecked:
            if self.budget < 0:
                raise
            self.gaps.add(not_given(f"the definition of {latex(definition.head)}"))
            return None  # what holds for any value holds for the one that was meant
        self.assume(f"{latex(definition.head)} = {latex(definition.body)}")
        return term

    def _symbol(self, node: Node) -> Term:
        for count in range(len(node.args), -1, -1):
            whole = Node(node.kind, node.text, node.args[:count], node.bold)
            if node.args[count:] == (number(0),) and self.is_worked_out(whole):
                continue  # the intercept is no entry of the weights
            if whole != node and self.is_made_of(whole, node):
                continue
            term = self.scope.get(light(whole)) or self.expanded(whole)
            term = term or (dependents.value(self, node) if whole == node else None)
            if term and (tensor := self.varied.get(node.text)) and count == len(node.args):
                positions = tuple(map(self.position, node.args))
                for position, axis in zip(positions, tensor.axes, strict=False):
                    self.align(position, axis)
                return Term("named", (term, *positions), term.shape, tensor)
            if (
                term
                and term.op == "variable"
                and term.is_scalar
                and count == 0 < len(node.args)
                and whole in self.scope
            ):
                return self.entry_of_argument(term, node.args)
            if term and term.is_scalar and count == 0 < len(node.args) == 1 and node.text == r"\hat y":
                if each := self.at_example(whole, node.args[0]):
                    return each
            if term and term.op == "number" and not term.data and (node.bold or self.style.linear):
                return t.times(term, self.variable(node))  # a zero of the symbol's own shape
            if term and (count == len(node.args) or not term.is_scalar):
                return self.part(term, [self.position(index) for index in node.args[count:]])
        return (
            self.gathered(node)
            or conventions.special(self, node)
            or self.chance.usual_moment(node)
            or self.variable(node)
        )

    def entry_of_argument(self, argument: Term, indices: tuple[Node, ...]) -> Term:
        """`h(x) = \\sum_j w_j x_j`, taken at the example `x_i`, has the entries `x_{ij}`."""
        leading = {symbol(f"i_{place}"): position for place, position in enumerate(argument.args)}
        with self.binding(leading):
            return self.variable(symbol(argument.data.name, *leading, *indices))

    def at_example(self, prediction: Node, index: Node) -> Term | None:
        """After `\\hat y = m x + b`, the `\\hat y_i` is `m x_i + b`."""
        found, x = self.definition(prediction), symbol("x")
        if not found or x not in found[0].body.walk() or ("x", 1) not in self.uses:
            return None
        return self(found[0].body.replaced({x: x._replace(args=(index,))}.get))

    def is_worked_out(self, name: Node) -> bool:
        found = self.definition(name)
        is_whole = name in self.outline.written
        return bool(found and (is_whole or any(node.text == r"\sum" for node in found[0].body.walk())))

    def is_made_of(self, whole: Node, member: Node) -> bool:
        """After `z = z_0 + r w`, z_0 is no entry of z."""
        found = self.definition(whole) if not whole.args else None
        parts = [node for node in found[0].body.walk() if node[:2] == member[:2]] if found else []
        return any(len(node.args) == len(member.args) for node in parts)

    def variable(self, node: Node) -> Term:
        if not node.args and self.chance.has_copies(node.text):
            self.assume(f"each {node.text}_i is distributed as {node.text}")
            node = node._replace(args=(number(1),))
        block, declared = habits.block(node), self.declaration(node)
        if block and block[0] > block[1] and not (declared and declared.firm) and self.rank(node, declared) == 2:
            self.assume(f"{latex(node)} is the transpose of {latex(habits.mirrored(node))}")
            return t.transpose(self(habits.mirrored(node)))
        if column := conventions.column(self, node):
            return column
        if len(node.args) == 1 and (diagonal := conventions.diagonal(self, node)):
            return self.part(diagonal, [self.position(node.args[0])] * 2)
        if len(node.args) == 2 and (node.text, 1) in self.style.operands and (node.text.upper(), 0) not in self.uses:
            if self.choices.choose(("columns", node.text), {False: 0, True: 0.25}):  # a_j may be a row or a column
                node = node._replace(args=node.args[::-1])
        tensor = self.tensor(node)
        positions = tuple(map(self.position, node.args))
        for position, axis in zip(positions, tensor.axes, strict=False):
            self.align(position, axis)
        rows, columns = (*tensor.axes[len(positions) :], ONE, ONE)[:2]
        if columns is ONE and rows is not ONE and self.is_row(node, declared):
            rows, columns = ONE, rows
        return self.chance.drawn(node, Term("variable", positions, (rows, columns), tensor))

    def position(self, node: Node) -> Term:
        if self.setting.sealed and node.text in self.outline.steps:  # where it points need not change with its value
            return Term("variable", data=self.tensors.setdefault((node.text, -1), Tensor(node.text, domain="count")))
        if node.kind == "postfix" and node not in self.scope:
            return self.index(latex(node))
        if node.kind == "symbol" and node not in self.scope and node.text not in self.sizes and not node.args:
            return self.index(node.text)
        if node.kind == "add":
            return t.add(*map(self.position, node.args))
        if is_numbered(node) and node.text in "ijk" and node not in self.scope:
            return calls.counted(self(node))
        return conventions.class_of(self, node) if node.text == "y" else self(node)

    def _neg(self, node: Node) -> Term:
        return t.negative(self(node.args[0]))

    def _add(self, node: Node) -> Term:
        if self.outline.dotted and dots.has_dots(node):
            return self(dots.without_dots(node))
        terms = [self(term) for term in node.args]
        first = next((term for term in terms if not term.is_scalar), None)
        if first and is_matrix(first) and habits.letter(node.args[-1].text) == "b" and is_column(terms[-1]):
            terms[-1] = self.broadcast(terms[-1], first)
        for term, typed in zip(terms, node.args, strict=True):
            if first and not term.is_scalar:
                self.dims.match(first, term, "add")
            elif first and not is_zero(typed):
                by_entries = bare(typed) == number(1) and any(inner.text == r"\odot" for inner in self.nodes)
                if is_matrix(first) and not by_entries:
                    raise BadOperands(f"cannot add a scalar and {shape_name(first.shape)}")
                self.choices.penalty += 1 if bare(typed).kind == "number" else 2  # added to every entry
        return t.add(*terms)

    def broadcast(self, bias: Term, batch: Term) -> Term:
        """A layer's bias is added to every example, whether those are rows or columns."""
        row, column = Index("i", batch.shape[0]), Index("j", batch.shape[1])
        along = column if self.choices.choose("examples are rows", {True: 0, False: 0.25}) else row
        if not self.dims.merge(bias.shape[0], along.dim):
            raise BadOperands(f"cannot add {shape_name(batch.shape)} and {shape_name(bias.shape)}")
        self.choices.penalty += 1
        self.assume("the bias is added to every example")
        return t.build(t.entry(bias, along, Index("", ONE)), row, column)

    def _row(self, node: Node) -> Term:
        if any(factor.kind == "dots" for factor in node.args):
            return self(dots.without_dots(node))
        if is_zero(node.args[0]) and node.args[1].text in ("log", "ln", "log_") and is_zero(node.args[1].args[0]):
            return t.number(0)  # by the convention for entropy
        groups: list[Term] = []  # a row vector after a matrix starts a scalar factor of its own, as in X w^T x
        for factor in map(self, node.args):
            if not groups or (is_row(factor) and not groups[-1].is_scalar and groups[-1].shape[1] is not ONE):
                groups.append(factor)
            else:
                groups[-1] = self.product(groups[-1], factor)
            if len(groups) > 1 and groups[-1].is_scalar:
                groups[-2:] = [t.times(*groups[-2:])]
        for later in groups[1:]:
            groups[0] = self.dims.multiply(groups[0], later)
        return groups[0]

    def product(self, left: Term, right: Term) -> Term:
        if is_column(left) and is_column(right) and not self.setting.rigid:
            return self.side_by_side(left, right, {"entries": 3, "dot": 3})
        return self.dims.multiply(left, right)

    def side_by_side(self, left: Term, right: Term, costs: dict[str, float]) -> Term:
        if is_matrix(left) or self.choices.choose(("side by side", *costs.values()), costs) == "entries":
            self.dims.match(left, right, "multiply, entry by entry,")
            return t.times(left, right)
        return self.dims.multiply(t.transpose(as_column(left)), as_column(right))

    def _infix(self, node: Node) -> Term:
        if node.text == r"\cap" and all(bare(side).kind == "relation" for side in node.args):
            return t.times(*map(self, node.args))  # both conditions, as in an indicator
        if node.text in (r"\cap", r"\cup"):
            raise Unchecked(f"cannot read {node.text} outside a probability")
        if node.text in (r"\otimes", r"\oslash"):
            return arrays.circled(self, node)
        if self.outline.dotted and dots.has_dots(node):
            return self(dots.without_dots(node))
        if is_zero(node.args[0]) and node.args[1].text in ("log", "ln", "log_"):
            return self._row(node)
        left, right = map(self, node.args)
        if left.is_scalar or right.is_scalar:
            return t.times(left, right)
        if node.text == "*" and "convolution" in self.context.far_cues:
            raise Unchecked("cannot work out a convolution")
        are_matrices = is_matrix(left) and is_matrix(right)
        if node.text == r"\odot" or (node.text == "*" and are_matrices and "entrywise" in self.context.near_cues):
            return self.side_by_side(left, right, {"entries": 0})
        if (is_column(left) and is_column(right)) or (is_row(left) and is_row(right)):
            return self.side_by_side(left, right, {"dot": 0 if node.text == r"\cdot" else 1, "entries": 1})
        if node.text == r"\cdot" and is_column(left) and is_row(right):  # the author's vectors may be rows
            if self.choices.choose("dot before a transpose", {False: 0, True: 1}):
                return self.dims.multiply(right, left)
        return self.dims.multiply(left, right)

    def _frac(self, node: Node) -> Term:
        top, bottom = map(self, node.args)
        if not bottom.is_scalar:
            if is_matrix(bottom) and bare(node.args[0]) == number(1):
                self.choices.loosely("a fraction for an inverse", 2)
                return self.matrix_power(bottom, 1, inverse=True)
            if is_matrix(bottom):
                raise BadOperands("cannot divide by a matrix")
            self.choices.penalty += 2
            if not top.is_scalar:
                self.dims.match(top, bottom, "divide")
        return t.over(top, bottom)

    def _binom(self, node: Node) -> Term:
        return special.choose(*map(self, node.args))

    def _power(self, node: Node) -> Term:
        base, exponent = bare(node.args[0]), bare(node.args[1])
        if conventions.is_exponential(self, base, exponent):
            return calls.entrywise(self, "exp", self(exponent))
        if base is node.args[0] and calls.is_product(self, base):
            return self(Node("row", "", (base.args[0], node._replace(args=(base.args[1], exponent)))))
        if (
            base.kind == "norm"
            and base.text in ("2", "F")
            and exponent == number(2)
            and not sealed.is_whole(self, base)
        ):
            return norms.squared(self, base)
        term = self(base)
        if base.kind == "symbol" and is_column(term) and exponent.text in [*"ijknt"] and not base.args:
            return self(base._replace(args=(exponent,)))  # a vector has no powers, so this numbers it
        is_root = term.op == "power" and term.args[1].data == mpq(1, 2) and base.kind == "symbol"
        if is_root and exponent == number(2):  # a variance that was defined as such
            return term.args[0]
        if not term.is_scalar and (whole := re.fullmatch(r"(-?)(\d)", latex(exponent))):
            return self.matrix_power(term, int(whole[2]), inverse=bool(whole[1]))
        if is_matrix(term) and (half := re.fullmatch(r"(-?)\\frac\{(-?)1\}\{2\}", latex(exponent))):
            return self.matrix_power(self.root(term), 1, inverse=any(half.groups()))
        power = self(exponent)
        if is_matrix(term) and power.is_scalar and free_names(exponent) & {*"tkTnm"}:
            self.dims.square(term, "a power")
            return Term("repeated", (term, calls.counted(power)), term.shape)
        if is_matrix(term) and not self.guessed:
            raise Unchecked(f"cannot work out the power {latex(exponent)} of a matrix")
        if not (term.is_scalar and power.is_scalar):
            raise BadOperands(f"cannot raise {shape_name(term.shape)} to this power")
        return t.power(term, power)

    def matrix_power(self, term: Term, count: int, inverse: bool) -> Term:
        if not is_matrix(term) and count == 2 and not inverse:  # PRML's (x - \mu)^2
            entrywise = any(node.text in (r"\odot", "diag") for node in self.nodes)
            return self.side_by_side(term, term, {"dot": 2, "entries": 0 if entrywise else 2.5})
        dim = self.dims.square(term, "an inverse" if inverse else "a power")
        if inverse:
            self.assume("the inverses exist")
            term = Term("inverse", (term,), term.shape)
        result = term if count else t.identity(dim)
        for _ in range(count - 1):
            result = t.matmul(result, term)
        return result

    def root(self, term: Term) -> Term:
        """The positive definite square root."""
        self.dims.square(term, "a square root")
        if term.op == "variable" and term.data.structure == "diagonal":
            term.data.domain = "positive"
        elif term.op == "variable" and term.data.structure != "orthogonal":
            term.data.structure = "positive-definite"
        return Term("root", (term,), term.shape)

    def array(self, node: Node, what: str) -> Term:
        """Something that only makes sense of a vector or a matrix."""
        term = self(node)
        if term.is_scalar and not any(not inner.is_scalar for inner in term.walk()):
            if self.guessed:
                raise Misfit(f"{what} of a scalar")
            self.choices.penalty += 1
        return term

    def _norm(self, node: Node) -> Term:
        return norms.norm(self, node)

    def _postfix(self, node: Node) -> Term:
        inner = bare(node.args[0])
        if node.text == r"\%":
            return t.over(self(inner), t.number(100))
        if node.text == "!":
            return t.apply("factorial", calls.counted(self(inner)))
        entry = inner.kind == "symbol" and len(inner.args) == 2 and not (inner.bold or habits.block(inner))
        if entry and (node.text == r"\top" or self.context.primes_transpose or self.style.primes_transpose):
            if self.choices.choose(("entry of the transpose", inner.text), {True: 0, False: 0.25}):
                return self(inner._replace(args=inner.args[::-1]))
        if node.text == "'":
            return calculus.primed(self, node)
        if (
            inner.kind == "group"
            and len(inner.args) > 1
            and self.choices.choose(("list", inner), {True: 0, False: 0.5})
        ):
            return self(inner)  # (1, 2)^T is a column, and so is (1, 2)
        return t.transpose(self.array(inner, "the transpose"))

    def _subscript(self, node: Node) -> Term:
        return self.part(self(node.args[0]), [self.position(index) for index in node.args[1:]])

    def _group(self, node: Node) -> Term:
        if node.text == r"\langle" and len(node.args) == 2:
            are_numbers = any(n.kind == "power" and n.args[0] in node.walk() and not n.args[0].bold for n in self.nodes)
            if are_numbers and self.choices.choose("inner product of numbers", {False: 0, True: 1}):
                return self.dims.multiply(*map(self, node.args))
            left, right = (as_column(self.array(side, "an inner product")) for side in node.args)
            self.dims.match(left, right, "take the inner product of")
            return t.total(t.times(left, right)) if is_matrix(left) else self.dims.multiply(t.transpose(left), right)
        if len(node.args) != 1 or node.text == r"\langle":
            if node.text not in ("(", "[", r"\langle") or len(node.args) < 2:
                raise Unchecked(f"cannot read {latex(node)}")
            if self.choices.choose(("column", node), {True: 0, False: 0.5}):
                return self._matrix(Node("matrix", "", tuple(Node("group", "{", (entry,)) for entry in node.args)))
            return self._matrix(Node("matrix", "", (Node("group", "{", node.args),)))
        if node.text == "|" and (count := series.members(self, node)):
            return count
        term = self(node.args[0])
        if node.text == "|":
            if is_matrix(term):
                return calls.determinant(self, term)
            self.choices.penalty += 0 if term.is_scalar else 1
            return t.apply("abs", term) if term.is_scalar else t.power(t.total(t.power(term, 2)), "1/2")
        return t.apply(node.text[2:], term) if node.text in (r"\lfloor", r"\lceil") else term

    def _matrix(self, node: Node) -> Term:
        return arrays.matrix(self, node)

    def _relation(self, node: Node) -> Term:
        return conditions.relation(self, node)

    def _cases(self, node: Node) -> Term:
        return conditions.cases(self, node)

    def _function(self, node: Node) -> Term:
        return calls.function(self, node)

    def _call(self, node: Node) -> Term:
        return calls.call(self, node)

    def _big(self, node: Node) -> Term:
        return series.big(self, node)

    def _derivative(self, node: Node) -> Term:
        return calculus.derivative(self, node)

    def _at(self, node: Node) -> Term:
        return calculus.evaluated(self, node)


def is_zero(node: Node) -> bool:
    node = bare(node.args[0] if node.kind == "neg" or node.text == r"\top" else node)
    return node.kind == "number" and not node.text.strip("0.")
