"""What each column of a table is taken for, and the features that it becomes."""

import re

import numpy as np
import pandas as pd

from helpers.datasets.cells import MISSING, among, as_dates, as_numbers, one_spelling
from helpers.markdown import sig

ROW_NAME = r"(?i)(unnamed: ?\d+.*|level_\d|index|row ?(names?|number)?|id|#|no\.?|\.\.\.\d+)?"
ID_NAME = r".*([_. ](?i:id|no|number|code)|[a-z](Id|ID))|(?i:id[_. ].*)"
MAX_CATEGORIES = 20
Encoded = tuple[str, dict[str, np.ndarray]]  # what was done, and the features; yes-or-no is boolean


def encode(cells: pd.Series, train: np.ndarray, tree: bool, asked: bool, leads: bool) -> Encoded:
    """`tree`: is it for the median tree? `leads`: is it the first column of three or more?"""
    name, all_differ = cells.name, cells.nunique() > 0.95 * len(cells)
    if not asked and re.fullmatch(ROW_NAME, name) and (all_differ or not name):
        return "left out: it names the rows", {}
    if not asked and all_differ and re.fullmatch(ID_NAME, name):
        return "left out: an ID", {}
    if (values := as_numbers(cells)) is not None:
        if not asked and leads and values[0] in (0, 1) and (np.diff(values) == 1).all():
            return "left out: it numbers the rows", {}
        return encode_numbers(name, values, train, tree)
    if (dates := as_dates(cells)) is not None:
        years = (dates - pd.Timestamp("2000", tz="UTC")) / pd.Timedelta(days=365.2425) + 2000
        parts = {name: years.to_numpy(float), f"{name} (month)": dates.dt.month.to_numpy(float)}
        gaps = f"; {dates.isna().sum():,} missing, given the training median" * dates.hasnans
        return f"a date: became a year with its fraction, and a month{gaps}", parts
    return encode_text(name, one_spelling(cells).mask(among(cells, MISSING)), train, tree, asked)


def encode_numbers(name: str, values: np.ndarray, train: np.ndarray, tree: bool) -> Encoded:
    known = values[train][~np.isnan(values[train])]
    if not len(known) or np.nanmin(values) == np.nanmax(values):
        return "left out: it does not vary", {}
    done, features, median = "a number", {name: values}, np.median(known)
    if n_missing := np.isnan(values).sum():
        done += f"; {n_missing:,} missing, given the training median, {sig(median)}"
    if tree and median == known.max():  # nothing lies above its median, so our tree cannot ask
        features[f"{name} is below {median:g}"] = values < median
        done += f"; mostly {median:g}, so also as a yes-or-no for less"
    return done, features


def encode_text(name: str, words: pd.Series, train: np.ndarray, tree: bool, asked: bool) -> Encoded:
    counts = words.iloc[train].value_counts().sort_index()
    counts = counts.sort_values(ascending=False, kind="stable")
    kept, n_values = counts[:MAX_CATEGORIES], words.nunique()
    if len(counts) < 2:
        return "left out: it does not vary", {}
    if not asked and (n_values > max(2, words.count() / 2) or kept.sum() < counts.sum() / 10):
        return f"left out: names or free text, with {n_values:,} different values", {}
    done = f"text with {n_values:,} values: a yes-or-no for "
    done += "each" if len(kept) == n_values else f"the {len(kept)} commonest in training"
    if n_values == 2 and not tree:  # a stump needs only one; the median rule needs the rarer
        kept, done = kept[1:], f"yes or no: is it {kept.index[1]}?"
    if words.hasnans:
        done += f"; {words.isna().sum():,} missing, given the commonest, {counts.index[0]}"
    codes = kept.index.get_indexer(words.fillna(counts.index[0]))
    return done, {f"{name} is {word}": codes == i for i, word in enumerate(kept.index)}
