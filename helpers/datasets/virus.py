"""VirusShare executables, or the user's own sparse classification set."""

import re
from pathlib import Path

import numpy as np
from scipy import sparse

from helpers.datasets import files as io
from helpers.datasets.dataset import Dataset, shuffled_sets
from helpers.datasets.labels import Labels, read_labels, to_classes
from helpers.datasets.sparse import parse_libsvm, read_sparse
from helpers.errors import InputError
from helpers.settings import Settings

URL = "https://archive.ics.uci.edu/ml/machine-learning-databases/00413/dataset.zip"
N_ROWS, N_COLUMNS = 107_856, 482
HIGH_RISK = 0.65
MIN_ROWS = 10
SETS = {"train": "train", "valid": "val(id|idation)?", "test": "test"}
COURSE_FILES = {f"{s}_{xy}.txt": rf"{p}_{xy}\.txt" for s, p in SETS.items() for xy in "xy"}
LIBSVM_FILES = {f"{s}.txt": rf"{p}(\.(txt|svm|libsvm))?" for s, p in SETS.items()}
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
    """From a folder (default: virus/ in the data folder): own files, the archive, or a download."""
    folder = Settings().folder("virus") if path is None else Path(path)
    files = io.files_in(folder)
    if found := io.find_set(files, COURSE_FILES):
        matrices = [read_sparse(file) for file in found[::2]]
        for file, X in zip(found[::2], matrices):
            if X.shape[1] != matrices[0].shape[1] or 0 in X.shape:
                raise InputError(
                    f"{file} has {X.shape[0]} rows and {X.shape[1]} columns. Every set needs some "
                    f"rows, and the {matrices[0].shape[1]} columns of {found[0].name}."
                )
        labels = [read_labels(file, X.shape[0]) for file, X in zip(found[1::2], matrices)]
        return own_sets(found, matrices, labels)
    if found := io.find_set(files, LIBSVM_FILES):
        parsed = [parse_libsvm(file, io.read_lines(file)) for file in found]
        for X, _ in parsed:  # the format has no width, so the widest set decides
            X.resize(X.shape[0], max(other.shape[1] for other, _ in parsed))
        return own_sets(found, [X for X, _ in parsed], [labels for _, labels in parsed])
    if single := io.find(files, r".*\.(svm|libsvm)|(?!\d{4}-\d\d\.).*\.txt"):
        return own_single_file(single)

    archive = io.find_archive(files, "dataset.zip", "train_x.txt and its set, or one .svm file")
    return read_archive(archive or io.download(URL, folder / "dataset.zip", read_archive, None))


def own_sets(files: list[Path], matrices: list[sparse.csr_matrix], labels: list[Labels]) -> Dataset:
    (X_train, X_valid, X_test), (y_train, y_valid, y_test) = matrices, to_classes(*labels)
    source = f"Your files {', '.join(file.name for file in files)}"
    about = "They are your own files, so their features and classes are not described here."
    return Dataset(source, about, X_train, y_train, X_test, y_test, X_valid, y_valid)


def own_single_file(file: Path) -> Dataset:
    X, labels = parse_libsvm(file, io.read_lines(file))
    if X.shape[0] < MIN_ROWS:
        raise InputError(f"{file} has {X.shape[0]} rows. Give it at least {MIN_ROWS}.")
    about = "It is your own file, so its features and classes are not described here."
    sets = shuffled_sets(X, to_classes(labels)[0])
    return Dataset(f"Your file {file.name}, shuffled and split 60 / 20 / 20", about, **sets)


def read_archive(path: Path) -> Dataset:
    """UCI's archive holds one LIBSVM file per month, with the risk score in place of a label."""
    matrices, scores, months = [], [], []
    with io.open_archive(path) as archive:
        members = {Path(name).name: name for name in archive.namelist()}
        for name in sorted(filter(re.compile(r"\d{4}-\d\d\.txt").fullmatch, members)):
            lines = archive.read(members[name]).decode().splitlines()
            X, labels = parse_libsvm(path / name, lines, N_COLUMNS)
            matrices.append(X)
            scores.append(labels.text.to_numpy(float))
            months.append(np.full(X.shape[0], name[:7], "datetime64[M]"))
    if (n_rows := sum(map(len, scores))) != N_ROWS:
        raise InputError(
            f"{path} has {n_rows:,} rows, not {N_ROWS:,}. Delete it or fetch it again."
        )
    X, score = sparse.vstack(matrices, format="csr"), np.concatenate(scores)
    y = (score > HIGH_RISK).astype(np.int64)
    return Dataset(
        source="Dynamic Features of VirusShare Executables (UCI data set 413)",
        about=ABOUT,
        about_zero=ABOUT_ZERO,
        **shuffled_sets(X, y, months=np.concatenate(months), scores=score),
    )
