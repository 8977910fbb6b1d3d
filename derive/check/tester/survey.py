"""What a link contains, found once before any point is tried."""

from collections.abc import Sequence
from typing import Any

from derive.check.meaning.terms import ONE, Dim, Index, Tensor, Term
from derive.check.tester.scalars import Number, is_whole
from derive.check.verdicts import Unchecked

MAX_SIZE = 12
MAX_TERMS = 10_000
MAX_WORK, QUICK_WORK = 200_000, 25_000
CHANCE = "chance"  # what a term depends on if it is random
_KINKS = ("max", "min", "largest", "compare", "cases", "abs", "sign", "floor", "ceil")
_RATIONAL = {"number", "size", "index", "variable", "named", "add", "times", "power", "matmul", "transpose", "inverse"}
_RATIONAL |= {
    "blocks",
    "det",
    "entry",
    "build",
    "stack",
    "sum",
    "product",
    "compare",
    "derivative",
    "expectation",
    "probability",
}


class Survey:
    def __init__(self, sides: Sequence[Term], premises: Sequence[tuple[Term, Term]]) -> None:
        self.free: dict[Term, tuple[Index, ...]] = {}  # children come before their parents
        self.reads: dict[Term, frozenset[Any]] = {}
        self.tensors: dict[Tensor, None] = {}
        self.least: dict[Dim, int] = {}  # every dimension, with the largest literal index along it
        self.events: dict[str, Dim] = {}
        self.joint = Tensor("P", domain="positive")  # weights of the joint table of the events
        self.gaussians: dict[Tensor, bool] = {}  # whether each is drawn as one
        self.is_of_a_bound = False  # the link is an inequality
        self.work = 0
        self.drift: Number = 0  # how far a limit still moved, as a share of its size
        self.unmet = 0  # points at which the premises could not be met
        for term in (*sides, *(side for premise in premises for side in premise)):
            self.visit(term)
            for index in self.free[term]:
                self._note(index.dim)
        self.ops = {term.data if term.op == "apply" else term.op for term in self.free}
        self.infinite = any(term.op == "limit" or term.data == "infinity" for term in self.free)
        self.literals: list[Number] = sorted({abs(term.data) for term in self.free if term.op == "number"})
        self.fixed = {dim: dim.size for dim in self.least if dim.size is not None}
        for premise in premises:
            for a, b in (premise, premise[::-1]):
                if a.op == "size" and b.op == "number" and is_whole(b.data) and b.data >= a.data.root.start:
                    self.fixed.setdefault(a.data.root, int(b.data))
        self._stand_in()
        self.unbound = tuple(dict.fromkeys(index for side in sides for index in self.free[side]))
        self.sized = [dim for dim in self.least if dim not in self.fixed]
        self.exact = not (self.tensors or self.events or self.sized or self.unbound or "opaque" in self.ops)

    @property
    def is_rational(self) -> bool:
        return "exp" not in self.ops and self.is_defined_everywhere

    @property
    def is_defined_everywhere(self) -> bool:
        """But for a denominator of 0."""
        powers = (term.args[1] for term in self.free if term.op == "power")
        return self.ops <= _RATIONAL | {"exp"} and all(p.op == "number" and is_whole(p.data) for p in powers)

    @property
    def has_kinks(self) -> bool:
        """An indicator of two equal indices is no kink in the unknowns."""
        return any(self.reads[term] and (term.data if term.op == "apply" else term.op) in _KINKS for term in self.free)

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise Unchecked(f"testing it takes more than {MAX_WORK:,} operations")

    def _note(self, dim: Dim, position: Term | None = None) -> None:
        for part in dim.root.parts:
            self._note(part)
        if dim is not ONE and not dim.root.parts:
            literal = position.data if position is not None and position.op == "number" else 0
            self.least[dim.root] = max(self.least.get(dim.root, 0), int(literal) if literal <= MAX_SIZE else 0)

    def visit(self, term: Term) -> None:
        if term in self.free:
            return
        op, data, inner = term.op, term.data, term.args
        reads: set[Any] = set()
        if op == "variable":
            inner += tuple(moment for moment in (data.mean, data.variance) if moment is not None)
            self.tensors[data] = None
            for dim, position in zip(data.axes, (*term.args, *[None] * len(data.axes)), strict=False):
                self._note(dim, position)
        free: list[Index] = [data] if op == "index" else []
        bound = data if op == "build" else (data,) if op in ("sum", "product", "largest") else ()
        for place, arg in enumerate(inner):
            self.visit(arg)
            reads |= self.reads[arg]
            free += [index for index in self.free[arg] if place or index not in bound]
        if op in ("variable", "named"):
            reads |= {data, CHANCE} if data.group else {data}
        elif op == "expectation":
            reads = reads | {CHANCE} if data else reads - {CHANCE}
        elif op == "size":
            self._note(data)
        elif op == "entry":
            for dim, position in zip(inner[0].shape, inner[1:], strict=True):
                self._note(dim, position)
        elif op == "probability":
            for name, value in zip(data, inner, strict=True):
                self._event(name, value)
        elif bound and op != "build":
            self._range(term)
        for dim in term.shape:
            self._note(dim)
        self.free[term], self.reads[term] = tuple(dict.fromkeys(free)), frozenset(reads)

    def _range(self, term: Term) -> None:
        if len(term.args) == 1:
            self._note(term.data.dim)
            return
        _, low, high = term.args
        ends = [low] if term.op == "sum" and term.is_scalar and high.data == "infinity" else [low, high]
        if any(inner.op == "constant" and inner.data == "infinity" for end in ends for inner in end.walk()):
            raise Unchecked("cannot work with this infinite range")
        if high.data == "infinity" and not self._may_converge(term):
            raise Unchecked("cannot work with an infinite sum of unknown terms")
        if high.op == "size":
            self._note(high.data, low)
        if low.op == "size":
            self._note(low.data)

    def _may_converge(self, series: Term) -> bool:
        """The entries of an unknown sequence do not fall, so something else must depend on the index."""
        varying = [term for term in series.args[0].walk() if series.data in self.free[term]]
        has_unknowns = any(term.op == "variable" for term in varying)
        return not has_unknowns or any(term.op in ("power", "apply", "repeated") for term in varying)

    def _event(self, name: str, value: Term) -> None:
        known = self.events.get(name)
        if value.op == "index" and (known is None or known not in self.least):
            self.events[name] = value.data.dim.root
            self._note(value.data.dim)
        elif known is None or known not in self.least:
            last = int(value.data) if value.op == "number" and value.data <= MAX_SIZE else 2
            self.events[name] = Dim(size=max(last, (known and known.size) or 2))

    def _stand_in(self) -> None:
        """Let a long axis be short, unless something in the link may be counting its length."""
        for dim, size in list(self.fixed.items()):
            if size <= MAX_SIZE:
                continue
            shaped = [term for term in self.free if dim in (term.shape[0].root, term.shape[1].root)]
            if not shaped or any(term.op == "stack" for term in shaped):
                continue
            counted = any(term.op == "size" and term.data.root is dim for term in self.free)
            if counted or any(max(x.numerator, x.denominator) > MAX_SIZE for x in self.literals):
                raise Unchecked(f"a size of {size}, where the limit is {MAX_SIZE}")
            del self.fixed[dim]
