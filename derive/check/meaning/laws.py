"""Random variables whose mean or variance the notes state. They are built to have it, so no search is needed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from derive.check.meaning import terms as t
from derive.check.meaning.context import is_moment_name
from derive.check.meaning.habits import NOISES, letter
from derive.check.meaning.shapes import is_matrix, shape_name
from derive.check.meaning.terms import Misfit, Tensor, Term
from derive.check.syntax.tree import Node, bare, factors, free_names, joined, latex, number, symbol
from derive.check.verdicts import Unchecked
lazy from derive.check.meaning.elaborate import Elaborator

SHARED = "shared"  # the group of the part that correlated variables have in common


class Law(NamedTuple):
    subject: Node
    mean: Node | None = None
    variance: Node | None = None
    covariance: Node | None = None  # of any two members of a family


def moment(side: Node) -> tuple[str, Node] | None:
    """Which part of a law the side is, and of what."""
    if side.kind == "row" and side.args[0].text == "indicator" and side.args[0].args[0].text == r"\ne":
        pair = bare(side.args[1])
        alike = pair.text == "Cov" and len(pair.args) == 2 and pair.args[0].text == pair.args[1].text
        return ("covariance", pair.args[0]) if alike else None
    if side.kind == "call" and len(side.args) == 2 and is_moment_name(side):
        return "mean" if "E" in side.args[0].text else "variance", bare(side.args[1])
    return ("variance", bare(side.args[0])) if side.text in ("Var", "Cov") and len(side.args) == 1 else None


def _unconditioned(side: Node, fixed: set[str]) -> Node:
    """Where every moment is given X, X is a constant and the condition says nothing more."""
    return side._replace(args=tuple(a for a in side.args if not (a.kind == "given" and a.args[0].text in fixed)))


def stated(e: Elaborator, premises: Sequence[tuple[Node, Node]]) -> tuple[list[Law], list[tuple[Node, Node]]]:
    """The laws among the premises, and the other premises."""
    laws: dict[Node, Law] = {}
    others = []
    for left, right in premises:
        which, subject = moment(_unconditioned(left, e.chance.fixed)) or ("", left)
        free = subject.kind == "symbol" and not e.definition(subject) and subject.text not in free_names(right)
        family = next(
            (known for known in laws if applies(Law(known), subject) and applies(Law(subject), known)), subject
        )
        law = laws.get(family, Law(subject))
        if which and free and not getattr(law, which) and (family == subject or not free_names(right) & {*"ijk"}):
            laws[family] = law._replace(**{which: bare(right.args[1]) if which == "covariance" else right})
        else:
            others.append((left, right))
    return [*laws.values(), *filter(None, (_of_vector(e, law) for law in laws.values()))], others


def _of_vector(e: Elaborator, law: Law) -> Law | None:
    """Uncorrelated `y_i` that share a variance make a vector y whose covariance is a multiple of I."""
    subject, used = law.subject, {count for name, count in e.uses if name == law.subject.text}
    shared = all(free_names(moment).isdisjoint("ij") for moment in law[1:] if moment)
    if (
        subject.text not in e.context.independent
        or len(subject.args) != 1
        or not (0 in used and shared and law.variance)
    ):
        return None
    mean = law.mean if law.mean == number(0) else None
    return Law(subject._replace(args=()), mean, Node("row", "", (Node("group", "(", (law.variance,)), symbol("I"))))


def at_true_value(e: Elaborator, subject: Node, *moments: Node) -> Law:
    """`E_{\\mu_0}` takes the parameter of the law to be `\\mu_0`."""
    labels = [re.fullmatch(r".*E.*?_\{(\S+) ?_\{?0\}?\}", node.text) for node in e.nodes if node.kind == "symbol"]
    true = {symbol(label[1]): symbol(label[1], number(0)) for label in labels if label}
    return Law(subject, *(side.replaced(true.get) for side in moments))


def applies(law: Law, node: Node) -> bool:
    subject = law.subject
    pairs = zip(subject.args, node.args, strict=False)
    white = law.mean == number(0) and law.variance and letter(factors(law.variance)[-1].text) == "I"
    same = subject.text == node.text and len(node.args) - len(subject.args) in ((0, 1) if white else (0,))
    return same and all(index.kind == "symbol" or index == used for index, used in pairs)


def _scale(e: Elaborator, variance: Node) -> Term:
    """The variance; or, for a multiple of the identity, that multiple."""
    *rest, last = factors(variance)
    return e(joined("row", rest or [number(1)]) if letter(last.text) == "I" else variance)


def _whiten(e: Elaborator, node: Node, tensor: Tensor) -> None:
    if tensor.group != node.text:
        e.assume(f"{node.text} is independent of the rest")
        e.chance.parted |= {node.text} - set(NOISES)
    tensor.group, tensor.iid, tensor.follows = node.text, True, False


def _correlated(e: Elaborator, node: Node, term: Term, mean: Term | None, variance: Term | None, shared: Term) -> Term:
    """Each member is one part that all of them share, and one of its own."""
    tensor: Tensor = term.data
    if not (variance and term.is_scalar):
        raise Unchecked(f"cannot work with the covariances of {latex(node)}")
    _whiten(e, node, tensor)
    tensor.mean, tensor.variance = t.number(0), t.number(1)
    common = e.tensors.setdefault((tensor.name, -2), Tensor(tensor.name, group=SHARED, variance=tensor.variance))
    common.mean = t.number(0)
    e.assume(f"the covariance of the {latex(node)} lies between 0 and their variance")
    parts = [(shared, Term("variable", data=common)), (t.minus(variance, shared), term)]
    return t.add(mean or t.number(0), *(t.times(t.power(size, "1/2"), part) for size, part in parts))


def of_a_matrix(e: Elaborator, *subjects: Node) -> Exception:
    """The covariance of a matrix rules out a reading, unless the notes say that it is one."""
    declared = (e.declaration(node) for subject in subjects for node in subject.walk() if node.kind == "symbol")
    is_meant = not e.guessed and any(d and d.sizes for d in declared)
    return (Unchecked if is_meant else Misfit)("a covariance needs scalars or vectors")


def _one_example(e: Elaborator, node: Node, term: Term) -> Term:
    """Where the link is about one example, its vector `z_i` is as any other vector."""
    members = {other.args for other in e.nodes if other[:2] == node[:2]}
    if len(members) > 1 or any(index in e.scope or index.kind != "symbol" for index in node.args):
        raise Unchecked(f"cannot work with the covariance of each {latex(node)}")
    own = Tensor(node.text, term.data.axes[len(node.args) :], group=term.data.group, normal=term.data.normal)
    return Term("variable", (), term.shape, e.tensors.setdefault((latex(node), -3), own))


def following(e: Elaborator, node: Node, term: Term, law: Law) -> Term:
    """The variable as its mean, plus its deviation times one that has mean 0 and variance 1."""
    tensor: Tensor = term.data
    places = {index: at for index, at in zip(law.subject.args, term.args, strict=False) if index.kind == "symbol"}
    with e.binding(places):
        mean, variance = e(law.mean) if law.mean else None, _scale(e, law.variance) if law.variance else None
    if is_matrix(term) and variance:
        raise of_a_matrix(e, node)
    for known, shape in ((mean, term.shape), (variance, term.shape[:1] * 2)):
        if known and not known.is_scalar and not all(map(e.dims.merge, known.shape, shape, strict=True)):
            raise Misfit(f"{latex(node)} is {shape_name(term.shape)}, but a moment of it is {shape_name(known.shape)}")
    if variance and node.args and not term.is_scalar:
        term = _one_example(e, node, term)
        tensor = term.data
    if variance and len(tensor.axes) > len(law.subject.args) * bool(term.args):
        _whiten(e, node, tensor)
    if law.subject.args and all(index.kind == "number" for index in law.subject.args):  # X_1 and X_2 have a law each
        name = latex(node)
        group = name if tensor.iid else tensor.group
        tensor = e.tensors.setdefault(
            (name, 0), Tensor(name, tensor.axes[len(node.args) :], group=group, normal=tensor.normal)
        )
        term = Term("variable", (), term.shape, tensor)
    if law.covariance:
        return _correlated(e, node, term, mean, variance, e(law.covariance))
    moments = [term for term in (mean, variance) if term]
    uniform = all(m.is_scalar and not any(inner.op == "index" for inner in m.walk()) for m in moments)
    if uniform and (mean or not tensor.iid or node.args):
        tensor.mean, tensor.variance = mean, variance
        return term
    tensor.mean, tensor.variance = t.number(0), variance and t.number(1)
    if variance:
        term = e.dims.multiply(t.power(variance, "1/2") if variance.is_scalar else e.root(variance), term)
    unknown = e.tensors.setdefault((tensor.name, -1), Tensor(tensor.name, tensor.axes)) if not mean else None
    return t.add(
        mean or Term("variable", tuple(map(e.position, node.args))[: len(tensor.axes)], term.shape, unknown), term
    )
