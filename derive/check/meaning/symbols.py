"""One reading of a link: the choices that it makes, and the tensors and indices that its symbols stand for."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from derive.check.meaning import habits
from derive.check.meaning import terms as t
from derive.check.meaning.context import Context, Declaration, Definition
from derive.check.meaning.declarations import key
from derive.check.meaning.outline import Outline
from derive.check.meaning.shapes import Dims, size_name
from derive.check.meaning.terms import ONE, Dim, Index, Misfit, Tensor, Term, TooManyIndices
from derive.check.syntax.tree import Node

_FAR = 6  # paragraphs, after which a letter may have become a scalar if nothing else fits


@dataclass
class Choices:
    """Follows the choices that are fixed, takes the cheapest option elsewhere, and records what else there was."""

    fixed: Mapping[Hashable, Any]
    made: dict[Hashable, Any] = field(default_factory=dict)
    costs: dict[Hashable, Mapping[Any, float]] = field(default_factory=dict)
    penalty: float = 0
    liberties: dict[str, float] = field(default_factory=dict)

    def choose[Option](self, question: Hashable, costs: Mapping[Option, float]) -> Option:
        if question not in self.made:
            taken = self.fixed.get(question)
            self.made[question] = (
                taken if question in self.fixed and taken in costs else min(costs, key=costs.__getitem__)
            )
            self.costs[question] = costs
        chosen: Option = self.made[question]
        return chosen

    def loosely(self, liberty: str, cost: float) -> None:
        """An author who takes a liberty once is likely to take it throughout, so it is paid for once."""
        self.liberties[liberty] = max(cost, self.liberties.get(liberty, 0))

    @property
    def cost(self) -> float:
        paid = self.penalty + sum(self.liberties.values())
        return paid + sum(self.costs[question][option] for question, option in self.made.items())


@dataclass(frozen=True)
class Setting:
    """What a link is read with."""

    context: Context
    definitions: tuple[Definition, ...] = ()
    excuses: frozenset[str] = frozenset()  # unstated assumptions to make, named as in `context.cues`
    rigid: bool = True
    sealed: bool = False  # means, derivatives and the like are unknowns
    like: Mapping[Hashable, Any] | None = None  # the choices of another reading, to keep to


class Symbols:
    def __init__(self, setting: Setting, choices: Choices, outline: Outline) -> None:
        self.setting, self.context, self.choices, self.outline = setting, setting.context, choices, outline
        self.sides, self.nodes, self.style = outline.sides, outline.nodes, outline.style
        self.uses, self.sizes, self.index_letters = outline.uses, outline.sizes, outline.index_letters
        self.dims = Dims(setting.rigid)
        self.tensors: dict[tuple[str, int], Tensor] = {}
        self.free: dict[str, Index] = {}
        self.described: dict[str, tuple[Tensor, int]] = {}  # by the symbol as it is shown, with its count of indices
        self.literals: list[tuple[Dim, int]] = []
        self.identities: list[Dim] = []  # the size of each I, and of each vector of ones
        self.assumed: list[str] = []
        self.guessed = False  # some symbol's shape comes from habit, not from a declaration
        self.gaps = set(outline.gaps)

    def declaration(self, node: Node) -> Declaration | None:
        """What is declared of the symbol itself or, for `x_i`, of the whole `x` whose entry it is."""
        declarations = self.context.declarations
        if own := declarations.get(key(node, alone=True)) or declarations.get(key(node)):
            return own
        for fewer in range(len(node.args) - 1, -1, -1):
            whole, extra = declarations.get((node.text, fewer)), len(node.args) - fewer
            if fewer and (node.text, fewer) in self.context.members and node.args[0].kind != "number":
                if (node.text, 0) in self.context.declarations or self.context.definitions.get(node.text):
                    continue  # K_{ij} is an entry of K, though K_1 and K_2 are matrices too
            if whole and whole.sizes is None:
                return whole
            if whole and not whole.firm and habits.is_capital(node.text) and node.args == (Node("number", "0"),):
                return None  # A_0 is another matrix, and no row of A
            if whole and whole.sizes and extra <= len(whole.sizes) and (not node.bold or self.is_bold_part(node)):
                marked = (node.text, len(node.args)) in self.style.operands
                if extra < len(whole.sizes) or not (marked or (self.style.linear and not whole.firm)):
                    ranges = (*(whole.ranges or [""] * fewer), *whole.sizes[:extra])
                    return replace(whole, sizes=whole.sizes[extra:], ranges=ranges)
                if not whole.firm:  # x_i is then one of several vectors like x, or an entry of it
                    return replace(whole, sizes=None)
        return None

    def is_bold_part(self, node: Node) -> bool:
        """A bold `x_i` is usually a vector of its own, but some authors keep the bold for an entry of x."""
        if (node.text, len(node.args)) in self.style.operands:
            return False
        entry = len(node.args) > 1
        return self.choices.choose(("bold part", node.text), {entry: 0, not entry: 0.25})

    def is_row(self, vector: Node, declared: Declaration | None) -> bool:
        if declared and declared.is_row and self.context.is_near(declared):
            return self.choices.choose(("row", vector.text), {True: 0, False: 1.5})
        if len(vector.args) != 1 or not habits.is_capital(vector.text):
            return False
        if vector.text != "X" and (vector.text, 2) in self.uses:  # a row of a matrix may be kept as one
            return self.choices.choose(("row", vector.text), {False: 0, True: 0.5})
        return self.style.rows and vector.text == "X" and not declared

    def rank(self, node: Node, declared: Declaration | None) -> int:
        costs = habits.ranks(node, self.style)
        if node.bold and node.args and (node.text, len(node.args)) not in self.style.operands:
            costs[0] = 0.5 if any((node.text, fewer) in self.uses for fewer in range(len(node.args))) else 2
        if not node.bold and node.args and (node.text, len(node.args)) in self.outline.bold:
            costs = {**costs, 0: min(costs[0], 0.5)}  # an entry of its bold twin, or the bold was forgotten
        if not (node.bold or self.setting.rigid or (node.text, len(node.args)) in self.style.operands):
            if not declared or self.context.place.paragraph - declared.place.paragraph > _FAR:
                costs, declared = {**costs, 0: min(costs[0], 1)}, declared if declared and declared.firm else None
        if declared and declared.sizes is not None:
            stated = len(declared.sizes)
            if declared.firm:
                return stated
            if self.style.plain or (node.text in self.outline.in_both_weights and not node.bold):
                costs = {**costs, 0: 0, stated: 0.25 if stated else 0}  # the words may be about another symbol
            elif self.context.is_near(declared):
                costs = {rank: 0 if rank == stated else habits.LAST_RESORT for rank in costs}
            elif costs[stated] < habits.LAST_RESORT or (stated == 2 and self.style.capitals > 1):
                costs = {
                    **{rank: cost + 0.25 for rank, cost in costs.items()},
                    stated: 0 if self.style.linear or stated == 2 else 0.5,
                }
        self.guessed = self.guessed or not (declared and self.context.is_near(declared))
        return self.choices.choose(
            ("rank", node.text, node.bold, len(node.args), node.args[:1] == (Node("number", "0"),)), costs
        )

    def tensor(self, node: Node) -> Tensor:
        declared = self.declaration(node)
        rank, count = self.rank(node, declared), len(node.args)
        name = node.text
        if count and rank and (key(node, alone=True) in self.context.declarations or habits.block(node)):
            name = key(node, alone=True)[0]  # W_1 and W_2 may differ in shape
        if (
            rank + count == 2
            and count
            and (name.upper(), 0) in self.uses
            and len(name) == 1
            and (
                self.rank(
                    Node("symbol", name.upper(), bold=self.style.bold), self.declaration(Node("symbol", name.upper()))
                )
                == 2
            )
        ):
            name = name.upper()  # the examples x_i are the rows of X
        if (name, rank, count) == ("y", 0, 1) and ("Y", 0) in self.uses and ("y", 0) not in self.uses:
            whole = Node("symbol", "Y", bold=self.style.bold)
            name = "Y" if self.style.linear and self.rank(whole, self.declaration(whole)) == 1 else name
        if declared and (declared.sizes is not None and len(declared.sizes) != rank):
            declared = None
        sizes = declared.sizes if declared and declared.sizes is not None else ("",) * rank
        ranges = declared.ranges if declared and len(declared.ranges) == count else ("",) * count
        if rank == 2 and not any(sizes) and re.fullmatch(r"W\^\{\((\d|L)\)\}", name) and not count:
            sizes = (
                ("1", "") if self.choices.choose(("one row", name), {False: 0, True: 0.5}) else sizes
            )  # the last layer
        if declared and not self.context.is_near(declared):
            sizes, ranges = ("",) * rank, ("",) * count
        if (name, rank + count) not in self.tensors:
            axes = tuple(map(self.dims.of, (*ranges, *sizes)))
            off_diagonal = len(set(habits.block(node) or ())) == 2 and not (declared and declared.firm)
            new = Tensor(name, axes, off_diagonal=True) if off_diagonal and rank else None
            self.tensors[name, rank + count] = new or self.new_tensor(name, axes, rank, declared)
        tensor = self.tensors[name, rank + count]
        for axis, size in zip(tensor.axes, (*ranges, *sizes), strict=True):
            self.dims.merge(axis, self.dims.of(size), gently=True)
        if not tensor.is_slack:
            self.described.setdefault(node.text + "_i" * bool(count), (tensor, count))
        return tensor

    def new_tensor(self, name: str, axes: tuple[Dim, ...], rank: int, declared: Declaration | None) -> Tensor:
        tensor = Tensor(name, axes, habits.domain(name, rank, self.context))
        tensor.is_slack = habits.is_slack(name)
        if name == r"\lambda" and self.outline.has_constraint:  # its multiplier may have either sign
            tensor.domain = "real"
        if declared and (self.context.is_near(declared) or declared.domain != "real"):
            tensor.domain, tensor.structure = declared.domain or tensor.domain, declared.structure
            tensor.is_closed = bool(declared.is_closed)
        if name in self.outline.shares and not (rank or (declared and declared.firm)):  # as in (1 - \epsilon)^n
            tensor.domain = "probability"
        singular_values = {("U", 0), ("V", 0)} <= self.uses
        covariance = habits.letter(name) in (r"\Sigma", habits.MATRIX_SLACK)
        covariance = covariance or bool(re.search(r"[KSCa]_\{?(\w),?\1\}?$", name))
        if rank == 2 and not (declared and declared.firm) and covariance and not singular_values:
            tensor.structure = tensor.structure or "positive-definite"
        if tensor.structure in ("symmetric", "positive-definite", "diagonal"):
            if len(axes) < 2:
                tensor.structure = ""
            elif not self.dims.merge(axes[-2], axes[-1]) and tensor.structure != "diagonal":  # a full SVD's is oblong
                raise Misfit(f"{name} is {tensor.structure}, so it must be square")
        if tensor.structure == "orthogonal" and len(axes) > 1:
            self.dims.merge(axes[-2], axes[-1], gently=True)
        return tensor

    def assume(self, note: str) -> None:
        if note not in self.assumed:
            self.assumed.append(note)

    def index(self, name: str) -> Term:
        if self.setting.sealed and name in self.outline.steps:
            return Term("variable", data=self.tensors.setdefault((name, 0), Tensor(name, domain="count")))
        return t.at(self.free.setdefault(name, Index(name, Dim())))

    def align(self, position: Term, axis: Dim) -> None:
        """An index runs along the axis that it indexes."""
        if axis is ONE:
            return
        if position.op == "index":
            self.dims.merge(position.data.dim, axis, gently=True)
        elif position.op == "size":
            self.dims.merge(position.data, axis, gently=True)
        elif position.op == "number":
            self.literals.append((axis, int(position.data)))

    def part(self, term: Term, positions: list[Term]) -> Term:
        """An entry of a vector or a matrix; with one index, a matrix's row."""
        if not positions:
            return term
        rows, columns = term.shape
        axes = [axis for axis in term.shape if axis is not ONE]
        if len(positions) > len(axes):
            raise TooManyIndices("there are more indices than the symbol has axes")
        for position, axis in zip(positions, axes, strict=False):
            self.align(position, axis)
        if len(positions) < len(axes):
            j = Index("j", columns)
            return t.build(Term("entry", (term, positions[0], t.at(j))), j, Index("", ONE))
        one = [t.number(1)]
        return Term("entry", (term, *(one * (rows is ONE) + positions + one * (columns is ONE))))

    def settle_sizes(self, terms: list[Term]) -> None:
        """`w^T x = w_1 x_1 + w_2 x_2` shows that there are two entries, and `\\frac{1}{n} \\sum_i` that there are n."""
        inside = [inner for term in terms for inner in term.walk()]
        whole = {dim.root for term in inside for dim in term.shape}
        whole |= {term.data.dim.root for term in inside if term.op in ("sum", "product") and len(term.args) == 1}
        for dim in list(dict.fromkeys(axis.root for axis, _ in self.literals)):
            used = {position for axis, position in self.literals if axis.root is dim}
            firm = dim.name and any(d.firm and dim.name in (d.sizes or ()) for d in self.context.declarations.values())
            if (
                (
                    dim in whole
                    and dim.size is None
                    and not firm
                    and len(used) > 1
                    and used >= set(range(1, max(used) + 1))
                )
                and max(used) <= 12
                and self.choices.choose(("written out", max(used)), {True: 0, False: 0.5})
            ):
                dim.size = max(used)
            if dim.size and used == set(range(dim.size)) and dim.start and not firm:  # (w_0, w_1) has two entries
                dim.size -= self.choices.choose("counted from zero", {True: 0, False: 0.25})
            costs = {False: 0.25, True: 0} if dim.size == len(used) - 1 else {False: 0, True: 0.25}
            if dim in whole and 0 in used and not firm and self.choices.choose("from zero", costs):
                dim.start = 0
        axes = [axis.root for tensor in self.tensors.values() for axis in tensor.axes[-2:]]
        for dim in (dim for dim in self.identities if axes and dim.root not in axes):  # as in tr(I)
            self.dims.merge(
                dim, axes[self.choices.choose("identity", dict.fromkeys(range(len(axes))[::-1], 0))], gently=True
            )
        self.name_sizes(inside)

    def narrow_indices(self, terms: list[Term]) -> None:
        """Where an index only says which example is meant, a premise need hold for just that one."""
        inside = [inner for term in terms for inner in term.walk()]
        spanned = [dim.root for term in inside for dim in term.shape] + [axis.root for axis, _ in self.literals]
        spanned += [term.data.root for term in inside if term.op == "size"]
        spanned += [index.dim.root for index in {term.data for term in inside if term.op == "index"}]
        operands = (arg for term in inside if term.op in ("add", "times", "power") for arg in term.args)
        computed = any(arg.op == "index" for arg in operands)
        for dim in (index.dim.root for index in self.free.values()):
            if (
                spanned.count(dim) == 1
                and dim.size is None
                and not computed
                and not any(term.op == "probability" for term in inside)
            ):
                dim.size = dim.start

    def name_sizes(self, inside: list[Term]) -> None:
        summed = [term.data.dim for term in inside if term.op in ("sum", "product")]
        axes = [axis for tensor in self.tensors.values() for axis in tensor.axes]
        unnamed = [dim for dim in dict.fromkeys(d.root for d in (*summed, *axes)) if not dim.name and dim.size is None]
        for name, dim in list(self.dims.named.items()):
            if unnamed and not any(dim.root is other.root for other in (*summed, *axes)):
                usual = len(unnamed) - 1 if name in ("d", "D", "p") else 0
                costs = {
                    i: 0 if i == usual else 0.25 if summed and not self.style.linear else 1 for i in range(len(unnamed))
                }
                guess = self.choices.choose(("size", name), costs)
                self.dims.merge(dim, unnamed.pop(guess))
                self.guessed = True
        for dim, name in zip(unnamed, (c for c in "ndmkpq" if c not in self.dims.named), strict=False):
            dim.name = name

    def description(self) -> dict[str, str]:
        """Each symbol's type, in the words of a `let` comment."""
        described = {}
        for name, (tensor, count) in self.described.items():
            sizes = [size_name(axis) for axis in tensor.axes[count:]]
            shape = ("", "vector ", "matrix ")[len(sizes)] + " x ".join(sizes)
            domain = tensor.domain if tensor.domain != "real" or not sizes else ""
            described[name] = " ".join(filter(None, (shape, domain, tensor.structure, "random" * bool(tensor.group))))
        return described
