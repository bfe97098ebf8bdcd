"""The steps: for each textbook function, the seeded inputs that a reader's version must get right.

Each maker takes a generator and a size, and returns the arguments. Small whole numbers make
ties and edge cases common. Where only rounding could break a tie, the input is not used.
"""

from collections.abc import Callable
from copy import deepcopy
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from helpers.textbook import forests, networks, stumps, trees
from helpers.workbook.values import plain, same
from helpers.workbook.verdict import Wrong

Rng = np.random.Generator


class Dice(np.random.RandomState):
    """scikit-learn's kind of generator, which also answers to NumPy's newer name."""

    def integers(self, low: int, high: Any = None, size: Any = None, endpoint: bool = False) -> Any:
        low, high = (0, low) if high is None else (low, high)
        return self.randint(low, high + endpoint, size)

    def __deepcopy__(self, _: dict) -> "Dice":
        twin = Dice(0)
        twin.set_state(self.get_state())
        return twin


def two_sides(rng: Rng, n: int) -> np.ndarray:
    return rng.permutation(np.arange(n + 1) <= rng.integers(n))


def for_stump(rng: Rng, n: int) -> tuple:
    X = rng.integers(4, size=(n, 1 + (n > 2))).astype(float)
    X[0] = 0  # so that no split mirrors another, which would tie up to rounding
    X = X[:, rng.integers(X.shape[1], size=X.shape[1] + (n > 6))]  # a repeated column ties exactly
    y = rng.integers(-20, 100, size=n).astype(float)
    thresholds = [np.array([0, 1, 1.5, 2, 3, 4])] * X.shape[1]
    nudged = (y + rng.normal(0, 1e-8, n) for _ in range(8))
    splits = {stumps.fit_stump(X, labels, thresholds)[:2] for labels in (y, *nudged)}
    return (X, y, thresholds) if len(splits) == 1 else for_stump(rng, n)


def for_boosting(rng: Rng, n: int) -> tuple:
    (X, y, thresholds), rest = for_stump(rng, n), (1 + n // 2, float(rng.choice([0.1, 0.3])))
    nudged = (
        stumps.fit_boosting(X, y + rng.normal(0, 1e-9, n), thresholds, *rest) for _ in "abcde"
    )
    expected = plain(stumps.fit_boosting(X, y, thresholds, *rest))
    stable = all(same(expected, plain(other)) for other in nudged)
    return (X, y, thresholds, *rest) if stable else for_boosting(rng, n)


def for_prediction(rng: Rng, n: int) -> tuple:
    X, y, thresholds, rounds, rate = for_boosting(rng, n)
    return stumps.fit_boosting(X, y, thresholds, rounds, rate), X, rate


def labelled(rng: Rng, n: int, width: int = 0) -> tuple[np.ndarray, np.ndarray]:
    X = rng.integers(4, size=(n, width or min(3, (n + 1) // 2))).astype(float)
    return X, rng.integers(2 + (n > 4), size=n)


def for_classify(rng: Rng, n: int) -> tuple:
    return trees.grow_tree(*labelled(rng, n, 2)), labelled(rng, 1, 2)[0][0]


def for_pruning(rng: Rng, n: int) -> tuple:
    root = trees.grow_tree(*labelled(rng, 2 * n, 2))
    return (root, *labelled(rng, 2 * n, 2)) if root.children else for_pruning(rng, n)


def for_gain(rng: Rng, n: int) -> tuple:
    root, X, y = for_pruning(rng, n)
    inner = [node for node in trees.breadth_first(root) if node.children]
    return root, inner[rng.integers(len(inner))], X, y


def for_vote(rng: Rng, n: int) -> tuple:
    n_trees, n_classes = 1 + n // 2, 2 + (n > 5)
    ballots = rng.multinomial(8, [1 / n_classes] * n_classes, (n_trees, n)) / 8
    return ballots, rng.integers(n, size=(n_trees, n))


def for_network(rng: Rng, n: int) -> tuple:
    sizes = [1, 1] if n == 1 else rng.integers(1, 2 + n // 3, size=3 + (n > 6)).tolist()

    def draw(*shape: int) -> np.ndarray:
        return rng.integers(-9, 10, shape) / 10

    layers = [(draw(m, k), draw(k) + 0.005) for m, k in pairwise(sizes)]
    X = draw(rows := (n + 1) // 2, sizes[0])
    if n > 8 and rng.random() < 0.5:
        X[0] = layers[0][1][0] = 0  # a ReLU right at its corner
    Y = np.eye(sizes[-1])[rng.integers(sizes[-1], size=rows)]
    return layers, X, Y, str(rng.choice(["sigmoid", "relu"])), str(rng.choice(["mse", "bce"]))


def for_forward(rng: Rng, n: int) -> tuple:
    layers, X, _, activation, _ = for_network(rng, n)
    return layers, X, activation


def called(function: Callable, *arguments: Any) -> Any:
    return function(*arguments)


def after_pruning(function: Callable, root: trees.Node, X: np.ndarray, y: np.ndarray) -> Any:
    """The cuts, by their breadth-first place in the full tree, and the tree that is left."""
    nodes = trees.breadth_first(root)  # held, so that no cut node is freed and its id used again
    place = {id(node): i for i, node in enumerate(nodes)}
    if (cuts := function(root, X, y)) is None:
        return None
    if not isinstance(cuts, list | tuple) or not all(id(cut) in place for cut in cuts):
        raise Wrong("It must return a list of the tree's own nodes: those that it cut.")
    return "cut the nodes", [place[id(cut)] for cut in cuts], "leaving", nodes[0]


def many_samples(function: Callable, n: int, rng: Dice) -> Any:
    """Any way of drawing is right, so describe 300 samples, and compare the descriptions."""
    first, again = (function(n, deepcopy(rng)) for _ in "ab")
    if first is None or np.ndim(first) != 1 or np.asarray(first).dtype.kind not in "iu":
        return first if first is None else "something other than a list of whole numbers"
    rows = np.array([function(n, rng) for _ in range(300)])
    distinct = np.mean([len(set(sample)) for sample in rows]) / n
    counts = np.unique(rows, return_counts=True)[1]
    fair = abs(distinct - 1 + (1 - 1 / n) ** n) < 0.07 and np.ptp(counts) < 150
    how = "with no repeats" if distinct == 1 < n else "evenly" if fair else "unevenly"
    source = "" if list(first) == list(again) else ", and not from rng"
    return f"samples of {rows.shape[1]}, from {rows.min()} to {rows.max()}, drawn {how}{source}"


class Step(NamedTuple):
    function: Callable
    make: Callable[[Rng, int], tuple]
    observe: Callable = called  # what is compared
    may_change: str = ""  # an argument


STEPS = {
    step.function.__name__: step
    for step in [
        Step(stumps.split_rss, lambda rng, n: (rng.integers(9, size=n + 1) / 1, two_sides(rng, n))),
        Step(stumps.fit_stump, for_stump),
        Step(stumps.fit_boosting, for_boosting),
        Step(stumps.predict_boosting, for_prediction),
        Step(trees.entropy, lambda rng, n: labelled(rng, n)[1:]),
        Step(trees.mutual_information, lambda rng, n: (labelled(rng, n + 1)[1], two_sides(rng, n))),
        Step(trees.choose_split, labelled),
        Step(trees.grow_tree, labelled),
        Step(trees.classify, for_classify),
        Step(trees.cut_gain, for_gain),
        Step(trees.prune_greedily, for_pruning, after_pruning, may_change="root"),
        Step(
            forests.bootstrap, lambda rng, n: (n + 1, Dice(rng.integers(99))), many_samples, "rng"
        ),
        Step(forests.out_of_bag_vote, for_vote),
        Step(networks.forward, for_forward),
        Step(networks.cost, for_network),
        Step(networks.gradients, for_network),
        Step(networks.sgd_epoch, lambda rng, n: (*for_network(rng, n), 0.5, 2)),
    ]
}


@cache
def cases(name: str) -> list[tuple]:
    """The smallest come first."""
    rng, repeats = np.random.default_rng(0), 1 if name == "bootstrap" else 8
    return [STEPS[name].make(rng, n) for n in range(1, 11) for _ in range(repeats)]
