"""A picture's text: what it says, in which typefaces, and where it breaks."""

import html
import re
import textwrap
from typing import Any

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

FONT_SIZE = 8.0  # points
POINTS_PER_INCH = 72
_JOURNAL_TYPEFACES = ("Arial", "Helvetica", "Liberation Sans")
_MATPLOTLIB_TYPEFACE = "DejaVu Sans"
_PLACEHOLDER_TYPEFACE = "Last Res"  # Matplotlib's Last Resort claims every letter, and draws a box for it
_SHORTEST_LINE = 4  # letters
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    """The text with a space for each character that an SVG file cannot hold."""
    return _NOT_IN_XML.sub(" ", text)


def from_markup(markup: str | None) -> str:
    """Plotly's markup as plain text. Its only tag here is the line break."""
    return "\n".join(writable(html.unescape(line)) for line in (markup or "").split("<br>"))


def all_text(value: Any) -> str:
    """All the text in a figure, or in any part of one, run together."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return "".join(map(all_text, value.values()))
    if isinstance(value, list | tuple):
        return "".join(map(all_text, value))
    return ""


def typefaces(text: str) -> list[str]:
    """The typefaces for a text: the journals' usual one, Matplotlib's, and any here with letters that those lack."""
    fonts = font_manager.fontManager.ttflist
    files = {font.name: font.fname for font in fonts if not font.name.startswith(_PLACEHOLDER_TYPEFACE)}
    journal_typefaces = [name for name in _JOURNAL_TYPEFACES if name in files]
    chosen = [*journal_typefaces[:1], _MATPLOTLIB_TYPEFACE]
    lacking = {ord(letter) for letter in writable(text)}
    for name in [*chosen, *sorted(files)]:
        if not lacking:
            break
        face = font_manager.get_font(files[name])
        supplied = {code for code in lacking if face.get_char_index(code)}
        if supplied and name not in chosen:
            chosen.append(name)
        lacking -= supplied
    return chosen


def text_inches(text: str, size: float = FONT_SIZE) -> float:
    """The width of a text's longest line, in inches."""
    font = FontProperties(size=size)
    widths = [text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in text.split("\n")]
    return max(widths) / POINTS_PER_INCH


def wrapped(text: str, room: float, size: float = FONT_SIZE) -> str:
    """The text in lines of at most `room` inches. If one break after its last colon will do, it has only that."""
    width = text_inches(text, size)
    if width > room and ": " in text:
        after_colon = ":\n".join(text.rsplit(": ", 1))
        if text_inches(after_colon, size) <= room:
            return after_colon
    broken = text
    line_letters = len(text) + 1
    while width > room and line_letters > _SHORTEST_LINE:
        longest_line = max(map(len, broken.split("\n")))
        likely_to_fit = int(longest_line * room / width) + 2
        line_letters = max(_SHORTEST_LINE, min(line_letters - 1, likely_to_fit))
        broken = "\n".join(textwrap.fill(line, line_letters) for line in text.split("\n"))
        width = text_inches(broken, size)
    return broken
