"""The command line, on small notebooks of its own."""

import signal
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from support import COMMAND, ROOT, is_gone, run, running, wait_until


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


def test_a_failing_cell_is_named(tmp_path):
    project(tmp_path, "x = 0", "1 / x")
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
        ([], "dataset.zip is damaged"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, arguments, message):
    (tmp_path / "data" / "virus").mkdir(parents=True)
    (tmp_path / "data" / "virus" / "dataset.zip").write_text("<html>")
    result = run(tmp_path, "report", *arguments)
    assert result.returncode and message in result.stderr and "Traceback" not in result.stderr


def test_make_refuses_a_misspelt_setting_and_passes_text_as_typed(tmp_path):
    def make(*arguments):
        return subprocess.run(["make", "-s", *arguments], cwd=ROOT, capture_output=True, text=True)

    assert "Unknown setting BIRTDAY" in make("help", "BIRTDAY=0704").stderr
    (tmp_path / "echo.mk").write_text("echo:\n\t@printenv TARGET\n")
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

# A kernel numbers its cells' files anew, and the cache would take that for an edit.
chunk.__code__ = chunk.__code__.replace(co_filename="cell")
print(sum(Sweep(Path("../.cache"), n_jobs=2)(chunk, None, [(n,) for n in range(4)])))
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_report_leaves_nothing_running_and_resumes(tmp_path, stop):
    notebook = project(tmp_path, SLOW_SWEEP)
    saved = notebook.read_bytes()
    with running(*COMMAND, "report", cwd=tmp_path, stderr=subprocess.PIPE) as report:
        wait_until(lambda: any(tmp_path.rglob("output.pkl")))
        family = report.children(recursive=True)
        report.send_signal(stop)
        wait_until(lambda: all(map(is_gone, [report, *family])), 30)
        assert len(family) >= 3 and report.wait() != 0
        assert stop == signal.SIGKILL or b"Traceback" not in report.stderr.read()
    assert last_report_is_whole(tmp_path)

    (tmp_path / "go").touch()
    assert run(tmp_path, "report").returncode == 0
    assert (tmp_path / "log").read_text().split().count("0") == 1
    assert "<code>6</code>" in (tmp_path / "reports" / "index.html").read_text("utf-8")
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
