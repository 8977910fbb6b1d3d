from dataclasses import dataclass

from derive.course import Course
from derive.formulas import knn as f
from derive.models import knn as m
from derive.numbers import Array, array, sqrt
from generator.answers import Label, LabelSet, Number, Row
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.plots import neighbourhood, point_names, scatter
from generator.sampling import Stream, require

DISTANCES = {"euclidean": f.squared_distance, "manhattan": f.manhattan_distance}


@dataclass(frozen=True)
class Given:
    points: Array
    labels: tuple[str, ...]
    query: Array
    k: int
    metric: str = "euclidean"


def draw(rng: Stream, question: Question) -> Given:
    *points, query = array(rng.points(0, 6, question.size + 1))
    metric = "manhattan" if question.type == "manhattan" else "euclidean"
    k, labels = 1 if question.type == "flip" else 3, tuple(rng.choices("+-", k=question.size))
    distances = [DISTANCES[metric](point, query) for point in points]
    order = f.ranking(distances)
    votes, edges = [labels[i] for i in order], (1, 3, 5) if question.type == "flip" else (k,)
    require(min(map(labels.count, "+-")) >= 2 and all(distances[order[e - 1]] < distances[order[e]] for e in edges))
    if question.type == "flip":
        require(any(f.vote(votes[:more]) != votes[0] for more in range(3, len(votes) + 1, 2)))
    else:
        require(len(set(votes[:k])) == 2)  # a real vote
    if metric == "manhattan":  # the metric has to matter
        euclidean = sorted(f.squared_distance(point, query) for point in points)
        require(max(f.squared_distance(points[i], query) for i in order[:k]) > euclidean[k - 1] < euclidean[k])
    return Given(array(points), labels, query, k, metric)


def solve(given: Given, course: Course, ask: Ask) -> Working:
    points, query, k, names = given.points, given.query, given.k, point_names(len(given.points))
    manhattan = given.metric == "manhattan"
    other = [DISTANCES["euclidean" if manhattan else "manhattan"](point, query) for point in points]
    distances = ask(
        "distances",
        Row([DISTANCES[given.metric](point, query) for point in points]),
        marks=2,
        metric=[sqrt(d) for d in other] if manhattan else other,
    )
    order = f.ranking(distances)
    votes = [given.labels[i] for i in order]
    ask("neighbours", LabelSet([names[i] for i in order[:k]]), metric=[names[i] for i in f.ranking(other)[:k]])
    winner = ask("class", Label(f.vote(votes[:k])), nearest=votes[0])
    ladder = [(more, f.vote(votes[:more])) for more in range(k | 1, len(votes) + 1, 2)]
    if flips := [more for more, choice in ladder if choice != f.vote(votes[:k])]:
        flip = ask("flip", Number(flips[0]), marks=3)
    if points.shape[1] == 2:
        plot = scatter("The training points and the query", points, given.labels, query=query)
        reach = neighbourhood(query, distances[order[k - 1]], given.metric)
        solved_plot = scatter("The neighbourhood of the query", points, given.labels, reach, query=query)
    return locals()


def model(given: Given, course: Course) -> Working:
    def predict(k: int) -> str:
        return m.classify(given.points, given.labels, given.query, k, given.metric)

    n, label = len(given.points), predict(given.k)
    return {
        "distances": m.distances(given.points, given.query, given.metric) ** (1 if given.metric == "manhattan" else 2),
        "neighbours": [point_names(n)[i] for i in m.nearest(given.points, given.query, given.k, given.metric)],
        "class": label,
        "flip": next((k for k in range(given.k + 1, n + 1) if k % 2 and predict(k) != label), 0),
    }


FAMILY = Family(
    "knn-classify",
    "knn",
    "Classifying by nearest neighbours",
    [
        QuestionType("vote", "easy", "distances neighbours class", sizes=(5,)),
        QuestionType("manhattan", "medium", "distances neighbours class", sizes=(6,)),
        QuestionType("flip", "hard", "distances class flip", sizes=(7,)),
    ],
    draw,
    solve,
    model,
)
