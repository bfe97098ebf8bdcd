"""Handwritten letters from EMNIST, or the user's own images."""

import gzip
import math
from pathlib import Path
from string import ascii_uppercase
from zipfile import ZipFile

import numpy as np

from helpers.datasets import files as io
from helpers.datasets.dataset import Dataset
from helpers.datasets.labels import Labels, to_classes
from helpers.datasets.tables import read_table
from helpers.errors import InputError
from helpers.settings import Settings

URL = "https://biometrics.nist.gov/cs_links/EMNIST/gzip.zip"
SHA256 = "fb9bb67e33772a9cc0b895e4ecf36d2cf35be8b709693c3564cea2a019fcda8e"
N_TRAIN, N_TEST = 500, 250  # of each letter
EMNIST_CLASS_OF_A = 10
FULL_SCALES = (1, 16, 255)
LABEL_NAMES = {"label", "labels", "class", "target", "y"}
ABOUT = (
    "Each row is a handwritten letter, 28 by 28 pixels. They are capitals, but for some "
    "lower-case j, k, x and z, which EMNIST merges with their capitals. They stand in for the "
    "course's own letters, which are not published, and have the same shape and number."
)


def load_alphabets(path: str | Path | None = None) -> Dataset:
    """From a folder (default: alphabets/ in the data folder): own files, archive or download."""
    folder = Settings().folder("alphabets") if path is None else Path(path)
    files = io.files_in(folder)
    patterns = {f"{name}.csv": rf"{name}\.(csv|tsv|txt)" for name in ("train", "test")}
    if found := io.find_set(files, patterns):
        return own_images(*found)
    archive = io.find_archive(files, "gzip.zip", "train.csv and test.csv")
    return read_archive(archive or io.download(URL, folder / "gzip.zip", read_archive, SHA256))


def own_images(train: Path, test: Path) -> Dataset:
    (X_train, train_labels), (X_test, test_labels) = read_images(train), read_images(test)
    if X_train.shape[1] != X_test.shape[1]:
        raise InputError(
            f"{test} has {X_test.shape[1]} pixels a row, but {train.name} has "
            f"{X_train.shape[1]}. Give both the same size of image."
        )
    y_train, y_test = to_classes(train_labels, test_labels)
    brightest = max(X_train.max(), X_test.max())
    scale = next(full for full in FULL_SCALES if brightest <= full)
    # A file that is already in [0, 1] stays as it is, whatever the other one holds.
    X_train, X_test = (X / scale if X.max() > 1 else X for X in (X_train, X_test))

    classes = np.unique(y_train).tolist()
    letters = classes in (list(range(26)), list(range(1, 27)))
    return Dataset(
        source=f"Your files {train.name} and {test.name}",
        about=f"They are your own images. Their pixels were read on a scale of 0 to {scale}.",
        X_train=X_train,
        y_train=y_train,
        X_test=X_test,
        y_test=y_test,
        class_names=dict(zip(classes, ascii_uppercase if letters else map(str, classes))),
    )


def read_images(path: Path) -> tuple[np.ndarray, Labels]:
    """One square image a row. The label comes last, unless a header names its column."""
    table = read_table(path)
    columns = list(table.cells.columns)
    named = [c for c, name in enumerate(table.header or []) if name.lower() in LABEL_NAMES]
    label = columns.pop(named[0] if named else -1)
    if not columns or math.isqrt(len(columns)) ** 2 != len(columns):
        raise InputError(
            f"{path} has {len(columns) + 1} columns. It needs the pixels of a square image, such "
            "as 784, and then the label."
        )
    pixels = table.numbers(columns).astype(np.float32)
    if (outside := (pixels < 0) | (pixels > 255)).any():
        row, column = np.argwhere(outside)[0]
        raise InputError(
            f"{table.where(row, columns[column])}: {pixels[row, column]:g} is not a pixel. "
            "Use 0 to 255, or 0 to 1."
        )
    # Both end pixels are corners. If only the "label" is nearly constant, the two are swapped.
    first, last = (table.cells[c].value_counts(normalize=True).max() for c in (0, label))
    if not named and last > 0.9 > first:
        raise InputError(
            f"{path}: the last column hardly varies, but the first does. Put the labels last, or "
            "add a header that names their column 'label'."
        )
    return pixels, Labels.of(path, table.cells.index, table.cells[label])


def read_archive(path: Path) -> Dataset:
    """The first 750 distinct images of each letter, split at random."""
    letters: list[dict[bytes, None]] = [{} for _ in ascii_uppercase]  # as ordered sets
    seen = set()
    with io.open_archive(path) as archive:
        for part in ("byclass", "bymerge"):
            labels = read_idx(archive, f"emnist-{part}-test-labels-idx1-ubyte.gz", header=8)
            pixels = read_idx(archive, f"emnist-{part}-test-images-idx3-ubyte.gz", header=16)
            for image, label in zip(pixels.reshape(len(labels), 784), labels.tolist()):
                letter = label - EMNIST_CLASS_OF_A
                if 0 <= letter < 26 and (key := image.tobytes()) not in seen:
                    seen.add(key)
                    letters[letter][key] = None
    if min(map(len, letters)) < N_TRAIN + N_TEST:
        raise InputError(f"{path} has too few letters. Delete it or fetch it again.")

    joined = b"".join(b"".join(list(images)[: N_TRAIN + N_TEST]) for images in letters)
    # EMNIST stores each image column by column.
    images = np.frombuffer(joined, np.uint8).reshape(-1, 28, 28).transpose(0, 2, 1)
    return letter_sets(images, N_TRAIN, "EMNIST letters (Cohen et al., 2017)", ABOUT)


def read_idx(archive: ZipFile, name: str, header: int) -> np.ndarray:
    members = [member for member in archive.namelist() if Path(member).name == name]
    if not members:
        raise ValueError(f"it has no {name}")
    return np.frombuffer(gzip.decompress(archive.read(members[0])), np.uint8, offset=header)


def letter_sets(images: np.ndarray, n_train: int, source: str, about: str) -> Dataset:
    """Split equally many images of A, then B, ... into n_train of each and the rest, shuffled."""
    rng, each = np.random.default_rng(0), len(images) // 26
    rows = rng.permuted(np.arange(len(images)).reshape(26, each), axis=1)
    train, test = (rng.permutation(part.ravel()) for part in np.hsplit(rows, [n_train]))
    X = images.reshape(len(images), -1).astype(np.float32) / 255
    sets = X[train], train // each, X[test], test // each
    return Dataset(source, about, *sets, class_names=dict(enumerate(ascii_uppercase)))
