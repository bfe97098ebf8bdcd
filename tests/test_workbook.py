"""The tutor: right answers in any style pass, and each classic slip is named."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from helpers.textbook import networks, stumps, trees
from helpers.textbook.trees import Node
from helpers.workbook import check_step
from helpers.workbook.slips import SLIPS, edited
from helpers.workbook.steps import STEPS


class Loops:
    """Every step in plain Python, with lists for results."""

    def split_rss(y, left):
        sides = [[label for label, goes in zip(y, left) if goes == side] for side in (False, True)]
        return sum((label - sum(side) / len(side)) ** 2 for side in sides for label in side)

    def fit_stump(X, y, thresholds):
        best, least = [0, math.inf, np.mean(y), np.mean(y)], math.inf
        for j, offered in enumerate(thresholds):
            for s in offered:
                left = np.array([row[j] < s for row in X])
                if 0 < sum(left) < len(y) and (rss := Loops.split_rss(y, left)) < least:
                    best, least = [j, s, np.mean(y[left]), np.mean(y[~left])], rss
        return best

    def fit_boosting(X, y, thresholds, rounds, rate):
        found = []
        for _ in range(rounds):
            so_far = Loops.predict_boosting(found, X, rate)
            found.append(Loops.fit_stump(X, y - so_far, thresholds))
        return found

    def predict_boosting(found, X, rate):
        return [sum(rate * (a if x[j] < s else b) for j, s, a, b in found[::-1]) for x in X]

    def entropy(y):
        return sum(n / len(y) * math.log(len(y) / n) for n in Counter(y).values())

    def mutual_information(y, right):
        return Loops.entropy(y) + Loops.entropy(right) - Loops.entropy(list(zip(y, right)))

    def choose_split(X, y):
        best, most = None, -1
        for j, column in enumerate(X.T):
            median = sorted(column)[(len(y) + 1) // 2 - 1]
            gain = Loops.mutual_information(y, column > median)
            if max(column) > median and gain > most + 1e-12:
                best, most = [j, median], gain
        return best

    def grow_tree(X, y):
        node = Node(max(sorted(set(y)), key=list(y).count), None, None, [])
        if len(set(y)) > 1 and (split := Loops.choose_split(X, y)):
            node.feature, node.threshold = split
            left = X[:, node.feature] <= node.threshold
            node.children = [Loops.grow_tree(X[left], y[left]), Loops.grow_tree(X[~left], y[~left])]
        return node

    def classify(node, x):
        if not node.children:
            return int(node.label)
        return Loops.classify(node.children[0 if x[node.feature] <= node.threshold else 1], x)

    def cut_gain(root, node, X, y):
        gain = 0
        for x, label in zip(X, y):
            at = root
            while at is not node and at.children:
                at = at.children[int(x[at.feature] > at.threshold)]
            gain += (at is node) * (
                int(node.label == label) - int(Loops.classify(node, x) == label)
            )
        return gain

    def prune_greedily(root, X, y):
        inner = [node for node in trees.breadth_first(root) if node.children]
        inner.sort(key=lambda n: (-trees.cut_gain(root, n, X, y), -len(trees.breadth_first(n))))
        if not inner or trees.cut_gain(root, inner[0], X, y) < 0:
            return ()
        inner[0].children = []
        return (inner[0], *Loops.prune_greedily(root, X, y))

    def bootstrap(n, rng):
        return sorted(int(rng.random() * n) for _ in range(n))

    def out_of_bag_vote(ballots, samples):
        winners = []
        for i in range(len(ballots[0])):
            voters = [ballot[i] for ballot, drawn in zip(ballots, samples) if i not in drawn]
            winners.append(int(np.argmax(np.mean(voters, axis=0))) if voters else -1)
        return winners

    def forward(layers, X, activation):
        found = [X.tolist()]
        for k, (W, b) in enumerate(layers, 1):
            g = expit if k == len(layers) or activation == "sigmoid" else lambda z: max(z, 0)
            found.append([[g(sum(row * w) + c) for w, c in zip(W.T, b)] for row in found[-1]])
        return tuple(found)

    def cost(layers, X, Y, activation, loss):
        pairs = list(zip(Y.flat, np.ravel(Loops.forward(layers, X, activation)[-1])))
        if loss == "mse":
            return sum((y - o) ** 2 / 2 for y, o in pairs) / len(X)
        return -sum(math.log(o if y else 1 - o) for y, o in pairs) / len(X)

    def gradients(layers, X, Y, activation, loss):
        totals = [[0 * W, 0 * b] for W, b in layers]
        for x, y in zip(X, Y):
            *inputs, o = (np.array(a[0]) for a in Loops.forward(layers, x[None], activation))
            delta = (o - y) * (o - o * o if loss == "mse" else 1) / len(X)
            for k in reversed(range(len(layers))):
                totals[k][0] += np.outer(a := inputs[k], delta)
                totals[k][1] += delta
                delta = layers[k][0] @ delta * (a - a * a if activation == "sigmoid" else a > 0)
        return totals

    def sgd_epoch(layers, X, Y, activation, loss, rate, M):
        layers = [[W.copy(), b.copy()] for W, b in layers]
        for rows in np.split(np.arange(len(X)), range(M, len(X), M)):
            for layer, slopes in zip(
                layers, Loops.gradients(layers, X[rows], Y[rows], activation, loss)
            ):
                layer[0] -= rate * slopes[0]
                layer[1] -= rate * slopes[1]
        return layers


@pytest.mark.parametrize("name", STEPS)
def test_right_answers_pass_in_two_styles(name):
    for function in (STEPS[name].function, getattr(Loops, name)):
        verdict = check_step(function)
        assert verdict and str(verdict).startswith("Correct."), verdict


def test_a_running_sum_and_a_library_pass_too():
    def split_rss(y, left):
        u = y - y.mean()
        return u @ u - len(y) * u[left].sum() ** 2 / (left.sum() * (~left).sum())

    def entropy(y):
        return stats.entropy(np.bincount(y))

    def bootstrap(n, rng):
        return rng.integers(0, n - 1, size=n, endpoint=True)

    assert check_step(split_rss) and check_step(entropy) and check_step(bootstrap)


@pytest.mark.parametrize(
    ("module", "old", "new", "advice"),
    [(module, *slip) for module, slips in SLIPS.items() for slip in slips],
    ids=lambda text: text[:20],
)
def test_every_slip_is_named_in_some_step(module, old, new, advice):
    functions = [s.function for s in STEPS.values() if s.function.__module__.endswith(module)]
    assert any(advice in str(check_step(edited(f, old, new))) for f in functions)


def test_slips_are_named_in_a_readers_own_words():
    def entropy(y):
        return Loops.entropy(y) / math.log(2)

    def mutual_information(y, right):
        return Loops.entropy(y) - (Loops.entropy(y[right]) + Loops.entropy(y[~right])) / 2

    def fit_stump(X, y, thresholds):
        j, s, left, right = Loops.fit_stump(X - 1e-9, y, thresholds)
        return j, s, left, right

    def predict_boosting(found, X, rate):
        return Loops.predict_boosting(found, X, 1)

    def cost(layers, X, Y, activation, loss):
        return len(X) * Loops.cost(layers, X, Y, activation, loss)

    functions = entropy, mutual_information, fit_stump, predict_boosting, cost
    slips = "bits for nats", "unweighted", "`<=` for `<`", "learning rate", "a sum for a mean"
    for function, slip in zip(functions, slips):
        assert slip in str(check_step(function))
    assert str(check_step(entropy)).endswith("you returned: 1\n  expected:     0.6931472")


def test_faults_point_at_her_own_line(monkeypatch):
    monkeypatch.setattr("helpers.workbook.verdict.PATIENCE_SECONDS", 0.3)

    def entropy(y):
        return np.concatenate(y.sum())

    def classify(node, x):
        while node.children:
            x = x + 0
        return node.label

    def fit_boosting(X, y, thresholds, rounds, rate):
        y -= 1
        return stumps.fit_boosting(X, y + 1, thresholds, rounds, rate)

    def split_rss(y, left):
        stumps.split_rss(y, left)

    def forward(layers, X, activation):
        return networks.forward(layers, X, activation)[-1]

    def cost(layers, X, Y, activation, loss):
        """Not begun."""
        ...

    def grow_tree(X):
        return Node(0)

    expected = {
        entropy: "in entropy:\n    return np.concatenate(y.sum())",
        classify: "does not seem to end, at line",
        fit_boosting: "changes its input y",
        split_rss: "`return` missing? See line",
        forward: "wrong shape",
        cost: "Not started",
        grow_tree: "takes 1 positional argument",
        len: "named for a step",
        7: "named for a step",
    }
    for function, words in expected.items():
        verdict = check_step(function)
        assert not verdict and words in str(verdict) and "helpers" not in str(verdict)


def test_an_endless_loop_on_a_single_line_is_stopped(monkeypatch):
    monkeypatch.setattr("helpers.workbook.verdict.PATIENCE_SECONDS", 0.1)

    def entropy(y):
        while True: pass  # noqa: E701  # fmt: skip

    assert "does not seem to end" in str(check_step(entropy))
