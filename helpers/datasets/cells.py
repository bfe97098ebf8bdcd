"""What the cells of a column mean: numbers, dates or words, however they are spelt."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import InputError

MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "nat", "null", "?"}
MISSING |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?"}  # a spreadsheet's failed formulas
NO_NUMBER = MISSING | {"none", "-", "--", *"–—.$€£¥%"}  # among words, these may be words
# D stands for the decimal mark, and T for the other one, which may then group the thousands.
DIGITS = r"(?:(?:\d+|[1-9]\d{0,2}(?:[T '’\xa0\u2009\u202f]\d{3})+)(?:[D]\d*)?|[D]\d+)"
WRITTEN = rf"\s*(?:[$€£¥]\s*)?[-+−–]?(?:[$€£¥]\s*)?{DIGITS}(?:[eE][-+−]?\d+)?\s*(?:[$€£¥%]\s*)?"
NUMBER = {d: re.compile(WRITTEN.replace("D", d).replace("T", t)) for d, t in (".,", ",.")}
PLAIN = {d: str.maketrans(f"{d}−–", ".--", f"{t}$€£¥%'’ \xa0\u2009\u202f") for d, t in (".,", ",.")}
YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.]"
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
IN_WORDS = rf"(?=.*\d\d)(?:[a-z]+,? )?[-\d/., ]*(?:{MONTHS})[a-z]*[-\d/.,: ]*"
DATE = rf"(?i)\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?:[ T]\d\d?:.*)?|\d{{4}}-\d\d|{IN_WORDS}"
WHICH_FIRST = "could have its day or its month first. Write dates as 2024-01-31, or exclude them."
WHICH_MARK = "is not clearly a number. Use one kind of decimal mark, and no thousands marks."


@lru_cache(1024)  # an image file has the same few cells in every column
def marks_of(cell: str) -> str:
    """The decimal marks that make it a number: one for 1.5, both for 15 or 1.718, none for ten."""
    return "".join(mark for mark in ".," if NUMBER[mark].fullmatch(cell))


@lru_cache(1024)
def number(cell: str, mark: str) -> float:
    """NaN if it is no number with this decimal mark, and infinity if a float would change it."""
    plain = cell.translate(PLAIN[mark]) if NUMBER[mark].fullmatch(cell) else "nan"
    if abs(value := float(plain)) < 2**53 or not re.fullmatch(r"[-+\d.]+", plain):
        return value
    return value if Decimal(plain.partition(".")[0]) == value else np.inf


class Column:
    """Each distinct cell is read once, as one of `words`, and `codes` spreads them over the rows.

    `cells` is indexed by line. `marks()` gives the decimal marks that its whole table proves.
    A list of labels has no table, and so neither marks nor a separator.
    """

    def __init__(
        self, path: Path, name: str, cells: pd.Series, marks: Callable = str, sep: str = ""
    ):
        self.path, self.name, self.marks, self.separator = path, name, marks, sep
        self.lines, (codes, words) = cells.index, pd.factorize(cells)
        self.codes = codes.astype(np.min_scalar_type(len(words)))
        self.words = pd.Series(np.asarray(words), dtype=object).str.strip()

    def cells(self) -> pd.Series:
        return pd.Series(self.words.to_numpy()[self.codes], self.lines, object)

    def only(self, rows: np.ndarray) -> "Column":
        return Column(self.path, self.name, self.cells()[rows], self.marks, self.separator)

    def among(self, words: set[str]) -> np.ndarray:
        return self.words.str.lower().isin(words).to_numpy()[self.codes]

    def refuse(self, wrong: np.ndarray, problem: str) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            line, word = self.lines[row], self.words[self.codes[row]]
            what = f" (row {row + 1}), column {self.name}:" if self.separator else ": the label"
            raise InputError(f"{self.path}, line {line}{what} {word!r} {problem}")

    def numbers(self) -> np.ndarray | None:
        """Floats, with NaN where one is missing. None if the column holds text."""
        words = without_unit(self.words.tolist())
        read = {mark: np.array([number(w, mark) for w in words])[self.codes] for mark in ".,"}
        point, comma = (~np.isnan(values) for values in read.values())
        bad, n_good = ~(point | comma | self.among(NO_NUMBER)), np.sum(point | comma)
        few_levels = len(words) <= 10 and bad.sum() >= 5  # such as 0, 1, 2 and 3+
        if bad.sum() > min(n_good, max(1, n_good / 9)) or few_levels:
            return None
        self.refuse(bad, "is not a number. Correct it, or leave the cell empty.")
        mark = "," if (comma & ~point).any() and not (point & ~comma).any() else "."
        if (point == comma).all() and (either := point & (read["."] != read[","])).any():
            mark = self._likely_mark(pd.Series(words))
            self.refuse(either & (mark not in read), WHICH_MARK)
        self.refuse(comma & np.isnan(read[mark]), WHICH_MARK)
        self.refuse(np.isinf(read[mark]), "has too many digits to hold. Round it or exclude it.")
        return read[mark]

    def _likely_mark(self, words: pd.Series) -> str:
        """1.718 and 1,718 can be read either way, so the rest of the table must tell."""
        seen = "." if words.str.contains(r"\d\.").any() else ","
        grouped = words.str.fullmatch(r"\D*\d{3}\D*").any()  # 829 beside 1.718
        if self.separator == "," and "," not in self.marks() and (seen == "." or grouped):
            return "."
        mark = self.marks() or ("." if seen == "." and self.separator != ";" else "")
        return "" if grouped and mark == seen else mark

    def dates(self) -> pd.Series | None:
        """Dates, with NaT where one is missing. None if the column holds something else."""
        words = self.words.mask(self.words.str.lower().isin(NO_NUMBER))
        if not words.dropna()[:1].str.fullmatch(DATE).any():
            return None
        first, second = words.str.extract(YEAR_LAST).to_numpy(float)[self.codes].T
        if (day_first := (first > 12).any()) == (second > 12).any():
            self.refuse(np.abs(first - second) > 0, WHICH_FIRST)
        words = words.str.replace(YEAR_LAST, r"\2/\1/" if day_first else r"\1/\2/", regex=True)
        dates = pd.to_datetime(words, format="mixed", errors="coerce", utc=True)[self.codes]
        if (bad := dates.isna().to_numpy() & ~self.among(NO_NUMBER)).mean() > 0.1:
            return None
        self.refuse(bad, "is not a date. Correct it, or leave the cell empty.")
        return dates


def without_unit(words: list[str]) -> list[str]:
    """40 mm and 41 mm are numbers, as long as every cell has that same unit."""
    given = (word for word in words if word.lower() not in NO_NUMBER)
    unit = re.fullmatch(r"[-+−\d.,]+\s?([^-\d\s.,:]{1,5})", next(given, ""))
    if unit and all(word.endswith(unit[1]) for word in given):
        return [word.removesuffix(unit[1]) for word in words]
    return words
