"""Chooses the earlier definitions and premises that a link may rest on.

Authors reuse letters, and a stale `z = 0` would confirm many a false step. So the least support is tried first,
and a value or a solution is put in only for a symbol that one side has and the other lacks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derive.check.judge.links import Link, is_numeric
from derive.check.meaning.context import Context, Definition
from derive.check.meaning.habits import letter
from derive.check.meaning.heads import matched
from derive.check.meaning.readings import Equation
from derive.check.syntax.tree import Node, free_names

MOST_PREMISES = 5  # the latest ones that share a symbol with the link
MOST_ROUNDS = 12  # of definitions inside definitions


@dataclass(frozen=True)
class Support:
    definitions: tuple[Definition, ...] = ()
    premises: tuple[Equation, ...] = ()
    excuses: frozenset[str] = frozenset()


def _applies(definition: Definition, trees: list[Node]) -> bool:
    head = definition.head
    if head.kind == "derivative":
        return any(matched(head, node) is not None for tree in trees for node in tree.walk())
    if definition.body.text in ("argmin", "argmax"):
        return head in trees
    return True


def _closure(sides: Sequence[Node], context: Context, depth: str) -> tuple[Definition, ...]:
    """`depth` is "functions", "needed" or "all"."""
    left, right = free_names(sides[0]), set().union(*map(free_names, sides[1:]))
    closed = is_numeric(sides[0]) or is_numeric(sides[1])
    chosen: dict[Definition, None] = {}
    trees = list(sides)
    for _ in range(MOST_ROUNDS):
        found = []
        for name in sorted(left | right):
            needed = (name in left) != (name in right) and depth != "functions"
            for definition in context.definitions.get(name, ()):
                near = context.place.paragraph - definition.place.paragraph <= 2
                if definition.is_value:
                    wanted = needed and (near or (closed and definition.place.passage == context.place.passage))
                else:
                    wanted = needed or (not definition.solved and (depth == "all" or definition.head.kind == "call"))
                if wanted and definition not in chosen and _applies(definition, trees):
                    found.append((name, definition))
        if not found:
            break
        for name, definition in found:
            chosen[definition] = None
            trees.append(definition.body)
            inside = free_names(definition.body) - (free_names(definition.head) - {name} - left - right)
            left, right = left | inside if name in left else left, right | inside if name in right else right
    return tuple(chosen)


def by_definitions(link: Link, context: Context) -> list[Support]:
    closures = [_closure((link.left, link.right), context, depth) for depth in ("functions", "needed", "all")]
    return [Support(definitions) for definitions in dict.fromkeys(closures)]


def names(trees: Sequence[Node], definitions: Sequence[Definition] = ()) -> set[str]:
    return set().union(*map(free_names, (*trees, *(definition.body for definition in definitions))))


def reach(equation: Equation, context: Context) -> set[str]:
    """The symbols that an equation depends on, also through definitions."""
    return names(equation, _closure(equation, context, "all"))


def as_solved(link: Link, premise_names: set[str]) -> Link:
    """After `\\nabla_w L = 0` the solution is called `\\hat w` or `w^*`. Give it the premise's name."""
    own = names((link.left, link.right))
    theirs = {letter(name): name for name in sorted(premise_names - own, reverse=True) if not name.startswith(r"\bar")}
    pairs = [(name, theirs[letter(name)]) for name in own - premise_names if letter(name) in theirs]
    # x^+ and x^- are two points, and a bar makes a mean.
    renamed = {old: new for old, new in pairs if letter(old) in (old, new) and not old.startswith(r"\bar")}

    def rename(node: Node) -> Node | None:
        return node._replace(text=renamed[node.text]) if node.kind == "symbol" and node.text in renamed else None

    return replace(link, left=link.left.replaced(rename), right=link.right.replaced(rename)) if renamed else link


def by_premises(link: Link, premises: Sequence[Equation], context: Context) -> Iterator[tuple[Link, Support]]:
    """The link with the latest related premise, then with each other one, then with all of them."""
    own = set(map(letter, reach((link.left, link.right), context)))
    related: list[Equation] = []
    for premise in premises[-2 * MOST_PREMISES :]:
        theirs = set(map(letter, names(premise, _closure(premise, context, "needed")))) - {*"ijknmNd"}
        # A premise with several unknowns of its own can be met whatever the link's unknowns are.
        if own & theirs and (len(theirs - own) <= 1 or link.mark or premise is premises[-1]):
            related = [*related[1 - MOST_PREMISES :], premise]
    groups = [(premise,) for premise in reversed(related)][: MOST_PREMISES if link.mark else 3]
    for group in [*groups, *([tuple(related[-2:])] * (len(related) > 2)), *([tuple(related)] * (len(related) > 1))]:
        trees = [side for premise in group for side in premise]
        renamed = as_solved(link, names(trees, _closure(trees, context, "all")))
        both = (Node("row", "", (renamed.left, renamed.right)), Node("row", "", tuple(trees)))
        closures = [_closure(both, context, depth) for depth in ("needed", "all")]
        for definitions in dict.fromkeys(closures):
            # A definition of the very name that is being solved for would beg the question.
            yield renamed, Support(tuple(d for d in definitions if not (d.solved and d.head == link.left)), group)
