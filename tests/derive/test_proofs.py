import pytest

import chalkwork
from derive.course import Conventions, Course
from derive.errors import VerificationError
from derive.formulas import regression, svm
from derive.models import trees
from derive.proofs.registry import entries

OTHER = Course(conventions=Conventions("distance", "mean", "free"))


@pytest.mark.parametrize("name", entries())
@pytest.mark.parametrize("course", [None, OTHER], ids=["default", "other"])
def test_derivation_agrees_with_numpy(name, course):
    (chapter,) = chalkwork.derive(name, course=course).derivations
    assert chapter.agreements
    assert chapter.holds


@pytest.mark.parametrize(
    ("name", "module", "function", "wrong"),
    [
        ("ridge", regression, "ridge_matrix", lambda gram, lam, penalised: gram),
        ("svm-margin", svm, "margin", lambda norm, convention: 1 / norm),
    ],
)
def test_a_formula_that_sympy_does_not_derive_is_refused(monkeypatch, name, module, function, wrong):
    monkeypatch.setattr(module, function, wrong)
    with pytest.raises(VerificationError, match="SymPy derives"):
        chalkwork.derive(name)


def test_a_disagreement_with_numpy_is_a_failure(monkeypatch, run):
    monkeypatch.setattr(trees, "gini", trees.misclassification)
    code, out, _ = run("derive", "gini")
    assert code == 1
    assert "DISAGREES" in out


def test_terms_come_in_textbook_order():
    steps = [step.latex for step in chalkwork.derive("gini").derivations[0].derivation.steps]
    assert steps[:2] == ["g(p) = 1 - p^2 - (1 - p)^2", "g(p) = 2 p - 2 p^2 = 2 p (1 - p)"]
