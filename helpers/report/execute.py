"""Run a notebook headlessly, with its progress on the console."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbclient.util import run_sync
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode
from tqdm import tqdm

from helpers.errors import InputError
from helpers.report.outputs import page_record, settle_streams

os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")  # or ipykernel 6 warns at each start
if sys.platform == "win32":  # the default loop there cannot watch the kernel's sockets
    asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())


class OwnKernel(AsyncKernelManager):
    """Always this environment's Python, whichever kernels the user has registered."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
        if self.has_trait("transport_encryption"):  # older versions, as on Colab, have none
            self.transport_encryption = "auto"

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        # What a cell prints reaches the notebook. This stream has only the noise of shutting down.
        await super().start_kernel(**options, stderr=subprocess.DEVNULL)


@contextmanager
def started(folder: Path) -> Iterator[OwnKernel]:
    """A kernel that does the slow imports by itself, while an earlier notebook is still running."""
    # These define no name and set no style, so a notebook runs just as it does in JupyterLab.
    kernel, imports = OwnKernel(), "__import__('helpers.datasets'); __import__('matplotlib.figure')"
    arguments = [f"--IPKernelApp.exec_lines={imports};", "--HistoryManager.hist_file=:memory:"]
    run_sync(kernel.start_kernel)(cwd=str(folder), extra_arguments=arguments)
    try:
        yield kernel
    finally:
        if kernel.has_kernel:
            run_sync(kernel.shutdown_kernel)(now=True)


class Runner(ExecutePreprocessor):
    def __init__(self, bar: tqdm) -> None:
        options = {"timeout": None, "record_timing": False, "store_widget_state": False}
        super().__init__(**options)
        self.bar, self.cell_number = bar, 0

    def preprocess_cell(self, cell: NotebookNode, resources: dict, index: int) -> tuple:
        # nbclient's own handlers shut the kernel down under the running cell, with tracebacks.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self.give_up)
        self.cell_number = index + 1
        result = super().preprocess_cell(cell, resources, index)
        self.bar.set_postfix_str("", refresh=False)
        self.bar.update()
        return result

    def give_up(self, number: int, frame: object) -> None:
        """Leave at once. The kernel and its workers each exit when their parent is gone."""
        os.write(2, b"\nInterrupted. Finished work is cached, so running again resumes it.\n")
        os._exit(128 + number)

    def output(self, outs: list, msg: dict, display_id: str | None, cell_index: int) -> Any:
        """A cell's own progress bar shows on the console too."""
        if frames := re.findall(r"\r([^\r\n]*\S)", msg["content"].get("text", "")):
            self.bar.set_postfix_str(re.sub(r"\|.*\|", "", frames[-1]))
        return super().output(outs, msg, display_id, cell_index)


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise InputError(f"{path} is not a valid notebook. Restore it, or move it away.") from None


def execute(path: Path, kernel: OwnKernel) -> NotebookNode:
    """The notebook with fresh outputs. The file is untouched, and the kernel is shut down."""
    notebook, start = read(path), time.monotonic()
    layout = "{desc:22} {n}/{total} cells, {elapsed}{postfix}"
    style = {"bar_format": layout, "file": sys.stdout, "disable": None, "leave": False}
    with tqdm(desc=path.stem, total=len(notebook.cells), **style) as bar:
        if bar.disable:  # there is no terminal
            print(f"{path.stem}: running", flush=True)
        runner = Runner(bar)
        try:
            runner.preprocess(notebook, km=kernel)
            runner.kc.stop_channels()  # type: ignore[union-attr]
            run_sync(kernel.shutdown_kernel)()
        except CellExecutionError as error:  # only the output knows why a figure failed to draw
            outputs = notebook.cells[runner.cell_number - 1].outputs
            last = [error, *(output for output in outputs if "ename" in output)][-1]
            cause = f"{last.ename}: {last.evalue}".removeprefix("InputError: ")
            raise InputError(f"{path.name}, cell {runner.cell_number}: {cause}") from None
        except DeadKernelError:
            raise InputError(
                f"{path.name}, cell {runner.cell_number}: the kernel died, perhaps for lack of "
                "memory. Try QUICK=1, or a sample of your data."
            ) from None
        finally:  # nbclient leaves SIGTERM fatal, which would skip the export's tidying up
            signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"{path.stem}: done in {time.monotonic() - start:.0f} s", flush=True)
    for warning in page_record(notebook).get("warnings", []):
        print(f"  {warning}", flush=True)
    return settle_streams(notebook)
