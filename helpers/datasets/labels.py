"""Class labels as people write them: 1, 1.0, +1, or words."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.datasets.files import read_lines
from helpers.datasets.tables import as_numbers
from helpers.errors import InputError

MAX_CLASSES = 1000
NOT_LABELS = ["", "na", "n/a", "#n/a", "nan", "null", "?", "inf", "-inf"]


@dataclass(frozen=True)
class Labels:
    path: Path
    text: pd.Series  # indexed by line

    @classmethod
    def of(cls, path: Path, lines: Iterable[int], cells: Iterable[object]) -> "Labels":
        return cls(
            path, pd.Series([str(cell).strip(" \t\"',;") for cell in cells], list(lines), object)
        )

    def refuse(self, wrong: np.ndarray | pd.Series, problem: str) -> None:
        if wrong.any():
            at = int(wrong.argmax())
            line, label = self.text.index[at], self.text.iloc[at]
            raise InputError(f"{self.path}, line {line}: the label {label!r} {problem}")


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
    spelling: dict[str, str] = {}
    values = []
    for labels in sets:
        labels.refuse(
            labels.text.str.lower().isin(NOT_LABELS), "is missing. Fix or remove the row."
        )
        if numeric:
            numbers = as_numbers(labels.text)
            labels.refuse(
                (numbers % 1 != 0) | (numbers.abs() > 2**53),
                "is not a whole number. Labels must name classes.",
            )
            values.append(numbers.to_numpy(np.int64))
        else:  # "Spam" is "spam", but the letter "A" is not the letter "a"
            words = (w if len(w) == 1 else spelling.setdefault(w.lower(), w) for w in labels.text)
            values.append(np.array(list(words)))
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
