"""Rows of the candidates' Gram matrix, each worked out when boosting first asks for it."""

from bisect import bisect, insort
from itertools import combinations, pairwise

import numpy as np

from helpers.algorithms.candidates import Candidates

MAX_BYTES = 256 * 2**20
MAX_JOINT_SLOTS = 4096  # the joint histogram then takes 64 MB
MIN_JOINT_ROWS = 5000  # below this, counting rows afresh is quicker than building it


class GramRows(dict[int, np.ndarray]):
    """`gram[k]` is the scores of stump k's left-side indicator: how it overlaps every stump.

    Scores are linear, and two thresholds of a feature differ only in the training rows between
    them. So a new row is the nearest known one, plus or minus the scores of those few rows.
    """

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        self.known: dict[int, list[int]] = {}  # for each feature, its stored slots in order
        self.joint = None
        if len(candidates) <= MAX_JOINT_SLOTS and candidates.n_rows >= MIN_JOINT_ROWS:
            self.joint = joint_histogram(candidates)
        else:
            first_slots = candidates.bounds[:-1].astype(np.min_scalar_type(len(candidates)))
            self.slots_of_row = np.add(candidates.bins.T, first_slots, order="C")
            self.order: dict[int, np.ndarray] = {}

    def __missing__(self, slot: int) -> np.ndarray:
        if (len(self) + 1) * len(self.candidates) * 8 > MAX_BYTES:
            self.clear()
            self.known.clear()
        feature = self.candidates.feature.item(slot)
        first, end = self.candidates.bounds[feature : feature + 2].tolist()
        # "No rows" and "all rows" are constant, so both score 0 and neither need be stored.
        known = self.known.setdefault(feature, [first - 1, end - 1])
        place = min(bisect(known, slot), len(known) - 1)
        below, above = known[place - 1], known[place]

        n_left = self.candidates.n_left
        start = n_left.item(below) if below >= first else 0
        middle = n_left.item(slot)
        stop = n_left.item(above)
        if middle - start <= stop - middle:
            nearest, row = below, self._scores_between(feature, below, slot, start, middle)
        else:
            nearest, row = above, self._scores_between(feature, slot, above, middle, stop)
            np.negative(row, out=row)
        if first <= nearest < end - 1:
            row += self[nearest]
        insort(known, slot)
        self[slot] = row
        return row

    def _scores_between(
        self, feature: int, low: int, high: int, start: int, stop: int
    ) -> np.ndarray:
        """Scores of the rows in slots (low, high], which rank start to stop in the feature."""
        if self.joint is not None:
            counts = self.joint[low + 1 : high + 1].sum(axis=0, dtype=np.int32)
        else:
            if feature not in self.order:
                self.order[feature] = self.candidates.bins[feature].argsort(kind="stable")
            slots = self.slots_of_row.take(self.order[feature][start:stop], axis=0)
            counts = np.bincount(slots.ravel(), minlength=len(self.candidates))
        return self.candidates.scores_from_sums(counts, stop - start)


def joint_histogram(candidates: Candidates) -> np.ndarray:
    """For every pair of slots, the number of training rows that lie in both bins."""
    bins, bounds = candidates.bins, candidates.bounds
    sizes = np.diff(bounds).tolist()
    spans = [slice(*ends) for ends in pairwise(bounds)]
    joint = np.diag(np.concatenate([np.bincount(b) for b in bins]).astype(np.int32))
    for f, g in combinations(range(len(bins)), 2):
        pairs = np.multiply(bins[f], sizes[g], dtype=np.min_scalar_type(sizes[f] * sizes[g]))
        pairs += bins[g]
        block = np.bincount(pairs, minlength=sizes[f] * sizes[g]).reshape(sizes[f], sizes[g])
        joint[spans[f], spans[g]] = block
        joint[spans[g], spans[f]] = block.T
    return joint
