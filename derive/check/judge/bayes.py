"""What is known of a posterior, whatever the model: Bayes' rule, and that it sums to 1."""

from dataclasses import replace

from derive.check.judge.links import Link, unknowns
from derive.check.judge.support import Support
from derive.check.judge.trials import try_link
from derive.check.judge.unfolding import definitions_of
from derive.check.meaning.context import Context, is_probability_call
from derive.check.meaning.habits import letter
from derive.check.syntax.tree import Node, bare, free_names, without_bar
from derive.check.verdicts import Finding


def _joint_of(posterior: Node, context: Context) -> Node | None:
    """`p(y | w) p(w)` for `p(w | y)`, if the notes define the likelihood. Both may be given the inputs X too."""
    p, unknown, *given = posterior.args
    if not 0 < len(given) <= 2 or any(node.kind != "given" for node in given):
        return None
    for data in given:
        others = [*(node for node in given if node != data), data._replace(args=(unknown,))]
        for conditions in (others, others[::-1]):
            if definitions_of(likelihood := Node("call", "", (p, data.args[0], *conditions)), context):
                prior = Node("call", "", (p, unknown))
                is_flat = "flat" in context.near_cues and not definitions_of(prior, context)
                return likelihood if is_flat else Node("row", "", (likelihood, prior))
    return None


def _joint(posterior: Node, context: Context) -> Node | None:
    is_open = is_probability_call(posterior) and not definitions_of(posterior, context)
    return _joint_of(posterior, context) if is_open else None


def _naive_joint(right: Node) -> tuple[Node, Node] | None:
    """If a sum or a product runs over the `P(x_j | y)`: one of those, and `P(y) \\prod_j P(x_j | y)`."""
    for whole in (node for node in right.walk() if node.text in (r"\prod", r"\sum")):
        for call in filter(is_probability_call, whole.args[0].walk()):
            if len(call.args) == 3 and call.args[1].args == whole.args[1].args[:1] and call.args[2].kind == "given":
                prior = call._replace(args=(call.args[0], *call.args[2].args))
                product = Node("big", r"\prod", (call, whole.args[1]))
                return None if call.args[1].args[0] in prior.walk() else (call, Node("row", "", (prior, product)))
    return None


def _by_naive_bayes(link: Link) -> Link | None:
    """The features are independent given the class. The evidence drops out of a proportion or an argmax."""
    is_choice = link.left.text == "argmax"
    whole = bare(link.left.args[0]) if is_choice else link.left
    if not is_probability_call(whole) or not (found := _naive_joint(link.right)):
        return None
    (_, feature, given), joint = found[0].args, found[1]
    label, listed = given.args[0], whole.args[1:]
    others = [node for node in listed if node != label]
    if label not in listed or not others or free_names(Node("row", "", tuple(others))) - {*"ndDmpk"} != {feature.text}:
        return None
    is_posterior = all(node.kind == "given" for node in others)
    if any(node.kind == "given" for node in others) and not (
        is_posterior and (is_choice or link.relation == r"\propto")
    ):
        return None
    return replace(link, left=link.left.replaced({whole: joint}.get), head=link.head or link.left)


def _is_plain_capital(node: Node) -> bool:
    return node.kind == "symbol" and node.text in [*"ABCH"] and not node.args


def by_bayes(link: Link, context: Context) -> Link:
    """The link with Bayes' rule applied to its left side, where the evidence `p(y)` need not be worked out."""
    left = link.left
    if "naive" in context.near_cues and (naive := _by_naive_bayes(link)):
        return naive
    if link.relation == r"\propto" and is_probability_call(left) and _is_plain_capital(name := left.args[1]):
        outcome = Node("relation", "=", (name, name._replace(text=name.text.lower())))  # it varies, so it is no event
        if outcome.args[1] not in link.nodes() and not definitions_of(left, context):
            left, right = (side.replaced({name: outcome}.get) for side in (left, link.right))
            return replace(link, left=left, right=right)
    if joint := _joint(left, context):
        evidence = Node("call", "", (left.args[0], left.args[2].args[0]))
        is_gaussian = link.right.kind == "call" and letter(link.right.args[0].text) in ("N", r"\mathcal{N}")
        moments = map(without_bar, link.right.args[2:])
        are_new = all(moment.kind == "symbol" and not context.definitions.get(moment.text) for moment in moments)
        is_gaussian = is_gaussian and not are_new  # or else the link only names them
        if link.relation == r"\propto" or (link.relation == "=" and is_gaussian and link.right.args[1] == left.args[1]):
            return replace(link, left=joint, relation=r"\propto", head=left)  # a density is fixed by its shape
        if link.relation == "=" and len(left.args) == 3 and joint.kind == "row" and evidence in link.right.walk():
            return replace(link, left=Node("frac", "", (joint, evidence)), head=left)
    odds = bare(left.args[0]) if left.text in ("log", "ln") else left
    top, bottom = (_joint(part, context) for part in odds.args) if odds.kind == "frac" else (None, None)
    if top and bottom and link.relation == "=" and odds.args[0].args[2:] == odds.args[1].args[2:]:
        return replace(link, left=left.replaced({odds: Node("frac", "", (top, bottom))}.get), head=left)
    return link


def unnormalised(link: Link, context: Context) -> Finding | None:
    """In `P(y = k | x) = f_k / \\sum_l g_l`, the probabilities sum to 1 only if g is f."""
    left, right = link.head or link.left, bare(link.right)
    if link.relation != "=" or not is_probability_call(left) or right.kind != "frac":
        return None
    top, total = right.args[0], bare(right.args[1])
    if total.text != r"\sum" or len(total.args) != 2 or any(node.kind == "big" for node in top.walk()):
        return None
    if any(node.text == "indicator" for node in total.walk()):  # some classes are left out
        return None
    index = total.args[1].args[0]
    names = [*"ijklc", *(node.text for node in index.args if index.text == "'")]  # a sum over y' is over the classes y
    outcome = left.args[1].args[1] if left.args[1].text == "=" else left.args[1]
    classes = [k for k in outcome.walk() if k.text in names and k in top.walk()]
    if len(classes) != 1 or not unknowns(total.args[0]) - {index.text} <= unknowns(top):
        return None
    term = top.replaced({classes[0]: index}.get)
    trial = try_link(Link(total.args[0], "=", term), Support(), context)
    if not trial.reading or not all(gap.is_settled_by_silence for gap in trial.reading.symbols.gaps):
        return None
    if trial.status != "fails" or (index != classes[0] and index in top.walk()):
        return None
    mended = replace(link, right=right._replace(args=(top, total._replace(args=(term, total.args[1])))))
    return Finding("refuted", "over the classes, these probabilities do not sum to 1", link.latex, repair=mended.latex)
