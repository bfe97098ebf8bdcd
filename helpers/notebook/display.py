"""Outputs that read well in JupyterLab, on GitHub and in the report."""

import inspect
import time
from collections.abc import Callable
from typing import Any

import pandas as pd
from IPython.display import Markdown, display

from helpers.markdown import fenced, one_line, sig


def say(text: str) -> None:
    """Show Markdown. An empty line starts a paragraph; other line breaks are only spaces."""
    display(Markdown("\n\n".join(map(one_line, text.strip().split("\n\n")))))


def show_code(*definitions: Any) -> None:
    """Show the source that really runs, so that the page cannot drift from it."""
    display(Markdown(fenced("\n\n".join(map(inspect.getsource, definitions)), "python")))


def table(frame: pd.DataFrame, spec: str = "", **specs: str) -> None:
    """Show a table. Floats and estimates take the format `spec`, or their own column's.

    With no format, a number keeps four significant figures.
    """

    def cell(value: Any, column: Any) -> str:
        if isinstance(value, float) and not specs.get(column, spec):
            return sig(value)
        if isinstance(value, float | tuple) or column in specs:
            return format(value, specs.get(column, spec))
        return f"{value:,}" if isinstance(value, int) else str(value)

    text = pd.DataFrame({c: [cell(value, c) for value in frame[c]] for c in frame})
    if any(frame.index.names):
        text = pd.concat([frame.index.to_frame(index=False).astype(str), text], axis=1)
    html = text.to_html(index=False, border=0, classes="mathjax_ignore tex2jax_ignore")
    display({"text/html": html, "text/plain": text.to_string(index=False)}, raw=True)


def timed(function: Callable, *arguments: Any) -> tuple[Any, float]:
    """The result of a call, and its seconds. A quick call is repeated, and its best time kept."""
    times: list[float] = []
    while sum(times) < 0.1 and len(times) < 20:
        started = time.perf_counter()
        result = function(*arguments)
        times.append(time.perf_counter() - started)
    return result, min(times)
