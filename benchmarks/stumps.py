"""Boosted stumps against LightGBM and XGBoost at depth 1."""

from dataclasses import replace
from functools import partial
from typing import Any

import lightgbm
import numpy as np
import xgboost
from sklearn import datasets as bundled

from benchmarks import inputs
from benchmarks.timing import THREADS, Contender, on_any_threads, race
from helpers import BoostedStumpsRegressor
from helpers.datasets import Dataset, load_boston
from helpers.textbook import stumps as textbook

ROUNDS, RATE = 1000, 0.01
SHAPES = [(100, 3), (300, 5), (3000, 10), (10**5, 2), (10**5, 10), (10**6, 10)]
WIDE_SHAPES = [(1000, 100), (30_000, 100), (1000, 500), (20_000, 500)]


def fit_lightgbm(data: Dataset, rounds: int, threads: int, layout: str) -> lightgbm.Booster:
    options: dict[str, Any] = {"num_leaves": 2, "learning_rate": RATE}
    options |= {"num_threads": threads, layout: True}
    options |= {"min_data_in_leaf": 1, "min_data_in_bin": 1, "boost_from_average": False}
    options |= {"objective": "l2", "metric": "none", "verbose": -1}
    booster = lightgbm.Booster(
        options, lightgbm.Dataset(data.X_train, data.y_train, params=options)
    )
    for _ in range(rounds):  # without the callbacks and the final copy of lightgbm.train
        booster.update()
    return booster


def fit_xgboost(data: Dataset, rounds: int, threads: int) -> xgboost.Booster:
    options = {"max_depth": 1, "eta": RATE, "lambda": 0, "base_score": 0, "nthread": threads}
    rows = xgboost.QuantileDMatrix(data.X_train, data.y_train, nthread=threads)
    booster = xgboost.Booster(options, [rows])
    for done in range(rounds):
        booster.update(rows, done)
    return booster


def libraries(data: Dataset, rounds: int) -> list[Contender]:
    quality = partial(test_mse, data)
    peers = [Contender("XGBoost", partial(fit_xgboost, data, rounds, t), quality) for t in THREADS]
    for layout in ("force_col_wise", "force_row_wise"):
        fits = (partial(fit_lightgbm, data, rounds, threads, layout) for threads in THREADS)
        peers += [Contender("LightGBM", fit, quality) for fit in fits]
    return peers


def predict(model: Any, X: np.ndarray) -> np.ndarray:
    return model.inplace_predict(X) if isinstance(model, xgboost.Booster) else model.predict(X)


def test_mse(data: Dataset, model: Any) -> str:
    return f"{np.mean((predict(model, data.X_test) - data.y_test) ** 2):.4g}"


def ours(data: Dataset, rounds: int = ROUNDS) -> list[Contender]:
    fit = partial(BoostedStumpsRegressor(rounds, RATE, init="zero").fit, data.X_train, data.y_train)
    return on_any_threads(Contender("ours", fit, partial(test_mse, data)))


def boosting() -> None:
    """Boosted stumps, 1,000 rounds. Quality is test MSE."""
    boston = replace(load_boston(), source="Boston, 253 × 2")
    X, y = bundled.load_diabetes(return_X_y=True)
    diabetes = Dataset("diabetes, 221 × 10", "", X[::2].copy(), y[::2].copy(), X[1::2], y[1::2])
    for data in (boston, diabetes):
        race(data.source, ours(data), libraries(data, ROUNDS))
    for shape in SHAPES + WIDE_SHAPES:
        data = inputs.regression(*shape)
        race(data.source, ours(data), libraries(data, ROUNDS))
    slow = partial(
        textbook.fit_boosting, boston.X_train, boston.y_train, boston.thresholds or [], 50, RATE
    )
    race(boston.source, ours(boston), [Contender("textbook (estimate)", slow, scale=ROUNDS / 50)])


def curve() -> None:
    """The test-error curve on Boston: fit 10 million rounds, and score at 300 values of B."""
    data, rounds, sample = load_boston(), 10**7, 20_000

    def our_curve() -> list[float]:
        model = BoostedStumpsRegressor(rounds, RATE, init="zero").fit(data.X_train, data.y_train)
        stages = model.staged_predict(data.X_test, np.geomspace(1, rounds, 300).astype(int))
        return [np.mean((stage - data.y_test) ** 2) for stage in stages]

    # The least that a library can do: fit, then pass the test rows through each tree once.
    def fit_and_predict(peer: Contender) -> np.ndarray:
        return predict(peer.run(), data.X_test)

    peers = [
        Contender(f"{peer.name} (estimate)", partial(fit_and_predict, peer), scale=rounds / sample)
        for peer in libraries(data, sample)
    ]
    race("Boston, B = 10,000,000", [Contender("ours", our_curve)], peers)
