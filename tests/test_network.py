from copy import deepcopy

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from helpers import NeuralNetClassifier
from helpers.algorithms.network import has_settled
from helpers.textbook import networks as textbook

rng = np.random.default_rng(0)
X, y = rng.normal(size=(12, 5)), np.arange(12) % 3
Y = np.eye(3)[y]


def started(hidden, activation, loss, **options):
    net = NeuralNetClassifier(
        hidden, activation, loss, dtype=np.float64, random_state=0, standardize=False, **options
    )
    net.partial_fit(X, y)
    return net, deepcopy(list(zip(net.coefs_, net.intercepts_)))


def flat(layers):
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def numerical_gradients(layers, X, Y, activation, loss):
    slopes = deepcopy(layers)
    for layer, out in zip(layers, slopes):
        for part, slope in zip(layer, out):
            for i, value in enumerate(part.flatten()):
                ends = []
                for part.flat[i] in (value + 1e-6, value - 1e-6, value):
                    ends.append(textbook.cost(layers, X, Y, activation, loss))
                slope.flat[i] = (ends[0] - ends[1]) / 2e-6
    return slopes


@pytest.mark.parametrize("batch_size", [12, 5])
@pytest.mark.parametrize("hidden", [(), (4,), (4, 1, 3)])
@pytest.mark.parametrize("loss", ["mse", "bce"])
@pytest.mark.parametrize("activation", ["sigmoid", "relu", "tanh"])
def test_an_epoch_follows_the_numerical_gradient(activation, loss, hidden, batch_size):
    net, layers = started(hidden, activation, loss, batch_size=batch_size)
    for (_, b), own in zip(layers, net.intercepts_):
        own[:] = b[:] = b + 0.3  # keeps ReLUs off their corner
    order = deepcopy(net._rng).permutation(12)
    for batch in np.split(order, range(batch_size, 12, batch_size)):
        slopes = numerical_gradients(layers, X[batch], Y[batch], activation, loss)
        formula = textbook.gradients(layers, X[batch], Y[batch], activation, loss)
        np.testing.assert_allclose(flat(formula), flat(slopes), atol=1e-8)
        layers = [(W - 0.1 * dW, b - 0.1 * db) for (W, b), (dW, db) in zip(layers, slopes)]
    net.partial_fit(X, y)
    np.testing.assert_allclose(flat(zip(net.coefs_, net.intercepts_)), flat(layers), atol=1e-8)


@pytest.mark.parametrize("loss", ["mse", "bce"])
def test_loss_curve_holds_the_textbook_loss(loss):
    net, layers = started((4,), "tanh", loss)
    assert net.partial_fit(X, y).loss_curve_[-1] == pytest.approx(
        textbook.cost(layers, X, Y, "tanh", loss)
    )


@pytest.mark.parametrize("activation", ["sigmoid", "relu", "tanh"])
def test_cross_entropy_steps_equal_mlpclassifiers(activation):
    net, _ = started((6, 4), activation, "bce")
    options = {"solver": "sgd", "momentum": 0, "alpha": 0, "learning_rate_init": 0.1}
    twin = MLPClassifier((6, 4), activation.replace("sigmoid", "logistic"), **options)
    twin.partial_fit(X, Y, classes=range(3))
    twin.coefs_, twin.intercepts_ = deepcopy((net.coefs_, net.intercepts_))
    for _ in range(20):
        net.partial_fit(X, y), twin.partial_fit(X, Y)
    ours, theirs = (flat(zip(model.coefs_, model.intercepts_)) for model in (net, twin))
    np.testing.assert_allclose(ours, theirs, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "factors"),
    [
        ("constant", [1, 1, 1, 1]),
        ("inverse_step", [1, 1 / 2, 1 / 3, 1 / 4]),
        ("inverse_sqrt_epoch", [1, 1, 0.5**0.5, 0.5**0.5]),
    ],
)
def test_schedules(name, factors):
    named, spelt_out = (
        NeuralNetClassifier(
            (3,), schedule=schedule, batch_size=6, max_epochs=2, random_state=0
        ).fit(X, y)
        for schedule in (name, lambda epoch, step: factors[step - 1])
    )
    np.testing.assert_allclose(named.coefs_[0], spelt_out.coefs_[0], rtol=1e-6)


def test_stopping_rule_waits_out_a_plateau():
    plateau = list(0.5 - 1e-6 * np.arange(500))
    assert not has_settled(plateau, 0.003)
    assert has_settled([0.9, *plateau[:30]], 0.003)
    assert not has_settled([0.5] * 100, None)


def test_learns_digits_alike_from_sparse_rows_and_stops_by_itself():
    X, y = load_digits(return_X_y=True)
    dense, stored = (
        NeuralNetClassifier((30,), "relu", "bce", random_state=0).fit(layout(X[::2] / 16), y[::2])
        for layout in (np.asarray, sparse.csr_matrix)
    )
    assert dense.score(X[1::2] / 16, y[1::2]) > 0.93
    assert len(dense.loss_curve_) < dense.max_epochs
    assert np.array_equal(dense.coefs_[0], stored.coefs_[0])


def test_divergence_is_reported():
    with pytest.raises(FloatingPointError, match="diverged in epoch"):
        NeuralNetClassifier((20, 20), "relu", "bce", 1e3, random_state=0, standardize=False).fit(
            100 * X, y
        )
    with pytest.warns(ConvergenceWarning, match="worse than guessing"):
        NeuralNetClassifier((20,), "relu", "mse", 1e5, random_state=0, standardize=False).fit(X, y)


def test_partial_fit_refuses_a_new_class():
    with pytest.raises(ValueError, match="Label 7 is not among"):
        started((), "relu", "mse")[0].partial_fit(X[:1], [7])


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_matrix])
def test_unscaled_features_are_standardized(layout):
    X, y = load_wine(return_X_y=True)
    net = NeuralNetClassifier(random_state=0).fit(layout(X[::2]), y[::2])
    assert net.score(X[1::2], y[1::2]) > 0.93
    scaled = (X - X[::2].mean(axis=0)) / X[::2].std(axis=0)
    by_hand = NeuralNetClassifier(random_state=0, standardize=False).fit(scaled[::2], y[::2])
    np.testing.assert_allclose(net.predict_proba(X), by_hand.predict_proba(scaled), atol=1e-3)


def test_inputs_within_one_go_in_untouched():
    auto, never, always = (
        NeuralNetClassifier(max_epochs=2, random_state=0, standardize=how).fit(np.tanh(X), y)
        for how in ("auto", False, True)
    )
    assert np.array_equal(auto.coefs_[0], never.coefs_[0])
    assert not np.allclose(always.coefs_[0], never.coefs_[0])
