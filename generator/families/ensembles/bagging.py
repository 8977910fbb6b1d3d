from dataclasses import dataclass
from fractions import Fraction
from math import ceil, comb

from derive.course import Course
from derive.formulas import ensembles as f
from derive.models import ensembles as m
from derive.numbers import Inexact
from generator.answers import Number, Written
from generator.families._shared import optional
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.inputs import Inputs, Own, need
from generator.sampling import Stream, pleasant, require

UNREACHABLE = "No number of models is enough, because the variance of the average stays above the target."


@dataclass(frozen=True)
class Given:
    n: int | None = None
    models: int | None = None
    variance: Fraction | None = None
    correlation: Fraction = Fraction(0)
    target: Fraction | None = None
    error: Fraction | None = None


def draw(rng: Stream, question: Question) -> Given:
    if question.type == "out-of-bag":
        return Given(n=rng.randint(3, 12), models=10 * rng.randint(2, 20))
    if question.type == "majority":
        return Given(models=rng.choice([3, 5]), error=rng.multiple("1/20", 0.1, 0.45))
    variance, correlation = rng.multiple(1, 2, 40), rng.multiple("1/10", 0.1, 0.8)
    models = rng.choice([2, 3, 4, 5, 6, 8, 10, 12, 15, 16, 20, 25, 30, 40, 50])
    reached = f.average_variance(variance, correlation, models)
    require((100 * reached).denominator == 1)
    if question.type == "variance":
        return Given(models=models, variance=variance, correlation=correlation)
    require(models > 3 and pleasant([reached]))
    return Given(variance=variance, correlation=correlation, target=reached)


def solve(given: Given, course: Course, ask: Ask) -> Working:
    n, B, variance, rho, target, p = (
        given.n, given.models, given.variance, given.correlation, given.target, given.error
    )  # fmt: skip
    if n is not None:
        chance = f.out_of_bag(Fraction(n)) if n <= 50 else _long_power(1 - Inexact(1) / n, n)
        out = ask("out-of-bag", Number(chance), marks=2, in_bag=1 - chance, one_draw=1 - Fraction(1, n))
        ask("distinct", Number(n * (1 - out), 2), left_out=n * out, all=n)
        if B is not None:
            ask("judges", Number(B * out, 1), in_bag=B * (1 - out))
    if variance is not None:
        if B is not None:
            value = f.average_variance(variance, rho, B)
            ask("variance", Number(value), marks=2, independent=variance / B, unshared=rho * variance + variance / B)
        floor = ask("floor", Number(rho * variance), independent=0, complement=(1 - rho) * variance)
        if target is not None and target >= variance:
            ask("needed", Number(1))
        elif target is not None and target <= rho * variance:
            ask("needed", Written(UNREACHABLE))
        elif target is not None:
            bound = f.models_for_variance(variance, rho, target)
            slips = {"independent": ceil(variance / target), "unshared": ceil(bound / (1 - rho))}
            ask("needed", Number(ceil(bound)), marks=3, **slips)
    if p is not None and B is not None:
        counts, base = range((B + 1) // 2, B + 1), p if B <= 25 else Inexact(p)
        terms = [f.binomial(k, B, base) / (1 + (2 * k == B)) for k in counts]
        ways = [Fraction(comb(B, k), 1 + (2 * k == B)) for k in counts]
        ask("majority", Number(sum(terms)), marks=3, bare=terms[0], unanimous=terms[-1], correct=1 - sum(terms))
    return locals()


def _long_power(base: Fraction, exponent: int) -> Fraction:
    """By squaring, so that an inexact number is cut back to 50 digits at every step."""
    return _long_power(base * base, exponent // 2) * base ** (exponent % 2) if exponent else Fraction(1)


def model(given: Given, course: Course) -> Working:
    keys: Working = {}
    if given.n is not None:
        out = m.out_of_bag(given.n)
        keys |= {"out-of-bag": out, "distinct": given.n - given.n * out, "judges": (given.models or 0) * out}
    if given.variance is not None:
        one, two, all_ = (m.average_variance(given.variance, given.correlation, k) for k in (1, 2, given.models or 1))
        keys |= {"variance": all_, "floor": 2 * two - one}  # extrapolated in 1/B
        if given.target is not None:
            keys["needed"] = m.fewest_models(given.variance, given.correlation, given.target)
    if given.error is not None and given.models is not None:
        keys["majority"] = m.majority_error(given.error, given.models)
    return keys


def read(own: Own, course: Course) -> Given:
    need(any(map(own.has, ("n", "variance", "error"))), "give at least one of n, variance and error")
    variance = own.number("variance", low=0) if any(map(own.has, ("variance", "correlation", "target"))) else None
    rho = own.number("correlation", "0", 0, 1)
    target = optional(own, "target", low=0)
    if variance is not None and target is not None and rho * variance < target < variance:
        need(f.models_for_variance(variance, rho, target) <= 10**5, "that target needs over 100,000 models")
    return Given(
        own.integer("n", high=10**6) if own.has("n") else None,
        own.integer("models", high=201 if own.has("error") else 10**6)
        if own.has("models") or own.has("error")
        else None,
        variance,
        rho,
        target,
        optional(own, "error", low=0, high=1),
    )


FAMILY = Family(
    "bagging",
    "ensembles",
    "Bagging",
    [
        QuestionType("out-of-bag", "easy"),
        QuestionType("variance", "medium"),
        QuestionType("majority", "medium"),
        QuestionType("models-needed", "hard"),
    ],
    draw,
    solve,
    model,
    Inputs(
        read,
        {
            "n": "the number of training examples, for the out-of-bag chance",
            "models": "the number of models",
            "variance": "the variance of one model's prediction",
            "correlation": "the correlation between any two models' predictions (default: 0)",
            "target": "a variance that the average should reach (optional)",
            "error": "each classifier's chance of error, for a majority vote",
        },
        "n=10 models=5 variance=4 correlation=0.25 target=1.5 error=0.3",
    ),
)
