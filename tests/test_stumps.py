import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from support import REFERENCE, awkward_table

from helpers import BoostedStumpsRegressor, StumpRegressor
from helpers.algorithms import gram
from helpers.algorithms.candidates import find_bins
from helpers.datasets import BOSTON_THRESHOLDS, load_boston, r_halves
from helpers.textbook import stumps as textbook


def mse(model, X, y):
    return np.mean((model.predict(X) - y) ** 2)


@pytest.mark.parametrize("r", list(pd.read_csv(REFERENCE / "boston_r.csv").itertuples()))
def test_split_and_errors_equal_rs(r):
    drawn = np.loadtxt(REFERENCE / "r_splits" / f"seed_{r.seed}.csv", int, delimiter=",")
    train, test = r_halves(506, r.seed)
    assert list(train + 1) == list(drawn)
    table = load_boston().table
    train, test = ((table[rows, :2], table[rows, 2]) for rows in (train, test))

    stump = StumpRegressor(BOSTON_THRESHOLDS).fit(*train)
    assert (["lstat", "rm"][stump.feature_], stump.threshold_) == (
        r.stump_feature,
        r.stump_threshold,
    )
    boosted = BoostedStumpsRegressor(thresholds=BOSTON_THRESHOLDS, init="zero").fit(*train)
    ours = [mse(stump, *test), mse(boosted, *test), mse(boosted, *train)]
    assert ours == pytest.approx(
        [r.stump_test_mse, r.boosted_test_mse, r.boosted_train_mse], abs=1e-10
    )


def test_default_birthday_is_rs_seed_311():
    data = load_boston()
    assert np.array_equal(data.y_train, data.table[r_halves(506, 311)[0], 2])


def problem(seed):
    rng = np.random.default_rng(seed)
    X = awkward_table(rng, rng.integers(2, 40), 3)
    y = rng.integers(-2, 3, len(X)) * 1.0 if seed % 2 else rng.normal(5, 1, len(X))
    thresholds = [rng.permutation(np.r_[column, column + 0.01, -1e9]) for column in X.T]
    return X, y, thresholds, awkward_table(rng, 50, 3)


@pytest.mark.parametrize("seed", range(60))
def test_stump_equals_textbook(seed):
    X, y, thresholds, _ = problem(seed)
    fast = StumpRegressor(thresholds).fit(X, y)
    found = fast.feature_, fast.threshold_, fast.left_, fast.right_
    assert found == pytest.approx(textbook.fit_stump(X, y, thresholds))


@pytest.mark.parametrize("seed", range(24))
def test_boosting_equals_textbook_on_unseen_rows(seed, monkeypatch):
    if seed % 3 == 1:
        monkeypatch.setattr(gram, "MIN_JOINT_ROWS", 0)
    if seed % 3 == 2:
        monkeypatch.setattr(gram, "MAX_BYTES", 1000)
    X, y, thresholds, unseen = problem(seed)
    stumps = textbook.fit_boosting(X, y, thresholds, 25, 0.2)
    model = BoostedStumpsRegressor(25, 0.2, thresholds, init="zero").fit(X, y)
    expected = [textbook.predict_boosting(stumps[:b], unseen, 0.2) for b in range(1, 26)]
    np.testing.assert_allclose(list(model.staged_predict(unseen)), expected, atol=1e-9)
    np.testing.assert_allclose(model.predict(unseen), expected[-1], atol=1e-9)


@pytest.mark.parametrize("levels", [200, 256, 700])
def test_boosting_equals_scikit_learn_on_many_rows(levels):
    rng = np.random.default_rng(0)
    X = rng.integers(levels, size=(6000, 3)).astype(np.float32)
    y = np.sin(X / 30).sum(axis=1) + rng.normal(size=len(X))
    library = GradientBoostingRegressor(init="zero", max_depth=1, n_estimators=60).fit(X, y)
    ours = BoostedStumpsRegressor(60, 0.1, max_bins=None, init="zero").fit(X, y)
    np.testing.assert_allclose(ours.predict(X), library.predict(X), atol=1e-8)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_grid_lookup_equals_binary_search(dtype):
    values = np.random.default_rng(0).standard_cauchy(20_000).astype(dtype)
    edges = np.unique(values[:200]).astype(float)
    values[-2:] = np.finfo(dtype).min, np.finfo(dtype).max
    assert np.array_equal(find_bins(values, edges), edges.searchsorted(values, "right"))


def test_max_bins_caps_thresholds_at_quantiles():
    X = np.arange(100.0)[:, None]
    edges, _ = BoostedStumpsRegressor(max_bins=3).fit(X, X[:, 0]).shapes_[0]
    assert edges == pytest.approx([25, 50, 75], abs=1)


def test_adjacent_floats_are_split():
    X = np.array([[1.0], [np.nextafter(1.0, 2)]])
    assert list(StumpRegressor().fit(X, [0, 1]).predict(X)) == [0, 1]


@pytest.mark.parametrize("model", [StumpRegressor(), BoostedStumpsRegressor(200, 0.5)])
def test_huge_targets_with_little_spread(model):
    data = load_boston()
    X, y = data.X_train, data.y_train / 100
    np.testing.assert_allclose(
        model.fit(X, y + 1e9).predict(X) - 1e9, model.fit(X, y).predict(X), atol=1e-5
    )


def test_boosting_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(gram, "MAX_BYTES", 2**22)
    X = np.random.default_rng(0).normal(size=(2000, 30))
    tracemalloc.start()
    BoostedStumpsRegressor(500, 0.1, max_bins=None).fit(X, X.sum(axis=1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # 500 rows of 60,000 candidates would take 240 MB


def test_by_default_boosting_starts_from_the_mean():
    from sklearn.ensemble import GradientBoostingRegressor

    X = np.random.default_rng(0).integers(30, size=(80, 2))
    y = 1e6 + X[:, 0] ** 1.5 + np.sin(X[:, 1])
    library = GradientBoostingRegressor(max_depth=1, n_estimators=100, learning_rate=0.01)
    ours = BoostedStumpsRegressor(100).fit(X, y)
    np.testing.assert_allclose(ours.predict(X), library.fit(X, y).predict(X), rtol=1e-12)
    assert ours.score(X, y) > 0.5
