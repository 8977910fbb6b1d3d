"""The closed form of a recursion, as `w_t = (1 - a)^t w_0` is of `w_{t+1} = (1 - a) w_t`. It is tried at two steps."""

from dataclasses import replace
from itertools import islice

from derive.check.judge import edits, findings
from derive.check.judge.links import Link, is_numeric
from derive.check.judge.memory import Memory
from derive.check.judge.support import Support, names
from derive.check.judge.trials import Trial, try_link
from derive.check.meaning.context import Context, Definition
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node, bare, number, unsigned
from derive.check.verdicts import Finding

_STEPS = (3, 4)
_MOST_EDITS = 40
_DISAGREES = "it does not agree with the recursion"


def _member(node: Node) -> Node:
    """The `F_m` of `F_m(x)`."""
    return node.args[0] if node.kind == "call" else node


def _step(node: Node) -> Node | None:
    member = _member(node)
    return member.args[0] if member.kind == "symbol" and len(member.args) == 1 else None


def _at(tree: Node, counter: Node, value: int) -> Node:
    """With a number for the counter, and `3 - 1` worked out."""

    def put_in(node: Node) -> Node | None:
        if node.kind == "add" and len(node.args) == 2 and node.args[0] == counter:
            if (shift := unsigned(node.args[1])).text.isdecimal() and len(shift.text) == 1:
                return number(max(value + int(shift.text) * (1 if shift is node.args[1] else -1), 0))
        return number(value) if node == counter else None

    return tree.replaced(put_in)


def _counter(rule: Link, name: str) -> tuple[Node, int] | None:
    """The t of a rule that gives step t + 1 from step t, with 1; or of one that gives t from t - 1, with 0."""
    step = _step(rule.left)
    counter = step and (step.args[0] if step.kind == "add" else step)
    if not step or not counter or counter.kind != "symbol" or _member(rule.left).text != name:
        return None
    ahead = int(_at(step, counter, 1).text == "2")
    earlier = {_at(n.args[0], counter, 2 - ahead) for n in rule.right.walk() if n[:2] == ("symbol", name) and n.args}
    return (counter, ahead) if earlier == {number(1)} else None


def _unrolled(rule: Link, counter: Node, ahead: int, starts: list[Definition], context: Context) -> Support:
    first = 1 + any(_step(start.head) == number(1) for start in starts)
    steps = [[_at(side, counter, k - ahead) for side in (rule.left, rule.right)] for k in range(first, _STEPS[-1] + 1)]
    return Support((*starts, *(Definition(head, body, context.place, is_value=False) for head, body in steps)))


def _tried(link: Link, step: Node, held: Support, context: Context) -> Trial:
    for k in _STEPS:
        trial = try_link(replace(link, left=_at(link.left, step, k), right=_at(link.right, step, k)), held, context)
        if trial.status != "holds":
            break
    return trial


def _recent(memory: Memory) -> list[Link]:
    here = memory.context.place.paragraph
    return [fact.link for fact in memory.facts if here - fact.place.paragraph <= 2 and fact.link.relation == "="]


def _support(name: str, memory: Memory) -> tuple[Support, Node] | None:
    """The first steps of the latest recursion for this name, and its counter."""
    facts, context = _recent(memory), memory.context
    rules = [(fact, found) for fact in facts if (found := _counter(fact, name))]
    if not rules:
        return None
    starts = [
        Definition(fact.left, bare(fact.right), context.place, is_numeric(fact.right))
        for fact in facts
        if _member(fact.left).text == name and _step(fact.left) in (number(0), number(1))
    ]
    rule, (counter, ahead) = rules[-1]
    return _unrolled(rule, counter, ahead, starts[-1:], context), counter


def _decided(link: Link, step: Node, held: Support, context: Context, is_sure: bool) -> Finding | None:
    context.restart()
    trial = _tried(link, step, held, context)
    if trial.status == "holds":
        return Finding("tested", f"it agrees with the recursion at steps {_STEPS[0]} and {_STEPS[1]}", link.latex)
    if trial.status != "fails":
        return None
    for right in islice(edits.simple(link.right, [], linear=False, far_fetched=True), _MOST_EDITS):
        if _tried(replace(link, right=right), step, held, context).status == "holds":
            return findings.finding("refuted", _DISAGREES, trial, replace(link, right=right))
    return findings.finding("refuted", _DISAGREES, trial) if is_sure else None


def by_recursion(link: Link, memory: Memory) -> Finding | None:
    step, name = _step(link.left), _member(link.left).text
    if link.relation != "=" or not step or step.kind != "symbol" or is_numeric(link.right):
        return None
    if any(n[:2] == ("symbol", name) and n.args and n.args[0].kind != "number" for n in link.right.walk()):
        return None
    if step not in link.right.walk() or not (found := _support(name, memory)):
        return None
    held, counter = found
    same_letters = names((link.left, link.right)) - {step.text} == names(held.sides) - {counter.text}
    return _decided(link, step, held, memory.context, is_sure=link.says_it_follows and same_letters)


def by_unrolling(link: Link, memory: Memory) -> Finding | None:
    """A link that goes back two steps, to `w_{t-2}`."""
    for node in link.right.walk() if link.relation == "=" else ():
        step = _step(node)
        if step and step.kind == "add" and step == filled("t - 2", t=step.args[0]):
            found = _support(_member(node).text, memory)
            return found and _decided(link, step.args[0], found[0], memory.context, is_sure=False)
    return None
