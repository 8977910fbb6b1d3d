"""Takes in what the sentence around a formula says of its symbols."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise

from derive.check import clauses, descriptions
from derive.check.aims import OPTIMISES, Aim, aim_in_hindsight, stated_aim
from derive.check.judge.links import Link, defines, is_numeric, lists_its_entries
from derive.check.judge.memory import Memory, is_variance
from derive.check.meaning import declarations
from derive.check.meaning.context import Context, Declaration, Definition, head_name
from derive.check.meaning.habits import letter
from derive.check.meaning.readings import Equation
from derive.check.notes.pieces import Piece
from derive.check.random_variables import RandomVariables
from derive.check.sides import Side, sides_of
from derive.check.syntax.chains import Chain
from derive.check.syntax.cursor import Cursor
from derive.check.syntax.scripts import spelling
from derive.check.syntax.tree import Node, number, symbol
from derive.check.verdicts import Unchecked
from derive.check.words import last_sentence

_EQUALS = ("=", ":=", r"\equiv")
_FUNCTIONS = (*"fghF", r"\phi", r"\psi", r"\ell")
_FUNCTION_OF = re.compile(r"\b(function of|with respect to|w\.?r\.?t\.?) (the \w+ )?\s*$")
_FOR_ANY = re.compile(r"\b[Ff]or (any|all|every)( two)?( real)?( reals| vectors?| numbers?| scalars?)?\s*$")
_DEMANDS = re.compile(r"\b(if|such|requir\w+|want|needs?|must|suppose|assum\w+|subject)\b", re.IGNORECASE)
_NARROWS = re.compile(r"[.;]|\b(such|with|if|when|where|satisfying|in|at|and|require|want|need)\b")
_AND = re.compile(r",|(, )?and( the (?!matri|vector|scalar|constant)\w+)?")
_IS_SHAPED = re.compile(
    r"(\s*(is|are|be)( an?| the)?|,? an?) ((?!(of|for|in|to|with|by|from) )[\w-]+ ){0,4}"
    r"| (of|has|have) (size|shape|dimensions?) | \(| ((positive|symmetric|diagonal) )+"
)
# Words that tie a symbol to others. "The weights $w$" says nothing of w, but "the mean $m$" does.
_RELATES = re.compile(
    r"\b(means?|averages?|\w*variances?|deviations?|precision|\w*correlat\w+|rows?|columns?|entr(y|ies)|elements?"
    r"|components?|angle|eigen\w+|singular|ortho\w+|perpendicular|parallel|normal\w*|lies? on|density|distribut\w+"
    r"|gaussian|gradient|hessian|jacobian|derivative|inverse|sums?|numbers? of|counts?|total|residuals?|project\w+"
    r"|minimi\w+|maximi\w+|optim\w+|solution|estimat\w+|unit|ones|identity|indicator|delta|probabilit\w+|prior"
    r"|posterior|likelihood|proportion\w*|fraction|same|equal\w*|identical|zero|one.hot|length|distance|norm|kernel"
    r"|expect\w+|unbiased|i\.?i\.?d|root|idempotent|rank|augment\w+|absorb\w+|intercept|conditioning"
    r"|index of|largest|smallest"
    r"|is the [\w -]+ function)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[.;]\s|,? and let |, (?:and|let|so) ")
_COLUMNS = re.compile(r"\bcolumns( are)? $")
_PARTS = re.compile(r"\b(columns|rows|entries|elements)( are)? $")
_PLURAL = re.compile(r"\b(variables|vectors|matrices|scalars|constants) $")
_IS_FIXED = re.compile(r" is (not random|fixed|deterministic|(a )?constant)")
_IS_VALUE = re.compile(r"\b(means?|variances?)\s*$")
_IS_COLUMN = re.compile(r" (is|are|be|denotes?) the (\S+ )?columns? of")
_IS_NUMBERED_COLUMN = re.compile(r" (is|be|denotes?) the x ?-?th column of ")
_SHAPED_NOUN = re.compile(r"\s*([\w-]+ ){0,2}(matrix|vector|full.rank),?\s*")


def _has_link(chain: Chain) -> bool:
    return any(relation.text in ("=", ":=") for relation in chain.relations)


def _mapping(found: list[Chain]) -> Node | None:
    """The f of `f: A \\to B`."""
    tokens = [token for chain in found for side in chain.sides for token in side]
    is_one = [relation.text for chain in found for relation in chain.relations] == [r"\to"]
    return symbol(tokens[0].text) if is_one and tokens and tokens[0].text in _FUNCTIONS else None


def _subjects(chain: Chain) -> Iterator[str]:
    """The letters that words about a formula could be about: not its indices, nor the sizes of its set."""
    is_membership = [relation.text for relation in chain.relations] == [r"\in"]
    for side in chain.sides[: 1 if is_membership else None]:
        cursor = Cursor(side)
        with suppress(Unchecked):  # at its end
            while token := cursor.take():
                if token.text == "_" or (token.text == "^" and cursor.peek(1).text == "("):
                    cursor.argument()
                elif token.kind == "letter":
                    yield token.text


@dataclass
class Prose:
    memory: Memory
    random: RandomVariables
    listed: list[Node] = field(default_factory=list)  # the symbols of "$X$ and $Y$ are ..."
    is_list_open: bool = False
    plural: str = ""  # the words before the list, if they are about all of it
    named: tuple[Node, str] | None = None  # the symbol that this clause describes, and the words since
    arbitrary: set[str] = field(default_factory=set)  # the letters after this sentence's "for any"
    sizes: tuple[str, ...] | None = None  # of the last formula, if it was a shape such as `n \times d`
    aim: Aim | None = None  # what this paragraph or the last one sets out to optimise
    aim_paragraph: int = 0
    last: Node | None = None  # the last formula, if it had no link
    subject: Node | None = None  # the last expression that this paragraph has shown or defined
    tending: Node | None = None  # the range of a limit that this sentence takes

    @property
    def context(self) -> Context:
        return self.memory.context

    def new_paragraph(self) -> None:
        self.tending = self.named = self.subject = None
        self.random.subjects = []
        self.arbitrary, self.context.variable = set(), ""

    def note_quantifier(self, found: list[Chain], before: str) -> None:
        """Take in "for any x" and "as a function of x"."""
        letters = [token.text for chain in found for token in chain.sides[0] if token.kind == "letter"]
        if _FUNCTION_OF.search(before):
            tokens = (token for chain in found for side in chain.sides for token in side)
            self.context.variable = next((token.text for token in tokens if token.kind == "letter"), "")
        reals = [token.text for chain in found[-1:] for token in chain.sides[-1][:1]] == [r"\mathbb{R}"]
        everywhere = reals and re.search(r"\bFor\s*$", before)
        if (_FOR_ANY.search(before) or everywhere) and not _DEMANDS.search(last_sentence(before)):
            self.arbitrary = set(letters)
        elif _NARROWS.search(before):
            self.arbitrary = set()

    def look_ahead(self, found: list[Chain], following: list[Piece]) -> None:
        """A formula may use what its "where" clause goes on to define."""
        start = next((i for i, chain in enumerate(found) if i and clauses.WHERE.search(chain.before)), len(found))
        self.context.ahead = []
        for chain in found[start:] + clauses.where(following):
            if [relation.text for relation in chain.relations] == [r"\in"]:
                declarations.read_membership(chain.sides[:1], r"\in", chain.sides[1], self.context)
            if chain.relations and chain.relations[0].text in _EQUALS:
                self.context.ahead += self.definitions(chain)

    def definitions(self, chain: Chain) -> Iterator[Definition]:
        """Of the first side. In `sigmoid(z) = g(z) = ...`, the second side is a name too."""
        sides = sides_of(replace(chain, sides=chain.sides[:3]), self.context)
        for (head, body), relation in zip(pairwise(sides), chain.relations, strict=False):
            if not (isinstance(head, Node) and isinstance(body, Node) and relation.text in _EQUALS):
                return
            if defines(head, body) and not is_numeric(body) and not lists_its_entries(head, body):
                yield Definition(head, body, self.context.place, is_value=False)
            if body.kind != "call":
                return

    def note_approach(self, found: list[Chain], before: str, following: list[Piece]) -> None:
        """Find the "as n \\to \\infty" of this sentence. It may come before the formula, in it or after it."""
        if re.search(r"[.;]\s", before):
            self.tending = None
        arrows = [chain for chain in found if [relation.text for relation in chain.relations] == [r"\to"]]
        for chain in arrows + (clauses.approach(following) if arrows else []):
            self.tending = clauses.tending(chain) or self.tending

    def note_aim(self, found: list[Chain], before: str) -> None:
        """Take in "minimise f" and "subject to g = 1"."""
        if self.context.place.paragraph - self.aim_paragraph > 1:
            self.aim = None
        if aim := aim_in_hindsight(before, self.subject):
            self.aim, self.aim_paragraph = aim, self.context.place.paragraph
        for i, chain in enumerate(found if self.aim or OPTIMISES.search(before) else ()):
            sides = [side for side in sides_of(chain, self.context) if isinstance(side, Node)]
            words, relations = before * (not i) + chain.before, [relation.text for relation in chain.relations]
            if aim := stated_aim(words, sides, self.listed):
                self.aim, self.aim_paragraph = aim, self.context.place.paragraph
            elif self.aim and not self.aim.constrain(words, sides, relations):
                self.aim = None

    def note_solution(self, left: Node, right: Node, words: str) -> None:
        if self.aim:
            for slope in self.aim.slopes(left, right, words, self.context):
                if (slope, number(0)) not in self.memory.premises:
                    self.memory.take(Link(slope, "=", number(0)))

    def note_angle(self, lone: Side | None, before: str) -> None:
        """Take in "u is parallel to v"."""
        earlier, self.last = self.last, lone if isinstance(lone, Node) else None
        if earlier and self.last and (premise := descriptions.at_an_angle(earlier, before, self.last)):
            self.memory.suppose(premise)

    def note_shape(self, found: list[Chain], symbols: list[Node], before: str, after: str) -> bool:
        """Take in "X is an n x d matrix" and "an n x d matrix X". Returns whether it was the second."""
        earlier, lone = self.sizes, len(found) == 1 and not found[0].relations
        self.sizes = declarations.shape(found[0].sides[0]) if lone else None
        if self.sizes and _IS_SHAPED.fullmatch(before):
            nodes, sizes = self.listed, self.sizes
        elif earlier and _SHAPED_NOUN.fullmatch(before) and lone:
            nodes, sizes = symbols, earlier
        else:
            return False
        for node in nodes:
            declarations.declare(node, Declaration(self.context.place, sizes=sizes, domain="real"), self.context)
        if self.sizes:
            declarations.read_words(nodes, "", before + after.lstrip(), self.context)
            self.sizes = None  # they are spent, and do not go to the next symbol too
        return nodes is symbols

    def note_unread(self, found: list[Chain], before: str, after: str) -> None:
        """Note the letters of which the words say more than is taken in."""
        around = _CLAUSE_END.split(before)[-1][-60:] + " x " + _CLAUSE_END.split(after)[0][:80]
        chances = all(re.match(r"[pP]\(", spelling(chain.sides[0])) for chain in found)
        if _RELATES.search(clauses.unread(around)) and not (chances or any(map(_has_link, found))):
            self.memory.unread |= {name for chain in found for name in _subjects(chain)}

    def note_description(self, found: list[Chain], firsts: list[Side], before: str, after: str) -> bool:
        """Take in a definition that is made in words. Returns whether this formula ended one."""
        lone = firsts[0] if len(found) == len(firsts) == 1 and isinstance(firsts[0], Node) else None
        relations = [relation.text for chain in found for relation in chain.relations]
        earlier, self.named = self.named, None
        made: list[Equation] = []
        if "eigenvalues" in before or "singular values" in before:
            trees = [side for side in firsts if isinstance(side, Node)]
            made += descriptions.eigenvalues([earlier[0]] if earlier else self.listed, before, trees)
        elif earlier and found and not re.search(r"[.;]\s|\b(and|where|let)\b", before):
            name, words = earlier[0], earlier[1] + before
            if name.args and _IS_NUMBERED_COLUMN.fullmatch(words):
                self.context.columns.add(name.text)
            if lone and not relations:
                made += descriptions.described(name, words, lone)
                made += descriptions.abbreviation(name, words, lone, after)
            if not made and (
                declarations.shape(found[0].sides[0]) or (lone and lone.text in [*"nNijk"])
            ):  # a size or an index, in the midst of it
                self.named = (name, words + "x")
                made += descriptions.ones(name, "", words + "x" + after)
        if not (made or self.named) and lone and lone.kind == "symbol" and relations in ([], [r"\in"]):
            self.named = (lone, "")
            made += descriptions.ones(lone, before, after)
        for head, body in made:
            self.context.define(Definition(head, body, self.context.place, is_value=False))
            self.memory.unread.discard(letter(head_name(head)))
        if not made:
            self.note_unread(found, before, after)
        return bool(made)

    def pass_over(self, found: list[Chain]) -> None:
        tokens = [token for chain in found for side in chain.sides for token in side]
        self.memory.unread |= {token.text for token in tokens if token.kind == "letter"}

    def describe(self, found: list[Chain], firsts: list[Side], before: str, after: str) -> bool:
        """Take in the words around a lone symbol. Returns whether the formula was one."""
        heads = [
            side.args[0] if side.kind == "call" or is_variance(side) else side
            for side in firsts
            if isinstance(side, Node)
        ]
        symbols = [node for node in heads if node.kind == "symbol"]
        if name := _mapping(found):
            declarations.read_words([name], before, after, self.context)
        has_shape = self.note_shape(found, symbols, before, after)
        if self.note_description(found, firsts, before, after) and not symbols:
            return True
        lone = firsts[0] if len(found) == len(firsts) == 1 and not found[0].relations else None
        self.note_angle(lone, before)
        if isinstance(first := firsts[0] if len(firsts) == 1 else None, Node) and first.kind != "symbol":
            self.subject = first if lone or first.kind == "call" else self.subject
        is_bounded = len(found) == 1 and [relation.text for relation in found[0].relations] == [">"]
        value = firsts[0] if is_bounded and firsts else lone
        if isinstance(value, Node) and self.random.note_value(value, before):
            self.listed = []
            return True
        goes_on = self.is_list_open and _AND.fullmatch(before.strip())
        if goes_on and symbols and symbols[0].text in "ijk" and not symbols[0].args:  # "$x_i$, $i = 1, \dots, d$,"
            return False
        self.listed = [*self.listed[-5:], *symbols] if goes_on else symbols
        self.is_list_open = not any(chain.relations for chain in found)  # "$a > 0$, $X$ be ..." is not about a
        is_complete = _PARTS.search(before) or (has_shape and "matrices" not in before)
        self.is_list_open = self.is_list_open and not is_complete
        self.plural = self.plural if goes_on else before * bool(_PLURAL.search(before))
        if symbols and symbols[0].args and (_COLUMNS.search(before) or _IS_COLUMN.match(after)):
            self.context.columns.add(symbols[0].text)
        if any(node in firsts for node in symbols) and not _IS_VALUE.search(before):
            self.random.note_symbols(self.listed, before, "" if _has_link(found[0]) else after)
        if not symbols or any(relation.text != r"\in" for chain in found for relation in chain.relations):
            return False
        declarations.read_words(self.listed, self.plural or before, after, self.context)
        for premise in descriptions.idempotent(self.listed, before, after):
            self.memory.suppose(premise)
        if isinstance(call := firsts[0], Node) and call.kind == "call" and _IS_FIXED.match(after):
            declarations.read_words([x for x in call.args[1:] if x.kind == "symbol"], "", " is fixed", self.context)
        return True
