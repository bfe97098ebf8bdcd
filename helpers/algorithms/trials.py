"""The units of work in a sweep: fit a model on the "train" set, time it, and score every set."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from helpers.algorithms.checks import LabelledSets, Matrix
from helpers.algorithms.forest import fastest_layout
from helpers.algorithms.network import SCHEDULES, NeuralNetClassifier, has_settled


@dataclass(frozen=True)
class Trial:
    model: Any
    seconds: float
    hits: dict[str, np.ndarray]  # for each set, which rows came out right


def finish(model: Any, started: float, sets: LabelledSets, predict: Callable) -> Trial:
    seconds = time.perf_counter() - started
    return Trial(model, seconds, {name: predict(X) == y for name, (X, y) in sets.items()})


def trial(sets: LabelledSets, model: Any) -> Trial:
    started = time.perf_counter()
    model = clone(model).fit(*sets["train"])
    return finish(model, started, sets, model.predict)


def forest_trial(sets: LabelledSets, forest: Any) -> Trial:
    """The forest itself, near a gigabyte, is not kept. Its out-of-bag hits are."""
    (X, y), started = sets["train"], time.perf_counter()
    forest = clone(forest).set_params(oob_score=True)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
        forest.fit(fastest_layout(X), y)
    forest.set_params(n_jobs=1)  # threads would add the votes in varying order
    result = finish(None, started, sets, forest.predict)
    votes = forest.oob_decision_function_
    oob = (forest.classes_[votes.argmax(axis=1)] == y)[votes.any(axis=1)]
    return replace(result, hits=result.hits | {"oob": oob})


def xgboost_trial(sets: LabelledSets, booster: Any) -> Trial:
    """Stops early on the "valid" set. XGBoost wants its classes numbered from 0."""
    (X, y), (X_valid, y_valid), started = sets["train"], sets["valid"], time.perf_counter()
    classes, known = np.unique(y), np.isin(y_valid, y)
    watched = X_valid[known], classes.searchsorted(y_valid[known])
    booster = clone(booster).fit(X, classes.searchsorted(y), eval_set=[watched], verbose=False)
    return finish(booster, started, sets, lambda X: classes[booster.predict(X)])


def library_trial(sets: LabelledSets, like: NeuralNetClassifier) -> Trial:
    """scikit-learn's network, with the layers, rates and stopping rule of one of ours."""
    (X, y), started = sets["train"], time.perf_counter()
    classes = np.unique(y)
    targets = y[:, None] == classes  # one-hot targets give sigmoid outputs instead of softmax
    model = MLPClassifier(like.hidden_layer_sizes, "relu", solver="sgd", momentum=0, alpha=0)
    model.set_params(batch_size=min(like.batch_size, len(y)), max_iter=1, warm_start=True)
    model.set_params(random_state=np.random.RandomState(like.random_state))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for epoch in range(1, like.max_epochs + 1):
            rate = like.learning_rate * SCHEDULES["inverse_sqrt_epoch"](epoch, 0)
            model.set_params(learning_rate_init=rate).fit(X, targets)
            if has_settled(model.loss_curve_, like.tol):
                break
    return finish(model, started, sets, lambda X: classes[model.predict_proba(X).argmax(axis=1)])


def shifted(X: Matrix, reach: int, rng: np.random.Generator) -> np.ndarray:
    """Each square image, moved by up to `reach` pixels down and across."""
    side = round(X.shape[1] ** 0.5)
    padded = np.pad(X.reshape(-1, side, side), [(0, 0), (reach, reach), (reach, reach)])
    windows = sliding_window_view(padded, (side, side), axis=(1, 2))
    down, across = rng.integers(2 * reach + 1, size=(2, len(X)))
    return windows[np.arange(len(X)), down, across].reshape(X.shape)


def shifting_trial(sets: LabelledSets, network: NeuralNetClassifier, reach: int) -> Trial:
    """Train on freshly shifted images each epoch, while the rate falls in a straight line."""
    (X, y), started = sets["train"], time.perf_counter()
    model, rng = clone(network), np.random.default_rng(network.random_state)
    for done in range(network.max_epochs):
        model.learning_rate = network.learning_rate * (1 - done / network.max_epochs)
        model.partial_fit(shifted(X, reach, rng), y)
    return finish(model, started, sets, model.predict)
