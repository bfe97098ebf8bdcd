"""The settings of a run. A cell beats a flag, a flag the environment, and that settings.toml."""

import json
import os
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field, fields
from datetime import date
from pathlib import Path
from typing import Any

import click

from helpers.errors import InputError

NOTEBOOKS = "[0-9][0-9]_*.ipynb"
DATA_SETS = ("boston", "virus", "alphabets")
TASKS = ("auto", "regression", "classes")
# Flags reach the kernels under this prefix. A bare name such as DATA may be another program's.
FLAG = "STUMPS_TO_NETS_"


def project_root() -> Path:
    """The folder that holds notebooks/, found from any folder inside it."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        has_settings = (folder / "settings.toml").is_file() and (folder / "notebooks").is_dir()
        if has_settings or any((folder / "notebooks").glob(NOTEBOOKS)):
            return folder
    return here.parent if here.name == "notebooks" else here


def cache_folder() -> Path:
    """Our own part of .cache: in a home folder, other programs keep theirs there too."""
    return project_root() / ".cache" / "stumps-to-nets"


def birthday_seed(birthday: str | int) -> int:
    """MMDD as the number that R would be given: "0311" is 311."""
    text = f"{birthday:04}" if isinstance(birthday, int) else str(birthday).strip()
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}", text) and date(2000, int(text[:2]), int(text[2:])):
            return int(text)
    raise InputError(f"BIRTHDAY is {birthday!r}. Give a real day as MMDD, such as 0704 for 4 July.")


def setting(default: str | bool, about: str) -> Any:
    return field(default=None, metadata={"default": default, "help": about})


@dataclass
class Settings:
    """`notices` says which values came from somewhere that the reader might overlook."""

    birthday: str = setting("0311", "Seed of the split in 01 and 02, as MMDD.")
    data: str | Path = setting("data", "The data folder.")
    target: str = setting("", "The column to predict.")
    features: str = setting("", "The columns to predict it from, as a,b.")
    quick: bool = setting(False, "A short run that teaches the same lessons.")
    demo: bool = setting(False, "Use generated data in 03 to 06, and download nothing.")
    scheduler: str = setting("", "A Dask scheduler for the sweeps, as tcp://host:port.")
    table: str | Path = setting("", "A table of your own, in place of the public data.")
    exclude: str = setting("", "Columns to leave out, as a,b.")
    task: str = setting("auto", "What the table's target is: auto, regression or classes.")
    author: str = setting("", "Your name, for the report's first page.")
    title: str = setting("Stumps to Nets", "The report's title.")

    def __post_init__(self) -> None:
        self.notices: list[str] = []
        saved, in_cell = read_file(), self.birthday
        for name, default in DEFAULTS.items():
            if getattr(self, name) is None:
                setattr(self, name, self._look_up(name, saved.get(name, default)))
            setattr(self, name, checked(name, getattr(self, name)))
        if in_cell is not None and self.birthday != (shared := Settings().birthday):
            self.notices.append(
                f"The birthday {self.birthday} is set for this notebook alone, and the others "
                f"split by {shared}. Put it in settings.toml to give them all the same split."
            )
        if str(self.data) != "data" and not self.folder("").is_dir():
            raise InputError(f"DATA is {self.data}, but there is no such folder.")

    def _look_up(self, name: str, otherwise: Any) -> Any:
        variable = name.upper()
        if FLAG + variable in os.environ:
            return os.environ[FLAG + variable]
        if not (value := os.environ.get(variable)):
            return otherwise
        if name == "data" and not could_be_ours(project_root() / Path(value).expanduser()):
            self.notices.append(
                f"The environment's DATA={value} is ignored: it is not a folder of our data sets."
            )
            return otherwise
        if name not in ("quick", "demo"):  # these two announce themselves on every page
            self.notices.append(f"Using {variable}={value} from the environment.")
        return value

    def folder(self, name: str) -> Path:
        """Where a data set's files go."""
        return project_root() / Path(self.data).expanduser() / name

    @property
    def table_path(self) -> Path:
        return project_root() / Path(self.table).expanduser()


DEFAULTS = {f.name: f.metadata["default"] for f in fields(Settings)}
HELP = {f.name: f.metadata["help"] for f in fields(Settings)}


def could_be_ours(folder: Path) -> bool:
    """Is it empty, or does it hold one of our data sets?"""
    return folder.is_dir() and (
        any((folder / name).is_dir() for name in DATA_SETS) or not any(folder.iterdir())
    )


def checked(name: str, value: Any) -> Any:
    if name == "birthday":
        return f"{birthday_seed(value):04}"
    if name == "task" and str(value).lower() not in TASKS:
        raise InputError(f"TASK is {value!r}. Use one of {', '.join(TASKS)}.")
    if isinstance(DEFAULTS[name], bool):
        try:
            return click.BOOL(str(value) or "0")
        except click.BadParameter:
            raise InputError(f"{name.upper()} is {value!r}. Use 1 or 0.") from None
    if isinstance(value, list | tuple):
        return [str(item) for item in value]
    return str(value).lower() if name == "task" else str(value)


def read_file() -> dict[str, Any]:
    path = project_root() / "settings.toml"
    try:
        saved = tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {}
    except ValueError as error:
        raise InputError(
            f'{path} cannot be read: {error}. Save it as UTF-8, with lines like birthday = "0704" '
            "or quick = true, and / in paths."
        ) from None
    saved = {name.lower(): value for name, value in saved.items()}
    if unknown := saved.keys() - DEFAULTS.keys():
        raise InputError(f"{path}: {min(unknown)!r} is not one of {', '.join(DEFAULTS)}.")
    return saved


def file_text(given: dict[str, Any]) -> str:
    """A settings.toml with the given values, and every other setting as a comment."""
    lines = ["# Every notebook and command reads this file. Remove a line's # to use it."]
    for name, default in DEFAULTS.items():
        value = json.dumps(checked(name, given.get(name, default)), ensure_ascii=False)
        lines += ["", f"# {HELP[name]}", f"{'' if name in given else '# '}{name} = {value}"]
    return "\n".join(lines) + "\n"
