"""The six real notebooks, on the reader's own data and with their exercises solved."""

import re
from io import BytesIO

import nbformat
import pandas as pd
import pytest
from pypdf import PdfReader
from sklearn import datasets
from support import ROOT, browser_page, run, solve

TARGET, FEATURES = "cost_$ in *$k* <b>é</b>", ["#bmi_a_ $x", "`s5` [x](y) @z $"]
ITEMS = [f"{letter}{n + 1}" for letter, count in zip("BTFN", (3, 3, 3, 6)) for n in range(count)]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "my $course #1 é"
    run(folder.parent, "init", folder.name)
    for path in folder.glob("notebooks/*.ipynb"):
        nbformat.write(solve(nbformat.read(path, 4)), path)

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
    assert (
        text.count("Correct.") == 18 + 17
        and text.count("The same answer.") == 6
        and "Not yet" not in text
    )
    assert not re.search(r"Boston|VirusShare|EMNIST|\bnan\b|\\frac|it/s|Warning:|Settings\(", text)


def test_a_table_of_classes_in_one_command(tmp_path):
    frame = datasets.load_wine(as_frame=True).frame[["alcohol", "hue", "target"]]
    frame["colour of <b>cork</b>"] = frame.target.map({0: "red", 1: "white", 2: "white"})
    frame.assign(target=frame.target == 0).to_csv(tmp_path / "wine.csv", sep=";", decimal=",")
    result = run(tmp_path, "report", "--table", "wine.csv", "--target", "target", "--quick")
    assert (result.returncode, result.stderr) == (0, "")
    pages = PdfReader(tmp_path / "reports" / "report.pdf").pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert "target is taken as 2 classes, so this runs 03, 04, 05 and 06" in text
    assert "colour of <b>cork</b> is red?" in text and "Its balanced accuracy is" in text
    assert not re.search(
        r"B1\.|T2\.|VirusShare|Aiming for|next year|\bnan\b|\b1 (nodes|cuts)", text
    )


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    result = run(folder, "report", "--stored")
    assert result.returncode == 0 and "could not" not in result.stdout
    assert (folder / "reports" / "index.html").stat().st_size < 8e6
    return (folder / "reports" / "index.html").as_uri()


def test_html_keeps_the_users_names_as_text(reports):
    with browser_page() as page:
        page.goto((reports / "index.html").as_uri())
        assert all(name in page.inner_text("main") for name in [TARGET, *FEATURES])


def test_html_on_a_phone(stored):
    with browser_page(viewport={"width": 360, "height": 700}) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(stored)
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        assert page.locator("details.code").count() > 50 and page.locator("math").count() > 100
        assert not page.locator("details[open]").count()
        described = "[...document.images].filter(i => i.naturalWidth && i.alt).length"
        assert page.evaluate(described) == page.locator("img").count() > 25
        assert page.evaluate("[...document.links].every(a => document.querySelector(a.hash))")

        page.evaluate("document.querySelectorAll('main details').forEach(d => d.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        cut_off = """[...document.querySelectorAll('math, table, img, pre')].filter(e =>
            e.getBoundingClientRect().right > 360 && !e.closest('.scroll[tabindex]')).length"""
        assert page.evaluate(cut_off) == 0
        page.locator("#N4").scroll_into_view_if_needed()
        page.get_by_role("link", name="Answers", exact=True).click()
        page.wait_for_function("document.querySelector('#answers').getBoundingClientRect().top > 0")


def test_every_slider_works_by_keyboard_with_no_kernel(stored):
    with browser_page() as page:
        page.goto(stored)
        sliders = page.locator(".slider").all()
        assert len(sliders) == 6
        for slider in sliders:
            frames = set()
            for key in ("Home", "ArrowRight", "End"):
                slider.locator("input").press(key)
                picture = slider.locator("img")
                frames.add((picture.get_attribute("src"), picture.get_attribute("alt")))
            assert len({src for src, _ in frames}) == len({alt for _, alt in frames}) == 3
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"


def test_the_dark_theme_reaches_the_figures_and_print_shows_everything(stored):
    with browser_page(color_scheme="dark") as page:
        page.goto(stored)
        inverted = "[...document.images].map(i => getComputedStyle(i).filter.includes('invert'))"
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 20, 20)"
        assert all(page.evaluate(inverted))
        text = " ".join(p.extract_text() for p in PdfReader(BytesIO(page.pdf())).pages)
        assert "def with_shifts" in text and "return 0.5 ** ((epoch - 1) // 20)" in text
        page.emulate_media(media="print")
        assert not any(page.evaluate(inverted))


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_stored_notebooks_are_small_and_executed(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in cells)
    assert not [out for cell in cells for out in cell.outputs if out.get("name") == "stderr"]
    assert path.stat().st_size < 2_000_000
