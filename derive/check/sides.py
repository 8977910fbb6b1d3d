"""Parses the sides of a chain, with what the notes have shown of their letters."""

import re
from dataclasses import replace

from derive.check.derivative_names import primes
from derive.check.meaning import distributions
from derive.check.meaning.context import Context
from derive.check.meaning.habits import is_capital, letter
from derive.check.shorthand import spelt_out
from derive.check.syntax.chains import Chain
from derive.check.syntax.cursor import Token
from derive.check.syntax.parser import parse
from derive.check.syntax.survey import survey
from derive.check.syntax.tree import Node, bare
from derive.check.verdicts import Unchecked

type Side = Node | Unchecked


def sides_of(chain: Chain, context: Context) -> list[Side]:
    if context.sigma_sums:
        chain = replace(chain, sides=[list(map(_as_sum, side)) for side in chain.sides])
    if context.timed or context.star_transposes:
        chain = replace(chain, sides=[_as_usual(side, context) for side in chain.sides])
    seen = survey(chain.sides, context.functions, context.families)
    constant = context.declarations.get(("L", 0))
    if constant and constant.domain == "positive" and context.is_near(constant) and "L" not in context.functions:
        seen.functions.discard("L")  # it is Lipschitz's
    seen.bound |= context.counters
    seen.counts |= context.exponents
    seen.iterates, seen.scores, seen.t_transposes = context.iterates, context.scores, context.t_transposes
    seen.bracketed = context.bracketed
    parsed: list[Side] = []
    for tokens in chain.sides:
        try:
            parsed.append(bare(parse(tokens, seen)))
        except Unchecked as error:
            parsed.append(error if tokens else Unchecked("one side of the relation is missing"))
    if chain.relations and chain.relations[0].text in ("=", ":=") and _names_a_primed_symbol(parsed, context):
        context.primed.add(chain.sides[0][0].text)
    if any(token.text == "'" for tokens in chain.sides for token in tokens):
        slopes = primes([side for side in parsed if isinstance(side, Node)], context)
        parsed = [bare(side.replaced(slopes.get)) if isinstance(side, Node) else side for side in parsed]
    parsed = _with_subject(parsed)
    return [spelt_out(side, not i, context) if isinstance(side, Node) else side for i, side in enumerate(parsed)]


def _with_subject(sides: list[Side]) -> list[Side]:
    """In `p(x | z) = N(m, S)`, the Gaussian is taken at x."""
    first = sides[0] if sides else None
    if not (isinstance(first, Node) and first.kind == "call" and letter(first.args[0].text) in [*"pPq"]):
        return sides
    subjects = [argument for argument in first.args[1:] if argument.kind != "given"]
    if [subject.kind for subject in subjects] != ["symbol"]:
        return sides

    def taken(law: Side) -> Side:
        if not (isinstance(law, Node) and distributions.is_normal(law)) or any(a.kind == "given" for a in law.args):
            return law
        return law._replace(args=(law.args[0], *subjects, *(Node("given", "", (a,)) for a in law.args[1:])))

    return [*map(taken, sides)]


def _as_sum(token: Token) -> Token:
    return token._replace(kind="sign", text=r"\sum") if token.text == r"\Sigma" else token


def _as_usual(tokens: list[Token], context: Context) -> list[Token]:
    """`w(t + 1)` as `w_{t + 1}`, and the star of a conjugate transpose as a T."""
    usual = list(tokens)
    for i in reversed(range(1, len(tokens))):
        token, spelt = tokens[i], "".join(t.text for t in tokens[i : i + 5])
        name = tokens[i - 3 if "".join(t.text for t in tokens[max(i - 2, 0) : i]) in ("^T", r"^\top") else i - 1]
        if context.star_transposes and token.text == "*" and tokens[i - 1].text == "^":
            usual[i] = token._replace(text=r"\top")
        elif name.text in context.timed and (step := re.match(r"\(([tn]([-+]1)?|0)\)", spelt)):
            end = i + len(step[0]) - 1
            usual[end] = tokens[end]._replace(text="}")
            usual[i : i + 1] = [token._replace(text="_"), token._replace(text="{")]
    return usual


def _names_a_primed_symbol(sides: list[Side], context: Context) -> bool:
    """In `z' = z + d`, the prime makes a new name, unless z is a function."""
    if len(sides) < 2 or not isinstance(head := sides[0], Node) or not isinstance(body := sides[1], Node):
        return False
    name = head.args[0] if head[:2] == ("postfix", "'") else head
    if name is head or name.kind != "symbol" or context.primes_transpose or context.definitions.get(name.text):
        return False
    if is_capital(name.text):  # A' may be a transpose, but L' is a loss with a term added
        return name.text == "L" and all(node.text != name.text for node in body.walk())
    return name in body.walk() and head not in body.walk()
