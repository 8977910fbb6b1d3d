from fractions import Fraction as F

from hypothesis import given
from hypothesis import strategies as st

from derive.numbers import rounded, sqrt
from generator import latex
from generator.answers import Direction, Label, LabelSet, Number, Vector

numbers = st.fractions(-1000, 1000, max_denominator=10**6)


def test_rounding_is_half_away_from_zero():
    assert [rounded(F(x), 1) for x in ("0.25", "-0.25", "0.35")] == [F("0.3"), F("-0.3"), F("0.4")]


def test_a_short_exact_answer_must_match():
    assert Number(F(3, 8)).accepts("0.375")
    assert not Number(F(3, 8)).accepts("0.376")
    assert Number(F(1, 3)).accepts("0.333")
    assert not Number(F(1, 3)).accepts("0.33")


def test_a_rounded_answer_may_be_off_by_one_unit():
    answer = Number(sqrt(2))
    assert (answer.relation, answer.latex()) == (r"\approx", "1.414")
    assert [answer.accepts(x) for x in ("1.412", "1.413", "1.415", "1.416")] == [False, True, True, False]


@given(numbers, st.none() | st.integers(0, 5))
def test_the_key_and_the_true_value_are_both_accepted(x, decimals):
    answer = Number(x, decimals)
    assert answer.accepts(answer.shown)
    assert answer.accepts(x)
    assert not answer.accepts(x + 2)
    assert (answer.relation == "=") == (answer.shown == x)


@given(st.lists(st.integers(-9, 9), min_size=2, max_size=4).filter(any), numbers.filter(bool))
def test_a_direction_has_no_scale(entries, scale):
    scaled = [scale * x for x in entries]
    assert Direction(entries).accepts(scaled)
    assert Vector(entries).accepts(scaled) == (scale == 1)
    assert not Direction(entries).accepts([0] * len(entries))


def test_labels_ignore_case_and_order():
    assert Label("Spam").accepts(" spam")
    assert not Label("-").accepts("+")
    assert LabelSet(["A", "C"]).accepts("c, a")
    assert not LabelSet(["A", "C"]).accepts("A")


@given(st.lists(st.integers(-3, 3), min_size=3, max_size=3))
def test_a_linear_form_is_tidy(coefficients):
    printed = latex.linear(coefficients, ["x", "y", ""])
    assert not any(ugly in printed for ugly in ("+ -", "1x", "1y", "0x", "0y"))
    assert printed.count("-") == sum(c < 0 for c in coefficients)
    assert ("x" in printed, "y" in printed) == (coefficients[0] != 0, coefficients[1] != 0)
