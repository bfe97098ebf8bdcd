"""Two formats of `index:value` pairs: pyxclib's, with a size line, and LIBSVM's, with labels."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from helpers.algorithms.checks import Matrix
from helpers.datasets.cells import Column, number
from helpers.datasets.files import read_lines
from helpers.datasets.labels import as_labels
from helpers.errors import InputError

MAX_ROWS = MAX_COLUMNS = 10**7
PAIR = r"[0-9]++:[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
ROW = re.compile(rf"(?:[ \t,;]*+{PAIR}(?![^ \t,;]))*+[ \t,;]*+")
SIZE = re.compile(r"[ \t]*([0-9]{1,99})[ \t,;]+([0-9]{1,99})[ \t,;]*")
QID = re.compile(r"\Aqid:\S+")
TO_SPACES = str.maketrans(":,;", "   ")


def read_sparse(path: str | Path) -> sparse.csr_matrix:
    """A `rows columns` line, then one line of zero-based pairs per row. An empty line is a row."""
    path = Path(path)
    lines = read_lines(path)
    top = next((i for i, line in enumerate(lines) if re.match(r"\s*\d+[\s,;:]+\d", line)), None)
    if top is None or not (size := SIZE.fullmatch(lines[top])):
        line = (top or 0) + 1
        raise InputError(f"{path}, line {line}: the data must start with the line 'rows columns'.")
    n_rows, n_columns = map(int, size.groups())
    if n_rows > MAX_ROWS or n_columns > MAX_COLUMNS:
        raise InputError(
            f"{path}, line {top + 1}: {n_rows:,} rows by {n_columns:,} columns is over the limit "
            f"of {MAX_ROWS:,} each. Correct the line, or use a sample."
        )
    rows = lines[top + 1 :]
    if len(rows) < n_rows or any(line.strip() for line in rows[n_rows:]):
        raise InputError(
            f"{path}, line {top + 1} promises {n_rows:,} rows, but {len(rows):,} lines follow. "
            "Is the file cut off, or are there stray empty lines? Each counts as a row of zeros."
        )
    return parse_pairs(path, range(top + 2, top + 2 + n_rows), rows[:n_rows], n_columns)


def write_sparse(X: Matrix, path: str | Path) -> None:
    """The format that `read_sparse` reads, with every digit of each value."""
    X = sparse.csr_matrix(X, dtype=np.float64, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    if not np.isfinite(X.data).all():
        raise InputError(f"{path} was not written: the matrix holds NaN or infinity.")
    pairs = [f"{j}:{x!r}".removesuffix(".0") for j, x in zip(X.indices.tolist(), X.data.tolist())]
    lines = [f"{X.shape[0]} {X.shape[1]}", *(" ".join(pairs[a:b]) for a, b in pairwise(X.indptr))]
    Path(path).write_text("\n".join(lines) + "\n", encoding="ascii", newline="\n")


def parse_libsvm(
    path: Path, lines: list[str], n_columns: int | None = None
) -> tuple[sparse.csr_matrix, Column]:
    """A label, then pairs, on each line. Index j is column j, whether or not 0 is ever used."""
    numbers, labels, rows = [], [], []
    for at, line in enumerate(lines, 1):
        if parts := line.partition("#")[0].split(maxsplit=1):
            if ":" in parts[0]:
                raise InputError(f"{path}, line {at}: a LIBSVM line must start with its label.")
            if "," in parts[0].rstrip(","):
                raise InputError(f"{path}, line {at}: {parts[0]} is several labels. Give one.")
            numbers.append(at)
            labels.append(parts[0])
            rows.append(QID.sub("", "".join(parts[1:])))
    if not rows:
        raise InputError(f"{path} has no rows. It needs lines such as '1 3:2 7:1'.")
    return parse_pairs(path, numbers, rows, n_columns), as_labels(path, labels, numbers)


def parse_pairs(
    path: Path, numbers: Sequence[int], rows: list[str], n_columns: int | None
) -> sparse.csr_matrix:
    """The matrix of the rows, which stand on the given lines of the file."""
    for line, row in zip(numbers, rows):
        if not ROW.fullmatch(row):
            bad = next(w for w in re.split("[ \t,;]", row) if w and not re.fullmatch(PAIR, w))
            raise InputError(
                f"{path}, line {line}: {bad[:40]!r} is not a pair of an index and a finite "
                "number. Write pairs such as 3:1.5."
            )
    bounds = np.cumsum([0, *(row.count(":") for row in rows)])
    text = " ".join(rows).translate(TO_SPACES).strip()
    kind = float if any(mark in text for mark in ".eE") else np.int64  # which parses far faster
    index, value = np.fromstring(text, kind, sep=" ").astype(float).reshape(-1, 2).T

    def refuse(wrong: np.ndarray, problem: str) -> None:
        if wrong.any():
            at = wrong.argmax()
            line = numbers[int(bounds.searchsorted(at, "right")) - 1]
            raise InputError(f"{path}, line {line}: index {index[at]:.0f} {problem}")

    width = MAX_COLUMNS if n_columns is None else n_columns
    refuse(index >= width, f"is out of range. Indices run from 0 to {width - 1}.")
    refuse(~np.isfinite(value), "has an infinite value. Fix or remove it.")
    if (np.abs(value) >= 2**53).any():
        value = np.array([number(word, ".") for word in text.split()[1::2]])
        refuse(np.isinf(value), "has a whole number with too many digits to hold. Round it.")
    shape = len(rows), int(index.max(initial=0)) + 1 if n_columns is None else n_columns
    X = sparse.csr_matrix((value.copy(), index.astype(np.int32), bounds), shape)
    X.sort_indices()
    index = X.indices
    repeated = np.diff(index, prepend=-1) == 0
    repeated[bounds[bounds < len(index)]] = False  # the first of a row repeats nothing
    refuse(repeated, "occurs twice. Keep one.")
    X.eliminate_zeros()
    return X
