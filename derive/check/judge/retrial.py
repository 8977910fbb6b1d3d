"""A refuted link is heard again if it rests on something that its author may not have had in mind."""

from dataclasses import replace

from derive.check.judge import explain, findings, support
from derive.check.judge.closed import FRESH
from derive.check.judge.figures import figure_of_speech
from derive.check.judge.links import Link, is_literal
from derive.check.judge.memory import Memory
from derive.check.judge.repairs import TELLING_SIZE
from derive.check.judge.support import Support
from derive.check.judge.trials import fitting, try_link
from derive.check.judge.unfolding import needed
from derive.check.judge.worded import could_be_said_in_words
from derive.check.meaning.context import Context, head_name, is_probability_call
from derive.check.meaning.habits import PARAMETERS, letter
from derive.check.syntax.tree import Node, factors, is_numbered, number, terms
from derive.check.verdicts import Finding


def _from_before_the_slip(link: Link, memory: Memory) -> Finding | None:
    """A misprint in a chain need not reach the next step, which may go on from the true side."""
    if not (true := memory.before_slip) or true.place.passage != memory.context.place.passage:
        return None
    for held in support.by_definitions(link, memory.context):
        mended = tuple(replace(d, body=true.body) if d.head == true.head else d for d in held.definitions)
        if mended == held.definitions:
            continue
        inner = needed((true.head, true.body), memory.context, everything=True)  # what the true side rests on
        for definitions in dict.fromkeys((mended, (*mended, *(d for d in inner if d not in held.definitions)))):
            if (trial := try_link(link, Support(definitions), memory.context)).status == "holds":
                return findings.confirmed(trial)
    return None


def _from_sound_premises(link: Link, memory: Memory) -> Finding | None:
    """Nor need a misprinted equation reach the next one."""
    if not memory.slipped or memory.sound == memory.premises:
        return None
    trials = explain.by_premises(link, replace(memory, premises=memory.sound))
    return findings.confirmed(trials[0]) if trials and trials[0].status == "holds" else None


def _has_old_shapes(link: Link, context: Context) -> bool:
    """Whether it holds but for shapes that the words gave its letters some paragraphs ago."""
    uses = {(node.text, len(node.args)) for node in link.nodes() if node.kind == "symbol"}
    shaped = {use: d for use in uses if (d := context.declarations.get(use)) and d.sizes}
    if not shaped or any(d.firm or context.place.paragraph - d.place.paragraph <= FRESH for d in shaped.values()):
        return False
    if any(node.text == r"\top" for node in link.nodes()) and fitting(link.left, context):
        return False  # it starts from those shapes, so a transpose has been lost
    others = {use: d for use, d in context.declarations.items() if use not in shaped}
    afresh = replace(context, declarations=others, tried={}, work=0)
    return any(
        try_link(link, Support(excuses=excuses), afresh).status == "holds"
        for excuses in (frozenset[str](), frozenset({"symmetric"} & context.near_cues))
    )


def _may_count_from_zero(link: Link, memory: Memory) -> bool:
    """Beside a `w_0` and a written-out system in w, the `w_1` may be the first entry or the second."""
    stated = {node for fact in memory.facts for node in fact.link.nodes()}
    wholes = {node._replace(args=()) for node in link.nodes() if is_numbered(node) and number(0) not in node.args}
    wholes &= stated
    has_matrix = any(node.kind == "matrix" for node in stated)
    return has_matrix and any(whole.text in memory.context.intercepts for whole in wholes)


def _has_number(node: Node) -> bool:
    return node.kind == "subscript" and node.args[1].kind == "number"


def _is_within_a_chain(link: Link) -> bool:
    return link.is_later and min(len([*side.walk()]) for side in (link.left, link.right)) >= TELLING_SIZE


def _has_raised_label(link: Link, refuted: Finding) -> bool:
    """Nobody raises a letter to 0 or 1 for its value, but in a polynomial or to state that very rule."""
    powers = [node for node in link.nodes() if node.kind == "power" and node.args[0].kind == "symbol"]
    has_label = any(node.args[1] in (number(0), number(1)) and node.args[0].text != "e" for node in powers)
    is_mended = refuted.repair and len(link.nodes()) > TELLING_SIZE // 2
    is_rule = link.right == number(0) and letter(head_name(link.left)) not in PARAMETERS
    return has_label and not (is_mended or (link.is_later and len(powers) > 2) or is_rule)


def _linear_in(link: Link) -> set[Node]:
    """The unknowns of an equation such as `2a + b = 2`."""
    total, value = (link.right, link.left) if is_literal(link.left) else (link.left, link.right)
    unknown = [[factor for factor in factors(term) if factor.kind != "number"] for term in terms(total)]
    is_linear = is_literal(value) and all([factor.kind for factor in term] == ["symbol"] for term in unknown)
    return {term[0] for term in unknown} if is_linear else set()


def _is_row_of_a_system(link: Link, memory: Memory) -> bool:
    """A system that is to be fitted by least squares has no solution."""
    is_row = link.joint == "row" and not (link.is_later or link.concludes) and bool(_linear_in(link))
    return is_row and any(_linear_in(fact.link) == _linear_in(link) for fact in memory.facts)


def _is_a_prior(node: Node) -> bool:
    return is_probability_call(node) and len(node.args) == 2


def _doubt(link: Link, refuted: Finding, memory: Memory) -> str:
    if memory.context.is_foreign and not (refuted.repair or _is_within_a_chain(link)):
        return "not an identity; only words in English are read"
    if "flat" in memory.context.near_cues and any(map(_is_a_prior, link.left.walk())) and not refuted.assumed:
        return "the prior may be a constant"
    if _has_raised_label(link, refuted):
        return "the raised 0 or 1 may be a label"
    if _is_row_of_a_system(link, memory):
        return "it may be one more equation of a system"
    if not refuted.repair and (why := could_be_said_in_words(link, memory.context)):
        return f"not an identity; {why}"
    is_numbered_from_zero = "from zero" in memory.context.near_cues and any(map(_has_number, link.nodes()))
    if is_numbered_from_zero or (refuted.assumed and _may_count_from_zero(link, memory)):
        return "the entries may be numbered from 0"
    return "it holds, but not with the shapes given earlier" if _has_old_shapes(link, memory.context) else ""


def retried(link: Link, refuted: Finding, memory: Memory) -> Finding:
    if why := figure_of_speech(link):
        return Finding("unchecked", why, link.latex, hint="skip")
    if link.mark or link.is_arithmetic:
        return refuted
    if why := _doubt(link, refuted, memory):
        return Finding("unchecked", why, link.latex, hint="claim")
    memory.context.restart()
    return _from_before_the_slip(link, memory) or _from_sound_premises(link, memory) or refuted
