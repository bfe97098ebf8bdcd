"""A network epoch against scikit-learn's MLPClassifier, both on float32."""

import warnings
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.linalg.blas import sgemm
from sklearn.neural_network import MLPClassifier

from benchmarks import inputs
from benchmarks.timing import Contender, fastest, on_any_threads, race
from benchmarks.trees import accuracy
from helpers import NeuralNetClassifier
from helpers.datasets import Dataset

EPOCHS = 10
SHAPES = [
    *(((units,), "sigmoid") for units in (1, 5, 10, 50, 100)),
    ((100, 100), "sigmoid"),
    ((100, 100), "relu"),
]


def library_network(layers: tuple, activation: str, epochs: int) -> MLPClassifier:
    """Plain SGD, with nothing that ours does not do."""
    warnings.filterwarnings("ignore", "Stochastic Optimizer")
    options = {"solver": "sgd", "momentum": 0, "alpha": 0, "batch_size": 100, "random_state": 0}
    name = activation.replace("sigmoid", "logistic")
    return MLPClassifier(layers, name, learning_rate_init=0.1, max_iter=epochs, **options)


def race_epochs(name: str, data: Dataset, layers: tuple, activation: str) -> float:
    X, y = data.X_train, data.y_train
    ours = NeuralNetClassifier(layers, activation, "bce", max_epochs=EPOCHS, random_state=0)
    fit = partial(library_network(layers, activation, EPOCHS).fit, X)
    one_hot = y[:, None] == np.unique(y)

    def by_largest_output(model: MLPClassifier) -> str:
        return f"{np.mean(model.predict_proba(data.X_test).argmax(axis=1) == data.y_test):.1%}"

    sigmoids = Contender(
        "MLPClassifier", partial(fit, one_hot), by_largest_output, None, 1 / EPOCHS
    )
    softmax = Contender(
        "MLPClassifier, softmax", partial(fit, y), partial(accuracy, data), None, 1 / EPOCHS
    )
    return race(
        f"{name}; {' + '.join(map(str, layers))} {activation}",
        on_any_threads(
            Contender("ours", partial(ours.fit, X, y), partial(accuracy, data), None, 1 / EPOCHS)
        ),
        on_any_threads(sigmoids) + on_any_threads(softmax),
    ).seconds


def network() -> None:
    """One epoch, with cross-entropy. Quality is test accuracy after ten."""
    letters = inputs.letters()
    seconds = {shape: race_epochs("letters", letters, *shape) for shape in SHAPES}
    for shape, layers in (((1000, 10, 2), (20,)), ((100_000, 50, 26), (256, 128))):
        data = inputs.classification(*shape)
        race_epochs(data.source, data, layers, "relu")

    square = np.ones((2000, 2000), np.float32, order="F")
    products = on_any_threads(Contender("sgemm", partial(sgemm, 1.0, square, square)))
    one, every = (2 * 2000**3 / fastest(runs).seconds for runs in (products[:1], products))
    # Forward and update in both layers, and one product to pass the gradient back.
    first, second = (m * n for m, n in pairwise([784, 100, 26]))
    rate = 2 * len(letters.y_train) * (2 * first + 3 * second) / seconds[(100,), "sigmoid"]
    print(
        f"\nAt 100 units: {rate / 1e9:.0f} GFLOP/s. That is {rate / one:.0%} of a large `sgemm` on "
        f"one core ({one / 1e9:.0f}), and {rate / every:.0%} of it on all ({every / 1e9:.0f})."
    )
