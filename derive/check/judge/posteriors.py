"""What follows from the stated distributions together: a marginal, a posterior, or their moments."""

import re

from derive.check.judge.links import Link, Restated, named
from derive.check.judge.models import DATA, Model, asked, stated
from derive.check.judge.moments import is_expectation, is_moment
from derive.check.judge.unfolding import definitions_of
from derive.check.meaning import distributions
from derive.check.meaning.context import Context, is_probability_call
from derive.check.meaning.habits import letter
from derive.check.meaning.mean_labels import label
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import Node, symbol

_MOMENT = re.compile(r"\bposterior (mean|covariance|variance|precision)\b(?! and)")


def _parts(node: Node) -> tuple[list[Node], list[Node]]:
    """The subjects and the conditions of a probability, a mean or a covariance."""
    arguments = node.args[node.kind == "call" :]
    return [a for a in arguments if a.kind != "given"], [a.args[0] for a in arguments if a.kind == "given"]


def by_density(link: Link, context: Context) -> Restated | None:
    calls = [node for node in link.nodes() if is_probability_call(node)]
    if len(calls) != 1 or calls[0] not in link.left.walk() or definitions_of(calls[0], context):
        return None
    if not (question := asked(*_parts(calls[0]), stated(context), link)):
        return None
    return question.restated(link, {calls[0]: question.joint if link.relation == r"\propto" else question.density})


def by_moment(link: Link, context: Context) -> Restated | None:
    """`E[z | x]` or `Cov[z | x]`."""
    left = link.left
    if not is_moment(left) or link.relation != "=":
        return None
    subjects, conditions = _parts(left)
    conditions += [DATA] * link.mentions("posterior") + [*map(symbol, sorted(context.held))]
    if left.kind == "call" and label(left.args[0]):  # it may average over only some of the variables
        return None
    if len(subjects) != 1 or not (question := asked(subjects, conditions, stated(context), link)):
        return None
    return question.restated(link, {left: question.moment("mean" if is_expectation(left) else "covariance")})


def by_named_moment(link: Link, context: Context) -> Restated | None:
    """The m or the S that has just been named in `p(w | y) = N(w | m, S)`."""
    last = context.model[-1] if context.model else None
    if not last or context.place.paragraph - last.place.paragraph > 2 or not distributions.is_normal(last.law):
        return None
    mean, spread = last.law.args[1:]
    if link.relation != "=" or named(link.left) not in (mean, named(spread)):
        return None
    if not (question := asked([last.variable], [*last.given], stated(context), link)):
        return None
    solved = _solved(spread, question.moment("covariance"))
    return question.restated(link, {mean: question.moment("mean")} | solved)._replace(known=tuple(solved.items()))


def _solved(spread: Node, covariance: Node) -> dict[Node, Node]:
    """The S of a covariance S, the A of `A^{-1}`, or the s of `s^2`."""
    forms = {"a": "c", "a^{-1}": "(c^{-1})", "a^2": r"\sqrt{c}"}
    name = named(spread) or spread
    value = next((value for form, value in forms.items() if filled(form, a=name) == spread), None)
    return {name: filled(value, c=covariance)} if value else {}


def _parameters(model: Model) -> list[Node]:
    """The variables that have a prior."""
    parents = {parent for factor in model.values() for parent in factor.parents}
    return [factor.variable for name, factor in model.items() if name in parents]


def by_worded_moment(link: Link, context: Context) -> Restated | None:
    """After "the posterior mean is"."""
    which, name = _MOMENT.findall(link.lead), named(link.left)
    if link.relation != "=" or not (which and name and name.kind == "symbol"):
        return None
    model = stated(context)
    if len(subjects := _parameters(model)) != 1 or not (question := asked(subjects, [DATA], model, link)):
        return None
    moment = question.moment("mean" if which[-1] == "mean" else "covariance")
    if which[-1] == "precision":
        moment = filled("(c^{-1})", c=moment)
    return question.restated(link, {link.left if letter(name.text) == r"\sigma" else name: moment})
