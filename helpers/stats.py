"""Means with 95% intervals, and the words that an interval allows."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit


class Estimate(NamedTuple):
    mean: float
    margin: float

    def __format__(self, spec: str) -> str:
        text = f"{self.mean:{spec}} ± {self.margin:{spec.lstrip('+')}}"
        return text.replace("-", "−").replace(" ", "\N{NO-BREAK SPACE}")

    @property
    def points(self) -> str:
        """A difference of accuracies, in percentage points."""
        return f"{Estimate(100 * self.mean, 100 * self.margin):+.2f} points"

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
    if not variances.any():
        return Estimate(float(table.mean()), 0.0)
    # Welch and Satterthwaite's degrees of freedom: a few seeds widen the interval.
    freedom = variances.sum() ** 2 / (variances**2 / [len(s) - 1 for s in samples]).sum()
    return Estimate(float(table.mean()), float(stdtrit(freedom, 0.975) * variances.sum() ** 0.5))


def difference(first: np.ndarray, second: np.ndarray) -> Estimate:
    """First minus second, on the same rows. Pairing removes the noise that they share."""
    return estimate(np.asarray(first, float) - np.asarray(second, float))
