"""Greedy and optimal pruning. Both need only what each node would get right as a leaf."""

import numpy as np
import pandas as pd

from helpers.algorithms.checks import LabelledSets, Matrix, check_choice
from helpers.algorithms.nodes import Nodes
from helpers.algorithms.tree import MedianTreeClassifier, right_as_leaf


def prune(
    tree: MedianTreeClassifier, X_valid: Matrix, y_valid: np.ndarray, method: str = "greedy"
) -> MedianTreeClassifier:
    """A new classifier, cut back on the validation set by the "greedy" or "optimal" rule."""
    return tree.cut(choose_cuts(tree, X_valid, y_valid, method))


def pruning_curve(
    tree: MedianTreeClassifier,
    X_valid: Matrix,
    y_valid: np.ndarray,
    eval_sets: LabelledSets,
    method: str = "greedy",
) -> pd.DataFrame:
    """Each set's accuracy before pruning and after every cut, indexed by the number of nodes."""
    cuts, nodes = choose_cuts(tree, X_valid, y_valid, method), tree.nodes_
    curves = {
        name: total_after_cuts(nodes, cuts, right_as_leaf(tree, X, y)) / len(y)
        for name, (X, y) in eval_sets.items()
    }
    leaves = total_after_cuts(nodes, cuts, np.ones(len(nodes), int))
    return pd.DataFrame(curves, index=pd.Index(2 * leaves - 1, name="nodes"))


def choose_cuts(tree: MedianTreeClassifier, X: Matrix, y: np.ndarray, method: str) -> np.ndarray:
    """The nodes to turn into leaves, best first. None of them lies below another."""
    check_choice("method", method, ("greedy", "optimal"))
    right, nodes = right_as_leaf(tree, X, y), tree.nodes_
    gain = right - nodes.sum_up(right)
    n_splits = nodes.sum_up(np.ones(len(nodes), int)) - 1
    # One integer orders the cuts by gain, then by size. It is positive if the cut loses nothing.
    rank = gain * len(nodes) + n_splits

    # Greedy: a cut takes its gain off each ancestor's, which was smaller, so no ancestor is cut
    # later. A node is therefore cut just when it outranks the *best* cut below it.
    # Optimal: a node is cut just when it gains as much as the best cuts below it *together*.
    if method == "greedy":
        worthwhile = beats_descendants(nodes, rank, np.maximum)
    else:
        worthwhile = beats_descendants(nodes, gain, np.add)
    cuts = (worthwhile & ~nodes.lie_below(worthwhile)).nonzero()[0]
    return cuts[np.argsort(-rank[cuts], kind="stable")]


def beats_descendants(nodes: Nodes, merit: np.ndarray, combine: np.ufunc) -> np.ndarray:
    """From the bottom up: is a node's merit at least what its two subtrees offer, combined?"""
    on_offer, beats = np.zeros(len(nodes), int), np.zeros(len(nodes), bool)
    for level in reversed(nodes.levels):
        below = combine(on_offer[nodes.left[level]], on_offer[nodes.left[level] + 1])
        beats[level] = merit[level] >= below
        on_offer[level] = np.maximum(merit[level], below)
    return beats


def total_after_cuts(nodes: Nodes, cuts: np.ndarray, value: np.ndarray) -> np.ndarray:
    """The sum of `value` over the leaves, before the cuts and after each of them."""
    below = nodes.sum_up(value)
    return np.concatenate([below[:1], value[cuts] - below[cuts]]).cumsum()
