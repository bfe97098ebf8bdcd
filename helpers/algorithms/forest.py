"""A whole grid of scikit-learn random forests, for the price of one forest per `max_features`.

A smaller forest is a prefix of a larger one. A tree with `min_samples_split=k` is a fully grown
tree, cut back at the nodes that hold fewer than k rows. So each tree is grown once, and votes
for every setting that it belongs to.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state, check_scalar

from helpers.algorithms.checks import LabelledSets, Matrix
from helpers.algorithms.pool import Pool, fastest_layout

TREES_PER_CHUNK = 25
COLUMNS = {"n_estimators", "max_features", "min_samples_split", "oob", "hits"}
Votes = tuple[np.ndarray, np.ndarray]  # (rows, limits, classes): on the pool, and out of bag
Hits = dict[str, np.ndarray]  # for each set, (limits, rows): which came out right


def forest_grid(
    X: Matrix,
    y: np.ndarray,
    n_estimators: Sequence[int] = (50, 150, 250, 350, 450),
    max_features: Sequence[float | str | None] = (0.1, 0.3, 0.5, 0.7, 0.9),
    min_samples_split: Sequence[int] = (2, 4, 6, 8, 10),
    eval_sets: LabelledSets | None = None,
    random_state: int | None = 0,
    n_jobs: int = -1,
    sweep: Any = None,
    keep_hits: bool = False,
) -> pd.DataFrame:
    """One row per setting: its parameters, its "oob" accuracy and its accuracy on each set.

    Chunks of trees run on `n_jobs` threads, or through a `Sweep`.
    `keep_hits` adds the column "hits": for each set, which rows came out right.
    """
    sizes = whole_numbers("n_estimators", n_estimators, least=1)
    limits = whole_numbers("min_samples_split", min_samples_split, least=2)
    if taken := COLUMNS.intersection(eval_sets or {}):
        raise ValueError(f"Rename the evaluation set {taken.pop()!r}: a column has that name.")
    pool = Pool.of(X, y, eval_sets or {})
    fold = sweep.fold if sweep else partial(fold_on_threads, n_jobs)

    # The same seeds as RandomForestClassifier draws, so at k = 2 the trees are the same too.
    seeds = check_random_state(random_state).randint(2**31 - 1, size=sizes[-1]).tolist()
    edges = sorted({*range(0, sizes[-1], TREES_PER_CHUNK), *sizes})

    table = []
    for share in max_features:
        tasks = [(pool.to_draw(share), seeds[a:b], limits) for a, b in pairwise(edges)]
        by_size = fold(grow_trees, pool, tasks, partial(score_sizes, pool, edges[1:], sizes))
        for n_trees, right in by_size.items():
            for i, k in enumerate(limits):
                setting = {"n_estimators": n_trees, "max_features": share, "min_samples_split": k}
                hits = {name: by_limit[i] for name, by_limit in right.items()}
                scores = {name: rows.mean() for name, rows in hits.items()}
                table.append(setting | scores | ({"hits": hits} if keep_hits else {}))
    return pd.DataFrame(table)


def whole_numbers(name: str, values: Sequence[int], least: int) -> list[int]:
    if not len(values):
        raise ValueError(f"{name} needs at least one value.")
    return sorted({int(check_scalar(value, name, Integral, min_val=least)) for value in values})


def fold_on_threads(n_jobs: int, grow: Callable, pool: Pool, tasks: list, combine: Callable) -> Any:
    parallel = Parallel(n_jobs, prefer="threads", return_as="generator")
    return combine(parallel(delayed(grow)(pool, *task) for task in tasks))


def score_sizes(
    pool: Pool, n_trees_so_far: list[int], sizes: list[int], chunks: Iterable[Votes]
) -> dict[int, Hits]:
    """Score the forest each time that it reaches one of the wanted sizes."""
    forests = zip(add_up(chunks), n_trees_so_far)
    return {n_trees: score(pool, *votes) for votes, n_trees in forests if n_trees in sizes}


def add_up(chunks: Iterable[Votes]) -> Iterator[Votes]:
    """The votes of all the trees so far, after each chunk."""
    total = None
    for votes, oob in chunks:
        total = (votes, oob) if total is None else (total[0] + votes, total[1] + oob)
        yield total


def score(pool: Pool, votes: np.ndarray, oob: np.ndarray) -> Hits:
    voted = oob[:, 0].any(axis=1)  # a row that was never out of bag has no say
    winners = votes.argmax(axis=2).T
    hits = {name: winners[:, rows] == truth for name, (rows, truth) in pool.scored.items()}
    return {"oob": pool.labels[voted] == oob[voted].argmax(axis=2).T} | hits


def grow_trees(pool: Pool, max_features: Any, seeds: list[int], limits: list[int]) -> Votes:
    """A few trees' summed votes."""
    n_rows, n_classes = len(pool.labels), pool.labels.max() + 1
    pairs, pair_of_row = np.unique(pool.train * n_classes + pool.labels, return_inverse=True)
    X_fit, y_fit = fastest_layout(pool.X[pairs // n_classes]), pairs % n_classes

    votes = np.zeros((pool.X.shape[0], len(limits), n_classes), np.float32)
    oob = np.zeros((n_rows, len(limits), n_classes), np.float32)
    for seed in seeds:
        drawn = np.random.RandomState(seed).randint(n_rows, size=n_rows)
        copies = np.bincount(drawn, minlength=n_rows)
        tree = DecisionTreeClassifier(max_features=max_features, random_state=seed)
        # The pool has been checked once, so each tree need not scan it again.
        tree.fit(X_fit, y_fit, np.bincount(pair_of_row, copies), check_input=False)
        leaves = tree.apply(pool.X, check_input=False)
        ballots = cut_back(tree.tree_, leaves[pool.train[copies > 0]], limits).take(leaves, axis=0)
        votes += ballots
        oob[copies == 0] += ballots.take(pool.train[copies == 0], axis=0)
    return votes, oob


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
