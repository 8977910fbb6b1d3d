"""What earlier links have established: definitions, premises and constraints."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from derive.check.judge import support
from derive.check.judge.asides import REACH, Asides
from derive.check.judge.links import (
    Link,
    averaged,
    defines,
    is_literal,
    is_name,
    is_numeric,
    is_operation,
    is_primed_call,
    lists_its_entries,
    named,
    unknowns,
)
from derive.check.judge.piecewise import Piecewise
from derive.check.judge.unfolding import definitions_of
from derive.check.meaning.context import (
    PROBABILITY,
    Context,
    Definition,
    Place,
    head_name,
    is_moment_name,
    is_probability_call,
)
from derive.check.meaning.elaborate import is_zero
from derive.check.meaning.habits import MATRIX_SLACK, SCALE, SLACK, STRICT_SLACK, is_capital, letter
from derive.check.meaning.heads import diagonal
from derive.check.meaning.readings import Equation
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node, bare, free_names, is_reciprocal, number, symbol

KEPT = 10  # premises; so the time for a step does not grow with the file
KEPT_BOUNDS = 4
ORDERS = ("<", r"\le", ">", r"\ge")
LOEWNER = (r"\prec", r"\preceq", r"\succ", r"\succeq")

_INDICES = [Node("symbol", index) for index in (*"ijklmc", r"\ell")]


def is_variance(side: Node) -> bool:
    base = side.args[0] if side.kind == "power" and side.args[1] == number(2) else side
    if base.kind == "call" and base is not side:  # a plain \sigma(z) is the sigmoid
        return letter(base.args[0].text) == r"\sigma" and base.args[0] != symbol(r"\sigma") and is_name(base)
    return base is not side and base.kind == "symbol" and letter(base.text) in (r"\sigma", "s", "S")


def _is_case(link: Link) -> bool:
    """`i = j`; or, after "if", the same of letters that are less often indices."""
    if link.left in _INDICES and link.right in _INDICES:
        return True
    letters = {link.left, link.right} <= {*_INDICES, *map(symbol, "pqst")}
    return letters and link.relation in ("=", r"\ne") and bool(re.search(r"\b(if|when|for)\s*$", link.lead))


def is_property(head: Node, body: Node) -> bool:
    """`f(z) = f(z + c)` says something of f, but not what it is. Nor does `p_i = p_j` say what p is."""
    if head.kind == body.kind == "symbol" and head.text == body.text:
        return any(index.kind == "symbol" for index in head.args)
    if is_zero(body) and head.kind == "call" and not (is_probability_call(head) or is_moment_name(head)):
        return any(argument.kind == "symbol" for argument in head.args[1:])  # `f(x) = 0` is an equation in x
    calls = [node for node in body.walk() if node.kind == "call" and len(node.args) == len(head.args)]
    own = head.kind == "call" and head_name(head) != PROBABILITY and not is_moment_name(head)
    return own and any(call.args[0] == head.args[0] for call in calls)


def _can_be_put_in(side: Node) -> bool:
    """Whether a side that is more than a name can be replaced wherever it stands, as `\\log L` and `E[X]` can."""
    if side.kind == "neg" or side.text == r"\top":
        return is_name(bare(side.args[0])) or _can_be_put_in(bare(side.args[0]))
    if side.kind == "frac" and side.args[0] == number(1):
        return is_variance(bare(side.args[1]))
    if side.kind == "power" and side.args[0].kind == "symbol" and is_capital(side.args[0].text):
        return is_reciprocal(side) or is_variance(side)
    if is_variance(side):
        return True
    name = named(side) if side.text in ("log", "ln") else None
    return bool(averaged(side) or (name and (name.kind == "call" or name.text in (*"fLP", r"\mathcal{L}"))))


class Fact(NamedTuple):
    link: Link
    place: Place


@dataclass
class Memory:
    context: Context
    premises: list[Equation] = field(default_factory=list)  # of this passage, latest last
    assumed: list[Equation] = field(default_factory=list)  # by a comment, so they outlast the passage
    latest: Equation | None = None  # the last equation, if it was a premise or followed from one
    premised: set[str] = field(default_factory=set)  # the letters that the premises depend on
    bounded: set[str] = field(default_factory=set)  # the symbols in this passage's inequalities
    bounds: list[Equation] = field(default_factory=list)  # those inequalities: a > b is kept as a = b + gap
    facts: deque[Fact] = field(default_factory=lambda: deque(maxlen=KEPT))  # the last links that were not decided
    hypotheses: deque[Fact] = field(default_factory=lambda: deque(maxlen=KEPT))  # stated after "if" or the like
    before_slip: Definition | None = None  # what a chain's first side was, up to the latest refuted link
    sound: list[Equation] = field(default_factory=list)  # the premises that the latest refuted link was drawn from
    case: Link | None = None  # the last `i = j` or `i \ne j`
    serial: Iterator[int] = field(default_factory=count)  # tells the gaps apart
    after_tie: bool = False  # the last link equated the scores of two classes
    stated: Counter[str] = field(default_factory=Counter)  # how many links, not confirmed, have had each symbol
    unread: set[str] = field(default_factory=set)  # letters of which something was said that no trial can use
    places: dict[Equation, Place] = field(default_factory=dict)  # where each premise and bound was stated
    first_met: dict[str, Place] = field(default_factory=dict)  # by letter
    previous: Link | None = None  # the last link
    slipped: bool = False  # the last link was refuted
    after_case: bool = False  # the last link was one such as "for y = -1"
    asides: Asides = field(default_factory=Asides)
    piecewise: Piecewise = field(default_factory=Piecewise)

    @property
    def after_bound(self) -> bool:
        """Whether the last link was an inequality."""
        return self.previous is not None and self.previous.relation in ORDERS

    def pass_over(self, *trees: Node) -> None:
        self.unread |= set(map(letter, support.names(trees)))

    def new_passage(self) -> None:
        self.pass_over(*(side for premise in self.premises for side in premise))
        self.premises, self.latest, self.premised, self.bounded = [], None, set(), set()
        self.case, self.bounds, self.context.rounded = None, [], set()
        self.context.independent = set(self.context.always_independent)
        for premise in self.assumed:
            self.suppose(premise)

    def suppose(self, premise: Equation) -> None:
        if premise[0].kind == "norm" and is_zero(premise[1]):  # a search would only come close to this root
            premise = (bare(premise[0].args[0]), premise[1])
        self.pass_over(*(side for old in self.premises[: 1 - KEPT] for side in old))
        self.premises = [*self.premises[1 - KEPT :], premise]
        self.places[premise] = self.context.place
        self.premised |= set(map(letter, support.reach(premise, self.context)))

    def bound(self, left: Node, relation: str, right: Node) -> None:
        if relation not in (*ORDERS, *LOEWNER):
            return
        new = self.with_slack(left, relation, right)
        # A new bound on the same thing starts another case.
        others = [old for old in self.bounds if {old[0], old[1].args[0]} != {left, right}]
        self.bounds = [*others[1 - KEPT_BOUNDS :], new]
        self.places[new] = self.context.place

    def with_slack(self, left: Node, relation: str, right: Node) -> Equation:
        high, low = (left, right) if relation in (">", r"\ge", r"\succ", r"\succeq") else (right, left)
        if relation in LOEWNER:
            return high, Node("add", "", (low, symbol(f"{MATRIX_SLACK}_{{{next(self.serial)}}}")))
        free = free_names(left) | free_names(right)
        used = {index for side in (left, right) for n in side.walk() if n.kind == "symbol" for index in n.args}
        indices = tuple(sorted(index for index in used if index.text in free and not index.args))[:2]
        slack = symbol(f"{STRICT_SLACK if relation in '<>' else SLACK}_{{{next(self.serial)}}}", *indices)
        return high, Node("add", "", (low, slack))

    def note_slip(self, link: Link, premises: list[Equation]) -> None:
        if link.head and defines(link.head, link.left):
            self.before_slip = Definition(link.head, link.left, self.context.place, is_value=False)
        self.sound = premises

    def note_fact(self, link: Link) -> None:
        if link.relation == r"\ne" and is_zero(link.right):
            link = Link(filled(r"\|a\|^2" if link.left.bold else "a^2", a=link.left), ">", link.right)
        if link.relation in ("=", ":=", r"\equiv", *ORDERS) and not (link.is_arithmetic or _is_case(link)):
            self.facts.append(Fact(link, self.context.place))

    def meets_first(self, link: Link) -> bool:
        """Whether all its letters are new in this paragraph."""
        here, letters = self.context.place, {*map(letter, support.names((link.left, link.right)))} - {*"ijkeI"}
        return {self.first_met.setdefault(name, here) for name in letters} <= {here}

    def is_recent(self, premise: Equation) -> bool:
        return premise in self.places and self.context.place.paragraph - self.places[premise].paragraph <= 1

    def define(self, head: Node, body: Node, solved: bool = False) -> None:
        if head.kind == "neg":
            self.define(bare(head.args[0]), Node("neg", "", (Node("group", "(", (body,)),)), solved)
        elif head.text == r"\top":
            self.define(bare(head.args[0]), head._replace(args=(Node("group", "(", (body,)),)), solved)
        elif head.text in ("log", "ln") and is_name(inside := bare(head.args[0])) and not self.is_defined(inside):
            self.define(inside, Node("function", "exp", (body,)), solved)
            self.context.define(Definition(head, body, self.context.place, is_numeric(body), solved))
        elif is_reciprocal(head) and is_capital(head.args[0].text):
            self.define(head.args[0], head._replace(args=(Node("group", "(", (body,)), bare(head.args[1]))), solved)
        elif self.is_on_diagonal(head):
            self.define(*diagonal(head._replace(args=()), head.args[0], body), solved)
        elif head.kind == "frac":  # a precision
            self.define(bare(head.args[1]), head._replace(args=(number(1), body)), solved)
        elif is_variance(head):
            self.define(head.args[0], Node("function", "sqrt", (body,)), solved)
        elif not (
            (self.is_index(head) and body.kind != "big") or lists_its_entries(head, body) or is_property(head, body)
        ):
            self.context.define(Definition(head, body, self.context.place, is_numeric(body), solved))

    def take(self, link: Link, solved: bool = False) -> None:
        """Let later links use this one."""
        equation = (link.left, link.right)
        if _is_case(link):
            self.case = link
            self.restrict_last(link)
        elif is_numeric(link.right) and link.is_one_case and free_names(link.left) & {*"ijkn"}:
            self.pass_over(link.left)
        elif link.relation == r"\propto" and head_name(link.left) == PROBABILITY and defines(*equation):
            constant = symbol(f"{SCALE}_{{{next(self.serial)}}}")
            if not any(head_name(node) == PROBABILITY for node in link.right.walk()) and len(link.left.args) == 2:
                self.define(link.left, Node("row", "", (constant, Node("group", "(", (link.right,)))))
        elif link.relation not in ("=", ":=", "=:", r"\equiv", r"\approx"):
            if link.relation != r"\ne":
                self.bounded |= unknowns(link.left) | unknowns(link.right) | {head_name(link.left)}
            self.bound(link.left, link.relation, link.right)
        elif link.relation == r"\approx":
            if is_numeric(link.right) and defines(*equation):
                self.define(*equation)
        elif self.is_level_set(link) or self.names_inverse_blocks(link):
            self.suppose(equation)
        elif not solved and self.names_on_the_right(link):
            self.define(link.right, link.left)
        elif defines(*equation) and not (link.mark == "assume" and self.is_defined(link.left)):
            self.define(*equation, solved)
            if link.left.kind == "symbol" and link.left.args == (number(0),) and link.right == number(1):
                self.suppose(equation)  # a sum from 0 takes in x_0 = 1, though x_0 is not written in it
        elif self.gives_a_slope(link):
            self.define(*equation, solved)
            if link.left.kind == "derivative":  # the chain rule needs it of dL/da, which is no name
                self.suppose(equation)
        elif (
            not is_name(link.left)
            or link.mark
            or link.mentions("equation", "suppose", "satisf")
            or is_probability_call(link.left)
        ):
            if _can_be_put_in(link.left) and (named(link.left) or averaged(link.left)) not in set(link.right.walk()):
                self.define(*equation, solved)
            self.suppose(equation)
            self.assumed = [*self.assumed, *[equation] * (link.mark == "assume")][-support.MOST_PREMISES :]
        if link.relation == "=":
            self.latest = None if is_numeric(link.right) and is_name(link.left) else equation

    def retract(self, link: Link) -> None:
        """It held only in one case, which is now over."""
        sides = {link.left, link.right}
        if link.relation == "=" and any(d.body == link.right for d in definitions_of(link.left, self.context)):
            self.context.withdraw(link.left)
        self.premises = [premise for premise in self.premises if {*premise} != sides]
        self.bounds = [(high, low) for high, low in self.bounds if {high, low.args[0]} != sides]
        self.facts = deque((fact for fact in self.facts if fact.link.left != link.left), KEPT)
        self.latest = None

    def begin_case(self, hypothesis: Link) -> None:
        """After "for p = 2", the values that were found for p = 1 no longer hold."""
        facts = [fact.link for fact in self.facts]
        earlier = {old.right for old, _ in self.hypotheses if old.left == hypothesis.left} - {hypothesis.right}
        starts = [i for i, fact in enumerate(facts) if fact.left == hypothesis.left and fact.right in earlier]
        for fact in facts[starts[-1] :] if starts else ():
            if fact.left != hypothesis.left and is_name(fact.left) and is_numeric(fact.right):
                self.retract(fact)
        self.hypotheses.append(Fact(hypothesis, self.context.place))

    def end_cases(self) -> None:
        """After "in general" or "otherwise", what has just been supposed no longer holds."""
        context = self.context
        for link, place in self.hypotheses:
            if context.place.paragraph - place.paragraph <= REACH:
                self.retract(link)
                if link.relation in ORDERS and (declared := context.declarations.get((link.left.text, 0))):
                    if declared.place == place and not declared.firm:
                        context.declarations[link.left.text, 0] = replace(declared, domain=None)
        self.hypotheses.clear()
        self.asides.take_back(context)

    def note_rounded(self, link: Link) -> None:
        """A result that is rounded to two or more decimals may be so wherever it is used again."""
        worked_out = not is_literal(link.left) and (link.is_later or not is_name(link.left))
        if worked_out and is_literal(link.right) and not link.mark:
            self.context.rounded |= {node.text for node in link.right.walk() if re.search(r"\.\d\d", node.text)}

    def take_moment(self, moment: Node, value: Node) -> None:
        """A mean or a variance that is stated in words."""
        self.define(moment, value)
        self.latest = (moment, value)
        self.suppose(self.latest)

    def restrict_last(self, case: Link) -> None:
        """In "E[e_i e_j] = 0 for i \\ne j", the premise holds only in that case."""
        last = self.latest if self.premises[-1:] == [self.latest] else None
        if last and re.fullmatch(r"\W*(for|if|when\w*)( all| any)?\W*", case.lead):
            if {case.left.text, case.right.text} <= free_names(last[0]):
                mask = Node("function", "indicator", (Node("relation", case.relation, (case.left, case.right)),))
                left, right = (Node("row", "", (mask, Node("group", "(", (side,)))) for side in last)
                self.premises[-1] = (left, right)
                self.context.withdraw(last[0])
                self.restate_variances(last[0])

    def restate_variances(self, covariance: Node) -> None:
        """A variance that named its `\\sigma^2` becomes a premise, so that it and the covariance make one law."""
        for definition in list(self.context.definitions.get(r"\sigma", ())):
            variance = definition.body.args[0] if definition.body.text == "sqrt" else None
            if variance and averaged(variance) and head_name(variance) == head_name(covariance):
                self.context.withdraw(definition.head)
                self.premises.insert(-1, (variance, Node("power", "", (definition.head, number(2)))))

    def is_on_diagonal(self, entry: Node) -> bool:
        declared = self.context.declarations.get((entry.text, 0))
        repeated = len(entry.args) == 2 and entry.args[0] == entry.args[1] and entry.args[0].kind == "symbol"
        return bool(repeated and declared and declared.structure == "diagonal" and self.context.is_near(declared))

    def is_index(self, node: Node) -> bool:
        declared = self.context.declarations.get((node.text, 0))
        return node in _INDICES[:3] and not (declared and declared.sizes)

    def is_defined(self, name: Node) -> bool:
        return bool(self.context.definitions.get(head_name(name)))

    def gives_a_slope(self, link: Link) -> bool:
        """`f'(x) = 2x` holds for every x, if the notes have not said what f is."""
        left = link.left
        is_slope = left.kind == "derivative" or is_primed_call(left)
        if not is_slope or len(left.args) != 2 or not named(left.args[0]) or self.is_defined(left):
            return False
        varies = left.args[1].kind == "symbol" and left.args[1] in link.right.walk()
        return varies and not (is_operation(link.right) or link.mark)

    def is_level_set(self, link: Link) -> bool:
        """`y(x_1) = 0` says where x_1 lies, if the notes have said what y is."""
        if link.left.kind != "call" or is_probability_call(link.left) or not is_numeric(link.right):
            return False
        formulas = [d for d in definitions_of(link.left, self.context) if not (d.is_value or averaged(d.head))]
        return bool(unknowns(link.left)) and any(d.place.passage == self.context.place.passage for d in formulas)

    def names_inverse_blocks(self, link: Link) -> bool:
        """`\\Sigma^{-1} = [...]`, after the blocks of `\\Sigma` itself."""
        known = definitions_of(link.left.args[0], self.context) if is_reciprocal(link.left) else []
        return link.right.kind == "matrix" and any(d.body.kind == "matrix" for d in known[:1])

    def names_on_the_right(self, link: Link) -> bool:
        """As in `\\sum_i r_{ik} = N_k`."""
        if is_variance(link.right) and averaged(link.left) and not link.mark:
            return not definitions_of(link.right.args[0], self.context)
        if not defines(link.right, link.left) or link.relation == "=:":
            return link.relation == "=:" and is_name(link.right)
        if letter(link.right.text) in ("I", r"\mathbb{I}"):  # X^T X = I says something of X
            return False
        unshared = free_names(link.left) - free_names(link.right)
        if (averaged(link.left) and unshared & {*"ij"}) or link.mentions("same for"):  # one value for all
            return False
        declared = (link.right.text, len(link.right.args)) in self.context.declarations
        plain = link.right.kind == "symbol" and not declared and not is_name(link.left) and not link.mark
        return not definitions_of(link.right, self.context) and (link.is_later or plain)

    def is_fresh_definition(self, link: Link) -> bool:
        """A first link that names something about which nothing is known, so that there is nothing to test."""
        if link.is_later or not defines(link.left, link.right):
            return False
        name, earlier = head_name(link.left), definitions_of(link.left, self.context)
        if self.after_case and earlier and name != PROBABILITY:
            if not {*map(letter, free_names(earlier[0].body))} & {"y", "t"}:  # that was for the other label
                return True
        heads = {definition.head for definition in earlier}
        if link.left.bold and heads == {link.left._replace(bold=False)} and link.relation == "=" and not link.left.args:
            is_solved_for = letter(name) in self.premised and "*" in name
            return not (is_solved_for or lists_its_entries(link.left, link.right))  # all the predictions, after one
        if link.relation in ORDERS and name in self.bounded:
            return False
        if link.left.kind == "call" and (name in (PROBABILITY, r"\sigma", r"\sigma^{-1}", "N", r"\mathcal{N}", r"\pi")):
            return False
        declared = self.context.declarations.get((name, len(link.left.args)))
        known = self.is_defined(link.left) or letter(name) in self.premised or (declared and declared.role)
        return not known and name not in support.reach((link.right, link.right), self.context)
