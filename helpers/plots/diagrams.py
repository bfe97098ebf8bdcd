"""The top of a tree."""

from matplotlib import colormaps

from helpers.algorithms.tree import MedianTreeClassifier
from helpers.plots.theme import ACCENT, GREY, Figure, new_figure


def tree_top(title: str, tree: MedianTreeClassifier, leaf: int, depth: int = 3) -> Figure:
    """The first levels, coloured by majority class, with the way to one leaf picked out."""
    figure, ((ax,),) = new_figure(title, height=3.3)
    nodes = tree.nodes_
    path = nodes.path_to(leaf)
    queue = [(0, 0.5, 0)]
    for node, x, level in queue:
        counts, majority = nodes.counts[node], nodes.majority[node]
        splits = nodes.left[node] != node
        test = f"x{nodes.feature[node]} > {nodes.threshold[node]:.4g}?" if splits else "leaf"
        share = f"{counts[majority] / counts.sum():.0%} {str(tree.classes_[majority])[:7]!r}"
        box = {
            "boxstyle": "round,pad=0.35",
            "facecolor": colormaps["Pastel2"](int(majority + 1) % 8),
            "edgecolor": ACCENT if node in path else "none",
            "linewidth": 1.5,
        }
        text = f"{test}\n{counts.sum():,} rows\n{share}"
        ax.text(x, -level, text, ha="center", va="center", fontsize=7.5, bbox=box)
        if splits and level < depth:
            for child, sign in ((nodes.left[node], -1), (nodes.left[node] + 1, 1)):
                child_x = x + sign / 2 ** (level + 2)
                ax.plot([x, child_x], [-level, -level - 1], color=ACCENT if child in path else GREY)
                queue.append((child, child_x, level + 1))
    ax.text(0.3, -0.45, "no", ha="center")
    ax.text(0.7, -0.45, "yes", ha="center")
    ax.set(xlim=(0, 1), ylim=(-depth - 0.4, 0.4))
    ax.set_axis_off()
    return figure
