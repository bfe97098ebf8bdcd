"""General charts: curves, a histogram, intervals and heat maps."""

import textwrap
from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter

from helpers.markdown import count
from helpers.plots.theme import ACCENT, COLOURS, GREY, INK, NAMES, OTHERS, Figure, new_figure
from helpers.stats import Estimate

MAX_MARKED_POINTS = 15


def curves(
    title: str,
    panels: pd.DataFrame | Mapping[str, pd.DataFrame],
    ylabel: str,
    log: str = "",
    marks: Mapping[str, float] | None = None,
    levels: Mapping[str, float] | None = None,
    falling: bool = False,
    steps: bool = False,
) -> Figure:
    """A line for each column against the index, in one panel or several named ones.

    `log` names the logarithmic axes ("x", "y" or "xy"). `marks` are labelled vertical lines and
    `levels` horizontal ones. `falling` runs the x axis from high to low.
    """
    panels = {"": panels} if isinstance(panels, pd.DataFrame) else panels
    figure, (axes,) = new_figure(title, columns=len(panels), sharey=True)
    for ax, (name, frame) in zip(axes, panels.items()):
        numeric = frame.index.dtype.kind in "iuf"
        draw_lines(ax, frame if numeric else frame.rename(str), steps)
        ax.set(title="" if name == frame.index.name else name, xlabel=frame.index.name)
        ax.grid(True)
        if "x" in log:
            make_logarithmic(ax, ax.xaxis)
        if numeric and len(frame) <= MAX_MARKED_POINTS and not steps:
            ax.set_xticks(frame.index, [f"{x:g}" for x in frame.index])
        elif numeric and frame.index.max() >= 10_000 and "x" not in log:
            ax.xaxis.set_major_formatter("{x:,.10g}")
        for (label, x), style in zip((marks or {}).items(), cycle(["--", "-."])):
            ax.axvline(x, color=INK, linestyle=style, linewidth=0.9, label=label)
        for label, y in (levels or {}).items():
            ax.axhline(y, color=INK, linestyle=":", linewidth=1.1, label=label)
        ax.xaxis.set_inverted(falling)
    axes[0].set_ylabel(ylabel)
    if "y" in log:
        make_logarithmic(axes[0], axes[0].yaxis)
    if "accuracy" in ylabel or "share" in ylabel:
        axes[0].yaxis.set_major_formatter(PercentFormatter(1))
    handles, labels = axes[0].get_legend_handles_labels()
    if len(labels) > 1:
        across = len(labels) if len(labels) <= 5 else 3
        figure.legend(handles, labels, loc="outside lower center", ncols=across)
    return figure


def draw_lines(ax: Axes, frame: pd.DataFrame, steps: bool) -> None:
    others = cycle(OTHERS)
    for column in frame:
        values = frame[column].dropna()
        ax.plot(
            values,
            color=COLOURS.get(column) or next(others),
            label=NAMES.get(column, column),
            marker="o" if len(values) <= MAX_MARKED_POINTS and not steps else "",
            markersize=4,
            drawstyle="steps-post" if steps else "default",
        )


def make_logarithmic(ax: Axes, axis: Axis) -> None:
    ax.set(**{"xscale" if axis is ax.xaxis else "yscale": "log"})
    low, high = axis.get_view_interval()
    if high < 200 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter("{x:,.10g}")
    axis.set_minor_formatter(NullFormatter())


def losses(by_epoch: pd.DataFrame) -> Figure:
    title = f"The training loss falls furthest for {by_epoch.min().idxmin()}"
    return curves(title, by_epoch, "loss, J", log="x")


def histogram(
    title: str, values: np.ndarray, xlabel: str, ylabel: str, marks: Mapping[str, float]
) -> Figure:
    figure, ((ax,),) = new_figure(title, height=2.7)
    ax.hist(values, bins=30, color="#B8C4D6", edgecolor="white")
    for label, x in marks.items():
        ax.axvline(x, color=ACCENT, label=label)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.legend()
    return figure


def intervals(
    title: str, accuracies: Mapping[str, Estimate], what: str = "test accuracy"
) -> Figure:
    """Accuracies with their 95% intervals."""
    figure, ((ax,),) = new_figure(title, height=1.1 + 0.3 * len(accuracies))
    means, margins = zip(*accuracies.values())
    colour = COLOURS["valid" if "validation" in what else "test"]
    ax.errorbar(means, range(len(means)), xerr=margins, fmt="o", color=colour, capsize=3)
    ax.set_yticks(range(len(means)), [textwrap.fill(name, 40) for name in accuracies])
    ax.set(xlabel=f"{what}, with its 95% interval", ylim=(len(means) - 0.5, -0.5))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(True, axis="x")
    return figure


def forest_map(grid: pd.DataFrame) -> Figure:
    """Out-of-bag accuracy: a panel for each size of forest, all on one colour scale."""
    import seaborn  # slow to import, and only this chart needs it

    table = grid.pivot(index=["n_estimators", "min_samples_split"], columns="max_features")["oob"]
    panels = {count(n, "tree"): table.loc[n].astype(float) for n in table.index.levels[0]}
    title = f"The grid's {count(len(grid), 'forest')}: {grid.oob.min():.1%} to {grid.oob.max():.1%}"
    label = "out-of-bag accuracy"
    figure, (axes,) = new_figure(title, columns=len(panels), height=2.6, sharey=True)
    values = np.concatenate([frame.to_numpy().ravel() for frame in panels.values()])
    scale = {"vmin": values.min(), "vmax": values.max(), "cmap": "cividis", "cbar": False}
    for ax, (name, frame) in zip(axes, panels.items()):
        seaborn.heatmap(frame, ax=ax, linewidths=0.5, xticklabels=1, yticklabels=1, **scale)
        ax.set(title=name, ylabel=frame.index.name if ax is axes[0] else "")
        ax.tick_params(labelsize=7, labelrotation=0, length=0, color=GREY)
    figure.colorbar(axes[0].collections[0], ax=list(axes), label=label, format=PercentFormatter(1))
    return figure
