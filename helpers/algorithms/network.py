"""A fully connected network with sigmoid outputs, trained by mini-batch SGD."""

import math
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from numbers import Integral, Real
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import log_expit, logit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags, check_random_state, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from helpers.algorithms.backprop import ACTIVATIONS, LOSSES, Layers, sigmoid
from helpers.algorithms.checks import FLOATS, Matrix, check_choice, check_exact, rows_to_predict

# The factor on the learning rate, from the epoch and the step. Both count from 1.
SCHEDULES: dict[str, Callable[[int, int], float]] = {
    "constant": lambda epoch, step: 1.0,
    "inverse_sqrt_epoch": lambda epoch, step: 1 / math.sqrt(epoch),
    "inverse_step": lambda epoch, step: 1 / step,
}
PATIENCE = 20
DIVERGED = 1000  # times the loss of guessing
ROWS_PER_BLOCK = 1024


class NeuralNetClassifier(ClassifierMixin, BaseEstimator):
    """Hidden layers of "sigmoid", "relu" or "tanh" units, with the "mse" or "bce" loss.

    `schedule` is a name from SCHEDULES, or a function of the epoch and the step that gives the
    factor on `learning_rate`. Training stops at `max_epochs`, or once the last 20 epochs have
    brought less than a share `tol` of all the fall in training loss (None: never).
    `standardize` gives each input a mean of 0 and a variance of 1; "auto" does so unless all the
    inputs lie within [-1, 1] already.
    """

    coefs_: list[np.ndarray]  # (inputs, outputs) for each layer
    intercepts_: list[np.ndarray]

    def __init__(
        self,
        hidden_layer_sizes: Sequence[int] = (100,),
        activation: str = "sigmoid",
        loss: str = "mse",
        learning_rate: float = 0.1,
        schedule: str | Callable[[int, int], float] = "constant",
        batch_size: int = 100,
        max_epochs: int = 2000,
        tol: float | None = 0.003,
        dtype: type = np.float32,
        random_state: int | None = None,
        standardize: bool | str = "auto",
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.loss = loss
        self.learning_rate = learning_rate
        self.schedule = schedule
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.tol = tol
        self.dtype = dtype
        self.random_state = random_state
        self.standardize = standardize

    def fit(self, X: Matrix, y: np.ndarray) -> Self:
        X, targets = self._prepare(X, y, classes=None, fresh=True)
        for _ in range(self.max_epochs):
            self._run_epoch(X, targets)
            if settled := has_settled(self.loss_curve_, self.tol):
                break
        if settled and self.loss_curve_[-1] > 1.02 * self._guessing_loss + 0.01:
            message = "The network ended worse than guessing. Lower learning_rate."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def partial_fit(self, X: Matrix, y: np.ndarray, classes: np.ndarray | None = None) -> Self:
        """One more epoch. On the first call, give `classes` if y does not hold them all."""
        fresh = not hasattr(self, "coefs_")
        self._run_epoch(*self._prepare(X, y, classes, fresh))
        return self

    def initialize(self, X: Matrix, y: np.ndarray) -> Self:
        """Draw the starting weights, and train no further."""
        self._prepare(X, y, classes=None, fresh=True)
        return self

    def rate(self, epoch: int, step: int) -> float:
        factor = self.schedule if callable(self.schedule) else SCHEDULES[self.schedule]
        return self.learning_rate * factor(epoch, step)

    def predict(self, X: Matrix) -> np.ndarray:
        winners = self._logits(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: Matrix) -> np.ndarray:
        """The sigmoid outputs, scaled to sum to 1."""
        return softmax(log_expit(self._logits(X).astype(np.float64)), axis=1)

    def _logits(self, X: Matrix) -> np.ndarray:
        X = rows_to_predict(self, X, sparse=True)
        layers = Layers(self.coefs_, self.intercepts_, self.activation)
        blocks = (X[i : i + ROWS_PER_BLOCK] for i in range(0, X.shape[0], ROWS_PER_BLOCK))
        return np.concatenate([layers.forward(self._inputs(block))[-1].T for block in blocks])

    def _inputs(self, rows: Matrix) -> np.ndarray:
        """A batch as dense columns, on the scale that the weights were learned for."""
        rows = rows.toarray() if sparse.issparse(rows) else rows
        if self.scaler_ is not None:
            rows = ((rows - self.scaler_.mean_) / self.scaler_.scale_).astype(self.dtype)
        return rows.T

    def _prepare(
        self, X: Matrix, y: np.ndarray, classes: np.ndarray | None, fresh: bool
    ) -> tuple[Matrix, np.ndarray]:
        """Checked rows and one-hot targets; on a fresh start, new weights too."""
        self._check_parameters()
        check_exact(X)
        X, y = validate_data(self, X, y, reset=fresh, accept_sparse="csr", dtype=FLOATS, order="C")
        check_classification_targets(y)
        if fresh:
            self.classes_ = np.unique(y if classes is None else classes)
        targets = (y[:, None] == self.classes_).astype(self.dtype)
        if not (known := targets.any(axis=1)).all():
            raise ValueError(f"Label {y[~known][0]} is not among the classes {self.classes_}.")
        if fresh:
            scale = not is_small(X) if self.standardize == "auto" else self.standardize
            self.scaler_ = StandardScaler(with_mean=False).fit(X) if scale else None
            self._initialise(targets)
        # BLAS updates in place only the arrays that have its own layout and type.
        self.coefs_ = [np.require(W, self.dtype, ["C", "W"]) for W in self.coefs_]
        self.intercepts_ = [np.require(b, self.dtype, ["C", "W"]) for b in self.intercepts_]
        return (X if self.scaler_ else X.astype(self.dtype, copy=False)), targets

    def _initialise(self, targets: np.ndarray) -> None:
        self._rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        sizes = [self.n_features_in_, *np.atleast_1d(self.hidden_layer_sizes), len(self.classes_)]
        self.coefs_ = [self._rng.normal(0, (2 / m) ** 0.5, (m, n)) for m, n in pairwise(sizes)]
        # Outputs that start at 1/2 all rush towards 0 at once, which kills units for good.
        prior = logit((targets.sum(axis=0) + 1.0) / (len(targets) + 2))
        self.intercepts_ = [np.zeros(n) for n in sizes[1:-1]] + [prior]
        guesses = np.broadcast_to(prior, targets.shape)
        self._guessing_loss = LOSSES[self.loss].total(guesses, targets) / len(targets)
        self.loss_curve_: list[float] = []
        self.n_steps_ = 0

    def _run_epoch(self, X: Matrix, targets: np.ndarray) -> None:
        layers, loss = Layers(self.coefs_, self.intercepts_, self.activation), LOSSES[self.loss]
        epoch, order = len(self.loss_curve_) + 1, self._rng.permutation(len(targets))
        targets, logits = targets.take(order, axis=0), np.empty_like(targets)
        rows_of = X.__getitem__ if sparse.issparse(X) else partial(X.take, axis=0)
        with np.errstate(over="ignore", invalid="ignore"):  # divergence is reported below
            for start in range(0, len(order), self.batch_size):
                batch = slice(start, start + self.batch_size)
                *inputs, z = layers.forward(self._inputs(rows_of(order[batch])))
                logits[batch] = z.T
                self.n_steps_ += 1
                delta = loss.delta(sigmoid(z), targets[batch].T)
                layers.descend(inputs, delta, self.rate(epoch, self.n_steps_))
            self.loss_curve_.append(loss.total(logits, targets) / len(targets))
        finite = all(np.isfinite(W).all() for W in self.coefs_)
        if not (finite and self.loss_curve_[-1] < DIVERGED * (self._guessing_loss + 0.01)):
            raise FloatingPointError(f"The network diverged in epoch {epoch}. Lower learning_rate.")

    def _check_parameters(self) -> None:
        check_choice("activation", self.activation, ACTIVATIONS)
        check_choice("standardize", self.standardize, (True, False, "auto"))
        check_choice("loss", self.loss, LOSSES)
        check_choice("dtype", np.dtype(self.dtype).type, FLOATS)
        if not callable(self.schedule):
            check_choice("schedule", self.schedule, SCHEDULES)
        for units in np.atleast_1d(self.hidden_layer_sizes):
            check_scalar(units, "hidden_layer_sizes", Integral, min_val=1)
        check_scalar(self.batch_size, "batch_size", Integral, min_val=1)
        check_scalar(self.max_epochs, "max_epochs", Integral, min_val=1)
        check_scalar(
            self.learning_rate, "learning_rate", Real, min_val=0, include_boundaries="neither"
        )
        if self.tol is not None:
            check_scalar(self.tol, "tol", Real, min_val=0)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def has_settled(losses: list[float], tol: float | None) -> bool:
    """Progress is judged against all progress so far, so a slow start is not taken for the end."""
    if tol is None or len(losses) <= PATIENCE:
        return False
    best = min(losses)
    return min(losses[:-PATIENCE]) - best <= tol * (losses[0] - best)


def is_small(X: Matrix) -> bool:
    values = X.data if sparse.issparse(X) else X
    return values.min(initial=0) >= -1 and values.max(initial=0) <= 1
