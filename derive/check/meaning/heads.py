"""Matches a symbol or a call against the head of a definition."""

from derive.check.meaning import chance
from derive.check.meaning.context import head_name
from derive.check.syntax.tree import Node


def matched(head: Node, node: Node) -> dict[Node, Node] | None:
    """What stands for each parameter of a definition's head, if the node has the head's form."""
    if (head.kind, head.text, len(head.args)) != (node.kind, node.text, len(node.args)):
        return None
    if head.kind == "symbol" and head.bold != node.bold and head.bold and node.args:
        return None
    found: dict[Node, Node] = {}
    for position, (pattern, value) in enumerate(zip(head.args, node.args, strict=True)):
        if pattern.kind == value.kind == "given":
            pattern, value = pattern.args[0], value.args[0]
        is_parameter = pattern.kind == "symbol" and (head.kind == "symbol" or (head.kind == "call" and position > 0))
        if is_parameter and value.kind not in ("given", "relation") and not pattern.text.startswith(r"\text"):
            if head.kind == "call" and chance.is_probability(head_name(head)) and pattern.text != value.text:
                return None  # p(x) and p(y) are different functions
            found[pattern] = value
        elif pattern.kind == "number" or (inner := matched(pattern, value)) is None:
            if pattern != value:
                return None
        else:
            found |= inner
    return found
