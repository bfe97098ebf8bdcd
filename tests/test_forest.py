import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from helpers import forest_grid
from helpers.algorithms.forest import cut_back
from helpers.textbook.forests import out_of_bag_accuracy


def test_uncut_forests_equal_scikit_learns_tree_for_tree(counts):
    X, y = counts.X_train.toarray(), counts.y_train
    grid = forest_grid(counts.X_train, y, [30, 60], [0.1, 0.5], [2], counts.sets, 3, keep_hits=True)
    assert len(grid) == 4
    for row in grid.itertuples():
        options = {"max_features": row.max_features, "oob_score": True, "random_state": 3}
        forest = RandomForestClassifier(row.n_estimators, **options).fit(X, y)
        assert (row.oob, row.test) == (forest.oob_score_, forest.score(*counts.sets["test"]))
        assert np.array_equal(row.hits["test"], forest.predict(counts.X_test) == counts.y_test)


def test_rows_never_out_of_bag_are_left_out():
    X, y = load_digits(return_X_y=True)
    words = np.array(list("abcdefghij"))[y]
    assert forest_grid(X, words, [2], [0.3], [2]).oob[0] == out_of_bag_accuracy(X, words, 2, 0.3, 0)


def test_cutting_back_equals_growing_with_the_limit():
    rng = np.random.default_rng(0)  # one feature, so that the trees have no random choices
    X, y, weights = rng.random((400, 1)), rng.integers(3, size=400), rng.random(400)
    weights[::3] = 0
    full = DecisionTreeClassifier().fit(X, y, weights)
    shares = cut_back(full.tree_, full.apply(X[weights > 0]), [2, 7, 40, 1000])[full.apply(X)]
    for i, k in enumerate([2, 7, 40, 1000]):
        direct = DecisionTreeClassifier(min_samples_split=k).fit(X, y, weights)
        np.testing.assert_allclose(shares[:, i], direct.predict_proba(X), atol=1e-6)


def test_cut_back_forests_score_like_direct_ones():
    X, y = load_digits(return_X_y=True)
    grid = forest_grid(X, y, [100], [0.2], [10, 150])
    for row in grid.itertuples():
        options = {"max_features": 0.2, "min_samples_split": row.min_samples_split}
        direct = RandomForestClassifier(100, oob_score=True, random_state=0, **options).fit(X, y)
        assert row.oob == pytest.approx(direct.oob_score_, abs=0.012)
    assert grid.oob[0] > grid.oob[1] + 0.04


def test_workers_do_not_change_the_result(counts):
    one, two = (forest_grid(*counts.sets["train"], [60], [0.1], [2, 9], n_jobs=n) for n in (1, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)


def test_columns_in_another_order_are_refused():
    X, y = pd.DataFrame({"a": range(20), "b": 0}), np.arange(20) // 10
    with pytest.raises(ValueError, match="same order"):
        forest_grid(X, y, [5], [1.0], [2], {"valid": (X[["b", "a"]], y)})


def test_labels_of_another_type_are_refused():
    X, y = np.c_[range(20)], np.arange(20) // 10
    with pytest.raises(ValueError, match="same way in every set"):
        forest_grid(X, y, [5], [1.0], [2], {"valid": (X, y.astype(str))})


def test_hashed_columns_give_the_forest_of_those_in_use():
    X, y = load_digits(return_X_y=True)
    X = sparse.csr_matrix(X[:300, X[:300].any(axis=0)])
    hashed = sparse.csr_matrix((X.data, 7919 * X.indices, X.indptr), (300, 500_000))
    wide, narrow = (forest_grid(rows, y[:300], [10], [0.2], [2, 9]) for rows in (hashed, X))
    pd.testing.assert_frame_equal(wide, narrow)
