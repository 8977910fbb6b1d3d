from dataclasses import dataclass
from fractions import Fraction
from math import comb

import numpy as np

from derive.course import Course
from derive.formulas import svm as f
from derive.models.numerics import floats
from derive.numbers import Array, array, exp
from generator.answers import Label, Matrix, Number, Row
from generator.families.svm._shared import KERNEL_SETTINGS, Kernel, read_kernel, read_points
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.inputs import Inputs, Own, need
from generator.sampling import Stream, require

MOST_POINTS = 20


@dataclass(frozen=True)
class Given:
    kernel: Kernel
    u: Array = None
    v: Array = None
    points: Array = None
    claimed: Array = None  # a matrix that may or may not be a Gram matrix


def draw(rng: Stream, question: Question) -> Given:
    if question.type == "validity":
        a, d, off = rng.randint(1, 9), rng.randint(1, 9), rng.multiple(1, -7, 7)
        require(0 < abs(a * d - off**2) <= 15)
        return Given(Kernel(), claimed=array([[a, off], [off, d]]))
    u, v = (array(rng.integers(-3, 3, question.size, nonzero=True)) for _ in range(2))
    require(any(u - v) and 1 < abs(u @ v) <= 7)
    if question.type == "rbf":
        gamma = Fraction(rng.choice(["1/2", "1/4", "1/5", "1/10"]))
        require(gamma <= gamma * ((u - v) @ (u - v) - 1) <= 3)
        return Given(Kernel("rbf", gamma=gamma), u, v)
    degree = rng.choice([2, 3]) if question.type == "polynomial" else 2
    return Given(Kernel("polynomial", Fraction(rng.randint(1, 3)), degree), u, v)


def _pivots(K: Array) -> list[Fraction]:
    """The pivots of symmetric elimination, as far as one that rules out a Gram matrix."""
    pivots = []
    while len(K):
        pivots.append(K[0, 0])
        if K[0, 0] < 0 or (K[0, 0] == 0 and any(K[0])):
            break
        K = K[1:, 1:] - np.outer(K[0, 1:], K[0, 1:]) / (K[0, 0] or 1)
        if not len(K):
            return [*pivots, Fraction(1)]
    return [*pivots, Fraction(0)]


def solve(given: Given, course: Course, ask: Ask) -> Working:
    kernel, u, v, K = given.kernel, given.u, given.v, given.claimed
    if u is not None:
        square, c, degree = (u - v) @ (u - v), kernel.c, kernel.degree
        slips = {"no_constant": (u @ v) ** degree, "outside": (u @ v) ** degree + c}
        if kernel.kind == "rbf":
            slips = (
                {"unsquared": f.rbf_kernel(f.norm(u - v), kernel.gamma), "no_gamma": exp(-square)}
                if square < 50
                else {}
            )
        value = ask("value", Number(kernel(u, v)), 2, **slips)
        own = kernel(u, u), kernel(v, v)
        ask(
            "distance",
            Number(sum(own) - 2 * value),
            2,
            input_space=square,
            once=sum(own) - value,
            plus=sum(own) + 2 * value,
        )
        if kernel.kind == "polynomial":
            count = comb(len(u) + degree - (c == 0), degree)
            ask(
                "dimension", Number(count), top_degree=comb(len(u) + degree - 1, degree), ordered=(len(u) + 1) ** degree
            )
            if degree == len(u) == 2:
                bare = [u[0] ** 2, u[1] ** 2, u[0] * u[1], u[0], u[1], c]
                doubled = array(bare) * array([1, 1, 2, 2 * c, 2 * c, 1])
                ask("features", Row(f.quadratic_features(u[0], u[1], c)), 3, bare=bare, no_root=doubled)
    if given.points is not None:
        ask("gram", Matrix([[kernel(p, q) for q in given.points] for p in given.points]), 3)
    if K is not None:
        symmetric, (*pivots, valid) = (K == K.T).all(), _pivots(K)
        if symmetric and len(K) == 2:
            ask("implied", Number(K[0, 0] + K[1, 1] - 2 * K[0, 1]), 2, once=K.trace() - K[0, 1], plus=K.sum())
            if K[0, 0] > 0:
                ask("least", Number(K[0, 1] ** 2 / K[0, 0]), 2, unsquared=abs(K[0, 1]) / K[0, 0], diagonal=abs(K[0, 1]))
        ask("valid", Label("yes" if symmetric and valid else "no", others=("yes", "no")), 2)
    return locals()


def model(given: Given, course: Course) -> Working:
    kernel, keys, step = given.kernel, dict[str, Array](), np.array([1, -1])
    if given.u is not None:
        pair, counts = [given.u, given.v], np.ones(kernel.degree + 1, dtype=object)
        for _ in range(len(given.u) - (kernel.c == 0)):
            counts = counts.cumsum()
        K, lifted = kernel.modelled(pair, pair), np.append(floats(given.u), np.sqrt(float(kernel.c)))
        keys = {"value": K[0, 1], "distance": step @ K @ step, "dimension": counts[-1]}
        if len(lifted) == 3:
            keys["features"] = (np.outer(lifted, lifted) * np.sqrt(2 - np.eye(3))).flat[[0, 4, 1, 2, 5, 8]]
    if given.points is not None:
        keys["gram"] = kernel.modelled(given.points, given.points)
    if given.claimed is not None:
        K = floats(given.claimed)
        keys["valid"] = "yes" if (K == K.T).all() and np.linalg.eigvalsh(K)[0] >= -1e-14 * abs(K).max() else "no"
        if len(K) == 2 and K[0, 0] > 0:
            keys["least"] = K[1, 1] - np.linalg.det(K) / K[0, 0]
        keys["implied"] = step @ K @ step if len(K) == 2 else None
    return keys


def read(own: Own, course: Course) -> Given:
    need(any(map(own.has, ("u", "points", "gram"))), "give u and v, or points, or gram")
    u = own.vector("u") if own.has("u") or own.has("v") else None
    points, K = (
        read_points(own, "points") if own.has("points") else None,
        own.matrix("gram") if own.has("gram") else None,
    )
    need(K is None or K.shape[0] == K.shape[1], "gram must be square")
    need(
        all(M is None or len(M) <= MOST_POINTS for M in (points, K)),
        f"a Gram matrix may have {MOST_POINTS} rows at most",
    )
    return Given(read_kernel(own, "polynomial"), u, None if u is None else own.vector("v", size=len(u)), points, K)


SETTINGS = {"u": "a point", "v": "another point", "points": "points whose Gram matrix is wanted, a row for each"}
FAMILY = Family(
    "kernel",
    "svm",
    "Kernels and feature maps",
    [
        QuestionType("polynomial", "easy", "value dimension", sizes=(2, 3)),
        QuestionType("rbf", "medium", "value distance", sizes=(2, 3)),
        QuestionType("features", "medium", "value features", sizes=(2,)),
        QuestionType("validity", "hard", "least valid"),
    ],
    draw,
    solve,
    model,
    Inputs(
        read, SETTINGS | {"gram": "a matrix to test as a Gram matrix"} | KERNEL_SETTINGS, "u=1,2 v=3,-1 degree=2 c=1"
    ),
)
