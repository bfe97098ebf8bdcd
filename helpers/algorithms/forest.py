"""A whole grid of scikit-learn random forests, for the price of one forest per `max_features`.

A smaller forest is a prefix of a larger one. A tree with `min_samples_split=k` is a fully grown
tree, cut back at the nodes that hold fewer than k rows. So each tree is grown once, and votes
for every setting that it belongs to.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state, check_scalar, check_X_y
from sklearn.utils.multiclass import check_classification_targets

from helpers.algorithms.checks import LabelledSets, Matrix
from helpers.algorithms.twins import twin_groups

TREES_PER_CHUNK = 25
MAX_DENSE_CELLS = 2**28  # 1 GB of float32


class Pool(NamedTuple):
    """The distinct rows of all the sets. Twins go through a tree once, and train as one weight."""

    X: sparse.csr_array
    train: np.ndarray  # for each training row, its row of X
    labels: np.ndarray


def forest_grid(
    X: Matrix,
    y: np.ndarray,
    n_estimators: Sequence[int] = (50, 150, 250, 350, 450),
    max_features: Sequence[float | str | None] = (0.1, 0.3, 0.5, 0.7, 0.9),
    min_samples_split: Sequence[int] = (2, 4, 6, 8, 10),
    eval_sets: LabelledSets | None = None,
    random_state: int | None = 0,
    n_jobs: int = -1,
    sweep: Callable[..., Iterable[Any]] | None = None,
    keep_hits: bool = False,
) -> pd.DataFrame:
    """One row per setting: its parameters, its "oob" accuracy and its accuracy on each set.

    Chunks of trees run on `n_jobs` threads, or through `sweep(function, shared, tasks)`.
    `keep_hits` adds the column "hits": for each set, which rows came out right.
    """
    sizes = whole_numbers("n_estimators", n_estimators, least=1)
    limits = whole_numbers("min_samples_split", min_samples_split, least=2)
    eval_sets = eval_sets or {}
    if taken := eval_sets.keys() & {
        "n_estimators",
        "max_features",
        "min_samples_split",
        "oob",
        "hits",
    }:
        raise ValueError(f"Rename the evaluation set {taken.pop()!r}: a column has that name.")
    pool, classes, scored = pool_rows(X, y, eval_sets)

    # The same seeds as RandomForestClassifier draws, so at k = 2 the trees are the same too.
    seeds = check_random_state(random_state).randint(2**31 - 1, size=sizes[-1]).tolist()
    chunks = list(pairwise(sorted({*range(0, sizes[-1], TREES_PER_CHUNK), *sizes})))
    tasks = [(share, seeds[a:b], limits) for share in max_features for a, b in chunks]
    results = iter((sweep or partial(on_threads, n_jobs))(chunk_votes, pool, tasks))

    table: list[dict[str, Any]] = []
    for share in max_features:
        votes = oob = np.zeros(())
        for _, n_trees in chunks:
            new_votes, new_oob = next(results)
            votes, oob = votes + new_votes, oob + new_oob
            if n_trees not in sizes:
                continue
            voted = oob[:, 0].any(axis=1)  # a row that was never out of bag has no say
            right = {"oob": oob[voted].argmax(axis=2) == pool.labels[voted, None]}
            winners = classes[votes.argmax(axis=2)]
            right |= {
                name: winners[rows] == truth[:, None] for name, (rows, truth) in scored.items()
            }
            for i, k in enumerate(limits):
                setting = {"n_estimators": n_trees, "max_features": share, "min_samples_split": k}
                hits = {name: by_limit[:, i] for name, by_limit in right.items()}
                scores = {name: rows.mean() for name, rows in hits.items()}
                table.append(setting | scores | ({"hits": hits} if keep_hits else {}))
    next(results, None)  # lets the sweep finish and release its workers
    return pd.DataFrame(table)


def whole_numbers(name: str, values: Sequence[int], least: int) -> list[int]:
    if not len(values):
        raise ValueError(f"{name} needs at least one value.")
    return sorted({int(check_scalar(value, name, Integral, min_val=least)) for value in values})


def on_threads(n_jobs: int, function: Callable, shared: Any, tasks: list[tuple]) -> Iterable[Any]:
    parallel = Parallel(n_jobs, prefer="threads", return_as="generator")
    return parallel(delayed(function)(shared, *task) for task in tasks)


def pool_rows(
    X: Matrix, y: np.ndarray, eval_sets: LabelledSets
) -> tuple[Pool, np.ndarray, LabelledSets]:
    """The pool, the classes, and each evaluation set as rows of the pool with their labels."""
    frames = [rows for rows in (X, *(X for X, _ in eval_sets.values())) if hasattr(rows, "columns")]
    if len({tuple(frame.columns) for frame in frames}) > 1:
        raise ValueError("Every set needs the same column names, in the same order.")
    sets = [check_X_y(*pair, "csr", dtype=np.float32) for pair in [(X, y), *eval_sets.values()]]
    matrices, targets = [sparse.csr_array(X) for X, _ in sets], [y for _, y in sets]
    if len(widths := {X.shape[1] for X in matrices}) > 1:
        raise ValueError(f"Every set needs the same columns; the widths are {sorted(widths)}.")
    check_classification_targets(targets[0])
    classes, labels = np.unique(targets[0], return_inverse=True)
    groups = twin_groups(*matrices)
    first = np.unique(np.concatenate(groups), return_index=True)[1]
    pool = Pool(sparse.vstack(matrices, format="csr")[first], groups[0], labels)
    return pool, classes, dict(zip(eval_sets, zip(groups[1:], targets[1:])))


def chunk_votes(
    pool: Pool, max_features: float, seeds: list[int], limits: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """A few trees' summed votes, (rows, limits, classes): on the pool, and out of bag."""
    n_rows, n_classes = len(pool.labels), pool.labels.max() + 1
    pairs, pair_of_row = np.unique(pool.train * n_classes + pool.labels, return_inverse=True)
    X_fit, y_fit = fastest_layout(pool.X[pairs // n_classes]), pairs % n_classes

    votes = np.zeros((pool.X.shape[0], len(limits), n_classes), np.float32)
    oob = np.zeros((n_rows, len(limits), n_classes), np.float32)
    for seed in seeds:
        drawn = np.random.RandomState(seed).randint(n_rows, size=n_rows)
        copies = np.bincount(drawn, minlength=n_rows)
        tree = DecisionTreeClassifier(max_features=max_features, random_state=seed)
        tree.fit(X_fit, y_fit, sample_weight=np.bincount(pair_of_row, copies))
        leaves = tree.apply(pool.X)
        ballots = cut_back(tree.tree_, leaves[pool.train[copies > 0]], limits).take(leaves, axis=0)
        votes += ballots
        oob[copies == 0] += ballots.take(pool.train[copies == 0], axis=0)
    return votes, oob


def fastest_layout(X: Matrix) -> Matrix:
    """scikit-learn's trees fit several times faster on dense columns, where memory allows."""
    X = sparse.csc_array(X, dtype=np.float32)
    return X.toarray("F") if np.prod(X.shape) <= MAX_DENSE_CELLS else X


def cut_back(tree: Any, leaves_in_bag: np.ndarray, limits: list[int]) -> np.ndarray:
    """Each node's class shares, (nodes, limits, classes), if nodes under a limit had not split."""
    own = np.arange(tree.node_count)
    inner = own[tree.children_left >= 0]
    parent = own.copy()
    parent[tree.children_left[inner]] = parent[tree.children_right[inner]] = inner

    # Nodes are numbered depth first, so a subtree runs from its root to its rightmost leaf.
    last = follow(np.maximum(tree.children_right, own))
    running = np.bincount(leaves_in_bag + 1, minlength=len(own) + 1).cumsum()
    size = running[last + 1] - running[own]

    stops = [follow(np.where(size[parent] < k, parent, own)) for k in limits]
    return tree.value[:, 0].astype(np.float32).take(np.transpose(stops), axis=0)


def follow(pointers: np.ndarray) -> np.ndarray:
    """Where each chain of pointers ends. Every pass doubles the distance covered."""
    while ((further := pointers[pointers]) != pointers).any():
        pointers = further
    return pointers
