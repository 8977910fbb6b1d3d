"""A link, and what its form and the words around it say about its purpose."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from derive.check.meaning.context import head_name, is_moment_name, is_probability
from derive.check.meaning.habits import letter
from derive.check.syntax.tree import Node, bare, free_names, latex, number

_CONDITION = re.compile(
    r"\b(set|setting|sets|solve|solving|subject|s\.t|such that|if|iff|when|whenever|satisf\w+|assum\w+|suppose"
    r"|require\w*|constraints?|conditions?|let(?! us|'s)|where|given|provided|equat(e|ing)|want|need|must|impos\w+|with"
    r"|defin\w+|denot\w+|equations|model\w*|hyperplane|boundary|update\w*|case|scal\w+|choos\w+|stationar\w+"
    r"|optimal\w*|minimum|maximum|eigen\w+|(from|into)(?=\s*$))\b"
)
_INFERENCE = re.compile(
    r"\b(so|then|thus|hence|therefore|gives?|giving|yields?|get|obtain\w*|becomes?|rearrang\w+|solving|simplif\w+"
    r"|expand\w*|rewrit\w+|substitut\w+|divid\w+|multiply\w*|impl(y|ies)|(?<!as )follows?|leads?|find|equivalent\w*"
    r"|subtracting|adding|by bayes|taking|plug(ging)?|inserting|combining|collecting|unrolling"
    r"|resolving|inverting|exponentiating|squaring|summing|averaging|grouping|applying|differentiating"
    r"|writing|written|factor\w+|cancel\w*|solution (is|for)|reduces?|means that|which means|evaluates|reads"
    r"|recover|solve for|shows? that|see that|in other words|that is|in terms of"
    r"|expressed|end up with|got|putting|isolating|(?<=, )we have|(?<=^ )we have|schwarz|triangle inequality|i\.e)\b"
)
_DEMAND = re.compile(
    r"\b(set|(?<!parameter )setting|sets|(?<!and )solve(?! for)|solving(?! for|,)|subject|s\.t|such that|if|iff|when"
    r"|whenever|satisf\w+|assum\w+|suppose|require\w*|constraints?|conditions?|let(?! us|'s)|where(?! it)|provided"
    r"|equat(e|ing)|want|need|(?<!we )must|impos\w+|defin\w+|denot\w+|choos\w+|whether|not(?! (in)?depend)|unless"
    r"|(?<!these )equations|(?<!to the )hyperplane|boundary|stationar\w+|eigen\w+)\b"
    r"|^\s*(from|into|the equation)\s*$|^\s*for (the|an?) [^.]*\b(which|that) \w+s\s*$"
)
_STIPULATES = re.compile(r"\b(with|such that|satisfy(ing)?|if|(suppose|assum\w+|given)( that)?)[\s:,]*$")
_AFTER_A_CONDITION = re.compile(r"\b(if|when|whenever|provided|assuming) +(x|the) +[\w -]+,\s*$")
_SETS_THE_SCENE = re.compile(
    r"^\s*(let|suppose|assume|.* (is|are) assumed|.*, where)\b(?!.*\b(following|follows|below)\b).*\.\s*$"
)
_DRAWS_A_CONDITION = re.compile(
    r"\b(gives|yields|get|obtain)( us)? the (\w+ )?(constraint|condition)\W*$"
    r"|\b(express|rewrite) the [\w -]+ as\W*$|\b(setting|equating) .*\bto +(zero|0|x) *,\s*$"
)
_SAID_AGAIN = re.compile(r"\b(that is|i\.e\.|which is|equivalently|other words|is the case),? (when|if)\W*$")
_STATES_A_RESULT = re.compile(
    r"^(?!.*\b(condition|constraint|equation|boundary|hyperplane|defin|assum|requir))"
    r".*\b(if|when)\b.* the [\w -]+ is\W*$"
)
_GOES_ON_LISTING = re.compile(r"(^[^\w.]*|\b(and|or|from|with)\s*|, with [\w ]+,\s*)$")
_ONLY_IF = re.compile(r"\W*(if|when|otherwise)\b")
_FRESH_START = re.compile(
    r"\b(defin\w+|instead|let|alternative\w*|redefin\w+|suppose|consider|new|another|if"
    r"|(?<!training )(?<!each )(?<!single )example)\b"
)
_OPTION = re.compile(r"\W*?(\( ?\)|\[[ x]?\])\s*")  # of a multiple-choice question
_APPEAL = re.compile(
    r"\b(since|because|using|uses?|used|by|from|assum\w+|fact"
    r"|recall\w*|ignor\w+|drop\w*|constants?)\b|(^|[,(]|  )\s*as\b(?! a function)"
)
# With nothing said before, "by" and "using" cite a rule of algebra, unless one of these goes with them.
_CITES_A_FACT = re.compile(
    r"\d\b|\b(since|because|as\b(?!\W*$)|assum|fact|ignor|drop|constants?\b(?! +x\b)|eq|result|above|previous|earlier"
    r"|lemma|part|hint|definition|condition|constraint|propert|hypothes|symmetr|ortho|independ|convex|from\s*$"
    r"|(by|using|uses?|from|recall\w*)( that)? +x\b)"
)
_NO_FACT = re.compile(
    r"\w+ bayes|(divid|multipl).* by\b|(by|using|use|from) the (chain|product|quotient|power) rule"
    r"|\bas an? (column|row)|\b(uses|(follows|comes) from)\s*$"
)
_PI_SUBTRACTED = Node("neg", "", (Node("symbol", r"\pi"),))  # in 1 - \pi, it is a probability
_OPERATIONS = {"Var", "Cov", "tr", "det", "lim"}


@dataclass(frozen=True)
class Link:
    left: Node
    relation: str
    right: Node
    head: Node | None = None  # the first side of the chain, if this is a later link of it
    beyond: Node | None = None  # what the next link of the chain equates the right side with
    after_rounding: bool = False  # an earlier link of the chain was approximate
    mark: str = ""  # "claim" or "assume", from a comment
    lead: str = ""  # the words that lead to the chain, in lower case
    sentence: str = ""  # with those that stand before an earlier formula of the sentence
    remarks: str = ""  # and those beside and after it
    joint: str = ""  # as in `Chain`; "loose" if it goes on from another formula across words
    is_equivalence: bool = False  # as in `Chain`
    goes_on_to_solve: bool = False  # what follows treats it as an equation
    stands_alone: bool = False  # no earlier paragraph has a link with any of its letters
    is_set_apart: bool = False  # it is displayed, or its paragraph ends with it
    is_restated: bool = False  # the checker has written a part of it out
    distinct: bool = False  # its free indices are known to differ

    @property
    def is_later(self) -> bool:
        return self.head is not None

    @property
    def is_arithmetic(self) -> bool:
        return is_numeric(self.left) and is_numeric(self.right)

    @property
    def has_derivative(self) -> bool:
        return has_derivative(self.left) or has_derivative(self.right)

    @property
    def sounds_conditional(self) -> bool:
        return bool(_CONDITION.search(self.lead))

    @property
    def comes_of_setting_to_zero(self) -> bool:
        return bool(re.search(r"\b(set|setting|equat(e|ing))\b[^.]* to +(zero|0)", self.lead))

    @property
    def is_condition(self) -> bool:
        """Whether the words leave little doubt: they make a demand, and draw nothing from it."""
        demands = [found.end() for found in _DEMAND.finditer(self.lead)]
        main_clause = (
            _AFTER_A_CONDITION.search(self.lead)
            or _STATES_A_RESULT.search(self.lead)
            or self.left.text in ("argmin", "argmax")
        )
        if self.is_one_case:
            return True
        if _SETS_THE_SCENE.search(self.lead) or _DRAWS_A_CONDITION.search(self.lead) or self.is_equivalent:
            return False
        return bool(demands) and not (self.is_later or main_clause or _INFERENCE.search(self.lead, demands[-1]))

    @property
    def is_equivalent(self) -> bool:
        return bool(_SAID_AGAIN.search(self.lead))

    @property
    def is_one_case(self) -> bool:
        """As in "y = 1 if ...", where the condition comes after it."""
        return is_name(self.left) and not self.is_later and bool(_ONLY_IF.match(self.remarks))

    @property
    def opens_a_case(self) -> bool:
        is_label = self.left.kind == "symbol" and letter(self.left.text) in ("y", "t") and is_literal(self.right)
        return is_label and bool(re.search(r"\b(for|if|when|case)\W*$", self.lead))

    @property
    def is_hypothesis(self) -> bool:
        return bool(re.search(r"\b(if|when|for|suppose|assume)( first)?( that)?\s*$", self.lead)) and not self.is_later

    @property
    def is_stipulated(self) -> bool:
        """Whether the very last words make it a premise."""
        return bool(_STIPULATES.search(self.lead)) and not (self.is_later or self.is_equivalent)

    @property
    def is_at_a_special_point(self) -> bool:
        return bool(re.search(r"\b(on|at) the (\w+ )?(boundary\b|(minimum|maximum|optimum)\W*$)", self.lead))

    @property
    def is_listed(self) -> bool:
        """Whether it is one of several things that are set down, as in "let A, B and C"."""
        return bool(_GOES_ON_LISTING.search(self.lead)) and self.left.kind != "derivative"

    @property
    def says_it_follows(self) -> bool:
        return (bool(_INFERENCE.search(self.lead)) and not self.starts_afresh) or self.is_equivalent

    @property
    def concludes(self) -> bool:
        """Whether the words say that it follows, and are about nothing else."""
        return self.says_it_follows and len(re.findall("[a-z]{2,}", self.lead)) <= 3

    @property
    def says_it_is_rewritten(self) -> bool:
        return self.mentions("simplif", "expand", "rewrit")

    @property
    def starts_afresh(self) -> bool:
        is_labelled = self.joint == "row" and re.fullmatch(r"\s*[a-z -]+:\s*", self.lead)  # one of a list of forms
        is_form = is_labelled and not _INFERENCE.search(self.lead)
        return bool(_FRESH_START.search(self.lead) or _OPTION.fullmatch(self.lead) or is_form)

    @property
    def sounds_inferred(self) -> bool:
        return self.says_it_follows or (self.joint in ("implies", "row") and not self.starts_afresh)

    @property
    def appeals(self) -> bool:
        """Whether the words cite a reason, which may be a fact that the checker has not read."""
        words = _NO_FACT.sub("", f"{self.lead} {self.remarks}")
        return bool(_APPEAL.search(words)) and (not self.stands_alone or bool(_CITES_A_FACT.search(words)))

    def mentions(self, *stems: str) -> bool:
        return any(stem in self.lead for stem in stems)

    @cached_property
    def _nodes(self) -> tuple[Node, ...]:
        return (*self.left.walk(), *self.right.walk())

    def nodes(self) -> list[Node]:
        return list(self._nodes)

    @property
    def latex(self) -> str:
        return f"{latex(self.left)} {self.relation} {latex(self.right)}"


class Restated(NamedTuple):
    """A link with a part of it written out as the textbook would, and on what grounds."""

    link: Link
    reason: str
    known: tuple[tuple[Node, Node], ...] = ()  # definitions that go with it
    free: tuple[str, ...] = ()  # names whose definitions do not
    is_one_of_several: bool = False  # the notes may have chosen another form, so agreeing with this one shows nothing


def is_primed_call(node: Node) -> bool:
    """As `f'(x)` is."""
    return node.kind == "call" and node.args[0].text == "'"


def unknowns(node: Node) -> set[str]:
    """The free symbols, but for constants and the names of functions."""
    called = {head_name(inner.args[0]) for inner in node.walk() if inner.kind == "call"}
    return free_names(node) - called - {"e", r"\pi", r"\infty"}


def is_numeric(node: Node) -> bool:
    indexed = any(inner.args and inner.text in ("e", r"\pi") for inner in node.walk())
    indexed = indexed or any(inner.kind == "add" and _PI_SUBTRACTED in inner.args for inner in node.walk())
    indexed = indexed or any(inner.kind == "derivative" for inner in node.walk())
    return not indexed and not free_names(node) - {"e", r"\pi", r"\infty"}


def is_name(node: Node) -> bool:
    """Whether it could be the head of a definition: `x_i`, `J(\\theta)` or `P(y = 1 \\mid x)`."""
    if node.kind == "symbol":
        return True
    if node.kind != "call" or node.args[0].kind != "symbol" or is_moment_name(node):
        return False
    if is_probability(letter(node.args[0].text)):
        return not any(inner.kind in ("add", "frac", "row") for argument in node.args[1:] for inner in argument.walk())
    return all(argument.kind in ("given", "dots") or _is_parameter(argument) for argument in node.args[1:])


def _is_parameter(node: Node) -> bool:
    """Such as `w`, `\\sigma^2`, `\\{w_k\\}` or the `F(x)` of a loss."""
    if node.text == "'":
        return node.args[0].kind == "symbol"
    if node.kind == "power":
        return letter(node.args[0].text) == r"\sigma"
    return is_name(node) or (node.text == r"\{" and all(map(is_name, node.args)))


def named(node: Node) -> Node | None:
    """The name in a side such as `-\\log L(w)`, `X^T` or `\\sigma^2`, which says what the name is at one remove."""
    node = bare(node)
    if node.kind == "frac" and node.args[0] == number(1):
        return named(node.args[1])
    whole_power = node.kind == "power" and is_literal(node.args[1])
    if node.kind in ("neg", "postfix", "subscript") or node.text in ("log", "ln", "|") or whole_power:
        return named(node.args[0])
    return node if is_name(node) else None


def averaged(node: Node) -> Node | None:
    """What a side such as `E[X]` or `Var(f(x))` is a moment of, if that is a name."""
    if node.kind == "call" and letter(node.args[0].text) in ("E", r"\mathbb{E}", r"\mathbb{V}"):
        return named(node.args[1])
    return named(node.args[0]) if node.text in ("Var", "Cov") else None


def lists_its_entries(name: Node, body: Node) -> bool:
    """`x = (x_1, ..., x_d)` tells a shape and nothing more."""
    lists = [node for node in body.walk() if node.kind == "matrix" or (node.kind == "group" and node.args[1:])]
    letters = {
        letter(text).lower()
        for text in free_names(body.replaced(lambda n: n._replace(args=()) if n.kind == "symbol" else None))
    }
    dotted = any(node.kind == "dots" for node in body.walk())
    return (
        name.kind == "symbol"
        and body.text != "diag"
        and body.kind != "add"
        and not any(node.kind == "matrix" and _is_line_with_one(node) for node in body.walk())
        and bool(lists or dotted)
        and letters == {letter(name.text).lower()}
        and (dotted or not any(n.kind in ("power", "add", "neg", "row") or "_{" in n.text for n in body.walk()))
    )


def _is_line_with_one(matrix: Node) -> bool:
    """Whether it is the design matrix of a straight line, with the rows `(1, x_i)`."""
    first = matrix.args[0].args[0]
    return first.kind == "matrix" and len(first.args[0].args) == 2 and starts_with_one(first)


def starts_with_one(entries: Node) -> bool:
    """As `(1, x_1, ..., x_d)` does."""
    return next(node for node in entries.walk() if node.kind in ("symbol", "number", "dots")).text == "1"


def has_derivative(side: Node) -> bool:
    return any(node.kind == "derivative" for node in side.walk())


def is_operation(node: Node) -> bool:
    """Whether it is something to be carried out, such as a derivative or a trace."""
    return node[:2] == ("function", "d") or any(
        inner.kind == "derivative"
        or inner.text in _OPERATIONS
        or (inner.kind == "call" and (inner.args[0].text == "'" or is_moment_name(inner)))
        for inner in node.walk()
    )


def defines(name: Node, body: Node) -> bool:
    return is_name(name) and not any(inner == name for inner in body.walk())


def is_literal(node: Node) -> bool:
    """A number as a result is written: `-0.77`, `77\\%`, `2.5 \\times 10^{-3}`, or a list of them."""
    node = bare(node)
    if node.kind == "infix":
        return is_literal(node.args[0]) and node.args[1].kind == "power" and node.args[1].args[0].text == "10"
    return node.kind == "number" or (
        node.kind in ("neg", "postfix", "group", "matrix") and all(map(is_literal, node.args))
    )
