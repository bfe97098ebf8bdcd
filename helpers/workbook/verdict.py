"""Running a reader's function, and saying in a line what went wrong."""

import linecache
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helpers.sweeps.fingerprint import LIBRARIES

NOT_HERS = (*LIBRARIES, str(Path(__file__).parents[1]), "<frozen")
PATIENCE_SECONDS = 3


@dataclass(frozen=True, repr=False)
class Verdict:
    is_right: bool
    message: str

    def __bool__(self) -> bool:
        return self.is_right

    def __repr__(self) -> str:
        return self.message


class Wrong(Exception):
    """What is wrong with an answer, in words for its author."""


class Endless(BaseException):
    """Not an Exception, so that her own `except Exception` cannot swallow it."""


def attempt(function: Callable, *arguments: Any) -> Any:
    """Its result. A crash or an endless loop is `Wrong`, at the last line that is hers."""
    deadline, tracer = time.monotonic() + PATIENCE_SECONDS, sys.gettrace()

    def watch(frame: Any, event: str, _: Any) -> Any:
        if frame.f_code.co_filename.startswith(NOT_HERS):
            return None
        if time.monotonic() > deadline:
            raise Endless
        frame.f_trace_opcodes = True  # a loop on a single line never reaches a new one
        return watch

    sys.settrace(watch)
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*arguments)
    except Wrong:
        raise
    except (Endless, RecursionError) as error:
        raise Wrong(f"It does not seem to end{her_line(error)}") from error
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}"
        raise Wrong(f"It stopped with {cause}{her_line(error)}") from error
    finally:
        sys.settrace(tracer)


def her_line(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    if not (hers := [frame for frame in frames if not frame.filename.startswith(NOT_HERS)]):
        return "."
    return f", at line {hers[-1].lineno}, in {hers[-1].name}:\n    {hers[-1].line}".rstrip(": \n")


def first_line(function: Callable) -> str:
    """Where a function stands, for a fault that has no one line."""
    if code := getattr(function, "__code__", None):
        text = linecache.getline(code.co_filename, code.co_firstlineno).strip()
        return f"See line {code.co_firstlineno}: {text or code.co_name}"
    return ""
