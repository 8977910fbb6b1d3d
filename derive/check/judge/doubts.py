"""Reasons not to call a failing link wrong. Notes say much in words that the checker does not read."""

from derive.check.judge.links import averaged, is_operation
from derive.check.judge.memory import ORDERS
from derive.check.judge.trials import Trial
from derive.check.judge.unfolding import brought_in
from derive.check.judge.unstated import unstated_relation
from derive.check.meaning.context import is_probability_call
from derive.check.meaning.elaborate import is_zero
from derive.check.meaning.habits import SCALE, letter
from derive.check.meaning.terms import Term
from derive.check.syntax.tree import free_names, number


def _unknowns(term: Term) -> set[str]:
    names = {inner.data.name for inner in term.walk() if inner.op in ("variable", "opaque")}
    names -= {inner.data.name for inner in term.walk() if inner.op == "integral"}
    names -= {x.data.name for inner in term.walk() if inner.op == "gaussian" for x in inner.args[2:]}
    return {name for name in names if letter(name) != SCALE} | {
        name for inner in term.walk() if inner.op == "probability" for name in inner.data
    }


def _free_indices(term: Term) -> frozenset[str]:
    bound = [inner.data for inner in term.walk() if inner.op in ("sum", "product", "largest")]
    bound += [index for inner in term.walk() if inner.op == "build" for index in inner.data]
    return frozenset(inner.data.name for inner in term.walk() if inner.op == "index" and inner.data not in bound)


def imbalance(trial: Trial) -> tuple[set[str], set[str]]:
    """The unknowns that only the right side has, and those that only the left side has."""
    if trial.reading is None:
        return set(), set()
    left, right = _unknowns(trial.reading.left), _unknowns(trial.reading.right)
    tensors = trial.reading.symbols.tensors.values()
    for tensor in (tensor for tensor in tensors if tensor.name in left - right):  # its mean and variance stand for it
        moments = [_unknowns(moment) for moment in (tensor.mean, tensor.variance) if moment]
        left = (left - {tensor.name}).union(*moments) if moments else left
    premised = set().union(*(_unknowns(side) for premise in trial.reading.premises for side in premise))
    return (right | left) - premised if premised else right - left, set() if premised else left - right


def strangers(trial: Trial) -> set[str]:
    """The unknowns on the right that nothing ties to the left side: no premise, and no definition."""
    new = imbalance(trial)[0]
    if not trial.reading:
        return new
    left = _unknowns(trial.reading.left)
    bodies = map(brought_in, trial.support.definitions)
    premised = (free_names(side) for premise in trial.support.premises for side in premise)
    return new.difference(left, *premised, *(names for names in bodies if names & left))


def undefined(trial: Trial) -> str:
    """A function that one side uses and the notes never define. Then nothing can be concluded."""
    new, lost = imbalance(trial)
    sides = (trial.reading.left, trial.reading.right) if trial.reading else ()
    opaque = sorted({t.data.name for side in sides for t in side.walk() if t.op == "opaque"} & (new | lost))
    if trial.link.left.kind == "derivative":  # a function of the label alone is a constant there
        calls = [node for node in trial.link.nodes() + trial.support.nodes() if node.kind == "call"]
        of_labels = {node.args[0].text for node in calls if [argument.text for argument in node.args[1:]] == ["y"]}
        opaque = [name for name in opaque if name in new or name not in of_labels]
    if all(any(t.op == "opaque" and t.data.positive for t in side.walk()) for side in sides):
        opaque = [name for name in opaque if "(" not in name]  # the product rule brings in densities
    return f"{opaque[0].replace(chr(92) + 'mid', '|')} is not defined" if opaque else ""


def unknown_law(trial: Trial) -> str:
    """A moment is given a value, though nothing is known of the variable's distribution."""
    link = trial.link
    # A premise about the probabilities of X says nothing of its moments.
    has_chances = link.relation == "=" and any(map(is_probability_call, link.right.walk()))
    has_chances = has_chances or all(
        total.text == r"\sum" and one == number(1) for total, one in trial.support.premises
    )
    if not trial.reading or link.mark or (trial.support.premises and not has_chances) or is_operation(link.right):
        return ""
    random = [tensor for tensor in trial.reading.symbols.tensors.values() if tensor.group]
    if not averaged(link.left):  # among other things, only a variable that is averaged away matters
        declared = {name for (name, _), d in trial.reading.symbols.context.declarations.items() if d.firm or d.sizes}
        if not (random := [tensor for tensor in random if tensor.name in imbalance(trial)[1] - declared]):
            return ""
    moments = filter(None, (averaged(node) for node in trial.support.nodes()))
    stated = {node.text for node in moments}
    known = random and all(tensor.mean or tensor.variance or tensor.name in stated for tensor in random)
    return "" if known or (not random and is_zero(link.right)) else "the notes do not give the distribution"


def _idle_in_limit(trial: Trial) -> str:
    limits = [(node.args[1].args[0].text, node.args[0]) for node in trial.link.nodes() if node.text == "lim"]
    return next((x for x, body in limits if x not in free_names(body) and not trial.support.definitions), "")


def doubt(trial: Trial, declared: bool, fresh: bool = False, firm: bool = True) -> str:
    """Why the link might be right after all. A confirmed repair outweighs each of these.

    `fresh`: the definitions that it uses have just been made, and cannot have changed.
    `firm`: what is declared was declared in a comment, so the words are unlikely to hold more.
    """
    link = trial.link
    if trial.reading is None:
        return "" if declared else "the shapes are guessed"
    if gaps := trial.reading.symbols.gaps:
        return min(gaps).reason
    if variable := _idle_in_limit(trial):
        return f"it is not clear what depends on {variable}"
    if link.is_arithmetic:
        return ""
    if not (declared and firm) and (why := unstated_relation(trial)):
        return why
    new, lost = imbalance(trial)
    if new and not (declared and firm and not link.appeals):
        return f"it brings in {min(new)}, which the other side lacks"
    if lost and not ((declared and firm) or is_operation(link.left)):
        return f"it drops {min(lost)}, perhaps by a fact that is stated in words"
    if lost and (link.relation == r"\propto" or lost <= {n.args[0].text for n in link.nodes() if n.kind == "norm"}):
        return f"it drops {min(lost)}, which may have been given a value"
    if any(is_zero(part) for node in link.right.walk() if node.kind in ("row", "infix") for part in node.args):
        return "the 0 may be a value that is stated in words"
    if link.joint == "loose" or (link.appeals and not declared):
        return "the words beside it may give a reason"
    if trial.support.definitions and not (declared or fresh):
        return "it rests on earlier definitions, which may have changed"
    varied = {i.text for n in link.left.walk() if n.kind == "derivative" for x in n.args[1:] for i in x.args}
    if (_free_indices(trial.reading.left) ^ _free_indices(trial.reading.right)) - varied and not declared:
        return "an index is free on one side only"
    return ""


def lasting_doubt(trial: Trial) -> bool:
    """Whether a doubt remains even if nothing is said in words: a convention that authors follow in silence."""
    assert trial.reading
    # In an inequality, the function may be a convex one, or a bounded one.
    unsettled = "function" if trial.link.relation in ORDERS else ""
    open_questions = [
        gap for gap in trial.reading.symbols.gaps if gap.kind == unsettled or not gap.is_settled_by_silence
    ]
    nested = len(trial.reading.symbols.dependents) > 1  # each may depend on only some entries of the next
    return bool(
        open_questions
        or nested
        or undefined(trial)
        or unknown_law(trial)
        or unstated_relation(trial)
        or _idle_in_limit(trial)
    )
