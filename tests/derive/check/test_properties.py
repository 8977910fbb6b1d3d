import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chalkwork
from derive.check.judge import trials
from derive.check.verdicts import VERDICTS

LET = "<!-- let A, B, C: matrix d x d --> <!-- claim -->"


def expression(rng, depth):
    if not depth:
        return rng.choice("ABC")
    operator = rng.choice("+-*T")
    return (operator, *(expression(rng, rng.randrange(depth)) for _ in range(1 if operator == "T" else 2)))


def latex(e):
    if isinstance(e, str):
        return e
    return f"({latex(e[1])})^T" if e[0] == "T" else f"({latex(e[1])}) {e[0].strip('*')} ({latex(e[2])})"


def value(e, matrices):
    if isinstance(e, str):
        return matrices[e]
    operation = {"+": np.add, "-": np.subtract, "*": np.matmul, "T": np.transpose}[e[0]]
    return operation(*(value(part, matrices) for part in e[1:]))


def rewritten(e, rng, slip):
    """The laws of matrix algebra, applied at random. With `slip`, also some that are not laws."""
    if isinstance(e, str):
        return ("T", e) if slip and rng.random() < 0.2 else e
    operator, a, *b = (e[0], *(rewritten(part, rng, slip) for part in e[1:]))
    if operator == "T" and a[0] in "+-*":
        order = a[:0:-1] if a[0] == "*" and not slip else a[1:]
        return (a[0], *(("T", part) for part in order))
    if operator == "*" and a[0] in "+-":
        return (a[0], ("*", a[1], *b), ("*", a[2], *b))
    return (operator, *b, a) if operator == "+" or (slip and rng.random() < 0.3) else (operator, a, *b)


@pytest.mark.parametrize("slip", [False, True])
def test_rewrites_hold_and_slips_do_not_and_the_prover_agrees(slip, monkeypatch):
    proofs = []
    attempt = trials.attempt

    def watched(left, relation, right, *premises, **options):
        outcome = attempt(left, relation, right, *premises, **options)
        proofs.append(outcome.status != "fails" or not trials.proves(left, relation, right))
        return outcome

    monkeypatch.setattr(trials, "attempt", watched)
    matrices = dict(zip("ABC", np.random.default_rng(0).integers(-99, 99, (3, 4, 4)), strict=True))
    for seed in range(25 if slip else 100):
        rng = random.Random(seed)
        left = expression(rng, 3)
        right = rewritten(left, rng, slip)
        (step,) = chalkwork.check_text(f"{LET} ${latex(left)} = {latex(right)}$").steps
        equal = (value(left, matrices) == value(right, matrices)).all()
        assert step.finding.verdict == ("proved" if equal else "refuted"), step.latex
    assert all(proofs)


PIECES = r"""x y w X A i n 0 1 2.5 + - = = ^ _ { } ( ) [ ] | \| , ' ! / & \\ \frac \sum_i
\prod \nabla \partial \log \sqrt \end{bmatrix}
\hat \bar \mathbf \text \left \right \le \approx \propto \in \sim \mathbb{E} P \dots
\max \arg\min_w \lim ^T
\begin{bmatrix} \begin{cases}
\end{cases} \cdot \implies ² é \underset \binom x_i f(x) \sigma \det \mid \infty""".split()


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=8), st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_formula_gets_a_verdict(left, right):
    steps = chalkwork.check_text(f"$${' '.join(left)} = {' '.join(right)}$$ $$1 = 1$$").steps
    assert all(step.finding.verdict in VERDICTS and step.finding.reason for step in steps)
    assert not any("checker failed" in step.finding.reason for step in steps)
    assert steps[-1].finding.verdict == "proved"


@given(st.text(max_size=60))
def test_any_text_gets_a_report(text):
    assert str(chalkwork.check_text(f"<!-- let {text} --> ${text} = {text}$"))
