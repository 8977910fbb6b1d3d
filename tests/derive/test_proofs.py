import re
from io import BytesIO

import pytest
from pypdf import PdfReader

import chalkwork
from derive.course import Conventions, Course
from derive.errors import InputError, VerificationError
from derive.formulas import regression, svm
from derive.models import trees
from derive.notation import ROLES
from derive.proofs import slips
from derive.proofs.lettering import in_letters, letters_for
from derive.proofs.printing import Printer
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


NOTES = Course(notation={"regression": {"design": "A", "target": "z", "weights": "w"}, "svm": {"weights": "theta"}})


@pytest.fixture(scope="module")
def handbook():
    return chalkwork.derive(course=NOTES)


@pytest.mark.sweep
def test_every_link_is_confirmed_in_other_letters_and_most_are_proved(handbook):
    assert len(handbook.derivations) >= 32
    assert [(chapter.id, chapter.faults) for chapter in handbook.derivations if not chapter.holds] == []
    proved, tested = (sum(chapter.counts[kind] for chapter in handbook.derivations) for kind in ("proved", "tested"))
    assert proved >= 4 * tested


@pytest.mark.parametrize("name", entries())
@pytest.mark.sweep
def test_a_planted_slip_is_caught_on_its_line(name):
    """A slip may be harmless, such as the transpose of a symmetric matrix. A wrong sign is tried first."""
    derivation = entries()[name].module().derive(Conventions())
    every = [slip for number in range(len(derivation.steps), 0, -1) for slip in slips.candidates(derivation, number)]
    assert every
    for kind in {slip.kind for slip in every} & {"sign"} or {every[0].kind}:
        planted = ((slip, slips.planted(derivation, slip)) for slip in every if slip.kind == kind)
        assert any(slips.failures(wrong) == [(slip.number, "refuted")] for slip, wrong in planted), kind


def test_a_wrong_printed_step_fails_the_command(monkeypatch, run):
    printed = Printer.power
    monkeypatch.setattr(Printer, "power", lambda self, base, power: printed(self, base, power + base.is_Add))
    code, out, _ = run("derive", "gini", "sigmoid")
    assert code == 1
    assert "NOT CONFIRMED" in out
    assert "FAILS" in out


@pytest.mark.sweep
def test_the_handbook_has_contents_and_the_formula_sheet_has_two_pages(handbook, pdflatex):
    files = handbook.files(["pdf", "tex", "md"])
    first_page = PdfReader(BytesIO(files["derivations.pdf"])).pages[0].extract_text()
    assert "Gini impurity" in first_page
    assert len(PdfReader(BytesIO(files["formulas.pdf"])).pages) <= 2
    assert rb"(A^\top A)^{-1} A^\top z" in files["formulas.md"]
    assert rb"\beta" not in files["derivations.md"].partition(b"## Logistic")[0]
    for name in ("derivations.tex", "formulas.tex"):
        assert "Overfull \\hbox" not in pdflatex(files[name])


@pytest.mark.parametrize(("course", "asked", "top"), [(None, "full width", 2), (OTHER, "half-width", 1)])
def test_the_margin_that_is_asked_for_is_the_one_derived(course, asked, top):
    derivation = chalkwork.derive("svm-margin", course=course).derivations[0].derivation
    assert f"the {asked} $M$" in derivation.statement
    assert derivation.results[-1] == rf"M = \frac{{{top}}}{{\lVert w \rVert}}"


@pytest.mark.parametrize("name", entries())
@pytest.mark.sweep
def test_a_helper_steps_aside_for_each_textbook_letter(name):
    entry = entries()[name]
    derivation, checked = entry.module().derive(Conventions()), set()
    for role in ROLES[entry.topic]:
        for letter in "t w theta N M D p m Phi alpha b".split():
            try:
                course = Course(notation={entry.topic: {role: letter}})
            except InputError:  # the topic's problems need it
                continue
            letters = letters_for(derivation, entry, course)
            assert len(set(letters.values())) == len(letters)
            renamed = in_letters(derivation, letters)
            if len(letters) > 1 and letter not in checked:
                checked.add(letter)
                assert slips.failures(renamed) == [], letters


@pytest.mark.sweep
def test_bishops_letters_reach_derivations_exercises_and_the_practice_page():
    course = Course(notation={"regression": {"design": "Phi", "target": "t", "weights": "w"}})
    handbook = chalkwork.derive("lasso-threshold", course=course)
    assert handbook.holds
    assert "put $w = u$" in handbook.files("md")["derivations.md"].decode()
    exercises = chalkwork.sheet(3, family="evaluation-proofs", seed=1, course=course)
    assert any("the entry $u$ of $t$" in problem.statement for problem in exercises.problems)
    assert chalkwork.sheet(1, family="lasso-threshold", seed=1, course=course).files("html")


def test_a_size_is_renamed_where_it_is_declared():
    (chapter,) = chalkwork.derive("knn-variance", course=Course(notation={"knn": {"neighbours": "K"}})).derivations
    assert chapter.holds
    assert "k" not in chapter.derivation.symbols


def test_a_letter_that_cannot_step_aside_names_the_setting_and_the_derivation():
    course = Course(notation={"regression": {"weights": "pi"}})
    with pytest.raises(InputError, match=r"notation\.regression\.weights .* ridge-map "):
        chalkwork.derive("ridge-map", course=course)


def test_the_formula_sheet_explains_and_sets_no_task(handbook):
    body = handbook.formula_sheet.body
    assert not re.search(r"\b(find|show that|solve|write|compare)\b", body, re.IGNORECASE)
    for chapter in handbook.derivations:
        assert f"**{chapter.title}.** {chapter.derivation.legend}" in body
