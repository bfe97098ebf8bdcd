"""Each exercise, with right answers in other forms, near misses and nonsense."""

import re
from fractions import Fraction

import nbformat
import numpy as np
import pandas as pd
import pytest
from support import ROOT, tagged

from helpers import MedianTreeClassifier, StumpRegressor, prune
from helpers.datasets import demo_virus, load_boston
from helpers.notebook import check
from helpers.workbook.exercises import EXERCISES

X, y = load_boston(ROOT / "helpers/datasets/boston.csv").sets["train"]
train, valid, _ = demo_virus().sample(300).sets.values()
tree, cubic = MedianTreeClassifier().fit(*train), StumpRegressor().fit(X**3, y)
halved = prune(tree, valid[0][::2], valid[1][::2])
honest, flattered = (halved.score(valid[0][k::2], valid[1][k::2]) for k in (1, 0))
GIVEN = {
    "1.3": (X, y),
    "2.1": (0.01,),
    "2.3": (pd.DataFrame({"test": [9, 5.2, 5, 5.4, 8]}, [1, 10, 100, 1000, 10_000]),),
    "4.2": (tree, *train),
    "4.3": (tree, *valid),
    "5.3": (pd.DataFrame({"oob": [0.8, 0.7], "test": [0.75, 0.78]}),),
}


def gains(labels):
    n, u = len(labels), labels - labels.mean()
    return [n * u[:k].sum() ** 2 / (k * (n - k)) for k in range(1, n)]


# For each: right answers, and wrong ones with some words of their hint.
ANSWERS = {
    "1.1": ([Fraction(8, 3), 2.67, np.array([2.7])], [(64 / 3, "gain"), (3, "too high")]),
    "1.2": (
        [gains],
        [(lambda _: gains(np.array([1, 2, 3, 7, 8, 9])), "list|number"), (4, "function")],
    ),
    "1.3": ([list(cubic.predict(X**3))], [(cubic.predict(X), "cube the rows"), ([1, 2], "253")]),
    "2.1": ([459, 459.0], [(458, "still left"), (458.2, "whole"), (100, "too low")]),
    "2.2": ([(5, -1, -1, 5), np.eye(2)], [([1] * 4, "equal"), ([0, 1, 0, 1], "feature 1")]),
    "2.3": ([1000], [(10, "smallest"), (100, "past the best")]),
    "3.1": ([0.2158, 0.22], [(0.311, "bits"), (0.562, "before"), (-0.131, "Weigh")]),
    "3.2": ([(1, 0, 0, 1), list("abba")], [([0, 1, 2, 3], "does gain"), ([0] * 4, "single")]),
    "3.3": ([(9, -1, 9)], [([0, 0, 5], "5 lies above"), ([1, 2], "3 numbers")]),
    "4.1": ([11.0], [(10, "each child"), (12, "too high")]),
    "4.2": ([prune(tree, *train, "optimal")], [(halved, "another tree"), (0.9, "tree itself")]),
    "4.3": ([round(honest, 3)], [(flattered, "rows that pruned"), (100 * honest, "share")]),
    "5.1": ([0.37], [(0.632, "was drawn"), (36.8, "share")]),
    "5.2": ([80, 81], [(16, "limit itself"), (79, "too low")]),
    "5.3": ([0.03], [(0.78, "the rise"), (0, "too low")]),
    "6.1": ([91226], [(91_000, "bias")]),
    "6.2": ([150.4, 150], [(0.00665, "upside down")]),
    "6.3": (
        [lambda e, s: 2.0 ** -int((e - 1) / 20)],
        [(lambda e, s: 0.5 ** (e // 20), "epoch 20")],
    ),
}
NONSENSE = [None, "x", [], {}, [[1], [2, 3]], np.nan, object(), print, lambda *_: 1 / 0, -7.5, 2j]


@pytest.mark.parametrize("number", EXERCISES)
def test_verdicts(number, capsys):
    def said(answer):
        check(answer, number, *GIVEN.get(number, ()))
        return capsys.readouterr().out.splitlines()[-1 if answer is print else 0]

    right, wrong = ANSWERS[number]
    assert {said(answer) for answer in right} == {"Correct."}
    for answer, hint in wrong:
        assert re.match(f"Not yet.*({hint})", said(answer))
    assert all(said(answer).startswith("Not yet. ") for answer in NONSENSE)
    assert said(...).startswith("Replace the dots")


def test_a_teachers_own_test_marks_both_ways_and_survives_nonsense(capsys):
    for answer in (4, 5, "x"):
        check(answer, lambda value: value - 1 == 3)
    assert re.match(r"Correct.\nNot yet.*\nNot yet.*TypeError", capsys.readouterr().out)


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_no_checks_line_gives_its_answer_away(path):
    for cell in tagged(nbformat.read(path, 4), "exercise"):
        assert re.fullmatch(r'(\w+) = \.\.\.\ncheck\(\1, "\d\.\d"(, [A-Za-z_]+)*\)', cell.source)
