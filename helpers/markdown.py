"""Numbers and names as they read in a sentence, and never as markup."""

import math
import re
from collections.abc import Iterable

MARKUP = re.compile(r"[!#$&*+/<=>@\[\\\]^_`|~]|^[-:]")


def plain(text: object) -> str:
    """Markdown that shows exactly this text."""
    escaped = MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", one_line(str(text)))
    # MathJax looks for dollars and backslashes after Markdown has run, but not across elements.
    escaped = re.sub(r"&#(36|92);", r"<span>\g<0></span>", escaped)
    return re.sub(r"^(\d+)([.)])", lambda item: f"{item[1]}&#{ord(item[2])};", escaped)


def one_line(text: str) -> str:
    """Line breaks and indents become single spaces. No-break spaces stay."""
    return re.sub(r"[ \t\r\n]+", " ", text).strip()


def fenced(text: str, language: str = "") -> str:
    """A code block that nothing in the text can close."""
    fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def spec_for(size: float) -> str:
    """The format that gives a number of this size four significant figures, or all its whole."""
    if not size or not math.isfinite(size):
        return "g"
    digits = math.floor(math.log10(abs(size))) + 1
    return f",.{max(0, 4 - digits)}f" if -4 < digits < 12 else ".3e"


def sig(number: float) -> str:
    """54.89, 0.0001234 or 123,456: enough figures at any scale."""
    return format(number, spec_for(number)).replace("-", "−")


def in_full(value: float) -> str:
    """A threshold or a cell, with its whole part intact and no noise from rounding."""
    return f"{value:.7g}" if abs(value) < 1e6 else f"{value:,.15g}"


def count(n: int, noun: str, plural: str = "") -> str:
    """1 row, 2,000 rows."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 12) -> str:
    """a, b and c. A long list ends in how many more there are."""
    words = list(map(str, items))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
