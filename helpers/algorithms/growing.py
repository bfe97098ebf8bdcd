"""Grow the median-split tree a whole level at a time, touching only the non-zero values.

The invariant: a *run* holds one feature's non-zero values within one node, in rising order, and
all the runs of a level lie end to end. The values are sorted once. Moving to the next level
keeps their order, so a median is only ever index arithmetic.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from helpers.algorithms.checks import Matrix
from helpers.algorithms.nodes import Nodes
from helpers.algorithms.runs import Runs

TIE_NATS = 1e-12


class Splits(NamedTuple):
    """The nodes of a level that split, in order, with each one's winning run."""

    node: np.ndarray
    run: np.ndarray
    median: np.ndarray


def grow(X: Matrix, labels: np.ndarray, n_classes: int, max_depth: int | None) -> Nodes:
    """The tree for labels 0 to n_classes - 1. Nodes are numbered from 0 within each level."""
    n = np.arange(len(labels) + 1.0)
    n_log_n, labels, runs = xlogy(n, n), labels.astype(np.int32), Runs.of(X)
    rows, node_of_row = np.arange(len(labels)), np.zeros(len(labels), np.intp)
    counts = np.bincount(labels, minlength=n_classes)[None]
    levels = []

    while len(counts):
        feature, threshold = np.zeros(len(counts), np.intp), np.full(len(counts), np.inf)
        levels.append((feature, threshold, counts))
        if len(levels) - 1 == max_depth or not len(runs.node) or not is_mixed(counts).any():
            break
        splits = best_splits(runs, labels, counts, n_log_n)
        feature[splits.node], threshold[splits.node] = runs.feature[splits.run], splits.median
        constant = runs.constant(counts.sum(axis=1)[runs.node])

        # Send each row right or left: first as if its value were 0, then by its stored value.
        goes_right = np.zeros(len(labels), bool)
        goes_right[rows] = threshold[node_of_row] < 0
        entries = runs.entries_of(splits.run)
        medians = splits.median.repeat(runs.length[splits.run])
        goes_right[runs.row[entries]] = runs.value[entries] > medians

        # Move the rows to the children. A leaf's rows get a negative node, and drop out.
        left_child = np.full(len(counts), -2)
        left_child[splits.node] = 2 * np.arange(len(splits.node))
        node_of_row = left_child[node_of_row] + goes_right[rows]
        rows, node_of_row = rows[node_of_row >= 0], node_of_row[node_of_row >= 0]
        counts = cross_count(node_of_row, labels[rows], (2 * len(splits.node), n_classes))

        # Rows of pure children have arrived; the runs go on without them.
        side = np.full(len(labels), -1, np.int8)
        side[rows] = np.where(is_mixed(counts)[node_of_row], goes_right[rows], -1)
        runs = runs.divide(side, left_child, constant)

    return Nodes.link(*map(np.concatenate, zip(*levels)))


def is_mixed(counts: np.ndarray) -> np.ndarray:
    return np.count_nonzero(counts, axis=1) > 1


def cross_count(nodes: np.ndarray, labels: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """How many rows of each class lie in each node."""
    return np.bincount(nodes * shape[1] + labels, minlength=shape[0] * shape[1]).reshape(shape)


def best_splits(runs: Runs, labels: np.ndarray, counts: np.ndarray, n_log_n: np.ndarray) -> Splits:
    """In each node, the feature whose median split leaves the least entropy."""
    sizes = counts.sum(axis=1)
    size = sizes[runs.node]
    median = runs.lower_medians(size)
    cut = runs.first_above(median)

    # The zeros are not stored, so count the side that has none, and subtract for the other.
    n_stored = np.where(median < 0, cut - runs.start, runs.stop - cut)
    valid = ((n_stored > 0) & (n_stored < size)).nonzero()[0]
    node, n_stored = runs.node[valid], n_stored[valid]
    stored = class_counts(runs, cut, 2 * valid + (median[valid] >= 0), labels, counts.shape[1])

    # n rows with class counts c hold n log n - Σ c log c nats.
    nats = n_log_n[n_stored] + n_log_n[size[valid] - n_stored]
    nats -= sum_over_classes(n_log_n, stored, sparse.csr_array(counts)[node])

    least = np.full(len(counts), np.inf)
    np.minimum.at(least, node, nats)
    tied = valid[nats <= (least + TIE_NATS * sizes)[node]]
    # A node's runs are in feature order, so its first tied run has the lowest feature.
    nodes, first = np.unique(runs.node[tied], return_index=True)
    return Splits(nodes, tied[first], median[tied[first]])


def sum_over_classes(
    n_log_n: np.ndarray, one_side: np.ndarray, both_sides: sparse.csr_array
) -> np.ndarray:
    """Each split's Σ c log c. Deep nodes hold few classes, so only those present are visited."""
    offsets = np.arange(0, one_side.size, one_side.shape[1]).repeat(np.diff(both_sides.indptr))
    present = one_side.take(offsets + both_sides.indices)
    terms = n_log_n.take(present) + n_log_n.take(both_sides.data - present)
    return np.add.reduceat(terms, both_sides.indptr[:-1])


def class_counts(
    runs: Runs, cut: np.ndarray, halves: np.ndarray, labels: np.ndarray, n_classes: int
) -> np.ndarray:
    """The classes in the given halves: half 2i is run i before its cut, and 2i + 1 the rest."""
    bounds = np.append(np.column_stack([runs.start, cut]), len(runs.row)).astype(np.int32)
    entries = np.ones(len(runs.row), np.int32), runs.row, bounds
    members = sparse.csr_array(entries, shape=(2 * len(cut), len(labels)))[halves]
    # Put each row's label in its place. Writing the table out then sums the repeats.
    entries = members.data, labels.take(members.indices), members.indptr
    return sparse.csr_array(entries, shape=(len(halves), n_classes)).toarray()
