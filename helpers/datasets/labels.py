"""Class labels as people write them: 1, 1.0, +1, or words."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.datasets.cells import MISSING, Column
from helpers.datasets.files import read_lines
from helpers.errors import InputError

MAX_CLASSES = 1000


def as_labels(path: Path, cells: Iterable[object], lines: Iterable[int] = ()) -> Column:
    text = [str(cell).strip(" \t\"',;") for cell in cells]
    return Column(path, "", pd.Series(text, list(lines) or range(1, len(text) + 1), object))


def as_numbers(text: pd.Series) -> np.ndarray:
    return pd.to_numeric(text.str.replace(",", "."), errors="coerce").to_numpy(float)


def one_spelling(words: pd.Series) -> pd.Series:
    """Each word as it is first spelt. Spam is spam, but the letter A is not the letter a."""
    key = words.str.normalize("NFKC").str.rstrip(".")
    key = key.str.lower().where(key.str.len() > 1, key)
    return words.groupby(key.to_numpy(), sort=False).transform("first")


def read_labels(path: Path, n_rows: int) -> Column:
    """One label a line, for n_rows rows. Empty lines and a heading are left out."""
    text = as_labels(path, read_lines(path)).cells().loc[lambda cells: cells != ""]
    top, rest = text.iloc[:-n_rows], text.iloc[-n_rows:]
    if len(rest) < n_rows or np.isfinite(as_numbers(top)).any() or top.isin(rest).any():
        raise InputError(f"{path} has {len(text)} labels for {n_rows} rows. Give one for each row.")
    return Column(path, "", rest)


def to_classes(train: Column, *others: Column) -> list[np.ndarray]:
    """Integers if the labels are numbers, else strings; the same classes in every file."""
    numeric, values = np.isfinite(as_numbers(train.cells())).sum() > 0.9 * len(train.lines), []
    for labels in (train, *others):
        labels.refuse(labels.among(MISSING), "is missing. Fix or remove the row.")
        if numeric:
            y = as_numbers(labels.cells())
            whole = (np.floor(y) == y) & (np.abs(y) < 2**53)
            labels.refuse(~whole, "is not a whole number. Labels must name classes.")
        else:  # as the training file spells them
            words = one_spelling(pd.concat([train.words, labels.words]))
            y = words.to_numpy()[len(train.words) :][labels.codes]
        values.append(y.astype(np.int64 if numeric else str))
        unknown = f"never occurs in {train.path.name}. Write the classes alike in every file."
        labels.refuse(~np.isin(values[-1], values[0]), unknown)
    if not 2 <= (n := len(np.unique(values[0]))) <= MAX_CLASSES:
        problem = f"the labels take {n} distinct values, but there must be 2 to {MAX_CLASSES}"
        raise InputError(f"{train.path}: {problem} classes. Are they in the right column?")
    return values
