"""A notebook's cells as HTML, rendered by nbconvert. Their tags say what each report leaves out."""

import json
import mimetypes
import re
from base64 import b64encode
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from helpers.notebook.answers import box
from helpers.report.outputs import page_record, settle_streams
from helpers.workbook.tutor import WAITING

UNTRIED = re.compile(r"^\s*(\w+ = )?\.\.\.$", re.M)
SHOWN = ["text/html", "text/markdown", "text/latex", "image/svg+xml", "image/png", "image/jpeg"]
LIVE = re.compile(r"<(script|input|iframe|video|audio|canvas)\b", re.I)


@dataclass
class Cell:
    where: str  # as the console names it
    html: BeautifulSoup
    tags: list[str]

    def gap(self, element: Tag, what: str) -> None:
        """Mark the place of something that cannot be shown, and say so."""
        mark = self.html.new_tag("span", attrs={"class": "gap"}, string=f"[Not shown: {what}]")
        element.replace_with(mark)
        warn(f"{self.where}: {what} could not be shown, so its place is marked.")


@cache
def warn(message: str) -> None:
    """Once, though both reports may run into it."""
    print(message, flush=True)


@cache
def exporter() -> HTMLExporter:
    template = Path(__file__).with_name("cells.html.j2").read_text("utf-8")
    prompts = {"exclude_input_prompt": True, "exclude_output_prompt": True}
    html = HTMLExporter(template_name="classic", raw_template=template, **prompts)
    html.exclude_anchor_links, html.log.disabled = True, True
    html.optimistic_validation = True
    return html


def render(path: Path, notebook: NotebookNode, on_paper: bool) -> list[Cell]:
    notebook, record = settle_streams(deepcopy(notebook)), page_record(notebook)
    numbered = list(enumerate(notebook.cells, 1))
    charts = {n for n, cell in numbered for output in cell.get("outputs", []) if is_chart(output)}
    omit = {"lab-only", *record.get("omit", [])}  # and the sections that this data has no use for
    if on_paper:
        steps = [cell for cell in notebook.cells if "step" in cell.metadata.get("tags", [])]
        omit |= {"hint", "workbook"} if all(UNTRIED.search(c.source) for c in steps) else {"hint"}
    kept = [(n, cell) for n, cell in numbered if not is_left_out(cell, omit, on_paper)]
    notebook.cells = [prepared(cell, record, on_paper) for _, cell in kept]
    page, _ = exporter().from_notebook_node(notebook, {"metadata": {"path": str(path.parent)}})
    cells = []
    for (n, source), html in zip(kept, page.split("<!--next cell-->")[1:]):
        tags = source.metadata.get("tags", [])
        cell = Cell(f"{path.name}, cell {n}", BeautifulSoup(html, "html.parser"), tags)
        if not source.source.strip() or "prose" in tags or (on_paper and "plumbing" in tags):
            for code in cell.html.select("details.code"):
                code.decompose()
        for element in cell.html.select("div.gap"):
            cell.gap(element, element.text)
        for picture in cell.html.select("img") if n in charts else []:
            picture["class"] = "chart"  # which a dark page inverts, as it must not a photograph
        embed_pictures(cell, path.parent, source.get("attachments", {}))
        cells.append(cell)
    return cells


def is_chart(output: NotebookNode) -> bool:
    return output.get("data", {}).get("text/plain", "").startswith(("Figure: ", "<Figure"))


def is_left_out(cell: NotebookNode, omit: set[str], on_paper: bool) -> bool:
    """Paper also leaves out the work that a reader has not begun."""
    tags = set(cell.metadata.get("tags", []))
    printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
    untried = tags & {"step", "exercise"} and UNTRIED.search(cell.source)
    waiting = "own" in tags and printed.startswith(WAITING)
    return bool(tags & omit or (on_paper and (untried or waiting)))


def prepared(cell: NotebookNode, record: dict, on_paper: bool) -> NotebookNode:
    if cell.cell_type == "markdown":  # nbconvert would stop at a pasted picture that is gone
        cell.source = cell.source.replace("](attachment:", "](")
    for output in cell.get("outputs", []):
        if "page" in output.get("metadata", {}):  # after a page reload, the saved box may be old
            output.data = NotebookNode(box(record))
        if "data" in output:
            output.data = NotebookNode(best_form(output.data, on_paper))
    return cell


def best_form(data: dict, on_paper: bool) -> dict[str, str]:
    """The one that JupyterLab prefers. For paper, a still one where the output offers it."""
    text = data.get("text/plain", "")
    forms = [kind for kind in SHOWN if kind in data]
    has_still = forms[1:] or (text and not re.match(r"<\S+ (object|at 0x)", text))
    if on_paper and LIVE.search(data.get("text/html", "")) and has_still:
        forms.remove("text/html")
    if forms:
        return {forms[0]: data[forms[0]]}
    if "image/gif" in data:
        return {"text/html": f'<img src="data:image/gif;base64,{data["image/gif"]}">'}
    if "application/json" in data:
        return {"text/plain": json.dumps(data["application/json"], indent=1)}
    if others := sorted(data.keys() - {"text/plain", *SHOWN}):
        what = "a widget" if "widget" in others[0] else f"an output of type {escape(others[0])}"
        return {"text/html": f'<div class="gap">{what}</div>'}
    return {"text/plain": text}


def embed_pictures(cell: Cell, folder: Path, pasted: dict[str, dict[str, str]]) -> None:
    """nbconvert's own `embed_images` misses some, and empties inline tags such as <sup>."""
    for picture in cell.html.select("img"):
        if not re.match(r"data:|https?:|//", source := str(picture.get("src", ""))):
            name = unquote(source).removeprefix("attachment:")
            file, kind = folder / name, mimetypes.guess_type(name)[0] or ""
            if pasted.get(name):
                picture["src"] = "data:{};base64,{}".format(*min(pasted[name].items()))
            elif kind.startswith("image/") and file.is_file():
                picture["src"] = f"data:{kind};base64,{b64encode(file.read_bytes()).decode()}"
            else:
                cell.gap(picture, f"the missing picture {name}")
