"""Steps that rest on what the words say: an aim, a distribution, an angle or a row vector."""

import pytest

import chalkwork

from .common import HOLDS, assert_pair, variant, verdicts

AIMS = {
    "a named minimiser": r"Let $t$ minimise $a t^2 + b t$, with $a > 0$. Then $t = «-¦»\frac{b}{2a}$.",
    "an estimate": r"We maximise $h \log p + m \log(1 - p)$. The estimate is $\hat p = \frac{h}{«h + m¦h - m»}$.",
    "a variance": r"""Let $\mu$ and $\sigma^2$ minimise $n \log \sigma + \sum_{i=1}^n \frac{(x_i - \mu)^2}{2 \sigma^2}$.
        Then $\sigma^2 = \frac{1}{«¦2»n} \sum_{i=1}^n (x_i - \mu)^2$.""",
    "a constraint": r"""We maximise $\sum_{k=1}^K c_k \log q_k$ subject to $\sum_{k=1}^K q_k = 1$.
        This gives $\hat q_k = \frac{c_k«¦^2»}{\sum_{j=1}^K c_j}$.""",
}
LAWS = {
    "drawn from": r"Since $x$ is drawn from $N(m, s^2)$, $E[x^2] = m^2 «+¦-» s^2$.",
    "uniform": r"Let $u$ and $v$ be independent and uniform on $[0, 2]$. Then $E[u v] = «1¦2»$.",
    "given its mean": r"Let $y \mid \mu \sim N(\mu, 1)$. Then $\mathbb{E}_{y \mid \mu}[y^2] = \mu^2 «+¦-» 1$.",
    "the errors": r"""Let $y_i = b x_i + \epsilon_i$, with fixed $x_i$ and independent errors of variance $\sigma^2$.
        Then $\operatorname{Var}(\sum_i x_i y_i) = \sigma^2 \sum_i x_i«^2¦»$.""",
    "signs": r"The $s_i$ are independent Rademacher variables. So $E[(\sum_i s_i a_i)^2] = «¦2»\sum_i a_i^2$.",
    "a mean of 0": r"The noise $e$ has mean 0 and variance $v$. So $E[(c + e)^2] = c^2 + «¦2»v$.",
}
OTHERS = {
    "parallel": r"""Let $w^T a = 1$ and $w^T c = -1$, where $a - c$ is parallel to $w$.
        Then $\|a - c\| = \frac{«2¦1»}{\|w\|}$.""",
    "perpendicular": r"Suppose $u$ is perpendicular to $v$. Then $\|u - v\|^2 = \|u\|^2 «+¦-» \|v\|^2$.",
    "rows": r"Let $\mathbf a$ and $\mathbf b$ be row vectors. Then $\sum_i a_i b_i = «¦2»\mathbf a \mathbf b^T$.",
    "positive": r"Let $a$ and $b$ be positive. Then $\sqrt{a^2 b^2} = «¦-»a b$.",
    "a listed bound": r"For $a, b > 0$, $\sqrt{a^2} b = «¦-»a b$.",
    "a level set": r"Let $f(x) = w^T x + b$, with $f(u) = 1$ and $f(v) = -1$. Then $w^T (u - v) = «2¦1»$.",
    "bounds and an equation": r"Let $a + b = 1$, $a \ge 0$ and $b \ge c$. It follows that $a + c «\le¦\ge» 1$.",
    "naive Bayes": r"""The features are conditionally independent given the class, so
        $$P(y \mid x_1, \dots, x_n) \propto «P(y)¦» \prod_{j=1}^n P(x_j \mid y)$$""",
    "a naive joint": r"In naive Bayes, $$P(x, y) = «P(y) \prod_{j=1}^d¦\prod_{j=1}^d P(y)» P(x_j \mid y)$$",
    "a density": r"Let $f$ be the density of $N(m, 1)$. Then $\log \frac{f(x)}{f(m)} = «-¦»\frac12 (x - m)^2$.",
    "eigenvalues": r"""Let $\lambda_1, \dots, \lambda_d$ be the eigenvalues of $X^T X$. For $c > 0$,
        $$\operatorname{tr}((X^T X + cI)^{-1}) = \sum_{i=1}^d \frac{1}{\lambda_i «+¦-» c}$$""",
    "a spectrum": r"Let $S$ be a symmetric matrix with eigenvalues $s_1, \dots, s_d$. Then $\det S = «¦2»\prod_i s_i$.",
    "two equations": r"The unknowns satisfy $2a - b = 3$ and $a + b = 3$. $$a = «2¦1»$$",
    "never true": r"For $d > 0$ and $c > 0$, compare the factors: $$\frac{d}{d^2 + c} «\le¦\ge» \frac{1}{d}$$",
    "a limit under a bound": r"If $|1 - r| < 1$, then $\lim_{t \to \infty} (a - (1 - r)^t) = «¦-»a$.",
}


@pytest.mark.parametrize("text", (AIMS | LAWS | OTHERS).values(), ids=AIMS | LAWS | OTHERS)
def test_the_words_decide_the_step(text):
    assert_pair(text)


@pytest.mark.parametrize(
    "text",
    [
        r"We minimise $\|y - Xw\|^2$ by gradient descent, from $w = u + v$.",
        r"We minimise $\|y - Xw\|^2$, and so predict $\hat y = 2 X v$.",
        r"We minimise $\frac12 \|w\|^2$ subject to $y_i w^T x_i \ge 1$. So $w^* = \sum_i a_i y_i x_i$.",
    ],
)
def test_what_solves_no_stated_problem_is_not_held_to_it(text):
    assert verdicts(text)[-1] == "given"


@pytest.mark.parametrize(
    "density",
    [
        r"p(x) = \frac{1}{\sqrt{2 \pi «s^2¦s»}} e^{-\frac{(x - m)^2}{2 s^2}}",
        r"p(y \mid x) = \frac{1}{s \sqrt{2 \pi}} \exp(-\frac{(y - w x)^2}{«2¦»s^2})",
        r"f(x) = \frac{1}{\sqrt{(2 \pi)^d |C|}} \exp(-\frac12 (x - m)^T C«^{-1}¦» (x - m))",
        r"f_k(x) = \frac{1}{«\sqrt{8 \pi}¦8 \pi»} e^{-x^2 / 8}",
    ],
)
def test_a_gaussian_density_must_integrate_to_one(density):
    true, false = (chalkwork.check_text(f"${variant(density, which)}$").steps[0].finding for which in (0, 1))
    assert (true.verdict, false.verdict) == ("given", "refuted")
    assert false.counterexample.right == "1" != false.counterexample.left


@pytest.mark.parametrize(
    "text",
    [
        r"p(x, y) = \frac{1}{2 \pi} e^{-(x^2 + y^2) / 2}",
        r"p(x) = \frac{\pi_k}{\sqrt{2 \pi}} e^{-x^2 / 2}",
        r"f(x) = \frac{1}{x \sqrt{2 \pi}} e^{-(\ln x)^2 / 2}",
        r"f(x) = \frac{1}{2 \pi |C|^{1/2}} \exp(-\frac12 x^T C^{-1} x)",
        r"f(x) = \frac{1}{\sqrt{(2 \pi)^d |V|}} \exp(-\frac12 x^T V^{-1} x)",
    ],
)
def test_other_densities_are_left_as_given(text):
    assert verdicts(f"${text}$") == ["given"]


@pytest.mark.parametrize(
    "text",
    [
        r"The matrix $H$ is symmetric and idempotent. Let $e = (I - H) y$. Then $e^T e = y^T (I «-¦+» H) y$.",
        r"""Let $y \in \mathbb{R}^n$, and let $J_n$ be the vector of $n$ ones.
            Then $\|y - b J_n\|^2 = \sum_{i=1}^n (y_i «-¦+» b)^2$.""",
    ],
)
def test_a_symbol_is_what_the_words_call_it(text):
    assert_pair(text)


def test_a_total_that_is_set_down_need_not_follow_from_the_premise_before_it():
    text = r"Suppose that $a_k / (a_k + b_k) = a / (a + b)$ for all $k$, with all counts positive, $a = \sum_k a_k$."
    assert verdicts(text) == ["given", "given"]


@pytest.mark.parametrize("lead", [r"$$\delta_{+1}(x) = \delta_{+2}(x)$$", "On the decision boundary we have"])
def test_a_boundary_is_an_equation_to_be_solved(lead):
    text = lead + r" $$x_1 + 2 x_2 - 1 = -x_1 - 2 x_2 - 1$$ Therefore $$x_1 «+¦-» 2 x_2 = 0$$"
    true, false = (verdicts(variant(text, which)) for which in (0, 1))
    assert true[-2] == false[-2] == "given"
    assert true[-1] in HOLDS
    assert false[-1] == "refuted"


def test_a_value_that_is_the_same_for_all_is_a_premise():
    text = r"""Let $a_k > 0$, $b_k > 0$, $a = \sum_k a_k$ and $b = \sum_k b_k$.
        If the ratio is the same for all $k$, say $a_k / b_k = c$, then $a_k / b_k = «a / b¦b / a»$."""
    assert [verdicts(variant(text, which))[-1] in HOLDS for which in (0, 1)] == [True, False]


def test_what_is_called_the_equation_is_not_refuted():
    text = r"""Let $Q = \begin{pmatrix} 1 - a & a \\ b & 1 - b \end{pmatrix}$, with stationary distribution
        $\vec s = (s_0, s_1)$. The equation $\vec s Q = \vec s$ says that $$s_1 = s_0 a + s_1 (1 - b)$$"""
    assert "refuted" not in verdicts(text)


def test_the_sides_of_an_oblong_matrix_are_not_taken_for_one_size():
    text = r"Let $V$ be $p \times r$, with $V^T V = I$. Then $V V^T = V^T V$."
    assert verdicts(text)[-1] not in HOLDS


def test_a_claim_is_not_refuted_for_an_integral_that_was_not_worked_out():
    assert verdicts(r"<!-- let a: positive --> <!-- claim --> $\int_0^a f(u) \, du \le a^2$") == ["unchecked"]


def test_the_other_sign_starts_another_case():
    text = r"""Let $f(t) = |t|$. If $t > 0$, then $f'(t) = 1$, so $u = t - c$.

        Now consider $t < 0$. Then $f'(t) = -1$, so $u = t + c$."""
    found = verdicts(text.replace("    ", ""))
    assert found[-2] in HOLDS
    assert "refuted" not in found


@pytest.mark.parametrize(("earlier", "verdict"), [("", "refuted"), ("Let $s_i z_i \\approx c$.\n\n", "unchecked")])
def test_a_step_in_new_letters_can_rest_on_nothing_earlier(earlier, verdict):
    step = r"$$\sum_{i=1}^r (z_i - s_i \frac{z_i}{s_i})^2 + \sum_{i=r+1}^n z_i^2 = \sum_{i=r}^n z_i^2$$"
    assert verdicts(f"{earlier}The error is {step}")[-1] == verdict


@pytest.mark.parametrize(
    "text",
    [
        r"Let us assume that the design is orthonormal, that is $$X^T X = (X^T X)^{-1} = I$$",
        r"Ridge gave $a = 0.9$ and $b = 0.4$. The lasso has a constraint on $|a| + |b| = 1$.",
        r"Let $a = \max(0, z)$, where $z$ has a symmetric distribution. Then $$E[a^2] = \frac12 Var(z)$$",
        r"With the SVD $X = U \Sigma V^T$, $$b = (V \Sigma^2 V^T)^+ y = V (\Sigma^2)^+ V^T y$$",
    ],
)
def test_a_step_that_rests_on_its_words_is_not_refuted(text):
    assert "refuted" not in verdicts(text)
