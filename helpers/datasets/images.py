"""The user's own square, grey images: as CSV, as a Keras-style .npz, or as IDX files."""

import math
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from helpers.datasets import files as io
from helpers.datasets.cells import Column
from helpers.datasets.dataset import Dataset
from helpers.datasets.labels import as_labels, to_classes
from helpers.datasets.tables import read_table
from helpers.errors import InputError

Images = tuple[np.ndarray, Column]
FULL_SCALES = (1, 16, 255)
LABEL_NAMES = {"label", "labels", "class", "target", "y"}
NPZ_KEYS = ("x_train", "y_train", "x_test", "y_test")
CSV_FILES = {f"{name}.csv": rf"(.*[-_])?{name}\.(csv|tsv|txt)(\.gz)?" for name in ("train", "test")}
IDX_FILES = {
    f"{name}-{kind}-ubyte": rf"(.*-)?{spelt}-{kind.replace('-', '.')}-ubyte(\.gz)?"
    for name, spelt in (("train", "train"), ("t10k", "(t10k|test)"))
    for kind in ("images-idx3", "labels-idx1")
}


def own_images(files: list[Path]) -> Dataset | None:
    tables, idx = io.find_set(files, CSV_FILES), io.find_set(files, IDX_FILES)
    npz = list(filter(None, [io.find(files, r".*\.npz")]))
    if not (found := tables or idx or npz):
        return None
    io.refuse_unused(tables + idx + npz, found, "one set of images")
    pairs = map(read_csv, tables) if tables else read_arrays(found)
    (X_train, train_labels), (X_test, test_labels) = pairs
    if X_train.shape[1] != X_test.shape[1]:
        raise InputError(
            f"{test_labels.path} has {X_test.shape[1]} pixels a row, but the training images have "
            f"{X_train.shape[1]}. Give both the same size of image."
        )
    y_train, y_test = to_classes(train_labels, test_labels)
    scale = next(full for full in FULL_SCALES if max(X_train.max(), X_test.max()) <= full)
    # A file that is already in [0, 1] stays as it is, whatever the other one holds.
    X_train, X_test = (X / scale if X.max() > 1 else X for X in (X_train, X_test))
    classes = np.unique(y_train).tolist()
    letters = classes in (list(range(26)), list(range(1, 27)))
    names = dict(zip(classes, ascii_uppercase if letters else map(str, classes)))
    source = f"Your images in {', '.join(file.name for file in found)}"
    about = f"They are your own images. Their pixels were read on a scale of 0 to {scale}."
    side = math.isqrt(X_train.shape[1])
    return Dataset(source, about, X_train, y_train, X_test, y_test, side=side, class_names=names)


def parse_idx(content: bytes) -> np.ndarray:
    if content[:3] != b"\0\0\x08":
        raise ValueError("it is not an IDX file of bytes")
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape)


def read_arrays(files: list[Path]) -> list[Images]:
    arrays = []
    for file in files:
        with io.reading(file):
            if len(files) > 1:
                array = parse_idx(io.read_bytes(file))
                # EMNIST alone stores each image column by column.
                arrays.append(array.mT if array.ndim == 3 and "emnist" in file.name else array)
                continue
            with np.load(file) as stored:
                io.check_size(file, sum(member.file_size for member in stored.zip.infolist()))
                keys = {key.lower(): key for key in stored}
                if absent := [k for k in NPZ_KEYS if k not in keys]:
                    raise InputError(f"{file} has no {absent[0]}. It needs {', '.join(NPZ_KEYS)}.")
                arrays = [stored[keys[key]] for key in NPZ_KEYS]
    return [as_images(*three) for three in zip([files[0], files[-1]], arrays[::2], arrays[1::2])]


def as_images(path: Path, X: np.ndarray, y: np.ndarray) -> Images:
    side = math.isqrt(math.prod(X.shape[1:]))
    if X.shape[1:] not in [(side, side), (side, side, 1), (side * side,)] or y.size != len(X):
        raise InputError(
            f"{path} has images of shape {X.shape} and labels of shape {y.shape}. It needs square, "
            "grey images, and one label for each."
        )
    if X.dtype.kind not in "biuf" or not X.size or not 0 <= X.min() <= X.max() <= 255:
        raise InputError(f"{path}: pixels must run from 0 to 255, or from 0 to 1.")
    return X.reshape(len(X), -1).astype(np.float32), as_labels(path, y.flat)


def read_csv(path: Path) -> Images:
    """One image a row. The label comes first or last, unless a header names its column."""
    table, _ = read_table(path, LABEL_NAMES)
    table = table if table[0].name else table[1:]  # pandas saves its index with no name
    table = [column for column in table if not column.name.lower().startswith("unnamed")]
    if len(table) < 2 or math.isqrt(len(table) - 1) ** 2 != len(table) - 1:
        wanted = "It needs the pixels of a square image, such as 784, and a label."
        raise InputError(f"{path} has {len(table)} columns. {wanted}")
    named = [column for column in table if column.name.lower() in LABEL_NAMES]
    table.remove(label := named[0] if named else label_column(table[0], table[-1]))
    pixels = np.empty((len(label.lines), len(table)), np.float32)
    for column, values in zip(table, pixels.T):
        values[:] = np.nan if (numbers := column.numbers()) is None else numbers
        column.refuse(~((values >= 0) & (values <= 255)), "is not a pixel: 0 to 255, or 0 to 1.")
    return pixels, as_labels(path, label.cells(), label.lines)


def label_column(first: Column, last: Column) -> Column:
    """Both end pixels are corners, which are nearly constant or else take many values."""
    if words := [end for end in (last, first) if end.numbers() is None]:
        return words[0]
    varied = [end for end in (last, first) if np.bincount(end.codes).max() <= 0.9 * len(end.codes)]
    few, *many = sorted(varied, key=lambda end: len(end.words)) or [last]
    if many and len(many[0].words) < 2 * len(few.words):
        problem = f"{last.path}: the first column or the last could hold the labels"
        raise InputError(f"{problem}. Add a header that names their column 'label'.")
    return few
