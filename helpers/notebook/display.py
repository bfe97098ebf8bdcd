"""Outputs that read well in JupyterLab, on GitHub and in the report."""

import inspect
import time
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from IPython.display import Markdown, display

from helpers.markdown import fenced, one_line
from helpers.plots.theme import WIDTH_PIXELS, Figure

WIDGET = "application/vnd.jupyter.widget-view+json"


def say(text: str) -> None:
    """Show Markdown. An empty line starts a paragraph; other line breaks are only spaces."""
    display(Markdown("\n\n".join(map(one_line, text.strip().split("\n\n")))))


def show_code(*definitions: Any) -> None:
    """Show the source that really runs, so that the page cannot drift from it."""
    display(Markdown(fenced("\n\n".join(map(inspect.getsource, definitions)), "python")))


def table(frame: pd.DataFrame, spec: str = ".2f", **specs: str) -> None:
    """Show a table. Floats and estimates take the format `spec`, or their own column's."""

    def cell(value: Any, column: Any) -> str:
        if isinstance(value, float | tuple) or column in specs:
            return format(value, specs.get(column, spec))
        return f"{value:,}" if isinstance(value, int) else str(value)

    text = pd.DataFrame({c: [cell(value, c) for value in frame[c]] for c in frame})
    if any(frame.index.names):
        text = pd.concat([frame.index.to_frame(index=False).astype(str), text], axis=1)
    html = text.to_html(index=False, border=0, classes="mathjax_ignore tex2jax_ignore")
    display({"text/html": html, "text/plain": text.to_string(index=False)}, raw=True)


def explore(draw: Callable[[Any], Figure], name: str, options: Sequence, start: Any) -> None:
    """A slider that redraws a figure. Without a live kernel, the first figure stands in for it."""
    import ipywidgets  # slow to import

    figure = draw(start)
    still, metadata = figure._repr_mimebundle_()
    picture = ipywidgets.Image(value=figure.png(), layout={"max_width": f"{WIDTH_PIXELS}px"})
    slider = ipywidgets.SelectionSlider(
        options=[(f"{option:,.10g}", option) for option in options],
        value=start,
        description=name,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "32em"},
    )
    slider.observe(lambda change: setattr(picture, "value", draw(change.new).png()), "value")
    view = ipywidgets.VBox([slider, picture])._repr_mimebundle_()[WIDGET]
    display(still | {WIDGET: view}, metadata=metadata, raw=True)


def timed(function: Callable, *arguments: Any) -> tuple[Any, float]:
    """The result of a call, and its seconds. A quick call is repeated, and its best time kept."""
    times: list[float] = []
    while sum(times) < 0.1 and len(times) < 20:
        started = time.perf_counter()
        result = function(*arguments)
        times.append(time.perf_counter() - started)
    return result, min(times)


def check(answer: Any, is_right: Callable[[Any], Any]) -> None:
    """Mark an exercise. An answer of `...` has not been tried."""
    if answer is ...:
        print("Replace the dots with your answer, then run the cell again.")
    else:
        print("Correct." if is_right(answer) else "Not yet. Try again, or open the solution.")
