"""A network in floating point, differentiated by a complex step and not by the chain rule."""

import numpy as np

from derive.models.numerics import Data, floats

STEP = 1e-30


def forward(x: Data, layers: Data, kinds: Data) -> list[Data]:
    """The activations of each layer. A layer is its weights, with the biases as a last column."""
    values = [floats(x)]
    for layer, kind in zip(layers, kinds, strict=True):
        z = layer @ np.append(values[-1], 1)
        options = {"relu": z * (z.real > 1e-12), "step": 1.0 * (z.real > -1e-12), "linear": z, "tanh": np.tanh(z)}
        values.append((1 + np.tanh(z / 2)) / 2 if kind == "sigmoid" else options[kind])
    return values[1:]


def loss(output: Data, target: Data, kind: str) -> Data:
    if kind == "output":
        return output.sum()
    y = floats(target)
    if kind == "cross-entropy":
        return -np.log(output**y * (1 - output) ** (1 - y)).sum()
    return ((output - y) ** 2).sum() / (2 if kind == "half-squared" else 1)


def gradient(x: Data, layers: Data, kinds: Data, target: Data, kind: str, k: int) -> Data:
    """The derivative of the loss by each weight and bias of layer k."""
    result = np.zeros(layers[k].shape)
    for place in np.ndindex(result.shape):
        nudged = [layer.astype(complex) for layer in layers]
        nudged[k][place] += STEP * 1j
        result[place] = loss(forward(x, nudged, kinds)[-1], target, kind).imag / STEP
    return result


def perceptron(points: Data, labels: Data, start: Data, rate: Data, passes: int, on_zero: bool) -> list[Data]:
    """The weights after each update, in dual form: they are rebuilt from how often each point has been wrong."""
    X, y, w = floats(points), floats(labels), floats(start)
    counts, history = np.zeros(len(y)), []
    for i in list(range(len(y))) * passes:
        score = round(float(X[i] @ w), 9)
        if (score >= 0) != (y[i] > 0) or (on_zero and score == 0):
            counts[i] += 1
            w = floats(start) + float(rate) * (counts * y) @ X
            history.append(w)
    return history
