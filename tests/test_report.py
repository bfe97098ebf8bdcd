"""The six real notebooks, on the reader's own data and with their exercises solved."""

import re
import sys

import nbformat
import pandas as pd
import pytest
from pypdf import PdfReader
from sklearn import datasets
from support import ROOT, browser_page, free_port, is_listening, run, running, wait_until

TARGET, FEATURES = "cost_$ in *$k* <b>é</b>", ["#bmi_a_ $x", "`s5` [x](y) @z $"]
ITEMS = [f"{letter}{n + 1}" for letter, count in zip("BTFN", (3, 3, 3, 6)) for n in range(count)]


def solve_exercises(path):
    notebook = nbformat.read(path, 4)
    exercises = [cell for cell in notebook.cells if "exercise" in cell.metadata.get("tags", [])]
    solutions = [cell for cell in notebook.cells if "solution" in cell.metadata.get("tags", [])]
    for exercise, solution in zip(exercises, solutions, strict=True):
        code = re.search(r"```python\n(.*?)```", solution.source, re.S)[1]
        exercise.source = code + exercise.source.partition("\n")[2]
        exercise.metadata.tags = []  # so that the report shows the check's verdict
    nbformat.write(notebook, path)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "my $course #1 é"
    run(folder.parent, "init", folder.name)
    for path in folder.glob("notebooks/*.ipynb"):
        solve_exercises(path)

    for name in ("boston", "virus", "alphabets"):
        (folder / "data" / name).mkdir()
    table = datasets.load_diabetes(as_frame=True).frame[["bmi", "s5", "target"]]
    table.set_axis([*FEATURES, TARGET], axis=1).to_csv(folder / "data/boston/dia_betes_.csv")
    datasets.dump_svmlight_file(
        *datasets.load_breast_cancer(return_X_y=True), str(folder / "data/virus/cancer.svm")
    )
    X, y = datasets.load_digits(return_X_y=True)
    digits = pd.DataFrame(X).assign(label=[f"${n}_$" for n in y])
    for name, rows in (("train", digits[::2]), ("test", digits[1::2])):
        rows.to_csv(folder / f"data/alphabets/{name}.csv", header=False, index=False)

    result = run(folder, "report", "--quick", "--target", TARGET)
    assert (result.returncode, result.stderr) == (0, "")
    return folder / "reports"


def test_pdf(reports):
    pages = [page.extract_text() for page in PdfReader(reports / "report.pdf").pages]
    text = " ".join(" ".join(pages).split())
    assert all("QUICK RUN" in page for page in pages)
    assert all(f"{item}. " in pages[0] and f"Answer to {item}." in text for item in ITEMS)
    assert all(name in pages[0] for name in ("dia_betes_.csv", "cancer.svm", "train.csv"))
    assert all(name in text for name in [TARGET, *FEATURES])
    assert text.count("Correct.") == 18 and "Not yet" not in text
    assert not re.search(r"Boston|VirusShare|EMNIST|\bnan\b|\\frac|it/s|Warning:|Settings\(", text)


def test_html_on_a_phone(reports):
    with browser_page(viewport={"width": 375, "height": 700}) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((reports / "index.html").as_uri())
        text = page.inner_text("main")
        assert all(name in text for name in [TARGET, *FEATURES])
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert (
            page.locator("details.code").count() > 50 and not page.locator("details[open]").count()
        )
        assert page.locator("math").count() > 100
        described = "[...document.images].filter(i => i.naturalWidth && i.alt).length"
        assert page.evaluate(described) == page.locator("img").count() > 25
        assert page.evaluate(
            "[...document.links].every(a => document.getElementById(a.hash.slice(1)))"
        )


def test_jupyterlab_runs_a_notebook_and_its_widget(tmp_path, monkeypatch):
    from playwright.sync_api import expect

    run(tmp_path, "init", ".")
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "jupyter"))
    monkeypatch.setenv("BIRTHDAY", "1225")
    port = free_port()
    lab = [
        *(
            sys.executable,
            "-m",
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--expose-app-in-browser",
        ),
        *("--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=test"),
        *("--LabApp.news_url=", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with (
        browser_page(viewport={"width": 1200, "height": 9000}) as page,
        running(*lab, cwd=tmp_path),
    ):
        wait_until(lambda: is_listening(port))
        page.goto(f"http://127.0.0.1:{port}/lab/tree/notebooks/01_boston_stumps.ipynb?token=test")
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        page.wait_for_function(f"{kernel}?.status == 'idle'", timeout=60_000)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        # R's answer for this birthday, both in the box at the top and under the question.
        expect(page.get_by_text("The test MSE is 49.80")).to_have_count(2, timeout=60_000)
        picture = page.locator("img.widget-image")
        before = picture.get_attribute("src")
        page.locator(".noUi-base").click()
        expect(picture).not_to_have_attribute("src", before)
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_stored_notebooks_are_small_and_executed(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in cells)
    assert not [out for cell in cells for out in cell.outputs if out.get("name") == "stderr"]
    assert path.stat().st_size < 2_000_000
