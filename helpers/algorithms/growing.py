"""Grow the median-split tree a whole level at a time, touching only the non-zero values.

The invariant: a *run* holds one feature's non-zero values within one node, in rising order, and
all the runs of a level lie end to end. The values are sorted once. Moving to the next level
keeps their order, so a median is only ever index arithmetic.
"""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from helpers.algorithms.checks import Matrix
from helpers.algorithms.nodes import Nodes
from helpers.algorithms.runs import Runs, sorted_runs
from helpers.algorithms.splitting import Splits, best_splits


class Level:
    """The nodes at one depth, numbered from 0, and the rows of those that are not yet pure.

    A deep node holds few classes, so each node numbers its own from 0: that is a row's *slot*.
    """

    def __init__(self, rows: np.ndarray, node: np.ndarray, slot: np.ndarray, n_nodes: int) -> None:
        inherited = slot[rows]
        cell = inherited * np.intp(n_nodes) + node
        counts = np.bincount(cell, minlength=(int(inherited.max()) + 1) * n_nodes)
        present = counts.nonzero()[0]
        so_far = (counts > 0).reshape(-1, n_nodes).cumsum(axis=0)
        slot[rows] = so_far.take(cell) - 1

        # One row stands for each class of each node, so that its label can be looked up later.
        example = np.empty(len(counts), np.intp)
        example[cell] = rows
        self.tally = present % n_nodes, example[present], counts[present]
        self.counts = np.zeros((so_far[-1].max(), n_nodes), np.intp)
        self.counts[so_far.take(present) - 1, self.tally[0]] = self.tally[2]

        mixed = (so_far[-1] > 1)[node]
        self.rows, self.node, self.slot, self.n_nodes = rows[mixed], node[mixed], slot, n_nodes


def grow(X: Matrix, labels: np.ndarray, n_classes: int, max_depth: int | None) -> Nodes:
    """The tree for labels 0 to n_classes - 1."""
    rows = np.arange(len(labels))
    n_log_n = xlogy(n := np.arange(len(labels) + 1.0), n)
    runs, values = sorted_runs(X)
    level = Level(rows, np.zeros_like(rows), labels.astype(np.min_scalar_type(-2 * n_classes)), 1)
    tallies, questions, n_before = [], list[tuple](), 0

    while True:
        tallies.append((level.tally[0] + n_before, *level.tally[1:]))
        if len(questions) == max_depth or not len(level.rows) or not len(runs.node):
            break
        splits = best_splits(runs, level.slot, level.counts, n_log_n)
        if not len(splits.node):
            break
        questions.append((splits.node + n_before, runs.feature[splits.run], values[splits.median]))
        n_before += level.n_nodes
        level, runs = descend(level, runs, splits)

    return assemble(n_before + level.n_nodes, questions, tallies, labels, n_classes)


def goes_right(level: Level, runs: Runs, splits: Splits) -> np.ndarray:
    """Each row's answer to its node's question: first as if it held 0, then by what it holds."""
    zeros_go_right = np.zeros(level.n_nodes, bool)
    zeros_go_right[splits.node] = splits.median < 0
    right = np.zeros(len(level.slot), bool)
    right[level.rows] = zeros_go_right[level.node]
    row, rank = runs.entries.take(runs.entries_of(splits.run), axis=0).T
    right[row] = rank > splits.median.repeat(runs.length[splits.run])
    return right


def descend(level: Level, runs: Runs, splits: Splits) -> tuple[Level, Runs]:
    """Move the rows and the runs to the children. Those in a leaf or a pure child drop out."""
    right, left_child = goes_right(level, runs, splits), np.full(level.n_nodes, -2)
    left_child[splits.node] = np.arange(0, 2 * len(splits.node), 2)
    child = left_child[level.node] + right[level.rows]
    moved = child >= 0
    children = Level(level.rows[moved], child[moved], level.slot, 2 * len(splits.node))

    side = np.full(len(right) + 1, -1, np.int8)  # the last place is NOBODY's
    side[children.rows] = right[children.rows]
    return children, runs.divide(side, left_child, level.counts.sum(axis=0)[runs.node])


def assemble(
    n_nodes: int, questions: list, tallies: list, labels: np.ndarray, n_classes: int
) -> Nodes:
    feature, threshold = np.zeros(n_nodes, np.intp), np.full(n_nodes, np.inf)
    for nodes, features, medians in questions:
        feature[nodes], threshold[nodes] = features, medians
    node, example, count = map(np.concatenate, zip(*tallies))
    order = node.argsort(kind="stable")
    bounds = node[order].searchsorted(np.arange(n_nodes + 1))
    tally = sparse.csr_array((count[order], labels[example[order]], bounds), (n_nodes, n_classes))
    return Nodes.link(feature, threshold, tally)
