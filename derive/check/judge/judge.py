"""The order in which a link is decided. docs/check.md sets it out for users."""

from dataclasses import replace

from derive.check.judge import explain, findings, layers
from derive.check.judge.asymptotes import by_asymptote
from derive.check.judge.bayes import by_bayes, unnormalised
from derive.check.judge.closed import holds_under_all
from derive.check.judge.densities import misscaled
from derive.check.judge.doubts import imbalance, lasting_doubt, undefined
from derive.check.judge.einstein import with_sums
from derive.check.judge.equivalences import both_ways
from derive.check.judge.facts import by_facts
from derive.check.judge.findings import given
from derive.check.judge.forms import (
    are_both_orthonormal,
    assumes,
    is_stated_relation,
    names_a_bound,
    names_several,
    states_a_name,
    ties_two_classes,
)
from derive.check.judge.labels import by_values
from derive.check.judge.links import (
    Link,
    defines,
    is_literal,
    is_name,
    is_numeric,
    is_operation,
    is_primed_call,
    lists_its_entries,
    named,
    starts_with_one,
    unknowns,
)
from derive.check.judge.memory import ORDERS, Memory
from derive.check.judge.parts import by_parts
from derive.check.judge.piecewise import as_cases
from derive.check.judge.purpose import not_an_identity
from derive.check.judge.recursions import by_recursion, by_unrolling
from derive.check.judge.repairs import has_lost_transpose, repair
from derive.check.judge.restating import by_restating, by_whole_law
from derive.check.judge.retrial import retried
from derive.check.judge.slips import misshapen, overlooked
from derive.check.judge.support import Support
from derive.check.judge.taylor import by_expansion
from derive.check.judge.trials import Trial, all_declared, try_link
from derive.check.judge.values import by_stated_chances, true_value
from derive.check.meaning.context import Context, Declaration
from derive.check.meaning.elaborate import is_zero
from derive.check.meaning.sealed import can_be_sealed
from derive.check.syntax.tree import Node, bare, number
from derive.check.tester.trial import TOO_FEW_MOMENTS
from derive.check.verdicts import Finding

_OPEN = ("given", "unchecked", "refuted")  # another approach may yet confirm it


def judge(link: Link, memory: Memory) -> Finding:
    memory.context.restart()
    link = replace(link, stands_alone=memory.meets_first(link))
    if rows := memory.piecewise.rows(link):
        return _by_cases(link, rows, memory)
    premises, restated = list(memory.premises), by_restating(link, memory.context)
    memory.context.restart()
    finding = _of_a_special_form(link, memory) if link.mark != "assume" else None
    finding = finding or _taken_as_stated(link, memory) or _by_layers(link, memory) or _decide(link, memory)
    if finding.verdict == "given" and link.mark != "assume":
        slips = (look(link, memory.context) for look in (misshapen, unnormalised, misscaled))
        finding = next(filter(None, slips), finding)
    if restated and finding.verdict in _OPEN:
        finding = restated
    if finding.verdict in _OPEN and any(trial.note == TOO_FEW_MOMENTS for trial in memory.context.tried.values()):
        finding = by_whole_law(link, memory.context) or finding
    if finding.verdict in _OPEN:
        finding = by_facts(link, memory, is_refuted=finding.verdict == "refuted") or finding
    if finding.verdict in _OPEN and link.mark != "assume":
        finding = by_unrolling(link, memory) or finding
    if finding.verdict == "refuted":
        finding = retried(link, finding, memory)
    if finding.verdict in ("proved", "tested"):
        finding = memory.asides.limited(both_ways(link, finding, memory))
    if finding.verdict == "refuted" and link.relation == "=":
        memory.note_slip(link, premises)
    if link.relation == r"\approx" or finding.verdict not in ("proved", "tested"):
        memory.note_rounded(link)
    memory.piecewise.note(link, finding.verdict == "given")
    memory.previous = link
    memory.after_tie = ties_two_classes(link) and finding.verdict == "given"
    memory.after_case = link.opens_a_case and finding.verdict == "given"
    memory.slipped = finding.verdict == "refuted"
    if finding.verdict in ("given", "unchecked") or (can_be_sealed(link.left) and not memory.slipped):
        memory.note_fact(link)
    if finding.verdict in ("given", "unchecked"):
        memory.stated.update(unknowns(link.left) | unknowns(link.right))
        if (
            (finding.verdict == "unchecked" and link.relation not in ORDERS)
            or link.relation in (r"\approx", r"\propto")
            or (link.is_later and link.relation == "=")
        ):
            memory.pass_over(link.left, link.right)
    return finding


def _by_cases(link: Link, rows: list[tuple[Link, Link]], memory: Memory) -> Finding:
    for value, case in rows:
        memory.retract(value)
        memory.retract(case)
    memory.define(rows[0][0].left, as_cases(rows))
    memory.piecewise.note(link, is_given=False)
    return given("a definition by cases", link)


def _of_a_special_form(link: Link, memory: Memory) -> Finding | None:
    if closed := by_recursion(link, memory):
        memory.take(link)
    return closed or by_expansion(link, memory.context) or by_asymptote(link, memory.context)


def _taken_as_stated(link: Link, memory: Memory) -> Finding | None:
    """A link in which there is nothing to test."""
    stated = link.relation in (":=", "=:") or (link.relation == r"\ne" and not link.is_arithmetic)
    stated = stated or (memory.is_index(link.left) and is_literal(link.right) and not link.is_later)
    if link.mark == "assume" or (not link.mark and (stated or memory.is_fresh_definition(link))):
        memory.take(link)
        return given("a premise" if link.mark or link.relation == r"\ne" else "a definition or a value", link)
    if not link.mark and link.relation == "=" and lists_its_entries(named(link.left) or link.left, link.right):
        memory.context.forget(named(link.left) or link.left)
        if link.left.kind == "symbol" and starts_with_one(link.right):
            memory.suppose((link.left._replace(args=(number(0),), bold=False), number(1)))
        return given("names the entries", link)
    if not link.mark and names_several(link):
        for name, value in zip(link.left.args, link.right.args, strict=True):
            memory.define(name, value)
        return given("values", link)
    if not link.mark and not link.is_later and (softmax := explain.softmax_name(link, memory.context)):
        memory.context.declare(softmax, 0, Declaration(memory.context.place, role="softmax"))
        return given("defines the softmax", link)
    return None


def _by_layers(link: Link, memory: Memory) -> Finding | None:
    if not (layered := layers.apart(link, memory)):
        return None
    finding = _decide(*layered)
    if finding.verdict == "given":
        memory.take(link)
    elif finding.verdict in ("unchecked", "refuted") and link.head and defines(link.head, link.right):
        memory.define(link.head, link.right)
    return finding


def _decide(link: Link, memory: Memory) -> Finding:
    context = memory.context
    if link.relation in (":=", "=:"):
        link = replace(link, relation="=")

    link = with_sums(by_values(by_bayes(link, context), context), context)
    plain = explain.by_definitions(link, context)
    bounded = explain.by_bounds(link, memory) if plain.status != "holds" else None
    if plain.status == "conditional" and _rules_out_a_tie(link):
        memory.take(link)
        return given("a condition", link)
    if (best := bounded if bounded and bounded.status == "holds" else plain).confirms:
        if has_lost_transpose(best, context):
            return findings.undecided(replace(best, status="ambiguous"))
        if _pins_its_variable(best) and (slip := _wrong_derivative(try_link(link, Support(), context), context)):
            return slip
        if link.left.kind == "call" and link.left.args[0].text == r"\sigma" and defines(link.left, link.right):
            context.declare(r"\sigma", 0, Declaration(context.place, role="sigmoid"))
        return findings.confirmed(best)
    if in_case := explain.by_index_case(link, memory):
        return in_case
    if link.head and is_zero(link.head) and link.relation == "=":  # 0 = a = b says that b = 0 follows from a = 0
        memory.latest = (link.left, number(0))
        memory.suppose(memory.latest)
        return judge(replace(link, left=link.right, right=number(0), head=None, joint="row"), memory)
    failures = [] if link.is_arithmetic else explain.by_premises(link, memory)
    premised = failures[0] if failures else None
    if premised and premised.confirms:
        return _from_premises(link, plain, premised, memory)
    excused = explain.by_excuses(plain, context)
    stated = bool(excused and explain.is_stated(excused, plain, context))
    if excused and (link.mark or not (assumes(link) or (not stated and states_a_name(link, context)))):
        if link.relation == "=" and Node("postfix", r"\top", (link.left,)) == link.right:
            memory.suppose((link.left, link.right))  # later steps may need it beside another premise
        return findings.excused(excused, stated)
    if not link.is_arithmetic and (whole := holds_under_all(link, memory)):
        return _from_premises(link, plain, whole, memory)
    if by_chances := by_stated_chances(plain, context):
        return findings.confirmed(by_chances)
    if _sets_out_a_boundary(link, plain, premised, memory) or (are_both_orthonormal(link) and not link.mark):
        memory.take(link)
        return given("a condition", link)
    finding = not_an_identity(link, plain, premised, memory)
    if finding.verdict in ("unchecked", "given") and bounded and (turned := _turned_round(bounded, finding, memory)):
        finding = turned
    if finding.verdict == "unchecked" and (last := _last_resort(link, plain, memory)):
        finding = last
    if finding.verdict in ("unchecked", "given"):
        finding = overlooked(link, [plain, *failures], memory) or finding
    if not link.mark:
        _go_on_from(link, finding, plain, premised, memory)
    return finding


def _rules_out_a_tie(link: Link) -> bool:
    """`|a| > 0` says that a is not 0."""
    sizes = [side for side in (link.left, link.right) if side.kind == "norm" or side.text == "|"]
    return link.relation in "<>" and not link.mark and bool(sizes) and any(map(is_zero, (link.left, link.right)))


def _sets_out_a_boundary(link: Link, plain: Trial, premised: Trial | None, memory: Memory) -> bool:
    """Two discriminants are spelt out and equated. They differ by design, often in a single sign."""
    if link.mark or link.is_later or link.relation != "=" or link.is_arithmetic or plain.support.definitions:
        return False
    return (memory.after_tie and link.joint == "row") or (link.is_at_a_special_point and not premised)


def _pins_its_variable(trial: Trial) -> bool:
    left = trial.link.left
    return left.kind == "derivative" and any(d.head in left.args[1:] for d in trial.support.definitions)


def _wrong_derivative(plain: Trial, context: Context) -> Finding | None:
    """A premise or a definition may pin the variable to where a wrong derivative happens to be right."""
    link = plain.link
    if link.left.kind != "derivative" or plain.status != "fails" or any(imbalance(plain)) or is_zero(link.right):
        return None
    mended = repair(plain, context, far_fetched=True)
    return findings.refuted(plain, mended) if mended else None


def _hides_a_slip(plain: Trial, premised: Trial, memory: Memory) -> bool:
    """An old condition makes a term vanish, in a step that one edit would make an identity."""
    premises = premised.support.premises
    are_old = bool(premises) and all(is_zero(premise[1]) and not memory.is_recent(premise) for premise in premises)
    if plain.link.mark or not are_old or plain.status != "fails" or is_zero(plain.link.right):
        return False
    return bool(repair(plain, memory.context))


def _from_premises(link: Link, plain: Trial, premised: Trial, memory: Memory) -> Finding:
    if slip := _wrong_derivative(plain, memory.context):
        return slip
    if _hides_a_slip(plain, premised, memory):
        return findings.finding("unchecked", "it holds only where an earlier formula is 0", premised, hint="claim")
    if link.relation == "=" and not link.is_later:
        memory.take(replace(link, mark=""), solved=True)
    return findings.confirmed(premised)


def _turned_round(bounded: Trial, finding: Finding, memory: Memory) -> Finding | None:
    """An inequality that is drawn from earlier ones, and holds only with its sign the other way."""
    link = bounded.link
    follows = link.mark or (
        memory.after_bound and (link.joint == "implies" or (link.says_it_follows and not link.is_later))
    )
    if link.relation == "=":  # in the case that the bounds pick, the left side may be another number
        value = true_value(bounded, memory.context) if is_numeric(link.right) and not is_zero(link.right) else None
        return findings.refuted(bounded, value) if value else None
    if bounded.status != "fails" or not (follows or (finding.verdict == "unchecked" and not link.sounds_conditional)):
        return None
    mended = None if lasting_doubt(bounded) else repair(bounded, memory.context)
    sure = link.mark and all_declared(link, memory.context)
    return findings.refuted(try_link(link, bounded.support, memory.context), mended) if mended or sure else None


def _last_resort(link: Link, plain: Trial, memory: Memory) -> Finding | None:
    """The link as a whole could not be decided."""
    if found := by_parts(link, memory):
        return found
    narrowed = explain.in_index_case(link, memory)
    in_case = explain.by_definitions(narrowed, memory.context) if narrowed else None
    if in_case and in_case.status == "fails" and (mended := repair(in_case, memory.context)):
        return findings.refuted(in_case, mended)
    if link.mark:
        return None
    if states_a_name(link, memory.context):
        return given("a definition or a value", link)
    if (premised := explain.by_few_premises(link, memory)) and (mended := repair(premised, memory.context)):
        return findings.refuted(try_link(premised.link, premised.support, memory.context), mended)
    if is_stated_relation(link, plain):
        return given("a relation between different quantities", link)
    return given("names a bound", link) if names_a_bound(link, memory.context) else None


def _go_on_from(link: Link, finding: Finding, plain: Trial, premised: Trial | None, memory: Memory) -> None:
    """Later steps start from what is written, so that one slip is reported once."""
    if finding.verdict == "given":
        if memory.slipped and link.head and is_zero(link.right):
            memory.suppose((link.head, link.right))  # the next line may go on from the true side
        memory.take(link, solved=bool(premised) and link.sounds_inferred and link.left.kind != "call")
    elif link.relation != "=":
        if finding.verdict == "unchecked" and link.relation in ORDERS and not link.is_later:
            memory.take(link)
    elif link.head:
        if defines(link.head, link.right):
            memory.define(link.head, link.right)
    elif (
        finding.verdict == "refuted"
        and link.left.kind == "call"
        and plain.support.definitions
        and defines(link.left, link.right)
    ):
        memory.define(link.left, link.right)
    elif is_operation(link.left):
        top = bare(link.left.args[0]) if link.left.kind == "derivative" else None
        is_unread = top and plain.status == "misfit" and is_name(top) and not memory.is_defined(top)
        is_slope = top or is_primed_call(link.left)
        if is_unread or (is_slope and undefined(plain)):
            memory.define(link.left, link.right)
    elif finding.verdict == "refuted" and finding.assumed and premised:
        memory.premises = memory.premises[:-1]
        memory.take(replace(link, mark=""), solved=True)
    elif finding.verdict == "unchecked" and (any(imbalance(plain)) or named(link.left)):
        memory.take(replace(link, mark=""))
