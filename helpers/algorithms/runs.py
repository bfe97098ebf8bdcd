"""Sorted runs of non-zero values: the data structure that the tree grows on.

A tree sees only order, so each value is held as a *rank*: a whole number with the value's sign
that rises with it. Growing is bound by memory traffic, so a row and its rank move as one word.
On long arrays we call `take` with mode="wrap", which checks its indices in the least time.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from helpers.algorithms.checks import Matrix

SIDES = np.array([[0], [1]], np.int8)


class Runs:
    """Run i holds `length[i]` > 0 entries of `feature[i]` in `node[i]`, by rising value."""

    def __init__(
        self, entries: np.ndarray, node: np.ndarray, feature: np.ndarray, length: np.ndarray
    ) -> None:
        self.entries, self.node, self.feature, self.length = entries, node, feature, length
        self.row, self.rank = entries[:, 0].astype(np.intp), entries[:, 1]
        self.stop = length.cumsum()
        self.start = self.stop - length

    def lower_medians(self, size: np.ndarray) -> np.ndarray:
        """Each run's lower median, once it is padded with zeros to its node's size."""
        # The middle entry if the zeros come after it, and if they come before it.
        from_start, from_stop = self.start + ((size - 1) >> 1), self.stop - 1 - (size >> 1)
        if_negative = self.entries.take(from_start, axis=0, mode="clip")[:, 1]
        if_positive = self.entries.take(from_stop, axis=0, mode="clip")[:, 1]
        median = np.minimum(if_negative, 0) * (from_start < self.stop)
        return median + np.maximum(if_positive, 0) * (from_stop >= self.start)

    def first_above(self, limit: np.ndarray) -> np.ndarray:
        """Where each run first exceeds its limit (else its stop): one bisection for all runs."""
        found = np.where(self.rank[self.start] > limit, self.start, self.stop)
        inside = ((found == self.stop) & (self.rank[self.stop - 1] > limit)).nonzero()[0]
        low, last, limit = self.start[inside], self.stop[inside] - 1, limit[inside]
        for power in reversed(range(int(self.length[inside].max(initial=0)).bit_length())):
            further = np.minimum(low + 2**power, last)
            low = np.where(self.rank[further] > limit, low, further)
        found[inside] = low + 1
        return found

    def entries_of(self, runs: np.ndarray) -> np.ndarray:
        """The positions of the given runs' entries, end to end."""
        length = self.length[runs]
        places = (self.stop[runs] - length.cumsum()).repeat(length)
        return places + np.arange(len(places))

    def divide(self, side: np.ndarray, left_child: np.ndarray, size: np.ndarray) -> "Runs":
        """The next level's runs. A row's side is 0 (left), 1 (right) or -1 (it goes no further)."""
        entry_side = side.take(self.row, mode="wrap")
        # A run that fills its node with one value can never split it, nor its heirs.
        flat = (self.length == size) & (self.rank[self.start] == self.rank[self.stop - 1])
        if flat.any():
            entry_side[self.entries_of(flat.nonzero()[0])] = -1
        # All left-going entries, then all right-going ones.
        left, right = (entry_side == 0).nonzero()[0], (entry_side == 1).nonzero()[0]
        entries = np.empty((len(left) + len(right), 2), np.int32)
        self.entries.take(left, axis=0, out=entries[: len(left)], mode="wrap")
        self.entries.take(right, axis=0, out=entries[len(left) :], mode="wrap")
        stop = np.append(left.searchsorted(self.stop), len(left) + right.searchsorted(self.stop))
        length = stop - np.append(0, stop[:-1])
        node, kept = (left_child[self.node] + SIDES).ravel(), length.nonzero()[0]
        return Runs(entries, node[kept], self.feature.take(kept, mode="wrap"), length[kept])


def sorted_runs(X: Matrix) -> tuple[Runs, np.ndarray]:
    """The root's runs, and the values that the ranks stand for: `values[rank]`."""
    row, value, bounds = non_zeros(X)
    with np.errstate(over="ignore"):
        narrow = value.astype(np.float32)
    value = narrow if np.array_equal(narrow, value) else value
    length = np.diff(bounds).astype(np.intp)
    feature = length.nonzero()[0]
    for start, stop in pairwise([0, *bounds[feature + 1].tolist()]):
        row[start:stop], value[start:stop] = by_value(row[start:stop], value[start:stop])

    new = np.ones(len(value), bool)
    new[1:] = value[1:] != value[:-1]
    entries = np.empty((len(row), 2), np.int32)
    entries[:, 0], entries[:, 1] = row, new.cumsum(dtype=np.int32)
    values = np.concatenate([[0], value[new]])
    entries[value < 0, 1] -= len(values)  # Python counts a negative index from the end
    return Runs(entries, np.zeros_like(feature), feature, length[feature]), values


def by_value(row: np.ndarray, value: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both arrays, by rising value."""
    if len(value) > 1000 and value.dtype == np.float32 and value.min() > 0:
        # Positive floats order as their bits do, and `sort` is far faster than `argsort`.
        words = np.sort(value.view(np.int32).astype(np.int64) << 32 | row)
        return words & (2**32 - 1), (words >> 32).astype(np.int32).view(np.float32)
    order = value.argsort()
    return row[order], value[order]


def non_zeros(X: Matrix) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Their rows and values, column by column, and where each column starts."""
    if not sparse.issparse(X):
        stored = X.T != 0
        return stored.nonzero()[1], X.T[stored], np.append(0, stored.sum(axis=1).cumsum())
    columns = sparse.csc_array(X, copy=True)
    columns.sum_duplicates()
    columns.eliminate_zeros()
    return columns.indices, columns.data, columns.indptr
