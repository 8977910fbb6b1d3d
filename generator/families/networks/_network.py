"""A fully connected network: drawing one, reading one, and its forward pass."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from derive.formulas import neurons as f
from derive.models.numerics import floats
from derive.numbers import Array, array
from generator.family import Ask
from generator.figure import Node, Tree
from generator.inputs import Own, need
from generator.sampling import Stream, require

MOST_LAYERS, MOST_UNITS, LARGEST_SCORE = 6, 20, 300


@dataclass(frozen=True)
class Network:
    x: Array
    weights: tuple[Array, ...]  # a row for each unit
    biases: tuple[Array, ...]
    kinds: tuple[str, ...]

    def modelled(self) -> list[Array]:
        return [floats(np.column_stack(layer)) for layer in zip(self.weights, self.biases, strict=True)]


def activated(kind: str, z: Array) -> Array:
    need(
        kind not in ("sigmoid", "tanh") or max(abs(z)) <= LARGEST_SCORE,
        f"a {kind} unit's input is over {LARGEST_SCORE} in size",
    )
    return array([f.activate(kind, entry) for entry in z])


def forward(net: Network, ask: Ask) -> tuple[list[Array], list[Array]]:
    """Each layer's scores, and the activations from the input on."""
    scores, values = [], [net.x]
    for W, b, kind in zip(net.weights, net.biases, net.kinds, strict=True):
        scores.append(ask.step(W @ values[-1] + b))
        values.append(ask.step(activated(kind, scores[-1])))
    return scores, values


def draw_network(rng: Stream, sizes: tuple[int, ...], kinds: tuple[str, ...]) -> Network:
    """Every ReLU layer has an active unit and an inactive one, and none at the kink."""
    x = a = array(rng.integers(-2, 3, sizes[0], nonzero=True))
    weights, biases = [], []
    for size, kind in zip(sizes[1:], kinds, strict=True):
        weights.append(array([rng.integers(-3, 3, len(a), nonzero=True) for _ in range(size)]))
        biases.append(array(rng.integers(-2, 2, size, nonzero=True)))
        z = weights[-1] @ a + biases[-1]
        require(all(z) and max(abs(z)) <= (3 if kind == "sigmoid" else 12) and (kind != "relu" or min(z) < 0 < max(z)))
        a = activated(kind, z)
    return Network(x, tuple(weights), tuple(biases), kinds)


def diagram(net: Network) -> Tree | None:
    """A small network with one hidden layer, unfolded from its output."""
    if [len(b) for b in net.biases[1:]] != [1] or net.weights[0].size > 6:
        return None

    def sign(x: Fraction) -> str:
        return str(x).replace("-", "−")

    def unit(k: int, i: int) -> Node:
        if k < 0:
            return Node(f"input {i + 1}")
        edges = tuple((sign(weight), unit(k - 1, j)) for j, weight in enumerate(net.weights[k][i]))
        return Node(f"{f'hidden {i + 1}' if k == 0 else 'output'}\nbias {sign(net.biases[k][i])}", edges)

    return Tree("The network, unfolded from its output, with each weight on its edge", unit(1, 0))


SETTINGS = {
    "x": "the input",
    **{f"W{k}": f"the weights of layer {k}, a row for each unit" for k in range(1, MOST_LAYERS + 1)},
    **{f"b{k}": f"the biases of layer {k} (default 0)" for k in range(1, MOST_LAYERS + 1)},
    "activation": "of the hidden layers: relu (the default), sigmoid, tanh, linear or step; or a list, one for each",
    "output": "the last layer's activation, from the same list (default linear)",
}


def read_network(own: Own) -> Network:
    x, weights, biases = own.vector("x"), list[Array](), []
    depth = max(k for k in range(1, MOST_LAYERS + 1) if k == 1 or own.has(f"W{k}") or own.has(f"b{k}"))
    for k in range(1, depth + 1):
        W, width = own.matrix(f"W{k}"), len(weights[-1] if weights else x)
        need(W.shape[1] == width, f"each row of W{k} needs {width} entries, one for each of the layer's inputs")
        need(max(W.shape) <= MOST_UNITS, f"a layer may have {MOST_UNITS} units at most")
        weights.append(W)
        biases.append(own.vector(f"b{k}", ",".join("0" * len(W)), len(W)))
    hidden, names = own.words("activation", "relu"), ("linear", "relu", "sigmoid", "tanh", "step")
    need(len(hidden) in (1, depth - 1), "activation needs one name, or one for each hidden layer")
    last = own.choice("output", names, hidden[0] if depth == 1 and own.has("activation") else "linear")
    kinds = [Own({"activation": name}).choice("activation", names) for name in (hidden * depth)[: depth - 1]]
    return Network(x, tuple(weights), tuple(biases), (*kinds, last))
