"""Text in any script, in figures and on paper: in a font that has it, or else in Latin letters."""

from functools import cache

from anyascii import anyascii
from matplotlib import font_manager

USUAL = "DejaVu Sans"  # Matplotlib brings it along


@cache
def family_of(character: str) -> str | None:
    if character.isascii() or not character.isprintable():
        return USUAL
    fonts = sorted(font_manager.fontManager.ttflist, key=lambda font: font.name != USUAL)
    for font in fonts:
        is_real = font.style == "normal" and not font.name.startswith("Last Resort")
        if is_real and font_manager.get_font(font.fname).get_char_index(ord(character)):
            return font.name
    return None


def families_for(text: str) -> list[str]:
    return list(dict.fromkeys([USUAL, *filter(None, map(family_of, text))]))


def legible(text: str) -> str:
    return "".join(c if family_of(c) else anyascii(c) for c in text)
