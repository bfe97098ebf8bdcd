"""The `stumps-to-nets` command. Slow imports wait until a command needs them."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from helpers.errors import InputError
from helpers.settings import (
    DEFAULTS,
    FLAG,
    HELP,
    NOTEBOOKS,
    Settings,
    cache_folder,
    file_text,
    project_root,
)

STORED = "These are the outputs stored in the notebooks. Nothing was run for this report."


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
    """An option for each setting. One that is left out comes from the environment or the file."""
    for name, default in reversed(DEFAULTS.items()):
        flag = f"--{name}/--no-{name}" if isinstance(default, bool) else f"--{name}"
        command = click.option(flag, default=None, help=f"{HELP[name]} [{name.upper()}]")(command)
    return command


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were typed. A path is meant from the folder that it was typed in."""
    typed = {name: value for name, value in options.items() if value is not None}
    for name in ("data", "table"):
        if typed.get(name) and Path(typed[name]).exists():
            typed[name] = Path(typed[name]).resolve()
    return typed


def as_flags(values: dict[str, Any]) -> dict[str, str]:
    return {FLAG + name.upper(): str(value) for name, value in values.items()}


def apply(options: dict[str, Any]) -> Settings:
    """Check the settings, and hand the flags on to the kernels."""
    os.environ.update(as_flags(given(options)))
    settings = Settings()
    for notice in settings.notices:
        click.echo(notice)
    # That has been said once, so the kernels get the outcome with no more notices.
    for name in DEFAULTS:
        if os.environ.pop(name.upper(), None):
            value = getattr(settings, name)
            os.environ.update(as_flags({name: ",".join(value) if type(value) is list else value}))
    return settings


def only(command: Callable) -> Callable:
    return click.argument("only", nargs=-1, envvar=[FLAG + "ONLY", "ONLY"])(command)


def python_module(*arguments: str | Path, **options: Any) -> None:
    if status := subprocess.call([sys.executable, "-m", *arguments], cwd=project_root(), **options):
        sys.exit(status)


@main.command()
@with_settings
@only
@click.option(
    "--stored/--no-stored",
    envvar=[FLAG + "STORED", "STORED"],
    help="Run nothing, and export the saved outputs. [STORED]",
)
def report(only: tuple[str, ...], stored: bool, **options: Any) -> None:
    """Run the notebooks, or ONLY some such as 01 02, into reports/index.html and report.pdf."""
    from helpers import project
    from helpers.report.export import FILES, export

    settings, root, notes = apply(options), project_root(), [STORED] * stored
    paths = project.named(project.notebooks_in(root) or project.notebooks_in(project.STARTER), only)
    if settings.table and not only and not stored:
        paths, why = project.for_table(paths, settings)
        click.echo(why)
        notes.append(why)
    done = {path: project.read(path) for path in paths} if stored else project.run(paths, settings)
    export(dict(done), root / "reports", settings.title, settings.author, notes)
    click.echo(f"Wrote {' and '.join(os.path.relpath(root / 'reports' / name) for name in FILES)}")


@main.command()
@with_settings
@only
def notebooks(only: tuple[str, ...], **options: Any) -> None:
    """Refresh the outputs stored in notebooks/, or in ONLY some of them."""
    import nbformat

    from helpers import project
    from helpers.notebook.sources import NOT_REAL
    from helpers.report.outputs import page_record

    settings = apply(options)
    if not (paths := project.named(project.notebooks_in(project_root()), only)):
        raise InputError("There are no notebooks here. Get them with `stumps-to-nets init .`")
    if settings.table and not only:
        paths = project.for_table(paths, settings)[0]
    before = {path: path.read_bytes() for path in paths}
    for path, fresh in project.run(paths, settings):
        if path.read_bytes() != before[path]:
            raise InputError(f"{path.name} was edited while it ran, so it is left as you saved it.")
        for warning in page_record(fresh).get("warnings", []):
            if warning.startswith(f"{NOT_REAL} Could not download"):
                raise InputError(f"{path.name} keeps its stored outputs.{warning[len(NOT_REAL) :]}")
        draft = path.with_name(f".{path.name}.new")
        nbformat.write(fresh, draft)
        draft.replace(path)


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--student", is_flag=True, help="Leave out solutions, finished code and results.")
@with_settings
def init(folder: Path, student: bool, **options: Any) -> None:
    """Put the notebooks, settings.toml and a data folder in FOLDER. Files that exist are kept."""
    import nbformat

    from helpers.project import STARTER, notebooks_in, read
    from helpers.workbook.edition import for_students

    files = {"settings.toml": file_text(given(options))}
    for source in [*notebooks_in(STARTER), STARTER / "data/README.md"]:
        derive = student and source.suffix == ".ipynb"
        text = nbformat.writes(for_students(read(source))) if derive else source.read_text("utf-8")
        files[str(source.relative_to(STARTER))] = text
    for name, text in files.items():
        if (target := folder / name).exists():
            unused = name == "settings.toml" and given(options)
            advice = ", so add those settings to it yourself" if unused else ""
            click.echo(f"Kept your {target}{advice}")
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, "utf-8", newline="\n")
            click.echo(f"Wrote {target}")


@main.command()
@click.argument("handed_in", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--csv", type=click.Path(dir_okay=False), help="Save the marks as a table.")
@click.option(
    "--timeout", default=60.0, show_default=True, help="The seconds that a cell may take."
)
@with_settings
def check(handed_in: tuple[Path, ...], csv: str | None, timeout: float, **options: Any) -> None:
    """Mark notebooks, or folders of them. This RUNS their code, with your rights."""
    import pandas as pd

    from helpers.project import STARTER, notebooks_in
    from helpers.workbook.marking import mark

    apply(options)
    found = [p for at in handed_in for p in (sorted(at.rglob("*.ipynb")) if at.is_dir() else [at])]
    if not (paths := [path for path in found if ".ipynb_checkpoints" not in path.parts]):
        raise InputError("There are no notebooks there.")
    marks = []
    for path in paths:
        for line in mark(path, notebooks_in(STARTER), project_root(), timeout):
            click.echo(f"{line.file}: {line.item}: {line.result}. {line.comment}".rstrip())
            marks.append(line)
    if csv:  # a spreadsheet would take a cell that starts like a formula for one
        pd.DataFrame(marks).replace(r"^([-=+@])", r"'\1", regex=True).to_csv(csv, index=False)
    sys.exit(any(line.result != "right" for line in marks))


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
    names = {prefix + name.upper() for name in DEFAULTS for prefix in ("", FLAG)}
    bare = {name: value for name, value in os.environ.items() if name not in names}
    real = {"DATA": str(Settings().folder(""))} if Settings().data != "data" else {}
    python_module("ruff", "check")
    python_module("ruff", "format", "--check")
    python_module("mypy")
    python_module("pytest", "-q", env=bare | real)
    nbval = ["pytest", "-q", "--nbval-lax", "--nbval-current-env", "--nbval-cell-timeout=300"]
    paths = sorted((project_root() / "notebooks").glob(NOTEBOOKS))
    with tempfile.TemporaryDirectory() as no_data:
        given = DEFAULTS | {"data": no_data}  # as flags, so that they beat settings.toml
        for some, quick in ((paths[:2], {}), (paths[2:], {"demo": True, "quick": True})):
            python_module(*nbval, *some, env=bare | as_flags(given | quick))


@main.command()
@with_settings
@click.argument("groups", nargs=-1)
def bench(groups: tuple[str, ...], **options: Any) -> None:
    """In a checkout: time each algorithm beside the libraries."""
    apply(options)
    python_module("benchmarks", *groups)
