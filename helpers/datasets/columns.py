"""Any table as features and a target: what each column is taken for, and what is done to it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.datasets.cells import MISSING, Table
from helpers.datasets.dataset import Dataset, fill_gaps, named_sets, split_in_proportion
from helpers.datasets.labels import Labels, one_spelling, to_classes
from helpers.datasets.r_random import r_halves
from helpers.datasets.tables import read_table
from helpers.errors import InputError
from helpers.markdown import count, listed, sig
from helpers.settings import birthday_seed

Names = str | Sequence[str] | None
CLASSIC_HEADER = "crim,zn,indus,chas,nox,rm,age,dis,rad,tax,ptratio,black,lstat,medv"
ROW_NAME = r"(?i)(unnamed: ?\d+.*|level_\d|index|row ?(names?|number)?|id|#|no\.?|\.\.\.\d+)?"
ID_NAME = r".*([_. ](?i:id|no|number|code)|[a-z](Id|ID))|(?i:id[_. ].*)"
MIN_ROWS, MIN_CLASS_ROWS, MAX_CATEGORIES = 4, 10, 20


class Encoded(NamedTuple):
    done: str
    features: dict[str, np.ndarray] = {}  # noqa: RUF012 (yes-or-no features are boolean)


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
    seed, table = birthday_seed(birthday), read_table(Path(path), [str(target)])
    names = column_names(table)
    (goal,) = columns_named(table, names, [str(target)])
    asked, unwanted = (columns_named(table, names, given) for given in (features, exclude))
    if goal in asked or len(set(asked)) < len(asked):
        raise InputError(f"{path}: FEATURES must name other columns than TARGET, each once.")

    table, y, is_classes, n_left_out = read_target(table, goal, classes)
    if len(y) < (least := MIN_CLASS_ROWS if is_classes else MIN_ROWS):
        raise InputError(f"{path} has {count(len(y), 'row')}. Give it at least {least}.")
    parts = split_in_proportion(y, 0.6, 0.2, 0.2) if is_classes else r_halves(len(y), seed)
    chosen = [c for c in asked or range(len(names)) if c not in (goal, *unwanted)]
    encoded = {c: encode(table, c, names[c], parts[0], is_classes, c in asked) for c in chosen}
    found = [(c, *item) for c, column in encoded.items() for item in column.features.items()]
    if not found or len(set(y[parts[0]])) < 2:
        raise InputError(f"{path}: in the training rows, the target and a feature must both vary.")
    if not all(map(len, parts)):
        raise InputError(f"{path}: {names[goal]} has too few rows of each value to be classes.")
    X = np.column_stack([values for _, _, values in found]).astype(float, copy=False)
    whole = None if is_classes else np.column_stack([X, y])
    refuse_summaries(table, goal, X if whole is None else whole)

    kind = count(len(set(y)), "class", "classes") if is_classes else "a number"
    gaps = f"; {count(n_left_out, 'row')} without one left out" if n_left_out else ""
    treatment = {names[goal]: f"the target, as {kind}{gaps}"}
    treatment |= {names[c] or f"column {c + 1}": column.done for c, column in encoded.items()}
    treatment |= {names[c]: "left out, as asked" for c in unwanted if c != goal}
    X = fill_gaps(X, parts[0])
    return Dataset(
        source=f"Your table {table.path.name}",
        about=f"We left out {listed(table.notes)}." * bool(table.notes),
        **named_sets(sparse.csr_matrix(X) if is_classes else X, y, parts),
        feature_names=[name for _, name, _ in found],
        target_name=names[goal],
        table=whole,
        treatment=treatment,
        origins=[names[c] for c, _, _ in found],
        flags=frozenset(j for j, (_, _, values) in enumerate(found) if values.dtype == bool),
    )


def column_names(table: Table) -> list[str]:
    """With no header, 14 columns are the classic Boston layout; others are named 1, 2, ..."""
    classic, width = CLASSIC_HEADER.split(","), table.cells.shape[1]
    return table.header or (classic if width == 14 else [str(n + 1) for n in range(width)])


def columns_named(table: Table, names: list[str], wanted: Names) -> list[int]:
    if isinstance(wanted, str):
        wanted = [wanted] if wanted in names and wanted else filter(str.strip, wanted.split(","))  # type: ignore[assignment]
    columns = []
    for name in map(str.strip, () if wanted is None else wanted):
        exact = [c for c, known in enumerate(names) if known == name]
        found = exact or [c for c, known in enumerate(names) if known.lower() == name.lower()]
        if len(found) != 1:
            raise InputError(
                f"{table.path} has {len(found) or 'no'} columns named {name!r}. Set TARGET and "
                f"FEATURES from these: {listed(names, 30)}."
            )
        columns += found
    return columns


def read_target(
    table: Table, goal: int, classes: bool | None
) -> tuple[Table, np.ndarray, bool, int]:
    """The rows that have a target, that target, whether it is classes, and how many lack it."""
    y, (codes, words) = table.numbers(goal), table.distinct(goal)
    has = ~words.str.lower().isin(MISSING).to_numpy()[codes] if y is None else ~np.isnan(y)
    table = replace(table, cells=table.cells[has])
    if y is not None and classes is None:
        classes = len(words) <= min(10, has.sum() / 5) and not (y[has] % 1).any()
    if y is not None and not classes:
        return table, y[has], False, int(np.sum(~has))
    (labels,) = to_classes(Labels.of(table.path, table.cells.index, table.cells[goal]))
    return table, labels, True, int(np.sum(~has))


def encode(table: Table, c: int, name: str, train: np.ndarray, tree: bool, asked: bool) -> Encoded:
    codes, words = table.distinct(c)
    all_differ = len(words) > 0.95 * len(codes)
    if not asked and (re.fullmatch(ROW_NAME, name) and (all_differ or not name)):
        return Encoded("left out: it names the rows")
    if not asked and all_differ and re.fullmatch(ID_NAME, name):
        return Encoded("left out: an ID")
    if (values := table.numbers(c)) is not None:
        counts_rows = values[0] in (0, 1) and (np.diff(values) == 1).all()
        if counts_rows and c == 0 and table.cells.shape[1] > 2 and not asked:
            return Encoded("left out: it numbers the rows")
        return encode_numbers(name, values, train, tree)
    if (dates := table.dates(c)) is not None:
        years = (dates - pd.Timestamp("2000", tz="UTC")) / pd.Timedelta(days=365.2425) + 2000
        parts = {name: years.to_numpy(float), f"{name} (month)": dates.dt.month.to_numpy(float)}
        gaps = f"; {dates.isna().sum():,} missing, given the training median" * dates.hasnans
        return Encoded(f"a date: became a year with its fraction, and a month{gaps}", parts)
    words = one_spelling(words).mask(words.str.lower().isin(MISSING))
    return encode_text(name, pd.Series(words.to_numpy()[codes]), train, tree, asked)


def encode_numbers(name: str, values: np.ndarray, train: np.ndarray, tree: bool) -> Encoded:
    known = values[train][~np.isnan(values[train])]
    if not len(known) or np.nanmin(values) == np.nanmax(values):
        return Encoded("left out: it does not vary")
    done, features, median = "a number", {name: values}, np.median(known)
    if n_missing := np.isnan(values).sum():
        done += f"; {n_missing:,} missing, given the training median, {sig(median)}"
    if tree and median == known.max():  # nothing lies above its median, so our tree cannot ask
        features[f"{name} is below {median:g}"] = values < median
        done += f"; mostly {median:g}, so also as a yes-or-no for less"
    return Encoded(done, features)


def encode_text(name: str, words: pd.Series, train: np.ndarray, tree: bool, asked: bool) -> Encoded:
    counts = words.iloc[train].value_counts().sort_index()
    counts = counts.sort_values(ascending=False, kind="stable")
    kept, n_values = counts[:MAX_CATEGORIES], words.nunique()
    if len(counts) < 2:
        return Encoded("left out: it does not vary")
    if not asked and (n_values > max(2, words.count() / 2) or kept.sum() < counts.sum() / 10):
        return Encoded(f"left out: names or free text, with {n_values:,} different values")
    done = f"text with {n_values:,} values: a yes-or-no for "
    done += "each" if len(kept) == n_values else f"the {len(kept)} commonest in training"
    if n_values == 2 and not tree:  # a stump needs only one; the median rule needs the rarer
        kept, done = kept[1:], f"yes or no: is it {kept.index[1]}?"
    if words.hasnans:
        done += f"; {words.isna().sum():,} missing, given the commonest, {counts.index[0]}"
    codes = kept.index.get_indexer(words.fillna(counts.index[0]))
    return Encoded(done, {f"{name} is {word}": codes == i for i, word in enumerate(kept.index)})


def refuse_summaries(table: Table, goal: int, values: np.ndarray) -> None:
    """A last row with no label may still be the sum or the mean of the rows above it."""
    frame = pd.DataFrame(values).loc[:, lambda columns: columns.nunique() > 2]
    for end in range(max(8, len(frame) - 3), len(frame)):
        row = frame.iloc[end].dropna()
        above = frame[row.index][:end]
        is_sum = len(row) and np.allclose(row, above.sum(), 1e-3, 0) and (row > above.max()).any()
        near = (row - above.mean()).abs() <= above.std() * (0.02 if len(row) > 1 else 1e-4)
        if is_sum or (len(row) and near.all()):
            problem = "looks like the total or the average of the rows above. Remove the row."
            table.refuse(goal, np.arange(len(frame)) == end, problem)
