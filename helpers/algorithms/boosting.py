"""Boosted stumps, without ever forming a residual.

Let h_k be stump k's indicator, centred and scaled to length 1, and z_k = <r, h_k>. The stump
that fits the residuals r best has the largest |z_k|, and its fit is mean(r) + z_k h_k. Taking
η times that off r changes every z_j by -η z_k <h_k, h_j>: one row of the Gram matrix.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from numbers import Integral, Real
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg.blas import daxpy, idamax
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_scalar
from sklearn.utils.validation import validate_data

from helpers.algorithms.candidates import Candidates, Thresholds, find_bins
from helpers.algorithms.checks import FLOATS, Matrix, check_choice, check_exact, rows_to_predict
from helpers.algorithms.gram import GramRows

# For each feature in use: its edges, and the height of the model's step function in each bin.
Shapes = dict[int, tuple[np.ndarray, np.ndarray]]


def boost(
    candidates: Candidates, y: np.ndarray, rounds: int, rate: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each round's stump, and the weight that it adds to that stump's centred indicator."""
    z, gram, n_slots = candidates.scores(y), GramRows(candidates), len(candidates)
    picks, steps = np.empty(rounds, np.int32), np.empty(rounds)
    # Indexing a memoryview gives plain Python numbers, twice as fast as indexing the array.
    score, pick, step = z.data, picks.data, steps.data
    scale = (rate * candidates.weight_per_score).data
    for b in range(rounds):
        pick[b] = k = idamax(z)
        step[b] = weight = score[k] * scale[k]
        daxpy(gram[k], z, n_slots, -weight)  # z -= weight * gram[k], in place
    return picks, steps


class History(NamedTuple):
    """What `boost` did, from which the model after any round can be rebuilt."""

    picks: np.ndarray  # one per round
    steps: np.ndarray
    feature: np.ndarray  # one per candidate
    threshold: np.ndarray
    share: np.ndarray
    mean: float
    start: float
    rate: float

    def models(self, rounds: Sequence[int] | np.ndarray) -> Iterator[tuple[float, Shapes]]:
        """The intercept and the step functions after each of the given numbers of rounds."""
        weights = np.zeros(len(self.feature))
        for done, b in pairwise([0, *rounds]):
            weights += np.bincount(self.picks[done:b], self.steps[done:b], len(weights))
            used, shapes = weights.nonzero()[0], {}
            for feature in np.unique(self.feature[used]).tolist():
                slots = used[self.feature[used] == feature]
                # A stump adds its weight to every bin left of its threshold, and is centred.
                heights = np.append(weights[slots][::-1].cumsum()[::-1], 0)
                shapes[feature] = (
                    self.threshold[slots],
                    heights - weights[slots] @ self.share[slots],
                )
            # Each round also takes a share η off the mean residual.
            yield self.mean - (self.mean - self.start) * (1 - self.rate) ** b, shapes


class BoostedStumpsRegressor(RegressorMixin, BaseEstimator):
    """Add `learning_rate` times the best stump for the residuals, again and again.

    The model starts from the labels' "mean", or with `init="zero"` from 0.
    `thresholds` holds one array per feature. Without it, each feature gets at most `max_bins`
    thresholds at its quantiles (None: every midpoint). The fitted model is `intercept_` plus
    one step function per feature, `shapes_`, so predicting costs the same for any length of run.
    """

    intercept_: float
    shapes_: Shapes
    _history: History

    def __init__(
        self,
        n_estimators: int = 1000,
        learning_rate: float = 0.01,
        thresholds: Thresholds = None,
        max_bins: int | None = 255,
        init: str = "mean",
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.thresholds = thresholds
        self.max_bins = max_bins
        self.init = init

    def fit(self, X: Matrix, y: np.ndarray) -> Self:
        check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1, max_val=10**9)
        if not isinstance(self.learning_rate, Real) or not 0 < float(self.learning_rate) < 2:
            raise ValueError(f"learning_rate must lie between 0 and 2; got {self.learning_rate!r}.")
        if self.max_bins is not None:
            check_scalar(self.max_bins, "max_bins", Integral, min_val=1)
        check_choice("init", self.init, ("mean", "zero"))
        check_exact(X)
        X, y = validate_data(self, X, y, dtype=FLOATS, y_numeric=True)
        y = y.astype(np.float64)

        candidates = Candidates(X, self.thresholds, self.max_bins)
        picks, steps = boost(candidates, y, self.n_estimators, self.learning_rate)
        stumps = candidates.feature, candidates.threshold, candidates.share
        start = y.mean() if self.init == "mean" else 0.0
        self._history = History(picks, steps, *stumps, y.mean(), start, self.learning_rate)
        self.intercept_, self.shapes_ = next(self._history.models([self.n_estimators]))
        return self

    def predict(self, X: Matrix) -> np.ndarray:
        return add_up(rows_to_predict(self, X), self.intercept_, self.shapes_)

    def staged_predict(
        self, X: Matrix, rounds: Sequence[int] | np.ndarray | None = None
    ) -> Iterator[np.ndarray]:
        """The prediction after each of the given numbers of rounds (default: after every one)."""
        X = rows_to_predict(self, X)
        last = len(self._history.picks)
        rounds = range(1, last + 1) if rounds is None else rounds
        if (np.diff(rounds, prepend=0, append=last) < 0).any():
            raise ValueError(f"rounds must rise, from 0 to at most {last}.")
        return (add_up(X, *model) for model in self._history.models(rounds))


def add_up(X: np.ndarray, intercept: float, shapes: Shapes) -> np.ndarray:
    """The sum of the step functions at the rows of X."""
    total = np.zeros(len(X))
    for feature, (edges, heights) in shapes.items():
        total += heights.take(find_bins(X[:, feature], edges))
    return total + intercept
