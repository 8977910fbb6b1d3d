"""A link that looks like a definition, where the textbook says what its left side is: a density, a margin, a mean."""

from collections.abc import Callable
from dataclasses import replace

from derive.check.judge import (
    conditionals,
    divergences,
    explain,
    findings,
    least_squares,
    likelihoods,
    means,
    moments,
    normalisers,
    posteriors,
    textbook,
)
from derive.check.judge.estimates import by_estimate
from derive.check.judge.links import Link, Restated, named
from derive.check.judge.memory import ORDERS
from derive.check.judge.repairs import far_repair, repair
from derive.check.judge.trials import Trial
from derive.check.meaning.context import Context, Definition
from derive.check.meaning.spreads import has_other_spread
from derive.check.verdicts import Finding

_RULES: tuple[Callable[[Link, Context], Restated | None], ...] = (
    likelihoods.by_law,
    likelihoods.by_two_classes,
    likelihoods.by_independence,
    normalisers.by_normalising,
    means.as_integral,
    likelihoods.by_marginal,
    likelihoods.by_cumulative,
    posteriors.by_density,
    posteriors.by_moment,
    posteriors.by_named_moment,
    posteriors.by_worded_moment,
    conditionals.by_conditioning,
    least_squares.by_normal_equations,
    least_squares.by_slope,
    textbook.margin,
    textbook.power_series,
    textbook.difference_quotient,
)


def _restated(link: Link, context: Context) -> Restated | None:
    rules = (means.as_integral,) if link.relation in ORDERS else _RULES
    return next(filter(None, (rule(link, context) for rule in rules)), None)


def _tried(found: Restated, context: Context) -> tuple[Trial, Context]:
    known = [Definition(head, body, context.place, is_value=False) for head, body in found.known]
    context = replace(context.without(found.free), ahead=[*context.ahead, *known])
    return explain.by_definitions(replace(found.link, is_restated=True), context), context


def _mended(link: Link, found: Restated, failed: Trial, context: Context) -> Link | None:
    for turned in divergences.reversals(link):
        if (other := _restated(turned, context)) and _tried(other, context)[0].status == "holds":
            return turned
    mended = repair(failed, context, far_fetched=True) or far_repair(failed, context)
    if not mended or mended.left != found.link.left:
        return None
    relation = mended.relation if link.relation in ORDERS else link.relation
    return replace(link, relation=relation, right=mended.right) if found.link.right == link.right else mended


def by_restating(link: Link, context: Context) -> Finding | None:
    """To be asked before the link is taken in as a definition, which would then confirm it.

    The author may mean something else by the left side, so only a repair shows a slip.
    """
    if link.mark == "assume" or link.relation not in ("=", r"\propto", r"\approx", *ORDERS):
        return None
    if not (named(link.left) or any(node.kind in ("call", "dots", "function") for node in link.nodes())):
        return None
    if context.spreads and any(has_other_spread(node, context.spreads) for node in link.nodes()):
        return None  # the stated laws have been given their variances, but a link's own densities have not
    if not (found := _restated(link, context)):
        return by_estimate(link, context)
    return _decided(link, found, context)


def by_whole_law(link: Link, context: Context) -> Finding | None:
    """Integrals are slow, so this is for a link that the first moments of a law could not decide."""
    context.restart()
    found = moments.by_distribution(link, context)
    return found and _decided(link, found, context)


def _decided(link: Link, found: Restated, context: Context) -> Finding | None:
    trial, context = _tried(found, context)
    if trial.status == "holds" and not found.is_one_of_several:
        finding = findings.confirmed(trial)
    elif trial.status == "fails" and (mended := _mended(link, found, trial, context)):
        finding = findings.refuted(trial, mended)
    else:
        return None
    return replace(finding, reading=link.latex, assumed=(found.reason, *finding.assumed))
