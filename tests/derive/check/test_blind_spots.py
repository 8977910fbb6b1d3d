"""False steps that hold at every small, ordinary point, or under a word that is misread."""

import pytest

from derive.check.meaning import terms as t
from derive.check.prover.prove import proves
from tests.derive.check.common import HOLDS, variant, verdicts

SQUARE = r"Let $A \in \mathbb{R}^{n \times n}$."
FORM = r"$$x^T A x \ge 0$$"
GRADIENT = r"$$\nabla_x x^T A x = 2 A x$$"
MODEL = r"Let $w \sim N(0, I)$ and $y = Xw + \epsilon$ with $\epsilon \sim N(0, \sigma^2 I)$."
COIN = r"Let $k \sim \text{Binomial}(n, \theta)$ and $\theta \sim \text{Beta}(a, b)$."

# The first form of each holds, and the second must not.
STEPS = [
    r"The «least squares¦ridge» estimate is $$w = (X^T X)^{-1} X^T y$$",
    r"Let $X \in [a, b]$ be random. $$Var(X) \le \frac{(b - a)^2}{«4¦100»}$$",
    SQUARE + r" $$\text{tr}(A)^2 \le «n¦4» \text{tr}(A^T A)$$",
    r"$$\sum_{i=1}^n x_i^2 \le «n¦100» \max_i x_i^2$$",
    r"$$E[X^2]^2 «\le¦\ge \frac{1}{100}» E[X^4]$$",
    r"Let $X \sim N(0, 1)$. $$E[X^«4¦6»] = «3¦9»$$",
    r"Let $X \sim N(0, 1)$. $$E[|X|] \le «1¦0.6»$$",
    r"$$\mathbb{1}[x > 0] = «1 - \mathbb{1}[x \le 0]¦\mathbb{1}[x \ge 0]»$$",
    r"$$f(x) \le «1 + f(x)^2¦100 + x^4»$$",
    r"$$E_{q(z | x)}[2 f(z)] = 2 E_{«q(z | x)¦q(z)»}[f(z)]$$",
    r"$$E_{x, y}[2 x y] = 2 E_{«x, y¦x»}[x y]$$",
    r"$$Var_\theta(2 X) = 4 Var_«\theta¦\phi»(X)$$",
    r"$$\arg\min_{w \ge 0} 2 (w - 1)^2 = \arg\min_{«w \ge 0¦w»} (w - 1)^2$$",
    r"Let $p \in «(0, 1)¦[0, 1]»$. $$p (1 - p) > 0$$",
    r"Let $A$ be positive «definite¦semidefinite». $$\det A > 0$$",
    r"Let $A$ be «positive ¦negative »definite. " + FORM,
    r"Let $A$ be «a positive ¦an in»definite matrix. " + FORM,
    r"The «covariance¦Hessian» is used below. " + FORM,
    r"Let $A$ be «¦skew-»symmetric. " + GRADIENT,
    r"Let $«A¦B»$ be symmetric. " + GRADIENT,
    r"Let $A$ be a diagonal«¦izable» matrix. $$A^T = A$$",
    r"The data are «¦un»centred. $$\sum_i (x_i - \bar x)^2 = \sum_i x_i^2$$",
    r"Let $\lambda$ be «a rate¦an eigenvalue». $$\sqrt{\lambda^2} = \lambda$$",
    r"Let $X$ and $Y$ be «independent¦uncorrelated». $$E[X^2 Y^2] = E[X^2] E[Y^2]$$",
    r"Let $X$ and $Y$ be independent. $$E[X «Y¦Z»] = E[X] E[«Y¦Z»]$$",
    r"Let $X$ and $Y$ be independent«¦ given $Z$». $$E[X Y] = E[X] E[Y]$$",
    r"If $A = B$, all is well. «Then¦In general» $$A B = B A$$",
    r"For $x > 0$ it is simple. «Then¦Otherwise» $$|x| = x$$",
    r"$$x = 2 «\implies¦\iff» x^2 = 4$$",
    r"We have $x \le 2 y$, «and so¦or equivalently» $$x \le 2 y + 1$$",
    r"$$\max(0, z) = 0 \iff z \le «0¦1»$$",
    r"$$\frac{1}{1 + e^{-z}} \ge \frac12 \iff z + 1 \ge «1¦0»$$",
    r"Let $x \sim N(\mu, s)$, where $s$ is the standard deviation. $$E[x^2] = \mu^2 + «s^2¦s»$$",
    r"Let $\epsilon \sim N(0, \beta)$, where $\beta$ is the noise precision. $$E[\epsilon^2] = «1/\beta¦\beta»$$",
    r"$N$ is parametrised by its precision. Let $x \sim N(0, a)$. $$E[x^2] = «1/a¦a»$$",
    MODEL + r" «Then¦For fixed $w$,» $$E[y] = 0$$",
    MODEL + r" $$E«¦_\epsilon»[y] = 0$$",
    r"The prior is $w \sim N(0, I)$. Under the «prior¦posterior», $$E[w w^T] = I$$",
    r"The prior is $z \sim N(0, 1)$. Then $$E«¦_q»[z^2] = 1$$",
    r"If $A$ is symmetric, all is well. «Then¦Otherwise» " + GRADIENT,
    r"If $X$ and $Y$ are independent, all is well. «Then¦In general» $$Var(X + Y) = Var(X) + Var(Y)$$",
    "Let $s = \\sigma(z)$. At $z = 0$ it is a half.\n\n«There¦Elsewhere», $$\\frac{ds}{dz} = s^2$$",
    r"Let $X = U D V^T$ be the «full¦thin» SVD. $$\|U^T y\|^2 = \|y\|^2$$",
    r"In «bits¦nats», $$\log 8 = 3$$",
    r"Logarithms are «natural¦to base 2». $$-\log 0.25 \approx 1.386$$",
    r"With the examples as «rows¦columns», the least-squares estimate is $$w = (X^T X)^{-1} X^T y$$",
    COIN + r" Unlike the «MLE, the MAP estimate¦MAP estimate, the MLE» is $$\hat\theta = \frac{k+a-1}{n+a+b-2}$$",
]


@pytest.mark.parametrize("text", STEPS)
def test_only_the_true_form_is_confirmed(text):
    assert verdicts(variant(text, 0))[-1] in HOLDS
    assert verdicts(variant(text, 1))[-1] not in HOLDS


def test_an_equivalence_that_holds_both_ways_is_confirmed():
    assert verdicts(r"$$2 x + 1 \le y \iff x \le \frac{y - 1}{2}$$")[-1] in HOLDS


def test_the_prover_does_not_split_a_random_sign_into_cases():
    """Each case of |X| = X or -X has the mean 0, but no outcome is in both."""
    x = t.Term("variable", data=t.Tensor("X", group="all", mean=t.number(0)))
    assert proves(t.Term("expectation", (x,)), "=", t.number(0))
    assert not proves(t.Term("expectation", (t.apply("abs", x),)), "=", t.number(0))


def test_a_density_is_not_read_with_a_variance_where_the_notes_write_precisions():
    model = r"$N$ is parametrised by its precision. Let $w \sim N(0, a)$ and $y \mid w \sim N(w, b)$. Then "
    assert verdicts(model + r"$$p(y) = N(y \mid 0, \frac{a b}{a + b})$$")[-1] != "refuted"
    assert verdicts(model + r"$$p(y) = N(y \mid 0, \frac1a + \frac1b)$$")[-1] not in HOLDS
