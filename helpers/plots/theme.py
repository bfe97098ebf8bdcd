"""One look for every figure."""

import io
import textwrap
from base64 import b64encode
from typing import Any

import matplotlib.figure
import numpy as np
from matplotlib import rcParams
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter
from PIL import Image

from helpers.fonts import families_for, legible

# Okabe and Ito's colour-blind-safe palette. The three sets keep their colours everywhere.
COLOURS = {"train": "#0072B2", "valid": "#E69F00", "test": "#009E73", "oob": "#CC79A7"}
NAMES = {"train": "training", "valid": "validation", "test": "test", "oob": "out of bag"}
OTHERS = ["#332288", "#D55E00", "#56B4E9", "#882255", "#777777", "#999933"]
INK, ACCENT, GREY = "#222222", "#D55E00", "#888888"
WIDTH_INCHES, WIDTH_PIXELS, DPI = 7.2, 760, 190
TITLE_LETTERS = 84

rcParams.update(
    {
        "font.size": 9,
        "axes.titlesize": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "axes.formatter.useoffset": False,
        "grid.color": "#E8E8E8",
        "legend.frameon": False,
        "lines.linewidth": 1.6,
    }
)


class Figure(matplotlib.figure.Figure):
    """A figure that shows itself as a sharp PNG, with its title as the alternative text."""

    def png(self) -> str:
        """In base 64. A chart needs few colours, and 256 of them take a third of the space."""
        for text in self.findobj(Text):
            text.set_parse_math(False)  # a column named "cost in $ or $k" is text, not maths
            if not text.get_text().isascii():
                text.set(text=legible(text.get_text()), family=families_for(text.get_text()))
        for axis in self.findobj(Axis):  # names on an axis are written afresh when it is drawn
            if isinstance(names := axis.get_major_formatter(), FuncFormatter):
                axis.set_major_formatter(lambda *tick, names=names: legible(str(names(*tick))))
        canvas, buffer = FigureCanvasAgg(self), io.BytesIO()
        canvas.draw()
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        picture.save(buffer, "png")
        return b64encode(buffer.getvalue()).decode()

    @property
    def alt(self) -> str:
        return " ".join(self.get_suptitle().split())

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        return bundle(self.alt, self.png())


def bundle(alt: str, png: str) -> tuple[dict, dict]:
    """A figure's output and its metadata."""
    metadata = {"image/png": {"width": WIDTH_PIXELS, "alt": alt}}
    return {"image/png": png, "text/plain": f"Figure: {alt}"}, metadata


def new_figure(
    title: str, rows: int = 1, columns: int = 1, height: float = 3.1, **shared: Any
) -> tuple[Figure, np.ndarray]:
    """A titled figure, and its (rows, columns) axes."""
    figure = Figure((WIDTH_INCHES, height), DPI, layout="constrained")
    title = textwrap.fill(title, TITLE_LETTERS)
    figure.suptitle(title, x=0.01, ha="left", fontsize=10, fontweight="bold", color=INK)
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)
