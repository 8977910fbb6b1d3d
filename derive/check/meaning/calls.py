"""Named functions, and calls of the author's own."""

import re

from derive.check.meaning import (
    calculus,
    chance,
    conventions,
    differentials,
    distributions,
    dots,
    gaussians,
    habits,
    norms,
    sealed,
    series,
    special,
    unknowns,
    variational,
)
from derive.check.meaning import terms as t
from derive.check.meaning.context import is_probability
from derive.check.meaning.gaps import no_definition
from derive.check.meaning.shapes import as_column, is_column, is_matrix
from derive.check.meaning.special import exp
from derive.check.meaning.terms import ONE, Dim, Index, Term
from derive.check.syntax.patterns import filled
from derive.check.syntax.scripts import INDEX_LETTERS
from derive.check.syntax.tree import Node, free_names, is_numbered, latex, number, without_bar
from derive.check.verdicts import Unchecked
lazy from derive.check.meaning.elaborate import Elaborator

_DENSITIES = ("f", r"\pi", r"\hat p", r"\hat P")
_MULTIPLIERS = (*"nNt", r"\eta", r"\lambda", r"\gamma")


def entrywise(e: Elaborator, name: str, x: Term) -> Term:
    e.choices.loosely(name, 0 if x.is_scalar else 1 + is_matrix(x))
    return special.COMPOSED[name](x) if name in special.COMPOSED else t.apply(name, x)


def counted(term: Term) -> Term:
    """Whatever stands in a factorial is a whole number."""
    for inner in term.walk():
        if inner.op == "variable" and inner.data.domain in ("real", "positive"):
            inner.data.domain = "count"
    return term


def determinant(e: Elaborator, term: Term) -> Term:
    e.dims.square(term, "a determinant")
    return term if term.is_scalar else Term("det", (term,))


def _bases(cues: set[str]) -> dict[int, float]:
    """With the cost of each; 0 stands for e. A base that the words name is the only one."""
    named = {base: cost for cue, base, cost in (("natural", 0, 0), ("bits", 2, 0.25)) if cue in cues}
    return named or {0: 0, 2: 0.25, 10: 0.5}


def _logarithm(e: Elaborator, node: Node) -> Term:
    inside = e(node.args[0])
    is_gaussian = inside.is_scalar and any(map(distributions.is_normal_density, e.nodes))
    natural = gaussians.logarithm(inside) if is_gaussian else entrywise(e, "log", inside)
    if node.text == "log_":
        return natural if node.args[1].text == "e" else t.over(natural, t.apply("log", e(node.args[1])))
    # A bare log may have any base. That matters only where it is worked out in numbers.
    numeric = node.text == "log" and not any(inner.op in ("variable", "opaque") for inner in natural.walk())
    base = e.choices.choose("base", _bases(e.context.near_cues)) if numeric else 0
    if base:
        e.assume(f"log has base {base}")
    return t.over(natural, t.apply("log", t.number(base))) if base else natural


def _class_index(score: Node) -> Node | None:
    indices = {index for node in score.walk() if node.kind == "symbol" for index in node.args if index.kind == "symbol"}
    return next((Node("symbol", letter) for letter in "kcji" if Node("symbol", letter) in indices), None)


def _without_diagonal(node: Node) -> Node | None:
    return number(1) if node[:2] == ("function", "diag") else None


def _each_entry(e: Elaborator, entry: Node) -> Term | None:
    """The vector of the `p_i (1 - p_i)` in `diag(p_i (1 - p_i))`."""
    running = [index for index in sealed.indices(entry) if index not in e.scope and index.text not in e.sizes]
    outside = set().union(*(free_names(side.replaced(_without_diagonal)) for side in e.sides[:2]))
    if len(running) != 1 or running[0].text in outside or entry.bold or e.outline.dotted:
        return None
    i = Index("i", Dim())
    with e.binding({running[0]: t.at(i)}):
        term = e(entry)
    return t.build(term, i, Index("", ONE)) if term.is_scalar else None


def _diagonal(x: Term) -> Term:
    i, j = Index("i", x.shape[0]), Index("j", x.shape[0])
    return t.build(t.times(t.compare("=", t.at(i), t.at(j)), t.entry(x, i, Index("", ONE))), i, j)


def _has_a_root(term: Term) -> bool:
    """The root of any other matrix is taken entry by entry."""
    return term.op == "variable" and is_matrix(term) and term.data.structure == "positive-definite"


def function(e: Elaborator, node: Node) -> Term:
    name = node.text
    if name == "d":
        return differentials.differential(e, node)
    if name in ("Var", "Cov"):
        return e.chance.covariance(node.args)
    if name in ("max", "min") and dots.has_dots(node):
        return function(e, node._replace(args=(Node("group", "(", node.args),)))
    if name in ("max", "min") and len(node.args) > 1:
        terms = [e(argument) for argument in node.args]
        if not all(term.is_scalar for term in terms):
            e.choices.penalty += 1
            for term in terms:
                if not term.is_scalar:
                    e.dims.match(next(x for x in terms if not x.is_scalar), term, "compare")
        return t.extreme(name, *terms)
    if name in ("log", "ln", "log_") and len(node.args) == 1 + (name == "log_"):
        return _logarithm(e, node)
    if name == "diag" and len(node.args) > 1:
        return function(e, node._replace(args=(Node("group", "(", node.args),)))
    if name == "cos" and len(node.args) == 2:
        return e(filled(r"\frac{\langle a, b \rangle}{\|a\| \|b\|}", a=node.args[0], b=node.args[1]))
    if name == "diag" and (entries := _each_entry(e, node.args[0])):
        return _diagonal(entries)
    if name in ("max", "min") and is_column(x := as_column(e(node.args[0]))):
        return norms.largest(x, 1 if name == "max" else -1)
    if len(node.args) != 1 or name in ("max", "min", "not", "arg"):
        raise Unchecked(f"cannot read {latex(node)}")
    if name in ("indicator", "mean"):
        return e(node.args[0]) if name == "indicator" else series.mean(e, node.args[0])
    if name == "sqrt" and node.args[0].kind == "symbol" and _has_a_root(x := e(node.args[0])):
        return e.root(x)
    if name not in ("det", "tr", "diag", "softmax", "eig", "pinv"):
        return entrywise(e, name, e(node.args[0]))
    if name == "softmax" and (score := e(node.args[0])).is_scalar and (index := _class_index(node.args[0])):
        every = Node("big", r"\sum", (Node("function", "exp", node.args), Node("range", "", (index,))))
        return t.over(exp(score), e(every))  # softmax(z_k) for softmax(z)_k
    x = e.array(node.args[0], name)
    if name == "det":
        return determinant(e, x)
    if name == "eig":
        return norms.eigenvalues(e, x)
    if name == "pinv":
        return Term("pseudo-inverse", (x,), (x.shape[1], x.shape[0]))
    if name == "softmax":
        return t.over(exp(x), t.total(exp(x)))
    if name == "tr" or is_matrix(x):
        i = Index("i", e.dims.square(x, "a trace"))
        return t.summed(t.entry(x, i, i), i) if name == "tr" else t.build(t.entry(x, i, i), i, Index("", ONE))
    return _diagonal(as_column(x))


def _is_sigmoid(e: Elaborator, name: Node) -> bool:
    declared = e.context.declarations.get((name.text, 0))
    if declared and declared.role:
        return declared.role == "sigmoid"
    if name.text != r"\sigma" or name.args:
        return False
    if "activation" in e.context.far_cues and "sigmoid" not in e.context.near_cues:
        e.gaps.add(no_definition(r"\sigma"))
    e.assume(r"\sigma is the sigmoid")
    return True


def is_density(e: Elaborator, name: Node) -> bool:
    """Statisticians write `f(y | x)` and `\\pi(\\theta | x)`."""
    own = [node for node in e.nodes if node.kind == "call" and node.args[0] == name]
    return name.text in _DENSITIES and any(a[:2] == ("given", "") for call in own for a in call.args)


def is_product(e: Elaborator, node: Node) -> bool:
    """Whether what was parsed as `\\sigma(1 - p)` has a number or a matrix before its bracket."""
    if node.kind != "call" or len(node.args) != 2 or (name := node.args[0]).kind != "symbol" or e.definition(node):
        return False
    declared = e.declaration(name)
    if declared and declared.firm:
        return not declared.role and (not is_probability(habits.letter(name.text)) or bool(name.args))
    if name.text == r"\sigma" and name.args and node.args[1].kind == "add" and _is_deviation(e, name):
        return True
    return _is_a_factor(e, name, node.args[1])


def _is_a_factor(e: Elaborator, name: Node, inside: Node) -> bool:
    """As in `w_j (x_n)^j` and `x (e^z) x^T`, where the letter also stands by itself."""
    if (name.text, len(name.args)) not in e.outline.uncalled or name.text in e.context.functions - {r"\sigma"}:
        return False
    if is_probability(name.text) or habits.letter(name.text) in ("E", "V"):
        return False
    weight = habits.letter(name.text) in (*habits.PARAMETERS, "y", r"\alpha") and bool(name.args and inside.args)
    is_weighting = habits.is_capital(name.text) and inside.kind == "add" and (name.text, 0) in e.style.operands
    return (
        weight
        or is_weighting
        or name.text in _MULTIPLIERS
        or inside.kind == "power"
        or (inside.kind == "add" and name in inside.walk())
    )


def _is_deviation(e: Elaborator, name: Node) -> bool:
    declared = e.declaration(name)
    return bool(e.definition(name) or (declared and declared.domain == "positive"))


def _is_taken_anew(e: Elaborator, name: Node, argument: Node) -> bool:
    """What defines `score(ham)` or `f(x, y)` does not say what `score(spam)` or `f(Ax)` is."""
    found = e.definition(name)
    is_plain = argument.kind == "symbol" and not (argument.text.startswith(r"\text") or is_numbered(argument))
    return bool(found and found[0].head.kind == "call" and not is_plain)


def is_fitted(name: Node) -> bool:
    return bool(re.search(r"^\\(hat|tilde)|[_^]\{(D|\\mathcal\{D\})\}", name.text))


def call(e: Elaborator, node: Node) -> Term:
    name, *arguments = node.args
    if expanded := e.expanded(node):
        return expanded
    if name.kind != "symbol":
        return calculus.primed_call(e, node)
    if is_product(e, node):
        return e.product(e(name), e(arguments[0]))
    letter = habits.letter(name.text)
    plain = [without_bar(argument) for argument in arguments]
    declared = e.declaration(name)
    if (
        declared
        and len(declared.sizes or ()) == len(arguments) == 2
        and all(a.text in INDEX_LETTERS for a in arguments)
    ):
        return e(name._replace(args=tuple(arguments)))  # the entry A(i, j)
    if len(arguments) == 1 and declared and declared.role == "softmax":
        return function(e, Node("function", "softmax", tuple(arguments)))
    if len(arguments) == 1 and _is_sigmoid(e, name):
        return entrywise(e, "sigmoid", e(arguments[0]))
    if len(arguments) == 1 and name.text == r"\sigma^{-1}" and _is_sigmoid(e, name._replace(text=r"\sigma")):
        return entrywise(e, "logit", e(arguments[0]))
    if usual := special.usual(e, node) or norms.spectrum(e, node) or variational.distribution(e, node):
        return usual
    if chance.is_moment(e, node):
        return e.chance.expectation(node) if "E" in letter else e.chance.covariance(tuple(arguments))
    if is_probability(name.text) or is_density(e, name) or name.text.startswith(("p_{\\theta", "p_{\\phi", "p_{w")):
        return e.probabilities.probability(node)
    if len(arguments) == 1 and not _is_taken_anew(e, name, arguments[0]) and (alone := e.expanded(name)):
        # `L(w)` after `L = ...`; or `w(2)`, a product with a value put in.
        return e.product(alone, e(arguments[0])) if arguments[0].kind != "symbol" else alone
    if e.chance.averaged and is_fitted(name):
        # What is fitted to random data is random, wherever it is taken.
        places = tuple(
            index for argument in plain for inner in argument.walk() if inner.kind == "symbol" for index in inner.args
        )
        label = ",".join(sorted(set().union(*map(free_names, plain)) - {index.text for index in places}))
        if all(argument.kind == "symbol" for argument in plain):
            return e.variable(Node("symbol", rf"\hat {letter}_{{{label}}}", (*name.args, *places)))
    if (name.text, arguments[0].text) == (r"\Phi", "X") and (features := conventions.design_matrix(e, name)):
        return features
    if value := unknowns.as_unknown(e, node) or unknowns.as_bounded(e, node):
        return value
    return unknowns.unknown(e, name, [*unknowns.parameters(e, name), *plain])
