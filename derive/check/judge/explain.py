"""Looks for what makes a link hold: nothing at all, definitions, premises, or an assumption made in words."""

from collections.abc import Iterator
from dataclasses import replace

from derive.check.judge import support
from derive.check.judge.doubts import doubt, imbalance
from derive.check.judge.findings import EXCUSES, confirmed
from derive.check.judge.links import Link, is_operation
from derive.check.judge.memory import ORDERS, Memory
from derive.check.judge.repairs import ODD, repair
from derive.check.judge.trials import Trial, all_declared, try_link
from derive.check.judge.unfolding import needed
from derive.check.meaning.context import DENIED, Context, cues, head_name
from derive.check.meaning.excuses import fits
from derive.check.meaning.habits import is_capital, is_slack, letter
from derive.check.meaning.heads import is_model_parameter
from derive.check.meaning.laws import moment
from derive.check.meaning.readings import Equation
from derive.check.syntax.tree import Node
from derive.check.verdicts import Finding

_TELLING = {"fails": 3, "ambiguous": 2, "misfit": 1, "undecided": 0}
_OFTEN_SYMMETRIC = ("S", "K", "H", "C", "P", r"\Sigma", r"\Lambda")
_KINKS = ("max", "min", "relu", "sign", "abs", "|", "indicator", "lim")
_TRANSPOSES = (r"\top", "'")
_OF_CHANCE = ("independent", "noise")


def _merit(trial: Trial, context: Context) -> tuple[int, int, int]:
    carried_over = sum(map(context.is_carried_over, trial.support.definitions))
    return _TELLING[trial.status], -sum(map(len, imbalance(trial))), -carried_over


def by_definitions(link: Link, context: Context) -> Trial:
    """The first trial that confirms the link; otherwise the most telling one."""
    trials: list[Trial] = []
    for held in support.by_definitions(link, context):
        # The first two are the likeliest, and get every reading. The rest are screened under one.
        trials.append(try_link(link, held, context) if len(trials) < 2 else _screened(link, held, context))
        if trials[-1].confirms:
            return trials[-1]
    used = [definition for trial in trials for definition in trial.support.definitions]
    if trials[0].status == "fails" and not any(imbalance(trials[0])) and not is_operation(link.left):
        if not any(d.head.kind != "symbol" or d.head in (link.left, link.right) for d in used):
            return trials[0]  # the definitions explain nothing here, and may be stale
    # Definitions under which nothing fits are likely to be stale too.
    balanced = trials[0].status == "fails" and not doubt(trials[0], declared=True) and not any(imbalance(trials[0]))
    best = max(trials[1:] + trials[:1] * balanced or trials, key=lambda trial: _merit(trial, context))
    return try_link(link, best.support, context) if any(best is trial for trial in trials[2:]) else best


def softmax_name(link: Link, context: Context) -> str:
    """The function that a link such as `s(z)_k = ...` defines, if it is the softmax."""
    call = link.left.args[0] if link.left.kind == "subscript" else link.left
    if call is link.left or call.kind != "call" or call.args[0].kind != "symbol" or link.relation not in ("=", ":="):
        return ""
    usual = link.left._replace(args=(Node("function", "softmax", call.args[1:]), *link.left.args[1:]))
    holds = try_link(replace(link, left=usual, relation="="), support.Support(), context).status == "holds"
    return call.args[0].text if holds else ""


def in_index_case(link: Link, memory: Memory) -> Link | None:
    """After "if i = j" or "for i \\ne j", a link need hold only in that case."""
    case = memory.case
    if case is None or not {case.left.text, case.right.text} <= support.names((link.left, link.right)):
        return None
    if any(node.kind == "cases" for node in link.nodes()):  # it speaks of every case
        return None
    if case.relation == "=":
        left, right = (
            side.replaced(lambda n: case.left if n == case.right else None) for side in (link.left, link.right)
        )
        return replace(link, left=left, right=right)
    return replace(link, distinct=True)


def by_index_case(link: Link, memory: Memory) -> Finding | None:
    narrowed = in_index_case(link, memory)
    if not (narrowed and memory.case) or (trial := by_definitions(narrowed, memory.context)).status != "holds":
        return None
    found = confirmed(trial)
    return replace(found, reading=link.latex, assumed=(memory.case.latex, *found.assumed))


def has_kinks(link: Link, held: support.Support) -> bool:
    """Whether an inequality could decide between its cases."""
    nodes = link.nodes() + [node for definition in held.definitions for node in definition.body.walk()]
    return any(node.kind == "cases" or node.text in _KINKS for node in nodes)


def _unknowns(equation: Equation, context: Context) -> set[str]:
    """The symbols that it comes down to, with the author's functions written out."""
    written_out = support.in_bounds((equation,), context)
    names = support.names(equation, written_out) - {head_name(definition.head) for definition in written_out}
    return {name for name in names - {*"ijk"} if not is_slack(name)}


def by_bounds(link: Link, memory: Memory) -> Trial | None:
    """An inequality, or a link with cases in it, under the earlier inequalities about the same symbols."""
    context, sides = memory.context, (link.left, link.right)
    held = support.Support(needed(sides, context) if memory.bounds else ())
    if not memory.bounds or not (link.relation in ORDERS or has_kinks(link, held)):
        return None
    own = support.names(sides, held.definitions)
    # An equation may tie one more symbol to them.
    equations = tuple(
        premise
        for premise in memory.premises[-2:]
        if len(support.names(premise) - own) <= 1 <= len(support.names(premise) & own)
    )
    own = own.union(*map(support.names, equations))
    related = tuple(bound for bound in memory.bounds if _unknowns(bound, context) <= own)
    if not related or any({bound[0], bound[1].args[0]} == set(sides) for bound in related):
        return None  # one that is stated again is no step
    trial = try_link(link, support.with_bounds(held, related, context), context)
    if trial.status == "fails" and equations:
        with_equations = _screened(link, replace(trial.support, premises=equations + related), context)
        return with_equations if with_equations.status == "holds" else trial
    return trial


def _screened(link: Link, held: support.Support, context: Context) -> Trial:
    # Means and variances take many outcomes to test, but need no search.
    quick = not (link.mark or (held.premises and all(moment(left) for left, _ in held.premises)))
    trial = try_link(link, held, context, quick)
    return try_link(link, held, context) if trial.confirms else trial


def by_premises(link: Link, memory: Memory) -> list[Trial]:
    """The trial that confirms the link; otherwise the one under the latest premise, and the one under them all."""
    tried: dict[tuple[Equation, ...], Trial] = {}
    for renamed, held in support.by_premises(link, memory.premises, memory.context):
        trial = _screened(renamed, held, memory.context)
        if trial.confirms:
            return [trial]
        tried[held.premises] = trial
    trials = list(tried.values())
    return trials[:1] + trials[1:][-1:]


def converse(premised: Trial, context: Context) -> Trial:
    """The last premise, tried under the link."""
    link, (left, right) = premised.link, premised.support.premises[-1]
    held = replace(premised.support, premises=((link.left, link.right),))
    return try_link(replace(link, left=left, right=right), held, context, quick=True)


def by_few_premises(link: Link, memory: Memory) -> Trial | None:
    """The failure of a link that is said to follow, where the passage has too few premises to doubt from what."""
    if link.relation == "=" and link.says_it_follows and len(memory.premises) <= 2:
        for renamed, held in support.by_premises(link, memory.premises, memory.context):
            if len(held.premises) == len(memory.premises):
                trial = try_link(renamed, held, memory.context, quick=True)
                return trial if trial.status == "fails" and not imbalance(trial)[0] else None
    return None


def _named(link: Link) -> set[str]:
    """The structures that the link's own words name, or that its letters are known for."""
    letters = {node.text for node in link.nodes()}
    found = {"symmetric"} if "symmetr" in DENIED.sub("", link.lead + link.remarks) else set()
    return found | ({"orthogonal", "diagonal"} if letters & {"U", "V", "Q"} else set())


def _may_be_symmetric(failed: Trial, context: Context) -> bool:
    """A lost transpose must not pass for symmetry: not of a matrix that the link transposes, nor of an n x d one."""
    assert failed.reading
    if failed.reading.symbols.dependents:  # nor of a layer's weights
        return False
    nodes = failed.link.nodes()
    if any(node.text == "W" and len(node.args) == 2 for node in nodes):
        return False
    restated = [node for d in failed.support.definitions if d.head == failed.link.left for node in d.body.walk()]
    nodes += failed.support.nodes() if any(node.text in _TRANSPOSES for node in nodes) else restated
    transposed = {node.args[0].text for node in nodes if node.text in _TRANSPOSES}
    for tensor in failed.reading.symbols.tensors.values():
        if len(tensor.axes) == 2 and tensor.axes[0].root is tensor.axes[1].root:
            declared = context.declarations.get((tensor.name, 0))
            oblong = declared and len(set(declared.sizes or ())) == 2
            if oblong or (tensor.name in transposed and tensor.name not in _OFTEN_SYMMETRIC):
                return False
    return True


def _excuses(failed: Trial, context: Context) -> list[frozenset[str]]:
    """The assumptions that the notes hint at, or that authors often leave out."""
    if failed.reading is None or failed.status != "fails":
        return []
    described = failed.reading.symbols.described.values()
    if failed.reading.cost > ODD and any(len(t.axes) - count > 1 and not is_capital(t.name) for t, count in described):
        return []  # x has been read as a matrix, which a lost transpose would explain better
    tensors = failed.reading.symbols.tensors.values()
    hinted = context.far_cues | (set() if all_declared(failed.link, context) else {"symmetric"})
    hinted |= {"simplex"} if any(t.name in ("p", r"\pi") and t.domain == "probability" for t in tensors) else set()
    hinted -= (
        set() if _may_be_symmetric(failed, context) else {"symmetric", "orthogonal", "diagonal"} - _named(failed.link)
    )
    hinted -= {"symmetric"} - context.near_cues if "asymmetric" in context.near_cues else set()
    options = [{name} for name in EXCUSES if name in hinted and any(fits(name, tensor) for tensor in tensors)]
    if {"orthogonal"} in options and {"diagonal"} in options:  # the factors of a decomposition
        options += [{"orthogonal", "diagonal"}]
    if all_declared(failed.link, context, firmly=True):
        options, hinted = [], context.near_cues
    if any(tensor.group for tensor in tensors) and hinted & set(_OF_CHANCE):
        options += [{"independent"}, {"noise"}, set(_OF_CHANCE)]
    if any(map(is_model_parameter, failed.link.nodes())):
        options += [{"parameters"}]
    return list(map(frozenset, options))


def by_excuses(failed: Trial, context: Context) -> Trial | None:
    for excuses in _excuses(failed, context):
        trial = _screened(failed.link, replace(failed.support, excuses=excuses), context)
        if trial.status == "holds":
            return trial
    return None


def _is_said_of_another(link: Link, context: Context) -> bool:
    """Whether the paragraph's word "symmetric" has been read as declaring some other matrix."""
    symmetric = ((name, d) for (name, _), d in context.declarations.items() if d.structure == "symmetric")
    here = {name for name, declared in symmetric if declared.place == context.place}
    return bool(here) and here.isdisjoint(node.text for node in link.nodes())


def is_stated(excused: Trial, failed: Trial, context: Context) -> bool:
    """Whether the passage makes the assumption. If an edit would do instead, the link's own words must name it."""
    link, excuses = excused.link, excused.support.excuses
    if not excuses <= context.near_cues:
        return False
    usual = excuses == {"symmetric"} and any(letter(node.text) in _OFTEN_SYMMETRIC for node in link.nodes())
    if excuses == {"symmetric"} and not usual and _is_said_of_another(link, context):
        return False
    if usual or excuses <= cues(f"{link.lead} {link.remarks}"):
        return True
    # No edit puts back a mean that was dropped, so in a long passage centring could excuse that slip.
    return (link.stands_alone or "centred" not in excuses) and not repair(failed, context)


def if_symmetric(failed: Trial, context: Context) -> Trial | None:
    factors = [node.args[0].text for node in failed.support.nodes() if node.text in _TRANSPOSES]
    if failed.reading and any(map(is_capital, factors)) and not _may_be_symmetric(failed, context):
        return None  # the L of A = L L^T is not symmetric
    held = replace(failed.support, excuses=failed.support.excuses | {"symmetric"})
    trial = _screened(failed.link, held, context)
    return trial if trial.status == "holds" and "asymmetric" not in context.near_cues else None


def under_stated_excuses(failed: Trial, context: Context) -> Iterator[Trial]:
    """The link's failures under the assumptions that this very passage makes."""
    for excuses in [option for option in _excuses(failed, context) if option <= context.near_cues][::-1][:2]:
        if (trial := try_link(failed.link, replace(failed.support, excuses=excuses), context)).status == "fails":
            yield trial
