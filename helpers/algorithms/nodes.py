"""A fitted tree as flat arrays, and the ways to walk it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from helpers.algorithms.checks import Matrix

STEPS_BETWEEN_CHECKS = 4


@dataclass(frozen=True)
class Nodes:
    """Nodes in breadth-first order. A row goes to `left`, or if over the threshold, `left + 1`.

    A leaf is its own left child and has an infinite threshold, so a row that reaches it stays.
    """

    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    counts: np.ndarray  # (nodes, classes): the training rows that reach each node

    def __len__(self) -> int:
        return len(self.left)

    @classmethod
    def link(cls, feature: np.ndarray, threshold: np.ndarray, counts: np.ndarray) -> "Nodes":
        """Work out the children: the i-th inner node's are nodes 2i - 1 and 2i."""
        inner = threshold < np.inf
        left = np.where(inner, 2 * inner.cumsum() - 1, np.arange(len(inner)))
        return cls(feature, threshold, left, counts)

    @cached_property
    def inner(self) -> np.ndarray:
        return (self.threshold < np.inf).nonzero()[0]

    @cached_property
    def majority(self) -> np.ndarray:
        return self.counts.argmax(axis=1)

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
        cell = cell_reader(X)

        def step(node: Any, row: Any) -> Any:
            return self.left[node] + (cell(row, self.feature[node]) > self.threshold[node])

        if X.shape[0] == 1:  # on one row, plain numbers are far quicker than arrays
            node = 0
            while (child := step(node, 0)) != node:
                node = child
            return np.array([node])

        leaves, rows = np.zeros(X.shape[0], np.intp), np.arange(X.shape[0])
        while len(rows):
            nodes = leaves[rows]
            for _ in range(STEPS_BETWEEN_CHECKS):
                nodes = step(nodes, rows)
            leaves[rows] = nodes
            rows = rows.compress(self.threshold[nodes] < np.inf)
        return leaves

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [node]
        while path[-1]:
            path.append(self.inner[(path[-1] - 1) // 2])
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
        return Nodes.link(self.feature[kept], threshold[kept], self.counts[kept])


def cell_reader(X: Matrix) -> Callable[[Any, Any], Any]:
    """A function from rows and columns to the values of X there."""
    if sparse.issparse(X) and X.shape[0] > 1:
        stored = sparse.csr_array(X)
        return lambda rows, columns: stored[rows, columns]
    if sparse.issparse(X):
        X = X.toarray()  # a single row
    if X.flags.f_contiguous:
        cells = X.ravel(order="F")
        return lambda rows, columns: cells[columns * len(X) + rows]
    cells = X.ravel()
    return lambda rows, columns: cells[rows * X.shape[1] + columns]
