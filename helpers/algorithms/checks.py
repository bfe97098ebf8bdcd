"""What every estimator asks of its input."""

import math
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy.linalg.blas import ddot, sdot
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d, validate_data

Matrix: TypeAlias = Any  # an array, a DataFrame or, where the estimator says so, a sparse matrix
LabelledSets: TypeAlias = dict[str, tuple[Matrix, np.ndarray]]
FLOATS = (np.float64, np.float32)


def is_plain(model: BaseEstimator, X: Matrix) -> bool:
    """scikit-learn's checks take longer than a small job, so a plainly good array skips them."""
    if type(X) is not np.ndarray or X.ndim != 2 or hasattr(model, "feature_names_in_"):
        return False
    cells, dot = X.ravel(order="K"), ddot if X.dtype == np.float64 else sdot
    return X.dtype in FLOATS and 0 < X.size < 2**31 and math.isfinite(dot(cells, cells))


def rows_to_classify(model: BaseEstimator, X: Matrix, y: np.ndarray) -> tuple[Matrix, np.ndarray]:
    """Training rows as finite floats, dense or sparse, and their classes."""
    if (
        is_plain(model, X)
        and type(y) is np.ndarray
        and y.dtype.kind == "i"
        and y.shape == (len(X),)
    ):
        model.n_features_in_ = X.shape[1]
        return X, y
    check_exact(X)
    X, y = validate_data(model, X, y, accept_sparse=["csr", "csc"], dtype=FLOATS)
    check_classification_targets(y)
    return X, y


def rows_to_predict(model: BaseEstimator, X: Matrix, sparse: bool = False) -> Matrix:
    """X as finite floats, with the columns that the model was fitted on."""
    if not hasattr(model, "n_features_in_"):
        raise NotFittedError(f"This {type(model).__name__} is not fitted yet: call fit first.")
    if is_plain(model, X) and X.shape[1] == model.n_features_in_:
        return X
    check_exact(X)
    return validate_data(model, X, reset=False, accept_sparse=sparse and "csr", dtype=FLOATS)


def check_exact(X: Matrix) -> None:
    """Past 2⁵³, neighbouring integers become one float, and no model could tell them apart."""
    if isinstance(X, pd.DataFrame):
        parts = {f"Column {k!r}": v.to_numpy() for k, v in X.items() if v.dtype.kind in "iuO"}
    else:
        parts = {"X": X.tocsr().data if issparse(X) else np.asarray(X)}
    for name, values in parts.items():
        if values.dtype.kind in "iu":
            values = values[(values > 2**53) | (values < -(2**53))].astype(object)
        if values.dtype == object and any(type(v) is int and float(v) != v for v in values.flat):
            raise ValueError(
                f"{name} holds whole numbers beyond 2**53, which floats would merge. Subtract the "
                "smallest from them all, or leave the column out."
            )


def class_numbers(classes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each label's place among the classes. One that training never saw is -1, and always wrong."""
    numbers = pd.Index(classes).get_indexer(column_or_1d(y))
    if (numbers < 0).all():
        raise ValueError(
            f"None of these labels, such as {np.ravel(y).tolist()[0]!r}, is one of the training "
            f"classes, {classes.tolist()[:10]}. Write the labels the same way in every set."
        )
    return numbers


def check_choice(name: str, value: object, choices: Any) -> None:
    """Refuse a misspelt option, and list the right spellings."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")
