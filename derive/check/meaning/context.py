"""What the notes have said so far: declarations, definitions and the words around them."""

import re
from collections import deque
from collections.abc import Container, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from derive.check.meaning.terms import Domain, Structure
from derive.check.syntax.tree import Node

PROBABILITY = "P()"  # one name for p(x), P(x) and Pr(x), apart from the letter p
_CUES = {
    "symmetric": r"symmetr|covariance|hessian|definite|\bpsd\b|kernel matrix|gram matrix|precision matrix",
    "definite": r"(?<!in)definite|\bpsd\b|covariance|kernel|gram matrix|precision",
    "eigen": r"eigenvalue",
    "orthogonal": r"orthogonal|orthonormal|eigenvector|singular value|svd|(eigen|spectral).?decomp|rotation|unitary",
    "diagonal": r"diagonal|singular value|svd|(eigen|spectral).?decomp",
    "scalars": r"scalar (hidden )?(state|case|version|setting|unit)|(all|quantities are) scalars|(one|1).d\w* case",
    "simplex": r"one.hot|1.of.k|one.of.k|sums? (up )?to (one|1)|probability (distribution|vector)|softmax|proportions",
    "unit": r"unit (vector|length|norm|normal)|normali[sz]ed|orthonormal",
    "centred": r"(?<!\\)cent(e?red|e?ring)|zero.mean|mean.zero|mean (of )?(0|zero)|standardi[sz]ed",
    "binary": r"binary|bernoulli|indicator|one.hot|0 or 1",
    "sign": r"support vector|svm|perceptron|boost|hinge|margin(?!al)",
    "independent": r"(?<!linearly )independen|uncorrelated|i\.?\s?i\.?\s?d|naive|naïve|markov"
    r"|bayes(ian)? net|graphical model",
    "uncorrelated": r"uncorrelated|pairwise",
    "wholly independent": r"(?<!linearly )(?<!pairwise )independen|i\.?\s?i\.?\s?d|gaussian|normal",
    "from zero": r"(index|number|count)\w* (\w+ )?(from|at) (zero|0)|zero.based",
    "naive": r"na[iï]ve|conditional(ly)? independen|independent (of each other )?given",
    "noise": r"noise|zero.mean|mean.zero|error term",
    "sigmoid": r"sigmoid|logistic",
    "activation": r"activation|softmax|non.?linearity|standard deviation",
    "normal": r"gaussian|normal(ly)?\b(?! (equation|vector))",
    "iteration": r"superscripts? [\w ]{0,30}(iteration|step|round)",
    "natural": r"natural log|log\w* (is|are) natural|\bnats\b",
    "bits": r"\bin bits\b|base.(2|two)\b",
    "thin": r"\b(thin|economy|reduced|compact|truncated)[\w-]* (svd|singular|qr)|\btall\b",
    "by columns": r"\b(example|sample|point)s? (as|in|per) (its |the )?column|columns are the (examples|samples)",
    "basis": r"(standard|canonical|th) (unit|basis)|entry is 1|one.hot",
    "flat": r"(uniform|flat|constant|equal) priors?|\bpriors?\b[^.]{0,30}\b(uniform|flat|equal|constant)|is uniform",
    "perpendicular": r"orthogonal(ly)? project|perpendicular|orthogonal to|pythagor",
    "symmetric law": r"symmetric(ally)? (distribut|density|about|around)",
    "prior": r"\bprior",
    "kernel": r"kernel",
    "cumulative": r"\bcdf\b|c\.d\.f|cumulative|probit",
    "beta": r"(?<!\\)\bbeta\b",
    "entropy": r"entrop|mutual information|information gain",
    "pseudo-inverse": r"pseudo.?inverse|penrose",
    "composition": r"\bcompos(e|ing|ition)|involution",
    "dual": r"dual number",
    "projection": r"idempotent|projection|hat matrix",
    "rows": r"\brows?\b|design matrix|least.squares|regression",
    "vandermonde": r"vandermonde",
    "einstein": r"einstein|summation convention|repeated ind|index notation"
    r"|\bind(ex|ices)\b[\w ]{0,50} summed|(is|are) summed(?! (over|up))",
    "prime": r"(prime|apostrophe) (is|denotes|means|indicates|stands for) (the |a )?transpos",
    "entrywise": r"(element|entry|component).?wise (multipl|product)|hadamard",
    "convolution": r"convol|cross.correlat",
    "numerator": r"numerator.layout|row vector",
    "by outputs": r"numerator.layout|one row (per|for each) output",
    "by inputs": r"denominator.layout",
    "probability": r"probabilit|bayes|posterior|likelihood",
}
# A quality that is denied, or weakened to something else.
DENIED = re.compile(
    r"\b(?:not (?:necessarily |be )?|(?:non|skew|anti|block|tri|off)[- ]?|a(?=symm)|un|in(?=def)"
    r"|negative.(?:semi.?)?)(symmetr\w+|independent|orthogonal|diagonal|cente?red|normali[sz]ed|definite)"
    r"|\bdiagonal(?:i[sz]able|ly dominant)"
)
_ERRORS = re.compile(r"E_\{(\\text\{)?(in|out|train|test|val|cv|aug)\}+")
_EACH_CUE = {name: re.compile(pattern) for name, pattern in _CUES.items()}


def cues(words: str) -> set[str]:
    """The standing assumptions that these words hint at."""
    denied = {"asymmetric" for word in DENIED.findall(words.lower()) if word.startswith("symmetr")}
    lowered = DENIED.sub("", words.lower())
    return denied | {name for name, pattern in _EACH_CUE.items() if pattern.search(lowered)}


@dataclass(frozen=True)
class Place:
    passage: int = 0
    paragraph: int = 0


@dataclass(frozen=True)
class Declaration:
    """`sizes` has a letter, a number or "" for each axis after the indices; None leaves the shape open."""

    place: Place
    firm: bool = False  # made in a comment
    sizes: tuple[str, ...] | None = None
    ranges: tuple[str, ...] = ()  # of the indices
    domain: Domain | None = None
    structure: Structure = ""
    random: bool | None = None
    law: tuple[Node, Node, Node] | None = None  # the variable, its mean and its variance
    normal: bool | None = None  # whether that law is the normal one
    ends: tuple[Node, ...] = ()  # of an interval that it lies in
    is_closed: bool | None = None  # as in `Tensor`
    is_row: bool | None = None
    role: str = ""  # "sigmoid", "softmax", "function", "convex", "concave", or "mean of" and a letter


@dataclass(frozen=True, eq=False)
class Definition:
    """`head` is a symbol, a call or a derivative. A value is a definition with no symbols in it."""

    head: Node
    body: Node
    place: Place
    is_value: bool
    solved: bool = False  # it was worked out from a condition, so it holds only at that solution
    order: int = field(default_factory=count().__next__)  # a later definition has a higher one

    @cached_property
    def is_recursive(self) -> bool:
        """As `m_t = b m_{t-1} + g_t` is."""
        head = self.head
        earlier = [node.args[-1] for node in self.body.walk() if node[:2] == ("symbol", head.text) and node.args]
        return head.kind == "symbol" and len(head.args) == 1 and any(index.args[:1] == head.args for index in earlier)


class Drawn(NamedTuple):
    """As in `y | x \\sim N(m, s)`."""

    variable: Node
    law: Node
    place: Place
    given: tuple[Node, ...] = ()
    is_joint: bool = False  # the notes give only the joint law that this is a factor of


def is_probability(name: str) -> bool:
    return name in ("P", "p", r"\mathbb{P}", r"\mathcal{P}")


def head_name(head: Node) -> str:
    """What its definitions are filed under: the first symbol in it."""
    for node in head.walk():
        if node.kind == "call" and is_probability(node.args[0].text):
            return PROBABILITY
        if node.kind == "symbol":
            return node.text
    return ""


def is_probability_call(node: Node) -> bool:
    return node.kind == "call" and head_name(node) == PROBABILITY


def is_moment_name(call: Node) -> bool:
    """`E[X]` is a mean, but `E(w)` and `E_{out}(h)` are errors."""
    name, first = call.args[0].text.partition("_")[0], call.args[1]
    weights = first.kind == "symbol" and first.text in ("w", "W", "m", r"\theta", r"\beta")
    weights = weights or any(argument.kind != "given" for argument in call.args[2:] if call.args[2].kind != "given")
    is_error = weights or _ERRORS.fullmatch(call.args[0].text)
    return name in (r"\mathbb{E}", r"\mathbb{V}") or (name == "E" and not is_error)


@dataclass
class Context:
    place: Place = Place()
    declarations: dict[tuple[str, int], Declaration] = field(default_factory=dict)  # by name and count of indices
    members: dict[tuple[str, int], dict[tuple[str, int], Declaration]] = field(default_factory=dict)  # such as x_1
    definitions: dict[str, list[Definition]] = field(default_factory=dict)  # by name, latest last
    drawn: dict[str, Drawn] = field(default_factory=dict)  # by the variable's name
    model: deque[Drawn] = field(default_factory=lambda: deque(maxlen=12))  # the latest distributions, in order
    ahead: list[Definition] = field(default_factory=list)  # in the "where" clause after the present formula
    functions: set[str] = field(default_factory=set)
    families: set[str] = field(default_factory=set)  # letters that are defined with an index
    columns: set[str] = field(default_factory=set)  # letters x for which x_j is said to be a column of X
    independent: set[str] = field(default_factory=set)  # names that are declared independent of the others
    always_independent: set[str] = field(default_factory=set)  # by a comment, so in later passages too
    conditionally: set[str] = field(default_factory=set)  # those that are so only given something else
    primed: set[str] = field(default_factory=set)  # letters x for which x' has been defined
    counters: set[str] = field(default_factory=set)  # unusual indices, which a sum somewhere runs over or up to
    exponents: set[str] = field(default_factory=set)  # letters j for which x_n^j is a power, as in a polynomial
    iterates: set[str] = field(default_factory=set)  # letters x with an update such as x^{k+1} = x^k - ...
    scores: set[str] = field(default_factory=set)  # letters s with both s_y and s_k
    timed: set[str] = field(default_factory=set)  # letters w for which w(t + 1) is w at the next step
    bracketed: set[str] = field(default_factory=set)  # letters e with both e_i and e_{(i)}, which are two things
    intercepts: set[str] = field(default_factory=set)  # letters w with a w_0
    matrices: set[str] = field(default_factory=set)  # capitals that are transposed or inverted somewhere
    rounded: set[str] = field(default_factory=set)  # this passage's rounded results
    spreads: dict[str, str] = field(default_factory=dict)  # this passage's precisions and standard deviations
    held: set[str] = field(default_factory=set)  # as in "for fixed w", in this sentence
    is_posterior: bool = False  # this sentence is about a posterior
    updated: set[str] = field(default_factory=set)  # letters whose latest law was stated in such a sentence
    variable: str = ""  # as in "as a function of x", in this paragraph
    t_transposes: bool = False  # as in \mathbf{a}^t \mathbf{x}
    pairs_multiply: bool = False  # (u, v) is an inner product
    star_transposes: bool = False  # as in Q^* Q
    norms_vary: bool = False  # a norm with no subscript is somewhere the sum of the entries' sizes
    sigma_sums: bool = False  # \Sigma is typed for \sum
    primes_transpose: bool = False
    is_foreign: bool = False  # the words are not English, so their silence shows nothing
    near_cues: set[str] = field(default_factory=set)  # of this passage
    far_cues: set[str] = field(default_factory=set)  # of the whole file
    tried: dict[Hashable, Any] = field(default_factory=dict)  # the trials of the present link
    work: int = 0  # operations spent on the present link, over all its readings and tests

    def restart(self) -> None:
        """Give what follows the whole allowance of work."""
        self.work, self.tried = 0, {}

    def without(self, names: Container[str]) -> Context:
        """A copy in which these names are not defined."""
        kept = {name: known for name, known in self.definitions.items() if name not in names}
        return replace(self, definitions=kept, tried={})

    def is_carried_over(self, definition: Definition) -> bool:
        """Whether it gives a letter the meaning that it had in an earlier section."""
        return definition.head.kind == "symbol" and definition.place.passage != self.place.passage

    def is_near(self, declaration: Declaration) -> bool:
        return declaration.firm or declaration.place.passage == self.place.passage

    def declare(self, name: str, indices: int, new: Declaration) -> None:
        """Prose adds to what its passage has said, and never overrides a comment."""
        old = self.declarations.get((name, indices))
        if old and old.firm and not new.firm:
            return
        if old and not new.firm and self.is_near(old):
            new = Declaration(
                *(
                    b if b not in (None, "", ()) else a
                    for a, b in zip(vars(old).values(), vars(new).values(), strict=True)
                )
            )
        self.declarations[name, indices] = new
        if new.role in ("sigmoid", "softmax", "function", "convex", "concave"):
            self.functions.add(name)
        if new.firm and not (old and old.sizes == new.sizes):  # the letter is being used for something else
            self.definitions.pop(name, None)

    def forget(self, head: Node) -> None:
        """Of the probabilities, which share a name, only the very one is forgotten."""
        name = head_name(head)
        self.definitions[name] = [d for d in self.definitions.get(name, []) if name == PROBABILITY and d.head != head]

    def withdraw(self, head: Node) -> None:
        name = head_name(head)
        self.definitions[name] = [d for d in self.definitions.get(name, []) if d.head != head]

    def define(self, definition: Definition) -> None:
        name = head_name(definition.head)
        kept = [old for old in self.definitions.get(name, []) if old.head != definition.head]
        self.definitions[name] = [*kept[-12:], definition]
        member = definition.head.args[0] if definition.head.kind == "call" else definition.head
        if member.kind == "symbol" and any(index.text in [*"ijk"] for index in member.args):
            self.families.add(member.text)
        if definition.head.kind == "call" and not is_moment_name(definition.head):
            self.functions.add(definition.head.args[0].text.partition("_")[0])
