"""The report as one HTML page that needs no network."""

import re
from pathlib import Path

import jinja2
from bs4.element import PreformattedString
from nbconvert.filters import Highlight2HTML
from pygments.formatters import HtmlFormatter

from helpers.report import links, maths
from helpers.report.cells import Cell


def web_page(parts: links.Parts, **texts: str) -> str:
    headings = links.connect(parts)
    contents = [(h.name, h["id"], h.text) for h in headings if h.name in ("h1", "h2")]
    cells = [cell for part in parts.values() for cell in part]
    maths.typeset(cells, "html")
    for cell in cells:
        align_numbers(cell)
        let_scroll(cell)
        colour_code(cell)
    front, *body = ("\n".join(str(cell.html) for cell in part) for part in parts.values())
    styles = [
        HtmlFormatter(style=s).get_style_defs(".highlight") for s in ("default", "github-dark")
    ]
    template = Path(__file__).with_name("template.html").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True)
    return page.render(front=front, body=body, contents=contents, code_styles=styles, **texts)


def align_numbers(cell: Cell) -> None:
    """In a computed table, figures stand on the right and words on the left."""
    for table in cell.html.select("table.dataframe"):
        rows = [row.select("th, td") for row in table.select("tr")]
        for head, *column in zip(*(row[::-1] for row in rows)):
            is_numeric = all(re.match(r"[-+−]?\d|(nan)?$", entry.text, re.I) for entry in column)
            for entry in (head, *column):
                entry["style"] = f"text-align: {'right' if is_numeric else 'left'}"


def colour_code(cell: Cell) -> None:
    """Last of all, and as ready HTML: parsing a tag for every word would double the export."""
    highlight = Highlight2HTML(extra_formatter_options={"nowrap": True})
    for block in cell.html.select("details.code pre"):
        block.string = PreformattedString(highlight(block.text, "ipython3"))


def let_scroll(cell: Cell) -> None:
    """What is too wide for a phone scrolls by itself, and the keyboard can reach it."""
    kinds = {"table": "Table", "pre": "Code or output", "span.display": "Equation"}
    kinds[".output_subarea img"] = "Figure"
    for selector, label in kinds.items():
        for element in cell.html.select(selector):
            traits = {"class": "scroll", "tabindex": "0", "role": "group", "aria-label": label}
            element.wrap(cell.html.new_tag("span" if label == "Equation" else "div", attrs=traits))
