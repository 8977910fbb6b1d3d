import pytest

import chalkwork


@pytest.fixture
def load(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "course.toml").write_text(text, encoding=encoding)
        return chalkwork.load_course(tmp_path / "course.toml")

    return run


def test_a_convention_changes_the_key(load):
    def margin(course):
        (problem,) = chalkwork.sheet(1, family="svm-margin", difficulty="easy", seed=3, course=course).problems
        return next(part.answer.value for part in problem.parts if part.id == "margin")

    assert margin(None) == 2 * margin(load("[Conventions]\nMargin = 'Distance'", "utf-8-sig"))


def test_notation_reaches_problems_and_derivations(load):
    course = load("[notation.regression]\ndesign = 'A'\ntarget = 'z'\nweights = 'w'")
    (ridge,) = chalkwork.derive("ridge", course=course).derivations
    assert ridge.derivation.results == (r"\hat w = (A^\top A + \lambda I)^{-1} A^\top z",)
    text = chalkwork.sheet(8, topic=["regression", "regularisation"], seed=1, course=course).files("md")["solutions.md"]
    assert rb"A^\top A" in text
    assert rb"\beta" not in text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[conventions]\nmargin = 'wide'", "nearest is 'width'"),
        ("topic = ['svm']", "nearest is 'topics'"),
        ("topics = 3", "topics"),
        ("[notation.regression]\nweights = 'y'", "also stands for the target"),
        ("[notation.svm]\nweights = '\\input{x}'", "one Latin letter"),
        ("name = ", "course.toml"),
    ],
)
def test_a_fault_is_named(load, text, message):
    with pytest.raises(chalkwork.InputError, match=message):
        load(text)
