"""A hash of some data together with all the code that it can run, as that code is loaded.

joblib hashes the data, but knows a function only by its name. So we hand it each function and
class of ours or the reader's as bytecode, with whatever that refers to in turn. A library's code
is known by its name and version. Comments, docstrings and line numbers play no part.
"""

import dis
import io
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any

from joblib.hashing import NumpyHasher
from scipy import sparse
from scipy.linalg import blas

LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
HANDLES = (io.IOBase, type(threading.Lock()), type(threading.RLock()))
BOOKKEEPING = ("__", "_abc_", "_field")


class Fingerprint(NumpyHasher):
    """After `hash`, `imported` names the code that a worker would load from files for itself."""

    def __init__(self) -> None:
        super().__init__("sha1")
        self.seen: dict[int, tuple[int, Any]] = {}
        self._hash.update(" ".join(map(version, ["numpy", "scipy"])).encode())
        self.imported: dict[tuple[str, str], None] = {}  # (module, name), as an ordered set

    def save(self, item: Any) -> None:
        is_code = isinstance(item, FunctionType | type | ModuleType)
        if is_code and id(item) in self.seen:
            item = f"definition {self.seen[id(item)][0]}"
        elif is_code:
            self.seen[id(item)] = len(self.seen), item
            item = self.describe(item)
        elif sparse.issparse(item):  # it also carries flags that change as it is used
            rows = item.tocsr()
            item = item.format, item.shape, rows.data, rows.indices, rows.indptr
        elif isinstance(item, property):
            item = item.fget, item.fset
        elif isinstance(item, cached_property):
            item = item.func
        elif isinstance(item, HANDLES):
            item = type(item).__name__
        elif isinstance(item, type(blas.daxpy)):  # SciPy's Fortran routines cannot be pickled
            item = repr(item)
        elif isinstance(item, frozenset):
            item = set(item)
        elif callable(item) or isinstance(item, classmethod):
            item = getattr(item, "__wrapped__", item)  # as under functools.cache
        if isinstance(item, FunctionType | type):
            return self.save(item)
        return super().save(item)

    def describe(self, item: Any) -> tuple:
        module = item.__name__ if isinstance(item, ModuleType) else item.__module__ or ""
        name, own = getattr(item, "__qualname__", ""), is_own(module)
        if own and "<" not in name:
            self.imported[module, name.partition(".")[0]] = None
        if isinstance(item, FunctionType) and (own or "<" in name or hasattr(item, "__wrapped__")):
            cells = [cell.cell_contents for cell in item.__closure__ or ()]
            if not is_own(item.__globals__.get("__name__", "__main__")):
                # A library's wrapper, which may hold a function of ours.
                return module, name, version(module), [c for c in cells if is_plain(c)]
            parts = item.__defaults__, item.__kwdefaults__, cells, list(self.references(item))
            return name, instructions(item.__code__), parts
        if not own:
            return module, name, version(module)
        members = {
            key: value
            for key, value in vars(item).items()
            if not key.startswith(BOOKKEEPING) or isinstance(value, FunctionType | staticmethod)
        }
        return name, getattr(item, "__bases__", ()), members

    def references(self, function: FunctionType) -> Iterator[tuple[str, Any]]:
        """The globals and imports that it uses. Of an own module, only the parts that it names."""
        code, scope = function.__code__, function.__globals__
        found = [(name, scope[name]) for name in names_in(code, "_GLOBAL") if name in scope]
        for name in names_in(code, "IMPORT_NAME"):
            for spelling in (name, f".{name}"):
                with suppress(ImportError, TypeError, ValueError):
                    found.append((name, import_module(spelling, scope.get("__package__"))))
        opened = set()
        for name, value in found:
            is_open = isinstance(value, ModuleType) and is_own(value.__name__)
            if not is_open or "getattr" in code.co_names:  # getattr could reach any part
                yield name, value
            elif value not in opened:
                opened.add(value)
                for part in filter(vars(value).__contains__, names_in(code, "")):
                    found.append((part, vars(value)[part]))
                    if not isinstance(vars(value)[part], ModuleType):
                        self.imported[value.__name__, part] = None


def fingerprint(item: Any) -> str:
    return Fingerprint().hash(item)


def as_loaded(imported: list[tuple[str, str]]) -> str:
    """The fingerprint of this process's own copy of the named code."""
    modules = [(import_module(module), name) for module, name in imported]
    return fingerprint(
        [getattr(module, name, None) if name else module for module, name in modules]
    )


def is_own(module: str) -> bool:
    """Is it a notebook, a reader's module or ours? Those may change with no new version."""
    path = getattr(sys.modules.get(module), "__file__", None)
    if module.partition(".")[0] in ("__main__", "helpers"):
        return True
    return bool(path) and not str(path).startswith(LIBRARIES)


def is_plain(item: Any) -> bool:
    return isinstance(item, FunctionType | str | int | float | tuple)


def version(module: str) -> str:
    return str(getattr(sys.modules.get(module.partition(".")[0]), "__version__", ""))


def steps(code: CodeType) -> Iterator[tuple[str, Any]]:
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from steps(step.argval)
        elif step.opname != "NOP":
            yield step.opname, step.argval


@cache
def instructions(code: CodeType) -> str:
    """The bytecode with its constants written out. A set's order varies, so it is sorted."""
    spelt = [
        (name, sorted(map(repr, value)) if isinstance(value, frozenset) else value)
        for name, value in steps(code)
    ]
    return repr((code.co_varnames, code.co_argcount, code.co_exceptiontable, spelt))


@cache
def names_in(code: CodeType, kind: str) -> list[str]:
    return sorted({value for name, value in steps(code) if kind in name and isinstance(value, str)})
