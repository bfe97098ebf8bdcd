"""Executed notebooks as one Markdown document.

Cell tags steer it. Code tagged "plumbing" is left out of the PDF, and code tagged "prose" (it
only writes sentences) out of the HTML too. A "solution" is folded, or goes to the PDF's end.
"""

import platform
import re
from base64 import b64decode
from collections.abc import Iterator
from datetime import date
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from nbformat import NotebookNode

from helpers.markdown import fenced, plain
from helpers.report.execute import page_record

ITEM = re.compile(r"^#+ ([A-Z]\d+)\. (.*)$", re.M)
LIBRARIES = ["stumps-to-nets", "numpy", "scipy", "scikit-learn"]


def compose(notebooks: list[NotebookNode], figures: Path, for_print: bool) -> str:
    parts, solutions = [first_page(notebooks)], []
    if for_print:
        parts.append(fenced("#contents", "{=typst}"))
    for notebook in notebooks:
        for cell in notebook.cells:
            if cell.cell_type == "code":
                parts.extend(code_cell(cell, figures, for_print))
            elif for_print and "solution" in cell.metadata.get("tags", []):
                heading = re.sub(r"<summary>(.*)</summary>", r"\n**\1**\n", cell.source)
                solutions.append(re.sub(r"</?details>", "", heading))
            elif cell.cell_type == "markdown":
                parts.append(cell.source)
    return "\n\n".join(parts + (["# Solutions", *solutions] if solutions else []))


def first_page(notebooks: list[NotebookNode]) -> str:
    import xgboost  # its distribution has two names, so ask the module

    records, items = [page_record(notebook) for notebook in notebooks], []
    for notebook, record in zip(notebooks, records):
        prose = "\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")
        for item, question in ITEM.findall(prose):
            items.append(
                f"[**{item}. {question}**](#{item}) {record.get('answers', {}).get(item, '')}"
            )
    sources = dict.fromkeys(plain(record["source"]) for record in records if record)
    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    warnings = all_warnings(notebooks)
    return "\n\n".join(
        [
            fenced("#set text(size: 9.8pt)\n#set par(spacing: 0.85em, leading: 0.5em)", "{=typst}"),
            *(f"> **{plain(warning)}**" for warning in warnings),
            *items,
            f"**Data.** {'. '.join(sources)}.",
            f"**Run.** {date.today()}, {'as warned above' if warnings else 'at full size'}. "
            f"Python {platform.python_version()}, {versions}, xgboost {xgboost.__version__}. "
            "A figure after ± is half the width of a 95% interval.",
        ]
    ).join(["::: {#answers}\n\n", "\n\n:::"])


def all_warnings(notebooks: list[NotebookNode]) -> list[str]:
    return list(dict.fromkeys(w for nb in notebooks for w in page_record(nb).get("warnings", [])))


def code_cell(cell: NotebookNode, figures: Path, for_print: bool) -> Iterator[str]:
    tags, code = cell.metadata.get("tags", []), fenced(cell.source, "python")
    if for_print and not {"plumbing", "prose", "exercise"}.intersection(tags):
        yield code
    elif not for_print and "prose" not in tags:
        yield f'<details class="code"><summary>Code</summary>\n\n{code}\n\n</details>'
    if "exercise" not in tags:
        yield from (output_of(output, figures) for output in cell.outputs)


def output_of(output: NotebookNode, figures: Path) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        png = b64decode(data["image/png"])
        name = f"{sha256(png).hexdigest()[:16]}.png"
        (figures / name).write_bytes(png)
        return f"![{plain(output.metadata.get('image/png', {}).get('alt', 'Figure'))}]({name})"
    if "text/markdown" in data:
        return data["text/markdown"]
    if "<table" in data.get("text/html", ""):
        return fenced(data["text/html"], "{=html}")
    return fenced(output.get("text") or data.get("text/plain", ""), "text")
