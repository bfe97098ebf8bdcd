"""What several test files share."""

import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "tests" / "reference"
INPUTS = ROOT / "tests" / "inputs"
COMMAND = [shutil.which("stumps-to-nets", path=Path(sys.executable).parent)]


def awkward_table(rng, n_rows, n_columns):
    """Ties, zeros, negatives, repeated rows, and constant, copied and mirrored columns."""
    X = rng.integers(-3, 5, (n_rows, n_columns)) * (rng.random((n_rows, n_columns)) < rng.random())
    X = X * rng.choice([1, 0.1, 1e6], n_columns)
    X[:, -1] = rng.normal(size=n_rows)
    X = np.column_stack([X, X[:, 0], -X[:, -1], np.full(n_rows, 2.0), np.zeros(n_rows)])
    return X[rng.integers(n_rows, size=n_rows)][:, rng.permutation(X.shape[1])]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def running(*arguments, **options):
    """A process that is killed, with its children, when the block ends."""
    process = psutil.Popen(list(map(str, arguments)), **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            for member in [*process.children(recursive=True), process]:
                if not is_gone(member):
                    member.kill()
        process.wait()


def run(folder, *arguments):
    return subprocess.run([*COMMAND, *arguments], cwd=folder, capture_output=True, encoding="utf-8")


@contextmanager
def browser_page(**options):
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (executable := next(found, None)):
        pytest.skip("needs Chromium on the PATH")
    loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=[loopback_only])
        yield browser.new_page(**options)


def as_idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def solve(notebook, solutions_from=None):
    """Put the textbook's code in each step, and each solution in its exercise."""
    from helpers.workbook.steps import STEPS

    solutions = tagged(solutions_from or notebook, "solution")
    for exercise, solution in zip(tagged(notebook, "exercise"), solutions, strict=True):
        code = re.search(r"```python\n(.*?)```", solution.source, re.S)[1]
        exercise.source = code + exercise.source.partition("\n")[2]
    for cell in tagged(notebook, "step"):
        name, arguments = re.match(r"def (\w+)(.*):", cell.source).groups()
        module = STEPS[name].function.__module__
        body = f"import {module}\n    return {module}.{name}{arguments}"
        cell.source = cell.source.replace("...\n\n", f"{body}\n\n")
    return notebook
