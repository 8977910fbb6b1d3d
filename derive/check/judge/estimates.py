"""The likelihood of the stated model must be level at `w_{ML}`, and its posterior at `w_{MAP}`."""

import re
from dataclasses import replace
from itertools import chain, islice

from derive.check.judge import edits, findings
from derive.check.judge.links import Link, is_numeric, named
from derive.check.judge.memory import is_variance
from derive.check.judge.models import DATA, FLAT, Factor, Question, asked, stated
from derive.check.judge.support import Support
from derive.check.judge.trials import Trial, try_link
from derive.check.judge.unfolding import needed
from derive.check.meaning.context import Context, Definition
from derive.check.meaning.habits import letter
from derive.check.syntax.tree import Node, number, symbol
from derive.check.verdicts import Finding

_MOST_EDITS = 40
_LABEL = re.compile(r"[_^]\{(?:\\text\{)?(MAP|MLE?)\}", re.IGNORECASE)
_KIND = re.compile(r"\b(?:map|maximum a posteriori|posterior mode)\b|\b(?P<likelihood>mles?|ml|maximum.likelihood)\b")


def _is_estimate(node: Node) -> bool:
    return node.kind == "symbol" and (node.text.startswith(r"\hat ") or bool(_LABEL.search(node.text)))


def _parameter(estimate: Node) -> Node:
    return estimate._replace(text=letter(estimate.text))


def _tried(link: Link, question: Question, context: Context, quick: bool) -> Trial:
    """Each other parameter has its own estimate, if the notes give one."""
    (w,) = question.variables
    recent = (d.head for known in context.definitions.values() for d in known[-2:] if not context.is_carried_over(d))
    values = {_parameter(node): node for node in chain(recent, link.right.walk()) if _is_estimate(node)}
    values = {name: value for name, value in values.items() if name[:2] in (n[:2] for n in question.joint.walk())}
    values[w] = Node("function", "sqrt", (link.right,)) if is_variance(link.left) else link.right
    known = needed((question.joint, Node("row", "", tuple(values.values()))), context, everything=True)
    known = tuple(d for d in known if d.head.text not in (name.text for name in values))
    own = (Definition(name, value, context.place, is_value=False) for name, value in values.items())
    return try_link(Link(question.slope(w), "=", number(0)), Support((*known, *own)), context, quick)


def by_estimate(link: Link, context: Context) -> Finding | None:
    name = named(link.left)
    if not (name and _is_estimate(name) and (name == link.left or is_variance(link.left))) or link.relation != "=":
        return None
    kinds = _KIND.finditer(" ".join([link.sentence, *_LABEL.findall(name.text)]).lower())
    kind = next(reversed([*kinds]), None)  # in "unlike the MAP estimate, the MLE is", the last
    w, model = _parameter(name), stated(context)
    if not kind or "unbiased" in link.sentence or is_numeric(link.right) or w.text in (n.text for n in link.nodes()):
        return None
    if kind["likelihood"]:
        model[w.text] = Factor(w, FLAT, frozenset())
    if not (question := asked([w], [DATA], model, link)):
        return None
    context = context.without(question.free)
    subject = f"the {'likelihood' if kind['likelihood'] else 'posterior'} of the stated model"
    trial = _tried(link, question, context, quick=False)
    if trial.status == "holds":
        return Finding("tested", f"{subject} is level there", link.latex)
    sides = chain(edits.wrapped(link.right), edits.simple(link.right, [symbol("n")], linear=True, far_fetched=True))
    for right in islice(sides, _MOST_EDITS if trial.status == "fails" else 0):
        mended = replace(link, right=right)
        is_ruled_out = _tried(mended, question, context, quick=True).status in ("fails", "misfit")
        if not is_ruled_out and _tried(mended, question, context, quick=False).status == "holds":
            return findings.finding("refuted", f"{subject} is not level there", trial, mended)
    return None
