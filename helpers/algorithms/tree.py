"""The median-split tree as a scikit-learn classifier, and its accuracy as it grows."""

from numbers import Integral
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_scalar, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from helpers.algorithms.checks import FLOATS, LabelledSets, Matrix, rows_to_predict
from helpers.algorithms.growing import cross_count, grow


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
        X, y = validate_data(self, X, y, accept_sparse=["csr", "csc"], dtype=FLOATS)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.nodes_ = grow(X, labels, len(self.classes_), self.max_depth)
        return self

    @property
    def n_nodes_(self) -> int:
        return len(self.nodes_)

    def apply(self, X: Matrix) -> np.ndarray:
        """The leaf that each row reaches."""
        X = rows_to_predict(self, X, sparse=True)
        return self.nodes_.leaves_of(X)

    def predict(self, X: Matrix) -> np.ndarray:
        leaves = self.apply(X)
        return self.classes_[self.nodes_.majority[leaves]]

    def predict_proba(self, X: Matrix) -> np.ndarray:
        leaves = self.apply(X)
        counts = self.nodes_.counts[leaves]
        return counts / counts.sum(axis=1, keepdims=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def right_as_leaf(tree: MedianTreeClassifier, X: Matrix, y: np.ndarray) -> np.ndarray:
    """For every node, how many of the rows that reach it would be right if it were a leaf."""
    check_consistent_length(X, y)
    leaves, nodes = tree.apply(X), tree.nodes_
    labels = pd.Index(tree.classes_).get_indexer(column_or_1d(y))
    known = labels >= 0  # a class that training never saw is wrong everywhere
    if not known.any():
        raise ValueError(f"None of these labels is one of the tree's classes, {tree.classes_}.")
    at_leaves = cross_count(leaves[known], labels[known], nodes.counts.shape)
    return nodes.sum_up(at_leaves)[np.arange(len(nodes)), nodes.majority]


def growth_curve(tree: MedianTreeClassifier, eval_sets: LabelledSets) -> pd.DataFrame:
    """Each set's accuracy after every split, breadth first, indexed by the number of nodes."""
    curves = {}
    for name, (X, y) in eval_sets.items():
        right = right_as_leaf(tree, X, y)
        gains = right[1::2] + right[2::2] - right[tree.nodes_.inner]
        curves[name] = np.concatenate([right[:1], gains]).cumsum() / len(y)
    return pd.DataFrame(curves, index=pd.RangeIndex(1, tree.n_nodes_ + 1, 2, name="nodes"))
