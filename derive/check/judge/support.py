"""What a link may rest on, and which of the earlier premises to try."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derive.check.judge.links import Link
from derive.check.judge.unfolding import candidates, definitions_of, needed
from derive.check.meaning.context import Context, Definition
from derive.check.meaning.habits import is_capital, letter
from derive.check.meaning.readings import Equation
from derive.check.syntax.tree import Node, free_names, symbol

MOST_PREMISES = 5  # the latest ones that share a symbol with the link


@dataclass(frozen=True)
class Support:
    definitions: tuple[Definition, ...] = ()
    premises: tuple[Equation, ...] = ()
    excuses: frozenset[str] = frozenset()
    rigid: bool = True  # two letters are two sizes
    sealed: bool = False  # as in `Setting`

    @property
    def equations(self) -> list[Equation]:
        return [*self.premises, *((definition.head, definition.body) for definition in self.definitions)]

    @property
    def sides(self) -> list[Node]:
        return [side for equation in self.equations for side in equation]

    def nodes(self) -> list[Node]:
        return [node for side in self.sides for node in side.walk()]


def by_definitions(link: Link, context: Context) -> list[Support]:
    return [Support(definitions) for definitions in candidates((link.left, link.right), context)]


def names(trees: Sequence[Node], definitions: Sequence[Definition] = ()) -> set[str]:
    return set().union(*map(free_names, (*trees, *(definition.body for definition in definitions))))


def letters(link: Link, held: Support) -> set[str]:
    """Those of a link and all that it rests on, but for indices and constants."""
    return set(map(letter, names([link.left, link.right, *held.sides]))) - {*"ijkIe"}


def reach(equation: Equation, context: Context) -> set[str]:
    """The symbols that an equation depends on, also through definitions."""
    return names(equation, needed(equation, context, everything=True))


def _but_sizes(names: set[str]) -> set[str]:
    """The letters but for indices and sizes, unless a size is the only unknown."""
    letters = set(map(letter, names)) - {*"ijk"} or names & {"k"}
    return letters - {*"nmNd"} or letters


def _has_its_own_meaning(name: str, link: Link, context: Context) -> bool:
    """Whether it is defined as something else than the solution of a condition."""
    known = context.definitions.get(name, [])
    if is_capital(name) or "'" in name:
        return bool(known)
    stated = [d for d in known if not d.solved and d.body.text not in ("argmin", "argmax") and name != link.left.text]
    return any(letter(name) in free_names(d.body) and not context.is_carried_over(d) for d in stated)


def _as_next_step(link: Link, premises: Sequence[Equation], context: Context) -> Link:
    """In Newton's method, the w that solves an equation in w and `w_t` is called `w_{t+1}`."""
    name, plain = link.left, link.left._replace(args=())
    stated = {node for premise in premises for side in premise for node in side.walk()}
    is_next = name.kind == "symbol" and [index.kind for index in name.args] == ["add"] and name not in stated
    is_solved = is_next and plain in stated and plain not in link.right.walk() and not definitions_of(name, context)
    return replace(link, left=plain) if is_solved else link


def as_solved(link: Link, premises: Sequence[Equation], context: Context) -> Link:
    """After `\\nabla_w L = 0` the solution is called `\\hat w` or `w^*`. Give it the premise's name."""
    link = _as_next_step(link, premises, context)
    premise_names = set().union(*(reach(premise, context) for premise in premises))
    own = names((link.left, link.right)) - {r"\hat y"}  # a prediction is not the y that was solved for
    theirs = {letter(name): name for name in sorted(premise_names - own, reverse=True) if not name.startswith(r"\bar")}
    pairs = [(name, theirs[letter(name)]) for name in own - premise_names if letter(name) in theirs]
    # x^+ and x^- are two points, and a bar makes a mean.
    renamed = {old: new for old, new in pairs if letter(old) in (old, new) and not old.startswith(r"\bar")}
    # Nor is x the x_p in `x = x_p + r w`.
    renamed = {
        old: new for old, new in renamed.items() if old != letter(old) or new not in reach((symbol(old),) * 2, context)
    }

    renamed = {old: new for old, new in renamed.items() if not _has_its_own_meaning(old, link, context)}

    def rename(node: Node) -> Node | None:
        return node._replace(text=renamed[node.text]) if node.kind == "symbol" and node.text in renamed else None

    return replace(link, left=link.left.replaced(rename), right=link.right.replaced(rename)) if renamed else link


def by_premises(link: Link, premises: Sequence[Equation], context: Context) -> Iterator[tuple[Link, Support]]:
    """The link with the latest related premise, then with each other one, then with all of them."""
    own = set(map(letter, reach((link.left, link.right), context)))
    related: list[Equation] = []
    for premise in premises[-2 * MOST_PREMISES :]:
        theirs = _but_sizes(names(premise, needed(premise, context)))
        # A premise with several unknowns of its own can be met whatever the link's unknowns are.
        if own & theirs and (len(theirs - own) <= 1 or link.mark or premise is premises[-1]):
            related = [*related[1 - MOST_PREMISES :], premise]
    groups = [(premise,) for premise in reversed(related)][: MOST_PREMISES if link.mark else 3]
    for group in [*groups, *([tuple(related[-2:])] * (len(related) > 2)), *([tuple(related)] * (len(related) > 1))]:
        yield from dict.fromkeys(_under(link, group, context, (False, True)))


def _under(
    link: Link, premises: tuple[Equation, ...], context: Context, depths: Sequence[bool]
) -> Iterator[tuple[Link, Support]]:
    """`depths`: for each support, whether every definition is written out, or only those that are needed."""
    trees = [side for premise in premises for side in premise]
    renamed = as_solved(link, premises, context)
    both = (Node("row", "", (renamed.left, renamed.right)), Node("row", "", tuple(trees)))
    for definitions in (needed(both, context, everything, particulars=everything) for everything in depths):
        # A definition of the very name that is being solved for would beg the question.
        kept = [d for d in definitions if not (d.solved and d.head == link.left)]
        # A stated slope is a definition too. Put into its own premise, it would leave nothing of it.
        yield renamed, Support(tuple(d for d in kept if d.head.kind != "derivative" or d.head not in trees), premises)


def everything(link: Link, premises: Sequence[Equation], context: Context) -> tuple[Link, Support]:
    """The link with all the definitions and premises that bear on its symbols."""
    sides = (link.left, link.right)
    own = _but_sizes(reach(sides, context))
    # A premise that gives a variance has defined its deviation too.
    premises = [p for p in premises if not (p[0].kind == "power" and definitions_of(p[0].args[0], context))]
    related = tuple(premise for premise in premises if not own.isdisjoint(map(letter, reach(premise, context))))
    return next(_under(link, related, context, (True,))) if related else (link, Support(needed(sides, context, True)))


def in_bounds(bounds: Sequence[Equation], context: Context) -> list[Definition]:
    """What is written out in inequalities: the author's functions, and the names that this paragraph defines."""
    used = [d for bound in bounds for d in needed(bound, context, everything=True)]
    return [d for d in used if d.head.kind == "call" or d.place == context.place]


def with_bounds(held: Support, bounds: tuple[Equation, ...], context: Context) -> Support:
    """The inequalities join the premises."""
    return Support(tuple(dict.fromkeys((*held.definitions, *in_bounds(bounds, context)))), held.premises + bounds)
