"""Known results on the real data. DATA switches on those that need an archive."""

import numpy as np
import pytest

from helpers import MedianTreeClassifier, NeuralNetClassifier, prune
from helpers.datasets import load_alphabets, load_virus
from helpers.sweeps.fingerprint import fingerprint


def test_the_packaged_virus_data_equals_the_archive(real_data):
    ours, theirs = load_virus(), load_virus(real_data("virus", "dataset.zip"))
    assert fingerprint(ours) == fingerprint(theirs)


def test_virus_tree_and_pruning():
    data = load_virus()
    assert [X.shape for X, _ in data.sets.values()] == [(64_713, 482), (21_572, 482), (21_571, 482)]
    assert sum(y.sum() for _, y in data.sets.values()) == 56_843

    def accuracies(model):
        return [100 * model.score(*rows) for rows in data.sets.values()]

    # Public solutions of the assignment, on the course's own shuffle of the same rows.
    tree = MedianTreeClassifier().fit(*data.sets["train"])
    greedy, optimal = (prune(tree, *data.sets["valid"], rule) for rule in ("greedy", "optimal"))
    assert accuracies(tree) == pytest.approx([90.81, 77.61, 77.99], abs=1)
    assert accuracies(greedy) == pytest.approx([81.08, 80.67, 79.39], abs=1)
    assert accuracies(optimal) == pytest.approx([83.48, 82.52, 79.82], abs=1)
    # A separate implementation, on our shuffle.
    assert (tree.n_nodes_, greedy.n_nodes_) == (20_667, 1951)


def test_letters_and_a_short_network_run(real_data):
    data = load_alphabets(real_data("alphabets", "gzip.zip"))
    assert set(np.bincount(data.y_train)) == {500} and set(np.bincount(data.y_test)) == {250}
    assert len({row.tobytes() for X, _ in data.sets.values() for row in X}) == 19_500
    mean_t = data.X_train[data.y_train == 19].mean(axis=0).reshape(28, 28)
    assert mean_t.sum(axis=1).argmax() < 10, "an upright T has its bar at the top"

    net = NeuralNetClassifier(
        (100, 100), "relu", "bce", 0.5, "inverse_sqrt_epoch", 100, 30, random_state=0
    )
    net.fit(*data.sets["train"])
    assert [net.score(*rows) for rows in data.sets.values()] == pytest.approx(
        [0.995, 0.9], abs=0.015
    )
    assert len(set(net.predict(data.X_test))) == 26
