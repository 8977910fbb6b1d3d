from dataclasses import dataclass

from derive.course import Course
from derive.formulas import parameters as f
from derive.models import parameters as m
from generator.answers import Number
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.inputs import Inputs, Own, need
from generator.sampling import Stream


@dataclass(frozen=True)
class Given:
    layers: tuple[int, ...] = ()
    bias: bool = True
    classes: int = 2
    values: tuple[int, ...] = ()  # for each feature, how many values it takes if it is categorical
    budget: int | None = None  # the one hidden layer's width is then the unknown


def draw(rng: Stream, question: Question) -> Given:
    if question.type == "classifiers":
        return Given(classes=rng.randint(2, 6), values=(rng.randint(2, 5),) * rng.randint(3, 12))
    layers = (rng.randint(3, 20), *rng.integers(3, 10, question.size), rng.randint(1, 5))
    return Given(layers, budget=50 * rng.randint(3, 12) if question.type == "budget" else None)


def solve(given: Given, course: Course, ask: Ask) -> Working:
    layers, classes, d = given.layers, given.classes, len(given.values)
    if given.budget is not None:
        inputs, outputs, budget = layers[0], layers[-1], given.budget
        each = inputs + 1 + outputs
        unbiased, one_layer = budget // (each - 1), budget // (inputs + 1)
        width = ask("width", Number((budget - outputs) // each), 3, no_biases=unbiased, one_layer=one_layer)
    elif layers:
        weights, biased = f.network(layers, False), f.network(layers, True)
        weights = ask("weights", Number(weights), biases=biased, units=sum(layers))
        if given.bias:
            ask("parameters", Number(weights + sum(layers[1:])), no_biases=weights, inputs=weights + sum(layers))
    if d:
        free, triangle = sum(given.values) - d, f.covariance(d)
        naive, lda = f.generative(classes, free), f.generative(classes, d, triangle)
        qda, gaussian = f.generative(classes, d + triangle), f.generative(classes, 2 * d)
        ask("naive_bayes", Number(naive), 2, priors=classes * free, sums=f.generative(classes, free + d))
        ask("gaussian", Number(gaussian), means=f.generative(classes, d))
        ask("lda", Number(lda), 2, square=f.generative(classes, d, d * d), separate=qda)
        ask("qda", Number(qda), 2, square=f.generative(classes, d + d * d), shared=lda)
    return locals()


def model(given: Given, course: Course) -> Working:
    layers, keys = given.layers, m.classifiers(given.classes, given.values)
    if given.budget is not None:
        keys["width"] = next(h for h in range(999) if m.network([layers[0], h + 1, layers[-1]], True) > given.budget)
    return keys | {"weights": m.network(layers, False), "parameters": m.network(layers, True)}


def _sizes(own: Own, name: str, default: str, low: int) -> tuple[int, ...]:
    sizes = own.vector(name, default)
    need(all(x.denominator == 1 and low <= x <= 10**7 for x in sizes), f"{name} needs whole numbers, {low} to 10^7")
    return tuple(map(int, sizes))


def read(own: Own, course: Course) -> Given:
    need(any(map(own.has, ("layers", "features", "values"))), "give layers for a network, or features for a classifier")
    layers = _sizes(own, "layers", "", 1) if own.has("layers") else ()
    need(len(layers) != 1, "layers needs at least the inputs and the outputs")
    values: tuple[int, ...] = ()
    if own.has("features") or own.has("values"):
        values = _sizes(own, "values", "2", 2)
        features = own.integer("features", str(len(values)), high=100_000)
        need(len(values) in (1, features), "values needs one entry, or one for each feature")
        values *= features // len(values)
    return Given(layers, own.flag("bias", True), own.integer("classes", "2", 2, 10**5), values)


SETTINGS = {
    "layers": "a network's layer sizes, from the inputs to the outputs",
    "bias": "whether its units have biases: true (the default) or false",
    "features": "the number of features, for naive Bayes, LDA and QDA",
    "classes": "the number of classes (default 2)",
    "values": "how many values a categorical feature takes: one number (default 2), or one for each feature",
}
TYPES = [
    QuestionType("one-hidden-layer", "easy", sizes=(1,)),
    QuestionType("deep", "medium", sizes=(2, 3)),
    QuestionType("classifiers", "hard", "naive_bayes lda qda"),
    QuestionType("budget", "hard", sizes=(1,)),
]
INPUTS = Inputs(read, SETTINGS, "layers=30,4,3,1 features=4 classes=3")
FAMILY = Family("count-parameters", "networks", "Counting parameters", TYPES, draw, solve, model, INPUTS)
