"""A random forest's out-of-bag accuracy."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier


def bootstrap(n: int, rng: np.random.RandomState) -> np.ndarray:
    return rng.choice(n, size=n, replace=True)


def out_of_bag_vote(ballots: np.ndarray, samples: np.ndarray) -> np.ndarray:
    votes, voted = np.zeros(ballots.shape[1:]), np.zeros(ballots.shape[1], bool)
    for ballot, drawn in zip(ballots, samples):
        out = ~np.isin(np.arange(len(ballot)), drawn)
        votes[out] += ballot[out]
        voted |= out
    return np.where(voted, votes.argmax(axis=1), -1)


def out_of_bag_accuracy(
    X: np.ndarray, y: np.ndarray, n_trees: int, max_features: float, seed: int
) -> float:
    y, ballots, samples = np.unique(y, return_inverse=True)[1], [], []
    for tree_seed in np.random.RandomState(seed).randint(2**31 - 1, size=n_trees):
        samples.append(bootstrap(len(y), np.random.RandomState(tree_seed)))
        tree = DecisionTreeClassifier(max_features=max_features, random_state=tree_seed)
        tree.fit(X, y, sample_weight=np.bincount(samples[-1], minlength=len(y)))
        ballots.append(tree.predict_proba(X))
    winners = out_of_bag_vote(np.array(ballots), np.array(samples))
    return np.mean((winners == y)[winners >= 0])
