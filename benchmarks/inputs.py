"""The real data sets, and generated ones of other shapes."""

from functools import cache

import numpy as np
from scipy import sparse

from helpers import datasets
from helpers.datasets import Dataset
from helpers.settings import Settings

N_TEST = 5000


@cache
def virus() -> Dataset:
    return datasets.demo_virus() if Settings().demo else datasets.load_virus()


@cache
def letters() -> Dataset:
    return datasets.demo_alphabets() if Settings().demo else datasets.load_alphabets()


def split(name: str, X: np.ndarray, y: np.ndarray) -> Dataset:
    name = f"{name}, {len(y) - N_TEST:,} × {X.shape[1]:,}"
    return Dataset(name, "", X[N_TEST:], y[N_TEST:], X[:N_TEST], y[:N_TEST])


def regression(n_rows: int, n_features: int) -> Dataset:
    """A sum of waves of falling size, one for each feature, plus noise."""
    rng = np.random.default_rng(n_rows + n_features)
    X = rng.normal(size=(n_rows + N_TEST, n_features)).astype(np.float32)
    waves = np.sin(X * rng.uniform(0.5, 2, n_features)) / np.arange(1, n_features + 1) ** 0.5
    return split("generated", X, waves.sum(axis=1) + rng.normal(0, 0.5, len(X)))


def classification(n_rows: int, n_features: int, n_classes: int, density: float = 1) -> Dataset:
    """The class is the largest of some noisy linear functions of the first 20 features."""
    rng, shape = np.random.default_rng(n_rows + n_features), (n_rows + N_TEST, n_features)
    if density < 1:
        common = sparse.random_array((shape[0], 20), density=0.3, rng=rng)
        rare = sparse.random_array((shape[0], n_features - 20), density=density, rng=rng)
        X = sparse.hstack([common, rare], format="csr", dtype=np.float32)
    else:
        X = rng.normal(size=shape).astype(np.float32)
    signal = X[:, :20] @ rng.normal(size=(min(20, n_features), n_classes))
    y = (signal + rng.normal(0, 0.3, signal.shape)).argmax(axis=1)
    return split(f"generated {'sparse' if density < 1 else 'dense'}, {n_classes} classes", X, y)
