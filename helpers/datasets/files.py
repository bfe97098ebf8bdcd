"""Finding the user's files, reading them, and pointing to a fault in one."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from helpers.errors import InputError

MAX_BYTES = 2**30
ENCODINGS = ["utf-8", "windows-1252"]  # in this order, unless a byte-order mark says otherwise
NOT_DATA = re.compile(r"\.|~\$|__MACOSX|readme|licen[cs]e|thumbs\.db|desktop\.ini|tmp\w{8}$", re.I)


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """The file, unzipped if it is .gz. An error in a library that reads it names the file."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    check_size(path, path.stat().st_size)
    try:
        with path.open("rb") as file:
            if path.suffix.lower() == ".gz":
                check_size(path, len(content := gzip.GzipFile(fileobj=file).read(MAX_BYTES + 1)))
                yield BytesIO(content)
            else:
                yield file
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError) as error:
        raise InputError(f"{path} is damaged ({error}). Save or fetch it again.") from None


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of 1 GB. Use a sample of its rows.")


def read_lines(path: Path) -> pd.Series:
    with opened(path) as file:
        text = UnicodeDammit(file.read() or b"\n", user_encodings=ENCODINGS).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as plain text or CSV, in UTF-8.")
    return by_line(path, [line.strip("\n\ufeff") for line in StringIO(text, newline=None)])


def by_line(path: Path, cells: Any, lines: list[int] | None = None) -> pd.Series:
    """Indexed by (file, line), as is whatever we derive from it, so `refuse` can say where."""
    index = pd.MultiIndex.from_product([[path], lines or range(1, len(cells) + 1)])
    return pd.Series(cells, index, object)


def refuse(cells: pd.Series, wrong: Any, problem: str) -> None:
    """Quote the first wrong cell, if there is one, with its file, line and column."""
    if np.any(wrong):
        (path, line), cell = next(cells[wrong].items())
        column = "" if cells.name is None else f", column {cells.name}"
        raise InputError(f"{path}, line {line}{column}: {str(cell).strip()[:40]!r} {problem}")


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, apart from hidden ones, READMEs and a killed download's remains."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give the folder that holds the data.")
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    return [path for path in files if not any(map(NOT_DATA.match, path.relative_to(folder).parts))]


def find(files: list[Path], pattern: str) -> Path | None:
    """The one file whose whole name matches, in any letter case."""
    found = [path for path in files if re.fullmatch(pattern, path.name, re.I)]
    if len(found) > 1:
        raise InputError(f"Both {found[0]} and {found[1]} could be meant. Keep only one.")
    return found[0] if found else None


def find_set(files: list[Path], patterns: dict[str, str]) -> list[Path]:
    """A file for each usual name and its pattern; none at all if none is there."""
    found = {name: path for name, pattern in patterns.items() if (path := find(files, pattern))}
    if found and (missing := ", ".join(name for name in patterns if name not in found)):
        raise InputError(f"{min(found.values())} is there, but not {missing}. Add the rest.")
    return list(found.values())


def refuse_unused(files: list[Path], used: list, expected: str) -> None:
    """A file that may be the user's data is never passed over."""
    if unused := [path for path in files if path not in used]:
        advice = f"Move it away, or rename it: this folder takes {expected}."
        raise InputError(f"{unused[0]} is not a known data file. {advice}")
