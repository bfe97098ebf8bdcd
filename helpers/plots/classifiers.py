"""What a classifier does: its regions in the plane, its mistakes, and its ROC curve."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from sklearn.metrics import confusion_matrix, roc_curve

from helpers.datasets import Dataset
from helpers.markdown import count
from helpers.plots.charts import curves
from helpers.plots.theme import ACCENT, OTHERS, WIDTH_INCHES, Figure, new_figure

SHADES = LinearSegmentedColormap.from_list("classes", ["#B9B3E0", "white", "#F5C09A"], 21)
MAX_CLASSES_SHOWN = 40


def regions(title: str, data: Dataset, models: Mapping[Any, Any], unit: str = "") -> Figure:
    """Each model's chance of class 1 over the plane. A model may be a function that gives it.

    The keys name the panels, or with a `unit` they count it.
    """
    side = min(2.4, WIDTH_INCHES / len(models))
    figure, (axes,) = new_figure(title, columns=len(models), height=side + 0.75)
    (left, bottom), (right, top) = data.X_train.min(axis=0) - 0.1, data.X_train.max(axis=0) + 0.1
    mesh = np.meshgrid(np.linspace(left, right, 160), np.linspace(top, bottom, 160))
    points = np.vstack([np.reshape(mesh, (2, -1)).T, data.X_test])
    for ax, (name, model) in zip(axes, models.items()):
        chance = model(points) if callable(model) else model.predict_proba(points)[:, 1]
        plane, test = np.split(chance, [160**2])
        extent = left, right, bottom, top
        ax.imshow(plane.reshape(160, 160), SHADES, vmin=0, vmax=1, extent=extent, aspect="auto")
        for label, colour, marker in ((0, OTHERS[0], "o"), (1, ACCENT, "^")):
            ax.plot(*data.X_train[data.y_train == label].T, marker, color=colour, markersize=1.4)
        score = np.mean((test > 0.5) == data.y_test)
        heading = count(name, unit) if unit and name else name or f"any number of {unit}s"
        ax.set(title=heading, xlabel=f"{score:.1%} on new points", xticks=[], yticks=[])
    return figure


def confusion(title: str, data: Dataset, predicted: Mapping[str, np.ndarray]) -> Figure:
    """A panel for each model's test answers. With many classes, only the mistakes are shaded."""
    labels = np.sort(pd.Series(data.y_train).value_counts().index[:MAX_CLASSES_SHOWN])
    names = [str(data.class_names.get(label, label))[:14] for label in labels]
    few = len(labels) < 8
    figure, (axes,) = new_figure(title, 1, len(predicted), 2.7 if few else 4.3, sharey=True)
    for ax, (name, answers) in zip(axes, predicted.items()):
        counts = confusion_matrix(data.y_test, answers, labels=labels)
        shown = counts if few else counts * (1 - np.eye(len(labels)))
        darkest, aspect = max(1, shown.max()) * (1 + few), "auto" if few else "equal"
        image = ax.imshow(shown, cmap="Purples", vmin=0, vmax=darkest, aspect=aspect)  # type: ignore[arg-type]
        for (row, column), n in np.ndenumerate(counts if few else []):  # type: ignore[misc]
            ax.text(column, row, f"{n:,}", ha="center", va="center", fontsize=8)
        is_crowded = len("".join(names)) > max(20, 2 * len(names))
        ax.set_xticks(range(len(names)), names, fontsize=7, rotation=90 if is_crowded else 0)
        ax.set_yticks(range(len(names)), names, fontsize=7)
        ax.set(title=name, xlabel="predicted class")
    axes[0].set_ylabel("true class")
    if not few:
        figure.colorbar(image, ax.inset_axes((1.03, 0, 0.04, 1)), label="mistaken test rows")
    return figure


def roc(title: str, truth: np.ndarray, scores: Mapping[str, np.ndarray], limit: float) -> Figure:
    """The whole curves, and their left end up to ten times the limit on false alarms."""
    alarms = pd.Index(np.linspace(0, 1, 2001), name="rate of false alarms")
    caught = {name: np.interp(alarms, *roc_curve(truth, s)[:2]) for name, s in scores.items()}
    frame = pd.DataFrame(caught | {"guessing": alarms}, alarms)
    panels = {"the whole curve": frame, "its left end": frame.loc[: 10 * limit]}
    return curves(title, panels, "share caught", marks={f"{limit:.1%} false alarms": limit})
