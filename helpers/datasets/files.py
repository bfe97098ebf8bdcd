"""Finding the user's files, reading them as text, and fetching a public archive."""

import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer
from tqdm import tqdm

from helpers.errors import DownloadError, InputError

MAX_BYTES = 2**30
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
TIMEOUT_SECONDS = 20
NOT_DATA = re.compile(r"\.|~\$|__MACOSX|readme|licen[cs]e|thumbs\.db|desktop\.ini|tmp\w{8}$", re.I)


def read_lines(path: Path) -> list[str]:
    """The lines of a text file, without their line ends."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of 1 GB. Use a sample of its rows.")
    text = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise InputError(f"{path} is not a text file. Save it as plain text or CSV, in UTF-8.")
    lines = str(text).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, apart from hidden ones, READMEs and a killed download's remains."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give the folder that holds the data.")
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(NOT_DATA.match, path.relative_to(folder).parts))
    )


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


def find_archive(files: list[Path], name: str, own_files: str) -> Path | None:
    """The public archive, unless a file that may be the user's data would be passed over."""
    archive = find(files, re.escape(name))
    if strangers := [path for path in files if path != archive]:
        raise InputError(
            f"{strangers[0]} is not a known data file. Move it away, or rename it: this folder "
            f"takes {name} (still zipped), or {own_files}."
        )
    return archive


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError) as error:
        raise InputError(f"{path} is damaged ({error}). Delete it or fetch it again.") from None


def download(url: str, path: Path, check: Callable[[Path], object], sha256: str | None) -> Path:
    """Fetch an archive. It takes its name only once it is whole and has passed the check."""
    import pooch  # slow to import, and seldom needed

    def fetch_and_check(url: str, temporary: str, _: object) -> None:
        with tqdm(None, path.name, 1, False, sys.stdout, unit="B", unit_scale=True) as bar:
            pooch.HTTPDownloader(bar, 2**16, timeout=TIMEOUT_SECONDS)(url, temporary, None)
        check(Path(temporary))

    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, sha256, path.name, path.parent, downloader=fetch_and_check)
    except (OSError, ValueError) as error:
        cause = "it is not the expected file" if isinstance(error, ValueError) else None
        raise DownloadError(
            f"Could not download {url} ({cause or type(error).__name__}). Save it as "
            f"{path.parent.name}/{path.name} in the data folder, or try again when online."
        ) from error
    return path
