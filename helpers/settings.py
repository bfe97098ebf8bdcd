"""The settings of a run. Each comes from an argument, else its environment variable."""

import os
import re
from dataclasses import dataclass, field, fields
from datetime import date
from pathlib import Path
from typing import Any

import click

from helpers.errors import InputError


def project_root() -> Path:
    """The folder that holds notebooks/, data/ and .cache/."""
    here = Path.cwd()
    return here.parent if here.name == "notebooks" else here


def cache_folder() -> Path:
    """Our own part of .cache: in a home folder, other programs keep theirs there too."""
    return project_root() / ".cache" / "stumps-to-nets"


def birthday_seed(birthday: str | int) -> int:
    """MMDD as the number that R would be given: "0311" is 311."""
    text = f"{birthday:04}" if isinstance(birthday, int) else str(birthday).strip()
    try:
        if re.fullmatch(r"\d{4}", text) and date(2000, int(text[:2]), int(text[2:])):
            return int(text)
    except ValueError:
        pass
    raise InputError(f"BIRTHDAY is {birthday!r}. Give a real day as MMDD, such as 0704 for 4 July.")


def setting(name: str, default: str, about: str) -> Any:
    return field(default_factory=lambda: os.environ.get(name) or default, metadata={"help": about})


@dataclass
class Settings:
    birthday: str = setting("BIRTHDAY", "0311", "Seed of the split in 01 and 02, as MMDD.")
    data: str | Path = setting("DATA", "data", "The data folder.")
    target: str = setting("TARGET", "", "The column to predict in 01 and 02.")
    features: str = setting("FEATURES", "", "The columns to predict it from, as a,b.")
    quick: bool = setting("QUICK", "0", "Use subsamples and short runs.")
    demo: bool = setting("DEMO", "0", "Use generated data in 03 to 06, and download nothing.")
    scheduler: str = setting(
        "SCHEDULER", "", "A Dask scheduler for the sweeps, as tcp://host:port."
    )

    def __post_init__(self) -> None:
        self.birthday = f"{birthday_seed(self.birthday):04}"
        for name in ("quick", "demo"):
            try:
                setattr(self, name, click.BOOL(getattr(self, name)))
            except click.BadParameter:
                raise InputError(
                    f"{name.upper()} is {getattr(self, name)!r}. Use 1 or 0."
                ) from None
        if str(self.data) != "data" and not self.folder("").is_dir():
            raise InputError(f"DATA is {self.data}, but there is no such folder.")

    def folder(self, name: str) -> Path:
        """Where a data set's files go."""
        return project_root() / Path(self.data).expanduser() / name

    def as_environment(self) -> dict[str, str]:
        return {f.name.upper(): str(getattr(self, f.name)) for f in fields(self)}
