"""Images, and weights drawn as images."""

import math
from collections.abc import Sequence

import numpy as np

from helpers.algorithms.network import NeuralNetClassifier
from helpers.datasets import Dataset
from helpers.plots.theme import WIDTH_INCHES, Figure, new_figure


def gallery(
    title: str, images: np.ndarray, captions: Sequence[str] = (), columns: int = 13
) -> Figure:
    """Square images, one per row of `images`. Negative values are blue, and positive ones red."""
    side, rows = math.isqrt(images.shape[1]), max(1, math.ceil(len(images) / columns))
    pitch = 1.4 if len(captions) else 1.08
    figure, ((ax,),) = new_figure(title, height=0.5 + rows * pitch * WIDTH_INCHES / columns / 1.08)
    signed = images.min(initial=0) < 0
    for i, image in enumerate(images):
        x, y, top = 1.08 * (i % columns), -pitch * (i // columns), np.abs(image).max() or 1
        style = {"cmap": "RdBu_r", "vmin": -top} if signed else {"cmap": "Greys", "vmin": 0}
        ax.imshow(image.reshape(side, side), extent=(x, x + 1, y - 1, y), vmax=top, **style)
        if len(captions):
            ax.text(x + 0.5, y - 1.04, captions[i][:14], ha="center", va="top", fontsize=8)
    ax.set(xlim=(0, 1.08 * columns), ylim=(-pitch * rows, 0))
    ax.set_axis_off()
    return figure


def hidden_units(network: NeuralNetClassifier) -> Figure:
    weights = network.coefs_[0].T
    return gallery(f"What the units look for at width {len(weights)}", weights[:20], columns=10)


def one_of_each(data: Dataset) -> Figure:
    firsts = np.unique(data.y_train, return_index=True)[1][:52]
    names = [data.class_names[label] for label in data.y_train[firsts]]
    return gallery("One training image of each class", data.X_train[firsts], names)


def surest_mistakes(data: Dataset, chances: np.ndarray) -> Figure:
    """The test images that a model got wrong with the most confidence."""
    predicted, names = np.unique(data.y_train)[chances.argmax(axis=1)], data.class_names
    wrong = np.flatnonzero(predicted != data.y_test)
    worst = wrong[np.argsort(-chances[wrong].max(axis=1), kind="stable")[:26]]
    captions = [f"{names[data.y_test[i]]} as {names[predicted[i]]}" for i in worst]
    title = "The most confident mistakes: true class, as predicted class"
    return gallery(title if captions else "No test image is wrong", data.X_test[worst], captions)
