"""The median-split tree as a scikit-learn classifier, and its accuracy as it grows."""

from copy import copy
from numbers import Integral
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_scalar

from helpers.algorithms.checks import (
    LabelledSets,
    Matrix,
    class_numbers,
    rows_to_classify,
    rows_to_predict,
)
from helpers.algorithms.growing import grow


class MedianTreeClassifier(ClassifierMixin, BaseEstimator):
    """Each feature offers one split, at its lower median; the most informative one wins.

    A node is a leaf when it is pure, has no split with two sides, or lies at `max_depth`.
    Sparse input stays sparse, and an absent value is 0. `nodes_` holds the fitted tree.
    """

    def __init__(self, max_depth: int | None = None) -> None:
        self.max_depth = max_depth

    def fit(self, X: Matrix, y: np.ndarray) -> Self:
        if self.max_depth is not None:
            check_scalar(self.max_depth, "max_depth", Integral, min_val=0)
        X, y = rows_to_classify(self, X, y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.nodes_ = grow(X, labels, len(self.classes_), self.max_depth)
        return self

    @property
    def n_nodes_(self) -> int:
        return len(self.nodes_)

    def cut(self, nodes: np.ndarray) -> Self:
        """A new classifier in which the given nodes are leaves."""
        smaller = copy(self)
        smaller.nodes_ = self.nodes_.cut(nodes)
        return smaller

    def at_size(self, n_nodes: int) -> Self:
        """The tree as it stood when it had grown, breadth first, to this many nodes."""
        n_splits = (n_nodes - 1) // 2
        return self.cut(self.nodes_.inner[n_splits:])

    def apply(self, X: Matrix) -> np.ndarray:
        """The leaf that each row reaches."""
        X = rows_to_predict(self, X, sparse=True)
        return self.nodes_.leaves_of(X)

    def predict(self, X: Matrix) -> np.ndarray:
        leaves = self.apply(X)
        return self.classes_[self.nodes_.majority[leaves]]

    def predict_proba(self, X: Matrix) -> np.ndarray:
        leaves = self.apply(X)
        counts = self.nodes_.tally[leaves].toarray()
        return counts / counts.sum(axis=1, keepdims=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def right_as_leaf(tree: MedianTreeClassifier, X: Matrix, y: np.ndarray) -> np.ndarray:
    """For every node, how many of the rows that reach it would be right if it were a leaf."""
    check_consistent_length(X, y)
    at, labels, nodes = tree.apply(X), class_numbers(tree.classes_, y), tree.nodes_
    right = np.zeros(len(nodes), int)
    while len(at):  # each row climbs from its leaf to the root
        np.add.at(right, at[nodes.majority[at] == labels], 1)
        at, labels = nodes.parent[at[at > 0]], labels[at > 0]
    return right


def growth_curve(tree: MedianTreeClassifier, eval_sets: LabelledSets) -> pd.DataFrame:
    """Each set's accuracy after every split, breadth first, indexed by the number of nodes."""
    curves = {}
    for name, (X, y) in eval_sets.items():
        right = right_as_leaf(tree, X, y)
        gains = right[1::2] + right[2::2] - right[tree.nodes_.inner]
        curves[name] = np.concatenate([right[:1], gains]).cumsum() / len(y)
    return pd.DataFrame(curves, index=pd.RangeIndex(1, tree.n_nodes_ + 1, 2, name="nodes"))
