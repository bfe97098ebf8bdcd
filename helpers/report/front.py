"""The report's first page: the warnings, every answer, the data and the run."""

import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from helpers.markdown import listed, plain
from helpers.notebook.answers import IN_ASSIGNMENT, sources
from helpers.report.outputs import page_record

Notebooks = dict[Path, NotebookNode]
ITEM = re.compile(r"^#+ ([A-Z]\d+)\. (.*)$", re.M)


def first_page(notebooks: Notebooks, notes: list[str]) -> NotebookNode:
    records, items = [page_record(notebook) for notebook in notebooks.values()], []
    for notebook, record in zip(notebooks.values(), records):
        omit = set(record.get("omit", []))
        cells = [c for c in notebook.cells if not omit.intersection(c.metadata.get("tags", []))]
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        for item, question in ITEM.findall(prose):
            number = f" *{IN_ASSIGNMENT[item]}.*" if item in IN_ASSIGNMENT else ""
            answer = record.get("answers", {}).get(item, "")
            items.append(f"[**{item}. {question}**](#{item}){number} {answer}")
    parts = [f"> **{plain(text)}**" for text in warnings(notebooks)] + items
    if data := dict.fromkeys(source for record in records for source in sources(record)):
        parts.append(f"**Data.** {plain('. '.join(data))}.")
    runs = dict.fromkeys(f"{record['run']}." for record in records if "run" in record)
    margin = "A figure after ± is half the width of a 95% interval."
    parts.append(f"**Run.** {plain(' '.join([*notes, *runs]))} {margin}")
    return new_notebook(cells=[new_markdown_cell("\n\n".join(parts))])


def warnings(notebooks: Notebooks) -> list[str]:
    """One that holds for only some of the notebooks names them, as in "DEMO DATA in 06: ..."."""
    where: dict[str, list[str]] = {}
    for path, notebook in notebooks.items():
        for warning in page_record(notebook).get("warnings", []):
            where.setdefault(warning, []).append(path.name[:2])
    return [
        warning if len(numbers) == len(notebooks) else scoped(warning, listed(numbers))
        for warning, numbers in where.items()
    ]


def scoped(warning: str, numbers: str) -> str:
    label, _, rest = warning.partition(":")
    return f"{label} in {numbers}:{rest}" if label.isupper() else f"In {numbers}: {warning}"


def banner(notebooks: Notebooks) -> str:
    """The labels of the warnings that belong on every page."""
    labels = (re.match(r"[A-Z]+ [A-Z]+\b[^:]*", warning) for warning in warnings(notebooks))
    return " · ".join(dict.fromkeys(label[0] for label in labels if label))
