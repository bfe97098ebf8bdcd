import numpy as np
import pytest
from scipy import stats

from helpers.stats import Estimate, difference, estimate


def test_difference_is_the_paired_t_interval():
    a, b = np.random.default_rng(0).normal(size=(2, 30))
    mean, margin = difference(a, b)
    assert (mean - margin, mean + margin) == pytest.approx(
        stats.ttest_rel(a, b).confidence_interval()
    )


def test_interval_covers_the_truth_when_seeds_and_rows_both_vary():
    rng = np.random.default_rng(0)
    results = [estimate(rng.normal(0, 0.1, (3, 1)) + rng.normal(size=200)) for _ in range(1000)]
    assert 0.92 < np.mean([abs(mean) <= margin for mean, margin in results]) < 0.98


def test_a_difference_within_the_noise_is_a_tie():
    assert [Estimate(mean, 1).verdict for mean in (2, 0.9, -2)] == [
        "beats",
        "ties with",
        "loses to",
    ]
    assert difference([1, 0], [1, 0]).verdict == "ties with"
