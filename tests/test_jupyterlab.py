"""A notebook in JupyterLab, in a real browser."""

import os
import sys
from contextlib import contextmanager

import nbformat
from support import browser_page, free_port, is_listening, run, running, wait_until

from helpers.report.outputs import page_record

NOTEBOOK = "window.jupyterapp?.shell.currentWidget"


@contextmanager
def jupyterlab(folder, environment):
    """A page, and a function that opens a notebook in it."""
    port, home = free_port(), str(folder / ".jupyter")
    options = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1"]
    options += [f"--port={port}", "--IdentityProvider.token=test", "--LabApp.news_url="]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    env = {**environment, "JUPYTER_CONFIG_DIR": home, "JUPYTER_DATA_DIR": home}
    with (
        browser_page(viewport={"width": 1200, "height": 9000}) as page,
        running(sys.executable, "-m", "jupyterlab", *options, cwd=folder, env=env),
    ):

        def open_notebook(name):
            page.goto(f"http://127.0.0.1:{port}/lab/tree/notebooks/{name}?token=test&reset")
            idle = f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status == 'idle'"
            page.wait_for_function(idle, timeout=60_000)

        wait_until(lambda: is_listening(port))
        yield page, open_notebook


def command(page, name):
    page.evaluate(f"jupyterapp.commands.execute('{name}').then(() => null)")


def edit(page, old, new):
    """Change the first cell that holds `old`, and select it."""
    page.evaluate(
        f"""([old, fresh]) => {{
            const notebook = {NOTEBOOK}.content;
            const texts = notebook.widgets.map(cell => cell.model.sharedModel);
            const at = texts.findIndex(text => text.getSource().includes(old));
            texts[at].setSource(texts[at].getSource().replace(old, fresh));
            notebook.activeCellIndex = at;
        }}""",
        [old, new],
    )


def test_the_box_and_the_slider_outlive_a_reload_and_the_kernel(tmp_path):
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    run(tmp_path, "init", ".", "--birthday", "1225")
    name = "01_boston_stumps.ipynb"
    with jupyterlab(tmp_path, os.environ) as (page, open_notebook):
        open_notebook(name)
        command(page, "notebook:run-all-cells")
        # R's answer for this birthday, both in the box at the top and under the question.
        expect(page.get_by_text("The test MSE is 49.80")).to_have_count(2)
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
        command(page, "docmanager:save")

        open_notebook(name)
        edit(page, "The test MSE is", "After a reload it is")
        command(page, "notebook:run-cell")
        expect(page.get_by_text("After a reload it is 49.80")).to_have_count(2)
        command(page, "docmanager:save")
        page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")

        open_notebook(name)
        expect(page.get_by_text("After a reload it is 49.80")).to_have_count(2)
        picture = page.locator(".slider img")
        before = picture.get_attribute("src")
        page.locator(".slider input").press("Home")
        expect(picture).not_to_have_attribute("src", before)
    saved = page_record(nbformat.read(tmp_path / "notebooks" / name, 4))
    assert saved["answers"]["B1"].startswith("After a reload")
