import numpy as np
import pytest
from scipy import stats

from helpers.markdown import in_full, sig
from helpers.stats import Estimate, detection, difference, estimate, recalls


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


def test_points_keep_the_sign_of_first_minus_second():
    assert difference([1, 1, 1, 0], [0, 1, 1, 0]).points.startswith("+25.00")
    assert difference([0, 1, 1, 0], [1, 1, 1, 0]).points.startswith("−25.00")


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (54.8912, "54.89"),
        (1.23456e-4, "0.0001235"),
        (1234567.8, "1,234,568"),
        (-2e-9, "−2.000e−09"),
    ],
)
def test_numbers_keep_their_figures(number, text):
    assert sig(number) == text
    assert format(Estimate(number, 0)).startswith(text)


def test_a_threshold_is_written_in_full():
    assert [in_full(x) for x in (0.1 + 0.2, 85_681_843.5, -4.0)] == ["0.3", "85,681,843.5", "-4"]


def test_recall_and_detection():
    truth, scores = np.array([0, 0, 0, 0, 1, 1]), np.array([1, 2, 3, 5, 4, 6])
    assert recalls(np.array([1, 1, 1, 0, 0, 1]), truth).tolist() == [0.75, 0.5]
    assert detection(truth, scores, 0.2) == {"AUC": 7 / 8, "caught": 0.5}
    assert detection(truth, scores, 0.25)["caught"] == 1


def test_a_perfect_score_keeps_the_margin_of_the_exact_binomial_interval():
    right, low = np.ones(69, bool), stats.binomtest(69, 69).proportion_ci().low
    assert estimate(right).margin == pytest.approx(1 - low)
    assert difference(right, right) == pytest.approx((0, 1 - low))
