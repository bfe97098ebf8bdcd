"""The cells that readers add, in both reports. Each input's first cell says what is expected."""

import re
import shutil
from base64 import b64encode

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pypdf import PdfReader
from support import INPUTS, browser_page, run

from helpers import StumpRegressor, plots
from helpers.datasets import Dataset
from helpers.markdown import plain
from helpers.report.export import export

ADDED = sorted(INPUTS.glob("notebooks/*.ipynb"))
HOSTILE = r"""1. # *a* _b_ `c` [d](e) <i>f</i> <script>g()</script> $h$ $$i$$ """
HOSTILE += r"""\(j\) \begin{k}l\end{k} &amp; @m #n[o] // p"""


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "week [3] a:b"
    (folder / "notebooks").mkdir(parents=True)
    shutil.copy(INPUTS / "notebooks" / "sketch.png", folder / "notebooks")
    cells = [cell for path in ADDED for cell in nbformat.read(path, 4).cells]
    nbformat.write(new_notebook(cells=cells), folder / "notebooks" / "07_mine.ipynb")
    result = run(folder, "report")
    assert (result.returncode, result.stderr) == (0, "") and "could not" not in result.stdout
    return folder / "reports"


WORDS = [
    "{depth=3}",
    "Centred title text",
    "Boxed note text",
    "Raw note text",
    "html-result",
    "5059",
]
LINES = ["Best 0.84", "epoch 2 loss 0.33", "step 2 loss 0.33", "1059", "22.532806", "Ridge()"]


def test_pdf(reports):
    text = pdf_text(reports / "report.pdf")
    assert [words for words in WORDS + LINES if words not in text] == []
    assert not re.search(r"\\(begin|sum|vw|rm|nabla)|Not shown|epoch 1 loss", text)
    assert text.count(r"\frac") == 1, "only in the code that asks for the formula"
    pages = PdfReader(reports / "report.pdf").pages
    assert sum(len(page.images) for page in pages) >= 2  # the red box and the blue one
    assert text.count("Best 0.84") == 2, "once as expected, and once as printed"


def test_html(reports):
    with browser_page(viewport={"width": 360, "height": 700}) as page:
        page.goto((reports / "index.html").as_uri())
        text = page.inner_text("main")
        assert [words for words in WORDS + LINES[:-1] if words not in text] == []
        assert not re.search(r"\\(begin|sum|vw|frac)|Not shown|epoch 1 loss|\x1b", text)
        assert page.locator("math").count() == 9
        assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == 5
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        anchor = page.get_by_role("link", name="my results", exact=True).get_attribute("href")
        assert page.inner_text(anchor) == "My results"


def exported(folder, *cells):
    export({folder / "08_x.ipynb": new_notebook(cells=list(cells))}, folder, "Title", "", [])
    return pdf_text(folder / "report.pdf"), (folder / "index.html").read_text("utf-8")


def showing(data):
    return new_code_cell("x", outputs=[new_output("display_data", data)])


def test_what_cannot_be_shown_leaves_a_named_gap_and_costs_nothing_else(tmp_path, capsys):
    cells = [
        new_markdown_cell(r"Before $\nosuch{x$ and $y^2$, [a dead link](#nowhere) after."),
        new_markdown_cell("![](gone.png) ![](attachment:lost.png)"),
        new_markdown_cell("![](http://127.0.0.1:9/far.png)"),
        showing({"image/png": "bm90IGEgcGljdHVyZQ=="}),
        showing({"image/svg+xml": "<svg"}),
        showing({"text/html": '<video src="a.mp4"></video>'}),
        showing(
            {"application/vnd.jupyter.widget-view+json": {"model_id": "a"}, "text/plain": "W()"}
        ),
    ]
    text, _ = exported(tmp_path, *cells)
    assert re.search("Before.*Not shown.*a dead link after", text) and text.count("Not shown") == 8
    assert set(re.findall(r"08_x.ipynb, cell (\d)", capsys.readouterr().out)) == set("1234567")


def test_a_users_text_stays_text(tmp_path):
    text, html = exported(tmp_path, showing({"text/markdown": plain(HOSTILE)}))
    assert HOSTILE.replace(" ", "") in text.replace(" ", "")
    assert "<script>g" not in html and "<math" not in html


def test_a_script_that_no_font_has_is_spelt_in_latin_letters(tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.fonts.family_of", lambda character: character.isascii())
    text, html = exported(tmp_path, new_markdown_cell("価格"))
    assert "SiGe" in text and "価格" in html


@pytest.mark.filterwarnings("error:Glyph")
def test_names_in_any_script_leave_no_empty_box_on_an_axis():
    y = np.array(["価格", "острів", "वज़न"])
    data = Dataset("", "", y, y, y, y)
    figures = plots.confusion("", data, {"": y}), plots.intervals("", dict.fromkeys(y, (0.5, 0.1)))
    for figure in figures:
        figure.png()
        assert "острів" in [label.get_text() for label in figure.axes[0].get_yticklabels()]


def test_inline_html_keeps_what_it_encloses(tmp_path):
    png = b64encode((INPUTS / "notebooks" / "sketch.png").read_bytes()).decode()
    cell = new_markdown_cell('x<sup>2</sup> is <b>bold</b> <img src="attachment:my a.png">')
    cell.attachments = {"my a.png": {"image/png": png}}
    text, html = exported(tmp_path, cell)
    assert "x<sup>2</sup> is <b>bold</b>" in html and png in html and "Not shown" not in text


def test_code_is_coloured_on_the_page_and_stays_text_in_both_reports(tmp_path):
    code = "\nif 1 < 2: tag = '<b>&amp;</b> $x$'"
    export({tmp_path / "07.ipynb": new_notebook(cells=[new_code_cell(code)])}, tmp_path, "", "", [])
    page = BeautifulSoup((tmp_path / "index.html").read_text("utf-8"), "html.parser")
    block = page.select_one("details.code pre")
    assert (block.text.strip(), block.select_one("span.k").text) == (code.strip(), "if")
    assert code.strip() in pdf_text(tmp_path / "report.pdf")


def test_a_figures_title_gives_a_large_threshold_as_the_answer_does():
    X, y = np.c_[[85_681_843.0, 85_681_844.0]], np.array([0.0, 1.0])
    data = Dataset("", "", X, y, X, y, feature_names=["size"])
    assert plots.best_stumps(data, StumpRegressor().fit(X, y)).alt.endswith("size = 85,681,843.5")
