"""A random forest's out-of-bag accuracy."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier


def out_of_bag_accuracy(
    X: np.ndarray, y: np.ndarray, n_trees: int, max_features: float, seed: int
) -> float:
    n, classes = len(y), np.unique(y)
    votes = np.zeros((n, len(classes)))
    for tree_seed in np.random.RandomState(seed).randint(2**31 - 1, size=n_trees):
        drawn = np.random.RandomState(tree_seed).randint(n, size=n)
        copies = np.bincount(drawn, minlength=n)
        tree = DecisionTreeClassifier(max_features=max_features, random_state=tree_seed)
        tree.fit(X, y, sample_weight=copies)
        votes[copies == 0] += tree.predict_proba(X)[copies == 0]
    voted = votes.any(axis=1)
    return np.mean(classes[votes[voted].argmax(axis=1)] == y[voted])
