"""Means with 95% intervals, and the words that an interval allows."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from sklearn.metrics import auc, roc_curve

from helpers.markdown import spec_for


class Estimate(NamedTuple):
    mean: float
    margin: float

    def __format__(self, spec: str) -> str:
        if spec in ("", "+"):  # as many figures as the size calls for
            spec += spec_for(max(abs(self.mean), self.margin))
        text = f"{self.mean:{spec}} ± {self.margin:{spec.lstrip('+')}}"
        return text.replace("-", "−").replace(" ", "\N{NO-BREAK SPACE}")

    @property
    def points(self) -> str:
        """A difference of accuracies, in percentage points."""
        return f"{Estimate(100 * self.mean, 100 * self.margin):+.2f} points"

    def minus(self, other: "Estimate") -> "Estimate":
        """The gap to an estimate from other rows, so that the two cannot be paired."""
        return Estimate(self.mean - other.mean, float(np.hypot(self.margin, other.margin)))

    def pick(self, above: str, tie: str, below: str) -> str:
        """The words for a difference that is above zero, within the noise, or below it."""
        return above if self.mean > self.margin else below if self.mean < -self.margin else tie

    @property
    def verdict(self) -> str:
        """For a difference of accuracies: how the first model fares against the second."""
        return self.pick("beats", "ties with", "loses to")


def estimate(values: np.ndarray) -> Estimate:
    """The mean of one value per row, or of (seeds, rows) values. Both sources of noise count."""
    table = np.atleast_2d(np.asarray(values, float))
    samples = [sample for sample in (table.mean(axis=0), table.mean(axis=1)) if len(sample) > 1]
    variances = np.array([sample.var(ddof=1) / len(sample) for sample in samples])
    if not variances.any():  # n rows that are all right still allow a rate of mistakes near 3.7 / n
        counts_hits = np.asarray(values).dtype in (bool, np.int8)
        return Estimate(float(table.mean()), counts_hits * (1 - 0.025 ** (1 / table.shape[1])))
    # Welch and Satterthwaite's degrees of freedom: a few seeds widen the interval.
    freedom = variances.sum() ** 2 / (variances**2 / [len(s) - 1 for s in samples]).sum()
    return Estimate(float(table.mean()), float(stdtrit(freedom, 0.975) * variances.sum() ** 0.5))


def difference(first: np.ndarray, second: np.ndarray) -> Estimate:
    """First minus second, on the same rows. Pairing removes the noise that they share."""
    kind = np.int8 if np.asarray(first).dtype == np.asarray(second).dtype == bool else float
    return estimate(np.asarray(first, kind) - np.asarray(second, kind))


def recalls(hits: np.ndarray, labels: np.ndarray) -> pd.Series:
    """The share of each class's rows that came out right. Their mean is balanced accuracy."""
    return pd.Series(np.atleast_2d(hits).mean(axis=0)).groupby(labels).mean()


def detection(truth: np.ndarray, scores: np.ndarray, false_alarms: float) -> dict[str, float]:
    """The area under the ROC curve, and the most that is caught within a rate of false alarms."""
    alarms, caught, _ = roc_curve(truth, scores, drop_intermediate=False)
    return {"AUC": auc(alarms, caught), "caught": caught[alarms <= false_alarms].max(initial=0)}
