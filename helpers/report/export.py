"""Markdown to HTML with pandoc, and to PDF with pandoc and Typst. No TeX, browser or network."""

import tempfile
from pathlib import Path

import pypandoc
import typst
from nbformat import NotebookNode

from helpers.errors import InputError
from helpers.report.compose import all_warnings, compose

HERE = Path(__file__).parent
DIALECT = (
    "commonmark+pipe_tables+tex_math_dollars+raw_attribute+fenced_divs+attributes+smart"
    "+gfm_auto_identifiers"
)
FILES = ("index.html", "report.pdf")


def export(notebooks: list[NotebookNode], reports: Path) -> None:
    """Both files are built aside and then moved, so a failure leaves the last report whole."""
    reports.mkdir(exist_ok=True)
    banner = " · ".join(dict.fromkeys(w.partition(":")[0] for w in all_warnings(notebooks)))
    with tempfile.TemporaryDirectory(prefix=".building-", dir=reports) as scratch:
        work = Path(scratch)

        def convert(to: str, output: str, *options: str) -> None:
            shared = [
                f"--lua-filter={HERE / 'filter.lua'}",
                f"--template={HERE / f'template.{to}'}",
            ]
            (work / "report.md").write_text(compose(notebooks, work, to == "typst"), "utf-8")
            arguments = [*shared, f"--metadata=banner:{banner}", "--wrap=none", *options]
            pypandoc.convert_file(
                work / "report.md",
                to,
                DIALECT,
                arguments,
                outputfile=work / output,
                verify_format=False,
            )

        convert(
            "html",
            "index.html",
            "--toc",
            "--toc-depth=2",
            "--mathml",
            "--embed-resources",
            f"--resource-path={work}",
        )
        convert("typst", "report.typ")
        try:
            typst.compile(work / "report.typ", output=work / "report.pdf")
        except typst.TypstError as error:
            raise InputError(f"The PDF could not be typeset: {error}. Check your edits.") from None
        for name in FILES:
            (work / name).replace(reports / name)
