"""What words say of a random variable: "has mean 0 and variance ...", "is drawn from ...", "is uniform on ..."."""

import re
from dataclasses import dataclass, field

from derive.check.judge.links import averaged
from derive.check.judge.memory import Memory
from derive.check.meaning import declarations, distributions
from derive.check.meaning.chance import is_outcome
from derive.check.meaning.context import Declaration, Drawn, is_probability_call
from derive.check.meaning.habits import NOISES, letter
from derive.check.meaning.readings import Equation
from derive.check.meaning.spreads import with_variance
from derive.check.syntax.chains import Chain
from derive.check.syntax.cursor import Token
from derive.check.syntax.patterns import filled
from derive.check.syntax.scripts import spelling
from derive.check.syntax.tree import Node, light, number, symbol, without_bar
from derive.check.words import last_sentence

MOMENT = (
    r"\b(?:with|and|has|have|of) (?:\w+ )?(mean|variance|covariance|deviation|SD)"
    r"(?: vector| matrix)?(?: equal to| of)?\s*"
)
MEAN_ZERO = r"(?:mean (?:of )?(?:zero|0(?!\.?\d))|zero.mean)"
_HAS_LAW = re.compile(
    r"[\w ]*\b((drawn|sampled) (\w+ )?from|distributed (as|according to)|follows?|is|are|be)( an?| i\.?i\.?d\.?)? "
)
_HAS_MEAN_ZERO = re.compile(rf" (has|have|(is|are|be) ([\w.-]+,? ){{1,5}}(with|of)|(is|are|be)( an?)?) {MEAN_ZERO}")
_MEAN_ZERO_NOUN = re.compile(rf"{MEAN_ZERO}( [\w-]+){{1,2}} $")
_UNIT_VARIANCE = re.compile(r" (?:has|have|is|are|be) [\w ,-]{0,70}\b(identity|unit) (co)?variance")
_ARE_SIGNS = re.compile(r" (is|are|be) ([\w.-]+,? ){0,3}(Rademacher|(random|uniform) signs?)")
_RADEMACHER = re.compile(r"Rademacher( \w+){1,2} $")
_BERNOULLI = re.compile(r"\bBernoulli[\w ]* with (success )?(parameter|probability|mean)\s*$")
_UNIFORM = re.compile(r"\buniform(ly distributed)? (on|over|in)( the interval)? $")
_IS_OBJECT = re.compile(
    r"(\bindependent of|\bat( the| a)?( fixed)?( point)?|\bfor( all| each| every)?|\b(given|on)|^ of) $"
)
_HELD = re.compile(r"\b([Ff]or( a)? fixed|[Cc]ondition(al|ed|ally) on|Given) $")
_NOISE = re.compile(r"\b(errors?|noise)\b[^.;]*$")


def _states_a_law(chain: Chain) -> bool:
    """As `w \\sim ...` and `p(w) = ...` do. `p(w | y)` leaves the law of w as it was."""
    texts = [token.text for token in chain.sides[0]]
    is_density = texts[:2] in (["p", "("], ["P", "("]) and {"|", r"\mid"}.isdisjoint(texts)
    return any(relation.text == r"\sim" or is_density for relation in chain.relations)


def _moment(which: str, subject: Node) -> Node:
    return filled({"mean": r"\mathbb{E}[a]", "variance": "Var(a)", "covariance": "Cov(a)"}[which], a=subject)


@dataclass
class RandomVariables:
    memory: Memory
    subjects: list[Node] = field(default_factory=list)  # the symbols that "with mean ..." would be about
    noise: Node | None = None  # of the last model, for words that speak only of "the errors"

    def note_symbols(self, listed: list[Node], before: str, after: str) -> None:
        """`listed`: the symbols that this formula and those just before it name."""
        variables = [node for node in listed if node.args or letter(node.text) not in (*"ijknN", r"\mathcal{D}")]
        if not variables or (self.subjects and _IS_OBJECT.search(before)):
            return
        self.subjects = [node._replace(args=(symbol("i"),) * bool(node.args)) for node in variables]
        self.subjects = list(dict.fromkeys(self.subjects))
        for node in self.subjects if _HAS_MEAN_ZERO.match(after) or _MEAN_ZERO_NOUN.search(before) else ():
            self.memory.take_moment(_moment("mean", node), number(0))
        for node in self.subjects if _ARE_SIGNS.match(after) or _RADEMACHER.search(before) else ():
            context = self.memory.context
            signs = Declaration(context.place, domain="sign", random=True, law=(node, number(0), number(1)))
            declarations.declare(node, signs, context)
        if unit := _UNIT_VARIANCE.match(after):
            which, spread = ("covariance", symbol("I")) if unit[1] == "identity" else ("variance", number(1))
            for node in self.subjects:
                self.memory.take_moment(_moment(which, node), spread)

    def note_density(self, sides: list[Node]) -> None:
        """`p(w) = N(w | m, S)` and `P(y = 1) = p` say how a variable is distributed."""
        if len(sides) != 2 or not is_probability_call(sides[0]):
            return
        (_, subject, *given), value, context = sides[0].args, sides[1], self.memory.context
        if any(node.kind != "given" for node in given):
            return
        if subject.kind == "symbol" and value.kind == "call" and light(value.args[1]) == light(subject):
            law = value._replace(args=(value.args[0], *map(without_bar, value.args[2:])))
            law = with_variance(law, context.spreads)
            if not distributions.moments(law):
                return
            context.model.append(Drawn(subject, law, context.place, tuple(map(without_bar, given))))
            if len(law.args) == 3 and not given:
                declarations.declare(subject, declarations.distributed(subject, law, context.place), context)
        elif not given and is_outcome(subject) and subject.args[1] == number(1) and value.kind in ("symbol", "number"):
            label = subject.args[0]
            if (declared := context.declarations.get(declarations.key(label))) and declared.domain == "binary":
                law = Node("call", "", (symbol("Bernoulli"), value))
                declarations.declare(label, declarations.distributed(label, law, context.place), context)

    def note_conditions(self, found: list[Chain], before: str, after: str) -> None:
        """Take in "for fixed w" and "under the posterior", which last to the end of the sentence."""
        context, sentence = self.memory.context, last_sentence(before)
        if sentence != before[-300:].rstrip() or re.match(r"\s*[A-Z][a-z]", before):
            context.held, context.is_posterior = set(), False
        context.is_posterior |= "posterior" in sentence.lower()
        letters = {token.text for chain in found for token in chain.sides[0] if token.kind == "letter"}
        if _HELD.search(before) and after.startswith(",") and not any(chain.relations for chain in found):
            context.held = letters
        if any(map(_states_a_law, found)):
            context.updated = context.updated | letters if context.is_posterior else context.updated - letters

    def note_model(self, sides: list[Node]) -> None:
        terms = [term for side in sides if side.kind == "add" for term in side.args]
        self.noise = next((term for term in terms if letter(term.text) in NOISES), self.noise)

    def note_value(self, value: Node, before: str) -> bool:
        """Take in a formula that ends such a phrase. Returns whether this one did."""
        if re.search(r"(?<!\.\w)\.\s+[A-Z]", before):
            self.subjects = []
        if self.noise and _NOISE.search(before) and not any(letter(node.text) in NOISES for node in self.subjects):
            self.note_symbols([self.noise], "", "")
        context = self.memory.context
        if re.search(r"\b(independent|uncorrelated|i\.?i\.?d)\b[^;]{0,40}$", before):
            context.independent |= {node.text for node in self.subjects if letter(node.text) in NOISES}
        if law := _law(value, before):
            for node in self.subjects:
                declared = declarations.distributed(node, with_variance(law, context.spreads), context.place)
                declarations.declare(node, declared, context)
        elif (named := re.search(MOMENT + "$", before[-60:])) and not averaged(value):
            is_deviation = named[1] in ("deviation", "SD")
            which, value = ("variance", filled("s^2", s=value)) if is_deviation else (named[1], value)
            for node in self.subjects:
                self.memory.take_moment(_moment(which, node), value)
        else:
            return False
        return bool(self.subjects)


def _law(value: Node, before: str) -> Node | None:
    if _BERNOULLI.search(before):
        return Node("call", "", (symbol("Bernoulli"), value))
    if _UNIFORM.search(before) and value.kind == "group" and value.text in "([" and len(value.args) == 2:
        return Node("call", "", (symbol("Uniform"), *value.args))
    return value if _HAS_LAW.fullmatch(before) and distributions.moments(value) else None


def conditional_independence(sides: list[list[Token]]) -> Equation | None:
    """What `X \\perp Y \\mid Z` says."""
    found = re.fullmatch(r"([A-Za-z]) (?:\\perp )?([A-Za-z])(?:\||\\mid )([A-Za-z])", " ".join(map(spelling, sides)))
    if not found:
        return None
    p, (x, y, z) = symbol("P"), map(symbol, found.groups())
    joint, first, second = (Node("call", "", (p, *names, Node("given", "", (z,)))) for names in ((x, y), (x,), (y,)))
    return joint, Node("row", "", (first, second))
