"""A fitted tree as flat arrays, and the ways to walk it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from helpers.algorithms.checks import Matrix

STEPS_BETWEEN_CHECKS = 4
BLOCK_CELLS = 2**21
CELLS_PER_VALUE = 30  # up to here, writing sparse rows out in full costs less than searching them


@dataclass(frozen=True)
class Nodes:
    """Nodes in breadth-first order. A row goes to `left`, or if over the threshold, `left + 1`.

    A leaf is its own left child and has an infinite threshold, so a row that reaches it stays.
    """

    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    tally: sparse.csr_array  # (nodes, classes): the training rows that reach each node

    def __len__(self) -> int:
        return len(self.left)

    @classmethod
    def link(cls, feature: np.ndarray, threshold: np.ndarray, tally: sparse.csr_array) -> "Nodes":
        """Work out the children: the i-th inner node's are nodes 2i - 1 and 2i."""
        inner = threshold < np.inf
        left = np.where(inner, 2 * inner.cumsum() - 1, np.arange(len(inner)))
        return cls(feature, threshold, left, tally)

    @cached_property
    def inner(self) -> np.ndarray:
        return (self.threshold < np.inf).nonzero()[0]

    @cached_property
    def majority(self) -> np.ndarray:
        """Each node's commonest class; on a tie, the smallest."""
        n_classes = self.tally.shape[1]
        merit = self.tally.data * n_classes - self.tally.indices
        return -np.maximum.reduceat(merit, self.tally.indptr[:-1]) % n_classes

    @cached_property
    def counts(self) -> np.ndarray:
        """The tally written out in full, for a look at a tree with few classes."""
        return self.tally.toarray()

    @cached_property
    def parent(self) -> np.ndarray:
        return np.append(-1, self.inner.repeat(2))

    @cached_property
    def levels(self) -> list[np.ndarray]:
        """The inner nodes at each depth, from the root down."""
        levels, start, stop = [], 0, int(self.inner.searchsorted(1))
        while start < stop:
            levels.append(self.inner[start:stop])
            start, stop = stop, int(self.inner.searchsorted(2 * stop + 1))
        return levels

    def leaves_of(self, X: Matrix) -> np.ndarray:
        """The leaf that each row of X reaches."""
        if X.shape[0] == 1:  # on one row, plain numbers are far quicker than arrays
            x, node = (X.toarray() if sparse.issparse(X) else X)[0], 0
            while (left := self.left[node]) != node:
                node = left + (x[self.feature[node]] > self.threshold[node])
            return np.array([node])
        if not sparse.issparse(X):
            return self._walk_dense(X)
        if X.shape[0] * X.shape[1] <= CELLS_PER_VALUE * X.nnz:
            return np.concatenate([self._walk_dense(block) for block in dense_blocks(X)])
        stored = sparse.csr_array(X)
        return self._walk(np.arange(X.shape[0]), lambda rows, at: stored[rows, self.feature[at]])

    def _walk_dense(self, X: np.ndarray) -> np.ndarray:
        order: Any = "F" if X.flags.f_contiguous else "C"
        cells, (down, across) = X.ravel(order), (1, len(X)) if order == "F" else (X.shape[1], 1)
        offset = self.feature * across
        return self._walk(
            np.arange(len(X)) * down, lambda rows, at: cells.take(rows + offset.take(at))
        )

    def _walk(self, rows: np.ndarray, value: Callable) -> np.ndarray:
        """All rows step down together. `value(rows, nodes)` reads what each is asked about."""
        leaves, walking = np.zeros(len(rows), np.intp), np.arange(len(rows))
        nodes = leaves.copy()
        while len(walking):
            for _ in range(STEPS_BETWEEN_CHECKS):
                nodes = self.left.take(nodes) + (value(rows, nodes) > self.threshold.take(nodes))
            leaves[walking] = nodes
            on = (self.left[nodes] != nodes).nonzero()[0]
            walking, rows, nodes = walking[on], rows[on], nodes[on]
        return leaves

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [node]
        while path[-1]:
            path.append(self.parent[path[-1]])
        return path[::-1]

    def sum_up(self, at_leaves: np.ndarray) -> np.ndarray:
        """Give every inner node the sum over the leaves below it."""
        totals = at_leaves.copy()
        for level in reversed(self.levels):
            totals[level] = totals[self.left[level]] + totals[self.left[level] + 1]
        return totals

    def lie_below(self, marked: np.ndarray) -> np.ndarray:
        """Which nodes have a marked node above them."""
        below = np.zeros(len(self), bool)
        for level in self.levels:
            below[self.left[level]] = below[self.left[level] + 1] = below[level] | marked[level]
        return below

    def cut(self, cuts: np.ndarray) -> "Nodes":
        """The tree that is left when the given nodes become leaves."""
        threshold = self.threshold.copy()
        threshold[cuts] = np.inf
        kept = ~self.lie_below(threshold == np.inf)
        return Nodes.link(self.feature[kept], threshold[kept], self.tally[kept])


def dense_blocks(X: Matrix) -> Iterator[np.ndarray]:
    """CSR rows written out a block at a time, always into the same memory."""
    step = min(X.shape[0], max(1, BLOCK_CELLS // X.shape[1]))
    memory = np.empty((step, X.shape[1]), X.dtype)
    for start in range(0, X.shape[0], step):
        bounds = X.indptr[start : start + step + 1]
        span, block = slice(bounds[0], bounds[-1]), memory[: len(bounds) - 1]
        rows = sparse.csr_array((X.data[span], X.indices[span], bounds - bounds[0]), block.shape)
        yield rows.toarray(out=block)
