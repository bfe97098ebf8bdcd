"""Delimited text, as spreadsheets, R and pandas save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.datasets.files import read_lines
from helpers.errors import InputError

SEPARATORS = "\t;|, "  # in order of trust: commas and spaces also occur inside cells
NUMBER = re.compile(r"\s*[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?\s*")
GROUPED = r"[-+]?[1-9]\d{0,2},\d{3}"  # 1,234: a decimal comma, or a thousands mark?
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "inf", "-inf"}
SAMPLE_LINES = 60


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str] | None
    cells: pd.DataFrame  # columns count from 0; the index is each row's line in the file

    def numbers(self, columns: list[int]) -> np.ndarray:
        """Those columns as finite floats, or an error that names the first cell that is not."""
        chosen = self.cells[columns]
        parsed = {c: self._parse(c) for c in columns if chosen[c].dtype.kind not in "iub"}
        values = pd.DataFrame(dict(chosen.items()) | parsed).to_numpy(np.float64)
        if not np.isfinite(values).all():
            row, column = np.argwhere(~np.isfinite(values))[0]
            cell = str(chosen.iat[row, column]).strip()
            found = f"{cell!r} is not a finite number" if cell else "the value is missing"
            raise InputError(f"{self.where(row, columns[column])}: {found}. Fix or remove the row.")
        return values

    def where(self, row: int, column: int) -> str:
        name = self.header[column] if self.header else column + 1
        return f"{self.path}, line {self.cells.index[row]} (row {row + 1}), column {name}"

    def _parse(self, column: int) -> pd.Series:
        if self.cells[column].dtype.kind == "f" and not self._has_decimal_commas:
            return self.cells[column]
        text = self.cells[column].astype(str).str.strip()
        # Whichever mark is not the decimal one may be a thousands mark, so do not guess.
        doubtful = text.str.contains("." if self._has_decimal_commas else ",", regex=False)
        if doubtful.any():
            row = int(doubtful.argmax())
            raise InputError(
                f"{self.where(row, column)}: {text.iloc[row]!r} is not clearly a number. "
                "Save numbers with no thousands marks, and with one kind of decimal mark."
            )
        return as_numbers(text)

    @cached_property
    def _has_decimal_commas(self) -> bool:
        """Does some cell, such as 12,5, prove that commas are decimal marks?"""
        texts = self.cells.select_dtypes(exclude=["number", "bool"]).items()
        proof = rf"(?!{GROUPED}$)[-+]?\d*,\d+"
        return any(text.str.strip().str.fullmatch(proof).any() for _, text in texts)


def as_numbers(text: pd.Series) -> pd.Series:
    """With either decimal mark. What is not a number becomes NaN."""
    return pd.to_numeric(text.str.replace(",", "."), errors="coerce")


def read_table(path: Path) -> Table:
    """Title lines, empty rows, empty columns and unnamed row numbers are left out."""
    lines = read_lines(path)
    try:
        separator = choose_separator(lines)
        top = list(islice(records(lines, separator), SAMPLE_LINES))
        if not top:
            raise InputError(f"{path} is empty. It needs a table.")
        width = Counter(len(cells) for _, _, cells in top[::-1]).most_common(1)[0][0]
        start, header = find_header([cells for _, _, cells in top], width)
        body = {}
        for number, text, cells in islice(records(lines, separator), start, None):
            if len(cells) != width:
                raise InputError(
                    f"{path}, line {number}: {len(cells)} values, where other rows have {width}. "
                    "Is the row cut off, or a note that is not data?"
                )
            body[number] = text
        if not body:
            raise InputError(f"{path} has no rows of numbers. It needs a table.")
        frame = pd.read_csv(
            io.StringIO("\n".join(body.values())),
            sep=separator,
            header=None,
            skipinitialspace=True,
            na_filter=False,
            low_memory=False,
        ).set_axis(list(body))
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(f"{path} cannot be read as a table ({error}). Check its quotes.") from None

    if header and len(header) != width:
        raise InputError(
            f"{path}: the header has {len(header)} names, but rows have {width} values."
        )
    kept = [c for c in frame if frame[c].dtype.kind in "iufb" or frame[c].ne("").any()]
    if header:
        kept = [c for c in frame if header[c] or (c > 0 and c in kept)]
        header = [header[c] for c in kept]
    return Table(path, header, frame[kept].set_axis(range(len(kept)), axis=1))


def records(lines: list[str], separator: str) -> Iterator[tuple[int, str, list[str]]]:
    """The first line, text and cells of each record that holds something."""
    lines = [line.strip() for line in lines] if separator == " " else lines
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield done + 1, "\n".join(lines[done : reader.line_num]), cells
        done = reader.line_num


def choose_separator(lines: list[str]) -> str:
    """The most trusted one that splits most of the lines that hold digits."""
    sample = list(islice(filter(re.compile(r"\d").search, lines), SAMPLE_LINES))
    for separator in SEPARATORS:
        if 2 * sum(len(cells) > 1 for _, _, cells in records(sample, separator)) >= len(sample):
            return separator
    return ","


def find_header(rows: list[list[str]], width: int) -> tuple[int, list[str] | None]:
    """Where the data starts, and the column names if it has them."""
    rows = [[cell.strip() for cell in row] for row in rows]
    n_numbers = [sum(bool(NUMBER.fullmatch(cell)) for cell in row) for row in rows]
    usual = max(1, int(np.median(n_numbers[len(rows) // 2 :])))

    # Whatever stands above a header is a title, unless it is a whole row of numbers.
    header = None
    for i, row in enumerate(rows):
        filled = header is not None and sum(map(bool, rows[header])) >= max(2, width - 1)
        if filled and n_numbers[i]:
            break  # below a full header, a row with any number is data, however damaged
        if is_counting(row) or (n_numbers[i] < usual and count_words(row) > width / 3):
            header = i
        elif n_numbers[i] >= usual:
            break
    if header is None or sum(map(bool, rows[header])) < min(2, width):
        return next((i for i, n in enumerate(n_numbers) if n), len(rows)), None

    # R's write.table gives its column of row numbers no name at all.
    numbered = all(row[0] == str(n) for n, row in enumerate(rows[header + 1 :], 1))
    unnamed = [""] if numbered and len(rows[header]) == width - 1 else []
    return header + 1, unnamed + rows[header]


def count_words(row: list[str]) -> int:
    return sum(not NUMBER.fullmatch(cell) and cell.lower() not in MISSING for cell in row)


def is_counting(row: list[str]) -> bool:
    """Columns that pandas has named 0, 1, 2, ..., apart perhaps from the last."""
    names = [cell for cell in row if cell][:-1]
    return len(names) > 3 and names == [str(n) for n in range(len(names))]
