"""The data that the settings ask for."""

from dataclasses import replace

from helpers import datasets
from helpers.datasets import Dataset
from helpers.errors import DownloadError, InputError
from helpers.settings import Settings

# For each data set: its loader, its stand-in, and the most training rows that QUICK keeps.
SOURCES = {
    "virus": (datasets.load_virus, datasets.demo_virus, 65_000),
    "alphabets": (datasets.load_alphabets, datasets.demo_alphabets, 13_000),
}
NOT_REAL = "DEMO DATA: these numbers are not the real ones."
QUICK = "QUICK RUN: smaller data and shorter runs, not the full results."


def load(name: str, settings: Settings, quick_rows: int | None = None) -> tuple[Dataset, list[str]]:
    """The data, and what its reader must be warned of."""
    warnings = [QUICK] * settings.quick
    if name == "boston":
        path = settings.table_path if settings.table else settings.folder(name)
        columns = target_of(settings), settings.features or None, settings.exclude
        return datasets.load_boston(path, settings.birthday, *columns), warnings
    real, demo, most_rows = SOURCES[name]
    if settings.table:
        data = own_table(settings, classes=True)
    elif settings.demo:
        data = demo()
        warnings.insert(0, f"{NOT_REAL} DEMO is set. Unset it to use the real data.")
    else:
        try:
            data = real(settings.folder(name))
        except DownloadError as error:
            data = demo()
            warnings.insert(0, f"{NOT_REAL} {error}")
    return (halved(data.sample(quick_rows or most_rows)) if settings.quick else data), warnings


def target_of(settings: Settings) -> str:
    if settings.table and not settings.target:
        raise InputError("TABLE needs TARGET as well: the name of the column to predict.")
    return settings.target


def own_table(settings: Settings, classes: bool | None) -> Dataset:
    columns = target_of(settings), settings.features, settings.exclude
    return datasets.load_table(settings.table_path, *columns, classes, settings.birthday)


def halved(data: Dataset) -> Dataset:
    """Large images at half their side. Doubling each block's mean keeps a row's length."""
    if data.side < 20 or data.side % 2:
        return data
    side = data.side // 2
    X_train, X_test = (
        2 * X.reshape(-1, side, 2, side, 2).mean(axis=(2, 4)).reshape(len(X), -1)
        for X in (data.X_train, data.X_test)
    )
    about = f"{data.about} This quick run shrinks them to {side} by {side}, and doubles the ink."
    return replace(data, X_train=X_train, X_test=X_test, side=side, about=about)
