"""Boston house prices, or the user's own table in their place."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from helpers.datasets.dataset import Dataset
from helpers.datasets.files import files_in, find
from helpers.datasets.own_table import Names, load_table
from helpers.errors import InputError
from helpers.settings import Settings

# Integers over 10 give the floats nearest to 1.8, 1.9, ...; adding 0.1 again and again does not.
BOSTON_THRESHOLDS = [np.arange(18, 380) / 10, np.arange(36, 88) / 10]
PACKAGED = Path(__file__).with_name("boston.csv")
SOURCE = "Boston housing (Harrison and Rubinfeld, 1978)"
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
    features: Names = None,
    exclude: Names = None,
) -> Dataset:
    """A table in halves, as R would split it. `path` is the table or its folder.

    A folder with no table gives the Boston data. For medv, the default features are lstat and rm.
    """
    file = Settings().folder("boston") if path is None else Path(path)
    if file.is_dir() or (file.name == "boston" and not file.exists()):
        file = find(files_in(file), r".*(?<!\.names)") or PACKAGED
    is_medv = (target or "medv").strip().lower() == "medv"
    if is_medv and not exclude and (features is None or not len(features)):
        features = ["lstat", "rm"]
    data = load_table(file, target or "medv", features, exclude, birthday=birthday)
    if data.table is None:
        raise InputError(f"{file}: {target} holds words. Notebooks 03 to 06 take those.")
    if is_medv and [name.lower() for name in data.feature_names] == ["lstat", "rm"]:
        fits = all(
            grid[0] - 0.1 <= column.min() and column.max() <= grid[-1] + 0.1
            for grid, column in zip(BOSTON_THRESHOLDS, data.X_train.T)
        )
        grids = BOSTON_THRESHOLDS if fits else None
        data = replace(data, feature_names=["lstat", "rm"], target_name="medv", thresholds=grids)
    if file == PACKAGED:
        unit = "thousand dollars" if is_medv else ""
        return replace(data, source=SOURCE, about=ABOUT, unit=unit, treatment={})
    return data
