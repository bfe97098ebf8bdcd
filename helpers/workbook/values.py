"""Compare and show results, whatever containers they come in."""

from numbers import Real
from typing import Any

import numpy as np

from helpers.textbook.stumps import Stump
from helpers.textbook.trees import Node


def plain(value: Any) -> Any:
    """Nested lists of floats. A leaf is just its label, whatever else its node holds."""
    if hasattr(value, "children") and hasattr(value, "label"):
        question = [value.feature, value.threshold, value.children] if value.children else []
        return plain([value.label, *question])
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    return float(value) if isinstance(value, Real) else value


def same_shape(first: Any, second: Any) -> bool:
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same_shape, first, second))
    return type(first) is type(second)


def same(first: Any, second: Any) -> bool:
    """For plain values. Numbers may differ by rounding."""
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same, first, second))
    if isinstance(first, float) and isinstance(second, float):
        return first == second or abs(first - second) <= 1e-6 * min(abs(first), abs(second)) + 1e-9
    return type(first) is type(second) and first == second


def show(value: Any) -> str:
    """As she would type it."""
    if isinstance(value, Node):
        question = [value.feature, value.threshold, value.children] if value.children else []
        return f"Node{show((value.label, *question))}"
    if isinstance(value, np.random.RandomState):
        return "a random generator"
    if isinstance(value, np.ndarray | np.generic):
        return show(value.tolist())
    if isinstance(value, list | tuple):
        inside = ", ".join(map(show, value))
        name = "Stump" if isinstance(value, Stump) else ""
        return f"[{inside}]" if isinstance(value, list) else f"{name}({inside})"
    return f"{value:z.7g}" if isinstance(value, float) else repr(value)
