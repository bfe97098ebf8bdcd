"""The regression stump: one feature, one threshold, two means."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from helpers.algorithms.candidates import Candidates, Thresholds
from helpers.algorithms.checks import FLOATS, Matrix, check_exact, rows_to_predict


class StumpRegressor(RegressorMixin, BaseEstimator):
    """The split of least training RSS; on a tie, the first feature, then the lowest threshold.

    `thresholds` holds one array per feature; None tries every midpoint. Rows with
    `X[:, feature_] < threshold_` get `left_`, and the rest `right_`. `rss_curves_` holds, for
    each feature, its distinct thresholds and the training RSS of each.
    """

    def __init__(self, thresholds: Thresholds = None) -> None:
        self.thresholds = thresholds

    def fit(self, X: Matrix, y: np.ndarray) -> Self:
        check_exact(X)
        X, y = validate_data(self, X, y, dtype=FLOATS, y_numeric=True)
        y = y.astype(np.float64)
        candidates = Candidates(X, self.thresholds, max_bins=None)
        gain = candidates.scores(y) ** 2
        splits = candidates.share < 1
        best = np.where(splits, gain, -1).argmax()

        self.feature_ = int(candidates.feature[best])
        self.threshold_ = float(candidates.threshold[best]) if splits[best] else np.inf
        left = self._goes_left(X)
        self.left_ = y[left].mean()
        self.right_ = y[~left].mean() if splits[best] else self.left_

        rss = len(y) * y.var() - gain / candidates.tilt**2
        self.rss_curves_ = [
            (candidates.threshold[first : end - 1], rss[first : end - 1])
            for first, end in zip(candidates.bounds, candidates.bounds[1:])
        ]
        return self

    def predict(self, X: Matrix) -> np.ndarray:
        return np.where(self._goes_left(rows_to_predict(self, X)), self.left_, self.right_)

    def _goes_left(self, X: np.ndarray) -> np.ndarray:
        # A plain Python float would be rounded to float32 against float32 rows.
        return X[:, self.feature_] < np.float64(self.threshold_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True
        return tags
