"""Every stump worth trying on a training set, and the score of each.

A feature with t thresholds has t + 1 bins. All features' bins lie end to end in one vector of
*slots*. Slot k stands for the stump whose left side is bin k and that feature's earlier bins.
A feature's last slot would leave the right side empty, so it always scores 0.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

Thresholds: TypeAlias = Sequence[Sequence[float] | np.ndarray] | None
GRID_CELLS = 2**15
TIE_TOLERANCE = 1e-9


class Candidates:
    """The slots of X. `bins[f, i]` is row i's bin within feature f; the rest is one per slot."""

    def __init__(self, X: np.ndarray, thresholds: Thresholds, max_bins: int | None) -> None:
        self.n_rows, n_features = X.shape
        if thresholds is not None and len(thresholds) != n_features:
            raise ValueError(f"thresholds needs one array for each of the {n_features} features.")
        edges, n_left, bins = [], [], []
        for f in range(n_features):
            column = np.ascontiguousarray(X[:, f], dtype=np.float64)
            ordered = np.sort(column)
            offered = midpoints(ordered, max_bins) if thresholds is None else thresholds[f]
            kept, counts = distinct_splits(ordered, offered)
            edges.append(kept)
            n_left.append(counts)
            bins.append(find_bins(column, kept[:-1]).astype(np.min_scalar_type(len(kept) - 1)))

        sizes = np.array([len(kept) for kept in edges])
        self.bins = np.array(bins)
        self.bounds = np.concatenate([[0], sizes.cumsum()])
        self.feature = np.repeat(np.arange(n_features), sizes)
        self.threshold = np.concatenate(edges)
        self.n_left = np.concatenate(n_left)
        self.share = self.n_left / self.n_rows
        # A running sum over the slots counts each row once for every earlier feature.
        self._expected = self.feature + self.share

        # The squared length of a stump's centred indicator is n_left * n_right / n.
        squared_length = self.n_left * (1 - self.share)
        squared_length[self.bounds[1:] - 1] = np.inf
        length = np.sqrt(squared_length)
        # Scores lean slightly towards earlier slots, so that rounding never decides a tie.
        self.tilt = 1 - TIE_TOLERANCE * np.arange(len(length)) / len(length)
        self.scale = self.tilt / length
        self.weight_per_score = 1 / (self.tilt * length)

    def __len__(self) -> int:
        return len(self.scale)

    def scores(self, y: np.ndarray) -> np.ndarray:
        """z for every slot: the stump lowers the RSS of y by z²."""
        centred = y - y.mean()
        sums = np.concatenate([np.bincount(bins, centred) for bins in self.bins])
        return self.scores_from_sums(sums, centred.sum())

    def scores_from_sums(self, sums: np.ndarray, total: float) -> np.ndarray:
        """The same, for a vector known only by its sum in each bin and its total."""
        z = self._expected * -total
        z += sums.cumsum()
        z *= self.scale
        return z


def midpoints(ordered: np.ndarray, max_bins: int | None) -> np.ndarray:
    """Thresholds halfway between neighbouring values; at quantiles, if there are too many."""
    rises = ordered[1:] > ordered[:-1]
    if max_bins is not None and np.count_nonzero(rises) > max_bins:
        quantiles = ordered[np.arange(1, max_bins + 1) * len(ordered) // (max_bins + 1)]
        # Cut above each quantile's value, or below it when it is the largest.
        above = np.minimum(
            ordered.searchsorted(quantiles, "right"), ordered.searchsorted(ordered[-1])
        )
    else:
        above = rises.nonzero()[0] + 1
    low, high = ordered[above - 1], ordered[above]
    middle = low / 2 + high / 2
    return np.where(middle > low, middle, high)  # adjacent floats have nothing between them


def distinct_splits(
    ordered: np.ndarray, offered: Sequence[float] | np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The smallest threshold of each distinct split, and its left count; the last has all rows."""
    thresholds = np.concatenate([[-np.inf], offered, [np.inf]])
    thresholds.sort()
    if np.isnan(thresholds[-1]):
        raise ValueError("thresholds must be numbers; one of them is NaN.")
    n_left = ordered.searchsorted(thresholds)
    new = (n_left[1:] > n_left[:-1]).nonzero()[0] + 1
    return thresholds[new], n_left[new]


def find_bins(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """How many of the sorted edges each value has reached.

    Binary search is slow on many values, so lay an even grid over the edges and look each
    value's cell up. Only a value that shares its cell with an edge needs the search.
    """
    if len(values) < GRID_CELLS // 8 or len(edges) < 2 or not 1e-99 < np.ptp(edges) < 1e99:
        return edges.searchsorted(values, "right")

    def cell(x: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):  # an infinite position is clipped like any far one
            position = np.subtract(x, edges[0], dtype=np.float64)
            position *= GRID_CELLS / np.ptp(edges)
        position += 1
        return position.clip(0, GRID_CELLS + 2, out=position).astype(np.intp)

    edges_in_cell = np.bincount(cell(edges), minlength=GRID_CELLS + 3)
    table = edges_in_cell.cumsum(dtype=np.int32)
    table[edges_in_cell > 0] = -1
    bins = table.take(cell(values))
    unsure = (bins < 0).nonzero()[0]
    bins[unsure] = edges.searchsorted(values[unsure], "right")
    return bins
