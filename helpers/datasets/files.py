"""Finding the user's files, and reading them."""

import csv
import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bs4 import UnicodeDammit
from pandas.errors import ParserError

from helpers.errors import InputError

MAX_BYTES = 2**30
ENCODINGS = ["utf-8", "windows-1252"]  # in this order, unless a byte-order mark says otherwise
NOT_DATA = re.compile(r"\.|~\$|__MACOSX|readme|licen[cs]e|thumbs\.db|desktop\.ini|tmp\w{8}$", re.I)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file when it is absent or too large, or a library cannot read it."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    check_size(path, path.stat().st_size)
    try:
        yield
    except InputError:
        raise
    except (csv.Error, ParserError) as error:
        raise InputError(f"{path} cannot be read as a table ({error}). Check its quotes.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError) as error:
        raise InputError(f"{path} is damaged ({error}). Save or fetch it again.") from None


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of 1 GB. Use a sample of its rows.")


def read_bytes(path: Path) -> bytes:
    with reading(path):
        if path.suffix.lower() != ".gz":
            return path.read_bytes()
        with gzip.open(path) as packed:
            check_size(path, len(content := packed.read(MAX_BYTES + 1)))
        return content


def read_lines(path: Path) -> list[str]:
    """The lines of a text file, without their line ends."""
    text = UnicodeDammit(read_bytes(path) or b"\n", user_encodings=ENCODINGS).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as plain text or CSV, in UTF-8.")
    lines = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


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
    found = {name: find(files, pattern) for name, pattern in patterns.items()}
    present = [path for path in found.values() if path]
    if present and (missing := [name for name, path in found.items() if not path]):
        raise InputError(f"{present[0]} is there, but not {', '.join(missing)}. Add the rest.")
    return present


def refuse_unused(files: list[Path], used: list, expected: str) -> None:
    """A file that may be the user's data is never passed over."""
    if unused := [path for path in files if path not in used]:
        raise InputError(
            f"{unused[0]} is not a known data file. Move it away, or rename it: this folder "
            f"takes {expected}."
        )
