"""The `q(z)` of a variational bound, or the `Q_i(z)` of EM. It is any distribution, so it sums to 1."""

from derive.check.meaning import terms as t
from derive.check.meaning.context import is_probability
from derive.check.meaning.habits import letter
from derive.check.meaning.terms import Dim, Tensor, Term
from derive.check.syntax.tree import Node, latex, light
lazy from derive.check.meaning.elaborate import Elaborator


def is_variational(e: Elaborator, call: Node) -> bool:
    """Whether it stands beside a p, and a sum or an integral runs over each of its uses."""
    if call.kind != "call" or letter(call.args[0].text) not in ("q", "Q") or e.definition(call):
        return False
    if any(argument.kind != "given" for argument in call.args[2:]) or any(n.kind == "derivative" for n in e.nodes):
        return False
    wholes = [node for node in e.nodes if node.text in (r"\sum", r"\int") and node.args[-1].args[:1] == call.args[1:2]]
    inside = sum(list(whole.walk()).count(call) for whole in wholes)
    uses = [node for node in e.nodes if node.kind == "call" and node.args[0] == call.args[0]]
    has_p = any(node.kind == "call" and is_probability(letter(node.args[0].text)) for node in e.nodes)
    return has_p and inside >= len(uses) and set(uses) == {call}


def distribution(e: Elaborator, call: Node) -> Term | None:
    name, subject = call.args[:2]
    if not is_variational(e, call) or not (value := e.scope.get(light(subject))):
        return None
    is_place = value.op == "variable" and value.data in e.weights  # of an integral that is read as a weighted sum
    if not (is_place or value.op == "index"):
        return None
    outcome = value.args[0] if is_place else value
    positions = (*map(e.position, name.args), outcome)
    new = Tensor(latex(name._replace(args=())), tuple(Dim() for _ in positions), "probability", "simplex")
    tensor = e.tensors.setdefault((latex(call), -1), new)
    for position, axis in zip(positions, tensor.axes, strict=True):
        e.align(position, axis)
    e.assume(f"{latex(call)} is a distribution")
    share = Term("variable", positions, data=tensor)
    return t.over(share, Term("variable", (outcome,), data=e.weights[value.data])) if is_place else share
