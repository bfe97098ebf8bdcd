"""The rows of a forest's sets, laid out so that scikit-learn's trees do the least work."""

import math
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_X_y
from sklearn.utils.multiclass import check_classification_targets

from helpers.algorithms.checks import LabelledSets, Matrix, check_exact, class_numbers
from helpers.algorithms.twins import twin_groups

MAX_DENSE_CELLS = 2**28  # 1 GB of float32
MOSTLY_EMPTY = 4  # columns for each one in use


class Pool(NamedTuple):
    """The distinct rows of all the sets. Twins go through a tree once, and train as one weight."""

    X: sparse.csr_matrix
    train: np.ndarray  # for each training row, its row of X
    labels: np.ndarray  # and its class, from 0
    scored: LabelledSets  # the same two for each evaluation set
    full_width: int  # before any empty columns were dropped

    @classmethod
    def of(cls, X: Matrix, y: np.ndarray, eval_sets: LabelledSets) -> Self:
        matrices, (y, *truths) = checked_sets([(X, y), *eval_sets.values()])
        classes, labels = np.unique(y, return_inverse=True)
        width, used = matrices[0].shape[1], np.unique(matrices[0].indices)
        if width >= MOSTLY_EMPTY * len(used) > 0:
            matrices = [rows[:, used] for rows in matrices]

        groups = twin_groups(*matrices)
        first = np.unique(np.concatenate(groups), return_index=True)[1]
        distinct = sparse.vstack(matrices, format="csr")[first]
        order = alike_together(distinct, matrices[0], labels)
        train, *others = (order.argsort()[rows] for rows in groups)
        scored = zip(others, (class_numbers(classes, truth) for truth in truths))
        return cls(distinct[order], train, labels, dict(zip(eval_sets, scored)), width)

    def to_draw(self, max_features: Any) -> Any:
        """With empty columns dropped, a node looks at the same share of those that are left."""
        width = self.full_width
        if self.X.shape[1] == width:
            return max_features
        if isinstance(max_features, Integral):
            return min(1.0, int(max_features) / width)
        shares = {"sqrt": math.sqrt(width) / width, "log2": math.log2(width) / width}
        return shares.get(max_features, max_features)


def checked_sets(sets: list[tuple]) -> tuple[list[sparse.csr_matrix], list[np.ndarray]]:
    if len({tuple(X.columns) for X, _ in sets if isinstance(X, pd.DataFrame)}) > 1:
        raise ValueError("Every set needs the same column names, in the same order.")
    for X, _ in sets:
        check_exact(X)
    sets = [check_X_y(X, y, "csr", dtype=np.float32) for X, y in sets]
    if len(widths := {X.shape[1] for X, _ in sets}) > 1:
        raise ValueError(f"Every set needs the same columns; the widths are {sorted(widths)}.")
    check_classification_targets(sets[0][1])
    matrices = [sparse.csr_matrix(X, copy=True) for X, _ in sets]
    for X in matrices:
        X.sum_duplicates()
    return matrices, [y for _, y in sets]


def alike_together(rows: Matrix, X: Matrix, y: np.ndarray) -> np.ndarray:
    """The rows by their leaf in a pilot tree. A node's rows then lie close together in memory."""
    pilot = DecisionTreeClassifier(max_features="sqrt", min_samples_split=50, random_state=0)
    return pilot.fit(fastest_layout(X), y).apply(rows).argsort(kind="stable")


def fastest_layout(X: Matrix) -> Matrix:
    """scikit-learn's trees fit several times faster on dense columns, where memory allows."""
    X = sparse.csc_matrix(X, dtype=np.float32)
    return X.toarray("F") if np.prod(X.shape) <= MAX_DENSE_CELLS else X
