"""What the cells of a table mean: numbers and dates, however they are spelt."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import InputError

MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "nat", "null", "?"}
MISSING |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?"}  # a spreadsheet's failed formulas
NO_NUMBER = MISSING | {"none", "-", "--", "–", "—", "."}  # among words, these may be words
ORNAMENT = r"^\s+|[$€£¥]\s*|\s*[$€£¥%]?\s*$|(?<=\d)[\s'’](?=\d{3}\b)"
MINUS = r"[−–](?=[\d.,])"
WRITTEN = r"[-+]?(?:(?:[1-9]\d{0,2}(?:T\d{3})+|\d+)(?:D\d*)?|D\d+)(?:[eE][-+]?\d+)?"
# A number's pattern, for each decimal mark. The other mark may then group the thousands.
NUMBER = {d: WRITTEN.replace("D", f"[{d}]").replace("T", f"[{t}]") for d, t in (".,", ",.")}
DATE = r"^(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})((?:[ T]\d\d?:.*)?)$"
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
IN_WORDS = rf"(?=.*\d\d)(?:[a-z]+,? )?[-\d/., ]*(?:{MONTHS})[a-z]*[-\d/.,: ]*$|\d{{4}}-\d\d$"
WHICH_FIRST = "could have its day or its month first. Write dates as 2024-01-31, or exclude them."


def is_number(cell: str) -> bool:
    bare = re.sub(MINUS, "-", re.sub(ORNAMENT, "", cell))
    return any(re.fullmatch(pattern, bare) for pattern in NUMBER.values())


@dataclass(frozen=True)
class Table:
    """Each method reads only a column's distinct cells, and spreads the result over its rows."""

    path: Path
    header: list[str] | None
    cells: pd.DataFrame  # text; columns count from 0, and the index is each row's line
    separator: str
    notes: list[str]  # the lines that were left out, and why

    def refuse(self, column: int, wrong: np.ndarray, problem: str) -> None:
        if wrong.any():
            row, name = int(wrong.argmax()), self.header[column] if self.header else column + 1
            raise InputError(
                f"{self.path}, line {self.cells.index[row]} (row {row + 1}), column {name}: "
                f"{self.cells[column].iloc[row].strip()!r} {problem}"
            )

    def distinct(self, column: int) -> tuple[np.ndarray, pd.Series]:
        """Each row's number among the distinct cells, and those cells."""
        codes, words = pd.factorize(self.cells[column])
        return codes, pd.Series(np.asarray(words), dtype=object).str.strip()

    def numbers(self, column: int) -> np.ndarray | None:
        """Floats, with NaN where one is missing. None if the column holds text."""
        codes, words, point, comma = self._spellings(column)
        bad = ~(point | comma | words.str.lower().isin(NO_NUMBER).to_numpy())
        n_bad, n_good = bad[codes].sum(), (point | comma)[codes].sum()
        few_levels = len(words) <= 10 and n_bad >= 5  # such as 0, 1, 2 and 3+
        if n_bad > max(1, n_good / 9) or n_bad > n_good or few_levels:
            return None
        self.refuse(column, bad[codes], "is not a number. Correct it, or leave the cell empty.")
        mark = self._decimal_mark(column, codes, words, point, comma)
        bare = words.where(point | comma, "nan")
        values = np.array([w.replace(",."[mark == ","], "").replace(",", ".") for w in bare], float)
        inexact = np.isinf(values)
        for i in np.flatnonzero((np.abs(values) >= 2**53) & ~inexact):
            inexact[i] = not re.search("[eE]", bare[i]) and digits(bare[i], mark) != int(values[i])
        self.refuse(column, inexact[codes], "has too many digits to hold. Round it or exclude it.")
        return values[codes]

    def _spellings(self, column: int) -> tuple[np.ndarray, pd.Series, np.ndarray, np.ndarray]:
        """Which of the distinct cells read with a decimal point, and which with a comma."""
        codes, words = self.distinct(column)
        if re.search(r"[^-\d.,eE]", "".join(words)):
            words = without_unit(words).str.replace(ORNAMENT, "", regex=True)
            words = words.str.replace(MINUS, "-", regex=True)
        point, comma = (words.str.fullmatch(NUMBER[mark]).to_numpy(bool) for mark in ".,")
        return codes, words, point, comma

    @cached_property
    def _proven_marks(self) -> set[str]:
        """The decimal marks that some column of numbers cannot be read without."""
        spellings = (self._spellings(column)[2:] for column in self.cells)
        pairs = [(point, comma) for point, comma in spellings if (point | comma).mean() > 0.5]
        return {m for p, c in pairs for m, only in ((".", p & ~c), (",", c & ~p)) if only.any()}

    def _decimal_mark(
        self, column: int, codes: np.ndarray, words: pd.Series, point: np.ndarray, comma: np.ndarray
    ) -> str:
        """1.718 and 1,718 can be read either way, so other cells must tell. We never guess."""
        unclear = "is not clearly a number. Use one kind of decimal mark, and no thousands marks."
        if (point & ~comma).any():
            self.refuse(column, (comma & ~point)[codes], unclear)
        if (point != comma).any() or not (seen := set(".,") & set("".join(words[point]))):
            return "," if (comma & ~point).any() else "."
        grouped = words.str.fullmatch(r"-?\d{3}").any()  # 829 beside 1.718
        likely = self._proven_marks
        if not likely and (self.separator != ";" if seen == {"."} else self.separator == ","):
            likely = {"."} if seen == {"."} or grouped else set()
        usual = self.separator == "," and likely == {"."}
        if len(likely) != 1 or (grouped and seen == likely and not usual):
            self.refuse(column, (words.str.contains("[.,]").to_numpy() & point)[codes], unclear)
        return min(likely)

    def dates(self, column: int) -> pd.Series | None:
        """Dates, with NaT where one is missing. None if the column holds something else."""
        codes, words = self.distinct(column)
        words = words.mask(words.str.lower().isin(NO_NUMBER))
        if not words.dropna()[:1].str.match(f"{DATE}|{IN_WORDS}", case=False).any():
            return None
        first, _, second, third, time = (p for _, p in words.str.extract(DATE).items())
        if (late := first.str.len() <= 2).any():  # the year comes last
            day_first, month_first = ((p[late].astype(int) > 12).any() for p in (first, second))
            if day_first == month_first and (first != second)[late].any():
                self.refuse(column, late.to_numpy()[codes], WHICH_FIRST)
            day, month = (first, second) if day_first else (second, first)
            words = words.mask(late, month + "/" + day + "/" + third + time)
        dates = pd.to_datetime(words, format="mixed", errors="coerce", utc=True)
        if (bad := (dates.isna() & words.notna()).to_numpy()[codes]).mean() > 0.1:
            return None
        self.refuse(column, bad, "is not a date. Correct it, or leave the cell empty.")
        return dates[codes]


def without_unit(words: pd.Series) -> pd.Series:
    """40 mm and 41 mm are numbers, as long as every cell has that same unit."""
    given = words[~words.str.lower().isin(NO_NUMBER)]
    unit = re.fullmatch(r"[-+−\d.,]+\s?([^-\d\s.,:]{1,5})", "".join(given[:1]))
    return words.str.removesuffix(unit[1]) if unit and given.str.endswith(unit[1]).all() else words


def digits(number: str, mark: str) -> int:
    return int(re.sub("[.,]", "", number.partition(mark)[0]))
