"""Stumps, boosting, trees, pruning, forests and neural networks, in vectorised NumPy."""

from helpers.algorithms.boosting import BoostedStumpsRegressor
from helpers.algorithms.forest import forest_grid
from helpers.algorithms.network import NeuralNetClassifier
from helpers.algorithms.pruning import prune, pruning_curve
from helpers.algorithms.stump import StumpRegressor
from helpers.algorithms.tree import MedianTreeClassifier, growth_curve

__all__ = [
    "BoostedStumpsRegressor",
    "MedianTreeClassifier",
    "NeuralNetClassifier",
    "StumpRegressor",
    "forest_grid",
    "growth_curve",
    "prune",
    "pruning_curve",
]
