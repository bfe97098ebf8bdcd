"""What every loader returns."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from helpers.algorithms.checks import LabelledSets, Matrix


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
    is_demo: bool = False

    # Tables
    feature_names: list[str] = field(default_factory=list)
    target_name: str = "class"
    unit: str = ""
    thresholds: list[np.ndarray] | None = None
    table: Any = None  # every row in file order, the target last

    # Sparse sets
    about_zero: str = "The files do not say what an absent value stands for."
    months: dict[str, np.ndarray] | None = None  # by set, as are the scores
    scores: dict[str, np.ndarray] | None = None

    # Images
    class_names: dict[Any, str] = field(default_factory=dict)  # by label

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(y):,} {name}" for name, (_, y) in self.sets.items())
        return f"<Dataset: {self.source}; {sizes}>"

    @property
    def sets(self) -> LabelledSets:
        """(X, y) for "train", "valid" if there is one, and "test"."""
        names = ["train", "test"] if self.X_valid is None else ["train", "valid", "test"]
        return {name: (getattr(self, f"X_{name}"), getattr(self, f"y_{name}")) for name in names}

    def sample(self, n_train: int) -> Self:
        """A seeded sample of at most n_train training rows, with the other sets in proportion."""
        share, rng = n_train / len(self.y_train), np.random.default_rng(0)
        if share >= 1:
            return self
        changes: dict[str, Any] = {"source": f"{self.source} (a {share:.0%} sample)"}
        kept = {}
        for name, (X, y) in self.sets.items():
            kept[name] = rows = rng.permutation(len(y))[: max(1, round(share * len(y)))]
            changes |= {f"X_{name}": X[rows], f"y_{name}": y[rows]}
        for extra in ("months", "scores"):
            if values := getattr(self, extra):
                changes[extra] = {name: values[name][rows] for name, rows in kept.items()}
        return replace(self, **changes)


def shuffled_sets(X: Matrix, y: np.ndarray, **per_row: np.ndarray) -> dict[str, Any]:
    """A seeded 60 / 20 / 20 split, as arguments for Dataset."""
    order = np.random.default_rng(0).permutation(len(y))
    n_train, n_test = len(y) * 3 // 5, len(y) // 5
    parts = dict(zip(["train", "valid", "test"], np.split(order, [n_train, len(y) - n_test])))
    sets = {f"X_{name}": X[rows] for name, rows in parts.items()}
    sets |= {f"y_{name}": y[rows] for name, rows in parts.items()}
    for extra, values in per_row.items():
        sets[extra] = {name: values[rows] for name, rows in parts.items()}
    return sets
