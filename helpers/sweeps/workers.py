"""Where tasks run: one process for each local core, or a Dask cluster."""

import os
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import joblib
import psutil

from helpers.errors import InputError

CONNECT_SECONDS = 5


@contextmanager
def workers(scheduler: str, shared: Any) -> Iterator[None]:
    if scheduler:  # every worker gets the data once, so losing one worker loses no data
        with connect(scheduler), joblib.parallel_config("dask", scatter=[shared]):
            yield
    else:
        # joblib replaces a worker whose memory has grown. No work is lost, so it is no news.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
        with joblib.parallel_config("loky", initializer=exit_with_parent, initargs=(os.getpid(),)):
            yield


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
