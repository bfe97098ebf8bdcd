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


def grow_tree(X: np.ndarray, y: np.ndarray) -> Node:
    labels, counts = np.unique(y, return_counts=True)
    majority = labels[counts.argmax()]
    medians = np.sort(X, axis=0)[(len(X) - 1) // 2]
    right = np.greater(X, medians)
    features = np.flatnonzero(right.any(axis=0))
    if len(labels) == 1 or len(features) == 0:
        return Node(majority)
    gains = np.array([mutual_information(y, right[:, j]) for j in features])
    j = features[gains >= gains.max() - 1e-12][0]
    children = tuple(grow_tree(X[side], y[side]) for side in (~right[:, j], right[:, j]))
    return Node(majority, j, medians[j], children)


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


def prune_greedily(root: Node, X: np.ndarray, y: np.ndarray) -> list[Node]:
    """Prune in place, and return the nodes that were cut, in order."""

    def merit(node: Node) -> tuple[int, int]:
        children, node.children = node.children, ()
        right_if_cut = n_right(root, X, y)
        node.children = children
        return right_if_cut, len(breadth_first(node))

    cuts = []
    while inner := [node for node in breadth_first(root) if node.children]:
        best = max(inner, key=merit)  # the first of equals, so the earlier node
        if merit(best)[0] < n_right(root, X, y):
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
