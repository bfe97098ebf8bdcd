"""What every estimator asks of its input."""

import math
from typing import Any, TypeAlias

import numpy as np
from scipy.linalg.blas import ddot, sdot
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

Matrix: TypeAlias = Any  # an array, a DataFrame or, where the estimator says so, a sparse matrix
LabelledSets: TypeAlias = dict[str, tuple[Matrix, np.ndarray]]
FLOATS = (np.float64, np.float32)


def rows_to_predict(model: BaseEstimator, X: Matrix, sparse: bool = False) -> Matrix:
    """X as finite floats, with the columns that the model was fitted on."""
    if not hasattr(model, "n_features_in_"):
        raise NotFittedError(f"This {type(model).__name__} is not fitted yet: call fit first.")
    # scikit-learn's checks take longer than a prediction, so a plainly good array skips them.
    if (
        type(X) is np.ndarray
        and X.dtype in FLOATS
        and X.shape[1:] == (model.n_features_in_,)
        and 0 < X.size < 2**31
        and not hasattr(model, "feature_names_in_")
    ):
        cells = X.ravel(order="K")
        dot = ddot if X.dtype == np.float64 else sdot
        if math.isfinite(dot(cells, cells)):
            return X
    return validate_data(model, X, reset=False, accept_sparse=sparse and "csr", dtype=FLOATS)


def check_choice(name: str, value: object, choices: Any) -> None:
    """Refuse a misspelt option, and list the right spellings."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")
