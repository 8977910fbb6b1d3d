"""`A \\iff B` says two things. Once B has been drawn from A, A must be drawn from B."""

import re
from dataclasses import replace

from derive.check.judge import support
from derive.check.judge.links import Link, is_name
from derive.check.judge.memory import ORDERS, Memory
from derive.check.judge.trials import try_link
from derive.check.judge.unfolding import needed
from derive.check.meaning.context import head_name
from derive.check.verdicts import Finding

_EQUIVALENT = re.compile(r"\bequivalent(ly| \w+)\W*$")


def both_ways(link: Link, confirmed: Finding, memory: Memory) -> Finding:
    first = memory.previous
    is_claimed = link.is_equivalence or (link.relation in ORDERS and _EQUIVALENT.search(link.lead))
    if not (is_claimed and first and confirmed.assumed) or first.is_later or link.is_later:
        return confirmed
    if not {first.relation, link.relation} <= {*ORDERS, "="}:
        return confirmed
    sides = (first.left, first.right, link.left, link.right)
    # Either may have been taken as a definition, which would beg the question.
    context = memory.context.without([head_name(side) for side in sides if is_name(side)])
    functions = {r"\sigma"} & {node.args[0].text for node in first.nodes() if node.kind == "call"}
    if support.names(sides[:2]) - support.names(sides[2:]) - functions - {"e"}:
        return confirmed  # a symbol has been put in, by some other fact
    second = memory.with_slack(link.left, link.relation, link.right) if link.relation in ORDERS else sides[2:]
    held = support.Support(needed(sides[:2], context), (second,))
    context.restart()
    if try_link(first, held, context).status != "fails":
        return confirmed
    return replace(confirmed, verdict="conditional", reason="it follows from the line before, but does not imply it")
