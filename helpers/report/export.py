"""Executed notebooks as index.html and report.pdf. No TeX, browser or network."""

import tempfile
from pathlib import Path

from helpers.report.cells import render
from helpers.report.front import Notebooks, banner, first_page
from helpers.report.links import Parts
from helpers.report.paper import write_pdf
from helpers.report.web import web_page

FILES = ("index.html", "report.pdf")


def export(notebooks: Notebooks, reports: Path, title: str, author: str, notes: list[str]) -> None:
    """Both files are built aside and then moved, so a failure leaves the last report whole."""

    def parts(on_paper: bool) -> Parts:
        front = render(reports / "The first page", first_page(notebooks, notes), on_paper)
        return {"": front} | {p.name: render(p, nb, on_paper) for p, nb in notebooks.items()}

    texts = {"title": title, "author": author, "banner": banner(notebooks)}
    reports.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".building-", dir=reports) as scratch:
        Path(scratch, "index.html").write_text(web_page(parts(False), **texts), "utf-8")
        write_pdf(parts(True), Path(scratch), **texts)
        for name in FILES:
            Path(scratch, name).replace(reports / name)
