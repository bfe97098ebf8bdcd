"""What the cells of a column mean: numbers, dates or classes, however they are spelt."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache, partial
from unicodedata import normalize

import numpy as np
import pandas as pd

from helpers.datasets.files import refuse
from helpers.errors import InputError

MAX_CLASSES = 1000
AROUND_LABELS = " \t\"',;"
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


def each(cells: pd.Series, function: Callable, dtype: type = object) -> np.ndarray:
    """The function's value for every cell. It is called once for each distinct one."""
    codes, words = pd.factorize(cells.to_numpy())
    return np.array([function(word.strip()) for word in words], dtype)[codes]


def among(cells: pd.Series, words: set[str]) -> np.ndarray:
    return each(cells, lambda word: word.lower() in words, bool)


def number(cell: str, mark: str) -> float:
    """NaN if it is no number with this decimal mark, and infinity if a float would change it."""
    plain = cell.translate(PLAIN[mark]) if NUMBER[mark].fullmatch(cell) else "nan"
    is_long = abs(value := float(plain)) >= 2**53 and "e" not in plain.lower()
    return np.inf if is_long and Decimal(plain.partition(".")[0]) != value else value


@lru_cache(1024)
def marks_of(cell: str) -> str:
    """The decimal marks that make it a number: one for 1.5, both for 15 or 1.718, none for ten."""
    return "".join(mark for mark in ".," if NUMBER[mark].fullmatch(cell))


@lru_cache(1024)  # an image file has the same few cells in every column
def readings(cell: str, unit: str) -> tuple[float, float, bool]:
    """Its value with a decimal point, its value with a decimal comma, and whether it is a gap."""
    bare = cell.removesuffix(unit)
    return number(bare, "."), number(bare, ","), cell.lower() in NO_NUMBER


def as_numbers(cells: pd.Series) -> np.ndarray | None:
    """Floats, with NaN where one is missing. None if the column holds text."""
    *read, is_gap = each(cells, partial(readings, unit=shared_unit(cells)), float).T
    point, comma = ~np.isnan(read)
    bad, n_good = ~(point | comma | (is_gap == 1)), np.sum(point | comma)
    few_levels = bad.sum() >= 5 and cells.nunique() <= 10  # such as 0, 1, 2 and 3+
    if bad.sum() > min(n_good, max(1, n_good / 9)) or few_levels:
        return None
    refuse(cells, bad, "is not a number. Correct it, or leave the cell empty.")
    mark = "," if (comma & ~point).any() and not (point & ~comma).any() else "."
    if (point == comma).all() and (either := point & (read[0] != read[1])).any():
        mark = likely_mark(cells)
        refuse(cells, either & (mark not in NUMBER), WHICH_MARK)
    values = read[1] if mark == "," else read[0]
    refuse(cells, comma & np.isnan(values), WHICH_MARK)
    refuse(cells, np.isinf(values), "has too many digits to hold. Round it or exclude it.")
    return values.copy()  # which frees the other readings


def shared_unit(cells: pd.Series) -> str:
    """40 mm and 41 mm are numbers, as long as every cell has that same unit."""
    given = (word for word in map(str.strip, cells) if word.lower() not in NO_NUMBER)
    unit = re.fullmatch(r"[-+−\d.,]+\s?([^-\d\s.,:]{1,5})", next(given, ""))
    return unit[1] if unit and all(word.endswith(unit[1]) for word in given) else ""


def likely_mark(cells: pd.Series) -> str:
    """1.718 and 1,718 can be read either way, so the rest of their table must tell."""
    separator, proven = cells.attrs["separator"], cells.attrs["proven_marks"]()
    seen = "." if cells.str.contains(r"\d\.").any() else ","
    grouped = cells.str.fullmatch(r"\D*\d{3}\D*").any()  # 829 beside 1.718
    if separator == "," and "," not in proven and (seen == "." or grouped):
        return "."
    mark = proven or ("." if seen == "." and separator != ";" else "")
    return "" if grouped and mark == seen else mark


def as_dates(cells: pd.Series) -> pd.Series | None:
    """Dates, with NaT where one is missing. None if the column holds something else."""
    given = cells[~among(cells, NO_NUMBER)]
    if given.empty or not re.fullmatch(DATE, given.iloc[0].strip()):
        return None
    distinct = given.drop_duplicates()
    words = distinct.str.strip()
    first, second = words.str.extract(YEAR_LAST).to_numpy(float).T
    if (day_first := (first > 12).any()) == (second > 12).any():
        refuse(words, np.abs(first - second) > 0, WHICH_FIRST)
    words = words.str.replace(YEAR_LAST, r"\2/\1/" if day_first else r"\1/\2/", regex=True)
    dates = pd.to_datetime(words, format="mixed", errors="coerce", utc=True)
    dates = cells.map(dates.set_axis(distinct.to_numpy()))
    if (bad := dates.isna() & cells.isin(distinct)).mean() > 0.1:
        return None
    refuse(cells, bad, "is not a date. Correct it, or leave the cell empty.")
    return dates


def one_spelling(cells: pd.Series) -> pd.Series:
    """Each word as it is first spelt. Spam is spam, but the letter A is not the letter a."""
    first: dict[str, str] = {}

    def respelt(word: str) -> str:
        key = normalize("NFKC", word).rstrip(".")
        return first.setdefault(key.lower() if len(key) > 1 else key, word)

    return pd.Series(each(cells, respelt), cells.index, object)


def as_classes(*sets: pd.Series) -> list[np.ndarray]:
    """Integers if the labels are numbers, else strings. The first set must have every class."""
    text, n = pd.concat(sets).map(lambda label: str(label).strip(AROUND_LABELS)), len(sets[0])
    refuse(text, among(text, MISSING), "is missing, but a row needs a label. Fix or remove it.")
    y = pd.to_numeric(each(text, lambda word: word.replace(",", ".")), "coerce").astype(float)
    if numeric := np.isfinite(y[:n]).mean() > 0.9:
        whole = (np.floor(y) == y) & (np.abs(y) < 2**53)
        refuse(text, ~whole, "is not a whole number. Labels must name classes.")
    y = pd.Series(y) if numeric else one_spelling(text)
    unknown = ~y.isin(known := y.head(n).unique()).to_numpy()
    refuse(text, unknown, "never occurs in training. Write the classes alike in every file.")
    if not 2 <= len(known) <= MAX_CLASSES:
        problem = f"the labels take {len(known)} distinct values, but need 2 to {MAX_CLASSES}"
        raise InputError(f"{text.index[0][0]}: {problem}. Are they in the right column?")
    ends = np.cumsum([len(labels) for labels in sets])
    return np.split(y.to_numpy(np.int64 if numeric else str), ends[:-1])
