"""`predict` against the matching scikit-learn model."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks import inputs
from benchmarks.networks import library_network
from benchmarks.timing import Contender, on_any_threads, race
from helpers import (
    BoostedStumpsRegressor,
    MedianTreeClassifier,
    NeuralNetClassifier,
    StumpRegressor,
)
from helpers.datasets import Dataset


def race_predictions(name: str, data: Dataset, ours: Any, peer: Any, X: Any) -> None:
    for model in (ours, peer):
        model.fit(data.X_train, data.y_train)
    for rows in (X[:1], X):
        race(
            f"{name}, {rows.shape[0]:,} row{'s' * (rows is X)}",
            on_any_threads(Contender("ours", partial(ours.predict, rows))),
            on_any_threads(Contender(type(peer).__name__, partial(peer.predict, rows))),
        )


def predict() -> None:
    """Predicting, on float32 rows."""
    table, many = inputs.regression(1000, 5), inputs.regression(100_000, 5).X_train
    race_predictions("stump", table, StumpRegressor(), DecisionTreeRegressor(max_depth=1), many)
    boosted = GradientBoostingRegressor(learning_rate=0.01, n_estimators=1000, max_depth=1)
    race_predictions("boosted stumps", table, BoostedStumpsRegressor(), boosted, many)

    virus, letters = inputs.virus(), inputs.letters()
    stored = virus.X_test.astype(np.float32)
    for name, data, X in (
        ("tree, sparse VirusShare", virus, stored),
        ("tree, dense VirusShare", virus, stored.toarray()),
        ("tree, letters", letters, letters.X_test),
    ):
        peer = DecisionTreeClassifier(criterion="entropy", random_state=0)
        race_predictions(name, data, MedianTreeClassifier(), peer, X)
    ours, peer = NeuralNetClassifier(max_epochs=1), library_network((100,), "sigmoid", 1)
    race_predictions("network, letters", letters, ours, peer, letters.X_test)
