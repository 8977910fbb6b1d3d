"""Times the step checker: `python tests/benchmarks/checker.py`."""

import random
import statistics
import time

import chalkwork

STEPS = [
    r"\frac{A}{B} + \frac{C}{B} = \frac{A + C}{B}",
    r"(A u - B v)^2 = A^2 u^2 - 2 \cdot A \cdot B u v + B^2 v^2",
    r"\log \frac{e^{A z}}{1 + e^{A z}} = -\log(1 + e^{-A z})",
    r"\sum_{i=1}^n (t_i - A)^2 = \sum_i t_i^2 - 2 \cdot A \sum_i t_i + A^2 n",
    r"\lVert M w - A y \rVert^2 = w^T M^T M w - 2 \cdot A y^T M w + A^2 y^T y",
    r"\nabla_w (\lVert M w - y \rVert^2 + A \lVert w \rVert^2) = 2 M^T (M w - y) + 2 \cdot A w",
    r"\frac{d}{dz} \sigma(A z) = A \sigma(A z) (1 - \sigma(A z))",
    r"\operatorname{tr}(A P Q^T) = A \operatorname{tr}(Q P^T)",
    r"\operatorname{Var}(A Y + B) = A^2 \operatorname{Var}(Y)",
]


def step(rng):
    """A true step with new numbers; one in ten has a slip."""
    text = rng.choice(STEPS).translate({ord(name): f"{{{rng.randint(2, 99)}}}" for name in "ABC"})
    return f"$${text.replace(' = ', ' = -', 1) if rng.random() < 0.1 else text}$$\n\n"


def seconds(text):
    start = time.process_time()
    chalkwork.check_text(text)
    return time.process_time() - start


if __name__ == "__main__":
    rng = random.Random(0)
    times = sorted(seconds(step(rng)) for _ in range(300))
    print(f"one step: median {1000 * statistics.median(times):.1f} ms, 95th percentile {1000 * times[285]:.0f} ms")
    for count in (500, 5000):
        total = seconds("".join(step(rng) for _ in range(count)))
        print(f"a file of {count} steps: {total:.1f} s, {1000 * total / count:.1f} ms a step")
