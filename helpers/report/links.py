"""Anchors for the headings, and links that lead to them across the joined notebooks."""

import re
from pathlib import Path
from urllib.parse import unquote

from bs4 import Tag

from helpers.report.cells import Cell

Parts = dict[str, list[Cell]]  # by the notebook's file name; "" is the first page


def connect(parts: Parts) -> list[Tag]:
    """Return the headings. A link is looked up in its own notebook first, by JupyterLab's name."""
    headings, anchors = list[Tag](), dict[tuple[str, str], object]()
    for name, cells in parts.items():
        for cell in cells:
            for element in cell.html.select("h1, h2, h3, h4, h5, h6, a[id], a[name]"):
                own = str(element.get("id") or element.get("name") or "")
                item = re.match(r"([A-Z]\d+)\. ", element.text)
                is_free = item and ("", item[1]) not in anchors
                element["id"] = (
                    item[1] if item and is_free else f"part-{len(anchors)}-{len(headings)}"
                )
                for known in ("", own, element.text.strip().replace(" ", "-"), item and item[1]):
                    for scope in (name, ""):
                        anchors.setdefault((scope, str(known or "").lower()), element["id"])
                headings += [element] * (element.name != "a")
    for name, cells in parts.items():
        for link in (link for cell in cells for link in cell.html.select("a[href]")):
            file, _, place = (unquote(part) for part in str(link["href"]).partition("#"))
            if not file or Path(file).name in parts:
                scopes = [Path(file).name] if file else [name, ""]
                if found := [
                    anchors[s, place.lower()] for s in scopes if (s, place.lower()) in anchors
                ]:
                    link["href"] = f"#{found[0]}"
                else:  # it leads nowhere in JupyterLab either, so keep just its text
                    link.unwrap()
    return headings
