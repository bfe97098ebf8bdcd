"""Print the table for each named group (default: all of them)."""

import os
import platform
import subprocess
import sys
from functools import partial
from importlib.metadata import version

import click
import lightgbm
import xgboost
from threadpoolctl import threadpool_info

from benchmarks import inputs, networks, predicting, stumps, trees
from benchmarks.timing import HEADER, Contender, duration, fastest
from helpers.datasets import load_boston
from helpers.settings import Settings

RACES = [
    stumps.boosting,
    stumps.curve,
    trees.tree,
    trees.pruning,
    trees.forest,
    networks.network,
    predicting.predict,
]


def waits() -> None:
    """What a reader waits for before any model runs."""
    imports = [
        Contender(
            f"`import {name}`",
            partial(subprocess.check_call, [sys.executable, "-c", f"import {name}"]),
        )
        for name in ("helpers", "sklearn.tree")
    ]
    loaders = {
        "boston": load_boston,
        "virus": inputs.virus.__wrapped__,
        "alphabets": inputs.letters.__wrapped__,
    }
    for step in imports + [Contender(f"`load_{name}`", load) for name, load in loaders.items()]:
        print(f"| {step.name} | {duration(fastest([step]).seconds)} |", flush=True)


GROUPS = {group.__name__: group for group in [*RACES, waits]}


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
def main(groups: tuple[str, ...]) -> None:
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, OpenBLAS kernel {', '.join(kernels)}; "
        f"Python {platform.python_version()}, {versions}, lightgbm {lightgbm.__version__}, "
        f"xgboost {xgboost.__version__}.{' DEMO DATA stands in.' * Settings().demo}"
    )
    for name in groups or GROUPS:
        header = "| Step | Time |\n|---|--:|" if name == "waits" else HEADER
        print(f"\n### {name.capitalize()}\n\n{GROUPS[name].__doc__}\n\n{header}", flush=True)
        GROUPS[name]()


main()
