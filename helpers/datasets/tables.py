"""Which lines of a file are the table: its separator, its header and its rows."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import median, mode

import pandas as pd

from helpers.datasets.cells import NO_NUMBER, Column, marks_of
from helpers.datasets.files import read_lines, reading
from helpers.errors import InputError

SEPARATORS = "\t;|, "  # in order of trust: commas and spaces also occur inside cells
SAMPLE = 60  # the rows from which the layout is judged
TOTAL = r"(?i:(sub|grand)?[- ]?totals?\b)"
SUMMARY = rf"(?i){TOTAL}|(sum|summe|gesamt|average|avg|mean|median|min|max|count|std)\W*$"
CLASSIC_HEADER = "crim,zn,indus,chas,nox,rm,age,dis,rad,tax,ptratio,black,lstat,medv"
Records = Iterator[tuple[int, str, list[str]]]  # each one's first line, text and cells
Rows = list[list[str]]


def read_table(path: Path, names: Collection[str]) -> tuple[list[Column], list[str]]:
    """The columns, and notes on what was left out. A line with one of the `names` is the header."""
    with reading(path):
        lines = sheet_lines(path) if path.suffix.lower() == ".xlsx" else read_lines(path)
        sep = max(SEPARATORS, key=lambda separator: regularity(lines, separator))
        if not (top := [cells for _, _, cells in islice(records(lines, sep), SAMPLE)]):
            raise InputError(f"{path} is empty. It needs a table.")
        start, header = find_header(top, {name.strip().lower() for name in names})
        body, notes = data_rows(path, islice(records(lines, sep), start, None), top[start:])
        options = {"header": None, "skipinitialspace": True, "na_filter": False, "dtype": object}
        frame = pd.read_csv(io.StringIO("\n".join(body.values())), sep=sep, **options)
    frame = with_names(path, frame.set_axis(list(body)), header)
    while len(frame) > 1 and ends_in_summary(frame):
        frame, notes = frame[:-1], [*notes, f"a summary on line {frame.index[-1]}"]
    proven = cache(lambda: proven_marks(frame))  # slow, and seldom asked for
    first, *rest = (Column(path, str(name), cells, proven, sep) for name, cells in frame.items())
    totals = first.words.str.fullmatch(rf"{TOTAL}\W*").to_numpy(bool)[first.codes]
    first.refuse(totals, "marks a total, which is not a row of data. Remove it.")
    return [first, *rest], notes


def sheet_lines(path: Path) -> list[str]:
    book = pd.read_excel(path, None, header=None, dtype=object, na_filter=False)
    if len(used := [sheet for sheet in book.values() if sheet.shape[1] > 1]) != 1:
        raise InputError(f"{path} has {len(used)} sheets with a table. Save just one of them.")
    return used[0].to_csv(index=False, header=False).splitlines()


def records(lines: list[str], separator: str) -> Records:
    lines = [line.strip() for line in lines] if separator == " " else lines
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        if any(map(str.strip, cells)):
            yield done + 1, "\n".join(lines[done : reader.line_num]), cells
        done = reader.line_num


def usual_width(rows: Rows) -> int:
    return mode(len(row) for row in rows[::-1] or [[]])


def n_numbers(cells: Collection[str]) -> int:
    return sum(bool(marks_of(cell)) for cell in cells)


def regularity(lines: list[str], separator: str) -> int:
    """The right separator gives the most rows of one width, and the most numbers in them."""
    sample = list(islice(filter(re.compile(r"\w").search, lines), SAMPLE))
    width = usual_width(rows := [cells for _, _, cells in records(sample, separator)])
    return sum(1 + n_numbers(row[:50]) for row in rows if len(row) == width > 1)


def is_heading(row: list[str], top: Rows) -> bool:
    """Has it words, and no number, where the rows further down have numbers?"""
    width = usual_width(top)
    below = [other[::-1] for other in top[len(top) // 2 :] if len(other) == width][-5:]
    cells = [cell for cell, *rest in zip(row[::-1], *below) if 2 * n_numbers(rest) > len(rest)]
    words = [cell for cell in cells if cell.strip().lower() not in NO_NUMBER]
    return 3 * len(words) > len(cells) and not n_numbers(words)


def is_counting(row: list[str]) -> bool:
    """Columns that are named 0, 1, 2, ... or 1, 2, 3, 4, ..., apart perhaps from one word."""
    numbers = list(filter(marks_of, row))
    counts = [list(map(str, range(first, len(numbers) + first))) for first in (0, 1)]
    least = max(3 + (numbers == counts[1]), sum(map(bool, row)) - 1)
    return numbers in counts and len(numbers) >= least


def find_header(top: Rows, names: set[str]) -> tuple[int, list[str]]:
    """Where the data starts, and the column names if it has them."""
    rows = [[re.sub(r"^'(.+)'$", r"\1", cell.strip()) for cell in row] for row in top]
    width, usual = usual_width(rows), median(map(n_numbers, rows[len(rows) // 2 :]))
    data = next((i for i, row in enumerate(rows) if 2 * n_numbers(row) > usual), 0)
    names = names - set(map(str, range(1, width + 1)))  # with no header, these are places
    named, likely = [], []
    for i, row in enumerate(rows):
        has_name = bool(names & {cell.lower().lstrip("# ") for cell in row})
        filled, heading = sum(map(bool, row)), (has_name or i <= data) and is_heading(row, rows)
        # A name could also be a value, such as the label Y. Among numbers, a header repeats none.
        could_be = not usual or heading or i < data or (i == data and len(set(row)) == len(row))
        if has_name and could_be and len(row) >= width - 1 and filled > 1:
            named.append(i)
        if i <= data and (is_counting(row) or (heading and 2 * filled > width)):
            likely.append(i)
    if not (found := named[:1] or likely or ([] if any(map(n_numbers, rows)) else [0])):
        return data, []
    at = max(found, key=lambda i: (len(rows[i]) == width, sum(map(bool, rows[i]))))
    first, *rest = rows[at]
    if first == "#" and len(rest) == width:  # NumPy's savetxt writes its header as a comment
        return at + 1, rest
    return at + 1, [first.lstrip("# ") or first, *rest]


def is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(("#", "//")) and cells[0].lower() not in NO_NUMBER


def data_rows(path: Path, below_header: Records, top: Rows) -> tuple[dict[int, str], list[str]]:
    """Each row's text by its line, and notes on the lines that are no rows."""
    body, notes, width = dict[int, str](), [], usual_width(top)
    hashes_are_data = 2 * sum(map(is_comment, top)) > len(top)
    for line, text, cells in below_header:
        if is_comment(cells) and not hashes_are_data:
            notes.append(f"a comment on line {line}")
        elif not body and is_heading(cells, top):
            notes.append(f"a second heading on line {line}")
        elif len(cells) == width:
            body[line] = text
        else:
            problem = f"{len(cells)} values, where other rows have {width}"
            raise InputError(f"{path}, line {line}: {problem}. Is it cut off, or not data?")
    if not body:
        raise InputError(f"{path} has no rows. It needs a table.")
    return body, notes


def with_names(path: Path, frame: pd.DataFrame, header: list[str]) -> pd.DataFrame:
    """With no header, 14 columns are the classic Boston layout, and others are named 1, 2, ..."""
    filled = [bool(c.iloc[0].strip()) or c.str.strip().ne("").any() for _, c in frame.items()]
    width = len(filled)
    if not header:
        numbered = [str(n + 1) for n in range(sum(filled))]
        names = CLASSIC_HEADER.split(",") if len(numbered) == 14 else numbered
        return frame.loc[:, filled].set_axis(names, axis=1)
    if len(header) == width - 1 and not filled[-1]:
        header = [*header, ""]
    elif len(header) == width - 1 and not frame[0].str.fullmatch(r"\d*[.,]\d+").any():
        header = ["", *header]  # R's write.table gives its row names no name at all
    if len(header) != width:
        raise InputError(f"{path}: the header has {len(header)} names, but rows have {width}.")
    return frame.set_axis(header, axis=1).loc[:, list(map(any, zip(filled, header)))]


def proven_marks(frame: pd.DataFrame) -> str:
    """The decimal marks that some column of numbers cannot be read without."""
    columns = (list(map(marks_of, cells.unique())) for _, cells in frame.items())
    found = {mark for marks in columns if 2 * marks.count("") < len(marks) for mark in marks}
    return "".join(found & {".", ","})


def ends_in_summary(frame: pd.DataFrame) -> bool:
    """Does the last row call itself a total or an average, as no row before it does?"""
    cells = next(cells for _, cells in frame.items() if cells.iloc[-1].strip())
    return bool(re.match(SUMMARY, cells.iloc[-1].strip())) and cells.eq(cells.iloc[-1]).sum() == 1
