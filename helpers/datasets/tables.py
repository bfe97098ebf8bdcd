"""Which lines of a file are the table: its separator, its header and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.datasets.cells import NO_NUMBER, Table, is_number
from helpers.datasets.files import read_lines, reading
from helpers.errors import InputError

SEPARATORS = "\t;|, "  # in order of trust: commas and spaces also occur inside cells
SAMPLE_LINES = 60
TOTAL = r"(sub|grand)?[- ]?totals?\b"
SUMMARY = rf"{TOTAL}|(sum|summe|gesamt|average|avg|mean|median|min|max|count|std)\W*$"


def read_table(path: Path, names: Collection[str]) -> Table:
    """A line that holds one of the `names` is the header. Titles and empty rows are left out."""
    lines = sheet_lines(path) if path.suffix.lower() == ".xlsx" else read_lines(path)
    try:
        separator = max(SEPARATORS, key=lambda separator: regularity(lines, separator))
        top = [cells for _, _, cells in islice(records(lines, separator), SAMPLE_LINES)]
        if not top:
            raise InputError(f"{path} is empty. It needs a table.")
        width = usual_width(top)
        start, header = find_header(top, width, {name.strip().lower() for name in names})
        body, notes = dict[int, str](), []
        hashes_are_data = 2 * sum(map(is_comment, top[start:])) > len(top[start:])
        for number, text, cells in islice(records(lines, separator), start, None):
            if is_comment(cells) and not hashes_are_data:
                notes.append(f"a comment on line {number}")
            elif header and not body and is_heading(cells, top, width):
                notes.append(f"a second heading on line {number}")
            elif len(cells) != width:
                raise InputError(
                    f"{path}, line {number}: {len(cells)} values, where other rows have {width}. "
                    "Is the row cut off, or a note that is not data?"
                )
            else:
                body[number] = text
        if not body:
            raise InputError(f"{path} has no rows. It needs a table.")
        text_as = "category" if width > 100 else object  # images hold few distinct cells
        options = {"header": None, "skipinitialspace": True, "na_filter": False, "dtype": text_as}
        frame = pd.read_csv(io.StringIO("\n".join(body.values())), sep=separator, **options)
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(f"{path} cannot be read as a table ({error}). Check its quotes.") from None

    filled = [c for c in frame if frame[c].iloc[0].strip() or frame[c].str.strip().ne("").any()]
    if header and len(header) == width - 1 and width - 1 not in filled:
        header = [*header, ""]
    elif header and len(header) == width - 1 and not frame[0].str.fullmatch(r"\d*[.,]\d+").any():
        header = ["", *header]  # R's write.table gives its row names no name at all
    if header and len(header) != width:
        raise InputError(f"{path}: the header has {len(header)} names, but rows have {width}.")
    kept = [c for c in frame if c in filled or (header and header[c])]
    frame = frame[kept].set_axis(list(body)).set_axis(range(len(kept)), axis=1)
    header = header and [header[c] for c in kept]
    return without_totals(Table(path, header, frame, separator, notes))


def sheet_lines(path: Path) -> list[str]:
    with reading(path):
        book = pd.read_excel(path, None, header=None, dtype=object, na_filter=False)
    if len(used := [name for name, sheet in book.items() if sheet.shape[1] > 1]) != 1:
        raise InputError(f"{path} has {len(used)} sheets with a table. Save just one of them.")
    return book[used[0]].to_csv(index=False, header=False).splitlines()


def records(lines: list[str], separator: str) -> Iterator[tuple[int, str, list[str]]]:
    """The first line, text and cells of each record that holds something."""
    lines = [line.strip() for line in lines] if separator == " " else lines
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        if any(map(str.strip, cells)):
            yield done + 1, "\n".join(lines[done : reader.line_num]), cells
        done = reader.line_num


def usual_width(rows: list[list[str]]) -> int:
    return Counter(len(row) for row in rows[::-1]).most_common(1)[0][0] if rows else 0


def regularity(lines: list[str], separator: str) -> int:
    """The right separator gives the most rows of one width, and the most numbers in them."""
    sample = list(islice(filter(re.compile(r"\w").search, lines), SAMPLE_LINES))
    width = usual_width(rows := [cells for _, _, cells in records(sample, separator)])
    return sum(1 + sum(map(is_number, row[:50])) for row in rows if len(row) == width > 1)


def is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(("#", "//")) and cells[0].lower() not in NO_NUMBER


def is_heading(row: list[str], top: list[list[str]], width: int) -> bool:
    """Has it words, and no number, where the rows further down have numbers?"""
    below = [other for other in top[len(top) // 2 :] if len(other) == width][-5:]
    cells = [cell for cell, *rest in zip(row[::-1], *(other[::-1] for other in below))
             if 2 * sum(map(is_number, rest)) > len(rest)]  # fmt: skip
    words = [cell for cell in cells if cell.strip().lower() not in NO_NUMBER]
    return 3 * len(words) > len(cells) and not any(map(is_number, words))


def find_header(rows: list[list[str]], width: int, names: set[str]) -> tuple[int, list[str] | None]:
    """Where the data starts, and the column names if it has them."""
    rows = [[re.sub(r"^'(.+)'$", r"\1", cell.strip()) for cell in row] for row in rows]
    n_numbers = np.array([sum(map(is_number, row)) for row in rows])
    usual = np.median(n_numbers[len(rows) // 2 :])
    data = int(np.argmax(2 * n_numbers > usual))
    names = names - set(map(str, range(1, width + 1)))  # with no header, these are places
    named = [i for i, row in enumerate(rows) if names & {c.lower().lstrip("# ") for c in row}]
    named = [i for i in named if len(rows[i]) >= width - 1 and sum(map(bool, rows[i])) > 1]
    # The name could also be a value, such as the label Y, in a row of data.
    all_differ = len(set(rows[data])) == len(rows[data])
    named = [
        i for i in named if not usual or is_heading(rows[i], rows, width) or i < data + all_differ
    ]
    likely = [
        i
        for i, row in enumerate(rows[: data + 1])
        if is_counting(row) or (2 * sum(map(bool, row)) > width and is_heading(row, rows, width))
    ]
    if not (found := named[:1] or likely or ([] if n_numbers.any() else [0])):
        return data, None
    at = max(found, key=lambda i: (len(rows[i]) == width, sum(map(bool, rows[i]))))
    first, *rest = rows[at]
    if first == "#" and len(rest) == width:  # NumPy's savetxt writes its header as a comment
        return at + 1, rest
    return at + 1, [first.lstrip("# ") or first, *rest]


def is_counting(row: list[str]) -> bool:
    """Columns that are named 0, 1, 2, ... or 1, 2, 3, 4, ..., apart perhaps from one word."""
    cells = [cell for cell in row if cell]
    numbers = list(filter(is_number, cells))
    counts = [list(map(str, range(first, len(numbers) + first))) for first in (0, 1)]
    return len(numbers) >= max(3 + (numbers == counts[1]), len(cells) - 1) and numbers in counts


def without_totals(table: Table) -> Table:
    """A last row that calls itself a total or an average is left out. Further up, it is refused."""
    while len(cells := table.cells) > 1:
        column, label = next((c, text) for c, text in cells.iloc[-1].items() if text.strip())
        if not re.match(SUMMARY, label.strip(), re.I) or cells[column].eq(label).sum() > 1:
            break
        table.notes.append(f"a summary on line {cells.index[-1]}")
        table = Table(table.path, table.header, cells[:-1], table.separator, table.notes)
    codes, words = table.distinct(0)
    totals = words.str.fullmatch(rf"{TOTAL}\W*", case=False).to_numpy(bool)
    table.refuse(0, totals[codes], "marks a total, which is not a row of data. Remove it.")
    return table
