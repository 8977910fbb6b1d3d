from dataclasses import dataclass
from fractions import Fraction

from derive.formulas import bayes as f
from derive.models import bayes as m
from generator.authoring import (
    Array,
    Ask,
    Course,
    Family,
    Label,
    Mistake,
    Number,
    Question,
    QuestionType,
    Row,
    Stream,
    Working,
    array,
    pleasant,
    require,
)


@dataclass(frozen=True)
class Story:
    setting: str
    observed: str
    classes: tuple[str, ...]


@dataclass(frozen=True)
class Given:
    priors: Array
    likelihoods: Array
    story: Story


STORIES = [
    Story(
        "A filter sorts incoming email.", "the email contains the word “offer”", ("Spam", "Work", "Personal")
    ),
    Story(
        "A factory traces each part to one of its machines.",
        "the part has a scratch",
        ("Old", "New", "Spare"),
    ),
    Story("A camera trap identifies animals.", "the photograph was taken at night", ("Fox", "Deer", "Boar")),
    Story(
        "A help desk sorts its tickets by cause.",
        "the ticket mentions a delay",
        ("Network", "Software", "Hardware"),
    ),
    Story(
        "A library files articles by subject.",
        "the article contains the word “record”",
        ("Sport", "Music", "Finance"),
    ),
]


def draw(rng: Stream, question: Question) -> Given:
    n, story = question.size, rng.choice(STORIES)
    priors = array([Fraction(tenths, 10) for tenths in rng.partition(10, n)])
    likelihoods = array([Fraction(k, 20) for k in rng.integers(1, 19, n, distinct=True)])
    scores = f.scores(priors, likelihoods)
    require(len(set(priors)) > 1 and len(set(scores)) == n and pleasant(scores, 100))
    return Given(priors, likelihoods, Story(story.setting, story.observed, story.classes[:n]))


def solve(given: Given, course: Course, ask: Ask) -> Working:
    priors, likelihoods, classes = given.priors, given.likelihoods, given.story.classes
    scores = ask(
        "scores",
        Row(f.scores(priors, likelihoods)),
        Mistake("no-prior", likelihoods, "Those are the likelihoods; multiply each by its prior."),
        marks=2,
    )
    evidence, best = sum(scores), scores.argmax()
    posterior = ask(
        "posterior",
        Number(f.posterior(scores[0], scores), decimals=3),
        Mistake(
            "likelihood",
            likelihoods[0],
            "That is the likelihood, the probability of the observation given the class.",
        ),
        Mistake("unnormalised", scores[0], "That is the score; divide it by the sum of the scores."),
        Mistake("no-prior", f.posterior(likelihoods[0], likelihoods), "That leaves out the priors."),
        marks=2,
    )
    ask(
        "class",
        Label(classes[best]),
        Mistake(
            "likelihood",
            classes[likelihoods.argmax()],
            "That class has the largest likelihood, but the priors count too.",
        ),
    )
    ask(
        "error",
        Number(1 - f.posterior(scores[best], scores), decimals=3),
        Mistake(
            "correct", f.posterior(scores[best], scores), "That is the chance that the prediction is right."
        ),
        Mistake("unnormalised", evidence - scores[best], "Divide by the sum of the scores."),
        marks=2,
    )
    if len(classes) == 2:
        tipping = ask(
            "tipping-prior",
            Number(f.tipping_prior(*likelihoods), decimals=3),
            Mistake(
                "other-class", 1 - f.tipping_prior(*likelihoods), "That is the prior of the other class."
            ),
            Mistake(
                "fixed-other",
                lambda: scores[1] / likelihoods[0],
                "The other prior changes too: the two add up to 1.",
            ),
            marks=3,
        )
    return locals()


def model(given: Given, course: Course) -> Working:
    posteriors = m.posteriors(given.priors, given.likelihoods)
    return {
        "scores": m.joint(given.priors, given.likelihoods)[:, 0],
        "posterior": posteriors[0],
        "class": given.story.classes[posteriors.round(12).argmax()],
        "error": sum(sorted(posteriors)[:-1]),
        "tipping-prior": m.tipping_prior(given.likelihoods) if len(posteriors) == 2 else None,
    }


FAMILY = Family(
    "bayes-posterior",
    "bayes",
    "Bayes’ rule",
    [
        QuestionType("two-classes", "easy", "scores posterior class", sizes=(2,)),
        QuestionType("three-classes", "medium", "scores posterior class error", sizes=(3,)),
        QuestionType("tipping-prior", "hard", "scores posterior tipping-prior", sizes=(2,)),
    ],
    draw,
    solve,
    model,
)
