"""What every loader returns, and the ways to split it."""

import random
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer

from helpers.algorithms.checks import LabelledSets, Matrix
from helpers.markdown import in_full


@dataclass(frozen=True, repr=False)
class Dataset:
    """The split data with its own description, so that no notebook needs to know which it is."""

    source: str  # one line of plain text
    about: str  # a paragraph of plain text
    X_train: Matrix
    y_train: np.ndarray
    X_test: Matrix
    y_test: np.ndarray
    X_valid: Matrix = None
    y_valid: Any = None

    # Tables
    feature_names: list[str] = field(default_factory=list)
    target_name: str = "class"
    unit: str = ""
    thresholds: list[np.ndarray] | None = None
    table: Any = None  # every row in file order, with its gaps, and the target last
    treatment: dict[str, str] = field(default_factory=dict)  # what was done to each column
    origins: list[str] = field(default_factory=list)  # each feature's column
    flags: frozenset[int] = frozenset()  # the features that stand for yes or no

    # Sparse sets
    about_zero: str = "The files do not say what an absent value stands for."
    months: dict[str, np.ndarray] | None = None  # by set, as are the scores
    scores: dict[str, np.ndarray] | None = None

    # Images
    side: int = 0
    class_names: dict[Any, str] = field(default_factory=dict)  # by label

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(y):,} {name}" for name, (_, y) in self.sets.items())
        return f"<Dataset: {self.source}; {sizes}>"

    @property
    def sets(self) -> LabelledSets:
        """(X, y) for "train", "valid" if there is one, and "test"."""
        names = ["train", "test"] if self.X_valid is None else ["train", "valid", "test"]
        return {name: (getattr(self, f"X_{name}"), getattr(self, f"y_{name}")) for name in names}

    @property
    def is_lopsided(self) -> bool:
        """Does a class dominate, so that accuracy alone would flatter?"""
        shares = pd.Series(self.y_train).value_counts(normalize=True)
        return shares.max() >= min(0.6, 3 * shares.min())

    def name(self, feature: int) -> str:
        return self.feature_names[feature] if self.feature_names else f"x{feature}"

    def question(self, feature: int, threshold: float) -> str:
        """What a row must answer with yes to go right."""
        return self.name(feature) + ("?" if feature in self.flags else f" > {in_full(threshold)}?")

    def sample(self, n_train: int) -> Self:
        """A seeded sample of about n_train training rows, with the other sets in proportion."""
        if (share := n_train / len(self.y_train)) >= 1:
            return self
        changes: dict[str, Any] = {"source": f"{self.source} (a {share:.0%} sample)"}
        for name, (X, y) in self.sets.items():
            rows = split_in_proportion(y, share, 1 - share)[0]
            changes |= {f"X_{name}": X[rows], f"y_{name}": y[rows]}
            for extra in filter(vars(self).get, ("months", "scores")):
                changes.setdefault(extra, {})[name] = getattr(self, extra)[name][rows]
        return replace(self, **changes)


def split_in_proportion(y: np.ndarray, *shares: float) -> list[np.ndarray]:
    """Shuffled rows for each share of each class. The first part gets a row of every class."""
    order = np.random.default_rng(0).permutation(len(y))
    classes = pd.Series(y[order]).groupby(y[order])
    rank = classes.cumcount()
    place = (rank + 0.5) / classes.transform("size") * (rank > 0)
    part = np.cumsum(shares).searchsorted(place, "right")
    return [order[part == i] for i in range(len(shares))]


def fill_gaps(X: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Each missing value becomes its column's median over the training rows."""
    imputer = SimpleImputer(strategy="median", keep_empty_features=True)
    return imputer.fit(X[train]).transform(X) if np.isnan(X).any() else X


def named_sets(X: Matrix, y: np.ndarray, parts: Any, **per_row: np.ndarray) -> dict[str, Any]:
    """Arguments for Dataset, from the training, (validation) and test rows."""
    rows = dict(zip(["train", "valid", "test"] if len(parts) == 3 else ["train", "test"], parts))
    sets = {f"{key}_{name}": A[r] for name, r in rows.items() for key, A in zip("Xy", (X, y))}
    return sets | {key: {name: A[r] for name, r in rows.items()} for key, A in per_row.items()}


def shuffled(n: int) -> list[np.ndarray]:
    """A seeded 60 / 20 / 20 split of n rows."""
    return np.split(np.random.default_rng(0).permutation(n), [n * 3 // 5, n - n // 5])


def r_halves(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows, from 0, that `set.seed(seed); sample(n, n %/% 2)` draws in R 3.6+, and the rest."""
    scrambled = [seed := (69069 * seed + 1) % 2**32 for _ in range(51 + 624)]
    twister, pool, drawn = random.Random(), list(range(n)), list[int]()
    twister.setstate((3, (*scrambled[51:], 624), None))  # R's generator is Python's but for this
    while len(drawn) < n // 2:
        bits, index = (len(pool) - 1).bit_length(), 0
        for _ in range(bits // 16 + 1):
            index = ((index << 16) + twister.getrandbits(16)) % 2**bits
        if index < len(pool):
            pool[index], pool[-1] = pool[-1], pool[index]
            drawn.append(pool.pop())
    return np.array(drawn), np.sort(pool)
