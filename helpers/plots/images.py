"""Images, weights drawn as images, and the confusion matrix."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix

from helpers.plots.theme import WIDTH_INCHES, Figure, new_figure


def gallery(
    title: str, images: np.ndarray, captions: Sequence[str] = (), columns: int = 13
) -> Figure:
    """Square images, one per row of `images`. Negative values are blue, and positive ones red."""
    side, rows = math.isqrt(images.shape[1]), math.ceil(len(images) / columns)
    pitch = 1.4 if len(captions) else 1.08
    figure, ((ax,),) = new_figure(title, height=0.5 + rows * pitch * WIDTH_INCHES / columns / 1.08)
    signed = images.min() < 0
    for i, image in enumerate(images):
        x, y, top = 1.08 * (i % columns), -pitch * (i // columns), np.abs(image).max() or 1
        style = {"cmap": "RdBu_r", "vmin": -top} if signed else {"cmap": "Greys", "vmin": 0}
        ax.imshow(image.reshape(side, side), extent=(x, x + 1, y - 1, y), vmax=top, **style)
        if len(captions):
            ax.text(x + 0.5, y - 1.04, captions[i][:14], ha="center", va="top", fontsize=8)
    ax.set(xlim=(0, 1.08 * columns), ylim=(-pitch * rows, 0))
    ax.set_axis_off()
    return figure


def confusion(
    title: str, truth: np.ndarray, predicted: np.ndarray, names: Mapping[Any, str]
) -> Figure:
    """Only the mistakes: the diagonal would drown them."""
    counts = confusion_matrix(truth, predicted, labels=list(names))
    np.fill_diagonal(counts, 0)
    figure, ((ax,),) = new_figure(title, height=4.3)
    image = ax.imshow(counts, cmap="Purples")
    ax.set_xticks(range(len(names)), names.values(), fontsize=7)
    ax.set_yticks(range(len(names)), names.values(), fontsize=7)
    ax.tick_params("x", labelrotation=90 if max(map(len, names.values())) > 2 else 0)
    ax.set(xlabel="predicted class", ylabel="true class")
    figure.colorbar(image, ax.inset_axes((1.03, 0, 0.04, 1)), label="mistaken test images")
    return figure
