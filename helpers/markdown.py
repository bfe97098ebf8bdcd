"""Putting arbitrary text into Markdown without it turning into markup."""

import re


def plain(text: object) -> str:
    """Markdown that shows exactly this text."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", one_line(str(text)))
    # MathJax pairs dollar signs after Markdown has run, but never across elements.
    return escaped.replace(r"\$", r"<span>\$</span>")


def one_line(text: str) -> str:
    """Line breaks and indents become single spaces. No-break spaces stay."""
    return re.sub(r"[ \t\r\n]+", " ", text).strip()


def fenced(text: str, language: str = "") -> str:
    """A code block that nothing in the text can close."""
    fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"
