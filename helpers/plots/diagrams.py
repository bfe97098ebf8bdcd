"""Trees and a toy network, as boxes and lines."""

import textwrap
from collections.abc import Callable, Collection, Sequence

from matplotlib import colormaps
from matplotlib.axes import Axes

from helpers.algorithms.tree import MedianTreeClassifier
from helpers.datasets import Dataset
from helpers.markdown import count
from helpers.plots.theme import ACCENT, COLOURS, GREY, Figure, new_figure


def box(ax: Axes, x: float, y: float, text: str, shade: int, marked: bool, size: float) -> None:
    style = {"boxstyle": "round,pad=0.35", "facecolor": colormaps["Pastel2"](shade % 8)}
    edge = {"edgecolor": ACCENT if marked else "none", "linewidth": 1.5}
    ax.text(x, y, text, ha="center", va="center", fontsize=size, bbox=style | edge)


def tree_diagram(
    title: str, tree: MedianTreeClassifier, label: Callable[[int], str], marked: Collection = ()
) -> Figure:
    """The first levels, coloured by majority class. `label(node)` gives a box its text."""
    nodes = tree.nodes_
    depth = min(3, len(nodes.levels))
    figure, ((ax,),) = new_figure(title, height=0.9 + 0.85 * depth)
    queue = [(0, 0.5, 0)]
    for node, x, level in queue:
        box(ax, x, -level, label(node), 2 - nodes.majority[node], node in marked, 7.5)
        if nodes.left[node] != node and level < depth:
            for child, sign, word in (
                (nodes.left[node], -1, "no"),
                (nodes.left[node] + 1, 1, "yes"),
            ):
                step = sign / 2 ** (level + 2)
                ax.plot(
                    [x, x + step], [-level, -level - 1], color=ACCENT if child in marked else GREY
                )
                ax.text(x + 0.7 * step, -0.45, word * (level == 0), ha="center")
                queue.append((child, x + step, level + 1))
    ax.set(xlim=(0, 1), ylim=(-depth - 0.45, 0.45))
    ax.set_axis_off()
    return figure


def tree_top(
    title: str, tree: MedianTreeClassifier, leaf: int, data: Dataset | None = None
) -> Figure:
    """Each node's question and rows, with the way to one leaf picked out."""
    nodes = tree.nodes_
    ask = data.question if data else "x{} > {:.4g}?".format

    def label(node: int) -> str:
        counts = nodes.tally[[node]].data
        is_leaf, answer = nodes.left[node] == node, str(tree.classes_[nodes.majority[node]])
        asks = "leaf" if is_leaf else ask(nodes.feature[node], nodes.threshold[node])
        asks = textwrap.fill(asks, 14 if node > 6 else 26, max_lines=3)
        share = counts.max() / counts.sum()
        return f"{asks}\n{count(counts.sum(), 'row')}\n{share:.0%} {answer[:9]!r}"

    return tree_diagram(title, tree, label, nodes.path_to(leaf))


def toy_tree(
    title: str, tree: MedianTreeClassifier, notes: Sequence, marked: Collection = ()
) -> Figure:
    """Each node's question, and a note of the caller's."""
    nodes = tree.nodes_
    name = "x{}".format if tree.n_features_in_ > 1 else lambda feature: "x"
    asks = {n: f"{name(nodes.feature[n])} > {nodes.threshold[n]:g}?" for n in nodes.inner}
    return tree_diagram(title, tree, lambda n: f"{asks.get(n, 'leaf')}\n{notes[n]}", marked)


def toy_network(
    title: str, units: Sequence[str], forward: Sequence[str], back: Sequence[str]
) -> Figure:
    """A chain of units, with a label on each arrow forwards and each arrow back."""
    figure, ((ax,),) = new_figure(title, height=1.9)
    for x, text in enumerate(units):
        box(ax, x, 0, text, 2, False, 9)
    for labels, sign, colour in ((forward, 1, COLOURS["train"]), (back, -1, ACCENT)):
        for x, text in enumerate(labels):
            tail, head = ((x + 0.5 - sign * end, 0.15 * sign) for end in (0.24, -0.24))
            ax.annotate("", head, tail, arrowprops={"arrowstyle": "->", "color": colour})
            ax.text(x + 0.5, 0.6 * sign, text, ha="center", va="center", color=colour)
    ax.set(xlim=(-0.3, len(units) - 0.7), ylim=(-1, 1))
    ax.set_axis_off()
    return figure
