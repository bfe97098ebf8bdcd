"""Run a notebook headlessly, with its progress on the console."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode
from tqdm import tqdm

from helpers.errors import InputError

WIDGET = "application/vnd.jupyter.widget-view+json"
BAR_FRAME = re.compile(r"\r[^\r\n]*(?=\r(?!\n)|\Z)")  # text that the next frame overwrites


class OwnKernel(AsyncKernelManager):
    """Always this environment's Python, whichever kernels the user has registered."""

    def __init__(self, **options: Any) -> None:
        specs = KernelSpecManager(kernel_dirs=[])
        super().__init__(kernel_spec_manager=specs, transport_encryption="auto", **options)


class Runner(ExecutePreprocessor):
    def __init__(self, bar: tqdm) -> None:
        super().__init__(
            kernel_name="python3",
            kernel_manager_class=OwnKernel,
            timeout=None,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
        )
        self.bar = bar

    def preprocess_cell(self, cell: NotebookNode, resources: dict, index: int) -> tuple:
        # nbclient's own handlers shut the kernel down under the running cell, with tracebacks.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self.give_up)
        result = super().preprocess_cell(cell, resources, index)
        self.bar.set_postfix_str("", refresh=False)
        self.bar.update()
        return result

    def start_new_kernel(self, **options: Any) -> None:
        # What a cell prints reaches the notebook. This stream has only the noise of shutting down.
        super().start_new_kernel(**options, stderr=subprocess.DEVNULL)

    def give_up(self, number: int, frame: object) -> None:
        """Leave at once. The kernel and its workers each exit when their parent is gone."""
        os.write(2, b"\nInterrupted. Finished work is cached, so running again resumes it.\n")
        os._exit(128 + number)

    def output(self, outs: list, msg: dict, display_id: str | None, cell_index: int) -> Any:
        """A cell's own progress bar belongs on the console, and a widget leaves its picture."""
        content = msg["content"]
        if frames := BAR_FRAME.findall(content.get("text", "")):
            self.bar.set_postfix_str(re.sub(r"\|.*\|", "", frames[-1].strip()))
            content["text"] = BAR_FRAME.sub("", content["text"]).replace("\r", "")
            if not content["text"]:
                return None
        content.get("data", {}).pop(WIDGET, None)
        return super().output(outs, msg, display_id, cell_index)


def execute(path: Path, folder: Path) -> NotebookNode:
    """The notebook with fresh outputs, from a kernel started in `folder`. The file is untouched."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError):
        raise InputError(f"{path} is not a valid notebook. Restore it, or move it away.") from None
    layout = "{desc:22} {n}/{total} cells, {elapsed}{postfix}"
    with tqdm(desc=path.stem, total=len(notebook.cells), bar_format=layout, file=sys.stdout) as bar:
        try:
            Runner(bar).preprocess(notebook, {"metadata": {"path": folder}})
        except CellExecutionError as error:
            cause = (
                error.evalue if error.ename == "InputError" else f"{error.ename}: {error.evalue}"
            )
            raise InputError(f"{path.name}, cell {bar.n + 1}: {cause}") from None
        except DeadKernelError:
            raise InputError(
                f"{path.name}, cell {bar.n + 1}: the kernel died, perhaps for lack of memory. "
                "Try QUICK=1, or a sample of your data."
            ) from None
        finally:  # nbclient leaves SIGTERM fatal, which would skip the export's tidying up
            signal.signal(signal.SIGTERM, signal.default_int_handler)
    for warning in page_record(notebook).get("warnings", []):
        print(f"  {warning}")
    return notebook


def page_record(notebook: NotebookNode) -> dict:
    """What the notebook's Page says of its data, warnings and answers."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return next((o.metadata["page"] for o in outputs if "page" in o.get("metadata", {})), {})
