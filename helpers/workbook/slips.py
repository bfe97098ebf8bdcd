"""The classic slips. Each is an edit to the textbook's source, and what to tell its author."""

import inspect
from collections.abc import Callable, Iterator
from functools import cache

SLIPS = {
    "stumps": [
        ("feature] < s", "feature] <= s", "`<=` for `<`: a row at the threshold goes right"),
        (
            "< self.threshold",
            "<= self.threshold",
            "`<=` for `<`: a row at the threshold goes right",
        ),
        (
            "< least_rss - tie",
            "<= least_rss + tie",
            "`<=` for `<`: a tie goes to the earlier split",
        ),
        (
            "sum(np.sum(",
            "sum(np.mean(",
            "unweighted sides: add up the squares, do not average them",
        ),
        (".mean()) ** 2)", ".mean()).__abs__())", "absolute errors, where the RSS squares them"),
        ("y[left].mean(), y[~left].mean()", "y[~left].mean(), y[left].mean()", "swapped sides"),
        ("- rate * stump", "- stump", "a forgotten learning rate: take off only rate × the stump"),
        ("return rate * ", "return ", "a forgotten learning rate: each stump counts rate times"),
        ("residuals - rate", "y - rate", "residuals that forget the earlier stumps"),
        ("[], y\n", "[], y - y.mean()\n", "a start from the mean, where this model starts from 0"),
        ("rate * np.sum(", "rate * np.mean(", "a mean of the stumps, where boosting adds them up"),
    ],
    "trees": [
        ("np.log(", "np.log2(", "bits for nats: use the natural logarithm"),
        ("-np.sum(p", "np.sum(p", "a missing minus sign"),
        ("side.mean() * ", "", "unweighted sides: weigh each by its share of the rows"),
        ("side.mean() * ", "0.5 * ", "unweighted sides: weigh each by its share of the rows"),
        ("entropy(y) - sum(", "sum(", "the entropy that is left, not the entropy that is removed"),
        (
            "(len(X) - 1) // 2",
            "len(X) // 2",
            "the upper median: of two middle values take the lower",
        ),
        (
            "np.sort(X, axis=0)[(len(X) - 1) // 2]",
            "np.median(X, axis=0)",
            "a mean of the two middle values, where the lower median is wanted",
        ),
        ("np.greater(", "np.greater_equal(", "`>=` for `>`: a row at the median goes left"),
        (
            "x[node.feature] >",
            "x[node.feature] >=",
            "`>=` for `>`: a row at the threshold goes left",
        ),
        ("1e-12][0]", "1e-12][-1]", "a tie that goes to the last feature, not the first"),
        (
            "    j = features[",
            "    if gains.max() < 1e-12:\n        return None\n    j = features[",
            "a stop at zero gain: such a split is still made",
        ),
        (
            "counts.argmax()",
            "len(counts) - 1 - counts[::-1].argmax()",
            "a tie that goes to the largest label",
        ),
        (
            "right_if_cut - n_right(root, X, y)",
            "n_right(root, X, y) - right_if_cut",
            "the wrong sign: a gain is after minus before",
        ),
        (
            "right_if_cut - n_right(root, X, y)",
            "(right_if_cut - n_right(root, X, y)) / len(y)",
            "an accuracy, where a number of rows is wanted",
        ),
        ("X, y) < 0", "X, y) <= 0", "`<=` for `<`: a cut that gains nothing is still made"),
        ("len(breadth_first(node))", "0", "a tie that does not go to the larger subtree"),
    ],
    "forests": [
        ("replace=True", "replace=False", "drawing without replacement, which only shuffles"),
        ("rng.choice(n,", "rng.choice(n - 1,", "a range that never reaches the last row"),
        ("rng.choice(n,", "1 + rng.choice(n,", "rows that count from 1, not 0"),
        ("~np.isin", "np.isin", "votes from the trees that drew the row, not those that missed it"),
        ("votes[out] += ballot[out]", "votes += ballot", "votes from every tree, in bag or not"),
        (
            "np.where(voted, votes.argmax(axis=1), -1)",
            "votes.argmax(axis=1)",
            "a class for a row that was never out of bag: give it -1",
        ),
        (
            "+= ballot[out]",
            "+= np.eye(ballot.shape[1])[ballot[out].argmax(axis=1)]",
            "one vote a tree, where its class shares should be added up",
        ),
    ],
    "networks": [
        ("A[-1] @ W + b", "A[-1] @ W", "forgotten biases"),
        (
            "sigmoid(A[-1]",
            "G[activation](A[-1]",
            "the hidden activation on the outputs, which are always sigmoid",
        ),
        ("[*A, sigmoid(", "[*A[1:], sigmoid(", "a list that leaves out the input"),
        ("len(X)", "1", "a sum for a mean over the batch"),
        ("(2 * len(X))", "len(X)", "a forgotten half in the squared error"),
        ("np.log(", "np.log2(", "bits for nats: use the natural logarithm"),
        ("(out - Y) / len(X)", "out - Y", "a sum for a mean over the batch"),
        ("(out - Y) /", "(Y - out) /", "the wrong sign, which leads uphill"),
        (" * SLOPE[activation](a)", "", "a missing slope: multiply by that of each hidden layer"),
        ("delta * out * (1 - out)", "delta", "a missing slope: squared error needs the output's"),
        (
            'if loss == "mse":\n        delta',
            "if True:\n        delta",
            "the output's slope under cross-entropy, where it cancels",
        ),
        ("a: a > 0", "a: a >= 0", "`>=` for `>`: ReLU's slope is 0 where its output is 0"),
        ("return result[::-1]", "return result", "layers in reverse order"),
        ("rate * d", "d", "a forgotten learning rate"),
        ("- rate", "+ rate", "the wrong sign, which leads uphill"),
        (
            "range(0, len(X), M)",
            "range(0, len(X) - M + 1, M)",
            "a last, short batch that is dropped",
        ),
    ],
}


def slipped(function: Callable) -> Iterator[tuple[Callable, str]]:
    """The textbook function as each slip in its module would leave it."""
    for old, new, advice in SLIPS[function.__module__.rpartition(".")[2]]:
        yield edited(function, old, new), advice


@cache
def edited(function: Callable, old: str, new: str) -> Callable:
    source = inspect.getsource(inspect.getmodule(function))  # type: ignore[arg-type]
    scope = {"__name__": function.__module__}
    exec(compile(source.replace(old, new), __file__, "exec"), scope)
    return scope[function.__name__]  # type: ignore[return-value]
