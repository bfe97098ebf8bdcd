"""Handwritten letters from EMNIST, or the user's own images in their place."""

import gzip
from pathlib import Path
from string import ascii_uppercase
from zipfile import ZipFile

import numpy as np
import pandas as pd

from helpers.datasets import files as io
from helpers.datasets.dataset import Dataset, named_sets
from helpers.datasets.images import KINDS, own_images, parse_idx
from helpers.errors import InputError
from helpers.settings import Settings

URL = "https://biometrics.nist.gov/cs_links/EMNIST/gzip.zip"
SHA256 = "fb9bb67e33772a9cc0b895e4ecf36d2cf35be8b709693c3564cea2a019fcda8e"
N_TRAIN, N_TEST = 500, 250  # of each letter
ABOUT = (
    "Each row is a handwritten letter, 28 by 28 pixels. They are capitals, but for some "
    "lower-case j, k, x and z, which EMNIST merges with their capitals. They stand in for the "
    "course's own letters, which are not published, and have the same shape and number."
)


def load_alphabets(path: str | Path | None = None) -> Dataset:
    """From a folder (default: alphabets/ in the data folder): own files, archive or download."""
    folder = Settings().folder("alphabets") if path is None else Path(path)
    if own := own_images(files := io.files_in(folder)):
        return own
    archive = io.find(files, r"gzip\.zip")
    io.refuse_unused(files, [archive], "gzip.zip, train.csv and test.csv, an .npz, or IDX files")
    return read_archive(archive or download_letters(folder))


def download_letters(folder: Path, quiet: bool = False) -> Path:
    from helpers.download import download  # slow to import, and seldom needed

    return download(URL, folder / "gzip.zip", SHA256, quiet)


def read_archive(path: Path) -> Dataset:
    """The first 750 distinct images of each letter, split at random."""
    wanted = [f"emnist-{part}-test-{kind}.gz" for part in ("byclass", "bymerge") for kind in KINDS]
    with io.opened(path) as file, ZipFile(file) as archive:
        members = {Path(name).name: name for name in archive.namelist()}
        arrays = [parse_idx(gzip.decompress(archive.read(members[name])), name) for name in wanted]
    rows = pd.DataFrame({"image": [*arrays[0], *arrays[2]], "label": np.hstack(arrays[1::2])})
    rows = rows[rows.label.between(10, 35)]  # the digits come before A, and lower case after Z
    rows = rows[~rows.image.map(np.ndarray.tobytes).duplicated()]
    rows = rows.groupby("label").head(N_TRAIN + N_TEST).sort_values("label", kind="stable")
    if len(rows) < 26 * (N_TRAIN + N_TEST):
        raise InputError(f"{path} has too few letters. Delete it or fetch it again.")
    return letter_sets(np.stack(rows.image), N_TRAIN, "EMNIST letters (Cohen et al., 2017)", ABOUT)


def letter_sets(images: np.ndarray, n_train: int, source: str, about: str) -> Dataset:
    """Split equally many images of A, then B, ... into n_train of each and the rest, shuffled."""
    rng, each = np.random.default_rng(0), len(images) // 26
    rows = rng.permuted(np.arange(len(images)).reshape(26, each), axis=1)
    parts = [rng.permutation(part.ravel()) for part in np.hsplit(rows, [n_train])]
    X = images.reshape(len(images), -1).astype(np.float32) / 255
    sets = named_sets(X, np.arange(len(X)) // each, parts)
    return Dataset(source, about, **sets, side=28, class_names=dict(enumerate(ascii_uppercase)))
