"""Gaussian integrals, and what follows from several stated distributions together."""

import random

import pytest

from tests.derive.check.common import HOLDS, assert_pair, verdicts

DEFINITE = r"Let $A \in \mathbb{R}^{d \times d}$ be positive definite."
LINEAR = r"Let $p(u) = \mathcal{N}(u | m, P^{-1})$ and $p(v | u) = \mathcal{N}(v | A u + b, L^{-1})$. Then"
REGRESSION = r"Let $y = X w + \epsilon$ with $\epsilon \sim N(0, \sigma^2 I)$ and $w \sim N(0, \tau^2 I)$."
SAMPLE = r"Let $x_i \sim N(\mu, \sigma^2)$."
COIN = r"Let $k \sim \text{Bin}(n, \theta)$ and $\theta \sim \text{Beta}(a, b)$."
FACTORS = (
    r"Let $x = W z + \epsilon$ with $W \in \mathbb{R}^{D \times M}$, $z \sim N(0, I)$ and $\epsilon \sim N(0, \Psi)$."
)

STEPS = [
    (DEFINITE, r"\int \exp(-\frac12 x^T A x + b^T x) dx = (2\pi)^{d/2} |A|^{«-¦»1/2} \exp(\frac12 b^T A^{-1} b)"),
    ("", r"\int N(v \mid B u, C) N(u \mid m, S) du = N(v \mid B m, C + B S«¦^{-1}» B^T)"),
    ("", r"\int u u^T \mathcal{N}(u \mid m, S) du = m m^T «+¦-» S"),
    ("", r"\int N(x \mid m, v) \log N(x \mid m, v) dx = -\frac12 \log(2 \pi v) «-¦+» \frac12"),
    (LINEAR, r"p(v) = \mathcal{N}(v | A m + b, L^{-1} + A P«^{-1}¦» A^T)"),
    (LINEAR, r"\text{cov}[u | v] = (P «+¦-» A^T L A)^{-1}"),
    (LINEAR, r"\mathbb{E}[u | v] = (P + A^T L A)^{-1} (A^T L (v «-¦+» b) + P m)"),
    (REGRESSION, r"\nabla_w \log p(y, w) = \sigma^{-2} X^T (y - X w) «-¦+» \tau^{-2} w"),
    (REGRESSION + " The posterior covariance is", r"C = (\sigma^{-2} X^T X «+¦-» \tau^{-2} I)^{-1}"),
    (REGRESSION + r" So $w | y \sim N(m, C)$, with", r"C^{-1} = \sigma^{-2} X^T X + \tau^{«-¦»2} I"),
    (REGRESSION, r"w_{MAP} = (X^T X «+¦-» \frac{\sigma^2}{\tau^2} I)^{-1} X^T y"),
    (SAMPLE, r"\sigma^2_{ML} = \frac{1}{«¦2» n} \sum_{i=1}^n (x_i - \mu_{ML})^2"),
    (SAMPLE + " The MLE is", r"\hat\mu = «¦-» \frac1n \sum_{i=1}^n x_i"),
    (COIN, r"p(\theta \mid k) \propto \theta^{k + a - 1} (1 - \theta)^{n «-¦+» k + b - 1}"),
    (COIN, r"E[\theta \mid k] = \frac{a + k}{a + b «+¦-» n}"),
    (COIN, r"\theta_{MAP} = \frac{a + k - 1}{a + b + n - «2¦1»}"),
    (FACTORS, r"\mathbb{E}[(W z + \epsilon) (W z + \epsilon)^T] = W W^T «+¦-» \Psi"),
]


@pytest.mark.parametrize(("setting", "step"), STEPS, ids=[step for _, step in STEPS])
def test_a_true_step_holds_and_its_slip_is_refuted(setting, step):
    assert_pair(f"{setting}\n$${step}$$")


@pytest.mark.parametrize("seed", range(3))
def test_the_closed_form_agrees_with_quadrature(seed):
    """Each half of the line is integrated numerically."""
    rng = random.Random(seed)
    a, b, c, d = (rng.randint(1, 3) for _ in range(4))
    body = rf"({c} x^3 - {d} x^2 + 1) \exp(-{a} x^2 + {b} x) \, dx"
    halves = rf"\int_{{-\infty}}^0 {body} + \int_0^\infty {body}"
    assert verdicts(rf"$\int_{{-\infty}}^\infty {body} = {halves}$")[0] in HOLDS


@pytest.mark.parametrize(
    "text",
    [
        r"$$\int \exp(x^2) dx = \sqrt{\pi}$$",
        r"$$\int x^4 N(x \mid 0, v) dx = v^2$$",
        r"Let $y = w + \epsilon$, $\epsilon \sim N(0, I)$ and $y \sim N(w, I)$. So $$E[y^T \epsilon] = 0$$",
    ],
)
def test_a_false_step_is_not_confirmed(text):
    assert verdicts(text)[-1] not in HOLDS


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE + r" Unlike the MLE, the unbiased estimate is $$\hat\sigma^2 = \frac1{n-1} \sum_i (x_i - \hat\mu)^2$$",
        REGRESSION + r" Take $w \sim N(0, 2 \tau^2 I)$. $$w_{MAP} = (X^T X + \frac{\sigma^2}{2 \tau^2} I)^{-1} X^T y$$",
        REGRESSION + r" The likelihood is $$p(y) = N(y \mid X w, \sigma^2 I)$$",
    ],
)
def test_another_model_or_estimate_is_no_slip(text):
    assert "refuted" not in verdicts(text)
