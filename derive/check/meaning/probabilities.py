"""Probabilities: entries of one joint table where the variables are discrete, or else unknown densities."""

import re

from derive.check.meaning import calls, habits, unknowns, variational
from derive.check.meaning import terms as t
from derive.check.meaning.chance import has_moment, is_outcome
from derive.check.meaning.context import is_probability, is_probability_call
from derive.check.meaning.gaps import unclear
from derive.check.meaning.heads import is_model_parameter, opposite
from derive.check.meaning.terms import Dim, Tensor, Term
from derive.check.syntax.tree import DOTS, Node, bare, free_names, latex, symbol, without_bar
from derive.check.verdicts import Unchecked
lazy from derive.check.meaning.elaborate import Elaborator

Event = list[tuple[str, Term]]  # variables, each with its value
_OTHERWISE = {">": r"\le", r"\ge": "<"}


def _parameters(side: Node) -> set[str]:
    """The letters that follow a semicolon."""
    return {habits.letter(name) for node in side.walk() if node[:2] == ("given", ";") for name in free_names(node)}


class Probabilities:
    def __init__(self, e: Elaborator) -> None:
        self.e = e
        self.ranges: dict[str, Dim] = {}  # of each variable
        self.outcomes: dict[str, list[Node]] = {}  # the values that are named

    def _discrete(self, variable: str, value: Node) -> Term:
        e = self.e
        dim = self.ranges.setdefault(variable, Dim())
        if value.kind in ("symbol", "postfix") and not value.text.startswith(r"\text"):
            counted = value.args[0] if value.kind == "symbol" and len(value.args) == 1 else value  # the kth value, y_k
            term = e.scope.get(value._replace(bold=False)) or e.scope.get(counted) or e.index(latex(value))
            if term.op != "index":
                raise Unchecked(f"cannot work with the probability of {latex(value)}")
            e.dims.merge(term.data.dim, dim)
            return term
        known = self.outcomes.setdefault(variable, [])
        known += [value] * (value not in known)
        if len(known) > 2:
            raise Unchecked(f"cannot work with more than two named values of {variable}")
        dim.root.size = 2
        return t.number(known.index(value) + 1)

    def _event(self, node: Node) -> Event:
        node = bare(without_bar(node))
        if node.text == r"\cap" or (node.kind == "row" and len(set(node.args)) == len(node.args)):  # HH is two tosses
            return [pair for part in node.args for pair in self._event(part)]
        if node.kind == "relation" and node.text == "=" and node.args[0].kind == "symbol":
            return [(latex(node.args[0]).lower(), self._discrete(latex(node.args[0]).lower(), node.args[1]))]
        if node.text == "'" and node.args[0].text in [*"ABEF"]:
            return self._event(Node("function", "not", node.args))
        if node.text == "'" and node.args[0].kind == "symbol":  # another value of the same variable
            variable = latex(node.args[0]._replace(bold=False)).lower()
            return [(variable, self._discrete(variable, node))]
        opposite = (
            node.text == "not"
            or bool(re.fullmatch(r"\\bar .*|[A-H]\^\{-\}", node.text))
            or (node.kind == "power" and latex(node.args[1]) in "cC")
        )
        event = node.args[0] if node.kind != "symbol" and opposite else node
        if event.kind != "symbol":
            raise Unchecked(f"cannot work with the probability of {latex(node)}")
        name = event.text.removeprefix(r"\bar ").removesuffix("^{-}" * opposite)
        if len(event.args) == 1 and habits.letter(name) in ("C", "A", "B", "H", "c", r"\mathcal{C}", r"\omega"):
            return [(name, self._discrete(name, event.args[0]))]  # the class C_k
        summed = any(inner.kind == "range" and inner.args[0] == event for inner in self.e.nodes)
        capital = name in "ABCDEFH" or (name in "GIMRSTUVW" and not summed)
        is_negated = Node("function", "not", (event,)) in self.e.nodes
        is_event = name.startswith(r"\text") or opposite or is_negated or (capital and not event.args)
        variable = latex(event._replace(text=name, bold=False)).lower()
        return [(variable, self._discrete(variable, Node("number", str(int(opposite))) if is_event else event))]

    def _joint(self, nodes: list[Node]) -> Term:
        for i, node in enumerate(nodes):
            if node.text == r"\cup":  # inclusion and exclusion
                others, (a, b) = nodes[:i] + nodes[i + 1 :], node.args
                both = self._joint([*others, a, b])
                return t.minus(t.add(self._joint([*others, a]), self._joint([*others, b])), both)
        parts = [part for node in nodes for part in (node.args if node.text == r"\cap" else [node])]
        if len(parts) == len(set(parts)) > 1 and {part.text for part in parts} <= self.e.context.independent:
            return t.times(*(self._joint([part]) for part in parts))
        event = sorted((pair for node in nodes for pair in self._event(node)), key=lambda pair: pair[0])
        return Term("probability", tuple(value for _, value in event), data=tuple(name for name, _ in event))

    def is_discrete(self) -> bool:
        """Probabilities obey their rules only if nothing is summed, indexed or computed with inside them."""
        # What is defined as a probability, as a prior or a class's density may be, is one.
        named = [n for n in self.e.nodes if any(is_probability_call(d.body) for d, _ in self.e.outline.instances(n))]
        named += [n for n in self.e.nodes if variational.is_variational(self.e, n)]
        calls_ = [n for n in self.e.nodes if n.kind == "call" and is_probability(n.args[0].text) and n not in named]
        inside = [inner for call in calls_ for argument in call.args[1:] for inner in argument.walk()]
        computed = [n for side in self.e.sides for n in _beside(side, calls_ + named)]
        names = {n.text for n in inside if n.kind == "symbol"}
        # The y_k of P(Y = y_k) is one of the values of Y, and no example.
        values = {id(n.args[1]) for n in inside if is_outcome(n) and not n.args[0].args}
        indexed = [n for n in inside if n.kind == "symbol" and any(i.kind != "number" for i in n.args)]
        is_summed = {n.text for n in self.e.nodes if n.kind == "big"} == {r"\sum"}
        running = any(n.text in "xyzt" and not (is_summed and id(n) in values) for n in indexed)
        plain = not any(
            n.kind in ("dots", "add", "call", "frac", "big") or n.text in ("<", ">", r"\le", r"\ge") for n in inside
        )
        compared = any(n.text in ("argmin", "argmax") for n in self.e.nodes)
        densities = any(n.kind == "call" and calls.is_density(self.e, n.args[0]) for n in self.e.nodes)
        plain = plain and not densities and not any(call.args[0].args for call in calls_)
        return plain and not (running or compared) and not any(n.text in names for n in computed)

    def _is_implicit(self, argument: Node) -> bool:
        """Whether it is a parameter that stays the same throughout, so that it need not be listed."""
        if not (argument.text == ";" or ("parameters" in self.e.setting.excuses and is_model_parameter(argument))):
            return False
        if habits.are_apart(*map(_parameters, self.e.sides[:2])):
            return False
        own = {node for node in argument.walk() if node.kind == "symbol"}
        letters = {habits.letter(node.text) for node in own}
        listed = [n for given in self.e.nodes if given.kind == "given" for n in given.walk() if n.kind == "symbol"]
        every = [n for n in self.e.nodes if n.kind == "symbol" and habits.letter(n.text) in letters]
        varied = any(n.kind == "derivative" or n.text in ("argmin", "argmax") for n in self.e.nodes)
        return (
            not varied
            and len({n.text for n in every}) == len(letters)
            and len(every) == sum(n in every for n in listed)
        )

    def _two_classes(self, event: Node) -> bool:
        """Whether 1 and one of 0 and -1 are all the values that the event's variable is given."""
        values = {latex(n.args[1]) for n in self.e.nodes if is_outcome(n) and n.args[0] == event.args[0]}
        return values in ({"0", "1"}, {"-1", "1"})

    def _density(self, family: Node, variables: list[Node]) -> Term:
        """A positive function for each set of variables. The product rule then holds, and nothing more."""
        ordered = sorted(variables, key=lambda node: (latex(node.replaced(_without_indices)), latex(node)))
        pattern = latex(Node("group", "(", tuple(ordered)).replaced(_without_indices))
        labels = [node for node in variables if is_outcome(node) and self._two_classes(node)]
        rest = [node for node in ordered if node not in labels[:1]]
        symbols = [found for node in rest for found in _outer_symbols(node)]
        name = "P" if is_probability(family.text) or family.text in ("f", r"\pi") else family.text
        arguments = [*unknowns.parameters(self.e, family), *symbols]
        term = unknowns.unknown(self.e, symbol(name + pattern, *family.args), arguments, positive=True)
        if not labels:
            return term
        # The two classes share out the density of the rest. The term is their odds.
        share = t.over(term if latex(labels[0].args[1]) == "1" else t.number(1), t.add(t.number(1), term))
        return t.times(share, self._density(family, rest)) if rest else share

    def _left_out(self, prior: Node) -> list[Node]:
        """A prior is often written without the conditions that all the other probabilities have."""
        calls_ = [n for n in self.e.nodes if is_probability_call(n)]
        stated = [given for call in calls_ if (given := {a for a in call.args if a.kind == "given"})]
        shared = sorted(set.intersection(*stated)) if len(stated) > 1 else []
        if (
            not shared
            or any(a.args[0] == prior for a in shared)
            or not self.e.choices.choose("prior", {False: 0, True: 0.25})
        ):
            return []
        self.e.assume(f"the prior does not depend on {', '.join(map(latex, shared))}")
        return shared

    def _is_only_one(self, call: Node) -> bool:
        """Then it is a number between 0 and 1, and no rule bears on it."""
        calls_ = {n for n in self.e.nodes if n.kind == "call" and n.args[0].text.lower() == call.args[0].text.lower()}
        runs = any(
            n.kind == "derivative" or (n.kind == "big" and call in n.walk()) or has_moment(self.e, n)
            for n in self.e.nodes
        )
        bound = any(node in self.e.scope for node in call.walk())
        return calls_ == {call} and not (runs or bound) and len(self.e.sides) > 2

    def probability(self, node: Node) -> Term:
        if (other := opposite(node)) and (stated := self.e.expanded(other)):
            self.e.assume(f"{latex(node.args[1].args[0])} has two classes")
            return t.minus(t.number(1), stated)
        if node.args[1].text == r"\ne" and all(argument.kind == "given" for argument in node.args[2:]):
            equal = node._replace(args=(node.args[0], node.args[1]._replace(text="="), *node.args[2:]))
            return t.minus(t.number(1), self.e(equal))
        if sign := _OTHERWISE.get(node.args[1].text):
            other = node._replace(args=(node.args[0], node.args[1]._replace(text=sign), *node.args[2:]))
            if other in self.e.nodes and all(argument.kind == "given" for argument in node.args[2:]):
                return t.minus(t.number(1), self.e(other))
        arguments = [argument for argument in node.args[1:] if not self._is_implicit(argument)]
        family, bounded = node.args[0], any(bare(a).text in ("<", ">", r"\le", r"\ge") for a in arguments)
        if (
            bounded and len(arguments) == 1 and self.e.chance.averaged & free_names(arguments[0])
        ):  # as in Markov's inequality
            return Term("expectation", (self.e(bare(arguments[0])),))
        if len(arguments) == 1 and is_model_parameter(Node("given", "", (arguments[0],))):
            arguments += self._left_out(arguments[0])
        if self._is_only_one(node):
            name = latex(node._replace(args=(family._replace(text="P"), *node.args[1:])))
            return Term("variable", data=self.e.tensors.setdefault((name, 0), Tensor(name, domain="probability")))
        if self.e.chance.averaged and len(arguments) == 1 and self.e.chance.is_about_averaged(arguments[0]):
            return self.e.chance.chance_of(arguments)
        if bounded or not is_probability(family.text) or not self.is_discrete():
            given = [argument.args[0] for argument in arguments if argument.kind == "given"]
            joint = self._density(family, [argument for argument in arguments if argument.kind != "given"] + given)
            return t.over(joint, self._density(family, given)) if given else joint
        letters = {inner.text for argument in arguments for inner in argument.walk() if inner.kind == "symbol"}
        if "independent" in self.e.context.far_cues and not letters <= self.e.context.independent:
            self.e.gaps.add(unclear("which variables are independent"))
        given = [argument.args[0] for argument in arguments if argument.kind == "given"]
        joint = self._joint([argument for argument in arguments if argument.kind != "given"] + given)
        return t.over(joint, self._joint(given)) if given else joint


def _without_indices(node: Node) -> Node | None:
    if is_outcome(node):  # P(X = x) and P(X = 0) are one function
        return node._replace(args=(symbol(node.args[0].text), DOTS))
    return symbol(node.text) if node.kind == "symbol" else None


def _outer_symbols(node: Node) -> list[Node]:
    if is_outcome(node):
        return list(node.args)
    return [node] if node.kind == "symbol" else [found for arg in node.args for found in _outer_symbols(arg)]


def _beside(node: Node, calls_: list[Node]) -> list[Node]:
    """The symbols that are computed with outside these calls."""
    if node.text == r"\int":
        return [found for part in (node.args[0], *node.args[1].args[1:]) for found in _beside(part, calls_)]
    if node in calls_ or node.kind == "range":
        return []
    return [node] if node.kind == "symbol" else [found for arg in node.args for found in _beside(arg, calls_)]
