"""Back-propagation. A layer is a pair (W, b); X and Y hold one example per row."""

import numpy as np
from scipy.special import expit as sigmoid

Layers = list[tuple[np.ndarray, np.ndarray]]
G = {"sigmoid": sigmoid, "relu": lambda z: np.maximum(z, 0), "tanh": np.tanh}
SLOPE = {"sigmoid": lambda a: a * (1 - a), "relu": lambda a: a > 0, "tanh": lambda a: 1 - a**2}


def forward(layers: Layers, X: np.ndarray, activation: str) -> list[np.ndarray]:
    A = [X]
    for W, b in layers[:-1]:
        A.append(G[activation](A[-1] @ W + b))
    W, b = layers[-1]
    return [*A, sigmoid(A[-1] @ W + b)]


def cost(layers: Layers, X: np.ndarray, Y: np.ndarray, activation: str, loss: str) -> float:
    out = forward(layers, X, activation)[-1]
    if loss == "mse":
        return np.sum((Y - out) ** 2) / (2 * len(X))
    return -np.sum(Y * np.log(out) + (1 - Y) * np.log(1 - out)) / len(X)


def gradients(layers: Layers, X: np.ndarray, Y: np.ndarray, activation: str, loss: str) -> Layers:
    *A, out = forward(layers, X, activation)
    delta = (out - Y) / len(X)
    if loss == "mse":
        delta = delta * out * (1 - out)
    result = []
    for (W, _), a in zip(layers[::-1], A[::-1]):
        result.append((a.T @ delta, delta.sum(axis=0)))
        delta = (delta @ W.T) * SLOPE[activation](a)
    return result[::-1]


def sgd_epoch(
    layers: Layers, X: np.ndarray, Y: np.ndarray, activation: str, loss: str, rate: float, M: int
) -> Layers:
    for start in range(0, len(X), M):
        slopes = gradients(layers, X[start : start + M], Y[start : start + M], activation, loss)
        layers = [(W - rate * dW, b - rate * db) for (W, b), (dW, db) in zip(layers, slopes)]
    return layers
