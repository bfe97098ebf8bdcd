"""Results in, Matplotlib figures out. Each figure's title states its point."""

from helpers.plots.charts import curves, heat_maps, histogram, intervals
from helpers.plots.images import confusion, gallery
from helpers.plots.stumps import fit_and_residuals, rss_beside_data
from helpers.plots.trees import tree_top

__all__ = [
    "confusion",
    "curves",
    "fit_and_residuals",
    "gallery",
    "heat_maps",
    "histogram",
    "intervals",
    "rss_beside_data",
    "tree_top",
]
