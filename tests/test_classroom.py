"""Handing the notebooks out, and marking what comes back."""

import inspect
import re

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell
from support import ROOT, run, solve, tagged

from helpers.workbook.steps import STEPS


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert run(folder, "init", ".", "--student", "--demo", "--quick").returncode == 0
    return folder


def both_editions(course, number):
    return (nbformat.read(next(at.glob(f"notebooks/0{number}_*")), 4) for at in (course, ROOT))


def test_the_students_edition_has_every_step_and_gives_nothing_away(course):
    steps = {}
    for number in range(1, 7):
        hers, ours = both_editions(course, number)
        text = "\n".join(cell.source for cell in hers.cells)
        assert not re.search(r"Solution|show_code\(|\*\*\{", text)
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in hers.cells)
        assert len(tagged(hers, "exercise")) == 3 and "<summary>Hint" in text
        questions = re.compile(r"^## [A-Z]\d\..*", re.M).findall
        assert questions(text) == questions("\n".join(cell.source for cell in ours.cells))
        steps |= dict(
            re.match(r'def (\w+)\((.*)\):\n    """', c.source).groups()
            for c in tagged(hers, "step")
        )
    assert steps == {
        k: ", ".join(inspect.signature(s.function).parameters) for k, s in STEPS.items()
    }


def test_solved_notebooks_are_all_right(course, tmp_path):
    for number in range(1, 7):
        nbformat.write(solve(*both_editions(course, number)), tmp_path / f"work {number}.ipynb")
    result = run(course, "check", tmp_path)
    assert result.returncode == 0, result.stdout
    assert result.stdout.count(": right.") == len(STEPS) + 18


def test_one_bad_notebook_stops_no_other(course, tmp_path):
    hers, ours = both_editions(course, 1)
    nbformat.write(hers, tmp_path / "a.ipynb")
    solve(hers, ours)
    tagged(hers, "exercise")[0].source = "best_rss = 5\nprint('Correct.')"
    hers.cells.remove(tagged(hers, "step")[1])
    hers.cells[1:1] = map(new_code_cell, ["import os; os._exit(1)", "while True: pass", "input()"])
    nbformat.write(hers, tmp_path / "b.ipynb")
    (tmp_path / "c.ipynb").write_text("not a notebook")

    result = run(course, "check", tmp_path, "--csv", "marks.csv", "--timeout", "10")
    assert (result.returncode, result.stderr) == (1, "")
    assert pd.read_csv(course / "marks.csv").groupby("file").result.agg(list).tolist() == [
        ["not tried"] * 5,
        ["right", "not run", "wrong", "right", "right"],
        ["not run"],
    ]
