"""The four estimators behave as scikit-learn's do."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from helpers import (
    BoostedStumpsRegressor,
    MedianTreeClassifier,
    NeuralNetClassifier,
    StumpRegressor,
)

MODELS = [
    StumpRegressor(),
    BoostedStumpsRegressor(),
    MedianTreeClassifier(),
    NeuralNetClassifier(max_epochs=200, random_state=0),
]
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
X, y = load_iris(return_X_y=True, as_frame=True)


@parametrize_with_checks(MODELS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@each_model
def test_pipeline_search_and_cross_validation(model):
    search = GridSearchCV(
        make_pipeline(StandardScaler(), model),
        {"standardscaler__with_std": [True, False]},
        cv=KFold(2, shuffle=True, random_state=0),
    )
    assert cross_val_score(search, X, y, cv=KFold(3, shuffle=True, random_state=0)).mean() > 0.6


@each_model
def test_names_labels_and_pickling(model):
    labels = y.map(dict(enumerate(["x", "y", "z"]))) if is_classifier(model) else y
    fitted = pickle.loads(pickle.dumps(clone(model).fit(X, labels)))
    assert list(fitted.feature_names_in_) == list(X)
    assert np.array_equal(fitted.predict(X), clone(model).fit(X, labels).predict(X))
    assert fitted.score(X, labels) > 0.6
    with pytest.raises(ValueError, match="feature names"):
        fitted.predict(X[X.columns[::-1]])


@each_model
@pytest.mark.parametrize(
    ("rows", "labels", "expected"),
    [
        ([[1, 2]], [3], 3),
        ([[1], [2]], [3, 3], 3),
        ([[0, 5]] * 3, [3, 3, 3], 3),
        ([[0]] * 3, [3, 3, 3], 3),
    ],
)
def test_one_row_one_class_and_constant_features(model, rows, labels, expected):
    assert clone(model).fit(rows, labels).predict(rows) == pytest.approx(expected, rel=1e-3)


@each_model
def test_constant_features_give_the_mean_or_the_majority(model):
    fitted = clone(model).fit(np.ones((4, 2)), [0, 4, 4, 4])
    assert fitted.predict([[1, 1]]) == pytest.approx(4 if is_classifier(model) else 3, rel=1e-3)


@each_model
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_predict_refuses_what_is_not_finite(model, bad):
    with pytest.raises(ValueError, match=r"NaN|infinity"):
        clone(model).fit(X.to_numpy(), y).predict(np.array([[1, 2, 3, bad]]))


@pytest.mark.parametrize("model", MODELS[2:])
def test_unsorted_sparse_input_is_left_as_it_was(model):
    rows = sparse.csr_matrix(([2.0, 0, 1, 3], [1, 0, 1, 0], [0, 2, 4]), (2, 2))
    before = pickle.dumps((rows.data, rows.indices, rows.indptr))
    clone(model).fit(rows, pd.Series([0, 1])).predict(rows)
    assert pickle.dumps((rows.data, rows.indices, rows.indptr)) == before


@each_model
@pytest.mark.parametrize("layout", [np.array, pd.DataFrame, list])
def test_integers_that_floats_would_merge_are_refused(model, layout):
    with pytest.raises(ValueError, match=r"beyond 2\*\*53"):
        clone(model).fit(layout([[2**53], [2**53 + 1]]), [0, 1])
