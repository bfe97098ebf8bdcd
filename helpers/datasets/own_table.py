"""Any table as a data set: its target, its features and its split."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.datasets.cells import MISSING, Column
from helpers.datasets.columns import encode
from helpers.datasets.dataset import Dataset, fill_gaps, named_sets, split_in_proportion
from helpers.datasets.labels import as_labels, to_classes
from helpers.datasets.r_random import r_halves
from helpers.datasets.tables import read_table
from helpers.errors import InputError
from helpers.markdown import count, listed
from helpers.settings import birthday_seed

Names = str | Sequence[str] | None
MIN_ROWS, MIN_CLASS_ROWS = 4, 10


def load_table(
    path: str | Path,
    target: str,
    features: Names = None,
    exclude: Names = None,
    classes: bool | None = False,
    birthday: str = "0311",
) -> Dataset:
    """A numeric target in halves, or classes in three sets. A target of words is always classes.

    `classes=None` also takes a few whole numbers for classes.
    """
    seed, (table, notes) = birthday_seed(birthday), read_table(Path(path), [str(target)])
    (goal,), asked, unwanted = (named(table, names) for names in ([str(target)], features, exclude))
    if goal in asked or len(set(asked)) < len(asked):
        raise InputError(f"{path}: FEATURES must name other columns than TARGET, each once.")
    has, y, classes = read_target(goal, classes)
    if len(y) < (least := MIN_CLASS_ROWS if classes else MIN_ROWS):
        raise InputError(f"{path} has {count(len(y), 'row')}. Give it at least {least}.")
    parts = split_in_proportion(y, 0.6, 0.2, 0.2) if classes else r_halves(len(y), seed)

    kind = count(len(set(y)), "class", "classes") if classes else "a number"
    gaps = f"; {count(int(np.sum(~has)), 'row')} without one left out" * (not has.all())
    treatment, found = {goal.name: f"the target, as {kind}{gaps}"}, []
    for column in (c for c in asked or table if c not in (goal, *unwanted)):
        leads = column is table[0] and len(table) > 2
        done, made = encode(column.only(has), parts[0], classes, column in asked, leads)
        treatment[column.name or f"column {table.index(column) + 1}"] = done
        found += [(column.name, *feature) for feature in made.items()]
    if not found or len(set(y[parts[0]])) < 2:
        raise InputError(f"{path}: in the training rows, the target and a feature must both vary.")
    if not all(map(len, parts)):
        raise InputError(f"{path}: {goal.name} has too few rows of each value to be classes.")

    origins, names, values = zip(*found)
    whole = np.column_stack(values if classes else [*values, y]).astype(float, copy=False)
    refuse_summaries(goal.only(has), whole)
    X = fill_gaps(whole[:, : len(names)], parts[0])
    return Dataset(
        source=f"Your table {goal.path.name}",
        about=f"We left out {listed(notes)}." * bool(notes),
        **named_sets(sparse.csr_matrix(X) if classes else X, y, parts),
        feature_names=list(names),
        target_name=goal.name,
        table=None if classes else whole,
        treatment=treatment | {c.name: "left out, as asked" for c in unwanted if c is not goal},
        origins=list(origins),
        flags=frozenset(j for j, column in enumerate(values) if column.dtype == bool),
    )


def named(table: list[Column], wanted: Names) -> list[Column]:
    """A text may list several names, with commas between. An exact match beats another case."""
    names, columns = [column.name for column in table], []
    if isinstance(wanted, str):
        wanted = [wanted] if wanted and wanted in names else [*filter(str.strip, wanted.split(","))]
    for name in map(str.strip, () if wanted is None else wanted):
        alike = [column for column in table if column.name.lower() == name.lower()]
        columns += (found := [column for column in alike if column.name == name] or alike)
        if len(found) != 1:
            problem = f"{table[0].path} has {len(found) or 'no'} columns named {name!r}"
            raise InputError(f"{problem}. Set TARGET and FEATURES from these: {listed(names, 30)}.")
    return columns


def read_target(goal: Column, classes: bool | None) -> tuple[np.ndarray, np.ndarray, bool]:
    """Which rows have a target, that target, and whether it is classes."""
    y = goal.numbers()
    has = ~goal.among(MISSING) if y is None else ~np.isnan(y)
    if y is not None and classes is None:
        classes = len(set(y[has])) <= min(10, has.sum() / 5) and not (y[has] % 1).any()
    if y is not None and not classes:
        return has, y[has], False
    return has, to_classes(as_labels(goal.path, goal.cells()[has], goal.lines[has]))[0], True


def refuse_summaries(goal: Column, values: np.ndarray) -> None:
    """A last row with no label may still be the sum or the mean of the rows above it."""
    frame = pd.DataFrame(values).loc[:, lambda columns: columns.nunique() > 2]
    for end in range(max(8, len(frame) - 3), len(frame)):
        row = frame.iloc[end].dropna()
        above = frame[row.index][:end]
        is_sum = np.allclose(row, above.sum(), 1e-3, 0) and (row > above.max()).any()
        near = (row - above.mean()).abs() <= above.std() * (0.02 if len(row) > 1 else 1e-4)
        if len(row) and (is_sum or near.all()):
            problem = "looks like the total or the average of the rows above. Remove the row."
            goal.refuse(np.arange(len(frame)) == end, problem)
