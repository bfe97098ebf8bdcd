"""The tables that the notebooks show, put together from their results."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from helpers.algorithms.tree import MedianTreeClassifier
from helpers.algorithms.trials import Trial
from helpers.datasets import Dataset
from helpers.markdown import in_full, listed, plain
from helpers.notebook.display import say, table
from helpers.stats import Estimate, difference, estimate, recalls

FALLS = {"constant": "", "inverse_sqrt_epoch": "/√e", "inverse_step": "/t"}
MAX_ROWS_SHOWN = 30


def columns(data: Dataset) -> None:
    """What was done to a user's table. Columns that were treated alike share a row."""
    if data.treatment:
        groups = pd.Series(list(data.treatment)).groupby(list(data.treatment.values()), sort=False)
        rows = [(listed(names, 8), done) for done, names in groups]
        table(pd.DataFrame(rows, columns=["column", "taken as"]))


def errors(data: Dataset, models: Mapping[str, Any]) -> None:
    """Each regression model's training and test MSE."""
    squares = [[(m.predict(X) - y) ** 2 for X, y in data.sets.values()] for m in models.values()]
    rows = [(name, train.mean(), estimate(test)) for name, (train, test) in zip(models, squares)]
    table(pd.DataFrame(rows, columns=["model", "training MSE", "test MSE"]))


def by_class(data: Dataset, hits: Mapping[str, np.ndarray]) -> None:
    """Where one class dominates: each model's recall of each class, and their mean."""
    if not data.is_lopsided:
        return
    commonest = pd.Series(data.y_train).mode()[0]
    hits = {"always the commonest": data.y_test == commonest, **hits}
    frame = pd.DataFrame({name: recalls(right, data.y_test) for name, right in hits.items()})
    sizes = pd.Series(data.y_test).value_counts()[:MAX_ROWS_SHOWN]
    shown = frame.loc[sizes.index].set_axis([f"{c} ({n:,})" for c, n in sizes.items()])
    shown.loc["balanced accuracy"] = frame.mean()
    say(f"""The classes differ in size, so accuracy flatters: always answering {plain(commonest)}
    scores {np.mean(data.y_test == commonest):.1%}. *Recall* is the share of a class's test rows
    that a model finds. *Balanced accuracy* is the mean recall, so each class counts alike.""")
    table(shown.rename_axis("recall of (test rows)"), ".1%")


def path(data: Dataset, tree: MedianTreeClassifier, row: Any) -> None:
    """The questions that one sparse row meets on its way down."""
    nodes, steps = tree.nodes_, []
    way = nodes.path_to(tree.apply(row)[0])
    for node, child in pairwise(way):
        j, counts = nodes.feature[node], nodes.tally[[child]].data
        value = ["no", "yes"][int(row[0, j])] if j in data.flags else in_full(row[0, j])
        label, share = tree.classes_[nodes.majority[child]], counts.max() / counts.sum()
        steps.append((data.question(j, nodes.threshold[node]), value, counts.sum(), label, share))
    names = ["question", "this row has", "training rows left", "their majority", "its share"]
    table(pd.DataFrame(steps, columns=names), ".0%")


def ladder(hits: Mapping[str, np.ndarray]) -> None:
    """Each model's test accuracy, and its paired step up from the one before."""
    steps = ["", *(difference(b, a).points for a, b in pairwise(hits.values()))]
    rows = zip(hits, map(estimate, hits.values()), steps)
    table(pd.DataFrame(rows, columns=["model", "test accuracy", "step up"]), ".2%")


def commonest_mistakes(data: Dataset, answers: np.ndarray) -> str:
    name = data.class_names
    mixups = Counter(f"{name[a]} as {name[b]}" for a, b in zip(data.y_test, answers) if a != b)
    found = ", ".join(f"{pair} ({n})" for pair, n in mixups.most_common(3))
    return f"The commonest mistakes: {found or 'none'}"


def standings(results: Mapping[str, Mapping[str, Trial]], uses: list[str]) -> None:
    """Each model's test accuracy and training time on each kind of data, and when to use it."""
    frame = pd.DataFrame(results).map(
        lambda result: f"{estimate(result.hits['test']):.1%} in {result.seconds:.2f} s"
    )
    table(frame.assign(**{"reach for it when": uses}).rename_axis("model"))


@dataclass(frozen=True)
class Seeds:
    """One network, trained from several seeds."""

    trials: list[Trial]

    @property
    def model(self) -> Any:
        return self.trials[0].model

    @property
    def epochs(self) -> int:
        return round(np.mean([len(result.model.loss_curve_) for result in self.trials]))

    @property
    def test(self) -> float:
        return float(self.hits().mean())

    @property
    def rate(self) -> str:
        return f"η = {self.model.learning_rate:g}{FALLS.get(self.model.schedule, ', falling')}"

    def hits(self, part: str = "test") -> np.ndarray:
        """(seeds, rows)"""
        return np.array([result.hits[part] for result in self.trials])

    def versus(self, other: "Seeds") -> Estimate:
        return difference(self.hits(), other.hits())


def scores(runs: Mapping[Any, Seeds], label: str) -> pd.DataFrame:
    rows = {
        name: {
            "seeds": len(run.trials),
            "epochs": run.epochs,
            "seconds": np.mean([result.seconds for result in run.trials]),
            "train": run.hits("train").mean(),
            "test": run.test,
        }
        for name, run in runs.items()
    }
    return pd.DataFrame.from_dict(rows, "index").rename_axis(label)


def networks(data: Dataset, runs: Mapping[Any, Seeds], label: str) -> None:
    """Their scores, and how many classes the worst seed ever gets right."""
    frame = scores(runs, label).assign(test=[estimate(run.hits()) for run in runs.values()])
    found = [min(len(set(data.y_test[right])) for right in run.hits()) for run in runs.values()]
    table(frame.assign(**{"classes found": found}), ".1%", seconds=".1f")


def losses(runs: Mapping[Any, Seeds]) -> pd.DataFrame:
    """The first seed's training loss, epoch by epoch."""
    curves = {name: pd.Series(run.model.loss_curve_) for name, run in runs.items()}
    return pd.DataFrame(curves).rename(lambda done: done + 1).rename_axis("epoch")
