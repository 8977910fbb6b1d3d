"""What authors write loosely and on purpose, beside the slips that look much like it."""

import pytest

from .common import HOLDS, assert_pair, verdicts

LATER = "\n\n# Later\n\n"

PAIRS = {
    "a short sum": r"Let $u_1 = 2a$, $u_2 = b$, $u_3 = a$. Then $\sum_{i=1}^3 u_i = «3¦2»a + b$.",
    "an index in brackets": r"$\sum_{m=1}^3 u[m] = u[1] + u[2] «+¦-» u[3]$",
    "a primed index": r"Let $h = \sum_{c^{\prime}=1}^C e^{b_{c^{\prime}}}$. Then $\frac{\partial h}{\partial b_j} = «¦2»e^{b_j}$.",
    "a ring and an empty script": r"$(\mathring{u}_p^{\,} + 1)^2 = \mathring{u}_p^2 + «2¦»\mathring{u}_p + 1$",
    "an entity": r"$(u&#95;1 + 1)^2 = u&#95;1^2 + «2¦» u&#95;1 + 1$",
    "a typed number": r"$(u + 1)^2 = 1 + u^2 + «2¦» u\ (2.7)$",
    "delta for partial": r"$\frac{\delta}{\delta u} u^3 = «3¦2» u^2$",
    "a deviation": r"Let $U_i$ be independent, with variance $\sigma^2$. Then $\text{SD}(\sum_{i=1}^n U_i) = «\sqrt n¦n» \sigma$.",
    "the largest eigenvalue": r"Let $M$ be a symmetric matrix. For any $v$, $v^T M v «\le¦\ge» \lambda_{\max}(M) v^T v$.",
    "a matrix K": r"Let $K$ be an $n \times n$ matrix. For any $v$, $v^T K v = \sum_i \sum_j v_i K_{ij} v_«j¦i»$.",
    "made of its like": r"Let $\mathbf{z} = \mathbf{z}_0 + r \mathbf{w}$. Then $\mathbf{w}^T \mathbf{z} = \mathbf{w}^T \mathbf{z}_0 «+¦-» r \|\mathbf{w}\|^2$.",
    "powers of the data": r"Let $b_i = \sum_n (x_n)^i t_n$. Then $\sum_n x_n^i (t_n + 1) = b_i «+¦-» \sum_n x_n^i$.",
    "moments given X": r"Let $b = (X^T X)^{-1} X^T y$ and $Var(y | X) = \sigma^2 I$. Then $Var(b | X) = \sigma^2 (X^T X)«^{-1}¦»$.",
    "a fan-out": r"Let $s_1 = a z$ and $s_2 = b z$. Then $\frac{dC}{dz} = a \frac{dC}{ds_1} + «b¦a» \frac{dC}{ds_2}$.",
    "a rounded value": r"Let $P = 0.2$, $R = 0.9$ and $F = \frac{2 P R}{P + R}$. Now $F \approx «0.327¦0.164»$.",
    "a lost factor": r"Let $L(S, w) = \frac1P \sum_p L_p(w)$ be the average loss on the set $S$. $$\frac{\partial L(S, w)}{\partial w} = «\frac1P¦» \sum_p \frac{\partial L_p(w)}{\partial w}$$",
    "named densities": r"""Let $\pi_k = P(Y = k)$, $f_k(x) = P(X = x | Y = k)$ and $p_k(x) = P(Y = k | X = x)$.
        Then $p_k(x) = \frac{\pi_k f_k(x)}{\sum_l «\pi_l¦» f_l(x)}$.""",
    "a Gaussian posterior": r"""Let $p(w) = \mathcal{N}(w | 0, 1)$ and $p(t | w) = \mathcal{N}(t | w, 1)$.
        Then $p(w | t) = \mathcal{N}(w | \frac{t}{2}, «\frac12¦2»)$.""",
    "an infinite limit": r"As the error falls, by the above: $$\lim_{t \to 0^+} \ln \frac{1 - t}{t} = «¦-»\infty$$",
    "a result after a clause": r"We have $n b - a = 0$. With $c = \frac{a}{n}$, the answer is $$b = «¦-»c$$",
    "a result after a range": r"We have $n q = y$ with $n > 0$, which gives the estimate $$q = \frac{«y¦2y»}{n}$$",
    "an amount as text": r"$\text{12,500} - \text{2,000} = \fbox{«10500¦11500»}$",
    "an outer product in braces": r"If $a$ is a non-random vector and $z$ is a random vector, $$E[a^T {zz}^T a] = «¦2» a^T E[{zz}^T] a$$",
    "a sum sign in braces": r"${\sum_{j=1}^n} 2 u_j = «2¦3» {\sum_j} u_j$",
    "two marks of a transpose": r"Let $\mathbf{X}$ be $n \times p$. $(\mathbf{X'} \mathbf{X})^T = «¦2»\mathbf{X}^T \mathbf{X}$",
    "entries from 0": r"With $w \in \mathbb{R}^n$, $$\|w\|^2 = «¦2»\sum_{j=0}^{n-1} w_j^2$$",
    "digits of a value": r"$\alpha = \frac12 \ln 6$. $$\alpha \approx «0.896¦1.792»$$",
    "a matrix that cancels": r"Let $M = X (X^T X)^{-1} X^T$ and $y = X b + M u$. Then $y^T M M y = «¦2» y^T M y$.",
    "a fit after a model": r"""Let $y = Xw + \epsilon$. Then $$\arg\min_w \frac{\|y - Xw\|^2}{\sigma^2} + \|w\|^2
        = \arg\min_w \|y - Xw\|^2 + \sigma«^2¦» \|w\|^2$$""",
    "a residual of an exact model": r"Let $y = Xw$. $$\|y - Xw\|^2 = y^T y - 2 y^T X w «+¦-» w^T X^T X w$$",
    "the noise of a model": r"Let $y = Xw + \epsilon$. Then $\|y - Xw\|^2 = «¦2» \epsilon^T \epsilon$.",
    "the chance of an error": r"$$R = \mathbb{E}[\mathbb{1}_{y \ne k}] = «1 - ¦»P(y = k)$$",
    "a vector after a scalar": r"""First, $x^* = -\frac{q}{p}$. Now $P \mathbf{x} + \mathbf{q} = 0$, which gives
        $$\mathbf{x}^* = «-¦»P^{-1} \mathbf{q}$$""",
    "a range of the variable": r"As a function of $0 < q < 1$, $q^x (1 - q)^{1 - x} (1 - q)^b \propto q^x (1 - q)^{b - x «+ 1¦»}$.",
}


@pytest.mark.parametrize("text", PAIRS.values(), ids=PAIRS)
def test_the_true_step_holds_and_the_slip_alone_is_refuted(text):
    assert_pair(text)


@pytest.mark.parametrize(
    "text",
    [
        r"For an error $e > 0$ the loss grows." + LATER + r"$e^{1.5} = 4.482$",
        r"$\text{score}(\text{cat}) = 0.3$" "\n\n" r"$$\log \text{score}(\text{dog}) = \log 0.5 + \log 0.4$$",
        r"Let $\phi(x_2) = (1, 4)^T$. Then $\phi(x_2) - \phi(x_1) = (0, 4)^T$.",
        r"In the network, $P(a, b, c) = P(a) P(b | a) P(c | a)$.",
        r"Let $\mathbf{X} \in \mathbb{R}^{n \times d}$, $\mathbf{w} \in \mathbb{R}^d$, $\hat y = w_1 x_1 + \dots + w_d x_d + b$. So $\hat{\mathbf{y}} = \mathbf{X} \mathbf{w} + b$.",
        r"The shapes are $(32, 784) * (784, 10) = (32, 10)$, and $(m \times 1) = (m \times 1) \odot (m \times 1)$.",
        r"That is $1024 \cdot 4096 \approx 4$ million weights.",
        r"$\sum_i \frac{\partial}{\partial q} (y \log q + \log(1 - q)) = \sum_i \frac{y}{q} - \frac{1}{1 - q}$",
        r"Let $D_2(i) = e^{-y_i}$. Then $D_2(1) = D_2(4)$.",
        r"$\lambda = E[Y] = \operatorname{Var}(Y)$",
        r"$\mathbf{u}^T \mathbf{v} = \|\mathbf{u}\| \|\mathbf{v}\| \cos \langle \mathbf{u}, \mathbf{v} \rangle$",
        r"Let $f$ be a convex function." "\n\n" r"$$g = f(c x) = |c| f(x)$$",
        r"$\frac{d}{de} \frac12 e^2 = e$",
        r"Take $\|x\| = \sum_i |x_i|$. Then $f(c x) = \|c x\| = \sum_i |c x_i|$.",
        r"Take dual numbers." + LATER + r"$z = (a + \epsilon)^2 = a^2 + 2 a \epsilon$",
        r"The hat matrix is a projection." + LATER + r"$s = e^T H^T H e = e^T H e$",
        r"$s = (x - \mu)^T \Sigma_k^{-1} (x - \mu) = (x - \mu)^T \Sigma^{-1} (x - \mu)$",
        r"$E[(\frac{\partial}{\partial t} \log L(t | x))^2] = -E[\frac{\partial^2}{\partial t^2} \log L(t | x)]$",
        r"Let $\sigma(z) = \max(0, z)$." + LATER + r"$\sigma(1.0 \times 2.0 - 1.0) = 0.731$",
        r"Let $b = 1$, $u = 4$ and $J = (u - 3)^2$. Then $\nabla_b J = 2$.",
        r"Let $w^T x + b = A$ on one side. On the other, $w^T x + b = -A$.",
        r"This holds for all $i.$ The base case $i = 0$ is plain.",
        r"Scatter: $S = \sum_i x_i x_i^T = X X^T$",
        r"$S = [X^T, c I] [X^T, c I]^T = X^T X + c^2 I$",
        r"$$\begin{aligned} (A^T A)^{-1} &= (A^T A)^{-1} A^T I \quad A (A^T A)^{-1} \end{aligned}$$",
        r"Let $|G| \le |H|$ and $\epsilon > 0$. So $|G| (1 - \epsilon)^N \le |H| (1 - \epsilon)^N$.",
        r"$\sqrt{2,000,000,000} = 44,721$",
        r"The slope can be computed as $$\frac{d}{dz} g(z) = g(z) (1 - g(z))$$",
        r"$s(u_i) = \frac{e^{u_i}}{\sum_j e^{u_j}}$ $$\frac{\partial s(a_i)}{\partial a_i} = s(a_i) (1 - s(a_i))$$",
        r"We have $U^T U = V^T V = I$.",
        r"At the minimum, $P(y = 1 | x) e^{-f(x)} = P(y = -1 | x) e^{f(x)}$.",
        r"Here $R = 0.5$. In other data, $R^2 = (-0.9)^2$.",
        r"Let $\mathbf{a} \in \mathbb{R}^n$, $K \in \mathbb{R}^{n \times n}$ and $E(\mathbf{a}) = \mathbf{a}^T K \mathbf{a}$.",
        r"$$L = \sum_i (y_i - w^T x_i)^2$$ Then instead of $x_i$ use $\phi(x_i)$. $$L = \sum_i (y_i - w^T \phi(x_i))^2$$",
    ],
)
def test_correct_notes_raise_no_alarm(text):
    assert "refuted" not in verdicts(text)


@pytest.mark.parametrize(
    "text",
    [
        r"$\int_{R_1} f(x) dx = \int_{R_2} f(x) dx$",
        r"Let $K = K_1 - K_2$, where $K_1$ is an $n \times n$ matrix. Then $z^T K z \ge 0$.",
        r"$P(HH) = P(H)$",
        r"Let $y = Xw + \epsilon$ and $J(w) = \|y - Xw\|^2 + \|w\|^2$. $$\nabla_w J = 2 w$$",
        r"With $w \in \mathbb{R}^n$, $\sum_{j=0}^{n-1} w_j = \sum_{j=1}^n w_j$.",
        r"With $w \in \mathbb{R}^n$, $\sum_{j=0}^{n-1} j w_j = \sum_j j w_j$.",
        r"Let $w_i(t) = \sum_j W_{ij} w_j(0)$. Then $w_i(t + 1) + 1 = \sum_j w_j(t) + 1$.",
        r"$\nabla_x (f + g) = \nabla_x g$",
        r"We set $u^T v = 0$." "\n\nOne.\n\nTwo.\n\n" r"$(u + v)^T (u + v) = u^T u - 2 u^T v + v^T v$",
        r"Let $\beta = (X^T X)^{-1} X^T y$. $$\nabla_\beta (\|X\beta - y\|^2 + \|\beta\|^2) = 2 X (X\beta - y) + 2\beta$$",
        r"Let $x_n = 1$. Then $x_{n+1} - 1 = 0$.",
    ],
)
def test_a_step_is_not_confirmed_by_passing_over_a_part_of_it(text):
    assert verdicts(text)[-1] not in HOLDS


def test_a_stated_factorisation_bears_on_the_next_step():
    model = r"In the network, $P(a, b, c) = P(a) P(b | a) P(c | a)$. "
    assert verdicts(model + r"So $P(b, c | a) = P(b | a) P(c | a)$.")[-1] in HOLDS
    assert verdicts(model + r"So $P(b, c) = P(b) P(c)$.")[-1] not in HOLDS


def test_an_indicator_of_two_conditions_is_their_product():
    both = r"$\sum_n \mathbb{I}\{y_n = 1 \wedge z_n = 1\} = \sum_n \mathbb{I}\{y_n = 1\}"
    assert verdicts(both + r" \mathbb{I}\{z_n = 1\}$")[-1] in HOLDS
    assert verdicts(both + "$")[-1] not in HOLDS


def test_the_mean_of_an_indicator_is_a_stated_probability():
    assert verdicts(r"Let $P(u = v) = q$. Then $2 \mathbb{E}[\mathbb{1}_{u = v}] = 2 q$.")[-1] in HOLDS


def test_a_where_clause_may_give_a_function_two_names():
    step = r"$$\frac{d}{dz} g(z) = g(z) (1 - g(z))$$ where $s(z) = g(z) = \frac{1}{1 + e^{-z}}$"
    assert verdicts(step)[0] in HOLDS
    assert verdicts(step.replace("1 - g", "1 + g"))[0] == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"This means that $f$ is linear: $$f(a x + b y) = a f(x) + b f(y)$$",
        r"Let $Entropy = -\sum_i p_i \log p_i$. So $$Gain = Entropy(Parent) - Entropy(Children)$$",
        r"The mean is $E[X] = \lambda$." "\n\n" r"Population variance: $Var(X) = \lambda$",
        r"For two fair dice, we have $$P(F = i, S = j) = P(F = i) P(S = j) = \frac16 P(S = j)$$",
        r"Let $S_t = S_{t-1} + k_t$ and $y_t = q_t S_t$. Expanding it gives $$y_t = \sum_{i=1}^t k_i q_t$$",
        r"Note that $r_{1k} + r_{2k} = r_k$ and $q_{1k} + q_{2k} = q_k$.",
        r"For $p = 1$, we have $l = 0.1$, and for $p = 2$, we have $l = 0.1^{1/2}$.",
        r"The ridge estimate is $$w = (X^T X + n \lambda I)^{-1} X^T y$$",
        r"$S = 1$ for $K = 2$, else $S = K$",
        r"Start from $$\theta^0 = 0$$",
        r"$$\langle a, a - b \rangle - \frac{a^2}{2} = \frac{a^2}{2} - a b$$",
        r"$$-\frac{9}{17} \log_2 \frac{9}{17} - \frac{8}{17} \log_2 \frac{8}{17} = 0.9975025463691153$$",
        r"$$(X X^T) w = X y \implies w = (X X^T)^+ X y$$",
        r"( ) $P(y = 1 | x) = \sigma(2 - 3 x)$" "\n" r"( ) $P(y = 1 | x) = \sigma(2 + 3 x)$",
    ],
)
def test_what_words_or_a_case_explain_is_not_refuted(text):
    assert "refuted" not in verdicts(text)
