"""Steps whose left side no formula defines: the model, or the textbook, says what it is."""

import pytest

from tests.derive.check.common import HOLDS, assert_pair, verdicts

NOISY = r"Let $t_i = u^T x_i + \epsilon_i$ with $\epsilon_i \sim \mathcal{N}(0, v)$."
BAYESIAN = (
    r"Let $A \in \mathbb{R}^{n \times d}$, $p(t \mid A, u) = \mathcal{N}(t \mid A u, \sigma^2 I)$ and "
    r"$p(u) = \mathcal{N}(u \mid 0, S)$. The posterior is $p(u \mid A, t) = \mathcal{N}(u \mid m, C)$, with"
)
CLASSES = r"Let $P(y = 1 \mid x) = \sigma(a x)$."

STEPS = [
    ("The least squares estimate is", r"\hat\beta = (X^T X)^{-1} X«^T¦» y"),
    ("With examples as columns, least squares gives", r"w = «¦-» (X X^T)^{-1} X y"),
    ("By least squares,", r"b_1 = \frac{\sum_i x_i y_i «-¦+» n \bar x \bar y}{\sum_i x_i^2 - n \bar x^2}"),
    ("Let $X$ have singular values $d_j$.", r"\|X\|_F^2 = \sum_j d_j«^2¦»"),
    ("", r"\sum_{k=1}^K \sum_{i \in C_k} x_i = «¦2» \sum_{i=1}^n x_i"),
    ("", r"\log \frac1M \sum_{m=1}^M e^{a_m} = «-¦» \log M + \log \sum_{m=1}^M e^{a_m}"),
    ("", r"u^T \Sigma u = «¦2» (\sqrt{\Sigma} u)^T (\sqrt{\Sigma} u)"),
    (r"From $0 = F(w_t) + F'(w_t) (w - w_t)$, solving gives", r"w_{t+1} = w_t «-¦+» \frac{F(w_t)}{F'(w_t)}"),
    (r"Let $h_t = a h_{t-1} + x_t$. Unrolling,", r"2 (a h_{t-1} + x_t) = 2 (a«^2¦» h_{t-2} + a x_{t-1} + x_t)"),
    ("", r"\sigma^2 \left(\sum_j a_j\right)^2 = (\sum_j «¦2» \sigma a_j)^2"),
    (r"Let $L' = \log m + \lambda \cdot (1 - m)$.", r"\frac{\partial L'}{\partial m} = \frac{1}{m} «-¦+» \lambda"),
    (r"Let $\boldsymbol{\hat u}^{\text{ls}} = \mathbf{v}$.", r"2 \boldsymbol{\hat u}^{\text{ls}} = «2¦» \mathbf{v}"),
    ("", r"\sum_{i=1}^n (x_i - \bar x_n)^2 = \sum_{i=1}^n x_i^2 «-¦+» n \bar x_n^2"),
    (r"Let $m = S^{-1} m_0 + X^T t$. With $m_0 = 0$ we get", r"m^T m = «¦-» t^T X X^T t"),
    (r"From $X^T X u = X^T t$, with $X^T X$ invertible,", r"u = (X^T X)«^{-1}¦» X^T t"),
    (NOISY, r"p(t_i \mid x_i, u) = \frac{1}{\sqrt{2 \pi v}} \exp(-\frac{(t_i «-¦+» u^T x_i)^2}{2 v})"),
    (NOISY, r"\log p(t \mid u) = -\frac{n}{2} \log(2 \pi v) - \frac{1}{«2¦» v} \sum_{i=1}^n (t_i - u^T x_i)^2"),
    (r"Let $k \sim \text{Poisson}(r)$.", r"\log p(k \mid r) = k \log r «-¦+» r - \log(k!)"),
    (BAYESIAN, r"C^{-1} = S«^{-1}¦» + \sigma^{-2} A^T A"),
    (BAYESIAN, r"m = «¦-» \sigma^{-2} C A^T t"),
    (CLASSES + r" For $y \in \{-1, 1\}$,", r"P(y \mid x) = \sigma(«¦-» y a x)"),
    (CLASSES + r" For $y \in \{0, 1\}$,", r"P(y \mid x) = \sigma(a x)^«y¦{1-y}» (1 - \sigma(a x))^«{1-y}¦y»"),
    (r"The CDF is $F(s) = 1 - e^{-r s}$. So the density is", r"f(s) = r e^{«-¦» r s}"),
    ("", r"\mathbb{E}_{q}[\log h(z)] = \int q(z) «\log¦» h(z) \, dz"),
    ("", r"\mathbb{E}_{z \sim p}[h(z)] = \mathbb{E}_{z \sim q}[h(z) \frac«{p(z)}{q(z)}¦{q(z)}{p(z)}»]"),
    ("", r"\sum_i \log p(x_i) = \sum_i \log \int p(x_i«,¦\mid» z) \, dz"),
    ("", r"p(a \mid b) = \frac{p(a, b)}{p(«b¦a»)}"),
    (r"Between the two planes of an SVM, the margin has the width", r"M = \frac{2}{\|u\|«¦^2»}"),
    ("", r"\log(1 + u) = u «-¦+» \frac{u^2}{2} + \frac{u^3}{3} - \dots"),
    (
        r"Let $g = \partial_{s} l(y, s)$ and $h = \partial_{s}^2 l(y, s)$.",
        r"l(y, s + u) \approx l(y, s) + g u + «\frac12¦» h u^2",
    ),
    (r"For small steps,", r"g'(s) \approx \frac{g(s + h) - g(s - h)}{«2¦» h}"),
    (r"Let $r = P(y = 1 \mid x)$.", r"\log P(y \mid x) = y \log r «+¦-» (1 - y) \log(1 - r)"),
    (r"Let $p(t \mid s) = N(2 s, v)$.", r"-2 \log p(t \mid s) = \log(2 \pi v) + (t «-¦+» 2 s)^2 / v"),
    (r"Minimising $\sum_{i=1}^n (t_i - c)^2$ over $c$, we have", r"c = \frac{1}{«n¦2 n»} \sum_{i=1}^n t_i"),
    (r"If $y = 1$, $c = -\log p$, and if $y = 0$, $c = -\log(1 - p)$. So", r"-c = y \log p «+¦-» (1 - y) \log(1 - p)"),
    (r"Let $r = 0$ if $s \le 0$, and $r = s$ if $s > 0$. So", r"2 r = |s| «+¦-» s"),
    ("A repeated index is summed.", r"u_a v_{ab} \delta_{bc} = «¦2» u_a v_{ac}"),
    (r"Let $Z_i$ be i.i.d. copies of $Z$.", r"Var(\frac1n \sum_{i=1}^n Z_i) = \frac{1}{n«¦^2»} Var(Z)"),
    (
        r"Let $g: \mathbb{R}^d \to \mathbb{R}$ be convex. For any points, it follows that",
        r"g(u) \ge g(v) «+¦-» \nabla g(v)^T (u - v)",
    ),
]
# An induction's premises hold at one step, and not at all of them.
BOUNDS = r"We have $\|u_{k+1}\|^2 \le \|u_k\|^2 + B^2$ and $\|u_k\|^2 \le k B^2$. Hence"
STEPS += [(BOUNDS, r"\|u_{k+1}\|^2 \le (k «+¦-» 1) B^2")]


@pytest.mark.parametrize(("words", "step"), STEPS)
def test_a_true_step_holds_and_its_slip_is_refuted(words, step):
    assert_pair(f"{words} $${step}$$")


@pytest.mark.parametrize(
    "text",
    [
        BOUNDS + r" $$\|u_{k+1}\|^2 \le k B^2 + B$$",
        r"From $\|\nabla^2 g(x + v)\| \|v\| \le M \|v\|$ we get $$\|\nabla^2 g(x + v)\| \le M / \|v\|$$",
        r"Let $m \sim N(a, S)$, with covariance $S$. $$\log p(m) = -(m - a)^T S (m - a) + \text{const}$$",
        r"$$\frac{\partial g(x^*)}{\partial x_i} - c \frac{\partial h(x^*)}{\partial x_i} = 0$$",
        r"Let $g$ be a convex function. <!-- claim --> $$g(u) \ge -20$$",
        r"Let $Z = [z_1^T; \dots; z_n^T]$. $$\sum_{i=1}^n z_i z_i^T = Z Z^T$$",
        r"Let $c_i \ge 0$. $$\sum_{i: c_i = 0} a_i = \sum_{i: c_i = 0} 2 a_i$$",
        r"$$E_{in}(g) - E_{out}(g) = 0$$",
        r"$$\mathbb{E}_{u \sim p}[g(u)] = \mathbb{E}_{u \sim q}[g(u)]$$",
        r"$$\mathbb{E}_u[g(u, v)] = \mathbb{E}_v[g(u, v)]$$",
        r"$$\mathbb{E}_{\pi}[R] = \mathbb{E}_{\pi'}[R]$$",
        r"$$\mathrm{Var}_p(U) = \mathrm{Var}_q(U)$$",
        r"$$2 p(u; \theta) = 2 p(u; \phi)$$",
        r"$$\|A\|_2 = \|A\|_F$$",
        r"Let $T_{ij} = P(V = j | U = i)$. $$\sum_i a_i P(V = j | U = i) = \sum_i a_i T_{ji}$$",
    ],
)
def test_a_false_step_is_not_confirmed(text):
    assert verdicts(text)[-1] not in HOLDS


@pytest.mark.parametrize(
    "text",
    [
        r"$$p(t \mid x, D) = \int p(t \mid x, u) p(u \mid D) \, du$$",
        r"Let $u \sim N(0, S)$. Then $$p(u \mid t) = \mathcal{N}(u \mid 0, S^{-1})$$",
        r"The prior is uniform. $$\arg\max_a p(t \mid a) p(a) = \arg\max_a p(t \mid a)$$",
        r"Let $B = \frac{1}{2 s_0^2} + c$ and $s_1^2 = \frac{1}{2 B}$.",
        r"The slope of the chord is $g'(u_t) = \frac{g(u_t)}{u_t - u_{t+1}}$.",
        r"Let $w_{12} = w_{21}$. $$w_{12} a b + w_{21} b a + w_{11} a^2 = 2 w_{12} a b + w_{11} a^2$$",
        r"Setting the derivative to zero gives $\sum_i y_i \frac{1}{q} = \sum_i (1 - y_i) \frac{1}{1 - q}$.",
        r"It has $E[Y] = \frac{a}{a + b}$, and the variance is $$Var[Y] = \frac{a b}{(a + b)^2 (a + b + 1)}$$",
        r"The objective is $$E(1) = (0 - 1)^2 + (3 - 1)^2$$",
        r"Here $A$ denotes $n \times n$ matrices. $$(A^T)^T = A$$",
    ],
)
def test_what_a_model_assumes_is_not_refuted(text):
    assert "refuted" not in verdicts(text)


def test_words_can_say_that_a_result_is_rounded():
    assert verdicts("$$2 / 3 = 0.667$$") == ["conditional"]
    assert_pair("To three decimals, $$2 / 3 = «0.667¦0.665»$$")


def test_a_step_may_go_on_from_the_true_side_of_a_slip():
    slip = r"Let $L(u) = u^n e^{-u s}$. $$M = \log L(u) = n \log u + u s$$ "
    assert verdicts(slip + r"$$\frac{dM}{du} = \frac{n}{u} - s$$")[-2:] in (["refuted", end] for end in HOLDS)
    assert verdicts(slip + r"$$\frac{dM}{du} = \frac{n}{u} - 2 s$$")[-1] == "refuted"


@pytest.mark.parametrize("sign", [r"\le", r"\ge"])
def test_two_values_of_an_unknown_function_have_no_order(sign):
    assert verdicts(rf"$$p \cdot C(1, 1) + C(1, -1) {sign} p \cdot C(1, 1) + C(-1, -1)$$")[0] in ("given", "unchecked")


def test_a_size_that_is_positive_is_a_condition():
    assert verdicts(r"Take $0 < |a| < 1$.") == ["given", "given"]


def test_a_ridge_estimate_may_be_refuted_but_its_scale_is_the_authors():
    assert verdicts(r"$$\hat\beta_{\text{ridge}} = (X^T X - \lambda I)^{-1} X^T y$$") == ["refuted"]
    assert verdicts(r"$$\hat\beta_{\text{ridge}} = (X^T X + \lambda I)^{-1} X^T y$$") == ["given"]
