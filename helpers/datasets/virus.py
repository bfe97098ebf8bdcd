"""VirusShare executables, or the user's own sparse classification set."""

import re
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.datasets import files as io
from helpers.datasets.cells import AROUND_LABELS, as_classes, marks_of
from helpers.datasets.dataset import Dataset, named_sets, shuffled, split_in_proportion
from helpers.datasets.sparse import parse_libsvm, read_sparse
from helpers.errors import InputError
from helpers.settings import Settings

PACKAGED = Path(__file__).with_name("virusshare.zip")
N_ROWS, N_COLUMNS = 107_856, 482
HIGH_RISK = 0.65
MIN_ROWS = 10
SETS = {"train": "train", "valid": "val(id|idation)?", "test": "test"}
COURSE_FILES = {f"{s}_{xy}.txt": rf"{p}_{xy}\.txt" for s, p in SETS.items() for xy in "xy"}
VALID, TEST = r"(.*[-_. ])?val(id|idation)?([-_. ].*)?", r"(.*[-_. ])?test(ing)?([-_. ].*)?|.*\.t"
EXPECTED = "dataset.zip (still zipped), train_x.txt and its set, or LIBSVM files"
MONTHLY = re.compile(r"(?:.*/)?(\d{4}-\d\d)\.txt")
SOURCE = "Dynamic Features of VirusShare Executables (UCI data set 413)"
ABOUT = (
    "Each row is an executable collected by VirusShare between November 2010 and July 2014. It "
    "was run under observation, and each feature counts one kind of thing that it did. Each file "
    f"also has a risk score from 0 to 1, and class 1 means a score above {HIGH_RISK}. All of "
    "them come from a malware collection, so class 0 means lower risk, not clean."
)
ABOUT_ZERO = (
    "The features are counts, and a file lists only those that are not zero. An absent value is "
    "therefore known: the thing happened zero times."
)


def load_virus(path: str | Path | None = None) -> Dataset:
    """From a folder (default: virus/ in the data folder): own files, else the public archive."""
    files = io.files_in(Settings().folder("virus") if path is None else Path(path))
    libsvm = list(filter(is_libsvm, files))
    if found := io.find_set(files, COURSE_FILES):
        io.refuse_unused(libsvm, found, EXPECTED)
        X = [read_sparse(file) for file in found[::2]]
        for file, (n, width) in zip(found[::2], map(np.shape, X)):
            if width != X[0].shape[1] or not n * width:
                wanted = f"Every set needs some rows, and the columns of {found[0].name}."
                raise InputError(f"{file} has {n} rows and {width} columns. {wanted}")
        labels = [read_labels(file, rows.shape[0]) for file, rows in zip(found[1::2], X)]
        return own_sets(found, X, labels)
    if libsvm:
        return read_libsvm(libsvm)
    io.refuse_unused(files, [archive := io.find(files, r"dataset\.zip")], EXPECTED)
    return read_archive(archive or PACKAGED)


def read_labels(path: Path, n_rows: int) -> pd.Series:
    """One label a line. Empty lines and a heading are left out."""
    text = io.read_lines(path).str.strip(AROUND_LABELS).loc[lambda cells: cells != ""]
    top, rest = text.head(-n_rows), text.tail(n_rows)
    if len(rest) < n_rows or any(map(marks_of, top)) or top.isin(rest).any():
        raise InputError(f"{path} has {len(text)} labels for {n_rows} rows. Give one for each row.")
    return rest


def is_libsvm(path: Path) -> bool:
    """By its ending, or else by its first lines."""
    with path.open("rb") as file:
        start = file.read(2**14).replace(b"\0", b"").replace(b"\r", b"\n")
    is_text = path.suffix.lower() not in (".zip", ".gz", ".pdf")
    has_pairs = is_text and re.search(rb"(?m)^[ \t]*[^\s:#]+[ \t]+(qid|\d+):[-+.\d]", start)
    return bool(has_pairs or re.search(r"\.(lib)?svm(\.gz)?$", path.name, re.I))


def read_libsvm(files: list[Path]) -> Dataset:
    """The names say which file is the validation or the test set. The one left is for training."""
    valid, test = (io.find(files, role) if len(files) > 1 else None for role in (VALID, TEST))
    train = io.find([file for file in files if file not in (valid, test)], ".*")
    if not train or (valid and not test):
        raise InputError(f"{valid or test} needs a training file and a test file beside it.")
    found = [file for file in (train, valid, test) if file]
    X, labels = zip(*(parse_libsvm(io.read_lines(file)) for file in found))
    width = max(rows.indices.max(initial=0) for rows in X) + 1  # the format states none
    return own_sets(found, [rows[:, :width] for rows in X], labels)


def own_sets(files: list[Path], X: list[sparse.csr_matrix], labels: Sequence[pd.Series]) -> Dataset:
    """The sets that have no file of their own come out of the first."""
    if len(X) < 3 and (n := X[0].shape[0]) < MIN_ROWS:
        raise InputError(f"{files[0]} has {n} rows. Give it at least {MIN_ROWS}.")
    source = f"Your file{'s' * (len(files) > 1)} {', '.join(file.name for file in files)}"
    if len(y := as_classes(*labels)) < 3:
        parts = shuffled(len(y[0])) if len(X) == 1 else split_in_proportion(y[0], 0.75, 0.25)
        X, y = ([*(sets[0][rows] for rows in parts), *sets[1:]] for sets in (X, y))
        source += ", split 60 / 20 / 20" if len(parts) == 3 else ", with a quarter held out"
    about = "It is your own data, so its features and classes are not described here."
    return Dataset(source, about, X[0], y[0], X[2], y[2], X[1], y[1])


def read_archive(path: Path) -> Dataset:
    """UCI's archive holds one LIBSVM file per month, with the risk score in place of a label."""
    matrices, scores, months = [], [], []
    with io.opened(path) as file, ZipFile(file) as archive:
        names = {m[1]: name for name in archive.namelist() if (m := MONTHLY.fullmatch(name))}
        for month, name in sorted(names.items()):
            lines = io.by_line(path / name, archive.read(name).decode().splitlines())
            X, labels = parse_libsvm(lines, N_COLUMNS)
            matrices.append(X)
            scores.append(labels.to_numpy(float))
            months.append(np.full(len(labels), month, "datetime64[M]"))
    if (n_rows := sum(map(len, scores))) != N_ROWS:
        raise InputError(f"{path} has {n_rows:,} rows, not {N_ROWS:,}. Delete it to use our copy.")
    X, score = sparse.vstack(matrices, format="csr"), np.concatenate(scores)
    y = (score > HIGH_RISK).astype(int)
    sets = named_sets(X, y, shuffled(N_ROWS), months=np.hstack(months), scores=score)
    return Dataset(SOURCE, ABOUT, about_zero=ABOUT_ZERO, **sets)
