"""Sorted runs of non-zero values: the data structure that the tree grows on.

A tree sees only order, so each value is held as a *rank*: a whole number with the value's sign
that rises with it. Growing is bound by memory traffic, so a row and its rank move as one word.
On long arrays we call `take` with mode="wrap", which checks its indices in the least time.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from helpers.algorithms.checks import Matrix

BLOCK_ENTRIES = 2**17
NOBODY = -1  # the row of an entry that is to be dropped


class Runs:
    """Run i holds `length[i]` > 0 entries of `feature[i]` in `node[i]`, by rising value."""

    def __init__(
        self, entries: np.ndarray, node: np.ndarray, feature: np.ndarray, length: np.ndarray
    ) -> None:
        self.entries, self.node, self.feature, self.length = entries, node, feature, length
        self.row, self.rank = entries.T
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

    def blocks(self, most_runs: int = BLOCK_ENTRIES) -> list[slice]:
        """Neighbouring runs, few enough that the work on them stays in the processor's cache."""
        marks = map(self.start.searchsorted, range(BLOCK_ENTRIES, len(self.row), BLOCK_ENTRIES))
        edges = sorted({*marks, *range(0, len(self.node), most_runs), len(self.node)})
        return [slice(first, last) for first, last in pairwise(edges)]

    def divide(self, side: np.ndarray, left_child: np.ndarray, size: np.ndarray) -> "Runs":
        """The next level's runs, written over these.

        A row's side is 0 (left), 1 (right) or -1 (it goes no further), and NOBODY's is -1.
        """
        # A run that fills its node with one value can never split it, nor its heirs.
        flat = (self.length == size) & (self.rank[self.start] == self.rank[self.stop - 1])
        if flat.any():
            self.row[self.entries_of(flat.nonzero()[0])] = NOBODY
        pieces, filled = [], 0
        for block in self.blocks():
            start, stop = self.start[block.start], self.stop[block]
            entries = self.entries[start : stop[-1]].copy()
            sides = side.take(entries[:, 0], mode="wrap")
            left, ends = left_child[self.node[block]], stop - start
            for way in (0, 1):
                going = (sides == way).nonzero()[0]
                entries.take(going, 0, self.entries[filled : filled + len(going)], mode="wrap")
                pieces.append((filled + going.searchsorted(ends), left + way, self.feature[block]))
                filled += len(going)
        stop, node, feature = map(np.concatenate, zip(*pieces))
        length = stop - np.concatenate([[0], stop[:-1]])
        kept = length.nonzero()[0]
        return Runs(self.entries[:filled], node[kept], feature[kept], length[kept])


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
    values = np.concatenate([[0], value[new]], dtype=value.dtype)
    entries[:, 1] -= (value < 0) * np.int32(len(values))  # a negative index counts from the end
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
        stored = np.ascontiguousarray(X.T != 0)
        rows = np.broadcast_to(np.arange(len(X), dtype=np.int32), stored.shape)
        return rows[stored], X.T[stored], np.append(0, stored.sum(axis=1).cumsum())
    columns = sparse.csc_array(X, copy=True)
    columns.sum_duplicates()
    columns.eliminate_zeros()
    return columns.indices, columns.data, columns.indptr
