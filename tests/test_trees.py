import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from support import awkward_table

from helpers import MedianTreeClassifier, growth_curve, prune, pruning_curve
from helpers.algorithms.twins import accuracy_ceiling
from helpers.textbook import trees as textbook

LAYOUTS = [np.asarray, np.asfortranarray, sparse.csr_matrix, sparse.csc_array, sparse.coo_array]


def problem(seed):
    rng = np.random.default_rng(seed)
    X = awkward_table(rng, 2 * rng.integers(1, 50), rng.integers(1, 6))
    y = 3 * rng.integers(rng.integers(2, 6), size=len(X))
    y[1::2][0] = y[0]
    return (X[::2], y[::2]), (X[1::2], y[1::2])


def assert_same(tree, root):
    nodes, expected = tree.nodes_, textbook.breadth_first(root)
    assert list(tree.classes_[nodes.majority]) == [node.label for node in expected]
    assert list(nodes.inner) == [i for i, node in enumerate(expected) if node.children]
    questions = [(node.feature, node.threshold) for node in expected if node.children]
    assert list(zip(nodes.feature[nodes.inner], nodes.threshold[nodes.inner])) == questions


@pytest.mark.parametrize("seed", range(100))
def test_tree_equals_textbook(seed):
    (X, y), (unseen, _) = problem(seed)
    layout, root = LAYOUTS[seed % 5], textbook.grow_tree(X, y)
    tree = MedianTreeClassifier().fit(layout(X), y)
    assert_same(tree, root)
    expected = [textbook.classify(root, row) for row in unseen]
    assert list(tree.predict(layout(unseen))) == expected
    assert list(tree.predict(layout(unseen[:1]))) == expected[:1]


@pytest.mark.parametrize("seed", range(80))
def test_greedy_pruning_equals_textbook_cut_for_cut(seed):
    train, valid = problem(seed)
    tree, root = MedianTreeClassifier().fit(*train), textbook.grow_tree(*train)
    children = [(node, node.children) for node in textbook.breadth_first(root)]
    cuts = textbook.prune_greedily(root, *valid)
    assert_same(prune(tree, *valid), root)

    for node, original in children:
        node.children = original
    expected = []
    for node in [textbook.Node(0), *cuts]:
        node.children = ()
        scores = [textbook.n_right(root, X, y) / len(y) for X, y in (train, valid)]
        expected.append([len(textbook.breadth_first(root)), *scores])
    curve = pruning_curve(tree, *valid, {"train": train, "valid": valid})
    np.testing.assert_allclose(curve.reset_index(), expected)


@pytest.mark.parametrize("seed", range(40))
def test_optimal_pruning_equals_textbook_and_leaves_the_tree_alone(seed):
    train, valid = problem(seed)
    tree, root = MedianTreeClassifier().fit(*train), textbook.grow_tree(*train)
    pruned = prune(tree, *valid, method="optimal")
    assert_same(tree, root)
    textbook.prune_optimally(root, *valid)
    assert_same(pruned, root)
    end = pruning_curve(tree, *valid, {"valid": valid}, "optimal").iloc[-1]
    assert (end.name, end.valid) == (pruned.n_nodes_, pruned.score(*valid))


def test_growth_curve_passes_through_the_depth_limited_trees(counts):
    X, y = counts.sets["train"]
    curve = growth_curve(MedianTreeClassifier().fit(X, y), counts.sets)
    for depth in (0, 1, 3, 6, None):
        tree = MedianTreeClassifier(depth).fit(X, y)
        assert list(curve.loc[tree.n_nodes_]) == [
            tree.score(*rows) for rows in counts.sets.values()
        ]


def test_median_is_the_lower_one():
    tree = MedianTreeClassifier(1).fit(np.c_[[0, 0, 0, 1, 1, 2, 2, 2, 3, 4]], [0, 1] * 5)
    assert tree.nodes_.threshold[0] == 1


def test_stored_zeros_and_repeated_entries_count_as_scipy_counts_them():
    X = sparse.csr_array(([1.0, 2, 0, -1, 1, 2], [0, 0, 0, 0, 0, 0], [0, 2, 3, 5, 6]), (4, 1))
    tree = MedianTreeClassifier().fit(X, [0, 1, 1, 2])
    assert_same(tree, textbook.grow_tree(np.c_[[3, 0, 0, 2]], np.array([0, 1, 1, 2])))
    assert list(tree.predict(X)) == [0, 1, 1, 2]


def test_a_very_deep_tree():
    X, y = sparse.eye_array(2400, format="csr"), np.arange(2400) % 2
    tree = MedianTreeClassifier().fit(X, y)
    assert len(tree.nodes_.levels) == 1200
    assert prune(tree, X, y).score(X, y) == 1


def test_sparse_input_is_never_made_dense():
    shape = (20_000, 2_000_000)  # 320 GB if it were
    X = sparse.random_array(shape, density=1e-6, format="csr", rng=0)
    assert MedianTreeClassifier(3).fit(X, np.arange(20_000) % 2).predict(X).shape == (20_000,)


def test_ceiling_gives_twins_their_majority():
    assert accuracy_ceiling(np.c_[[0, 0, 0, 1, 2]], np.array(list("aabba"))) == 0.8


def test_pruning_refuses_foreign_labels_and_unknown_methods():
    tree = MedianTreeClassifier().fit([[0], [1]], ["a", "b"])
    with pytest.raises(ValueError, match="training classes"):
        prune(tree, [[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="'greedy', 'optimal'"):
        prune(tree, [[0], [1]], ["a", "b"], "gredy")


def test_a_tree_at_a_size_scores_as_the_growth_curve_says(counts):
    tree = MedianTreeClassifier().fit(*counts.sets["train"])
    for n_nodes, score in growth_curve(tree, counts.sets).test[::9].items():
        smaller = tree.at_size(n_nodes)
        assert (smaller.n_nodes_, smaller.score(*counts.sets["test"])) == (n_nodes, score)


def test_long_columns_and_many_classes_in_small_blocks_equal_textbook(monkeypatch):
    monkeypatch.setattr("helpers.algorithms.splitting.BLOCK_CELLS", 100)
    monkeypatch.setattr("helpers.algorithms.nodes.BLOCK_CELLS", 100)
    rng = np.random.default_rng(0)
    X, y = rng.integers(9, size=(1500, 3)) / [1, 4, -1], rng.integers(200, size=1500)
    tree, root = MedianTreeClassifier().fit(X, y), textbook.grow_tree(X, y)
    assert_same(tree, root)
    assert list(tree.predict(sparse.csr_matrix(X))) == [textbook.classify(root, x) for x in X]


@pytest.mark.parametrize("entries", [7, 150])
def test_runs_divided_a_block_at_a_time_equal_textbook(monkeypatch, entries):
    monkeypatch.setattr("helpers.algorithms.runs.BLOCK_ENTRIES", entries)
    rng = np.random.default_rng(1)
    X, y = rng.integers(-2, 4, size=(300, 6)) * 1.0, rng.integers(2, size=300)
    assert_same(MedianTreeClassifier().fit(X, y), textbook.grow_tree(X, y))


def test_a_thousand_classes_take_little_memory():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20_000, 20)), rng.integers(1000, size=20_000)
    tracemalloc.start()
    prune(MedianTreeClassifier().fit(X, y), X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
