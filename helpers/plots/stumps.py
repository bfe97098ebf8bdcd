"""Stumps and boosted stumps, drawn over their data."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.algorithms.boosting import BoostedStumpsRegressor, Shapes
from helpers.algorithms.stump import StumpRegressor
from helpers.datasets import Dataset
from helpers.markdown import in_full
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
    height = 0.5 + 2.1 * len(splits)
    figure, axes = new_figure(title, len(splits), 2, height, sharex="row", sharey="col")
    for (left_ax, right_ax), (feature, threshold) in zip(axes, splits.items()):
        x, y, name = data.X_train[:, feature], data.y_train, data.feature_names[feature]
        dots(left_ax, x, y)
        means = y[x < threshold].mean(), y[x >= threshold].mean()
        left_ax.hlines(means, [x.min(), threshold], [threshold, x.max()], ACCENT, linewidth=2.2)
        left_ax.set(xlabel=name, ylabel=target_label(data))

        right_ax.plot(*stump.rss_curves_[feature], ".-", color=COLOURS["train"], markersize=2)
        rss = np.sum((y - np.where(x < threshold, *means)) ** 2)
        right_ax.plot(threshold, rss, "o", color=ACCENT)
        right_ax.set(xlabel=f"threshold on {name}", ylabel="training RSS")
        right_ax.yaxis.set_major_formatter("{x:,.10g}")
        for ax in (left_ax, right_ax):
            ax.axvline(threshold, color=INK, linestyle="--", linewidth=0.8)
    return figure


def best_stumps(data: Dataset, stump: StumpRegressor) -> Figure:
    """The best stump on each of the two leading features."""
    by_feature = enumerate(stump.rss_curves_)
    best = [(rss.min(), j, s[rss.argmin()]) for j, (s, rss) in by_feature if len(s)]
    where = f"{data.name(stump.feature_)} = {in_full(stump.threshold_)}"
    where = f"“{data.name(stump.feature_)}”" if stump.feature_ in data.flags else where
    leaders = {j: s for _, j, s in sorted(best)[:2]}
    return rss_beside_data(f"The lowest RSS of all is at {where}", data, stump, leaders)


def step_functions(title: str, data: Dataset, shapes: Shapes, features: list[int]) -> Figure:
    """What each of the features adds to a boosted model's prediction."""
    panels = {}
    for j in features:
        (edges, heights), column = shapes.get(j, ([], [0.0])), data.X_train[:, j]
        x = pd.Index([column.min(), *edges, column.max()], name=data.name(j))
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
    labels = ["training rows", "fitted values"]
    figure.legend(axes[0, 0].lines, labels, loc="outside lower center", ncols=2, markerscale=2)
    return figure


def boosting_stages(
    title: str, data: Dataset, feature: int, model: BoostedStumpsRegressor
) -> Figure:
    rounds = sorted({max(1, round(share * model.n_estimators)) for share in (0.01, 0.1, 0.3, 1)})
    stages = zip((f"B = {B:,}" for B in rounds), model.staged_predict(data.X_train, rounds))
    return fit_and_residuals(title, data, feature, dict(stages))


def boosting_errors(title: str, curve: pd.DataFrame, held_out: pd.Series, floor: float) -> Figure:
    visible = held_out.min() / 100  # a perfect fit would stretch the axis without end
    lines = curve.where(curve > visible).join(held_out.rename("valid"), how="outer")
    levels = {"least-squares floor": floor} if floor > visible else {}
    marks = {"B chosen by cross-validation": held_out.idxmin()}
    return curves(title, lines, "MSE", "xy", marks, levels)


def by_distance(title: str, by_rate: Mapping[float, pd.Series]) -> Figure:
    """Each rate's test error against B, and against η × B."""
    by_round = pd.DataFrame({f"η = {rate:g}": mse for rate, mse in by_rate.items()})
    moved = {f"η = {rate:g}": mse.set_axis(rate * mse.index) for rate, mse in by_rate.items()}
    far = pd.DataFrame(moved).rename_axis("distance, η × B")
    return curves(title, {"by rounds": by_round, "by distance": far}, "test MSE", "xy")
