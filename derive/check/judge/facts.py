"""A link as plain algebra on all that has just been stated, whatever became of those statements.

Means, derivatives and undefined functions are sealed, so a statement about one can be used as it stands.
"""

import re
from dataclasses import replace

from derive.check.judge import findings
from derive.check.judge.forms import may_be_a_call
from derive.check.judge.links import Link, defines, is_name, is_numeric, is_operation, lists_its_entries
from derive.check.judge.memory import ORDERS, Fact, Memory, is_property
from derive.check.judge.repairs import TELLING_SIZE, far_repair, repair, tight_repair
from derive.check.judge.residuals import is_data
from derive.check.judge.results import is_another_case
from derive.check.judge.slips import is_telling, may_be_a_slip
from derive.check.judge.support import MOST_PREMISES, Support, names
from derive.check.judge.trials import Trial, try_link
from derive.check.judge.unstated import has_namesakes
from derive.check.judge.values import true_value
from derive.check.meaning import sealed
from derive.check.meaning.context import Context, Definition, head_name, is_moment_name, is_probability_call
from derive.check.meaning.readings import Equation
from derive.check.syntax.tree import Node, factors, free_names, terms, unsigned
from derive.check.verdicts import Finding

_NO_UNKNOWNS = {*"ijkeI", r"\pi", r"\infty"}


def _unknowns(side: Node) -> set[str | Node]:
    found = sealed.parts(side)
    return {part.text if part.kind == "symbol" else sealed.pattern(part) for part in found} - _NO_UNKNOWNS


def _both(link: Link) -> set[str | Node]:
    return _unknowns(link.left) | _unknowns(link.right)


def _seals(link: Link) -> set[Node]:
    return {part for part in _both(link) if isinstance(part, Node)}


def _is_a_function(fact: Link) -> bool:
    """Whether it says what `f(x)` is for any x."""
    name = fact.left
    if name.kind != "call" or fact.relation in ORDERS or is_probability_call(name) or not defines(name, fact.right):
        return False
    varies = not free_names(fact.right).isdisjoint(argument.text for argument in name.args[1:])
    return varies and not (is_property(name, fact.right) or is_moment_name(name))


def _would_mislead(fact: Fact, link: Link) -> bool:
    """A value of what both sides have would confirm false identities, and a bold letter is not its light twin."""
    name, body = fact.link.left, fact.link.right
    if may_be_a_call(name):
        return True
    if name.kind != "symbol" or fact.link.relation in ORDERS:
        return False
    if any(name in factors(unsigned(term)) for term in terms(body)):  # an update
        return True
    if is_numeric(body) and name.text in _unknowns(link.left) & _unknowns(link.right):
        return True
    return name._replace(bold=not name.bold) in link.nodes() and name not in link.nodes()


def _points(link: Link, name: Node) -> list[Node]:
    """Where the link takes a function of one argument."""
    calls = (node for node in link.nodes() if node.kind == "call" and node.args[:-1] == (name,))
    return list(dict.fromkeys(call.args[1] for call in calls))


def _instances(rule: Link, link: Link) -> list[Link]:
    """An inequality in `f(x)` and `f(y)` that holds for all x and y, at the two points where the link takes f."""
    call = next((node for node in rule.nodes() if node.kind == "call"), None)
    if not call or rule.relation not in ORDERS or not re.search(r"\b(all|any|every)\b", f"{rule.lead} {rule.remarks}"):
        return [rule]
    variables, points = _points(rule, call.args[0]), _points(link, call.args[0])
    if not len(variables) == len(points) == 2 or any(x.kind != "symbol" or x.args for x in variables):
        return [rule]
    places = [point if point.kind == "symbol" else Node("group", "(", (point,)) for point in points]
    swaps = (dict(zip(variables, order, strict=True)).get for order in (places, places[::-1]))
    cases = [replace(rule, left=rule.left.replaced(swap), right=rule.right.replaced(swap)) for swap in swaps]
    return [case for case in cases if _seals(case) <= _seals(link)]


def _related(link: Link, memory: Memory) -> list[Fact]:
    """The recent facts that are tied to the link, directly or through each other."""
    here = memory.context.place
    recent = [fact for fact in memory.facts if here.paragraph - fact.place.paragraph <= 1]
    recent = [fact._replace(link=case) for fact in recent for case in _instances(fact.link, link)]
    recent = [fact for fact in recent if not _would_mislead(fact, link)]
    known, found = _both(link), list[Fact]()
    while True:
        called = {head_name(part) for part in known if isinstance(part, Node)}
        new = [
            fact
            for fact in recent
            if fact not in found
            and (head_name(fact.link.left) in called if _is_a_function(fact.link) else _both(fact.link) & known)
        ]
        if not new:
            return [fact for fact in recent if fact in found]
        found += new
        known = known.union(*(_both(fact.link) for fact in new))


def _support(facts: list[Fact], memory: Memory) -> Support:
    """A name's first formula defines it. Any other is one more equation."""
    definitions: list[Definition] = []
    premises: list[Equation] = []
    for link, place in facts:
        taken = {head_name(d.head) for d in definitions}.union(*(free_names(d.body) for d in definitions))
        is_new = link.left.kind == "symbol" and link.left.text not in taken | free_names(link.right)
        if link.relation in ORDERS:
            premises.append(memory.with_slack(link.left, link.relation, link.right))
        elif is_new or (_is_a_function(link) and head_name(link.left) not in taken):
            definitions.append(Definition(link.left, link.right, place, is_numeric(link.right)))
        else:
            premises.append((link.left, link.right))
    return Support(tuple(definitions), tuple(premises), sealed=True)


def _could_follow(link: Link, facts: list[Fact]) -> bool:
    """What only one side has must be tied to something. One that is stated again is no step."""
    if any({fact.link.left, fact.link.right} == {link.left, link.right} for fact in facts):
        return False
    if link.stands_alone:  # few links do, so each is worth a trial
        return True
    functions = {head_name(fact.link.left) for fact in facts if _is_a_function(fact.link)}
    lone = (_unknowns(link.left) ^ _unknowns(link.right)).difference(*(_both(fact.link) for fact in facts))
    return all(isinstance(part, Node) and head_name(part) in functions for part in lone)


def _is_a_result(link: Link, facts: list[Fact], context: Context) -> bool:
    is_local = link.stands_alone and link.is_set_apart and all(fact.place == context.place for fact in facts)
    if not facts:
        return link.is_later or (is_local and len(link.nodes()) >= TELLING_SIZE)
    if link.is_later:
        return not is_name(link.left)  # or else it goes on to give a value
    return link.says_it_follows or (is_local and not (link.is_listed or link.starts_afresh))


def _sums_both_ways(held: Support) -> bool:
    """The sums of a table's rows and those of its columns have one total, which their seals would hide."""
    sums = (node for node in held.nodes() if node.text == r"\sum" and len(node.args[0].args) == 2)
    tables = {(whole.args[0].text, whole.args[1].args[0]) for whole in sums if whole.args[0].kind == "symbol"}
    return len(tables) > len(dict(tables))


def _mended(trial: Trial, is_all: bool, context: Context) -> Link | None:
    """`is_all`: nothing else has been said of its letters."""
    link = trial.link
    if (not trial.support.equations and has_namesakes(trial)) or _sums_both_ways(trial.support):
        return None
    if is_numeric(link.right) and link.relation == "=":
        return true_value(trial, context) if is_all else None
    mended = repair(trial, context, far_fetched=True)
    if is_all:
        mended = mended or far_repair(trial, context)
    if link.relation in ORDERS and link.says_it_follows:
        mended = mended or tight_repair(trial, context)
    return mended if mended and is_telling(link, mended, trial.support) else None


def _hides_a_slip(held: Trial, context: Context) -> bool:
    """Whether the facts make a term vanish, in a step that one edit would make an identity."""
    if _unknowns(held.link.left) != _unknowns(held.link.right) and not is_operation(held.link.left):
        return False
    plain = try_link(held.link, Support(sealed=True), context)
    return plain.status in ("fails", "misfit") and not is_numeric(held.link.right) and bool(repair(plain, context))


def by_facts(link: Link, memory: Memory, is_refuted: bool) -> Finding | None:
    context = memory.context
    if link.relation not in ("=", *ORDERS) or link.is_arithmetic or link.mark == "assume":
        return None
    if lists_its_entries(link.left, link.right):
        return None
    facts = _related(link, memory)
    if not (facts or _seals(link)) or len(facts) > MOST_PREMISES or not _could_follow(link, facts):
        return None
    if not (facts if is_refuted else _is_a_result(link, facts, context)):
        return None
    held = _support(facts, memory)
    if any(is_data(definition, [link.left, link.right, *held.sides]) for definition in held.definitions):
        return None
    context.restart()
    trial = try_link(link, held, context)
    are_aliases = bool(facts) and all(fact.link.left.kind == fact.link.right.kind == "symbol" for fact in facts)
    if trial.status == "holds" and (are_aliases or not _hides_a_slip(trial, context)):
        return findings.confirmed(trial)
    if is_refuted or trial.status != "fails" or is_another_case(link, held) or not may_be_a_slip(link):
        return None
    own = names((link.left, link.right))
    others = (fact.link for fact in memory.facts if fact not in facts and fact.place == context.place)
    is_all = link.stands_alone and all(own.isdisjoint(names([other.left])) for other in others)
    mended = _mended(trial, is_all, context)
    return findings.refuted(trial, mended) if mended else None
