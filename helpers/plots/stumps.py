"""Stumps and boosted stumps, drawn over their data."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.algorithms.boosting import Shapes
from helpers.algorithms.stump import StumpRegressor
from helpers.datasets import Dataset
from helpers.plots.charts import curves
from helpers.plots.theme import ACCENT, COLOURS, GREY, INK, Figure, new_figure

MAX_DOTS = 2000


def dots(ax: Axes, x: np.ndarray, y: np.ndarray, colour: str = COLOURS["train"]) -> None:
    ax.plot(x[:MAX_DOTS], y[:MAX_DOTS], ".", color=colour, alpha=0.5, markersize=4)


def target_label(data: Dataset) -> str:
    return f"{data.target_name} ({data.unit})" if data.unit else data.target_name


def rss_beside_data(
    title: str, data: Dataset, stump: StumpRegressor, splits: Mapping[int, float]
) -> Figure:
    """For each feature and threshold: that stump over the data, beside every threshold's RSS."""
    figure, axes = new_figure(
        title, len(splits), 2, 0.5 + 2.1 * len(splits), sharex="row", sharey="col"
    )
    for (left_ax, right_ax), (feature, threshold) in zip(axes, splits.items()):
        x, y, name = data.X_train[:, feature], data.y_train, data.feature_names[feature]
        dots(left_ax, x, y)
        means = y[x < threshold].mean(), y[x >= threshold].mean()
        left_ax.hlines(means, [x.min(), threshold], [threshold, x.max()], ACCENT, linewidth=2.2)
        left_ax.set(xlabel=name, ylabel=target_label(data))

        right_ax.plot(*stump.rss_curves_[feature], ".-", color=COLOURS["train"], markersize=2)
        right_ax.plot(
            threshold, np.sum((y - np.where(x < threshold, *means)) ** 2), "o", color=ACCENT
        )
        right_ax.set(xlabel=f"threshold on {name}", ylabel="training RSS")
        right_ax.yaxis.set_major_formatter("{x:,.10g}")
        for ax in (left_ax, right_ax):
            ax.axvline(threshold, color=INK, linestyle="--", linewidth=0.8)
    return figure


def best_stumps(data: Dataset, stump: StumpRegressor) -> Figure:
    """The best stump on each of the two leading features."""
    best = [
        (rss.min(), j, s[rss.argmin()]) for j, (s, rss) in enumerate(stump.rss_curves_) if len(s)
    ]
    where = f"{data.name(stump.feature_)} = {stump.threshold_:.6g}"
    where = f"“{data.name(stump.feature_)}”" if stump.feature_ in data.flags else where
    leaders = {j: s for _, j, s in sorted(best)[:2]}
    return rss_beside_data(f"The lowest RSS of all is at {where}", data, stump, leaders)


def step_functions(title: str, data: Dataset, shapes: Shapes, features: list[int]) -> Figure:
    """What each of the features adds to a boosted model's prediction."""
    panels = {}
    for j in features:
        edges, heights = shapes.get(j, ([], [0.0]))
        x = pd.Index(
            [data.X_train[:, j].min(), *edges, data.X_train[:, j].max()], name=data.name(j)
        )
        panels[x.name] = pd.DataFrame({"shape": [*heights, heights[-1]]}, x)
    return curves(title, panels, f"change in {data.target_name}", steps=True)


def fit_and_residuals(
    title: str, data: Dataset, feature: int, stages: Mapping[str, np.ndarray]
) -> Figure:
    """For each named stage: its fitted values over the training data, and what they leave."""
    figure, axes = new_figure(title, 2, len(stages), 4, sharex=True, sharey="row")
    x, y = data.X_train[:, feature], data.y_train
    for (top, bottom), (name, fitted) in zip(axes.T, stages.items()):
        dots(top, x, y)
        dots(top, x, fitted, ACCENT)
        dots(bottom, x, y - fitted, GREY)
        bottom.axhline(0, color=INK, linewidth=0.8)
        top.set_title(name)
        bottom.set_xlabel(data.feature_names[feature])
    axes[0, 0].set_ylabel(target_label(data))
    axes[1, 0].set_ylabel("residual")
    figure.legend(
        axes[0, 0].lines,
        ["training rows", "fitted values"],
        loc="outside lower center",
        ncols=2,
        markerscale=2,
    )
    return figure
