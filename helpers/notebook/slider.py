"""A slider over figures that are drawn in advance, so that it works with no kernel."""

import json
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib import rcParams

from helpers.plots.theme import WIDTH_PIXELS, Figure, bundle
from helpers.settings import cache_folder
from helpers.sweeps import Sweep

MAX_FRAMES = 11
# Where scripts may not run, as on GitHub, the slider stays hidden and the figure stands alone.
SLIDER = """<div class="slider mathjax_ignore"><label style="display:none">{name}
<input type="range" min="0" max="{last}" value="{at}" aria-valuetext="{value}"
data-frames="{frames}" style="vertical-align:middle;width:20em;max-width:55%" oninput="
const [value, alt, png] = JSON.parse(this.dataset.frames)[this.value];
const picture = this.closest('.slider').querySelector('img');
Object.assign(picture, {{alt, src: 'data:image/png;base64,' + png}});
this.ariaValueText = this.nextElementSibling.textContent = value;"> <span>{value}</span></label>
<img src="data:image/png;base64,{png}" alt="{alt}" width="{width}"
onload="this.closest('.slider').querySelector('label').style.display = 'block'"></div>"""


def explore(draw: Callable[[Any], Figure], name: str, options: Sequence, start: Any) -> None:
    """`draw(option)` for each option, or for an even choice of them if there are many."""
    options = list(options)
    evenly = np.linspace(0, len(options) - 1, MAX_FRAMES).round().astype(int)
    options = [options[i] for i in sorted({*evenly, options.index(start)})]
    style = repr([rcParams[key] for key in rcParams if key != "backend"])
    frames = Sweep(cache_folder()).once(draw_frames, draw, options, style)
    value, alt, png = frames[at := options.index(start)]
    texts = {"name": name, "value": value, "alt": alt, "frames": json.dumps(frames)}
    safe = {key: escape(text) for key, text in texts.items()}
    html = SLIDER.format(**safe, last=len(frames) - 1, at=at, png=png, width=WIDTH_PIXELS)
    still, metadata = bundle(alt, png)
    display(still | {"text/html": html}, metadata=metadata, raw=True)


def draw_frames(draw: Callable, options: list, style: str) -> list[tuple[str, str, str]]:
    """The style is here only to be part of the cache's key."""
    values = [option if isinstance(option, str) else f"{option:,.6g}" for option in options]
    return [(value, figure.alt, figure.png()) for value, figure in zip(values, map(draw, options))]
