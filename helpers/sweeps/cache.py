"""Results on disk, one file for each."""

import gzip
import pickle
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import cloudpickle


@dataclass(frozen=True)
class Cache:
    folder: Path | None  # None keeps nothing

    def __contains__(self, key: str) -> bool:
        return self.folder is not None and self._path(key).exists()

    def get(self, key: str) -> Any:
        """An entry that is absent or damaged is a KeyError. gzip's checksum finds the damage."""
        if key not in self:
            raise KeyError(key)
        try:
            return pickle.loads(gzip.decompress(self._path(key).read_bytes()))
        except (OSError, EOFError, zlib.error, ImportError, AttributeError) as error:
            raise KeyError(key) from error

    def put(self, key: str, result: Any) -> None:
        if self.folder is not None:
            self._path(key).parent.mkdir(parents=True, exist_ok=True)
            draft = self._path(uuid4().hex).with_suffix(".draft")
            # cloudpickle, since a model may hold a function that was written in a notebook.
            draft.write_bytes(gzip.compress(cloudpickle.dumps(result), 1))
            draft.replace(self._path(key))

    def drop(self, key: str) -> None:
        if key in self:
            self._path(key).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return Path(self.folder or "", f"{key}.result")
