"""Tries a link under each reading that fits, with the tester and then the prover."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product
from typing import Literal

from derive.check.judge.links import Link, averaged, has_derivative, is_operation, unknowns
from derive.check.judge.rounding import rounded
from derive.check.judge.support import Support, names
from derive.check.judge.unfolding import needed
from derive.check.meaning import terms
from derive.check.meaning.context import Context
from derive.check.meaning.elaborate import is_zero
from derive.check.meaning.gaps import unclear
from derive.check.meaning.habits import letter
from derive.check.meaning.readings import AS_NATURAL, MOST_ATTEMPTS, Equation, Reading, readings
from derive.check.meaning.style import has_primed_matrix
from derive.check.meaning.symbols import Setting
from derive.check.meaning.terms import Misfit, Tensor, Term
from derive.check.prover.prove import proves
from derive.check.syntax.tree import Node, bare, is_reciprocal, joined
from derive.check.tester.survey import MAX_WORK, QUICK_WORK
from derive.check.tester.trial import Outcome, attempt
from derive.check.verdicts import FAULTS, Unchecked, failure

MOST_READINGS = 6

RELATIONS = {"=": "=", r"\equiv": "=", r"\ne": "!=", r"\approx": "approx", r"\propto": "propto"}
RELATIONS |= {"<": "<", r"\le": "<=", r"\preceq": "psd", r"\prec": "pd"}
MIRRORED = {">": "<", r"\ge": r"\le", r"\succeq": r"\preceq", r"\succ": r"\prec"}
_CONSTANT = re.compile(r"\\text\{(const|cst|C\b).*", re.IGNORECASE)
_USUAL_VARIABLES = ("w", r"\theta", r"\beta", "x", r"\mu", "p", "z", "y")


@dataclass(frozen=True)
class Trial:
    status: Literal["holds", "conditional", "fails", "misfit", "ambiguous", "undecided"]
    link: Link
    support: Support
    note: str = ""
    reading: Reading | None = None
    outcome: Outcome | None = None
    hint: str = ""
    misfit: type[Misfit] = Misfit  # its kind, if the status is that

    @property
    def confirms(self) -> bool:
        return self.status in ("holds", "conditional")


def _without_constant(node: Node, letter: Node | None = None) -> Node:
    terms = [t for t in node.args if not _CONSTANT.match(t.text) and t != letter] if node.kind == "add" else []
    return joined("add", terms) if terms else node


def _new_constant(link: Link, held: Support, context: Context) -> Node | None:
    """A `C` or `c_1` that is added on the right, and stands nowhere else."""
    terms = link.right.args if link.right.kind == "add" and link.relation == "=" else ()
    if link.left.kind == "derivative" or {"c", "C"} & names((), held.definitions):
        return None
    for term in (term for term in terms if term.kind == "symbol" and term.text in ("c", "C") and not term.bold):
        declared = context.declarations.get((term.text, len(term.args)))
        known = context.definitions.get(term.text) or (declared and (declared.sizes or declared.domain))
        if not known and all(index.kind == "number" for index in term.args) and link.nodes().count(term) == 1:
            return term
    return None


def tensors(term: Term) -> list[Tensor]:
    return list(dict.fromkeys(inner.data for inner in term.walk() if inner.op == "variable"))


def _varying(link: Link, reading: Reading) -> list[list[Tensor]]:
    """The variables that a proportion or a dropped constant could be meant in."""
    present = tensors(reading.left) + tensors(reading.right)
    if stated := [tensor for tensor in present if tensor.name == reading.symbols.context.variable]:
        return [stated]
    data = {node.text for node in link.nodes() if node.kind == "symbol" and node.args and node.text in ("x", "y", "t")}
    subjects = [node for side in (link.head, link.left) if side for node in side.walk() if node.kind == "call"]
    if subjects and link.head:
        named = set().union(*(unknowns(argument) for argument in subjects[0].args[1:] if argument.kind != "given"))
        if found := [tensor for tensor in present if tensor.name in named - data]:
            return [found]
    if not reading.left.is_scalar or any(term.op == "probability" for term in reading.left.walk()):
        return [[]]
    shared = [tensor for tensor in tensors(reading.left) if tensor in tensors(reading.right)]
    if {r"\alpha", r"\beta"} < {tensor.name for tensor in shared}:  # the parameters of a prior
        shared = [tensor for tensor in shared if tensor.name not in (r"\alpha", r"\beta")]
    shared = [tensor for tensor in shared if tensor.name not in data] or shared
    usual = [tensor for name in _USUAL_VARIABLES for tensor in shared if letter(tensor.name) == name]
    name = link.head or link.left
    by_index = name.kind == "symbol" and any(index.kind == "symbol" for index in name.args)  # p_k, as k varies
    return [[tensor] for tensor in (usual or shared)[:2]] + [[]] * by_index


def _oriented(link: Link, reading: Reading) -> tuple[Term, str, Term]:
    if link.relation in MIRRORED:
        return reading.right, RELATIONS[MIRRORED[link.relation]], reading.left
    relation = RELATIONS[link.relation]
    return reading.left, relation, reading.right


def _up_to_a_constant(link: Link, reading: Reading, is_added: bool, quick: bool) -> Outcome:
    """A constant that is added, or else a proportion."""
    left, relation, right = _oriented(link, reading)
    # Between logarithms, authors write the sign for a constant that is added.
    logs = any(
        node.text in ("log", "ln") for side in (link.head or link.left, link.left) for node in [side, *side.args[:1]]
    )
    kinds = ["constant"] if is_added else [relation, *["constant"] * logs]
    outcomes = []
    for kind, varying in product(kinds, _varying(link, reading)):
        outcomes.append(attempt(left, kind, right, reading.premises, quick=quick, varying=varying))
        if outcomes[-1].status == "conditional":
            return outcomes[-1]
        if outcomes[-1].status == "holds":
            note = "as a function of " + ", ".join(tensor.name for tensor in varying)
            return replace(outcomes[-1], note=note if varying else "")
    if outcomes and outcomes[0].status == "undecided":  # equal sides are in proportion, whatever varies
        equal = attempt(left, "=", right, reading.premises, quick=quick)
        return equal if equal.status == "holds" else outcomes[0]
    return outcomes[0] if outcomes else Outcome("undecided", "the two sides share no variable")


def _at_the_edge(left: Term, right: Term, reading: Reading, distinct: bool) -> Outcome | None:
    """A wrong bound may fail only where all its premises just hold, which a random point seldom finds."""

    def tight(low: Term) -> Term:
        slack = low.args[-1] if low.op == "add" else low
        is_slack = slack.op == "variable" and slack.data.is_slack and slack.is_scalar and not slack.args
        return terms.add(*low.args[:-1], terms.number("1/1000")) if is_slack else low

    premises = [(high, tight(low)) for high, low in reading.premises]
    if premises == reading.premises:
        return None
    try:
        outcome = attempt(left, "<=", right, premises, distinct=distinct)
    except Unchecked as limit:
        return None if proves(left, "<=", right, reading.premises) else Outcome("undecided", str(limit))
    return outcome if outcome.status == "fails" else None


def _outcome(link: Link, reading: Reading, up_to_constant: bool, quick: bool) -> Outcome:
    left, relation, right = _oriented(link, reading)
    if relation in ("<", "<=") and any(
        side.shape[0].root is side.shape[1].root and not side.is_scalar for side in (left, right)
    ):
        relation = "pd" if relation == "<" else "psd"
    distinct = link.distinct or bool(re.search(r"\\ne|≠|off.diagonal", f"{link.lead} {link.remarks}"))
    if relation == "approx":
        slack = rounded(link, reading)
        outcome = attempt(left, "approx", right, reading.premises, quick=quick, rounded=slack)
        if outcome.status == "fails" and not (slack and outcome.exact):
            return Outcome("undecided", "an approximation that shows no digits cannot be tested")
        return outcome
    if relation == "propto" or up_to_constant:
        return _up_to_a_constant(link, reading, up_to_constant, quick)
    prover = partial(proves, left, "=", right) if relation == "=" and not (quick or reading.premises) else None
    outcome = attempt(left, relation, right, reading.premises, quick=quick, distinct=distinct, prover=prover)
    if outcome.status == "holds" and relation in ("<", "<=") and not quick:
        return _at_the_edge(left, right, reading, distinct) or outcome
    return outcome


def _without_arguments(node: Node) -> Node | None:
    return node.args[0] if node.kind == "call" else None


def _domain_is_implied(link: Link, context: Context) -> bool:
    """Writing `\\log p` says that p is positive, unless p is declared or the link is about `\\log p^2`."""
    operands = (node.args[0] for node in link.nodes() if node.text in ("log", "ln", "sqrt"))
    under = [inner for node in operands for inner in node.replaced(_without_arguments).walk()]
    even = any(node.kind == "power" and node.args[1].text in ("2", "4") for node in under)
    even = even and not any(node.kind == "add" for node in under)
    declared = [context.declarations.get((node.text, len(node.args))) for node in under if node.kind == "symbol"]
    if any(node.text in ("det", "|") for node in under) and not even:
        return True
    return not even and not any(d and d.domain == "real" and context.is_near(d) for d in declared)


def _says_nothing(link: Link, support: Support, reading: Reading, outcome: Outcome) -> str:
    """Why it is no confirmation that both sides are 0. At a stationary point, any multiple of the gradient is."""
    if support.premises or any(d.solved for d in support.definitions):
        if link.mark != "claim" or is_operation(link.left):
            return "both sides are 0 under the premise"
    if outcome.status == "conditional":
        return "both sides are 0 wherever they could be worked out"
    if support.excuses:
        return "both sides are 0 under the assumption"
    symbols = reading.symbols
    has_slopes = any(has_derivative(definition.body) for definition in support.definitions)
    if support.definitions and (has_slopes or symbols.chance.idle or any(gap.kind == "values" for gap in symbols.gaps)):
        return "both sides are 0 as the definitions were read"
    unsure = symbols.gaps or symbols.guessed
    return "cannot tell what depends on the variable" if unsure and link.has_derivative else ""


def _wrongly_constant(reading: Reading, sides: Equation) -> str:
    """A derivative must not come to 0 for want of a definition, nor must one path of the chain rule."""
    symbols = reading.symbols
    is_update = sides[0].kind == "symbol" and sides[0] in sides[1].walk()
    if is_update and sides[0] in sides[1].args and has_derivative(sides[1]) and not reading.premises:
        return "it is an update"
    kinds = (
        ["statistic"]
        + ["dependence"] * bool(symbols.dependents or is_update)
        + ["definition"] * (not has_derivative(sides[1]))
    )
    return min((gap.reason for gap in symbols.gaps if gap.kind in kinds), default="")


def _needs_randomness(link: Link, support: Support) -> bool:
    """Of a fixed symbol, an inequality between means holds too easily, and a premise about its mean pins it down."""
    return RELATIONS.get(link.relation) != "=" or (bool(support.premises) and not any(map(averaged, link.nodes())))


def _rests_on_a_tame_function(trial: Trial) -> bool:
    """The stand-in for an undefined function grows slowly, so its limit says nothing of the author's."""
    assert trial.reading
    sides = (trial.reading.left, trial.reading.right)
    first, second = ({t.data for t in side.walk() if t.op == "opaque"} for side in sides)
    return first != second and any(node.text == r"\infty" for node in trial.link.nodes()) and not is_proved(trial)


def _under_readings(link: Link, support: Support, setting: Setting, quick: bool) -> Trial:
    sides = (
        _without_constant(bare(link.left)),
        _without_constant(bare(link.right), _new_constant(link, support, setting.context)),
    )
    up_to_constant = sides != (bare(link.left), bare(link.right))
    first: Trial | None = None
    attempts = MOST_ATTEMPTS if not quick else 8 if setting.like is None else 1
    for reading in islice(readings(sides, support.premises, setting, attempts), 1 if quick else MOST_READINGS):
        deposit = QUICK_WORK if quick else MAX_WORK  # paid back, unless the test runs into a limit
        setting.context.work += deposit
        outcome = _outcome(link, reading, up_to_constant, quick)
        setting.context.work += outcome.work - deposit
        trial = Trial(outcome.status, link, support, outcome.note, reading, outcome)
        if outcome.vacuous and not any(map(is_zero, sides)) and (why := _says_nothing(link, support, reading, outcome)):
            trial = replace(trial, status="undecided", note=why)
        if trial.confirms and reading.symbols.chance.idle and _needs_randomness(link, support):
            trial = replace(trial, status="undecided", note="cannot tell what is random")
        if trial.status == "holds" and not quick and _rests_on_a_tame_function(trial):
            trial = replace(trial, status="undecided", note="it depends on how fast an undefined function grows")
        if trial.confirms and (why := _wrongly_constant(reading, sides)):
            trial = replace(trial, status="undecided", note=why)
        if (
            trial.status == "conditional"
            and trial.note.startswith("needs")
            and _domain_is_implied(link, setting.context)
        ):
            reading.symbols.assume(trial.note.removeprefix("needs "))
            trial = replace(trial, status="holds", note="")
        if trial.confirms:
            if first and first.reading and reading.cost > first.reading.cost + AS_NATURAL:
                return replace(trial, status="ambiguous") if first.status == "fails" else first
            return trial
        first = first or trial
    assert first is not None
    return first


def is_careful(trial: Trial) -> bool:
    """Authors who write no transposes are often loose about shapes, or mean scalars."""
    bodies = [node for definition in trial.support.definitions for node in definition.body.walk()]
    nodes = trial.link.nodes() + bodies
    inverts = any(is_reciprocal(node) and node.args[0].bold for node in nodes)
    return inverts or has_primed_matrix(nodes) or any(node.text == r"\top" or node.kind == "matrix" for node in nodes)


def _is_one_size(trial: Trial) -> bool:
    """Whether the sizes that had to be one are `N` and `n`, or the like."""
    sizes = trial.reading.symbols.dims.conflated.lower().split(" = ") if trial.reading else []
    return len(sizes) == 2 and sizes[0] == sizes[1]


def _are_two_sizes(trial: Trial, context: Context) -> bool:
    """Whether the sizes that had to be one are the two of a matrix, which its author has told apart."""
    sizes = set(trial.reading.symbols.dims.conflated.split(" = ")) if trial.reading else set()
    declared = (context.declarations.get(use) for use in trial.reading.symbols.uses) if trial.reading else ()
    return len(sizes) == 2 and any(d and context.is_near(d) and set(d.sizes or ()) == sizes for d in declared)


def try_link(link: Link, support: Support, context: Context, quick: bool = False) -> Trial:
    key = (link, support, quick)
    if key not in context.tried:
        context.tried[key] = _tried(link, support, context, quick)
    trial: Trial = context.tried[key]
    return trial


def tried_alike(trial: Trial, context: Context) -> Trial | None:
    """A quick trial of the same link, with its symbols read afresh but as before."""
    if not trial.reading:
        return None
    symbols = trial.reading.symbols
    with suppress(Misfit, Unchecked, RecursionError, *FAULTS):
        setting = replace(symbols.setting, context=context, like=symbols.choices.made)
        return _under_readings(trial.link, trial.support, setting, quick=True)
    return None


def _tried(link: Link, support: Support, context: Context, quick: bool) -> Trial:
    setting = Setting(context, support.definitions, support.excuses, support.rigid, support.sealed)
    try:
        try:
            return _under_readings(link, support, setting, quick)
        except Misfit as misfit:
            natural = Trial("misfit", link, support, str(misfit), misfit=type(misfit))
        if quick or not support.rigid or all_declared(link, context, firmly=True):
            return natural
        try:  # prose may call one size n here and m there
            loose = _under_readings(link, support, replace(setting, rigid=False), quick)
        except Misfit:
            return natural
        if _are_two_sizes(loose, context):
            return natural
        sloppy = loose.reading and loose.reading.cost >= 3
        if loose.status == "fails" and loose.reading and loose.reading.cost <= AS_NATURAL and _is_one_size(loose):
            loose.reading.symbols.gaps.add(unclear(f"whether {loose.reading.symbols.dims.conflated}"))
            return replace(loose, support=replace(support, rigid=False))
        if loose.status != "holds" or (sloppy and is_careful(natural)):
            return natural
        return replace(loose, status="ambiguous" if sloppy else "holds")
    except Unchecked as error:
        return Trial("undecided", link, support, str(error), hint=error.hint)
    except FAULTS as error:  # one odd step must not stop the rest
        return Trial("undecided", link, support, failure(error))
    except RecursionError:
        return Trial("undecided", link, support, "with its definitions written out, the step nests too deeply")


def fitting(side: Node, context: Context) -> Reading | None:
    """The most natural reading of one side by itself."""
    with suppress(Misfit, Unchecked, RecursionError, *FAULTS):
        return next(readings((side, side), (), Setting(context)), None)
    return None


def all_declared(link: Link, context: Context, firmly: bool = False) -> bool:
    """Whether comments, or else this passage, declare every symbol that is not an index or a size."""

    def declared(node: Node) -> bool:
        found = [context.declarations.get((node.text, count)) for count in range(len(node.args) + 1)]
        found.append(context.declarations.get((f"{node.text}_{''.join(i.text for i in node.args)}", len(node.args))))
        return any(d and (d.firm if firmly else context.is_near(d)) for d in found)

    trees = [link.left, link.right, *(d.body for d in needed((link.left, link.right), context, everything=True))]
    indices = {index.text for tree in trees for node in tree.walk() if node.kind == "symbol" for index in node.args}
    free = set().union(*map(unknowns, trees)) - {*"ijkI"} - (indices & {*"lpq"})
    symbols = [node for tree in trees for node in tree.walk() if node.kind == "symbol" and node.text in free]
    rest = [node for node in symbols if not declared(node)]
    return len(rest) < len(symbols) and all(
        node.text in "ndmNDK" or node.text in context.definitions or node.text.startswith(r"\bar") for node in rest
    )


def is_proved(trial: Trial) -> bool:
    assert trial.reading and trial.outcome
    left, relation, right = _oriented(trial.link, trial.reading)
    if trial.outcome.is_proved or (trial.outcome.exact and relation == "approx"):
        return True
    plain = relation in ("=", "<", "<=", "psd", "pd") and not trial.note.startswith("as a function")
    return plain and proves(left, relation, right, trial.reading.premises)
