"""A link that looks like a definition, where the textbook says what its left side is: a density, a margin, a mean."""

from collections.abc import Callable
from dataclasses import replace

from derive.check.judge import explain, findings, likelihoods, means, posteriors, textbook
from derive.check.judge.estimates import by_estimate
from derive.check.judge.links import Link, Restated, named
from derive.check.judge.repairs import far_repair, repair
from derive.check.meaning.context import Context, Definition
from derive.check.verdicts import Finding

_RULES: tuple[Callable[[Link, Context], Restated | None], ...] = (
    likelihoods.by_law,
    likelihoods.by_two_classes,
    likelihoods.by_independence,
    likelihoods.by_marginal,
    likelihoods.by_cumulative,
    posteriors.by_density,
    posteriors.by_moment,
    posteriors.by_named_moment,
    posteriors.by_worded_moment,
    means.as_integral,
    textbook.margin,
    textbook.power_series,
    textbook.difference_quotient,
)


def by_restating(link: Link, context: Context) -> Finding | None:
    """To be asked before the link is taken in as a definition, which would then confirm it.

    The author may mean something else by the left side, so only a repair shows a slip.
    """
    if link.mark == "assume" or link.relation not in ("=", r"\propto", r"\approx"):
        return None
    if not (named(link.left) or any(node.kind in ("call", "dots", "function") for node in link.nodes())):
        return None
    if not (found := next(filter(None, (rule(link, context) for rule in _RULES)), None)):
        return by_estimate(link, context)
    known = [Definition(head, body, context.place, is_value=False) for head, body in found.known]
    context = replace(context.without(found.free), ahead=[*context.ahead, *known])
    trial = explain.by_definitions(replace(found.link, is_restated=True), context)
    if trial.status == "holds":
        finding = findings.confirmed(trial)
    elif trial.status == "fails" and (mended := repair(trial, context, True) or far_repair(trial, context)):
        if mended.left != found.link.left:
            return None
        shown = replace(link, right=mended.right) if found.link.right == link.right else mended
        finding = findings.refuted(trial, shown)
    else:
        return None
    return replace(finding, reading=link.latex, assumed=(found.reason, *finding.assumed))
