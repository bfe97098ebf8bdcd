"""Which lines of a file are the table: its separator, its header and its rows."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from io import StringIO
from itertools import count, islice
from pathlib import Path
from statistics import median, mode

import pandas as pd

from helpers.datasets.cells import NO_NUMBER, each, marks_of
from helpers.datasets.files import by_line, opened, read_lines, refuse
from helpers.errors import InputError

SEPARATORS = "\t;|, "  # in order of trust: commas and spaces also occur inside cells
SAMPLE = 60  # the rows from which the layout is judged
TOTAL = r"(?i:(sub|grand)?[- ]?totals?\b)"
SUMMARY = rf"(?i)({TOTAL}|sum|summe|gesamt|average|avg|mean|median|count|std)\W*"
EXTREME = r"(min|max)(imum)?\W*"  # which alone could be a name
COMMENT = re.compile(r"(?i)//|#(?!n/a|\S+[!?]$)")  # but #N/A and #DIV/0! are gaps
CLASSIC_HEADER = "crim,zn,indus,chas,nox,rm,age,dis,rad,tax,ptratio,black,lstat,medv"
DECIMAL = r"\d*[.,]\d+"
AS_TEXT = {"header": None, "dtype": object, "na_filter": False}
Rows = list[list[str]]


def read_table(path: Path, names: set[str]) -> tuple[list[pd.Series], list[str]]:
    """The columns, and notes on what was left out. A line with one of the `names` is the header."""
    lines = sheet_lines(path) if path.suffix.lower() == ".xlsx" else read_lines(path).tolist()
    try:
        sep = max(SEPARATORS, key=lambda separator: regularity(lines, separator))
        top = [list(map(str.strip, cells)) for *_, cells in islice(records(lines, sep), SAMPLE)]
        start, header = find_header(top or [[""]], names)
        rows, notes = data_rows(path, islice(records(lines, sep), start, None), top[start:], header)
        frame = pd.read_csv(StringIO("\n".join(rows)), sep=sep, skipinitialspace=True, **AS_TEXT)
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(f"{path} cannot be read as a table ({error}). Check its quotes.") from None
    frame.index = rows.index
    while len(frame) > 1 and ends_in_summary(frame):
        frame = frame[:-1]
    notes += [f"a summary on line {line}" for _, line in rows.index[len(frame) :]]
    table, proven = named_columns(path, frame, header), cache(lambda: proven_marks(frame))
    for cells in table:  # for `likely_mark`; the proof is slow, and seldom asked for
        cells.attrs = {"separator": sep, "proven_marks": proven}
    totals = each(table[0], re.compile(rf"{TOTAL}\W*").fullmatch, bool)
    refuse(table[0], totals, "marks a total. Remove the row.")
    return table, notes


def sheet_lines(path: Path) -> list[str]:
    with opened(path) as file:
        book = pd.read_excel(file, None, **AS_TEXT)
    if len(used := [sheet for sheet in book.values() if sheet.shape[1] > 1]) != 1:
        raise InputError(f"{path} has {len(used)} sheets with a table. Save just one of them.")
    return used[0].to_csv(index=False, header=False).splitlines()


def records(lines: list[str], separator: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each row that is not empty: its first line, its text and its cells."""
    lines = [line.strip() for line in lines] if separator == " " else lines
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        if any(map(str.strip, cells)):
            yield done + 1, "\n".join(lines[done : reader.line_num]), cells
        done = reader.line_num


def usual_width(rows: Rows) -> int:
    return mode(len(row) for row in rows[::-1] or [[]])


def n_numbers(cells: list[str]) -> int:
    return sum(bool(marks_of(cell)) for cell in cells)


def regularity(lines: list[str], separator: str) -> int:
    """The right separator gives the most rows of one width, and the most numbers in them."""
    sample = list(islice(filter(re.compile(r"\w").search, lines), SAMPLE))
    width = usual_width(rows := [cells for *_, cells in records(sample, separator)])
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


def find_header(rows: Rows, names: set[str]) -> tuple[int, list[str]]:
    """Where the data starts, and the column names if it has them."""
    rows = [[re.sub(r"^'(.+)'$", r"\1", cell) for cell in row] for row in rows]
    width, usual = usual_width(rows), median(map(n_numbers, rows[len(rows) // 2 :]))
    data = next((i for i, row in enumerate(rows) if 2 * n_numbers(row) > usual), 0)
    if rows[0] != ["0", "1"]:  # which pandas writes; with no header, 1, 2, ... name places
        names = names - set(map(str, range(1, width + 1)))
    claims = {} if any(map(n_numbers, rows)) else {0: (False, 0)}  # the fullest heading wins
    for i, row in enumerate(rows):
        has_name = bool(names & {cell.lower() for cell in [*row, row[0].lstrip("# ")]})
        filled, heading = sum(map(bool, row)), (has_name or i <= data) and is_heading(row, rows)
        # A name could also be a value, such as the label Y. Among numbers, a header repeats none.
        could_be = not usual or heading or i < data or (i == data and len(set(row)) == len(row))
        if has_name and could_be and len(row) >= width - 1 and filled > 1:
            return i + 1, row
        if i <= data and (is_counting(row) or (heading and 2 * filled > width)):
            claims[i] = len(row) == width, filled
    if claims:
        return (best := max(claims, key=claims.__getitem__)) + 1, rows[best]
    gappy = (i for i, row in enumerate(rows[:data]) if NO_NUMBER & set(map(str.lower, row)))
    return next((i for i in gappy if any(rows[i][width - 1 :])), data), []  # a title stops short


def data_rows(path: Path, below: Iterator, top: Rows, header: list[str]) -> tuple[pd.Series, list]:
    """Each row's text, and notes on the lines that are no rows."""
    rows, notes, width = dict[int, str](), [], usual_width(top)
    hashes_are_data = 2 * sum(bool(COMMENT.match(row[0])) for row in top) > len(top)
    starts_with_text = 2 * n_numbers([row[0] for row in top]) <= len(top)  # such as #9 Dream
    for line, text, cells in below:
        if COMMENT.match(cells[0]) and not hashes_are_data:
            if starts_with_text and len(cells) == width and not text.startswith(("# ", "//")):
                raise InputError(f"{path}, line {line} could be a comment. Remove it, or its #.")
            notes.append(f"a comment on line {line}")
        elif (cells == header and not n_numbers(cells)) or (not rows and is_heading(cells, top)):
            notes.append(f"a second heading on line {line}")
        elif (n := len(cells)) == width:
            rows[line] = text
        else:
            raise InputError(f"{path}, line {line}: {n} values, where other rows have {width}.")
    if not rows:
        raise InputError(f"{path} has no rows. It needs a table.")
    return by_line(path, list(rows.values()), list(rows)), notes


def named_columns(path: Path, frame: pd.DataFrame, header: list[str]) -> list[pd.Series]:
    """With no header, 14 columns are the classic Boston layout, and others are named 1, 2, ..."""
    filled = [any(map(str.strip, cells)) for _, cells in frame.items()]
    if not header:
        names = iter(CLASSIC_HEADER.split(",")) if sum(filled) == 14 else map(str, count(1))
        header = [next(names) if is_filled else "" for is_filled in filled]
    elif header[0] == "#" and len(header) > len(filled):  # NumPy's savetxt, with spaces
        header = header[1:]
    elif len(header) < len(filled) and not (filled[-1] and frame[0].str.fullmatch(DECIMAL).any()):
        header = ["", *header] if filled[-1] else [*header, ""]  # R gives its row names no name
    if len(header) != (width := len(filled)):
        raise InputError(f"{path}: the header has {len(header)} names, but rows have {width}.")
    header = [header[0].lstrip("# ") or header[0], *header[1:]]  # it may be written as a comment
    return [frame[j].rename(name) for j, name in enumerate(header) if name or filled[j]]


def proven_marks(frame: pd.DataFrame) -> str:
    """The decimal marks that some column of numbers cannot be read without."""
    columns = (list(map(marks_of, cells.unique())) for _, cells in frame.items())
    found = {mark for marks in columns if 2 * marks.count("") < len(marks) for mark in marks}
    return "".join(found & {".", ","})


def ends_in_summary(frame: pd.DataFrame) -> bool:
    """Does the last row call itself a total or an average, as no row before it does?"""
    label, cells = next((c.iloc[-1], c) for _, c in frame.items() if c.iloc[-1].strip())
    in_footer = cells.tail(2).str.strip().str.fullmatch(f"{SUMMARY}|{EXTREME}").all()
    return bool(in_footer or re.fullmatch(SUMMARY, label.strip())) and cells.eq(label).sum() == 1
