"""The unit of work in a sweep: fit a model, time it, and score it on every set."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from helpers.algorithms.checks import LabelledSets, Matrix


@dataclass(frozen=True)
class Trial:
    model: Any
    seconds: float
    hits: dict[str, np.ndarray]  # for each set, which rows came out right


def trial(sets: LabelledSets, model: Any, recipe: Callable | None = None, *options: Any) -> Trial:
    """Fit a copy of the model on the "train" set, or with `recipe(model, sets, *options)`.

    A recipe returns the fitted model. It is never shown the "test" set.
    """
    model, started = clone(model), time.perf_counter()
    seen = {name: rows for name, rows in sets.items() if name != "test"}
    # In an experiment, a model that stalls is a result, and its scores say so.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = recipe(model, seen, *options) if recipe else model.fit(*seen["train"])
    seconds, classes = time.perf_counter() - started, np.unique(sets["train"][1])
    return Trial(model, seconds, {k: answers(model, X, classes) == y for k, (X, y) in sets.items()})


def answers(model: Any, X: Matrix, classes: np.ndarray) -> np.ndarray:
    """The likeliest class. This also serves a model that learned them as numbers or one-hot."""
    if not hasattr(model, "predict_proba"):
        return model.predict(X)
    return classes[model.predict_proba(X).argmax(axis=1)]
