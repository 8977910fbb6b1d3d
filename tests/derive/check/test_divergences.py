"""Variational bounds, divergences and normalising constants."""

import pytest

from tests.derive.check.common import HOLDS, assert_pair, verdicts

FAMILY = r"Let $p(y; \eta) = b(y) \exp(\eta T(y) - a(\eta))$."
JOINT = (
    r"Let $\begin{bmatrix} v \\ u \end{bmatrix} \sim N(\begin{bmatrix} b \\ a \end{bmatrix},"
    r" \begin{bmatrix} B & C^T \\ C & A \end{bmatrix})$."
)
BLOCKS = r"The parts $x_a$ and $x_b$ are jointly Gaussian."

STEPS = [
    ("", r"\sum_z q(z) \log \frac{p(x, z)}{q(z)} = \log p(x) «-¦+» \sum_z q(z) \log \frac{q(z)}{p(z | x)}"),
    ("", r"\log p(x) = \int q(z) \log \frac{p(x, z)}{q(z)} dz «+¦-» KL(q(z) \| p(z | x))"),
    (r"Let $B = E_{q(z)}[\log p(x, z) - \log q(z)]$.", r"\log p(x) = B + KL(«q(z) \| p(z | x)¦p(z | x) \| q(z)»)"),
    ("", r"\log p(x) «\ge¦\le» E_{q(z)}[\log p(x, z) - \log q(z)]"),
    ("", r"D_{KL}(p \| q) = «-¦» \sum_x p(x) \log \frac{q(x)}{p(x)}"),
    ("With the entropy,", r"KL(p \| q) = H(p, q) «-¦+» H(p)"),
    ("", r"\text{KL}(N(\mu, \sigma^2) \| N(0, 1)) = \frac12 (\sigma^2 + \mu^2 - 1 «-¦+» \log \sigma^2)"),
    (FAMILY, r"E[T(y)] = «¦-» \frac{\partial a(\eta)}{\partial \eta}"),
    (FAMILY, r"Var(T(y)) = «¦2» \frac{\partial^2 a(\eta)}{\partial \eta^2}"),
    (r"Let $p(x) = \frac{1}{Z(w)} \exp(w g(x))$.", r"\frac{d}{dw} \log Z(w) = «¦-» E[g(x)]"),
    (r"Let $X \sim N(0, 1)$.", r"E[e^{t X}] = e^{«¦-»t^2 / 2}"),
    (r"Let $X \sim U(0, b)$.", r"E[X^3] = \frac{b^3}{«4¦3»}"),
    (r"Let $K \sim \text{Poisson}(r)$.", r"E[2^K] = e^{«¦-»r}"),
    ("", r"E[(\frac{d}{dw} \log p(x | w))^2] = «-¦» E[\frac{d^2}{dw^2} \log p(x | w)]"),
    (JOINT, r"E[u | v] = a «+¦-» C B^{-1} (v - b)"),
    (BLOCKS, r"\Sigma_{a|b} = \Sigma_{aa} «-¦+» \Sigma_{ab} \Sigma_{bb}^{-1} \Sigma_{ba}"),
    (BLOCKS, r"\mu_{a|b} = \mu_a «-¦+» \Lambda_{aa}^{-1} \Lambda_{ab} (x_b - \mu_b)"),
]


@pytest.mark.parametrize(("setting", "step"), STEPS, ids=[step for _, step in STEPS])
def test_a_true_step_holds_and_its_slip_is_refuted(setting, step):
    assert_pair(f"{setting}\n$${step}$$")


@pytest.mark.parametrize(
    "text",
    [
        r"$$\sum_z q(z) \log p(x) = q(z) \log p(x)$$",
        r"$$\sum_z q(x | z) \log p(x) = \log p(x)$$",
        r"$$KL(p \| q) = KL(q \| p)$$",
    ],
)
def test_a_false_step_is_not_confirmed(text):
    assert verdicts(text)[-1] not in HOLDS
