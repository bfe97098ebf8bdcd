"""Check a reader's function against the textbook's, and tell her what differs."""

import ast
import inspect
import textwrap
import time
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from helpers.markdown import listed, sig
from helpers.workbook.slips import slipped
from helpers.workbook.steps import STEPS, Step, cases
from helpers.workbook.values import plain, same, same_shape, show
from helpers.workbook.verdict import Endless, Verdict, Wrong, attempt, first_line

NOT_STARTED = "Not started. Replace the dots with your code, then run the cell again."
WAITING = "This cell runs your code on the data, once it passes"


def check_step(function: Callable) -> Verdict:
    """The function has the name and the signature of one in `helpers.textbook`."""
    name = getattr(function, "__name__", None)
    if not callable(function) or name not in STEPS:
        steps = listed(STEPS, 99)
        return Verdict(False, f"Give check_step a function that is named for a step: {steps}.")
    if is_blank(function):
        return Verdict(False, NOT_STARTED)
    step = STEPS[name]
    for arguments in cases(name):
        expected = outcome(step, step.function, arguments)
        try:
            got = outcome(step, function, arguments)
            if same(plain(got), plain(expected)):
                continue
            lines = [compared(function, arguments, got, expected)]
            lines += [f"  you returned: {show(got)[:600]}", f"  expected:     {show(expected)}"]
        except Wrong as wrong:
            lines = [str(wrong)]
        given = [f"  {key} = {show(value)}" for key, value in named(step, arguments).items()]
        message = [f"Not yet. {lines[0]}", "The smallest input that fails:", *given, *lines[1:]]
        return Verdict(False, "\n".join(message))
    return Verdict(True, f"Correct. {name} agrees with the textbook on {len(cases(name))} inputs.")


def is_blank(function: Callable) -> bool:
    """Is its body no more than dots?"""
    try:
        body = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0].body  # type: ignore[attr-defined]
    except (OSError, TypeError, SyntaxError, AttributeError):  # its source is not to be had
        return False
    return all(isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant) for line in body)


def named(step: Step, arguments: tuple) -> dict[str, Any]:
    return dict(zip(inspect.signature(step.function).parameters, arguments))


def outcome(step: Step, function: Callable, arguments: tuple) -> Any:
    """What it returns for a copy of the arguments, which it must leave as they were."""
    copies = deepcopy(arguments)
    result = attempt(step.observe, function, *copies)
    for (name, before), after in zip(named(step, arguments).items(), copies):
        if name != step.may_change and not same(plain(before), plain(after)):
            advice = "Work on a copy, or put it back as it was. (-= writes into an array.)"
            raise Wrong(f"It changes its input {name}. {advice} {first_line(function)}")
    return result


def compared(function: Callable, arguments: tuple, got: Any, expected: Any) -> str:
    if advice := likeliest_slip(function, arguments):
        return f"This looks like {advice}."
    if got is None:
        return f"It returned None. Is a `return` missing? {first_line(function)}"
    is_fixed = expected is not None and function.__name__ not in ("grow_tree", "prune_greedily")
    if is_fixed and not same_shape(plain(got), plain(expected)):
        return f"Its result has the wrong shape. {first_line(function)}"
    return "Its result differs from the textbook's."


def likeliest_slip(function: Callable, shown: tuple) -> str:
    """One that gives her result on the input shown, and on nearly all the others."""
    step, inputs = STEPS[function.__name__], [shown, *cases(function.__name__)]

    def result(candidate: Callable, arguments: tuple) -> Any:
        try:
            return plain(outcome(step, candidate, arguments))
        except Wrong as wrong:
            if isinstance(wrong.__cause__, Endless):
                raise
            return "a fault"

    try:
        hers = [result(function, arguments) for arguments in inputs]
    except Wrong:  # waiting for more endless loops is not worth a hint
        return ""
    agreement = [
        (np.mean([same(result(slip, a), own) for a, own in zip(inputs, hers)]), advice)
        for slip, advice in slipped(step.function)
        if same(result(slip, shown), hers[0])
    ]
    share, advice = max(agreement, key=lambda pair: pair[0], default=(0, ""))
    return advice if share > 0.93 else ""


def all_pass(*functions: Callable) -> bool:
    """Are these steps done? If not, say which are left."""
    if left := [function.__name__ for function in functions if not check_step(function)]:
        print(f"{WAITING}: {listed(left)}.")
    return not left


def side_by_side(what: str, yours: Callable[[], float], ours: Callable[[], float]) -> None:
    """Run both, and print their answers and their times."""
    answers = []
    for whose, compute in (("Your code", yours), ("Ours", ours)):
        started = time.perf_counter()
        answers.append(float(compute()))
        print(f"{whose:9}  {what}: {sig(answers[-1])}, in {time.perf_counter() - started:.3f} s")
    print("The same answer." if same(*answers) else "The answers differ.")
