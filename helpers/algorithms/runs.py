"""Sorted runs of non-zero values: the data structure that the tree grows on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from helpers.algorithms.checks import Matrix


@dataclass(frozen=True)
class Runs:
    """Run i holds `length[i]` > 0 entries of `feature[i]` in `node[i]`, by rising value."""

    row: np.ndarray  # one per entry
    value: np.ndarray
    node: np.ndarray  # one per run
    feature: np.ndarray
    length: np.ndarray

    @classmethod
    def of(cls, X: Matrix) -> "Runs":
        """The root's runs: each column's non-zero values, sorted."""
        columns = sparse.csc_array(X, copy=True)
        columns.sum_duplicates()
        columns.eliminate_zeros()
        row, value, bounds = columns.indices, columns.data, columns.indptr
        # Growing is bound by memory traffic, so halve the values where that loses nothing.
        with np.errstate(over="ignore"):
            narrow = value.astype(np.float32)
        value = narrow if np.array_equal(narrow, value) else value
        length = np.diff(bounds).astype(np.intp)
        for f in (length > 1).nonzero()[0]:
            span = slice(bounds[f], bounds[f + 1])
            order = value[span].argsort()
            row[span], value[span] = row[span].take(order), value[span].take(order)
        feature = length.nonzero()[0]
        return cls(row, value, np.zeros_like(feature), feature, length[feature])

    @cached_property
    def stop(self) -> np.ndarray:
        return self.length.cumsum()

    @cached_property
    def start(self) -> np.ndarray:
        return self.stop - self.length

    def lower_medians(self, size: np.ndarray) -> np.ndarray:
        """Each run's lower median, once it is padded with zeros to its node's size."""
        rank, zeros = (size - 1) // 2, size - self.length
        # The value at that rank if the zeros came after it, and if they came before it.
        if_negative = self.value.take(self.start + rank, mode="clip")
        if_positive = self.value.take(self.start + rank - zeros, mode="clip")
        negative = (rank < self.length) & (if_negative < 0)
        positive = (rank >= zeros) & (if_positive > 0)
        return np.where(negative, if_negative, np.where(positive, if_positive, 0))

    def first_above(self, limit: np.ndarray) -> np.ndarray:
        """Where each run first exceeds its limit (else its stop): one bisection for all runs."""
        found = np.where(self.value[self.start] > limit, self.start, self.stop)
        inside = ((found == self.stop) & (self.value[self.stop - 1] > limit)).nonzero()[0]
        low, high, limit = self.start[inside], self.stop[inside] - 1, limit[inside]
        for _ in range(int((high - low).max(initial=0)).bit_length()):
            middle = (low + high) >> 1
            above = self.value.take(middle) > limit
            low, high = np.where(above, low, middle), np.where(above, middle, high)
        found[inside] = high
        return found

    def constant(self, size: np.ndarray) -> np.ndarray:
        """The runs that fill their node with one value. They can never split it, nor its heirs."""
        flat = self.value[self.start] == self.value[self.stop - 1]
        return (flat & (self.length == size)).nonzero()[0]

    def divide(self, side: np.ndarray, left_child: np.ndarray, dropped: np.ndarray) -> "Runs":
        """The next level's runs. A row's side is 0 (left), 1 (right) or -1 (it goes no further)."""
        entry_side = side.take(self.row)
        entry_side[self.entries_of(dropped)] = -1
        going = entry_side == np.array([[0], [1]], np.int8)
        length = np.add.reduceat(going, self.start, axis=1, dtype=np.int32).ravel()
        node = np.concatenate([left_child[self.node], left_child[self.node] + 1])
        # All left-going entries, then all right-going ones: "wrap" folds the two rows into one.
        order, kept = going.ravel().nonzero()[0], length.nonzero()[0]
        row, value = self.row.take(order, mode="wrap"), self.value.take(order, mode="wrap")
        return Runs(row, value, node[kept], self.feature.take(kept, mode="wrap"), length[kept])

    def entries_of(self, runs: np.ndarray) -> np.ndarray:
        """The positions of the given runs' entries, end to end."""
        length = self.length[runs]
        return (self.stop[runs] - length.cumsum()).repeat(length) + np.arange(length.sum())
