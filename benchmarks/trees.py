"""The median tree, its pruning and the forest grid, against scikit-learn."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks import inputs
from benchmarks.timing import Contender, race
from helpers import MedianTreeClassifier, forest_grid, pruning_curve
from helpers.algorithms.pool import MAX_DENSE_CELLS, fastest_layout
from helpers.datasets import Dataset

SHARES, LIMITS = [0.1, 0.3, 0.5, 0.7, 0.9], [2, 4, 6, 8, 10]
TREES_IN_GRID = 50 + 150 + 250 + 350 + 450
GENERATED = [
    (200, 5, 2, 1),
    (5000, 20, 26, 1),
    (20_000, 20, 1000, 1),
    (50_000, 20, 2, 1),
    (500_000, 20, 2, 1),
    (2000, 2000, 2, 1),
    (20_000, 5000, 2, 0.005),
]


def accuracy(data: Dataset, model: Any) -> str:
    return f"{model.score(data.X_test, data.y_test):.1%}"


def tree() -> None:
    """One full tree. scikit-learn's tries every threshold, ours one. Quality is test accuracy."""
    real = [
        replace(inputs.virus(), source="VirusShare"),
        replace(inputs.letters(), source="letters"),
    ]
    for data in [*real, *(inputs.classification(*shape) for shape in GENERATED)]:
        X, y, quality = data.X_train, data.y_train, partial(accuracy, data)
        layouts = {"dense": fastest_layout(X)}
        if sparse.issparse(X) and np.prod(X.shape) <= MAX_DENSE_CELLS:
            layouts["sparse"] = X.tocsc().astype(np.float32)
        library = DecisionTreeClassifier(criterion="entropy", random_state=0)
        race(
            data.source,
            [
                Contender("ours", partial(MedianTreeClassifier().fit, rows, y), quality)
                for rows in layouts.values()
            ],
            [
                Contender(f"scikit-learn, {name}", partial(library.fit, rows, y), quality)
                for name, rows in layouts.items()
            ],
        )


def pruning() -> None:
    """Greedy pruning with its curve on all three sets."""
    data = inputs.virus()
    grow = partial(MedianTreeClassifier().fit, data.X_train, data.y_train)
    curve = partial(pruning_curve, grow(), data.X_valid, data.y_valid, data.sets)
    race("VirusShare", [Contender("ours", curve)], [Contender("growing our tree", grow)])


def forest() -> None:
    """The 125-setting grid. Both times are scaled up from a few trees per setting."""
    data, our_trees, their_trees = inputs.virus(), 50, 10
    X = fastest_layout(data.X_train)

    def separately() -> None:
        for share in SHARES:
            for limit in LIMITS:
                # Each forest is only fitted; ours is also scored out of bag and on two sets.
                options = {"max_features": share, "min_samples_split": limit, "n_jobs": -1}
                RandomForestClassifier(their_trees, **options).fit(X, data.y_train)

    held_out = {name: data.sets[name] for name in ("valid", "test")}
    grid = partial(forest_grid, data.X_train, data.y_train, [our_trees], SHARES, LIMITS, held_out)
    race(
        "VirusShare (estimate)",
        [Contender("ours", grid, scale=450 / our_trees)],
        [Contender("125 fits (estimate)", separately, scale=TREES_IN_GRID / their_trees)],
    )

    narrow = inputs.classification(5000, 60, 2, density=0.3)
    X = narrow.X_train
    hashed = sparse.csr_array((X.data, 7919 * X.indices, X.indptr), (X.shape[0], 500_000))
    wide, packed = (
        partial(forest_grid, rows, narrow.y_train, [50], [0.1, 0.5]) for rows in (hashed, X)
    )
    race(
        "60 columns in use of 500,000",
        [Contender("ours", wide)],
        [Contender("ours, on the 60", packed)],
    )
