"""The stump and boosting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Stump(NamedTuple):
    feature: int
    threshold: float
    left: float
    right: float

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.where(X[:, self.feature] < self.threshold, self.left, self.right)


def split_rss(y: np.ndarray, left: np.ndarray) -> float:
    return sum(np.sum((y[side] - y[side].mean()) ** 2) for side in (left, ~left))


def fit_stump(X: np.ndarray, y: np.ndarray, thresholds: Sequence[np.ndarray]) -> Stump:
    best, least_rss = Stump(0, np.inf, y.mean(), y.mean()), np.inf
    tie = 1e-13 * len(y) * y.var()  # a smaller difference is only rounding
    for feature in range(X.shape[1]):
        for s in sorted(thresholds[feature]):
            left = X[:, feature] < s
            if left.any() and not left.all() and (rss := split_rss(y, left)) < least_rss - tie:
                best, least_rss = Stump(feature, s, y[left].mean(), y[~left].mean()), rss
    return best


def fit_boosting(
    X: np.ndarray, y: np.ndarray, thresholds: Sequence[np.ndarray], rounds: int, rate: float
) -> list[Stump]:
    stumps, residuals = [], y
    for _ in range(rounds):
        stump = fit_stump(X, residuals, thresholds)
        residuals = residuals - rate * stump.predict(X)
        stumps.append(stump)
    return stumps


def predict_boosting(stumps: list[Stump], X: np.ndarray, rate: float) -> np.ndarray:
    return rate * np.sum([stump.predict(X) for stump in stumps], axis=0)
