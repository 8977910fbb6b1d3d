from dataclasses import dataclass
from functools import cache
from itertools import permutations, product

from derive.course import Course
from derive.formulas import trees as f
from derive.models import trees as m
from derive.numbers import log
from generator.answers import Label, Number
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.plots import stump
from generator.sampling import Stream, require

IMPURITIES = {"entropy": f.entropy, "gini": f.gini, "misclassification": f.misclassification}
Counts = list[list[int]]  # a row for each value of a feature, a column for each class


@dataclass(frozen=True)
class Story:
    setting: str
    columns: tuple[str, ...]  # the features, then the target
    values: tuple[tuple[str, ...], ...]  # the names of each column's values


@dataclass(frozen=True)
class Given:
    rows: tuple[tuple[int, ...], ...]  # each entry is the position of a value in the story
    story: Story
    criterion: str = "entropy"
    summarised: bool = False  # show the counts and not the rows


STORIES = [
    Story(
        "whether a match is played",
        ("Wind", "Sky", "Play"),
        (("Weak", "Strong"), ("Sunny", "Cloudy", "Rainy"), ("Yes", "No")),
    ),
    Story(
        "whether a loan is repaid",
        ("Housing", "Income", "Repaid"),
        (("Owns", "Rents"), ("High", "Low", "Middle"), ("Yes", "No")),
    ),
    Story(
        "whether a train is late",
        ("Time", "Weather", "Late"),
        (("Peak", "Quiet"), ("Dry", "Wet", "Icy"), ("Yes", "No")),
    ),
    Story(
        "whether a seed sprouts",
        ("Light", "Soil", "Sprouts"),
        (("Sun", "Shade"), ("Clay", "Sand", "Loam"), ("Yes", "No")),
    ),
]


def tables(given: Given) -> list[Counts]:
    *features, classes = given.story.values
    return [
        [
            [sum(row[j] == value and row[-1] == c for row in given.rows) for c in range(len(classes))]
            for value in range(len(values))
        ]
        for j, values in enumerate(features)
    ]


@cache
def misleading_pairs(yes: int, no: int) -> list[tuple[Counts, Counts]]:
    """Pairs of two-way splits in which the first gains more and yet makes more errors. Chance seldom finds one."""
    splits = [[[a, b], [yes - a, no - b]] for a, b in product(range(yes + 1), range(no + 1))]
    rated = [(s, m.gain(s), sum(map(min, s))) for s in splits if min(map(sum, s)) >= 2]
    return [
        (first, second)
        for (first, gain, errors), (second, less, fewer) in permutations(rated, 2)
        if errors > fewer and gain - 0.01 >= less >= 0.01
    ]


def misleading_rows(rng: Stream, n: int) -> list[tuple[int, ...]]:
    yes = rng.randint(3, n - 3)
    pairs = misleading_pairs(yes, n - yes)
    require(pairs)
    splits = rng.sample(rng.choice(pairs), 2)
    return [(*(int(i >= s[0][c]) for s in splits), c) for c, count in enumerate((yes, n - yes)) for i in range(count)]


def draw(rng: Stream, question: Question) -> Given:
    story, kind = rng.choice(STORIES), question.type
    widths = {"one-split": [2], "best-split": [2, 2], "gini-split": [2, 3], "error-misleads": [2, 2]}[kind]
    names = (*(values[:width] for values, width in zip(story.values, widths, strict=False)), story.values[-1])
    story = Story(story.setting, (*story.columns[: len(widths)], story.columns[-1]), names)
    if kind == "error-misleads":
        rows = misleading_rows(rng, question.size)
    else:
        rows = [tuple(rng.randrange(len(values)) for values in names) for _ in range(question.size)]
    summarised = kind in ("one-split", "error-misleads")
    given = Given(
        tuple(sorted(rows) if summarised else rows), story, "gini" if kind == "gini-split" else "entropy", summarised
    )
    splits = tables(given)
    require(all(sum(child) >= 2 for split in splits for child in split))
    gains = [m.gain(split, given.criterion) for split in splits]
    require(min(gains) >= 0.01 and (len(gains) == 1 or abs(gains[0] - gains[1]) >= 0.01))
    return given


def solve(given: Given, course: Course, ask: Ask) -> Working:
    impurity, splits, n = IMPURITIES[given.criterion], tables(given), len(given.rows)
    *features, target = given.story.columns
    *values, classes = given.story.values
    counts = [sum(column) for column in zip(*splits[0], strict=True)]
    decimals, whole = 3 if given.criterion == "entropy" else None, impurity(f.proportions(counts))
    slip = {"natural_log": whole * log(2)} if decimals else {"no_complement": 1 - whole}
    parent = ask("parent", Number(whole, decimals), marks=2, **slip)
    children = [[ask.step(impurity(f.proportions(child))) for child in split] for split in splits]
    sizes, gains = [[sum(child) for child in split] for split in splits], []
    for j, (size, child) in enumerate(zip(sizes, children, strict=True)):
        gain, left = Number(f.gain(parent, size, child), decimals), f.weighted_impurity(size, child)
        gains.append(ask(f"gain-{j + 1}", gain, marks=3, unweighted=parent - sum(child) / len(child), children=left))
    if len(splits) > 1:
        best = gains.index(max(gains))
        ask("best", Label(features[best]), smallest=features[gains.index(min(gains))])
        errors = [sum(sum(child) - max(child) for child in split) for split in splits]
        ask("fewest-errors", Label(features[errors.index(min(errors))]), marks=2, gain=features[best])
    trees = [stump(features[j], values[j], classes, split) for j, split in enumerate(splits)]
    return locals()


def model(given: Given, course: Course) -> Working:
    *columns, labels = zip(*given.rows, strict=True)
    splits = [m.contingency(column, labels) for column in columns]
    gains = [round(m.gain(split, given.criterion), 13) for split in splits]
    saved = [round(m.gain(split, "misclassification"), 13) for split in splits]
    return {f"gain-{j + 1}": gain for j, gain in enumerate(gains)} | {
        "parent": m.IMPURITIES[given.criterion](splits[0].sum(axis=0)),
        "best": given.story.columns[gains.index(max(gains))],
        "fewest-errors": given.story.columns[saved.index(max(saved))],
    }


FAMILY = Family(
    "information-gain",
    "trees",
    "Choosing a split",
    [
        QuestionType("one-split", "easy", sizes=(8, 10, 12, 16)),
        QuestionType("best-split", "medium", "parent gain-1 gain-2 best", sizes=(8,)),
        QuestionType("gini-split", "medium", "parent gain-1 gain-2 best", sizes=(8,)),
        QuestionType("error-misleads", "hard", sizes=(12, 16)),
    ],
    draw,
    solve,
    model,
)
