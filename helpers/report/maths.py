"""Find the formulas that MathJax would find, and have pandoc translate them all in one run."""

import json
import re
from pathlib import Path

import pypandoc
from bs4 import BeautifulSoup, NavigableString, Tag

from helpers.report.cells import Cell

FORMULA = re.compile(
    r"(\$\$.+?\$\$|\\\[.+?\\\]|\\begin\{(?P<name>[a-zA-Z]+\*?)\}.*?\\end\{(?P=name)\}"
    r"|(?<!\\)\$(?:\\.|[^$\\])+\$|\\\(.+?\\\))",
    re.S,
)
NOT_MATHS = "pre, code, script, style, textarea, svg, .mathjax_ignore, .tex2jax_ignore, .gap"


def typeset(cells: list[Cell], target: str) -> None:
    """Each formula becomes MathML for "html", or for "typst" a span that carries its code."""
    found = [(cell, span) for cell in cells for span in mark_formulas(cell.html)]
    wanted = [[respelt(span.text), span["class"] == ["display"]] for _, span in found]
    options = [f"--lua-filter={Path(__file__).with_name('maths.lua')}", f"--metadata=to:{target}"]
    listing = f"```\n{json.dumps(wanted)}\n```"
    results = pypandoc.convert_text(
        listing, "plain", "markdown", [*options, "--quiet"], verify_format=False
    )
    for (cell, span), code in zip(found, json.loads(results) if found else []):
        if code is False:
            cell.gap(span, f"the formula {span.text.strip()}")
        elif target == "html":
            span.clear()
            span.extend(BeautifulSoup(code, "html.parser").contents)
            for name in span.select("mi"):  # browsers leave no space around ln or max
                if len(name.text) > 1:
                    name["class"] = "function"
        else:
            span["data-typst"], span["title"] = code, f"the formula {span.text.strip()}"


def mark_formulas(html: BeautifulSoup) -> list[Tag]:
    spans, ignored = [], {id(element) for element in html.select(NOT_MATHS)}
    for text in html.find_all(string=FORMULA):
        if type(text) is NavigableString and not ignored.intersection(map(id, text.parents)):
            parts: list = FORMULA.split(text)
            del parts[2::3]  # the environments' names
            for i, formula in list(enumerate(parts))[1::2]:
                shown = formula.startswith(("$$", r"\[", r"\begin"))
                trim = 0 if formula.startswith(r"\begin") else 1 + (shown or formula[0] != "$")
                parts[i] = html.new_tag("span", string=formula[trim : len(formula) - trim])
                parts[i]["class"] = ["display" if shown else "inline"]
                spans.append(parts[i])
            text.replace_with(*parts)
    return spans


def respelt(tex: str) -> str:
    """What MathJax takes and pandoc does not: {\\rm x}, tags, and \\| as the bar of a norm."""
    tex = re.sub(r"(?<!\\)\\\|", r"\\Vert ", tex)
    tex = re.sub(r"\{\s*\\(rm|bf|it|cal|sf|tt)\b\s*", r"\\math\1{", tex)
    return re.sub(r"\\tag\*?\{([^}]*)\}", r"\\qquad\\text{(\1)}", tex).strip()
