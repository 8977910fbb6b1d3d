"""The `<topic>-claims` families: true or false, and select all. The claims are data, in `templates/claims/`."""

import tomllib
from dataclasses import dataclass
from functools import cache, partial

from derive.course import TOPICS, Course
from derive.notation import rename
from generator.answers import Choice, Option, Selection
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.problem import Difficulty
from generator.sampling import Stream, require
from generator.templating import FOLDERS

TYPES = (
    QuestionType("true-or-false", "easy", sizes=(3,)),
    QuestionType("select-all", "medium", sizes=(4, 5)),
    QuestionType("select-all-subtle", "hard", sizes=(5,)),
)
HARD_CLAIMS = {"select-all": (0, 1), "select-all-subtle": (3, 4)}  # how many a question may hold
NATURAL_COUNT = 300  # for a topic with 11 claims, 4 of them hard
LETTERS = "ABCDE"


@dataclass(frozen=True)
class Claim:
    statement: str
    truth: bool
    difficulty: Difficulty
    reason: str


@dataclass(frozen=True)
class Given:
    task: str
    claims: tuple[str, ...]  # sorted, so that another order is not another variant
    story: tuple[str, ...]  # the same ids, in the order shown


@cache
def claims(topic: str) -> dict[str, Claim]:
    """A topic's claims, by id."""
    folder = next(folder / "claims" for folder in FOLDERS if (folder / "claims").is_dir())
    tables = tomllib.loads((folder / f"{topic}.toml").read_text(encoding="utf-8"))
    return {id: Claim(**fields) for id, fields in tables.items()}


def draw(topic: str, rng: Stream, question: Question) -> Given:
    pool = claims(topic)
    if question.type == "true-or-false":
        ids: list[str] = []
        for truth in rng.choices((True, False), k=question.size):  # a fair coin, so that neither guess pays
            left = [id for id in sorted(pool) if pool[id].truth == truth and pool[id].difficulty != "hard"]
            ids.append(rng.choice([id for id in left if id not in ids]))
    else:
        ids = rng.sample(sorted(pool), question.size)
        require(sum(pool[id].difficulty == "hard" for id in ids) in HARD_CLAIMS[question.type])
        require(len({pool[id].truth for id in ids}) == 2)
    return Given(question.type, tuple(sorted(ids)), tuple(ids))


def _true_or_false(truth: bool, reason: str) -> Choice:
    options = (Option("True", reason if truth else ""), Option("False", "" if truth else reason))
    return Choice("A" if truth else "B", options=options)


def solve(topic: str, given: Given, course: Course, ask: Ask) -> Working:
    shown = [claims(topic)[id] for id in given.story]
    renamed = partial(rename, letters=course.letters(topic))  # `make` renames everything but options
    if given.task == "true-or-false":
        for number, claim in enumerate(shown, 1):
            ask(f"claim-{number}", _true_or_false(claim.truth, renamed(claim.reason)))
    else:
        options = tuple(
            Option(renamed(claim.statement), renamed(f"**{claim.truth}.** {claim.reason}")) for claim in shown
        )
        key = [LETTERS[i] for i, claim in enumerate(shown) if claim.truth]
        ask("true-claims", Selection(key, options), marks=len(shown) - 1)
    return {"task": given.task, "shown": shown}


def model(topic: str, given: Given, course: Course) -> Working:
    """The keys, straight from the data. The second opinion is in the tests, which compute the claims."""
    truths = [claims(topic)[id].truth for id in given.story]
    keys = {f"claim-{number}": "A" if truth else "B" for number, truth in enumerate(truths, 1)}
    return {**keys, "true-claims": [LETTERS[i] for i, truth in enumerate(truths) if truth]}


def _family(topic: str) -> Family[Given]:
    return Family(
        id=f"{topic}-claims",
        topic=topic,
        title=f"{TOPICS[topic]}: concepts",
        types=TYPES,
        draw=partial(draw, topic),
        solve=partial(solve, topic),
        model=partial(model, topic),
        natural_count=NATURAL_COUNT,
        kind="claims",
    )


def families() -> list[Family[Given]]:
    return [_family(topic) for topic in TOPICS]
