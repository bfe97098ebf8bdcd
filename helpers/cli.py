"""The `stumps-to-nets` command. Slow imports wait until a command needs them."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from helpers.errors import InputError
from helpers.settings import Settings, cache_folder, project_root

PACKAGE = Path(__file__).parent
# A wheel carries the notebooks inside the package; a checkout keeps them beside it.
STARTER = PACKAGE / "starter" if (PACKAGE / "starter").is_dir() else PACKAGE.parent
NOTEBOOKS = "[0-9][0-9]_*.ipynb"


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands)
@click.version_option(package_name="stumps-to-nets")
def main() -> None:
    """Six notebooks on stumps, boosting, trees, pruning, forests and neural networks."""


def with_settings(command: Callable) -> Callable:
    """An option for each setting. One that is left out comes from its environment variable."""
    for setting in reversed(fields(Settings)):
        text, is_flag = f"{setting.metadata['help']} [{setting.name.upper()}]", setting.type is bool
        command = click.option(f"--{setting.name}", is_flag=is_flag, help=text)(command)
    return command


def apply(options: dict[str, Any]) -> Settings:
    """Check the settings, and hand them to the kernels."""
    settings = Settings(**{name: value for name, value in options.items() if value})
    os.environ.update(settings.as_environment())
    return settings


def check_inputs(settings: Settings) -> None:
    """A bad file or address should stop the run now, not after the long notebooks before it."""
    from helpers import datasets, sweeps

    if settings.scheduler:
        sweeps.connect(settings.scheduler).close()
    for name, load in (("virus", datasets.load_virus), ("alphabets", datasets.load_alphabets)):
        if not settings.demo and datasets.files.files_in(settings.folder(name)):
            load(settings.folder(name))


def own_notebooks() -> list[Path]:
    return sorted((project_root() / "notebooks").glob(NOTEBOOKS))


def python_module(*arguments: str | Path, **options: Any) -> None:
    if status := subprocess.call([sys.executable, "-m", *arguments], cwd=project_root(), **options):
        sys.exit(status)


@main.command()
@with_settings
def report(**options: Any) -> None:
    """Run the notebooks, and write reports/index.html and reports/report.pdf."""
    check_inputs(apply(options))
    from helpers.report.execute import execute
    from helpers.report.export import FILES, export

    root, own = project_root(), own_notebooks()
    paths = own or sorted((STARTER / "notebooks").glob(NOTEBOOKS))
    export([execute(path, path.parent if own else root) for path in paths], root / "reports")
    click.echo(f"Wrote {' and '.join(str(Path('reports', name)) for name in FILES)}")


@main.command()
@with_settings
def notebooks(**options: Any) -> None:
    """Refresh the outputs stored in notebooks/."""
    if not own_notebooks():
        raise InputError("There are no notebooks here. Get them with `stumps-to-nets init .`")
    check_inputs(apply(options))
    import nbformat

    from helpers.report.execute import execute

    for path in own_notebooks():
        before, fresh = path.read_bytes(), execute(path, path.parent)
        if path.read_bytes() != before:
            raise InputError(f"{path.name} was edited while it ran, so it is left as you saved it.")
        draft = path.with_name(f".{path.name}.new")
        nbformat.write(fresh, draft)
        draft.replace(path)


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Put the notebooks and a data folder in FOLDER. Files that exist are kept."""
    for source in [*sorted((STARTER / "notebooks").glob(NOTEBOOKS)), STARTER / "data/README.md"]:
        target = folder / source.relative_to(STARTER)
        if target.exists():
            click.echo(f"Kept your {target}")
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            click.echo(f"Wrote {shutil.copyfile(source, target)}")


@main.command(context_settings={"ignore_unknown_options": True})
@with_settings
@click.argument("jupyter_options", nargs=-1)
def lab(jupyter_options: tuple[str, ...], **options: Any) -> None:
    """Open JupyterLab."""
    apply(options)
    python_module("jupyterlab", *jupyter_options)


@main.command()
def clean() -> None:
    """Remove the cache and the built report. Data and notebooks stay."""
    shutil.rmtree(cache_folder(), ignore_errors=True)
    for name in ("index.html", "report.pdf"):
        (project_root() / "reports" / name).unlink(missing_ok=True)


@main.command()
def test() -> None:
    """In a checkout: run ruff, mypy, pytest and nbval. DATA switches on the real-data tests."""
    names = {setting.name.upper() for setting in fields(Settings)}
    bare = {name: value for name, value in os.environ.items() if name not in names}
    real = {"DATA": str(Settings().folder(""))} if os.environ.get("DATA") else {}
    python_module("ruff", "check")
    python_module("ruff", "format", "--check")
    python_module("mypy")
    python_module("pytest", "-q", env=bare | real)
    nbval = ["pytest", "-q", "--nbval-lax", "--nbval-current-env", "--nbval-cell-timeout=300"]
    with tempfile.TemporaryDirectory() as no_data:
        python_module(*nbval, *own_notebooks()[:2], env=bare | {"DATA": no_data})
        python_module(*nbval, *own_notebooks()[2:], env=bare | {"DEMO": "1", "QUICK": "1"})


@main.command()
@with_settings
@click.argument("groups", nargs=-1)
def bench(groups: tuple[str, ...], **options: Any) -> None:
    """In a checkout: time each algorithm beside the libraries."""
    apply(options)
    python_module("benchmarks", *groups)
