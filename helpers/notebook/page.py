"""A notebook's run: its data, its sweeps, and the box of answers at its top."""

import warnings

from IPython.display import DisplayHandle

from helpers import datasets
from helpers.errors import DownloadError
from helpers.markdown import one_line, plain
from helpers.notebook.display import say
from helpers.settings import Settings, cache_folder
from helpers.sweeps import Sweep

# For each data set: its loader, its stand-in, and the training rows that QUICK keeps.
SOURCES = {
    "virus": (datasets.load_virus, datasets.demo_virus, 2000),
    "alphabets": (datasets.load_alphabets, datasets.demo_alphabets, 1000),
}
NOT_REAL = "DEMO DATA: these numbers are not the real ones."


class Page:
    """Loads the named data set as the settings ask. `answer` fills in the box as cells run."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.warnings: list[str] = []
        self.answers: dict[str, str] = {}
        self.settings = settings
        self.sweep = Sweep(cache_folder(), settings.scheduler)
        # joblib replaces a worker whose memory has grown. No work is lost, so it is no news.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
        self.data = self._load(name)
        if settings.quick:
            self.warnings.append("QUICK RUN: subsamples and short runs, not the full results.")
        self._box = DisplayHandle()
        self._box.display(self._summary(), metadata=self._record(), raw=True)

    def answer(self, item: str, text: str) -> None:
        """State a question's answer here, and in the box at the top."""
        self.answers[item] = one_line(text)
        say(f"> **Answer to {item}.** {self.answers[item]}")
        self._box.update(self._summary(), metadata=self._record(), raw=True)

    def _load(self, name: str) -> datasets.Dataset:
        settings, folder = self.settings, self.settings.folder(name)
        if name == "boston":
            return datasets.load_boston(
                folder, settings.birthday, settings.target, settings.features or None
            )
        load, demo, quick_rows = SOURCES[name]
        if settings.demo:
            data = demo()
            self.warnings.append(f"{NOT_REAL} DEMO is set. Unset it to use the real data.")
        else:
            try:
                data = load(folder)
            except DownloadError as error:
                data = demo()
                self.warnings.append(f"{NOT_REAL} {error}")
        return data.sample(quick_rows) if settings.quick else data

    def _summary(self) -> dict[str, str]:
        notices = [f"> **{plain(warning)}**" for warning in self.warnings]
        answers = "\n".join(f"- **{item}.** {text}" for item, text in self.answers.items())
        answers = answers or "They appear here as the cells below run."
        parts = [
            *notices,
            f"**Data:** {plain(self.data.source)}",
            "**The answers in brief**",
            answers,
        ]
        return {"text/markdown": "\n\n".join(parts)}

    def _record(self) -> dict[str, dict]:
        """What the report's first page needs to know."""
        data, source = self.data, self.data.source
        if data.table is not None:
            columns = f"{data.target_name} from {', '.join(data.feature_names)}"
            source = f"{source}: {columns}; birthday {self.settings.birthday}"
        return {"page": {"source": source, "warnings": self.warnings, "answers": self.answers}}
