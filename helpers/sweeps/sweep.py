"""Run each task whose result is not in the cache."""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from helpers.sweeps.cache import Cache
from helpers.sweeps.fingerprint import Fingerprint, as_loaded, fingerprint
from helpers.sweeps.workers import workers

OTHER_CODE = (
    "The workers have loaded other code than this process, so the sweep runs here on one core. "
    "Restart the kernel to pick up your edits, or give the cluster the same versions."
)


@dataclass(frozen=True)
class Sweep:
    """`sweep(function, shared, tasks)` yields `function(shared, *task)` for each task, in order.

    Each result is stored as it arrives, so an interrupted sweep resumes where it stopped.
    """

    cache: Path | None = None
    scheduler: str = ""
    n_jobs: int = -1

    def __call__(self, function: Callable, shared: Any, tasks: Sequence[tuple]) -> Iterator[Any]:
        return self._results(function, shared, tasks, *identify(function, shared, tasks))

    def once(self, function: Callable, *arguments: Any) -> Any:
        """`function(*arguments)`, run here unless the cache has it."""
        return self._remembered(fingerprint((function, arguments)), lambda: function(*arguments))

    def fold(
        self, function: Callable, shared: Any, tasks: Sequence[tuple], combine: Callable
    ) -> Any:
        """`combine(results)`. The results are bulky, so they are kept only until that is known."""
        keys, imported = identify(function, shared, tasks)
        combined = self._remembered(
            fingerprint((keys, combine)),
            lambda: combine(self._results(function, shared, tasks, keys, imported)),
        )
        for key in keys:
            Cache(self.cache).drop(key)
        return combined

    def _remembered(self, key: str, compute: Callable[[], Any]) -> Any:
        with suppress(KeyError):
            return Cache(self.cache).get(key)
        Cache(self.cache).put(key, result := compute())
        return result

    def _results(
        self, function: Callable, shared: Any, tasks: Sequence[tuple], keys: list[str], code: list
    ) -> Iterator[Any]:
        missing = {key: task for key, task in zip(keys, tasks) if key not in Cache(self.cache)}
        fresh = self._on_workers(function, shared, list(missing.values()), code)
        for key, task in zip(keys, tasks):
            compute = partial(run, function, shared, task)  # also for an entry that is damaged
            if missing.pop(key, None) is None:
                yield self._remembered(key, compute)
                continue
            if not (answer := next(fresh)):
                warnings.warn(OTHER_CODE, stacklevel=1)
            Cache(self.cache).put(key, result := answer[0] if answer else compute())
            yield result
        list(fresh)  # closes the progress bar and the workers

    def _on_workers(
        self, function: Callable, shared: Any, tasks: list[tuple], code: list
    ) -> Iterator[list]:
        if tasks:
            send, expected = joblib.delayed(run_if_same_code), as_loaded(code)
            with workers(self.scheduler, shared):
                parallel = joblib.Parallel(self.n_jobs, return_as="generator", batch_size=1)
                answers = parallel(send(function, shared, task, code, expected) for task in tasks)
                name = getattr(function, "__name__", "tasks")
                yield from tqdm(answers, name, len(tasks), leave=False, file=sys.stdout)


def identify(function: Callable, shared: Any, tasks: Sequence[tuple]) -> tuple[list[str], list]:
    """Each task's key, and the names of the code that a worker will import for them."""
    hashers = [Fingerprint() for _ in range(len(tasks) + 1)]
    context, *own = (h.hash(item) for h, item in zip(hashers, [(function, shared), *tasks]))
    names = {name for hasher in hashers for name in hasher.imported if name[0] != "__main__"}
    return [context + key for key in own], sorted(names)


def run(function: Callable, shared: Any, task: tuple) -> Any:
    """One BLAS thread per task: no oversubscription, and the same rounding on any worker."""
    with threadpool_limits(1):
        return function(shared, *task)


def run_if_same_code(
    function: Callable, shared: Any, task: tuple, code: list, expected: str
) -> list:
    """A worker reads files that may have changed since the kernel read them. Then it declines."""
    return [run(function, shared, task)] if as_loaded(code) == expected else []
