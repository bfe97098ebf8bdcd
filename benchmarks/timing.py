"""Time the contenders in turn, each in a process of its own, and print a Markdown row."""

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
TURN_SECONDS = 0.15
ROUNDS, LONG_SECONDS = 4, 3.0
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
    """Take a turn whenever asked, and reply with the best time so far."""
    with threadpool_limits(contender.blas_threads, "blas"):
        before, times = peak_megabytes(), list[float]()
        while pipe.recv():
            ends = time.perf_counter() + TURN_SECONDS
            while (started := time.perf_counter()) < ends:
                result = contender.run()
                times.append(time.perf_counter() - started)
                if len(times) == 1:
                    megabytes, quality = peak_megabytes() - before, contender.quality(result)
                del result
            pipe.send(Timing(min(times) * contender.scale, contender.name, quality, megabytes))


def timings(contenders: list[Contender]) -> list[Timing]:
    """They take turns, so that the machine's drift falls on all alike.

    Each has a forked process, so that none inherits another's thread pool or peak memory.
    """
    if platform.libc_ver()[0] == "glibc":  # or a child would reuse our freed memory unseen
        ctypes.CDLL(None).malloc_trim(0)
    pipes, fork = [multiprocessing.Pipe() for _ in contenders], multiprocessing.get_context("fork")
    processes = [
        fork.Process(None, time_here, None, (c, far)) for c, (_, far) in zip(contenders, pipes)
    ]
    for process, (_, far) in zip(processes, pipes):
        process.start()
        far.close()
    best: dict[int, Timing] = {}
    for _ in range(ROUNDS):
        for i, (pipe, _) in enumerate(pipes):
            if i not in best or best[i].seconds / contenders[i].scale < LONG_SECONDS:
                time.sleep(0.1)  # the last one's BLAS threads spin for a moment
                pipe.send(True)
                best[i] = pipe.recv()
    for process, (pipe, _) in zip(processes, pipes):
        pipe.send(False)
        process.join()
    return list(best.values())


def fastest(contenders: list[Contender]) -> Timing:
    return min(timings(contenders))


def on_any_threads(contender: Contender) -> list[Contender]:
    return [contender._replace(blas_threads=threads) for threads in THREADS]


def duration(seconds: float) -> str:
    for unit, size in (("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s" if seconds < 999.5 else f"{seconds:,.0f} s"


def race(work: str, ours: list[Contender], peers: list[Contender]) -> Timing:
    every = timings(ours + peers)
    we, they = min(every[: len(ours)]), min(every[len(ours) :])
    print(
        f"| {work} | {duration(we.seconds)} | {they.name} | {duration(they.seconds)} "
        f"| **{they.seconds / we.seconds:.1f}×** | {we.quality} / {they.quality} "
        f"| {we.megabytes:.0f} / {they.megabytes:.0f} |",
        flush=True,
    )
    return we
