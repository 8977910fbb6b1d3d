from dataclasses import dataclass
from math import prod

from derive.course import Course
from derive.formulas import evaluation as f
from derive.models import evaluation as m
from generator.answers import Number
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.inputs import Inputs, Own, need
from generator.sampling import Stream


@dataclass(frozen=True)
class Given:
    n: int
    test: int
    folds: int | None  # None for leave-one-out
    grid: tuple[int, ...] = (1,)  # how many values each hyperparameter takes
    outer: int | None = None
    refit: bool = True
    budget: int | None = None


def draw(rng: Stream, question: Question) -> Given:
    folds, test, count = rng.choice([3, 4, 5, 10]), 10 * rng.randint(2, 10), rng.randint(3, 9)
    n = test + 10 * folds * rng.randint(4, 15)
    if question.type == "nested":
        outer = rng.choice([k for k in (3, 4, 5) if k != folds])
        return Given(outer * folds * 5 * rng.randint(2, 8), 0, folds, (count,), outer)
    if question.type == "budget":
        return Given(n, test, folds, budget=10 * folds * rng.randint(1, 6))
    grid = (count, rng.randint(2, 5)) if question.type == "grid" else (count,)
    return Given(n, test, None if question.type == "leave-one-out" else folds, grid)


def solve(given: Given, course: Course, ask: Ask) -> Working:
    candidates, refit, outer = prod(given.grid), given.refit, given.outer
    pool = given.n - given.test
    inner = pool - pool // outer if outer else pool
    k = given.folds or inner
    if not given.folds and not outer:
        k = ask("splits", Number(pool), test=given.n, one_short=pool - 1)
    held = inner // (given.folds or inner)
    uneven = bool(inner % (given.folds or inner) or (outer and pool % outer))
    whole = given.n - (given.n // given.folds if given.folds else 1)
    ask("training", Number(inner - held), held=held, test=whole, unsplit=inner)
    if given.budget is not None:
        ask("candidates", Number((given.budget - refit) // k), 3, refit=given.budget // k, folds=given.budget - refit)
    elif outer:
        searches = outer * k if given.folds else (outer - 1) * pool
        fits = candidates * searches + outer * refit
        ask("nested", Number(fits), 3, refit=candidates * searches, once=f.search_fits(candidates, searches, refit))
    else:
        added = f.search_fits(sum(given.grid), k, refit)
        every = candidates * (k + refit)
        ask("fits", Number(f.search_fits(candidates, k, refit)), 2, refit=candidates * k, added=added, every=every)
    return locals()


def model(given: Given, course: Course) -> Working:
    pool, candidates = given.n - given.test, prod(given.grid)
    sets = [pool - size for size in m.fold_sizes(pool, given.outer)] if given.outer else [pool]
    fits = sum(m.counted_fits(size, given.folds, candidates, given.refit) * sets.count(size) for size in set(sets))
    sizes = m.fold_sizes(max(sets), given.folds or max(sets))
    keys = {"splits": len(sizes), "training": sum(sizes[:-1]), "fits": fits, "nested": fits}
    return keys | {"candidates": len(range(len(sizes) + given.refit, (given.budget or 0) + 1, len(sizes)))}


def read(own: Own, course: Course) -> Given:
    n = own.integer("n", low=2, high=10**6)
    test = own.number("test", "0", low=0)
    test = test * n if test < 1 else test
    need(test.denominator == 1 and test <= n - 2, "test must be a whole number of examples that leaves at least 2")
    pool = n - int(test)
    outer = None
    if own.has("outer"):
        outer = pool if own.text("outer").lower() == "loo" else own.integer("outer", low=2, high=pool)
    folds = None if own.text("folds", "loo").lower() in ("loo", "loocv") else own.integer("folds", low=2)
    need((folds or 2) <= (pool + -pool // outer if outer else pool), "there are too few examples for so many folds")
    grid = own.vector("candidates", "1")
    need(all(x >= 1 and x.denominator == 1 for x in grid), "candidates must be whole numbers, 1 or more")
    need(prod(grid) <= 10**9, "there may be at most a billion candidates")
    budget = own.integer("budget") if own.has("budget") else None
    need(not (budget and outer), "give budget or outer, not both")
    return Given(n, int(test), folds, tuple(map(int, grid)), outer, own.flag("refit", True), budget)


SETTINGS = {
    "n": "the number of examples",
    "test": "how many are set aside for testing, or their share (default 0)",
    "folds": "the number of folds, or loo for leave-one-out (the default)",
    "candidates": "how many values each hyperparameter takes, as in 5 or 4,3 (default 1)",
    "outer": "the number of outer folds, or loo, for nested cross-validation",
    "refit": "whether the chosen model is fitted once more: true (the default) or false",
    "budget": "a limit on the fits, to find how many candidates it allows",
}
TYPES = [
    QuestionType("k-fold", "easy"),
    QuestionType("grid", "medium"),
    QuestionType("leave-one-out", "medium", "splits fits"),
    QuestionType("nested", "hard"),
    QuestionType("budget", "hard"),
]
INPUTS = Inputs(read, SETTINGS, "n=1000 test=100 folds=5 candidates=4,3")
FAMILY = Family("count-fits", "evaluation", "Counting splits and fits", TYPES, draw, solve, model, INPUTS)
