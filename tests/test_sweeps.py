import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest
from support import ROOT, free_port, running, wait_until
from xgboost import XGBClassifier

from helpers import NeuralNetClassifier, forest_grid
from helpers.algorithms.trials import trial
from helpers.errors import InputError
from helpers.sweeps import Sweep
from helpers.sweeps.workers import connect


def stamped(shared, number):
    """Differs on every call, so equal results mean that the cache answered."""
    return shared + number, np.random.default_rng().random()


def test_cache_follows_data_and_tasks(tmp_path):
    sweep = Sweep(tmp_path, n_jobs=1)
    first = list(sweep(stamped, 10, [(1,), (2,)]))
    again = list(sweep(stamped, 10, [(3,), (2,), (1,), (3,)]))
    assert [total for total, _ in again] == [13, 12, 11, 13]
    assert again[1:3] == first[::-1]
    assert next(sweep(stamped, 20, [(1,)]))[0] == 21


def test_cache_follows_a_function_edited_in_a_notebook(tmp_path):
    sweep = Sweep(tmp_path, n_jobs=1)
    for factor in (2, 3):
        cell = {"__name__": "__main__", "factor": factor}
        exec("def scaled(shared): return factor * shared", cell)
        assert list(sweep(cell["scaled"], 5, [()])) == [5 * factor]


def in_python(folder, script):
    """The last word that it prints."""
    start = "from pathlib import Path; from helpers.sweeps import Sweep; sweep = Sweep('cache')\n"
    return subprocess.check_output([sys.executable, "-Bc", start + script], cwd=folder).split()[-1]


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


SETTLED = """
from helpers.algorithms.network import has_settled
{}
print(list(sweep(has_settled, [1.0] * 30, [(0.1,)])))
"""


def test_cache_follows_the_packages_code_and_nothing_else(tmp_path):
    shutil.copytree(ROOT / "helpers", tmp_path / "helpers")
    source = tmp_path / "helpers" / "algorithms" / "network.py"
    assert in_python(tmp_path, SETTLED.format("")) == b"[True]"
    edit(source, "def has_settled", "# A comment.\nUNUSED = 1\ndef has_settled")
    edit(source, "Progress is judged", "It is judged")
    edit(source.with_name("gram.py"), "4096", "2048")
    assert in_python(tmp_path, SETTLED.format("")) == b"[True]"
    assert len(list(tmp_path.rglob("*.result"))) == 1
    edit(source, "PATIENCE = 20", "PATIENCE = 200")
    assert in_python(tmp_path, SETTLED.format("")) == b"[False]"


def test_an_edit_under_a_live_kernel_mixes_nothing_up(tmp_path):
    shutil.copytree(ROOT / "helpers", tmp_path / "helpers")
    source = tmp_path / "helpers" / "algorithms" / "network.py"
    change = (
        f"p = Path({str(source)!r}); p.write_bytes(p.read_bytes().replace(b'E = 20', b'E = 200'))"
    )
    assert in_python(tmp_path, SETTLED.format(change)) == b"[True]", "the code as loaded"
    assert in_python(tmp_path, SETTLED.format("")) == b"[False]", "the code as edited"
    edit(source, "E = 200", "E = 20")
    assert in_python(tmp_path, SETTLED.format("")) == b"[True]"


@pytest.mark.parametrize(
    "task",
    [
        "import mine\ndef task(_): return mine.value()",
        "from mine import value\ndef task(_): return value()",
        "def task(_):\n    from mine import value\n    return value()",
        "from mine import Holder\ndef task(_): return Holder().value",
        "import mine\ndef task(_): return getattr(mine, 'val' + 'ue')()",
        "import mine\ndef task(shared): return shared['f']()\nshared = {'f': mine.value}",
    ],
    ids=["module", "function", "inner import", "class", "getattr", "shared"],
)
def test_cache_follows_a_readers_own_module(task, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import functools\nN = 1\n@functools.cache\ndef value(): return N\n"
        "class Holder:\n    @property\n    def value(self): return value()\n"
    )
    script = f"shared = None\n{task}\nprint(*Sweep('cache', n_jobs=1)(task, shared, [()]))"
    assert in_python(tmp_path, script) == b"1"
    edit(tmp_path / "mine.py", "N = 1", "N = 22")
    assert in_python(tmp_path, script) == b"22"


def test_a_notebooks_function_is_cached_across_kernels(tmp_path):
    cell = "import os\ndef task(shared): return os.getpid() if 'a' in {'a', 'b', 'c'} else 0"
    script = "exec(compile({!r}, {!r}, 'exec'))\nprint(*sweep(task, None, [()]))"
    first = in_python(tmp_path, script.format(cell, "cell-1"))
    assert in_python(tmp_path, script.format("# A comment.\n\n" + cell, "cell-7")) == first


def test_a_fold_keeps_only_its_total(tmp_path):
    sweep = Sweep(tmp_path, n_jobs=1)
    total = sweep.fold(stamped, 10, [(1,), (2,)], list)
    assert [value for value, _ in total] == [11, 12] and len(list(tmp_path.iterdir())) == 1
    assert sweep.fold(stamped, 10, [(1,), (2,)], list) == total


@pytest.mark.parametrize(
    "damage",
    [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[:20] + bytes([b[20] ^ 1]) + b[21:]],
)
def test_a_damaged_entry_is_computed_again(tmp_path, damage):
    sweep = Sweep(tmp_path, n_jobs=1)
    (first,) = sweep(stamped, 10, [(1,)])
    (entry,) = tmp_path.rglob("*.result")
    entry.write_bytes(damage(entry.read_bytes()))
    (second,) = sweep(stamped, 10, [(1,)])
    assert second[0] == 11 and second != first
    assert list(sweep(stamped, 10, [(1,)])) == [second]


def test_two_processes_share_a_cache(tmp_path):
    script = (
        "from operator import add; from helpers.sweeps import Sweep\n"
        "print(sum(Sweep('cache', n_jobs=1)(add, 1, [(i,) for i in range(100)])))"
    )
    with ThreadPoolExecutor() as pool:
        outputs = pool.map(
            lambda _: subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path), "ab"
        )
    assert [output.split()[-1] for output in outputs] == [b"5050", b"5050"]


def experiments(data, sweep):
    grid = forest_grid(*data.sets["train"], [50, 150], [0.3, 0.9], [2, 8], data.sets, sweep=sweep)
    networks = [(NeuralNetClassifier((20,), max_epochs=3, random_state=seed),) for seed in range(3)]
    weights = [result.model.coefs_[0] for result in sweep(trial, data.sets, networks)]
    boosters = [(XGBClassifier(n_estimators=9, max_depth=depth, n_jobs=1),) for depth in (2, 4)]
    return (
        grid,
        weights,
        [result.hits["test"] for result in sweep(trial, data.sets, boosters)],
    )


def assert_same(first, second):
    pd.testing.assert_frame_equal(first[0], second[0], check_exact=True)
    np.testing.assert_equal(first[1:], second[1:])


pytestmark = pytest.mark.filterwarnings("error:The workers have loaded other code")


@pytest.fixture(scope="module")
def serial(counts):
    return experiments(counts, Sweep(n_jobs=1))


def test_local_workers_do_not_change_results(counts, serial):
    assert_same(experiments(counts, Sweep(n_jobs=2)), serial)


def test_a_cluster_gives_the_same_results_even_if_a_worker_dies(counts, serial, tmp_path):
    port = free_port()
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        stack.enter_context(running(*dask, "scheduler", "--port", port, *local, cwd=tmp_path))
        worker = [*dask, "worker", address, "--nthreads", 1, "--no-nanny", *local]
        workers = [stack.enter_context(running(*worker, cwd=tmp_path)) for _ in range(2)]
        from distributed import Client

        watcher = stack.enter_context(Client(address, timeout=60, set_as_default=False))
        watcher.wait_for_workers(2, timeout=60)
        assert_same(experiments(counts, Sweep(scheduler=address)), serial)

        def stamp_once(shared, number):
            return shared.setdefault("stamp", np.random.default_rng().random())

        copies = Sweep(scheduler=address)(stamp_once, {}, [(n,) for n in range(20)])
        assert len(set(copies)) <= 2, "each worker should get the data only once"

        def kill_midway():
            wait_until(
                lambda: any(tmp_path.rglob("*.result")) and all(watcher.processing().values())
            )
            workers[0].kill()

        killer = threading.Thread(target=kill_midway)
        killer.start()
        assert_same(experiments(counts, Sweep(tmp_path / "cache", address)), serial)
        killer.join()
        assert len(watcher.nthreads()) == 1


def test_an_unreachable_scheduler_is_a_clear_error():
    with pytest.raises(InputError, match="No Dask scheduler"):
        connect(f"tcp://127.0.0.1:{free_port()}")
