"""The joint density of a model is the product of the stated ones. What a link does not mention is integrated out."""

from dataclasses import replace
from typing import NamedTuple

from derive.check.judge.links import Link, Restated
from derive.check.judge.support import reach
from derive.check.meaning import distributions
from derive.check.meaning.context import Context, Drawn
from derive.check.meaning.elaborate import is_zero
from derive.check.syntax.patterns import filled
from derive.check.syntax.tree import DOTS, Node, bare, free_names, joined, number, symbol, without_bar

DATA = symbol("D")  # as a condition, all that is observed
FLAT = number(1)  # the density of a flat prior
REACH = 12  # paragraphs for which a stated distribution stands

_REASON = "it follows from the stated distributions"


class Factor(NamedTuple):
    variable: Node
    density: Node
    parents: frozenset[str]  # all that it depends on, with or without a distribution
    is_joint: bool = False  # as in `Drawn`


type Model = dict[str, Factor]


def _name(node: Node) -> str:
    """The sample Y is made of the y_i."""
    name = without_bar(node).text
    return name.lower() if name in ("X", "Y", "Z", "T") else name


def _with_noise(noise: Drawn, context: Context) -> list[Drawn]:
    """`y = f(x) + \\epsilon` gives y the distribution of the noise, moved by f(x)."""
    if not (distributions.is_normal(noise.law) and is_zero(noise.law.args[1])):
        return []
    found = []
    for model in (known[-1] for known in context.definitions.values() if known):
        if model.head.kind == "symbol" and model.body.kind == "add" and model.body.args[-1][:2] == noise.variable[:2]:
            mean = joined("add", [*model.body.args[:-1]])
            law = noise.law._replace(args=(noise.law.args[0], mean, noise.law.args[2]))
            found += [Drawn(model.head, law, model.place)] * (context.place.paragraph - model.place.paragraph <= REACH)
    return found


def _ancestors(names: set[str], model: Model) -> set[str]:
    found = names & model.keys()
    while new := {parent for name in found for parent in model[name].parents if parent in model} - found:
        found |= new
    return found


def _is_derived(name: str, new: Factor, given: set[str], model: Model) -> bool:
    """Whether a variable's second distribution is its posterior or its marginal, and no change of model."""
    later = {other for other in model if other != name and name in _ancestors({other}, model)}
    has_data = any(map(_is_data_set, given)) or bool((given | new.parents) & later)
    return has_data or bool((model[name].parents & model.keys()) - new.parents - {name})


def _is_data_set(name: str) -> bool:
    return name in ("D", r"\mathcal{D}")


def stated(context: Context) -> Model:
    recent = [drawn for drawn in context.model if context.place.paragraph - drawn.place.paragraph <= REACH]
    model: Model = {}
    for drawn in (each for law in recent for each in _with_noise(law, context) or [law]):
        if density := distributions.density(drawn.law, drawn.variable):
            name, moments = _name(drawn.variable), Node("row", "", drawn.law.args[1:])
            parents = frozenset(map(_name, map(symbol, reach((moments, moments), context))))
            factor = Factor(drawn.variable, density, parents, drawn.is_joint)
            if name not in model or not _is_derived(name, factor, set(map(_name, drawn.given)), model):
                model[name] = factor
    return model


def _as_written(model: Model, link: Link) -> dict[Node, Node]:
    """The x of the model may be the `x_n` of the link."""
    forms = {}
    for variable in (factor.variable for factor in model.values() if not factor.variable.args):
        written = {node for node in link.right.walk() if node[:2] == variable[:2]}
        written = written or {node for node in link.left.walk() if node[:2] == variable[:2]}
        if len(written) == 1 and [index.kind for index in min(written).args] == ["symbol"]:
            forms[variable] = min(written)
    return forms


def _of_all(density: Node, variable: Node, link: Link) -> Node:
    """An index that the left side lacks runs over the whole sample."""
    if not variable.args or variable.args[0].kind != "symbol":
        return density
    if variable.args[0].text in free_names(link.left.replaced(_without_sample)):
        return density
    ranges = (node for node in link.right.walk() if node.kind == "range" and node.args[:1] == variable.args[:1])
    return Node("big", r"\prod", (density, next(ranges, Node("range", "", variable.args[:1]))))


def _without_sample(node: Node) -> Node | None:
    """The n of `x_1, ..., x_n` numbers no single example."""
    return DOTS if node.kind == "call" and DOTS in map(without_bar, node.args) else None


def integral(body: Node, variables: list[Node]) -> Node:
    for variable in variables:
        body = Node("big", r"\int", (body, Node("range", "", (variable,))))
    return body


class Question(NamedTuple):
    """The density of the variables is `joint`, up to a constant."""

    variables: list[Node]
    joint: Node
    is_normalised: bool
    free: tuple[str, ...]  # the model's variables, which no definition must replace

    @property
    def density(self) -> Node:
        total = integral(self.joint, self.variables)
        return self.joint if self.is_normalised else Node("frac", "", (self.joint, total))

    def slope(self, variable: Node, order: int = 1) -> Node:
        score = Node("group", "(", (Node("function", "log", (self.joint,)),))
        return Node("derivative", r"\nabla", (score, *[variable] * order))

    def moment(self, which: str) -> Node:
        """The gradient g and the Hessian h of its logarithm, taken anywhere, fix a Gaussian or a beta density."""
        w = self.variables[0]
        parts = {"w": w, "g": self.slope(w), "h": self.slope(w, 2)}
        if not any(node.text == r"\text{Beta}" for node in self.joint.walk()):
            return filled("(w - h^{-1} g)" if which == "mean" else "((-h)^{-1})", **parts)
        total = filled(r"(2 - (1 - 2 w) g - w \cdot (1 - w) h)", **parts)  # of its two parameters
        mean = filled(r"\frac{1 + w \cdot (1 - w) g + (s - 2) w}{s}", s=total, **parts)
        return mean if which == "mean" else filled(r"\frac{m \cdot (1 - m)}{s + 1}", m=mean, s=total)

    def restated(self, link: Link, parts: dict[Node, Node]) -> Restated:
        left = bare(link.left.replaced(parts.get))
        return Restated(replace(link, left=left, head=link.head or link.left), _REASON, free=self.free)


def asked(subjects: list[Node], conditions: list[Node], model: Model, link: Link) -> Question | None:
    """None, unless two distributions or more bear on it."""
    names, given = [*map(_name, subjects)], set(map(_name, conditions))
    if not subjects or any(subject.kind != "symbol" for subject in subjects) or not model.keys() >= {*names}:
        return None
    if any(map(_is_data_set, given)):
        given |= model.keys() - {parent for factor in model.values() for parent in factor.parents}
    given = (given & model.keys()) - {*names}
    relevant = _ancestors({*names, *given}, model)
    hidden = relevant - given - {*names}
    used = [name for name in model if name in relevant and {name, *model[name].parents} & {*names, *hidden}]
    if len(used) < 2 and not model[used[0]].is_joint:
        return None
    forms = _as_written(model, link)
    variables = {name: forms.get(model[name].variable, model[name].variable) for name in used}
    densities = [_of_all(model[name].density.replaced(forms.get), variables[name], link) for name in used]
    densities = [density for density in densities if density != FLAT]
    joint = integral(joined("row", densities), [variables[name] for name in used if name in hidden])
    free = tuple(variable.text for variable in variables.values())
    return Question([variables[name] for name in names], Node("group", "(", (joint,)), given.isdisjoint(used), free)
