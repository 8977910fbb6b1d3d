from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from derive.course import Course
from derive.formulas import bayes as f
from derive.models import bayes as m
from derive.models.numerics import floats
from derive.numbers import array
from generator import latex
from generator.answers import Matrix
from generator.families.bayes._shared import decide, decided
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.inputs import Inputs, Own, need
from generator.sampling import Stream, require

STORIES: list[tuple[tuple[str, ...], tuple[str, ...]]] = [
    (("Spam", "Ham"), ("win", "cash", "now", "lunch")),
    (("Sport", "Music"), ("goal", "play", "record", "band")),
    (("Positive", "Negative"), ("great", "plot", "long", "dull")),
]
MODELS = ("multinomial", "bernoulli")


@dataclass(frozen=True)
class Given:
    documents: tuple[tuple[str, ...], ...]
    labels: tuple[str, ...]
    query: tuple[str, ...]
    models: tuple[str, ...] = MODELS
    smoothing: Fraction = Fraction(1)


def words(given: Given) -> list[str]:
    return sorted({word for document in given.documents for word in document})


def draw(rng: Stream, question: Question) -> Given:
    classes, pool = rng.choice(STORIES)
    pool, both = pool[: 4 if question.type == "multinomial" else 3], question.type == "both"
    labels = (classes[0], rng.choice(classes), classes[1])
    documents = tuple(tuple(rng.choices(pool, k=rng.randint(2, 3))) for _ in labels)
    given = Given(documents, labels, tuple(rng.choices(pool, k=2 + both)), MODELS if both else (question.type,))
    require(len(words(given)) == len(pool))
    keys = model(given, question.course)
    require(all(abs(keys[f"{name}-posteriors"][0] - 0.5) > 0.02 for name in given.models))
    require(not both or keys["multinomial-class"] != keys["bernoulli-class"])
    return given


def solve(given: Given, course: Course, ask: Ask) -> Working:
    classes, vocabulary, alpha = tuple(dict.fromkeys(given.labels)), words(given), given.smoothing
    groups = [[d for d, label in zip(given.documents, given.labels, strict=True) if label == c] for c in classes]
    priors, fits = array([len(group) for group in groups]) / len(given.labels), []
    repeats = [given.query.count(word) for word in vocabulary]
    for name in given.models:
        counting = name == "multinomial"
        counts = array([[sum(d.count(w) if counting else w in d for d in g) for w in vocabulary] for g in groups])
        totals = array([[sum(map(len, g)) if counting else len(g)] for g in groups])
        width = len(vocabulary) if counting else 2
        rates = f.smoothed(counts, totals, width, alpha)
        rates = ask(f"{name}-words", Matrix(rates), 2, unsmoothed=counts / totals, no_values=(counts + alpha) / totals)
        pairs = [list(zip(row, repeats, strict=True)) for row in rates]
        if counting:
            factors = [[p**k for p, k in row if k] for row in pairs]
            printed = [[power(p, k) for p, k in row if k] for row in pairs]
        else:
            factors = [[p if k else 1 - p for p, k in row] for row in pairs]
            printed = [[latex.frac(p) if k else rf"\left(1 - {latex.frac(p)}\right)" for p, k in row] for row in pairs]
        decision = decide(ask, classes, priors, factors, printed, f"{name}-")
        fits.append((name, counts, totals[:, 0], width, rates, decision))
    return locals()


def power(p: Fraction, k: int) -> str:
    return latex.frac(p) if k == 1 else rf"\left({latex.frac(p)}\right)^{{{k}}}"


def model(given: Given, course: Course) -> Working:
    classes, vocabulary = tuple(dict.fromkeys(given.labels)), words(given)
    members = floats(np.equal.outer(classes, given.labels))
    bags = np.array([np.equal.outer(vocabulary, d).sum(axis=1) for d in given.documents])
    tokens = [vocabulary.index(word) for word in given.query if word in vocabulary]
    rates, priors = m.frequencies(members @ bags, given.smoothing), members.mean(axis=1)
    coins = m.frequencies(np.stack([members @ (bags == 0), members @ (bags > 0)], axis=-1), given.smoothing)
    tosses = np.where(np.isin(vocabulary, given.query), coins[..., 1], coins[..., 0])
    return (
        {"multinomial-words": rates, "bernoulli-words": coins[..., 1]}
        | decided(classes, m.log_scores(priors, rates[:, tokens]), "multinomial-")
        | decided(classes, m.log_scores(priors, tosses), "bernoulli-")
    )


def read(own: Own, course: Course) -> Given:
    def split(text: str) -> tuple[str, ...]:
        return tuple(text.casefold().replace(",", " ").split())

    documents, labels = tuple(map(split, own.text("documents").split(";"))), own.words("labels")
    need(all(documents), "one of the documents is empty")
    need(len(labels) == len(documents), f"labels needs {len(documents)} entries, one for each document")
    need(query := split(own.text("query")), "query needs at least one word")
    chosen = own.choice("model", ("both", *MODELS))
    return Given(documents, labels, query, MODELS if chosen == "both" else (chosen,), own.number("smoothing", "1", 0))


SETTINGS = {
    "documents": "the training documents, with semicolons between them",
    "labels": "the class of each document",
    "query": "the words of the new document",
    "model": "both (the default), multinomial or bernoulli",
    "smoothing": "what is added to each count; 1 by default",
}
FAMILY = Family(
    "naive-bayes-text",
    "bayes",
    "Naive Bayes for text",
    [
        QuestionType("multinomial", "easy", "multinomial-words multinomial-scores multinomial-class"),
        QuestionType("bernoulli", "medium", "bernoulli-words bernoulli-scores bernoulli-posteriors"),
        QuestionType("both", "hard", " ".join(f"{m}-{p}" for m in MODELS for p in ("words", "scores", "class"))),
    ],
    draw,
    solve,
    model,
    Inputs(read, SETTINGS, "'documents=win cash now;win win;lunch now' labels=Spam,Spam,Ham 'query=win now now'"),
)
