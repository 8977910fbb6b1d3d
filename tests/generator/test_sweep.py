"""Every registered family, over several seeds, every convention and every format.

`python tests/benchmarks/sweep.py` is the long run of the same audit.
"""

import json
from dataclasses import replace
from itertools import product
from typing import get_args

import pytest

import chalkwork
from derive.course import Conventions, Course, Margin, RidgeIntercept, SquaredLoss
from derive.errors import VerificationError
from derive.formulas import regression, trees
from generator import registry
from generator.audit import audit, problem_faults
from generator.make import choose_question, draw_problem
from generator.own_numbers import solve_example, usage
from generator.problem import DIFFICULTIES
from generator.sampling import Stream

NOTATION = {"regression": {"design": "A", "target": "z", "weights": "w"}, "logistic": {"weights": "theta"}}
# Any two conventions meet in one of these.
COURSES = [
    Course(conventions=Conventions(margin, loss, get_args(RidgeIntercept)[i % 2]), notation=NOTATION if i % 2 else {})
    for i, (margin, loss) in enumerate(product(get_args(Margin), get_args(SquaredLoss)))
]
FAMILIES = registry.families()
NUMERIC = [id for id, family in FAMILIES.items() if family.kind == "numeric"]


def draw(family, type, course, form="worked"):
    rng = Stream(1)
    return draw_problem(family, choose_question(family, rng, course, type=type, form=form), rng)


def test_the_catalogue_is_whole():
    assert len(NUMERIC) == 56
    listed = [(entry.id, entry.topic, entry.title) for entry in registry.entries().values()]
    assert listed == [(family.id, family.topic, family.title) for family in FAMILIES.values()]
    assert all({type.difficulty for type in family.types} == set(DIFFICULTIES) for family in FAMILIES.values())


@pytest.mark.parametrize("id", FAMILIES)
def test_family(id):
    seeds = range(1 if FAMILIES[id].kind == "proofs" else len(COURSES))
    assert audit(FAMILIES[id], seeds, COURSES, choice_every=4).faults == []


@pytest.mark.parametrize("id", NUMERIC)
def test_the_example_in_the_help_is_solved(id):
    assert f"chalkwork solve {id}" in usage(FAMILIES[id])
    assert list(problem_faults(solve_example(FAMILIES[id], Course()))) == []


@pytest.mark.parametrize("third", range(3))
@pytest.mark.sweep
def test_every_question_type_comes_in_every_format(pdflatex, third):
    worked = [(family, type.name, "worked") for family in FAMILIES.values() for type in family.types]
    choices = [(family, family.types[0].name, "choice") for family in FAMILIES.values()]
    problems = tuple(draw(family, type, COURSES[0], form) for family, type, form in (*worked, *choices)[third::3])
    files = replace(chalkwork.sheet(1), problems=problems).files(["pdf", "tex", "md", "github", "json"])
    assert len(json.loads(files["sheet.json"])["problems"]) == len(problems)
    assert files["solutions.pdf"].startswith(b"%PDF")
    assert b"boxed" not in files["sheet.md"] + files["sheet.tex"] + files["sheet.github.md"]
    assert "Overfull \\hbox" not in pdflatex(files["solutions.tex"])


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


@pytest.mark.sweep
def test_options_cannot_be_guessed():
    report = audit(FAMILIES["ridge-1d"], range(50), COURSES[:1])
    assert report.choices >= 300
    assert report.edge[1] <= 0.1
