"""The report as a PDF: pandoc turns the cells' HTML into Typst, which sets it."""

import json
import re
from collections.abc import Iterator
from copy import copy
from io import BytesIO
from itertools import zip_longest
from pathlib import Path
from urllib.request import urlopen
from uuid import uuid4

import matplotlib
import pypandoc
import typst
from bs4 import NavigableString, Tag
from PIL import Image

from helpers.errors import InputError
from helpers.fonts import legible
from helpers.report import links, maths
from helpers.report.cells import Cell
from helpers.report.web import align_numbers

HERE = Path(__file__).parent
TABLE_LETTERS = 100
LONG_LINE = r"(?=.{107})(.{40,105}[ ,]|.{106})"  # the part that fits, up to a space if it has one
Places = list[tuple[Cell, Tag]]
MOVING = "script, iframe, video, audio, canvas, object, embed"


def write_pdf(parts: links.Parts, work: Path, **texts: str) -> None:
    """It is written as report.pdf in `work`, a scratch folder."""
    links.connect(parts)
    cells = [cell for part in parts.values() for cell in part]
    maths.typeset(cells, "typst")
    for cell in cells:
        flatten(cell)
        save_pictures(cell, work)
        align_numbers(cell)
        for table in cell.html.select("table"):
            table.replace_with(*narrow_tables(table))
    fonts = typst.Fonts(font_paths=[Path(matplotlib.get_data_path(), "fonts", "ttf")])
    risky = [(cell, span) for cell in cells for span in cell.html.select("[data-typst]")]
    for cell, span in refused(risky, work, fonts):
        cell.gap(span, str(span["title"]))

    front, *body = cells
    solutions = [cell.html for cell in body if "solution" in cell.tags]
    pieces: list = [f'<div class="front">{front.html}</div>']
    pieces += [cell.html for cell in body if "solution" not in cell.tags]
    pieces += ["<h1>Solutions</h1>", *solutions] if solutions else []
    options = [f"--lua-filter={HERE / 'paper.lua'}", "--wrap=none", "--quiet"]
    html = "\n".join(map(str, pieces))
    code = pypandoc.convert_text(html, "typst", "html+raw_html", options, verify_format=False)
    (work / "report.typ").write_text((HERE / "template.typst").read_text("utf-8") + code, "utf-8")
    inputs = {name: legible(text) for name, text in texts.items()}
    try:
        typst.compile(work / "report.typ", work / "report.pdf", font_paths=fonts, sys_inputs=inputs)
    except typst.TypstError as error:
        raise InputError(f"The PDF could not be typeset: {error}. Check your edits.") from None


def flatten(cell: Cell) -> None:
    """Unfold what is folded, mark what moves, break long lines, and spell what no font has."""
    for element in cell.html.select("style, details.code > summary"):
        element.decompose()
    for element in cell.html.select(MOVING):
        is_script = element.name == "script"
        cell.gap(element, "a script's output" if is_script else f"a live <{element.name}>")
    for summary in cell.html.select("summary"):
        summary.name = "strong"
        summary.wrap(cell.html.new_tag("p"))
    for element in cell.html.select("details, center"):
        element.name = "div"
    for block in cell.html.select("pre"):
        text = re.sub(LONG_LINE, "\\1\n", block.text.rstrip())
        block.attrs = {"class": "python"} if block.find_parent(class_="highlight") else {}
        block.string = text
    for text in cell.html.find_all(string=re.compile(r"[^\0-\u024f]")):
        if type(text) is NavigableString:
            text.replace_with(legible(text))


def save_pictures(cell: Cell, work: Path) -> None:
    for picture in cell.html.select("img, svg:not(svg svg)"):
        source, file = str(picture.get("src", "")), work / uuid4().hex
        width = re.fullmatch(r"(\d+)(px)?", str(picture.get("width")))
        size = f"{min(100, int(width[1]) / 6.4)}%" if width else "auto"
        try:
            if picture.name == "svg":  # the parser has put its names in lower case
                picture["xmlns"] = "http://www.w3.org/2000/svg"
                content = str(picture).replace("viewbox=", "viewBox=").encode()
            elif source.startswith("data:"):
                content = urlopen(source.replace("\n", "")).read()
            else:
                raise ValueError("the report never uses the network")
            is_svg = picture.name == "svg" or source.startswith("data:image/svg")
            if is_svg or (image := Image.open(BytesIO(content))).format in ("PNG", "JPEG"):
                file.write_bytes(content)
            else:
                image.convert("RGBA").save(file, "png")
        except (OSError, ValueError):
            is_embedded = source.startswith("data:")
            cell.gap(picture, "a damaged picture" if is_embedded else f"the picture at {source}")
            continue
        alt = json.dumps(" ".join(str(picture.get("alt", "")).split()), ensure_ascii=False)
        code = f'#picture("{file.name}", {size}, {alt});'
        traits = {"data-typst": code, "title": "a picture"}
        picture.replace_with(cell.html.new_tag("span", attrs=traits))


def refused(risky: Places, work: Path, fonts: typst.Fonts) -> Places:
    """The formulas and pictures that Typst cannot set, found by halving."""
    stub = "#let picture(file, width, alt) = image(file, width: 1cm)\n"
    code = "\n\n".join(str(span["data-typst"]) for _, span in risky)
    (work / "trial.typ").write_text(stub + code, "utf-8")
    try:
        typst.compile(work / "trial.typ", font_paths=fonts)
    except typst.TypstError:
        if not (half := len(risky) // 2):
            return risky
        return refused(risky[:half], work, fonts) + refused(risky[half:], work, fonts)
    return []


def narrow_tables(table: Tag) -> Iterator[Tag]:
    """A table too wide for the page, as several that each repeat its first column."""
    spread_out(table)
    columns = zip_longest(*(row.select("th, td") for row in table.select("tr")))
    words = ([w for entry in column if entry for w in entry.text.split(" ")] for column in columns)
    first, *widths = [3 + max(map(len, column), default=0) for column in words] or [0]
    groups, room = [[0]], TABLE_LETTERS - first
    for number, width in enumerate(widths, 1):
        if width > room and groups[-1][1:]:
            groups, room = [*groups, [0]], TABLE_LETTERS - first
        groups[-1].append(number)
        room -= width
    for group in groups:
        part = copy(table)
        for row in part.select("tr"):
            for number, entry in enumerate(row.select("th, td")):
                if number not in group:
                    entry.decompose()
        yield part


def spread_out(table: Tag) -> None:
    """Give every place in the grid a cell of its own."""
    rows = table.select("tr")
    for number, row in enumerate(rows):
        place = 0
        while place < len(entries := row.find_all(["th", "td"], recursive=False)):
            entry = entries[place]
            if (across := str(entry.attrs.pop("colspan", ""))).isdigit() and int(across) > 1:
                entry.insert_after(
                    Tag(name=entry.name, attrs={**entry.attrs, "colspan": str(int(across) - 1)})
                )
            if (down := str(entry.attrs.pop("rowspan", ""))).isdigit():
                for lower in rows[number + 1 : number + int(down)]:
                    beside = lower.find_all(["th", "td"], recursive=False)
                    lower.insert(
                        lower.index(beside[place]) if beside[place:] else len(lower),
                        Tag(name=entry.name),
                    )
            place += 1
