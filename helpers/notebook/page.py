"""What a notebook's first cell sets up: its data, its sweeps and its box of answers."""

import platform
from datetime import date
from importlib.metadata import version

import numpy as np

from helpers.datasets import Dataset
from helpers.markdown import count, listed
from helpers.notebook.answers import AnswerBox
from helpers.notebook.sources import load
from helpers.settings import Settings, cache_folder
from helpers.stats import recalls
from helpers.sweeps import Sweep

LIBRARIES = ["stumps-to-nets", "numpy", "scipy", "scikit-learn"]


class Page:
    """`name` is "boston", "virus" or "alphabets". A quick run keeps `quick_rows` for training."""

    def __init__(self, name: str, settings: Settings, quick_rows: int | None = None) -> None:
        self.settings, self.sweep = settings, Sweep(cache_folder(), settings.scheduler)
        self.data, warnings = load(name, settings, quick_rows)
        self._box = AnswerBox(describe(self.data, settings, warnings + settings.notices))

    def also(self, name: str, quick_rows: int | None = None) -> Dataset:
        """A second data set, which the box then names as well."""
        (data, warnings), record = load(name, self.settings, quick_rows), self._box.record
        record["other source"] = data.source
        record["warnings"] = list(dict.fromkeys(record["warnings"] + warnings))
        self._box.refresh()
        return data

    def answer(self, item: str, text: str, hits: np.ndarray | None = None) -> None:
        """State an answer here and in the box. `hits` says which test rows its model got right."""
        if hits is not None and self.data.is_lopsided:
            by_class = recalls(hits, self.data.y_test)
            text += f" Its balanced accuracy is {by_class.mean():.1%}, where guessing gets"
            text += f" {1 / len(by_class):.1%}."
        self._box.add(item, text)


def describe(data: Dataset, settings: Settings, warnings: list[str]) -> dict:
    source = data.source
    if data.table is not None:
        source += f": {data.target_name} from {listed(dict.fromkeys(data.origins), 8)}"
        source += f"; birthday {settings.birthday}"
    elif data.origins:
        source += f": {data.target_name}, as {count(len(set(data.y_train)), 'class', 'classes')}"
    has = {"images": data.side, "months": data.months, "scores": data.scores}
    has["sparse"] = not data.origins
    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return {
        "source": source,
        "warnings": warnings,
        "omit": [f"needs-{trait}" for trait in has if not has[trait]],
        "run": f"{date.today()}, Python {platform.python_version()}, {versions}",
    }
