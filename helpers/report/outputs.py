"""What an executed notebook's outputs hold."""

from itertools import groupby

from nbformat import NotebookNode


def page_record(notebook: NotebookNode) -> dict:
    """What its Page says of its data and warnings, with the answers that its cells now show."""
    notes = [out.get("metadata", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    record: dict = next((note["page"] for note in notes if "page" in note), {})
    answers = {item: text for note in notes for item, text in note.get("answer", {}).items()}
    return {**record, "answers": answers} if answers and record else record


def settle_streams(notebook: NotebookNode) -> NotebookNode:
    """Join printed text, and let each carriage return overwrite its line, as JupyterLab does."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            runs = [list(run) for _, run in groupby(cell.outputs, lambda o: o.get("name", id(o)))]
            for run in runs:
                if "text" in run[0]:
                    lines = "".join(output.text for output in run).split("\n")
                    run[0].text = "\n".join(map(overwritten, lines))
            cell.outputs = [run[0] for run in runs if run[0].get("text", "shown").strip()]
    return notebook


def overwritten(line: str) -> str:
    shown = ""
    for attempt in line.split("\r"):
        shown = attempt + shown[len(attempt) :]
    return shown.rstrip(" ") if "\r" in line else shown
