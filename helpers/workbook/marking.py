"""Run a handed-in notebook, and then our own checks on what it has defined."""

import asyncio
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty
from time import monotonic
from typing import Any, NamedTuple

from nbformat import NotebookNode

from helpers.errors import InputError
from helpers.report.execute import OwnKernel, read

GRACE_SECONDS = 5


class Mark(NamedTuple):
    file: str
    item: str
    result: str  # "right", "wrong", "not tried" or "not run"
    comment: str


class Lost(Exception):
    """The kernel has died, or will not stop."""


def mark(path: Path, originals: list[Path], folder: Path, seconds: float) -> list[Mark]:
    """The checks come from our notebook, so it does not matter what became of hers."""
    try:
        notebook = read(path)
    except (InputError, OSError) as error:
        return [Mark(str(path), "notebook", "not run", str(error))]
    number = notebook.metadata.get("stumps_to_nets", {}).get("notebook", path.name[:2])
    if not (ours := [original for original in originals if original.name[:2] == number]):
        return [Mark(str(path), "notebook", "not run", "It is not one of the series' notebooks.")]
    checks = dict(checks_in(read(ours[0])))
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    said = asyncio.run(run(cells, checks, folder, seconds))
    return [Mark(str(path), item, *judged(said[item])) for item in checks]


def checks_in(notebook: NotebookNode) -> Iterator[tuple[str, str]]:
    for cell in notebook.cells:
        tags, call = cell.metadata.get("tags", []), cell.source.rpartition("\n")[2]
        if "step" in tags:
            yield f"step {call[len('check_step(') : -1]}", f"print({call})"
        elif "exercise" in tags:
            yield f"exercise {re.findall(r'[0-9][.][0-9]+', call)[0]}", call


def judged(said: str) -> tuple[str, str]:
    verdicts = re.findall(r"^(?:Correct\.|Not yet\.|Not started|Replace the dots).*", said, re.M)
    if not verdicts:
        return "not run", said.strip().rpartition("\n")[2]
    if verdicts[-1].startswith("Not yet"):
        return "wrong", verdicts[-1].removeprefix("Not yet. ")
    return "right" if verdicts[-1].startswith("Correct") else "not tried", ""


async def run(cells: list[str], checks: dict[str, str], folder: Path, seconds: float) -> dict:
    """What each check prints. A cell that takes the kernel down is left out, and we start again."""
    imports = "from helpers.workbook import check, check_step\n"
    todo = dict(enumerate(cells)) | {item: imports + code for item, code in checks.items()}
    said: dict = {}
    while True:
        kernel = OwnKernel()
        await kernel.start_kernel(cwd=str(folder), stdout=subprocess.DEVNULL)
        client = kernel.client()
        try:
            client.start_channels()
            await client.wait_for_ready(60)
            for key, code in todo.items():
                said[key] = await printed_by(kernel, client, code, seconds)
            return said
        except Lost as lost:
            said[key] = str(lost)
            del todo[key]
        finally:
            client.stop_channels()
            await kernel.shutdown_kernel(now=True)


async def printed_by(kernel: OwnKernel, client: Any, code: str, seconds: float) -> str:
    request, text = client.execute(code, allow_stdin=False, stop_on_error=False), ""
    deadline, interrupted = monotonic() + seconds, False
    while await kernel.is_alive() and monotonic() < deadline + GRACE_SECONDS:
        if monotonic() > deadline and not interrupted:
            interrupted = True
            await kernel.interrupt_kernel()
        with suppress(Empty):
            message = await client.get_iopub_msg(timeout=0.2)
            if message["parent_header"].get("msg_id") == request:
                content = message["content"]
                error = "\n{ename}: {evalue}".format(**content) if "ename" in content else ""
                text = (text + content.get("text", error))[-10_000:]
                if content.get("execution_state") == "idle":
                    return f"It did not end in {seconds:g} s." if interrupted else text
    raise Lost("It did not end." if await kernel.is_alive() else "It crashed Python.")
