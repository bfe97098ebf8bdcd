"""The box of answers at the top of a notebook."""

import json
from typing import Any

import mistune
from IPython.display import DisplayHandle, display

from helpers.markdown import one_line, plain

IN_ASSIGNMENT = {f"B{n}": f"CS5100J task {n}" for n in (1, 2, 3)} | {
    item: f"COL774 {number}"
    for item, number in {
        "T1": "1(a)",
        "T2": "1(a), first footnote",
        "T3": "1(b)",
        **{f"F{n}": f"1({letter})" for n, letter in enumerate("cde", 1)},
        **{f"N{n}": f"2({letter})" for n, letter in enumerate("abcdef", 1)},
    }.items()
}
# After a page reload the kernel can no longer reach the box, so each answer also puts itself there.
MIRROR = """<script>{{
const list = document.currentScript?.closest(".jp-Notebook")?.querySelector(".answers");
const old = list?.querySelector(".answer-" + CSS.escape({item}));
list?.querySelector(".no-answers")?.remove();
old ? (old.outerHTML = {entry}) : list?.insertAdjacentHTML("beforeend", {entry});
}}</script>"""


class AnswerBox:
    """The record, kept in the outputs' metadata, is what the report's first page is made from."""

    def __init__(self, record: dict[str, Any]) -> None:
        self.record: dict[str, Any] = record | {"answers": {}}
        self.handle = DisplayHandle()
        self.handle.display(box(self.record), metadata={"page": self.record}, raw=True)

    def add(self, item: str, text: str) -> None:
        self.record["answers"][item] = text = one_line(text)
        number = f" *{IN_ASSIGNMENT[item]}.*" if item in IN_ASSIGNMENT else ""
        quote = f"> **Answer to {item}.**{number} {text}"
        script = MIRROR.format(item=as_script(item), entry=as_script(entry(item, text)))
        shown = {"text/markdown": quote, "text/html": f"{mistune.html(quote)}{script}"}
        display(shown, metadata={"answer": {item: text}}, raw=True)
        self.refresh()

    def refresh(self) -> None:
        self.handle.update(box(self.record), metadata={"page": self.record}, raw=True)


def box(record: dict[str, Any]) -> dict[str, str]:
    parts = [f"> **{plain(warning)}**" for warning in record["warnings"]]
    parts += [f"**Data:** {plain('. '.join(sources(record)))}", "**The answers in brief**"]
    top = "\n\n".join(parts)
    answers, none = record["answers"].items(), "They appear here as the cells below run."
    lines = "\n".join(f"- **{item}.** {text}" for item, text in answers) or none
    items = "".join(entry(*answer) for answer in answers) or f'<li class="no-answers">{none}</li>'
    html = f'{mistune.html(top)}<ul class="answers">{items}</ul>'
    return {"text/markdown": f"{top}\n\n{lines}", "text/html": html}


def sources(record: dict[str, Any]) -> list[str]:
    return [record[key] for key in ("source", "other source") if key in record]


def entry(item: str, text: str) -> str:
    paragraph = str(mistune.html(f"**{item}.** {text}")).strip()
    return f'<li class="answer-{item}">{paragraph.removeprefix("<p>").removesuffix("</p>")}</li>'


def as_script(text: str) -> str:
    return json.dumps(text).replace("<", r"\u003c")
