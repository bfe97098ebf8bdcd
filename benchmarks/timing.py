"""Time each contender in a process of its own, and print the result as a Markdown row."""

import ctypes
import multiprocessing
import os
import platform
import resource
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

THREADS = sorted({1, os.cpu_count() or 1})
REPEAT_SECONDS = 0.5
MIN_RUNS, LONG_SECONDS = 3, 3.0
HEADER = (
    "| Work | Ours | Fastest peer | Peer's time | Ratio | Quality, ours / peer | Peak MB |\n"
    "|---|--:|---|--:|--:|--:|--:|"
)


class Contender(NamedTuple):
    name: str
    run: Callable[[], Any]
    quality: Callable[[Any], str] = lambda result: "-"
    blas_threads: int | None = None
    scale: float = 1  # what to multiply the time by, when only a part of the job is run


class Timing(NamedTuple):
    seconds: float
    name: str
    quality: str
    megabytes: float


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def time_here(contender: Contender, pipe: Connection) -> None:
    with threadpool_limits(contender.blas_threads, "blas"):
        before, times, began = peak_megabytes(), list[float](), time.perf_counter()
        while time.perf_counter() < began + (
            REPEAT_SECONDS if len(times) >= MIN_RUNS else LONG_SECONDS
        ):
            result, started = None, time.perf_counter()
            result = contender.run()
            times.append(time.perf_counter() - started)
            if len(times) == 1:
                megabytes = peak_megabytes() - before
        seconds = min(times) * contender.scale
        pipe.send(Timing(seconds, contender.name, contender.quality(result), megabytes))


def fastest(contenders: list[Contender]) -> Timing:
    """A forked process each, so that none inherits another's thread pool or peak memory."""
    timings = []
    for contender in contenders:
        if platform.libc_ver()[0] == "glibc":  # or the child would reuse our freed memory unseen
            ctypes.CDLL(None).malloc_trim(0)
        receiver, sender = multiprocessing.Pipe(duplex=False)
        process = multiprocessing.get_context("fork").Process(
            None, time_here, None, (contender, sender)
        )
        process.start()
        sender.close()
        timings.append(receiver.recv())
        process.join()
    return min(timings)


def on_any_threads(contender: Contender) -> list[Contender]:
    return [contender._replace(blas_threads=threads) for threads in THREADS]


def duration(seconds: float) -> str:
    for unit, size in (("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s" if seconds < 999.5 else f"{seconds:,.0f} s"


def race(work: str, ours: list[Contender], peers: list[Contender]) -> Timing:
    we, they = fastest(ours), fastest(peers)
    print(
        f"| {work} | {duration(we.seconds)} | {they.name} | {duration(they.seconds)} "
        f"| **{they.seconds / we.seconds:.1f}×** | {we.quality} / {they.quality} "
        f"| {we.megabytes:.0f} / {they.megabytes:.0f} |",
        flush=True,
    )
    return we
