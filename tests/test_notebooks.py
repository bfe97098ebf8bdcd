"""The notebooks, run in this process on small data: as they stand, changed, and cheated on."""

import re
from dataclasses import replace
from functools import cache, partial
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from sklearn import metrics
from sklearn.base import BaseEstimator, clone
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from support import ROOT, solve, tagged
from traitlets.config import Config
from xgboost import XGBClassifier

from helpers import MedianTreeClassifier, NeuralNetClassifier
from helpers.algorithms.trials import Trial
from helpers.datasets import Dataset, demo_virus, load_boston
from helpers.notebook import sources
from helpers.notebook.summaries import Seeds
from helpers.plots.theme import Figure
from helpers.settings import Settings
from helpers.sweeps import Sweep
from helpers.sweeps.fingerprint import fingerprint
from helpers.textbook import stumps, trees

NUMBERS = range(1, 7)
# Every named setting, away from its default.
CHANGED = {
    1: {},
    2: {"RATE": 0.1, "ROUNDS": 60, "LONGEST": 3000, "FOLDS": 3},
    3: {"MAX_DEPTH": 3},
    4: {"MAX_DEPTH": 5, "PRICES": [3]},
    5: {
        "N_ESTIMATORS": [14, 7],
        "MAX_FEATURES": [0.2, 0.05],
        "MIN_SAMPLES_SPLIT": [2],
        "DEPTHS_AND_RATES": [(2, 0.5), (3, 0.7)],
        "COLUMN_SHARES": [0.5],
        "FALSE_ALARMS": 0.05,
    },
    6: {
        "WIDTHS": [12, 3],
        "LAYERS": (9, 8, 7),
        "RATE": 0.7,
        "FIRST_RATE": 0.3,
        "BATCH_SIZE": 32,
        "TOLERANCE": 0.5,
        "MAX_EPOCHS": 24,
        "SEEDS": [4, 5],
        "REACHES": [1, 2],
        "WIDE_LAYERS": (16,),
        "WIDE_EPOCHS": 3,
    },
}


def read(number):
    return nbformat.read(next(ROOT.glob(f"notebooks/0{number}_*")), 4)


@cache
def small(name):
    if name != "alphabets":
        return load_boston(birthday="1225") if name == "boston" else demo_virus().sample(400)
    X, y = load_digits(return_X_y=True)
    X, names = (X / 16).astype(np.float32), {n: str(n) for n in range(10)}
    return Dataset(
        "Digits", "", X[:300], y[:300], X[300:500], y[300:500], side=8, class_names=names
    )


@cache
def play(number, scramble=False, skip=(), edit=("", "")):
    """The notebook's names, the text that it shows, and its answers."""

    def load(name, *_):
        data = small(name)
        y_test = np.random.default_rng(0).permutation(data.y_test) if scramble else data.y_test
        return replace(data, y_test=y_test), []

    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.reset()
    with pytest.MonkeyPatch.context() as patch, capture_output() as shown:
        patch.setenv("BIRTHDAY", "1225")
        patch.setattr("helpers.notebook.page.load", load)
        patch.setattr("helpers.notebook.page.Sweep", lambda *_: Sweep(n_jobs=1))
        patch.setattr("helpers.notebook.slider.cache_folder", lambda: None)
        patch.setattr(Figure, "png", lambda self: "")  # the report's tests do the drawing
        for cell in solve(read(number)).cells:
            if cell.cell_type == "code" and not set(skip) & set(cell.metadata.get("tags", [])):
                code = cell.source.replace(*edit)
                for name, value in CHANGED[number].items():
                    code = re.sub(rf"(?m)^{name} = .*", f"{name} = {value}", code)
                shell.run_cell(code).raise_error()
    forms = [output.data for output in shown.outputs]
    text = shown.stdout + " ".join(f.get("text/markdown") or f["text/plain"] for f in forms)
    names = dict(shell.user_ns)
    return SimpleNamespace(**names | {"text": text, "said": names["page"]._box.record["answers"]})


@pytest.mark.parametrize("number", NUMBERS)
def test_every_named_setting_is_changed_here(number):
    code = "\n".join(cell.source for cell in read(number).cells if cell.cell_type == "code")
    assert set(re.findall(r"(?m)^([A-Z][A-Z_]+) = ", code)) == set(CHANGED[number])


@pytest.mark.parametrize("number", NUMBERS)
def test_solved_steps_and_exercises_pass_and_run_on_the_data(number):
    text, n_steps = play(number).text, len(tagged(read(number), "step"))
    assert text.count("Correct.") == n_steps + 3 and "The same answer." in text


def test_01_follows_the_birthday():
    assert "**49.80**" in play(1).said["B1"] and "MSE: 49.80" in play(1).text  # as R has it


def test_02_follows_its_settings():
    run, data = play(2), small("boston")
    slow = stumps.fit_boosting(*data.sets["train"], data.thresholds, 60, 0.1)
    mse = np.mean((stumps.predict_boosting(slow, data.X_test, 0.1) - data.y_test) ** 2)
    assert f"**{mse:.2f}** at η = 0.1 and B = 60" in run.said["B2"]
    assert f"Your code  test MSE: {mse:.2f}" in run.text
    assert "at B = 3,000" in run.said["B3"] and "on 3 folds" in run.text
    assert run.rounds_needed == 44
    assert "1,000 " not in " ".join(run.said.values())


def test_02_cross_validates_further_when_its_choice_is_at_the_edge():
    run = play(2, edit=("500 / RATE", "0.5 / RATE"))
    assert run.far > 5 and run.chosen == pytest.approx(play(2).chosen, rel=0.3)


def cut_at(root, depth):
    for child in root.children:
        cut_at(child, depth - 1)
    root.children = root.children if depth > 0 else ()
    return root


def test_03_compares_trees_of_one_depth():
    run, data = play(3), small("virus")
    X, X_test = data.X_train.toarray(), data.X_test.toarray()
    root = cut_at(trees.grow_tree(X, data.y_train), 3)
    score = trees.n_right(root, X_test, data.y_test) / len(X_test)
    assert "depth 3" in run.said["T1"] and f"**{score:.2%}**" in run.said["T1"]

    typical = X.sum(axis=0) / np.maximum(1, np.count_nonzero(X, axis=0))
    filled = MedianTreeClassifier(3).fit(np.where(X, X, typical), data.y_train)
    other = filled.score(np.where(X_test, X_test, typical), data.y_test)
    assert run.changes["mean"].mean == pytest.approx(other - score)
    assert run.library.model.get_depth() == 3


def test_04_follows_its_settings():
    run, data = play(4), small("virus")
    train, valid, test = ((X.toarray(), y) for X, y in data.sets.values())
    root = cut_at(trees.grow_tree(*train), 5)
    cuts = trees.prune_greedily(root, *valid)
    assert f"In {len(cuts)} cuts" in run.said["T3"]
    assert f"**{trees.n_right(root, *test) / len(test[1]):.2%}**" in run.said["T3"]
    priced = DecisionTreeClassifier(criterion="entropy", max_depth=5, ccp_alpha=3 / len(train[1]))
    assert run.best.model.get_params() == priced.get_params() | {"random_state": 0}


def test_04s_diagram_gives_each_cut_its_true_gain():
    run = play(4)
    for node, note in enumerate(run.notes[:3]):
        gain = run.toy.cut([node]).score(*run.toy_valid) - run.toy.score(*run.toy_valid)
        assert note.endswith(f"gains {5 * gain:.0f}")


@pytest.mark.filterwarnings("ignore:Some inputs do not have OOB")
def test_05_follows_its_settings():
    run, data = play(5), small("virus")
    assert (len(run.grid), len(run.search)) == (4, 2)
    assert run.grid.oob.max() == run.best.oob and re.search("(edge|ends) at 2 ?[.w]", run.text)
    forest = RandomForestClassifier(**run.winner, random_state=0)
    forest.fit(data.X_train.toarray(), data.y_train)
    assert f"**{forest.score(*data.sets['test']):.2%}**" in run.said["F1"]
    assert "from 7 to 14" in run.said["F2"] and "min_samples_split was not tested" in run.said["F2"]

    train, valid, test = run.sets.values()
    fixed = {"n_estimators": 2000, "early_stopping_rounds": 30, "colsample_bytree": 0.5}
    boosters = [
        XGBClassifier(max_depth=depth, learning_rate=rate, random_state=0, **fixed)
        for depth, rate in CHANGED[5]["DEPTHS_AND_RATES"]
    ]
    best = max(boosters, key=lambda b: b.fit(*train, eval_set=[valid], verbose=False).score(*valid))
    assert f"**{best.score(*test):.2%}**" in run.said["F3"]
    auc = metrics.roc_auc_score(test[1], best.predict_proba(test[0])[:, 1])
    assert run.alerts.AUC["XGBoost"] == pytest.approx(auc) and "5.0% false alarms" in run.text


def test_05s_variance_formula_recovers_a_known_correlation():
    rng = np.random.default_rng(0)
    ballots = rng.normal(0, 1, (10, 1, 2000)) + rng.normal(0, 2, (10, 32, 2000))
    shared, own, curve = play(5).variances(ballots)
    assert (shared, own) == pytest.approx((1, 4), rel=0.05)
    np.testing.assert_allclose(curve.measured, 1 + 4 / curve.index, rtol=0.05)


def mean_score(data, *layers, **options):
    common = {"batch_size": 32, "tol": 0.5, "max_epochs": 24} | options
    nets = (NeuralNetClassifier(layers, random_state=seed, **common) for seed in (4, 5))
    return np.mean([net.fit(*data.sets["train"]).score(*data.sets["test"]) for net in nets])


def test_06_follows_its_settings():
    said, score = play(6).said, partial(mean_score, small("alphabets"))
    narrow, wide = (score(units, learning_rate=0.7) for units in (3, 12))
    assert f"{narrow:.1%} and **{wide:.1%}** for 3 and 12 hidden units" in said["N2"]
    score = partial(score, learning_rate=0.3, schedule="inverse_sqrt_epoch")
    assert f"η = 0.3/√e scores **{score(12):.1%}**" in said["N3"]
    assert f"**{score(9, 8, 7, activation='relu'):.1%}**" in said["N4"]
    assert f"**{score(9, 8, 7, activation='relu', loss='bce'):.1%}**" in said["N6"]
    assert "batches of 32" in play(6).text and "less than 50%" in play(6).text


def test_06_passes_an_option_of_train_on_to_every_comparison():
    run = play(6, edit=("learning_rate=RATE)", "learning_rate=RATE, batch_size=50)"))
    runs = [*run.constant.values(), *run.by_step.values(), run.relu, run.library, run.entropic]
    assert {seeds.model.batch_size for seeds in runs} == {50} and "batches of 50" in run.text


@pytest.mark.parametrize("activation", ["sigmoid", "relu"])
@pytest.mark.parametrize("schedule", ["constant", "inverse_sqrt_epoch", "inverse_step"])
def test_06s_library_recipe_takes_our_very_steps(activation, schedule):
    run = play(6)
    row = {"train": (run.X[[*range(10)] * 2].astype(float), run.y[[*range(10)] * 2])}
    options = {"batch_size": 20, "max_epochs": 5, "dtype": np.float64, "random_state": 0}
    like = NeuralNetClassifier((6,), activation, "bce", 0.5, schedule, **options)
    twin = run.library_from_our_start(like, row)
    np.testing.assert_allclose(twin.coefs_[0], clone(like).fit(*row["train"]).coefs_[0], atol=1e-9)


def test_06_swaps_in_the_very_weights_that_the_library_starts_from():
    run = play(6)
    like = clone(run.entropic.model).set_params(learning_rate=1e-20, max_epochs=1)
    ours, theirs = run.ours_from_their_start(like, run.sets), run.with_library(like, run.sets)
    for W, V in zip(ours.coefs_ + ours.intercepts_, theirs.coefs_ + theirs.intercepts_):
        np.testing.assert_allclose(W, V, atol=1e-7)


def test_06_trains_on_images_that_reach_every_shift_and_no_further():
    dots, seen = np.eye(25)[[12] * 300], []
    net = SimpleNamespace(max_epochs=2, random_state=0, partial_fit=lambda X, *_: seen.append(X))
    play(6).with_shifts(net, {"train": (dots, None)}, 1)
    assert set(seen[0].argmax(axis=1)) == {6, 7, 8, 11, 12, 13, 16, 17, 18}
    assert not np.array_equal(*seen)
    assert list(play(6).tried) == [1, 2] and play(6).final.model.coefs_[0].shape == (64, 16)


CHOICES = ["chosen", "peak", "winner", "reach", "held_out", "leaders", "importance", "spread"]


def learned(value):
    """Every fitted model in a value, and how it does on the rows that are not for testing."""
    if isinstance(value, Trial):
        return learned(value.model), {k: hits for k, hits in value.hits.items() if k != "test"}
    if isinstance(value, Seeds | dict | list):
        parts = value.values() if isinstance(value, dict) else getattr(value, "trials", value)
        return [learned(part) for part in parts]
    if isinstance(value, RandomForestClassifier):
        return learned(value.estimators_)
    if isinstance(value, DecisionTreeClassifier) and hasattr(value, "tree_"):
        return value.tree_.feature, value.tree_.threshold
    if isinstance(value, BaseEstimator):
        return {key: part for key, part in vars(value).items() if key.endswith(("_", "Booster"))}
    return None


@pytest.mark.parametrize("number", NUMBERS)
def test_scrambled_test_labels_change_no_model_and_no_choice(number):
    honest, scrambled = vars(play(number)), vars(play(number, scramble=True))
    assert honest["said"] != scrambled["said"]
    for name, value in honest.items():
        if not name.startswith("_") and name not in ("In", "Out"):
            view = (lambda choice: choice) if name in CHOICES else learned
            assert fingerprint(view(value)) == fingerprint(view(scrambled[name])), name


def test_a_quick_run_samples_each_set_from_itself():
    whole, _ = sources.load("virus", Settings(demo=True))
    tagged_rows = {f"X_{name}": np.full((len(y), 1), name) for name, (_, y) in whole.sets.items()}
    part = replace(whole, **tagged_rows).sample(300)
    for name, (X, y) in part.sets.items():
        assert set(X.ravel()) == {name} and len(y) == pytest.approx(
            len(whole.sets[name][1]) / 10, abs=1
        )
        assert np.array_equal(y, part.scores[name] > 0.65)


def test_a_quick_run_halves_each_image_where_it_stands():
    whole, quick = (sources.load("alphabets", Settings(demo=True, quick=q))[0] for q in (0, 1))
    for (X, y), (small_X, same_y) in zip(whole.sets.values(), quick.sets.values()):
        np.testing.assert_allclose(small_X.sum(axis=1), X.sum(axis=1) / 2, rtol=1e-4)
        assert np.array_equal(y, same_y) and small_X.shape[1] == 196


@pytest.mark.parametrize("number", NUMBERS)
def test_collapsed_cells_only_write(number):
    for cell in tagged(read(number), "prose"):
        assert not re.search(r"\.fit\(|sweep|prune\(|train\(|forest_grid", cell.source)
    visible, whole = play(number, skip=("prose",)), play(number)
    figures = partial(re.findall, r"Figure: [A-Z].{20}")
    assert figures(visible.text) == figures(whole.text)


def test_plumbing_is_at_most_half_of_the_teaching_code():
    lines = {"plumbing": 0, "teaching": 0}
    for cell in (cell for n in NUMBERS for cell in read(n).cells if cell.cell_type == "code"):
        tags = set(cell.metadata.get("tags", []))
        if not tags & {"prose", "exercise", "step", "own"}:
            lines["plumbing" if "plumbing" in tags else "teaching"] += len(cell.source.splitlines())
    assert 2 * lines["plumbing"] <= lines["teaching"], lines
