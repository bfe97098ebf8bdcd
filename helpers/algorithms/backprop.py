"""One step of back-propagation, as a handful of BLAS calls.

BLAS reads columns, so everything here is transposed: a layer's activations are (units, batch),
and its weights (outputs, inputs). These are views of the usual row-major arrays, not copies.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import get_blas_funcs


def sigmoid(z: np.ndarray) -> np.ndarray:
    """In place, as (1 + tanh(z / 2)) / 2: far faster than `expit`, and it cannot overflow."""
    z *= 0.5
    np.tanh(z, out=z)
    z *= 0.5
    z += 0.5
    return z


def squared_error(logits: np.ndarray, targets: np.ndarray) -> float:
    errors = sigmoid(logits.copy()) - targets
    return float(np.square(errors).sum()) / 2


def cross_entropy(logits: np.ndarray, targets: np.ndarray) -> float:
    softplus = np.maximum(logits, 0) + np.log(1 + np.exp(-np.abs(logits)))
    return float((softplus - targets * logits).sum())


class Activation(NamedTuple):
    apply: Callable[[np.ndarray], np.ndarray]  # overwrites its input
    slope: Callable[[np.ndarray], np.ndarray]  # in terms of the activation's output


class Loss(NamedTuple):
    total: Callable[[np.ndarray, np.ndarray], float]  # from the logits, summed over the rows
    delta: Callable[[np.ndarray, np.ndarray], np.ndarray]  # its gradient there, from the outputs


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, lambda a: a - a * a),
    "relu": Activation(lambda z: np.maximum(z, 0, out=z), np.sign),
    "tanh": Activation(lambda z: np.tanh(z, out=z), lambda a: 1 - a * a),
}
LOSSES = {
    "mse": Loss(squared_error, lambda o, y: (o - y) * (o - o * o)),
    "bce": Loss(cross_entropy, lambda o, y: o - y),
}
row_of_ones = lru_cache(np.ones)


class Layers:
    """Transposed views of a network's weights, which `descend` updates in place."""

    def __init__(self, coefs: list[np.ndarray], intercepts: list[np.ndarray], activation: str):
        self.weights = [W.T for W in coefs]
        self.biases = intercepts
        self.activation = ACTIVATIONS[activation]
        self.gemm, self.gemv = get_blas_funcs(("gemm", "gemv"), dtype=coefs[0].dtype)

    def forward(self, batch: np.ndarray) -> list[np.ndarray]:
        """The input, each hidden layer's activations, and the output layer's logits."""
        layers = [batch]
        for W, b in zip(self.weights, self.biases):
            z = self.gemm(1.0, W, layers[-1])
            z += b[:, None]
            layers.append(z if W is self.weights[-1] else self.activation.apply(z))
        return layers

    def descend(self, inputs: list[np.ndarray], delta: np.ndarray, rate: float) -> None:
        """Step down the mean gradient, given each layer's input and the logits' gradient."""
        step, ones = -rate / delta.shape[1], row_of_ones(delta.shape[1], delta.dtype)
        for depth in reversed(range(len(inputs))):
            W, b, a, here = self.weights[depth], self.biases[depth], inputs[depth], delta
            if depth:  # pass the gradient back while W is still the old W
                delta = self.gemm(1.0, W, here, trans_a=True)
                delta *= self.activation.slope(a)
            # W += step * here @ a.T in one call, so the gradient is never stored.
            self.gemm(step, here, a, 1.0, W, trans_b=True, overwrite_c=True)
            self.gemv(step, here, ones, 1.0, b, overwrite_y=True)
