"""Class labels as people write them: 1, 1.0, +1, or words."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.datasets.cells import MISSING
from helpers.datasets.files import read_lines
from helpers.errors import InputError

MAX_CLASSES = 1000


@dataclass(frozen=True)
class Labels:
    path: Path
    text: pd.Series  # indexed by line

    @classmethod
    def of(cls, path: Path, lines: Iterable[int], cells: Iterable[object]) -> "Labels":
        text = [str(cell).strip(" \t\"',;") for cell in cells]
        return cls(path, pd.Series(text, list(lines), object))

    def refuse(self, wrong: np.ndarray | pd.Series, problem: str) -> None:
        if wrong.any():
            at = int(wrong.argmax())
            line, label = self.text.index[at], self.text.iloc[at]
            raise InputError(f"{self.path}, line {line}: the label {label!r} {problem}")


def as_numbers(text: pd.Series) -> pd.Series:
    """With either decimal mark. What is not a number becomes NaN."""
    return pd.to_numeric(text.str.replace(",", "."), errors="coerce")


def one_spelling(words: pd.Series) -> pd.Series:
    """Each word as it is first spelt. Spam is spam, but the letter A is not the letter a."""
    key = words.str.normalize("NFKC").str.rstrip(".")
    key = key.str.lower().where(key.str.len() > 1, key)
    return words.groupby(key.to_numpy(), sort=False).transform("first")


def read_labels(path: Path, n_rows: int) -> Labels:
    """One label a line, for n_rows rows. Empty lines and a heading are left out."""
    lines = read_lines(path)
    text = Labels.of(path, range(1, len(lines) + 1), lines).text
    text = text[text != ""]
    surplus = max(0, len(text) - n_rows)
    top, rest = text[:surplus], text[surplus:]
    if as_numbers(top).isna().all() and not top.isin(rest).any():
        text = rest
    if len(text) != n_rows:
        raise InputError(f"{path} has {len(text)} labels for {n_rows} rows. Give one for each row.")
    return Labels(path, text)


def to_classes(train: Labels, *others: Labels) -> list[np.ndarray]:
    """Integers if the labels are numbers, else strings; the same classes in every file."""
    sets = [train, *others]
    numeric = as_numbers(train.text).notna().mean() > 0.9
    words = iter(one_spelling(pd.concat([labels.text for labels in sets])))
    values = []
    for labels in sets:
        labels.refuse(labels.text.str.lower().isin(MISSING), "is missing. Fix or remove the row.")
        if numeric:
            numbers = as_numbers(labels.text)
            whole = (numbers % 1 == 0) & (numbers.abs() < 2**53)
            labels.refuse(~whole, "is not a whole number. Labels must name classes.")
            values.append(numbers.to_numpy(np.int64))
        else:
            values.append(np.array([next(words) for _ in labels.text]))
        labels.refuse(
            ~np.isin(values[-1], values[0]),
            f"never occurs in {train.path.name}. Write the classes the same way in every file.",
        )
    if not 2 <= (n_classes := len(np.unique(values[0]))) <= MAX_CLASSES:
        raise InputError(
            f"{train.path}: the labels take {n_classes} distinct values, but there must be 2 to "
            f"{MAX_CLASSES} classes. Are they in the right column?"
        )
    return values
