"""The student's edition of a notebook, derived from ours."""

import re
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.notebook.answers import IN_ASSIGNMENT

WORKED, OWN_WORK = "## The textbook version", "## Build it yourself"
GIVEN = "## Given\n\nThe steps and the exercises below use these. Run them as they are."


def for_students(notebook: NotebookNode) -> NotebookNode:
    """The ideas, the steps and the exercises, with the questions left for her to answer."""
    notebook = deepcopy(notebook)
    cells = [cell for cell in notebook.cells if "solution" not in cell.metadata.get("tags", [])]
    start, stop = (
        next(i for i, cell in enumerate(cells) if cell.source.startswith(heading))
        for heading in (WORKED, OWN_WORK)
    )
    given = [cell for cell in cells[start:stop] if "given" in cell.metadata.get("tags", [])]
    prose = "\n".join(cell.source for cell in cells[start:stop] if cell.cell_type == "markdown")
    questions = []
    for heading, item in re.findall(r"^(## ([A-Z]\d)\. .*)$", prose, re.M):
        task = f'*{IN_ASSIGNMENT[item]}.* State your answer with `page.answer("{item}", "...")`.'
        questions += [new_markdown_cell(f"{heading}\n\n{task}"), new_code_cell()]
    introduction = [new_markdown_cell(GIVEN)] if given else []
    notebook.cells = [*cells[:start], *introduction, *given, *cells[stop:-1], *questions, cells[-1]]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook
