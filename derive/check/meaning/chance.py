"""What is random, and its means and variances."""

import re

from derive.check.meaning import calls, habits, laws, series
from derive.check.meaning import terms as t
from derive.check.meaning.context import is_moment_name
from derive.check.meaning.dots import RUNNING
from derive.check.meaning.gaps import Gap, not_given, unclear
from derive.check.meaning.mean_labels import average_differently, has_two_laws, label, names_a_posterior
from derive.check.meaning.shapes import is_matrix
from derive.check.meaning.terms import GIVEN, Dim, Index, Tensor, Term
from derive.check.syntax.tree import Node, bare, free_names, latex, symbol
from derive.check.verdicts import Unchecked
lazy from derive.check.meaning.elaborate import Elaborator

_OVER_THE_DATA = re.compile(r"_\{(\\mathcal\{[DST]\}|[DST])\}$")
_LABELLED = re.compile(r"\\(?P<letter>mu|sigma|Sigma)_\{(?P<label>[UVWXYZxyz](,?[UVWXYZxyz])?)\}")


def is_moment(e: Elaborator, call: Node) -> bool:
    """`E[X]` or `V[X]`; but `E(w)` is an error function if the notes define or differentiate it."""
    name = call.args[0]
    if name.kind != "symbol" or habits.letter(name.text) not in ("E", "V", r"\mathbb{E}", r"\mathbb{V}"):
        return False
    differentiated = any(node.kind == "derivative" and bare(node.args[0]) == call for node in e.nodes)
    is_function = differentiated or name.text in e.context.functions
    is_function = is_function or (name.text == "V" and habits.letter(call.args[1].text) == r"\mu")  # as in a GLM
    labelled = name.text.startswith("E_") or bool(name.args)
    return name.text[0] == "\\" or not (is_function or (labelled and not is_moment_name(call)))


def has_moment(e: Elaborator, node: Node) -> bool:
    return node.text in ("Var", "Cov") if node.kind == "function" else node.kind == "call" and is_moment(e, node)


def _regression_function(moments: list[Node], nodes: list[Node]) -> Node | None:
    """Under means over the training data, as in `E_D`, the `E[y | x]` of a test point is one more constant."""
    conditional = {node for node in moments if any(argument.kind == "given" for argument in node.args)}
    labels = {node.args[0] for node in moments if node not in conditional}
    if len(conditional) != 1 or len(labels) != 1 or not _OVER_THE_DATA.search(latex(labels.pop())):
        return None
    (mean,) = conditional
    return mean if mean.kind == "call" and nodes.count(mean.args[1]) == nodes.count(mean) else None


class Chance:
    """What is random in one reading."""

    def __init__(self, e: Elaborator) -> None:
        self.e = e
        moments = [node for node in e.nodes if has_moment(e, node)]
        self.regression = _regression_function(moments, e.nodes)
        moments = [node for node in moments if node != self.regression]
        inside = [inner for moment in moments for inner in moment.walk() if inner.kind == "symbol"]
        self.averaged = set() if e.setting.sealed else {node.text for node in inside}
        # What a definition has beside a mean, as a bias has, is outside too.
        bodies = [d.body for d in e.setting.definitions if any(has_moment(e, node) for node in d.body.walk())]
        self.outside = {node.text for side in e.sides + bodies for node in self._outside(side)}
        alone = {argument.text for moment in moments for argument in moment.args[moment.kind == "call" :][:1]}
        self.outside -= alone  # nobody takes the mean of a constant by itself, but for a letter such as c
        fitted = [n for n in e.nodes if n.kind == "call" and calls.is_fitted(n.args[0])]
        self.outside |= {x.text for call in fitted for x in call.args[1:] if x.kind == "symbol"}  # a test point
        conditions = {frozenset(a.args[0] for a in moment.args if a.kind == "given") for moment in moments}
        stated = conditions - {frozenset()}
        known = [node.args[0] if node.text == "=" else node for node in next(iter(stated), ())]
        # Of the moments that have a condition, all must have the same one.
        self.given = {n.text for n in known} if len(stated) == 1 and all(n.kind == "symbol" for n in known) else set()
        # If every moment has it, its symbols are constants throughout.
        self.fixed = self.given if conditions == stated else set()
        self.cases = {n.args[0].text for group in stated for n in group if is_outcome(n) and n.args[1].kind == "number"}
        if self.cases and not self.fixed:  # the means of several groups, as E[Y | T = 0] and E[Y | T = 1] are
            self.given = set()
        self.averagers = {moment.args[0] for moment in moments if moment.kind == "call"}
        self.seen: set[int] = set()
        self.laws: list[laws.Law] = []  # from the premises
        self.building: set[Node] = set()  # the variables whose laws are being read
        self.parted: set[str] = set()  # drawn by themselves, though not said to be independent
        self.idle = False  # a mean or a variance is taken of something that is not random

    def usual_moment(self, node: Node) -> Term | None:
        """`\\mu_X`, `\\sigma_X`, `\\sigma_{XY}` and `\\Sigma_X`, where the label names random variables."""
        if not (found := _LABELLED.fullmatch(node.text)) or node.args:
            return None
        names = found["label"].replace(",", "")
        written = [next((n for n in self.e.nodes if n[:3] == ("symbol", x, ())), None) for x in names]
        variables = tuple(x for x in written if x and x.text in self.averaged)
        if len(variables) != len(names) or (found["letter"] == "mu" and len(names) > 1):
            return None
        if found["letter"] == "mu":
            moment = Node("call", "", (symbol(r"\mathbb{E}"), *variables))
        else:
            moment = Node("function", "Cov", variables)
            moment = Node("function", "sqrt", (moment,)) if (found["letter"], len(names)) == ("sigma", 1) else moment
        if any(node in side.walk() for law in self.laws for side in law[1:] if side) or self.law(variables[0]):
            return None
        self.e.assume(f"{latex(node)} = {latex(moment)}")
        return self.e(moment)

    def is_independent(self, name: str) -> bool:
        return name in self.e.context.independent or "independent" in self.e.setting.excuses

    def has_copies(self, name: str) -> bool:
        """Whether the `X_i` are independent copies of the X, which may then stand for any one of them."""
        e = self.e
        is_one = name in self.averaged and {(name, 0), (name, 1)} <= e.uses and name not in e.context.definitions
        return is_one and self.is_independent(name) and not e.style.linear

    def _outside(self, node: Node) -> list[Node]:
        if has_moment(self.e, node):
            return []
        return [node] * (node.kind == "symbol") + [found for arg in node.args for found in self._outside(arg)]

    def law(self, node: Node) -> laws.Law | None:
        """The premises come before a declaration."""
        declared = self.e.declaration(node)
        known = [*self.laws, *([laws.at_true_value(self.e, *declared.law)] if declared and declared.law else [])]
        return next((law for law in known if laws.applies(law, node)), None)

    @property
    def has_noise(self) -> bool:
        return bool(self.laws) or any(habits.letter(name) == r"\epsilon" for name, _ in self.e.uses)

    def drawn(self, node: Node, term: Term) -> Term:
        """A variable, made random if it is, and with what is known of its distribution."""
        if not self.averaged or node.text in self.fixed or node.text in self.e.context.held:
            return term
        if id(term.data) not in self.seen:
            self.seen.add(id(term.data))
            self._settle(node, term.data)
        if term.data.group in ("", GIVEN) or node in self.building:
            return term
        if not (law := self.law(node)):
            declared = self.e.declaration(node)
            if (declared and declared.law) or any(law.subject.text == node.text for law in self.laws):
                self.e.gaps.add(not_given(f"the distribution of {node.text}"))
            return self._between(term, *declared.ends) if declared and declared.ends else term
        if self._is_under_another_law(node):
            raise Unchecked(f"the mean is not taken under the distribution that is stated for {node.text}")
        self.building.add(node)
        try:
            return laws.following(self.e, node, term, law)
        finally:
            self.building.remove(node)

    def _is_under_another_law(self, node: Node) -> bool:
        """As the prior of w is not the law in `E_q[w]`, nor any law of w in `E_\\epsilon[w + \\epsilon]`."""
        context, declared = self.e.context, self.e.declaration(node)
        if not (declared and declared.law):
            return False
        labels = {label(name) for name in self.averagers}
        if labels and all(other != node.text and other in context.drawn for other in labels):
            return True
        is_prior = node.text not in context.updated and habits.letter(node.text) not in habits.NOISES
        is_later = any(map(names_a_posterior, labels)) and "prior" in context.near_cues
        return is_prior and not self.given and (context.is_posterior or is_later)

    def _between(self, term: Term, low: Node, high: Node) -> Term:
        """A premise would bound only the one outcome at which it is met."""
        term.data.domain = "probability"
        return t.add(self.e(low), t.times(t.minus(self.e(high), self.e(low)), term))

    def _settle(self, node: Node, tensor: Tensor) -> None:
        e, declared = self.e, self.e.declaration(node)
        if node.text in self.given:
            tensor.group = GIVEN
            return
        if self.law(node) or node.text in self.cases:
            random = True
        elif self.building or (declared and declared.random is not None):  # a parameter of a law is fixed
            random = bool(declared and declared.random)
        else:
            costs = habits.randomness(node.text, node.text in self.outside)
            if any(free_names(d.body) & self.averaged for d in e.context.definitions.get(node.text, ())):
                costs = {True: 0} if node.text not in self.outside else costs  # it is made of what is random
            if len(tensor.axes) == 2 and not node.args and self.has_noise:
                costs = {False: 0, True: 1}  # the design is usually taken as fixed
            costs = {False: 0} if tensor.is_slack else costs
            random = e.choices.choose(("random", node.text), costs)
            if node.text not in (*"XYZabcdnN", r"\epsilon", r"\sigma"):
                e.gaps.add(Gap("randomness", f"it is not clear whether {node.text} is random"))
        if not random:
            return
        if self.law(node) and not (declared and declared.domain):  # its law says where it lies, whatever its letter
            tensor.domain = "real"
        if node.args and (node.text, 0) in e.uses and not (e.style.linear or self.has_copies(node.text)):
            e.gaps.add(unclear(f"whether {latex(node)} is distributed as {node.text}"))
        apart = self.is_independent(node.text)
        tensor.group, tensor.iid = node.text if apart else "all", apart and bool(node.args or (node.text, 1) in e.uses)
        if tensor.iid and not self.law(node):
            e.assume(f"the {node.text}_i are independent, with one distribution")
        tensor.normal = bool(declared.normal) if declared and declared.law else "normal" in e.context.near_cues
        tensor.follows = bool(self.given - self.fixed) and not apart
        if "noise" in e.setting.excuses and habits.letter(node.text) in habits.NOISES and not self.law(node):
            tensor.mean = t.number(0)
            tensor.variance = t.power(e(symbol(r"\sigma")), 2) if (r"\sigma", 0) in e.uses else None

    def _mean(self, term: Term, arguments: tuple[Node, ...]) -> Term:
        conditional = not self.fixed and any(argument.kind == "given" for argument in arguments)
        return Term("expectation", (term,), term.shape, GIVEN if conditional else None)

    def _inside(self, node: Node) -> Term:
        term = self.e(node)
        if not any(inner.op == "variable" and inner.data.group for inner in term.walk()):
            if any(inner.op == "variable" for inner in term.walk()):
                self.idle = True
                self.e.choices.penalty += 1.5
        return term

    def _unconditioned(self, arguments: tuple[Node, ...], what: str) -> tuple[Node, ...]:
        kept = tuple(argument for argument in arguments if argument.kind != "given")
        if kept != arguments:
            e = self.e
            valued = any(argument.args[0].kind == "relation" for argument in arguments if argument.kind == "given")
            if not self.given or (valued and not self.fixed) or any(e.definition(symbol(n)) for n in self.given):
                raise Unchecked(f"cannot work with this conditional {what}")
            e.gaps.add(unclear(f"what depends on {', '.join(sorted(self.given))}"))
        return kept

    def expectation(self, call: Node) -> Term:
        if call == self.regression:
            return Term("variable", data=self.e.tensors.setdefault((latex(call), 0), Tensor(latex(call))))
        events = [argument.args[0] for argument in call.args[2:] if argument.kind == "given"]
        if events and not self.fixed and len(events) == len(call.args) - 2 and all(map(self.is_about_averaged, events)):
            inside = t.times(*map(self.e, events), self._inside(call.args[1]))
            return t.over(Term("expectation", (inside,), inside.shape), self.chance_of(events))
        if len(self._unconditioned(call.args[1:], "expectation")) != 1:
            raise Unchecked(f"cannot read {latex(call)}")
        if len(self.averagers) > 1 and (has_two_laws(self.averagers) or average_differently(*self.e.sides[:2])):
            raise Unchecked("cannot work with means under two distributions")
        if call.args[0].args or "_" in call.args[0].text:
            gap = unclear(f"what {latex(call.args[0])} averages over")
            # With one label throughout, it only says which symbols are random.
            self.e.gaps.add(gap._replace(kind="randomness") if len(self.averagers) == 1 else gap)
        return self._mean(self._inside(call.args[1]), call.args)

    def covariance(self, listed: tuple[Node, ...]) -> Term:
        e, arguments = self.e, self._unconditioned(listed, "variance")
        if len(arguments) not in (1, 2):
            raise Unchecked("a covariance needs one or two arguments")
        are_columns = all(node.kind == "symbol" and (node.text, len(node.args) + 1) in e.uses for node in arguments)
        moments = (inner for node in e.nodes if node.text in ("Var", "Cov") for inner in node.walk())
        are_columns = are_columns and not self.has_copies(arguments[0].text)
        if are_columns and not any(node.text == arguments[0].text and node.args for node in moments):
            return self._sample_covariance(arguments[0], arguments[-1])
        x, y = (t.minus(term, self._mean(term, listed)) for term in map(self._inside, (arguments[0], arguments[-1])))
        if is_matrix(x) or is_matrix(y):
            raise laws.of_a_matrix(e, *arguments)
        return self._mean(e.dims.multiply(x, t.transpose(y)), listed)

    def _sample_covariance(self, x: Node, y: Node) -> Term:
        e, self.averaged = self.e, set()
        if any(node.kind == "call" and is_moment(e, node) for node in e.nodes):
            e.gaps.add(unclear("which means are those of the sample"))
        deviations = [Node("add", "", (node, Node("neg", "", (Node("function", "mean", (node,)),)))) for node in (x, y)]
        index = Index("i", Dim())
        with e.binding({RUNNING: t.at(index)}):
            each = [e(d._replace(args=(series.indexed(e, d.args[0]), d.args[1]))) for d in deviations]
        divisor = t.add(Term("size", data=index.dim), t.number(e.choices.choose("divisor", {0: 0, -1: 0.25})))
        return t.over(t.summed(e.dims.multiply(each[0], t.transpose(each[1])), index), divisor)

    def is_about_averaged(self, event: Node) -> bool:
        return is_outcome(event) and event.args[1].kind == "number" and event.args[0].text in self.averaged

    def chance_of(self, events: list[Node]) -> Term:
        return Term("expectation", (t.times(*map(self.e, events)),))


def is_outcome(node: Node) -> bool:
    return node.kind == "relation" and node.text == "=" and node.args[0].kind == "symbol"
