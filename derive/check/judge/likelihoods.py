"""What a model says of a probability that no formula has defined."""

from collections.abc import Callable
from dataclasses import replace

from derive.check.judge.links import Link, Restated, is_numeric
from derive.check.judge.unfolding import definitions_of
from derive.check.meaning import distributions
from derive.check.meaning.chance import is_outcome
from derive.check.meaning.context import Context, is_probability_call
from derive.check.meaning.elaborate import is_zero
from derive.check.meaning.habits import letter
from derive.check.syntax.tree import DOTS, Node, bare, free_names, joined, latex, number, without_bar

_MINUS_ONE = Node("neg", "", (number(1),))


def _subjects(call: Node) -> list[Node]:
    return [argument for argument in call.args[1:] if argument.kind != "given"]


def _conditions(call: Node) -> tuple[Node, ...]:
    return tuple(argument for argument in call.args[1:] if argument.kind == "given")


def _letters(*trees: Node) -> set[str]:
    return {letter(name).lower() for tree in trees for name in free_names(tree)} - {*"ijn"}


def _on_the_left(link: Link, meaning: Callable[[Node], Node | None], reason: str, context: Context) -> Restated | None:
    """The left side must have one probability, which is not defined and does not come again on the right."""
    calls = {node for node in link.left.walk() if is_probability_call(node)}
    if len(calls) != 1 or (call := calls.pop()) in link.right.walk() or not _subjects(call):
        return None
    if definitions_of(call, context) or not (found := meaning(call)):
        return None
    left = bare(link.left.replaced({call: Node("group", "(", (found,))}.get))
    return Restated(replace(link, left=left, head=link.head or link.left), reason)


def _law(name: str, context: Context) -> tuple[Node, Node] | None:
    """The variable of this name as the notes write it, and its distribution: its own, or that of its noise."""
    known = context.drawn.get(name)
    if known and known.place.passage == context.place.passage:
        return known.variable, known.law
    model = next((d for d in context.definitions.get(name, [])[-1:] if d.head.kind == "symbol"), None)
    if not model or model.body.kind != "add" or context.is_carried_over(model):
        return None
    *mean, last = model.body.args
    noise = context.drawn.get(last.text) if last.kind == "symbol" else None
    if not (noise and distributions.is_normal(noise.law) and is_zero(noise.law.args[1])):
        return None
    return model.head, noise.law._replace(args=(noise.law.args[0], joined("add", mean), noise.law.args[2]))


def _whole_sample(call: Node, variable: Node, right: Node) -> Node | None:
    """The range of the examples, if the probability is of all of them: `y`, `y_{1:n}` or `y_1, ..., y_n`."""
    subjects = _subjects(call)
    is_whole = all(node == DOTS or letter(node.text).lower() == variable.text.lower() for node in subjects)
    ranges = (node for node in right.walk() if node.kind == "range" and node.args[:1] == variable.args)
    return next(ranges, None) if is_whole and (DOTS in subjects or not subjects[0].args) else None


def by_law(link: Link, context: Context) -> Restated | None:
    """After `y = f(x) + \\epsilon` with Gaussian noise, or `w \\sim N(m, S)`."""

    def density(call: Node) -> Node | None:
        subject = _subjects(call)[0]
        if subject.kind != "symbol" or not (found := _law(subject.text.partition("_")[0], context)):
            return None
        variable, law = found
        own, given = _letters(*law.args[1:]), _letters(*_conditions(call))
        has_priors = {letter(name).lower() for name in context.drawn} & own - given - {variable.text.lower()}
        if has_priors or not given <= own | ({r"\theta"} - {variable.text}):
            return None  # it is a marginal or a posterior
        each = distributions.density(law, variable)
        if each is None or _subjects(call) == [variable]:
            return each
        limits = _whole_sample(call, variable, link.right)
        return limits and Node("big", r"\prod", (each, limits))

    return _on_the_left(link, density, "the density is that of the stated model", context)


def _stated_classes(context: Context) -> list[Node]:
    """The events such as `y = 1` whose probability has just been given a formula, or a name."""
    passage = context.place.passage
    recent = (d for known in context.definitions.values() for d in known[-2:] if d.place.passage == passage)
    calls = (side for d in recent for side in (d.head, d.body) if is_probability_call(side))
    return [call.args[1] for call in calls if is_outcome(call.args[1]) and is_numeric(call.args[1].args[1])]


def by_two_classes(link: Link, context: Context) -> Restated | None:
    """`P(y | x)`, after `P(y = 1 | x)` has been given a formula or a name."""

    def either(call: Node) -> Node | None:
        subject, *others = _subjects(call)
        variable, value = subject.args if is_outcome(subject) else (subject, subject)
        values = {event.args[1] for event in _stated_classes(context) if event.args[0].text == variable.text}
        if number(1) not in values or not values <= {number(1), number(0), _MINUS_ONE}:
            return None
        if others or value.kind != "symbol" or value not in link.right.walk():
            return None
        declared = context.declarations.get((value.text, len(value.args)))
        other = _MINUS_ONE if _MINUS_ONE in values or (declared and declared.domain == "sign") else number(0)
        rows = []
        for k in (number(1), other):
            chance = call._replace(args=(call.args[0], Node("relation", "=", (variable, k)), *_conditions(call)))
            rows.append(Node("group", "{", (chance, Node("relation", "=", (value, k)))))
        return Node("cases", "", tuple(rows))

    return _on_the_left(link, either, "there are two classes", context)


def by_independence(link: Link, context: Context) -> Restated | None:
    """The probability of all the `x_i`, where the words say that they are independent."""

    def product(call: Node) -> Node | None:
        for each in filter(is_probability_call, link.right.walk()):
            subjects = _subjects(each)
            if len(subjects) == 1 and _conditions(each) == _conditions(call):
                if limits := _whole_sample(call, subjects[0], link.right):
                    return Node("big", r"\prod", (each, limits))
        return None

    is_alone = sum(map(is_probability_call, link.right.walk())) == 1
    if "independent" not in context.near_cues or not is_alone:
        return None
    return _on_the_left(link, product, "the variables are independent", context)


def _with_subject(call: Node, subject: Node) -> Node:
    return call._replace(args=(call.args[0], *_subjects(call), subject, *_conditions(call)))


def _latent(link: Link) -> tuple[Node, Node] | None:
    """A sum or an integral on the right, and the variable or the outcome that it runs over inside a probability."""
    for whole in (node for node in link.right.walk() if node.text in (r"\sum", r"\int") and len(node.args) == 2):
        running = whole.args[1].args[0]
        listed = (without_bar(a) for call in whole.walk() if is_probability_call(call) for a in call.args[1:])
        found = next((a for a in listed if a == running or (is_outcome(a) and a.args[1] == running)), None)
        if found and not any(node.args[1:] == whole.args[1:] for node in link.left.walk() if node.kind == "big"):
            return whole, found
    return None


def by_marginal(link: Link, context: Context) -> Restated | None:
    """`p(x)` is the sum of the `p(x, z)`, and `p(z | x)` is the share of one of them."""
    if not (latent := _latent(link)):
        return None
    whole, z = latent

    def summed(call: Node) -> Node | None:
        subject, name = _subjects(call)[0], z.args[0] if is_outcome(z) else z
        if name not in call.walk():  # a condition that a factor lacks is one that the model makes needless
            factors = filter(is_probability_call, whole.walk())
            is_plain = all({*_conditions(call)} <= {*_conditions(factor)} for factor in factors)
            return whole._replace(args=(_with_subject(call, z), whole.args[1])) if is_plain else None
        if _subjects(call)[1:] or not _conditions(call) or name not in (subject, *subject.args[:1]):
            return None
        rest = tuple(map(without_bar, _conditions(call)))
        joint, each = (call._replace(args=(call.args[0], value, *rest)) for value in (subject, z))
        return Node("frac", "", (joint, whole._replace(args=(each, whole.args[1]))))

    return _on_the_left(link, summed, "a marginal is the sum of the joint", context)


def by_cumulative(link: Link, context: Context) -> Restated | None:
    """The density `f(x)`, just after the distribution function `F(x)`."""
    density = link.left
    if density.kind != "call" or len(density.args) != 2 or letter(density.args[0].text) != "f":
        return None
    name, x = density.args
    cumulative = density._replace(args=(name._replace(text="F" + name.text[1:]), x))
    is_recent = any(context.place.paragraph - d.place.paragraph <= 1 for d in definitions_of(cumulative, context))
    if not (is_recent and "cumulative" in context.near_cues and link.mentions("pdf", "density", "differentiat")):
        return None
    slope = Node("derivative", r"\partial", (cumulative, x))
    return Restated(replace(link, left=slope, head=density), f"{latex(density)} is the slope of {latex(cumulative)}")
