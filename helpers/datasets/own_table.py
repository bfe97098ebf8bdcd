"""Any table as a data set: its target, its features and its split."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.datasets.cells import MISSING, among, as_classes, as_numbers
from helpers.datasets.columns import encode
from helpers.datasets.dataset import Dataset, fill_gaps, named_sets, r_halves, split_in_proportion
from helpers.datasets.files import refuse
from helpers.datasets.tables import EXTREME, TOTAL, read_table
from helpers.errors import InputError
from helpers.markdown import count, listed
from helpers.settings import birthday_seed

MIN_ROWS, MIN_CLASS_ROWS = 4, 10
MAYBE_SUMMARY = re.compile(rf"(?i)\s*({TOTAL}|{EXTREME}$)")
Names = str | Sequence[str] | None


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
    seed, path, target = birthday_seed(birthday), Path(path), str(target)
    table, notes = read_table(path, {target.strip().lower()})
    (goal,), asked, unwanted = (places(path, table, n) for n in ([target], features, exclude))
    if goal in asked or len(set(asked)) < len(asked):
        raise InputError(f"{path}: FEATURES must name other columns than TARGET, each once.")
    has, y, classes = read_target(cells := table[goal], classes)
    if len(y) < (least := MIN_CLASS_ROWS if classes else MIN_ROWS):
        raise InputError(f"{path} has {count(len(y), 'row')}. Give it at least {least}.")
    parts = split_in_proportion(y, 0.6, 0.2, 0.2) if classes else r_halves(len(y), seed)
    if not all(map(len, parts)):
        raise InputError(f"{path}: {cells.name} has too few rows of each value to be classes.")

    kind = count(len(set(y)), "class", "classes") if classes else "a number"
    gaps = f"; {count(int(np.sum(~has)), 'row')} without one left out" * (not has.all())
    treatment, found = {cells.name: f"the target, as {kind}{gaps}"}, []
    for j in (j for j in asked or range(len(table)) if j not in (goal, *unwanted)):
        done, made = encode(table[j][has], parts[0], classes, j in asked, j == 0 and len(table) > 2)
        treatment[table[j].name or f"column {j + 1}"] = done
        found += [(table[j].name, *feature) for feature in made.items()]
    if not found or len(set(y[parts[0]])) < 2:
        raise InputError(f"{path}: in the training rows, the target and a feature must both vary.")

    origins, names, values = map(list, zip(*found))
    whole = np.column_stack(values if classes else [*values, y]).astype(float, copy=False)
    refuse_summaries(table, cells[has], whole)
    X = fill_gaps(whole[:, : len(names)], parts[0])
    return Dataset(
        source=f"Your table {path.name}",
        about=f"We left out {listed(notes)}." * bool(notes),
        **named_sets(sparse.csr_matrix(X) if classes else X, y, parts),
        feature_names=names,
        target_name=cells.name,
        table=None if classes else whole,
        treatment=treatment | {table[j].name: "left out, as asked" for j in unwanted if j != goal},
        origins=origins,
        flags=frozenset(j for j, column in enumerate(values) if column.dtype == bool),
    )


def places(path: Path, table: list[pd.Series], wanted: Names) -> list[int]:
    """A text may list several names, with commas between. An exact match beats another case."""
    names, columns = [cells.name for cells in table], []
    if isinstance(wanted, str):
        wanted = [wanted] if wanted and wanted in names else [*filter(str.strip, wanted.split(","))]
    for name in map(str.strip, () if wanted is None else wanted):
        alike = [j for j, other in enumerate(names) if other.lower() == name.lower()]
        columns += (found := [j for j in alike if names[j] == name] or alike)
        if len(found) != 1:
            problem = f"{path} has {len(found) or 'no'} columns named {name!r}"
            raise InputError(f"{problem}. Set TARGET and FEATURES from these: {listed(names, 30)}.")
    return columns


def read_target(cells: pd.Series, classes: bool | None) -> tuple[np.ndarray, np.ndarray, bool]:
    """Which rows have a target, that target, and whether it is classes."""
    y = as_numbers(cells)
    has = ~among(cells, MISSING) if y is None else ~np.isnan(y)
    refuse(cells, ~has & ~has.any(), "is missing, as is every value of the target.")
    if y is not None and classes is None:
        classes = len(set(y[has])) <= min(10, has.sum() / 5) and not (y[has] % 1).any()
    if y is not None and not classes:
        return has, y[has], False
    return has, as_classes(cells[has])[0], True


def refuse_summaries(table: list[pd.Series], target: pd.Series, values: np.ndarray) -> None:
    """The numbers give away a summary with no label, and tell one named Max from a person."""
    frame = pd.DataFrame(values).loc[:, lambda columns: columns.nunique() > 2]
    for end in range(max(1, len(frame) - 3), len(frame)):
        above, line = frame[(row := frame.iloc[end].dropna()).index][:end], target.index[end]
        is_sum = np.allclose(row, above.sum(), 1e-3, 0) and (row > above.max()).any()
        near = (row - above.mean()).abs() <= above.std() * (0.02 if len(row) > 1 else 1e-4)
        is_extreme = ((row >= above.max()) | (row <= above.min())).any()
        is_named = any(MAYBE_SUMMARY.match(c[line]) and c.eq(c[line]).sum() == 1 for c in table)
        if (is_named and is_extreme) or (end >= 8 and len(row) and (is_sum or near.all())):
            problem = "looks like a summary of the rows above. Remove the row, or move it up."
            refuse(target, frame.index == end, problem)
