"""Results in, Matplotlib figures out. Each figure's title states its point."""

from helpers.plots.charts import curves, forest_map, histogram, intervals, losses
from helpers.plots.classifiers import confusion, regions, roc
from helpers.plots.diagrams import toy_network, toy_tree, tree_top
from helpers.plots.images import gallery, hidden_units, one_of_each, surest_mistakes
from helpers.plots.stumps import (
    best_stumps,
    boosting_errors,
    boosting_stages,
    by_distance,
    fit_and_residuals,
    rss_beside_data,
    step_functions,
)
