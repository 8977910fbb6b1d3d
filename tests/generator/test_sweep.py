"""Every registered family, over many seeds, every convention and every format."""

import json
import re
from dataclasses import replace
from itertools import product
from typing import get_args

import pytest

import chalkwork
from derive.course import Conventions, Course, Margin, RidgeIntercept, SquaredLoss
from derive.errors import VerificationError
from derive.formulas import regression, trees
from generator import registry
from generator.make import choose_question, draw_problem
from generator.problem import DIFFICULTIES
from generator.sampling import Stream

COURSES = [
    Course(conventions=Conventions(*values))
    for values in product(*map(get_args, (Margin, SquaredLoss, RidgeIntercept)))
]
UGLY = re.compile(r"[+-] -\d|(?<![\w.^{])1[u-z]\b|\d\.\d{9}|Fraction|Inexact|None|<<|<%")


def draw(family, type, seed, course=COURSES[0]):
    rng = Stream(seed)
    return draw_problem(family, choose_question(family, rng, course, type=type), rng)


@pytest.mark.parametrize("family", registry.families().values(), ids=registry.families())
def test_family(family):
    assert {type.difficulty for type in family.types} == set(DIFFICULTIES)
    for type, (seed, course) in product(
        family.types, enumerate(COURSES * 2 if family.kind == "numeric" else COURSES[:2])
    ):
        problem = draw(family, type.name, seed, course)
        assert not UGLY.search(problem.statement)
        for part in problem.parts:
            assert not UGLY.search(part.prompt + part.solution)
            if part.answer.kind == "written":
                continue
            assert rf"\boxed{{{part.answer.latex()}}}" in part.solution
            assert part.mark(part.answer.shown) == part.marks
            assert all(part.mark(slip.value) == 0 and part.diagnose(slip.value) for slip in part.mistakes)


@pytest.mark.parametrize("course", [COURSES[0], COURSES[-1]])
def test_every_question_type_comes_in_every_format(course, pdflatex):
    problems = tuple(draw(f, t.name, 1, course) for f in registry.families().values() for t in f.types)
    files = replace(chalkwork.sheet(1), problems=problems).files(["pdf", "tex", "md", "github", "json"])
    assert len(json.loads(files["sheet.json"])["problems"]) == len(problems)
    assert files["solutions.pdf"].startswith(b"%PDF")
    assert b"boxed" not in files["sheet.md"] + files["sheet.tex"] + files["sheet.github.md"]
    assert "Overfull" not in pdflatex(files["solutions.tex"])


@pytest.mark.parametrize(
    ("family", "module", "name", "wrong"),
    [
        ("simple-regression", regression, "intercept", lambda x, y, slope: y + slope * x),
        ("ridge-1d", regression, "ridge_1d", lambda sxy, sxx, lam: sxy / (sxx + 2 * lam)),
        ("impurity", trees, "entropy_term", lambda p: p * (1 - p)),
    ],
)
def test_a_wrong_formula_fails_the_numpy_comparison(monkeypatch, family, module, name, wrong):
    monkeypatch.setattr(module, name, wrong)
    with pytest.raises(VerificationError, match="NumPy model gives"):
        chalkwork.sheet(3, family=family, seed=1)
