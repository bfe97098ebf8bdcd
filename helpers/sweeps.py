"""Long runs: spread over the cores or a Dask cluster, with a progress bar and a disk cache."""

import hashlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cloudpickle
import joblib
import psutil
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from helpers.errors import InputError

CONNECT_SECONDS = 5
# These load a task's data, which is itself part of the key, or show its result. No task runs them.
AROUND = {"datasets", "plots", "notebook", "report", "cli.py", "markdown.py", "stats.py"}


@dataclass(frozen=True)
class Sweep:
    """`sweep(function, shared, tasks)` yields `function(shared, *task)` for each task, in order.

    Each result is stored as it arrives, so an interrupted sweep resumes where it stopped.
    """

    cache: Path | None = None
    scheduler: str = ""
    n_jobs: int = -1

    def __call__(self, function: Callable, shared: Any, tasks: Sequence[tuple]) -> Iterator[Any]:
        memory = joblib.Memory(self.cache, compress=1, verbose=0)
        remembered = memory.cache(result_of, ignore=["compute"])
        context = joblib.hash((code_version(), shared))
        # cloudpickle holds the code of anything defined in a notebook, not just its name.
        keys = [
            context + hashlib.sha256(cloudpickle.dumps((function, t))).hexdigest() for t in tasks
        ]
        missing = {k: t for k, t in zip(keys, tasks) if not remembered.check_call_in_cache(k, None)}

        with ExitStack() as stack:
            if missing:
                stack.enter_context(self._backend(shared))
                parallel = joblib.Parallel(self.n_jobs, return_as="generator", batch_size=1)
                run = joblib.delayed(on_one_thread)
                results = parallel([run(function, shared, task) for task in missing.values()])
                bar = tqdm(results, function.__name__, len(missing), leave=False, file=sys.stdout)
                fresh = iter(stack.enter_context(bar))
            for key, task in zip(keys, tasks):
                if missing.pop(key, None) is not None:
                    yield remembered(key, partial(lambda result: result, next(fresh)))
                else:  # joblib calls this only if the stored entry turns out to be damaged
                    yield remembered(key, partial(on_one_thread, function, shared, task))

    def _backend(self, shared: Any) -> AbstractContextManager:
        if self.scheduler:
            return on_cluster(self.scheduler, shared)
        return joblib.parallel_config("loky", initializer=exit_with_parent, initargs=(os.getpid(),))


def result_of(key: str, compute: Callable[[], Any]) -> Any:
    return compute()


def on_one_thread(function: Callable, shared: Any, task: tuple) -> Any:
    """One BLAS thread per task: no oversubscription, and the same rounding on any worker."""
    with threadpool_limits(1):
        return function(shared, *task)


def code_version() -> list[str | bytes]:
    """Everything but the data and the task that a result depends on."""
    import xgboost

    package = Path(__file__).parent
    sources = sorted(
        path for path in package.rglob("*.py") if path.relative_to(package).parts[0] not in AROUND
    )
    libraries = [version(name) for name in ("numpy", "scipy", "scikit-learn")]
    return [*libraries, xgboost.__version__, *(path.read_bytes() for path in sources)]


def exit_with_parent(parent: int) -> None:
    """A killed process cannot stop its workers, so each worker watches for that itself."""

    def watch() -> None:
        while any(process.pid == parent for process in psutil.Process().parents()):
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def connect(scheduler: str) -> Any:
    """A Dask client for a cluster that has at least one worker."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("SCHEDULER needs Dask. Install the package's 'cluster' extra.") from None
    with ExitStack() as on_failure:
        try:
            client = on_failure.enter_context(Client(scheduler, timeout=CONNECT_SECONDS))
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError):
            raise InputError(
                f"No Dask scheduler with a worker answers at {scheduler}. Start `dask scheduler` "
                "and `dask worker`, or leave SCHEDULER unset."
            ) from None
        on_failure.pop_all()
    return client


@contextmanager
def on_cluster(scheduler: str, shared: Any) -> Iterator[None]:
    # Every worker gets the data once, so losing one worker loses no data.
    with connect(scheduler), joblib.parallel_config("dask", scatter=[shared]):
        yield
