"""A project's notebooks: which ones a run needs, and running them."""

import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from nbformat import NotebookNode

from helpers import datasets
from helpers.datasets.alphabets import download_letters
from helpers.datasets.files import files_in
from helpers.errors import DownloadError, InputError
from helpers.markdown import count, listed
from helpers.notebook.sources import own_table
from helpers.report.execute import execute, read, started
from helpers.settings import NOTEBOOKS, Settings, project_root
from helpers.sweeps.workers import connect

PACKAGE = Path(__file__).parent
# A wheel carries the notebooks inside the package; a checkout keeps them beside it.
STARTER = PACKAGE / "starter" if (PACKAGE / "starter").is_dir() else PACKAGE.parent
LOADERS = {"virus": datasets.load_virus, "alphabets": datasets.load_alphabets}
MIN_NETWORK_ROWS, MOST_LIKELY_CLASSES = 50, 30


def notebooks_in(root: Path) -> list[Path]:
    return sorted((root / "notebooks").glob(NOTEBOOKS))


def named(paths: list[Path], only: tuple[str, ...]) -> list[Path]:
    """Each word is a notebook's number or its name. With none, all are meant."""
    words = re.findall(r"[^\s,]+", " ".join(only))
    found = {word: [p for p in paths if is_called(p, word)] for word in words}
    if unknown := [word for word in words if not found[word]]:
        numbers = listed((path.name[:2] for path in paths), 99)
        raise InputError(f"There is no notebook {unknown[0]}. Choose from {numbers}.")
    return sorted({path for some in found.values() for path in some}) or paths


def is_called(path: Path, word: str) -> bool:
    return word.zfill(2) == path.name[:2] or Path(word).stem == path.stem


def data_of(path: Path) -> list[str]:
    """The data sets that a notebook loads."""
    code = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "code")
    return re.findall(r"""(?:Page|page\.also)\(\s*["'](\w+)""", code)


def for_table(paths: list[Path], settings: Settings) -> tuple[list[Path], str]:
    """The notebooks that suit the user's table, and a sentence that says why."""
    data = own_table(settings, {"auto": None, "regression": False, "classes": True}[settings.task])
    if data.X_valid is None:
        kind, other, unsuited = "a number", "classes", {"virus", "alphabets"}
    elif settings.task == "regression":
        raise InputError(f"{data.target_name} holds words, so it cannot be taken as a number.")
    else:
        kind, other = count(len(set(data.y_train)), "class", "classes"), "regression"
        unsuited = {"boston"} if len(data.y_train) >= MIN_NETWORK_ROWS else {"boston", "alphabets"}
    chosen = [path for path in paths if not unsuited.intersection(data_of(path))]
    numbers = listed(path.name[:2] for path in chosen)
    why = f"{data.target_name} is taken as {kind}, so this runs {numbers}."
    is_whole = data.y_train.dtype.kind in "iuf" and not (data.y_train % 1).any()
    if is_whole and len(set(data.y_train)) <= MOST_LIKELY_CLASSES:
        why += f" To take it the other way, use --task {other}."
    return chosen, why


def run(paths: list[Path], settings: Settings) -> Iterator[tuple[Path, NotebookNode]]:
    """Bad input stops the run now, and the letters download while the earlier notebooks run."""
    if settings.scheduler:
        connect(settings.scheduler).close()
    needs = {path: [] if settings.demo or settings.table else data_of(path) for path in paths}
    wanted = {name for names in needs.values() for name in names}
    letters, root = settings.folder("alphabets"), project_root()
    download = threading.Thread(target=prefetch, args=[letters], daemon=True)
    with ExitStack() as stack:
        folder = root / "notebooks" if notebooks_in(root) else root
        upcoming = stack.enter_context(started(folder))
        for name in sorted(wanted & LOADERS.keys()):
            if files_in(settings.folder(name)):
                LOADERS[name](settings.folder(name))
        if "alphabets" in wanted and not files_in(letters):
            download.start()
        for path in paths:
            if "alphabets" in needs[path] and download.is_alive():
                print("Waiting for the letters to download (562 MB).", flush=True)
                download.join()
            kernel = upcoming
            if path != paths[-1]:
                upcoming = stack.enter_context(started(folder))
            yield path, execute(path, kernel)


def prefetch(folder: Path) -> None:
    with suppress(DownloadError):  # the notebook tries again, and says what went wrong
        download_letters(folder, quiet=True)
