"""Chooses the wrong options of a multiple-choice part, so that the key cannot be guessed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from generator.answers import Answer, Choice, Label, Numeric, Option, Written
from generator.problem import Part
from generator.sampling import Stream

WRONG_OPTIONS = 3
NO_NAME = "This does not follow from the numbers in the question."


@dataclass(frozen=True)
class Candidate:
    answer: Answer
    feedback: str = NO_NAME
    mistake: str = ""


def _text(answer: Answer) -> str:
    return str(answer.value) if isinstance(answer, Written) else f"${answer.latex()}$"


def _told_apart(a: Answer, b: Answer) -> bool:
    return _text(a) != _text(b) and (isinstance(a, Written) or not (a.accepts(b.shown) or b.accepts(a.shown)))


def size(answer: Answer) -> Fraction:
    return sum(answer.like(answer.shown).entries, Fraction(0)) if isinstance(answer, Numeric) else Fraction(0)


def untidiness(answer: Answer) -> tuple[int, int]:
    """By denominator, and by the number of digits printed."""
    entries = answer.like(answer.shown).entries if isinstance(answer, Numeric) else []
    return sum(x.denominator for x in entries), sum(map(str.isdigit, _text(answer))) * bool(entries)


def _best_set(key: Answer, pool: Sequence[Candidate], rng: Stream) -> Sequence[Candidate]:
    """The key's rank by size is drawn first, and it is seldom the tidiest. Named mistakes come next."""
    count = min(WRONG_OPTIONS, len(pool))
    if not isinstance(key, Numeric):
        return pool[:count]
    rank, may_be_tidiest = rng.randint(0, count), rng.random() < 0.15
    own_size, own = size(key), untidiness(key)
    facts = [(size(c.answer) < own_size, untidiness(c.answer), bool(c.mistake)) for c in pool]

    def cost(chosen: tuple[int, ...]) -> float:
        below = sum(facts[i][0] for i in chosen)
        excess = 0.0
        for measure in (0, 1):
            others = [facts[i][1][measure] for i in chosen]
            if min(others) >= own[measure] and not may_be_tidiest:
                excess += 1 / (1 + others.count(own[measure])) - 1 / (count + 1)
        return 10 * abs(below - rank) + 9 * excess - sum(facts[i][2] for i in chosen)

    return [pool[i] for i in min(combinations(range(len(pool)), count), key=cost)] if count else []


def _steps_away(key: Answer) -> list[Answer]:
    """Values near a single number, for when the variants all lie on one side of it."""
    if not isinstance(key, Numeric) or key.rank:
        return []
    x = key.shown
    step = Fraction(1, x.denominator) if key.decimals is None else max(abs(x) / 9, Fraction(3, 10**key.decimals))
    near = [x + k * step for k in (1, -1, 2, -2, 3, -3)]
    return [key.like(y) for y in near if (y >= 0 or x < 0) and (y <= 1 or not 0 < x < 1)]


def as_choice(part: Part, variants: Sequence[Answer], context: str, rng: Stream) -> Part | None:
    """The part with options, or None if it has no wrong one. `context` is the text that a label must occur in."""
    key = part.answer
    if key.kind in ("choice", "selection"):
        return part
    found = [Candidate(key.like(slip.value), slip.feedback, slip.name) for slip in part.mistakes]
    if isinstance(key, Label) and key.others:
        found += [Candidate(key.like(name)) for name in rng.sample(key.others, len(key.others))]
    elif not isinstance(key, Written):
        found += [Candidate(key.like(other.value)) for other in variants if key.fits(other, context)]
        found += [Candidate(near) for near in _steps_away(key)]
    pool: list[Candidate] = []
    for candidate in found:
        if len(pool) < 16 and all(_told_apart(candidate.answer, other) for other in (key, *(c.answer for c in pool))):
            pool.append(candidate)
    if not pool:
        return None
    shown = [Candidate(key, "Correct."), *_best_set(key, pool, rng)]
    rng.shuffle(shown)
    letter = chr(ord("A") + [candidate.answer is key for candidate in shown].index(True))
    options = tuple(Option(_text(c.answer), c.feedback, c.mistake) for c in shown)
    prompt = part.prompt.removesuffix(key.instruction).strip() if key.instruction else part.prompt
    solution = f"{part.solution}\n\nThe answer is **{letter}**."
    return replace(part, prompt=prompt, solution=solution, answer=Choice(letter, options=options), mistakes=())
