from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from derive.course import Course
from derive.models import trees as m
from generator.answers import Label, Number
from generator.families.trees._shared import CRITERION, IMPURITIES, NOUNS, first_best, split_gain
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.figure import Node, Tree
from generator.inputs import Inputs, Own, need
from generator.sampling import Stream, require

Rows = tuple[tuple[str, ...], ...]
Path = tuple[tuple[int, str], ...]  # the features tested on the way to a node, with their values
STORIES = [
    {"Wind": ("Weak", "Strong"), "Sky": ("Sunny", "Rainy"), "Air": ("Warm", "Cold"), "Play": ("Yes", "No")},
    {"Home": ("Owns", "Rents"), "Income": ("High", "Low"), "Debt": ("Small", "Large"), "Repaid": ("Yes", "No")},
    {"Light": ("Sun", "Shade"), "Soil": ("Clay", "Sand"), "Water": ("Daily", "Weekly"), "Sprouts": ("Yes", "No")},
]


@dataclass(frozen=True)
class Given:
    columns: tuple[str, ...]
    rows: Rows
    query: tuple[str, ...] = ()
    criterion: str = "entropy"
    depth: int | None = None


@dataclass(frozen=True)
class Grown:
    path: Path
    label: str
    errors: int
    splits: dict[int, list[tuple[int, ...]]]  # each candidate feature's children, as class counts; empty at a leaf
    gains: dict[int, Fraction]
    feature: int | None


def grow(given: Given, rows: Rows, path: Path = ()) -> list[Grown]:
    """The nodes, depth first."""
    classes, labels = sorted({row[-1] for row in given.rows}), Counter(row[-1] for row in rows)
    label, splits = max(classes, key=labels.__getitem__), {}
    for j in range(len(given.columns) - 1) if len(labels) > 1 and len(path) != given.depth else ():
        pairs = Counter((row[j], row[-1]) for row in rows)
        if len(values := sorted({value for value, _ in pairs})) > 1:
            splits[j] = [tuple(pairs[value, c] for c in classes) for value in values]
    gains = {j: split_gain(children, given.criterion) for j, children in splits.items()}
    best = list(gains)[first_best(list(gains.values()))] if gains else None
    nodes = [Grown(path, label, len(rows) - labels[label], splits, gains, best)]
    if best is not None:
        for value in sorted({row[best] for row in rows}):
            nodes += grow(given, tuple(row for row in rows if row[best] == value), (*path, (best, value)))
    return nodes


def drawn(given: Given, nodes: list[Grown], node: Grown) -> Node:
    if node.feature is None:
        return Node(node.label)
    below = [other for other in nodes if other.path and other.path[:-1] == node.path]
    return Node(given.columns[node.feature], tuple((child.path[-1][1], drawn(given, nodes, child)) for child in below))


def draw(rng: Stream, question: Question) -> Given:
    story = list(rng.choice(STORIES).items())
    names, values = zip(*story[: 2 if question.type == "two-features" else 3], story[-1], strict=True)
    labels: dict[tuple[str, ...], str] = {}
    inputs = [tuple(map(rng.choice, values[:-1])) for _ in range(question.size)]
    noisy = question.type == "contradictions"
    rows = tuple(
        (*x, rng.choice(values[-1]) if noisy else labels.setdefault(x, rng.choice(values[-1]))) for x in inputs
    )
    given = Given(names, rows, tuple(map(rng.choice, values[:-1])), "gini" if noisy else "entropy")
    nodes = grow(given, rows)
    require(5 <= len(nodes) <= 7 and (len(names) == 3 or given.query not in inputs))
    for node in nodes:
        top = sorted([0, *map(float, node.gains.values())])[-2:]
        reached = sum(all(row[j] == value for j, value in node.path) for row in rows)
        require(top[1] - top[0] > 0.01 if node.gains else 2 * node.errors < reached)
    require(noisy == any(node.errors for node in nodes if not node.gains))
    return given


def solve(given: Given, course: Course, ask: Ask) -> Working:
    nodes, features, noun = grow(given, given.rows), given.columns[:-1], NOUNS[given.criterion]
    classes, top = tuple(sorted({row[-1] for row in given.rows})), nodes[0]
    inner, leaves = [node for node in nodes if node.gains], [node for node in nodes if not node.gains]
    if top.feature is not None:
        worst = min(top.gains, key=top.gains.__getitem__)
        ask("root", Label(features[top.feature], others=features), marks=3, smallest=features[worst])
    ask("leaves", Number(len(leaves)), marks=3, nodes=len(nodes), tests=len(inner))
    ask("errors", Number(sum(leaf.errors for leaf in leaves)), at_root=top.errors)
    if given.query:
        reached = [node for node in nodes if all(given.query[j] == value for j, value in node.path)][-1]
        ask("prediction", Label(reached.label, others=classes), majority=top.label)
    tree = Tree("The decision tree", drawn(given, nodes, top)) if len(leaves) <= 10 else None
    return locals()


def model(given: Given, course: Course) -> Working:
    keys: Working = {"leaves": 0, "errors": 0}
    waiting = [(np.array(given.rows), 0, bool(given.query))]
    while waiting:
        rows, depth, followed = waiting.pop()
        classes, counts = np.unique(rows[:, -1], return_counts=True)
        if followed:
            keys["prediction"] = classes[counts.argmax()]
        usable = [j for j, column in enumerate(rows.T[:-1]) if (column != column[0]).any()]
        if len(classes) == 1 or not usable or depth == given.depth:
            keys["leaves"] += 1
            keys["errors"] += int(counts.sum() - counts.max())
            continue
        j = usable[first_best([m.gain(m.contingency(rows[:, j], rows[:, -1]), given.criterion) for j in usable])]
        keys.setdefault("root", given.columns[j])
        waiting += [(rows[rows[:, j] == v], depth + 1, followed and given.query[j] == v) for v in set(rows[:, j])]
    return keys


def read(own: Own, course: Course) -> Given:
    table = own.table
    need(table.features, "the table needs a column for a feature before the one for the class")
    columns = [table.labels(j) for j in range(len(table.columns))]
    need(len(set(columns[-1])) <= 20, "the last column must hold at most 20 classes")
    query = own.words("query") if own.has("query") else ()
    need(len(query) in (0, len(table.features)), f"query needs {len(table.features)} values, one for each feature")
    query = tuple(next((v for v in c if v.casefold() == q.casefold()), q) for q, c in zip(query, columns, strict=False))
    criterion, depth = own.choice("criterion", list(IMPURITIES)), own.integer("depth") if own.has("depth") else None
    return Given(table.columns, tuple(zip(*columns, strict=True)), query, criterion, depth)


SETTINGS = CRITERION | {"query": "a value for each feature, taken as a category", "depth": "the most tests on a path"}
EXAMPLE = "Wind,Sky,Play Weak,Sunny,Yes Strong,Sunny,Yes Weak,Rainy,Yes Strong,Rainy,No Weak,Sunny,Yes Weak,Rainy,Yes"
FAMILY = Family(
    "grow-tree",
    "trees",
    "Growing a tree",
    [
        QuestionType("two-features", "easy", "root leaves prediction", sizes=(6,)),
        QuestionType("three-features", "medium", "root leaves prediction", sizes=(6, 7)),
        QuestionType("contradictions", "hard", sizes=(7, 8)),
    ],
    draw,
    solve,
    model,
    Inputs(read, SETTINGS, "query=Strong,Rainy", EXAMPLE),
)
