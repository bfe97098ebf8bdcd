"""The command line, on small notebooks of its own."""

import re
import shutil
import signal
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from pypdf import PdfReader
from support import COMMAND, ROOT, free_port, is_gone, run, running, wait_until


def project(folder, *cells):
    for name in ("notebooks", "reports"):
        (folder / name).mkdir()
    for name in ("index.html", "report.pdf"):
        (folder / "reports" / name).write_text("the last report")
    path = folder / "notebooks" / "01_small.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(cell) for cell in cells]), path)
    return path


def last_report_is_whole(folder):
    return [path.read_bytes() for path in (folder / "reports").iterdir()] == [
        b"the last report"
    ] * 2


@pytest.mark.parametrize("code", ["1 / x", "class A:\n    _repr_png_ = lambda self: 1 / x\nA()"])
def test_a_failing_cell_is_named(tmp_path, code):
    project(tmp_path, "x = 0", code)
    result = run(tmp_path, "report")
    assert result.returncode == 1
    assert result.stderr == "Error: 01_small.ipynb, cell 2: ZeroDivisionError: division by zero\n"
    assert last_report_is_whole(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--birthday", "0230"], "MMDD"),
        (["--birthdy", "0704"], "--birthday"),
        (["--data", "nowhere"], "no such folder"),
        (["09"], "no notebook 09. Choose from 01, 02"),
        (["--table", "t.csv"], "TABLE needs TARGET"),
        ([], "dataset.zip is damaged"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, arguments, message):
    (tmp_path / "data" / "virus").mkdir(parents=True)
    (tmp_path / "data" / "virus" / "dataset.zip").write_text("<html>")
    result = run(tmp_path, "report", *arguments)
    assert result.returncode and message in result.stderr and "Traceback" not in result.stderr


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_refuses_a_misspelt_setting_and_passes_text_as_typed(tmp_path):
    def make(*arguments):
        return subprocess.run(["make", "-s", *arguments], cwd=ROOT, capture_output=True, text=True)

    assert "Unknown setting BIRTDAY" in make("help", "BIRTDAY=0704").stderr
    (tmp_path / "echo.mk").write_text("echo:\n\t@printenv STUMPS_TO_NETS_TARGET\n")
    text = "a $(b) $c #'é' <d>"
    assert (
        make("-f", "Makefile", "-f", tmp_path / "echo.mk", "echo", f"TARGET={text}").stdout
        == f"{text}\n"
    )


SLOW_SWEEP = """
import time
from pathlib import Path
from helpers.sweeps import Sweep

def chunk(_, number):
    with open("../log", "a") as log:
        log.write(f"{number} ")
    while number and not Path("../go").exists():
        time.sleep(0.1)
    return number

print(sum(Sweep(Path("../.cache"), n_jobs=2)(chunk, None, [(n,) for n in range(4)])))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_interrupted_report_leaves_nothing_running_and_resumes(tmp_path, stop):
    notebook = project(tmp_path, SLOW_SWEEP)
    saved = notebook.read_bytes()
    with running(*COMMAND, "report", cwd=tmp_path, stderr=subprocess.PIPE) as report:
        wait_until(lambda: any(tmp_path.rglob("*.result")))
        family = report.children(recursive=True)
        report.send_signal(signal.Signals[stop])
        wait_until(lambda: all(map(is_gone, [report, *family])), 30)
        assert len(family) >= 3 and report.wait() != 0
        assert stop == "SIGKILL" or b"Traceback" not in report.stderr.read()
    assert last_report_is_whole(tmp_path)

    (tmp_path / "go").touch()
    assert run(tmp_path, "report").returncode == 0
    assert (tmp_path / "log").read_text().split().count("0") == 1
    assert "<pre>6" in (tmp_path / "reports" / "index.html").read_text("utf-8")
    assert notebook.read_bytes() == saved


def test_refreshing_keeps_the_sources_and_any_edit_made_meanwhile(tmp_path):
    path = project(tmp_path, "6 * 7  # my note")
    assert run(tmp_path, "notebooks").returncode == 0
    (cell,) = nbformat.read(path, 4).cells
    assert (cell.source, cell.outputs[0].data["text/plain"]) == ("6 * 7  # my note", "42")

    edit = "from pathlib import Path; Path('01_small.ipynb').write_text('edited')"
    nbformat.write(new_notebook(cells=[new_code_cell(edit)]), path)
    assert "was edited while it ran" in run(tmp_path, "notebooks").stderr
    assert path.read_text() == "edited"


def test_init_and_clean_keep_the_users_files(tmp_path):
    assert run(tmp_path, "init", "my course").returncode == 0
    folder = tmp_path / "my course"
    assert len(list(folder.glob("notebooks/*.ipynb"))) == 6
    mine = ["notebooks/01_boston_stumps.ipynb", "data/a.csv", "reports/notes.txt", ".cache/other"]
    ours = ["reports/index.html", ".cache/stumps-to-nets/entry"]
    for name in mine + ours:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
    run(folder, "init", "."), run(folder, "clean")
    assert all((folder / name).read_text() == "mine" for name in mine)
    assert not any((folder / name).exists() for name in ours)


def test_only_the_wanted_notebooks_run_and_only_their_data_is_read(tmp_path):
    run(tmp_path, "init", ".", "--birthday", "1225", "--author", "A. *Reader* $x$")
    (tmp_path / "data" / "virus").mkdir()
    (tmp_path / "data" / "virus" / "dataset.zip").write_text("damaged")
    result = run(tmp_path / "data" / "virus", "report", "1", "--title", "#1 <b>& co")
    assert result.returncode == 0 and len(result.stdout.splitlines()) == 3
    first, *rest = (
        page.extract_text() for page in PdfReader(tmp_path / "reports/report.pdf").pages
    )
    for text in ("#1 <b>& co", "A. *Reader* $x$", "CS5100J task 1", "49.80", "birthday 1225"):
        assert text in " ".join(first.split())
    assert not re.search(r"B2\.|VirusShare|2\. Boosting", first + "".join(rest))


def test_a_stored_report_runs_nothing(tmp_path):
    path = project(tmp_path, "print('as saved')")
    run(tmp_path, "notebooks")
    path.write_text(path.read_text().replace("print('as saved')", "1 / 0"))
    assert run(tmp_path, "report", "--stored").returncode == 0
    page = (tmp_path / "reports" / "index.html").read_text("utf-8")
    assert "as saved" in page and "Nothing was run" in page


def test_a_failed_download_never_replaces_stored_outputs(tmp_path):
    path = project(
        tmp_path,
        f"from helpers import datasets, download\ndownload.PAUSE_SECONDS = 0\n"
        f"datasets.alphabets.URL = 'http://127.0.0.1:{free_port()}/gzip.zip'",
        # The name is in a variable, so the command does not start the real download beside it.
        "from helpers.notebook import Page, Settings\nname = 'alphabets'\nPage(name, Settings())",
    )
    saved, result = path.read_bytes(), run(tmp_path, "notebooks")
    assert (
        result.returncode == 1 and "keeps its stored outputs. Could not download" in result.stderr
    )
    assert path.read_bytes() == saved


def test_a_kernel_has_done_the_slow_imports_and_nothing_else(tmp_path):
    names = "import sys; print('sklearn' in sys.modules, 'helpers' in dir(), len(In))"
    style = "import matplotlib; print(matplotlib.rcParams['axes.spines.top'])"
    path = project(tmp_path, names, style)
    assert run(tmp_path, "notebooks").returncode == 0
    printed = [cell.outputs[0].text for cell in nbformat.read(path, 4).cells]
    assert printed == ["True False 2\n", "True\n"]
