"""The best median split of every node in a level, all at once."""

from typing import NamedTuple

import numpy as np

from helpers.algorithms.runs import Runs

TIE_NATS = 1e-12
BLOCK_CELLS = 2**16  # classes times runs, so that many classes need little memory


class Splits(NamedTuple):
    """The nodes of a level that split, in order, with each one's winning run and its median."""

    node: np.ndarray
    run: np.ndarray
    median: np.ndarray


def best_splits(runs: Runs, slot: np.ndarray, counts: np.ndarray, n_log_n: np.ndarray) -> Splits:
    """In each node, the feature whose median split leaves the least entropy.

    `slot` is each row's class within its node, and `counts` is (slots, nodes).
    """
    sizes = counts.sum(axis=0)
    median, nats = runs.lower_medians(sizes[runs.node]), np.empty(len(runs.node))
    edges = np.empty(2 * len(nats) + 1, np.intp)  # each run in two halves, either side of its cut
    edges[0], edges[1::2], edges[2::2] = 0, runs.first_above(median), runs.stop
    for block in runs.blocks(max(1, BLOCK_CELLS // len(counts))):
        halves = class_counts(runs, edges[2 * block.start : 2 * block.stop + 1], slot, len(counts))
        # The zeros are not stored, so take the half that has none, and subtract for the other side.
        no_zeros = np.where(median[block] < 0, halves[:, 0::2], halves[:, 1::2])
        nats[block] = nats_left(no_zeros, counts.take(runs.node[block], axis=1) - no_zeros, n_log_n)

    least = np.full(len(sizes), np.inf)
    np.minimum.at(least, runs.node, nats)
    tied = (nats < (least + TIE_NATS * sizes)[runs.node]).nonzero()[0]
    # A node's runs are in feature order, so its first tied run has the lowest feature.
    winner = np.full(len(sizes), len(nats))
    np.minimum.at(winner, runs.node[tied], tied)
    nodes = (least < np.inf).nonzero()[0]
    return Splits(nodes, winner[nodes], median[winner[nodes]])


def class_counts(runs: Runs, edges: np.ndarray, slot: np.ndarray, n_slots: int) -> np.ndarray:
    """(slots, halves): how many entries of each class lie between each edge and the next.

    Say that a node has the values 0, 0, 2, 5, 7 with the classes a, b, a, b, b. Its run holds
    2, 5, 7 and its median is 2, so the edges are 0, 1, 3. The halves hold one a, and two b.
    """
    classes, length = slot.take(runs.row[edges[0] : edges[-1]], mode="wrap"), edges[1:] - edges[:-1]
    if n_slots == 2:  # adding up zeros and ones is several times faster than counting
        second, filled = np.zeros_like(length), length.nonzero()[0]
        second[filled] = np.add.reduceat(classes, edges[filled] - edges[0], dtype=np.int32)
        return np.array([length - second, second])
    cell = np.arange(0, len(length) * n_slots, n_slots).repeat(length)
    cell += classes
    return np.bincount(cell, minlength=len(length) * n_slots).reshape(-1, n_slots).T


def nats_left(one_side: np.ndarray, other_side: np.ndarray, n_log_n: np.ndarray) -> np.ndarray:
    """n rows with class counts c hold n log n - Σ c log c nats. An empty side is no split."""
    n_one, n_other = one_side.sum(axis=0), other_side.sum(axis=0)
    nats = n_log_n[n_one] + n_log_n[n_other] - (n_log_n[one_side] + n_log_n[other_side]).sum(axis=0)
    nats[n_one * n_other == 0] = np.inf
    return nats
