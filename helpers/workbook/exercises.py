"""The exercises' checks. Each raises `Wrong` with a hint that stops short of the answer."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from helpers import MedianTreeClassifier, StumpRegressor, prune
from helpers.markdown import sig
from helpers.textbook.stumps import split_rss
from helpers.workbook.verdict import Wrong, attempt


def check(answer: Any, exercise: str | Callable[[Any], Any], *given: Any) -> None:
    """Mark an answer, by an exercise's number or by a test of your own. `...` is not tried yet."""
    if answer is ...:
        return print("Replace the dots with your answer, then run the cell again.")
    try:
        if not callable(exercise):
            EXERCISES[exercise](answer, *given)
        elif not attempt(lambda: bool(exercise(answer))):
            raise Wrong("Try again.")
    except Wrong as wrong:
        return print(f"Not yet. {wrong}")
    return print("Correct.")


def need(condition: Any, hint: str) -> None:
    if not condition:
        raise Wrong(hint)


def numbers(answer: Any, n: int) -> np.ndarray:
    wanted = "Give one number" if n == 1 else f"Give a list of {n:,} numbers"
    try:
        values = np.asarray(answer)
        is_real = values.dtype.kind not in "SUc" and answer is not None
        need(is_real, f"{wanted}, not {answer!r:.40}.")
        values = values.astype(float).ravel()
    except (TypeError, ValueError):
        raise Wrong(f"{wanted}, not this {type(answer).__name__}.") from None
    need(len(values) == n, f"{wanted}, not {len(values):,}.")
    need(np.isfinite(values).all(), f"{wanted}, with no NaN or infinity.")
    return values


def near(answer: Any, right: float, within: float, hint: str, *misses: tuple[float, str]) -> None:
    (value,) = numbers(answer, 1)
    if abs(value - right) > within:
        known = [advice for miss, advice in misses if abs(value - miss) <= within]
        side = "high" if value > right else "low"
        raise Wrong(known[0] if known else f"{value:g} is too {side}. {hint}")


def results(function: Any, n: int, *arguments: Any) -> np.ndarray:
    need(callable(function), f"Give a function, written with def, not {function!r:.40}.")
    result = attempt(function, *arguments)
    try:
        return numbers(result, n)
    except Wrong as wrong:
        raise Wrong(f"Look at what your function returns. {wrong}") from None


def best_rss(answer: Any) -> None:
    misses = (64 / 3, "That is the gain. Take it off TSS."), (8, "Another split does better.")
    near(answer, 8 / 3, 0.04, "Centre the labels, and score all three splits.", *misses)


def all_gains(function: Any) -> None:
    for labels in ([0, 2], [1, 2, 3, 7, 8, 9], [5, -1, 0.5, 4, 4]):
        y, places = np.array(labels, float), np.arange(len(labels))
        right = [len(y) * y.var() - split_rss(y, places < k) for k in places[1:]]
        got = results(function, len(right), y.copy())
        told = f"For {labels} it gives {got.round(3).tolist()}, not {np.round(right, 3).tolist()}."
        need(np.allclose(got, right), f"{told} Is S a running total of the centred labels?")


def from_cubes(answer: Any, X: np.ndarray, y: np.ndarray) -> None:
    right = StumpRegressor().fit(X, y).predict(X)
    hint = "Fit to X**3, and remember to cube the rows that you predict for as well."
    need(np.allclose(numbers(answer, len(y)), right, atol=0), hint)


def rounds_needed(answer: Any, rate: float) -> None:
    exact = math.log(0.01) / math.log(abs(1 - rate)) if rate != 1 else 0
    right, whole = math.floor(exact + 1e-9) + 1, "Give a whole number of rounds."
    need(numbers(answer, 1)[0] % 1 == 0, whole)
    hint = "After B rounds, a share (1 − η)^B is left."
    near(answer, right, 0, hint, (right - 1, "After that round, 1% or more is still left."))


def unlearnable(answer: Any) -> None:
    y = numbers(answer, 4).reshape(2, 2)
    need(np.ptp(y), "The labels must not all be equal.")
    for j in (0, 1):
        left, right = y.mean(axis=1 - j)
        told = f"A split on feature {j} finds the means {sig(left)} and {sig(right)}, so it gains."
        need(abs(left - right) < 1e-9 * np.ptp(y), told)


def latest_round(answer: Any, curve: pd.DataFrame) -> None:
    close = curve.index[curve.test <= 1.1 * curve.test.min()]
    misses = (
        (close.min(), "That is the smallest such B."),
        (curve.test.idxmin(), "Look past the best B."),
    )
    near(answer, close.max(), 0, "Keep the rows within 1.1 times the lowest, and read B.", *misses)


def information(answer: Any) -> None:
    before, mixed = -0.75 * math.log(0.75) - 0.25 * math.log(0.25), math.log(2)
    right = before - mixed / 2
    misses = [
        (right / mixed, "That is in bits. Use the natural logarithm."),
        (before, "That is the entropy before the split. Take off what is left."),
        (mixed / 2, "That is the entropy that is left. How much was removed?"),
        (before - mixed, "Weigh each side by its share of the rows."),
    ]
    near(answer, right, 0.006, "Take the sides' weighted entropy off that of all four.", *misses)


def no_first_gain(answer: Any) -> None:
    is_list = isinstance(answer, list | tuple | np.ndarray | pd.Series) and len(answer) == 4
    need(is_list and all(map(np.isscalar, answer)), "Give a list of 4 labels, one for each corner.")
    y = pd.factorize(np.array(list(answer)))[0].reshape(2, 2)
    need(y.any(), "With a single class there is nothing to learn.")
    for j, (left, right) in enumerate((y, y.T)):
        told = f"The question about feature {j} does gain: its sides hold different mixes."
        need(sorted(left) == sorted(right), told)


def unsplittable(answer: Any) -> None:
    _, median, largest = values = np.sort(numbers(answer, 3))
    need(np.ptp(values), "The values must not all be equal.")
    need(median == largest, f"The median is {median:g}, and {largest:g} lies above it.")


def rows_right(answer: Any) -> None:
    misses = (10, "Let each child do its own best first."), (9, "The first child can do better.")
    near(answer, 11, 0, "Work out best(v) from the leaves upwards.", *misses)


def self_pruned(answer: Any, tree: MedianTreeClassifier, X: Any, y: np.ndarray) -> None:
    need(hasattr(answer, "nodes_"), "Give the pruned tree itself, as `prune` returns it.")
    right = prune(tree, X, y, "optimal").nodes_.threshold
    hint = "That is another tree. Prune `tree` on X and y, by the optimal method."
    need(np.array_equal(answer.nodes_.threshold, right), hint)


def honest_score(answer: Any, tree: MedianTreeClassifier, X: Any, y: np.ndarray) -> None:
    halved = prune(tree, X[::2], y[::2])
    right, own = halved.score(X[1::2], y[1::2]), halved.score(X[::2], y[::2])
    misses = (own, "That is its score on the rows that pruned it."), (100 * right, AS_SHARE)
    near(answer, right, 0.0005, "Prune on rows 0, 2, 4, ..., and score on the others.", *misses)


def share_out(answer: Any) -> None:
    need(numbers(answer, 1)[0] <= 1, AS_SHARE)
    miss = 1 - math.exp(-1), "That is the share that was drawn."
    near(answer, math.exp(-1), 0.01, "Draw with replacement, and count the rows missed.", miss)


def trees_needed(answer: Any) -> None:
    miss = 16, "That is within 0.05 of the limit. Take 5% of the limit itself."
    near(answer, 80.5, 0.5, "The limit is ρσ². When is the other term 5% of it?", miss)


def flattery(answer: Any, grid: pd.DataFrame) -> None:
    right = grid.test.max() - grid.test[grid.oob.idxmax()]
    misses = (
        (grid.test.max(), "That is the best test score. Give the rise."),
        (100 * right, AS_SHARE),
    )
    near(answer, right, 5e-5, "Set the best test score against the out-of-bag winner's.", *misses)


def parameter_count(answer: Any) -> None:
    near(answer, 91_226, 0, "Count layer by layer.", (91_000, "Each unit has a bias as well."))


def gradient_ratio(answer: Any) -> None:
    slope = expit(-5) * expit(5)
    hint = "Divide one formula for Δ by the other, with O = σ(−5)."
    near(answer, 1 / slope, 1, hint, (slope, "Is the ratio upside down?"))


def halving(function: Any) -> None:
    for epoch, step in ((1, 1), (20, 2600), (21, 2601), (40, 41), (41, 5300), (205, 9)):
        (got,), right = results(function, 1, epoch, step), 0.5 ** ((epoch - 1) // 20)
        told = f"In epoch {epoch}, at step {step}, it gives {got:g} where {right:g} is wanted."
        need(math.isclose(got, right), told)


AS_SHARE = "Give it as a share between 0 and 1."
BY_NOTEBOOK: list[list[Callable]] = [
    [best_rss, all_gains, from_cubes],
    [rounds_needed, unlearnable, latest_round],
    [information, no_first_gain, unsplittable],
    [rows_right, self_pruned, honest_score],
    [share_out, trees_needed, flattery],
    [parameter_count, gradient_ratio, halving],
]
EXERCISES = {
    f"{n}.{k}": f for n, three in enumerate(BY_NOTEBOOK, 1) for k, f in enumerate(three, 1)
}
