"""The median-split tree and its pruning, on dense arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Node:
    label: Any
    feature: int = 0
    threshold: float = np.inf
    children: tuple["Node", ...] = ()


def entropy(y: np.ndarray) -> float:
    p = np.unique(y, return_counts=True)[1] / len(y)
    return -np.sum(p * np.log(p))


def mutual_information(y: np.ndarray, right: np.ndarray) -> float:
    return entropy(y) - sum(side.mean() * entropy(y[side]) for side in (~right, right))


def choose_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float] | None:
    medians = np.sort(X, axis=0)[(len(X) - 1) // 2]
    right = np.greater(X, medians)
    features = np.flatnonzero(right.any(axis=0) & ~right.all(axis=0))
    if len(features) == 0:
        return None
    gains = np.array([mutual_information(y, right[:, j]) for j in features])
    j = features[gains >= gains.max() - 1e-12][0]
    return j, medians[j]


def grow_tree(X: np.ndarray, y: np.ndarray) -> Node:
    labels, counts = np.unique(y, return_counts=True)
    majority = labels[counts.argmax()]
    if len(labels) == 1 or (split := choose_split(X, y)) is None:
        return Node(majority)
    j, median = split
    right = np.greater(X[:, j], median)
    return Node(majority, j, median, tuple(grow_tree(X[side], y[side]) for side in (~right, right)))


def classify(node: Node, x: np.ndarray) -> Any:
    while node.children:
        node = node.children[int(x[node.feature] > node.threshold)]
    return node.label


def breadth_first(root: Node) -> list[Node]:
    nodes = [root]
    for node in nodes:
        nodes.extend(node.children)
    return nodes


def n_right(root: Node, X: np.ndarray, y: np.ndarray) -> int:
    return sum(classify(root, x) == label for x, label in zip(X, y))


def cut_gain(root: Node, node: Node, X: np.ndarray, y: np.ndarray) -> int:
    children, node.children = node.children, ()
    right_if_cut = n_right(root, X, y)
    node.children = children
    return right_if_cut - n_right(root, X, y)


def prune_greedily(root: Node, X: np.ndarray, y: np.ndarray) -> list[Node]:
    """Prune in place, and return the nodes that were cut, in order."""
    cuts = []
    while inner := [node for node in breadth_first(root) if node.children]:
        # Of equals, max takes the first, and so the earlier node.
        best = max(inner, key=lambda node: (cut_gain(root, node, X, y), len(breadth_first(node))))
        if cut_gain(root, best, X, y) < 0:
            break
        best.children = ()
        cuts.append(best)
    return cuts


def prune_optimally(node: Node, X: np.ndarray, y: np.ndarray) -> None:
    right = X[:, node.feature] > node.threshold
    for child, side in zip(node.children, (~right, right)):
        prune_optimally(child, X[side], y[side])
    if np.sum(y == node.label) >= n_right(node, X, y):
        node.children = ()
