"""Two formats of `index:value` pairs: pyxclib's, with a size line, and LIBSVM's, with labels."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.algorithms.checks import Matrix
from helpers.datasets.cells import number
from helpers.datasets.files import read_lines, refuse
from helpers.errors import InputError

MAX_SIZE = 10**7  # rows, and columns
PAIR = r"[0-9]++:[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
PAIRS = re.compile(rf"^(?:[ \t,;]*+{PAIR}(?![^ \t,;]))*+[ \t,;]*+")


def read_sparse(path: str | Path) -> sparse.csr_matrix:
    """A `rows columns` line, then one line of zero-based pairs per row. An empty line is a row."""
    lines = read_lines(Path(path))
    top = int(lines.str.match(r"\s*\d+[\s,;:]+\d").argmax())
    if not (size := re.fullmatch(r"\s*(\d{1,99})[\s,;]+(\d{1,99})[\s,;]*", lines.iloc[top])):
        raise InputError(f"{path}, line {top + 1}: the data must start with 'rows columns'.")
    (n_rows, n_columns), rows = map(int, size.groups()), lines.iloc[top + 1 :]
    promise = f"{path}, line {top + 1} promises {n_rows:,} rows of {n_columns:,} columns"
    if max(n_rows, n_columns) > MAX_SIZE:
        raise InputError(f"{promise}, which is over the limit of {MAX_SIZE:,} each. Use a sample.")
    if len(rows) < n_rows or "".join(rows.iloc[n_rows:]).strip():
        why = "Is the file cut off, or are there stray empty lines? Each counts as a row of zeros."
        raise InputError(f"{promise}, but {len(rows):,} lines follow. {why}")
    return parse_pairs(rows.head(n_rows), n_columns)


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


def parse_libsvm(lines: pd.Series, width: int = MAX_SIZE) -> tuple[sparse.csr_matrix, pd.Series]:
    """A label, then pairs, on each line. Index j is column j, whether or not 0 is ever used."""
    bare = lines.map(lambda line: line.partition("#")[0]).astype(object)
    parts = bare.str.extract(r"(?s)^\s*(\S+)\s*(?:qid:\S+)?(.*)").dropna()
    refuse(lines, [parts.empty] * len(lines), "is no row. Write lines such as '1 3:2 7:1'.")
    labels, pairs = parts[0].rename(None), parts[1].rename(None)
    firsts = labels.drop_duplicates()
    refuse(firsts, firsts.str.contains(":"), "is a pair, but a line must start with its label.")
    refuse(firsts, firsts.str.contains(",[^,]"), "is several labels. Give one.")
    return parse_pairs(pairs, width), labels


def parse_pairs(rows: pd.Series, n_columns: int) -> sparse.csr_matrix:
    rest = rows.str.replace(PAIRS, "", regex=True)
    refuse(rest, rest != "", "is not a pair of an index and a finite number, such as 3:1.5.")
    text = " ".join(rows).translate(str.maketrans(":,;", "   ")).strip()
    kind = float if any(mark in text for mark in ".eE") else np.int64  # which parses far faster
    index, value = np.fromstring(text, kind, sep=" ").astype(float).reshape(-1, 2).T
    if (np.abs(value) >= 2**53).any():
        value = np.array([number(word, ".") for word in text.split()[1::2]])
    bounds = np.cumsum([0, *(pairs.count(":") for pairs in rows)])

    def refuse_index(wrong: np.ndarray, problem: str) -> None:
        row = bounds.searchsorted(at := np.flatnonzero(wrong)[:1], "right") - 1
        refuse(pd.Series(index[at], rows.index[row]).map("{:.0f}".format), wrong[at], problem)

    refuse_index(index >= n_columns, f"is out of range. Indices run from 0 to {n_columns - 1}.")
    refuse_index(np.isinf(value), "is the index of a value that is infinite, or too long to hold.")
    X = sparse.csr_matrix((value, index.astype(int), bounds), (len(rows), n_columns), copy=True)
    X.sum_duplicates()
    refuse(rows, np.diff(X.indptr) < np.diff(bounds), "has an index that occurs twice. Keep one.")
    X.eliminate_zeros()
    return X
