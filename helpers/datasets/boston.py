"""Boston house prices, or the user's own table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from helpers.datasets.dataset import Dataset
from helpers.datasets.files import files_in, find
from helpers.datasets.r_random import r_halves
from helpers.datasets.tables import Table, read_table
from helpers.errors import InputError
from helpers.settings import Settings, birthday_seed

# Integers over 10 give the floats nearest to 1.8, 1.9, ...; adding 0.1 again and again does not.
BOSTON_THRESHOLDS = [np.arange(18, 380) / 10, np.arange(36, 88) / 10]
PACKAGED = Path(__file__).with_name("boston.csv")
CLASSIC_HEADER = "crim,zn,indus,chas,nox,rm,age,dis,rad,tax,ptratio,black,lstat,medv"
MIN_ROWS = 4
ABOUT = (
    "Each row is a census tract in and around Boston in 1970. medv is the median value of its "
    "owner-occupied homes in thousands of dollars, recorded as 50 when it was more. lstat is the "
    "percentage of residents whom the authors classed as of lower status, and rm is the mean "
    "number of rooms per home. The original table also has a column derived from the share of "
    "Black residents. It builds in an assumption about race and prices, so our copy leaves it out."
)


def load_boston(
    path: str | Path | None = None,
    birthday: str = "0311",
    target: str | None = None,
    features: str | Sequence[str] | None = None,
) -> Dataset:
    """A table split into halves as R would split it.

    `path` is a table or its folder (default: boston/ in the data folder); a folder with no table
    gives the Boston data. With only a `target` named, every other column is a feature.
    """
    seed = birthday_seed(birthday)
    file = locate(Settings().folder("boston") if path is None else Path(path))
    table = read_table(file)
    names = table.header or default_names(table.cells.shape[1])

    if isinstance(features, str):
        features = [name for name in features.split(",") if name.strip()]
    target_column = column_named(table, names, target or "medv")
    if target and not features and target.strip().lower() != "medv":
        columns = [c for c in range(len(names)) if c != target_column]
    else:
        wanted = ["lstat", "rm"] if features is None or not len(features) else features
        columns = [column_named(table, names, name) for name in wanted]
    columns.append(target_column)
    if len(columns) < 2 or len(set(columns)) < len(columns):
        raise InputError(f"{file}: FEATURES must name other columns than TARGET, each once.")
    values = table.numbers(columns)
    if len(values) < MIN_ROWS:
        raise InputError(f"{file} has {len(values)} rows. Give it at least {MIN_ROWS}.")

    chosen = [names[c] for c in columns]
    assigned = [name.lower() for name in chosen] == ["lstat", "rm", "medv"]
    chosen = [name.lower() for name in chosen] if assigned else chosen
    own = file != PACKAGED
    train, test = r_halves(len(values), seed)
    if not (varies := np.ptp(values[train], axis=0) > 0)[-1] or not varies[:-1].any():
        raise InputError(f"{file}: in the training half, the target and a feature must both vary.")
    return Dataset(
        source=f"Your table {file.name}"
        if own
        else "Boston housing (Harrison and Rubinfeld, 1978)",
        about="It is your own table, so its columns are not described here." if own else ABOUT,
        X_train=values[train, :-1],
        y_train=values[train, -1],
        X_test=values[test, :-1],
        y_test=values[test, -1],
        feature_names=chosen[:-1],
        target_name=chosen[-1],
        unit="thousand dollars" if not own and chosen[-1] == "medv" else "",
        thresholds=BOSTON_THRESHOLDS if assigned else None,
        table=values,
    )


def locate(path: Path) -> Path:
    if path.is_file() or (path.suffix and not path.is_dir()):
        return path
    if not path.exists() and path.name != "boston":
        raise InputError(f"{path}: there is no such file or folder.")
    return find(files_in(path), r".*(?<!\.names)") or PACKAGED


def default_names(width: int) -> list[str]:
    """With no header, 14 columns are the classic Boston layout; others are named 1, 2, ..."""
    classic = CLASSIC_HEADER.split(",")
    return classic if width == len(classic) else [str(n + 1) for n in range(width)]


def column_named(table: Table, names: list[str], name: str) -> int:
    name = name.strip()
    exact = [c for c, known in enumerate(names) if known == name]
    found = exact or [c for c, known in enumerate(names) if known.lower() == name.lower()]
    if len(found) != 1:
        raise InputError(
            f"{table.path} has {len(found) or 'no'} columns named {name!r}. Set TARGET and "
            f"FEATURES from these: {', '.join(names[:30])}."
        )
    return found[0]
