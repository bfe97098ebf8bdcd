"""The user's own square, grey images: as CSV, as a Keras-style .npz, or as IDX files."""

import math
from pathlib import Path
from string import ascii_uppercase
from zipfile import ZipFile

import numpy as np
import pandas as pd

from helpers.datasets import files as io
from helpers.datasets.cells import as_classes, as_numbers
from helpers.datasets.dataset import Dataset
from helpers.datasets.tables import read_table
from helpers.errors import InputError

LABEL_NAMES = {"label", "labels", "class", "target", "y"}
NPZ_KEYS = ("x_train", "y_train", "x_test", "y_test")
CSV_FILES = {f"{name}.csv": rf"(.*[-_])?{name}\.(csv|tsv|txt)(\.gz)?" for name in ("train", "test")}
SETS = {"train": "(.*-)?train", "t10k": "(.*-)?(t10k|test)"}
KINDS = ("images-idx3-ubyte", "labels-idx1-ubyte")
IDX_FILES = {f"{s}-{k}": rf"{SETS[s]}-{k.replace('-', '.')}(\.gz)?" for s in SETS for k in KINDS}


def own_images(files: list[Path]) -> Dataset | None:
    tables, idx, npz = (io.find_set(files, k) for k in (CSV_FILES, IDX_FILES, {"npz": r".*\.npz"}))
    if not (found := tables or idx or npz):
        return None
    io.refuse_unused(tables + idx + npz, found, "one set of images")
    if tables:
        X, labels = zip(*map(read_csv, tables))
    else:
        arrays = [array for file in found for array in read_arrays(file)]
        X, labels = zip(*map(as_images, [found[0], found[-1]], arrays[::2], arrays[1::2]))
    if (n := X[1].shape[1]) != X[0].shape[1]:
        raise InputError(f"{found[-1]} has {n} pixels a row, but training has {X[0].shape[1]}.")
    y, brightest = as_classes(*labels), max(map(np.max, X))
    scale = next(full for full in (1, 16, 255) if brightest <= full)
    # A file that is already in [0, 1] stays as it is, whatever the other one holds.
    X = tuple(pixels / scale if pixels.max() > 1 else pixels for pixels in X)
    letters = (classes := np.unique(y[0]).tolist()) in (list(range(26)), list(range(1, 27)))
    names = dict(zip(classes, ascii_uppercase if letters else map(str, classes)))
    source = f"Your images in {', '.join(file.name for file in found)}"
    about = f"They are your own images. Their pixels were read on a scale of 0 to {scale}."
    return Dataset(source, about, X[0], y[0], X[1], y[1], side=math.isqrt(n), class_names=names)


def parse_idx(content: bytes, name: str) -> np.ndarray:
    if content[:3] != b"\0\0\x08":
        raise ValueError("it is not an IDX file of bytes")
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    array = np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape)
    return array.mT if array.ndim == 3 and "emnist" in name else array  # EMNIST's lie sideways


def read_arrays(path: Path) -> list[np.ndarray]:
    """The one array of an IDX file, or the four of a Keras-style .npz."""
    with io.opened(path) as file:
        if path.suffix.lower() != ".npz":
            return [parse_idx(file.read(), path.name)]
        io.check_size(path, sum(member.file_size for member in ZipFile(file).infolist()))
        stored = np.lib.npyio.NpzFile(file)
        arrays = {key.lower(): stored[key] for key in stored if key.lower() in NPZ_KEYS}
    if absent := [key for key in NPZ_KEYS if key not in arrays]:
        raise InputError(f"{path} has no {absent[0]}. It needs {', '.join(NPZ_KEYS)}.")
    return [arrays[key] for key in NPZ_KEYS]


def as_images(path: Path, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, pd.Series]:
    side = math.isqrt(math.prod(X.shape[1:]))
    if X.shape[1:] not in [(side, side), (side, side, 1), (side**2,)] or y.size != len(X):
        shapes = f"images of shape {X.shape} and labels of shape {y.shape}"
        raise InputError(f"{path} has {shapes}. Give square, grey images, and one label for each.")
    if X.dtype.kind not in "biuf" or not X.size or not 0 <= X.min() <= X.max() <= 255:
        raise InputError(f"{path}: pixels must run from 0 to 255, or from 0 to 1.")
    return X.reshape(len(X), -1).astype(np.float32), io.by_line(path, y.ravel())


def read_csv(path: Path) -> tuple[np.ndarray, pd.Series]:
    """One image a row. The label comes first or last, unless a header names its column."""
    table = read_table(path, LABEL_NAMES)[0]
    table = table if table[0].name else table[1:]  # pandas saves its index with no name
    table = [cells for cells in table if not cells.name.lower().startswith("unnamed")]
    if (n := len(table) - 1) < 1 or math.isqrt(n) ** 2 != n:
        raise InputError(f"{path} has {n + 1} columns. Give a label and 784 pixels, or any square.")
    named = [j for j, cells in enumerate(table) if cells.name.lower() in LABEL_NAMES]
    labels = table.pop(named[0] if named else label_end(path, table))
    pixels = np.empty((len(labels), n), np.float32)
    for cells, values in zip(table, pixels.T):
        values[:] = as_numbers(cells)
        io.refuse(cells, ~((values >= 0) & (values <= 255)), "is not a pixel: 0 to 255, or 0 to 1.")
    return pixels, labels


def label_end(path: Path, table: list[pd.Series]) -> int:
    """0 or -1. Both end pixels are corners, which are nearly constant or else take many values."""
    if words := [end for end in (-1, 0) if as_numbers(table[end]) is None]:
        return words[0]
    shares = {end: table[end].value_counts(normalize=True) for end in (-1, 0)}
    varied = {end: len(shares[end]) for end in shares if shares[end].max() <= 0.9}
    if len(varied) == 2 and max(varied.values()) < 2 * min(varied.values()):
        problem = f"{path}: the first column or the last could hold the labels"
        raise InputError(f"{problem}. Add a header that names their column 'label'.")
    return min(varied, key=varied.__getitem__, default=-1)
