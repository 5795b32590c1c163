"""A picture's text: what it says, in which typefaces, and where it breaks."""

import html
import re
import textwrap
from typing import Any

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

SIZE = 8.0  # points
_USUAL = ("Arial", "Helvetica", "Liberation Sans")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # in XML


def writable(text: str) -> str:
    return _UNWRITABLE.sub(" ", text)


def plain(markup: str | None) -> str:
    """Plotly's text, whose only tag here is the line break."""
    return "\n".join(writable(html.unescape(line)) for line in (markup or "").split("<br>"))


def strings(held: Any) -> str:
    """All the text in a figure."""
    if isinstance(held, dict | list | tuple):
        return "".join(map(strings, held.values() if isinstance(held, dict) else held))
    return held if isinstance(held, str) else ""


def typefaces(text: str) -> list[str]:
    """The journals' usual one, Matplotlib's own, and any on this machine that have letters which those lack."""
    installed = {font.name: font for font in font_manager.fontManager.ttflist if not font.name.startswith("Last Res")}
    chosen = [*[name for name in _USUAL if name in installed][:1], "DejaVu Sans"]
    lacking = {ord(letter) for letter in writable(text)}
    for name in [*chosen, *sorted(installed)]:
        if not lacking:
            break
        face = font_manager.get_font(installed[name].fname)
        if found := {code for code in lacking if face.get_char_index(code)}:
            chosen, lacking = [*chosen, name], lacking - found
    return list(dict.fromkeys(chosen))


def inches(text: str, size: float = SIZE) -> float:
    font = FontProperties(size=size)
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n")) / 72


def wrapped(text: str, room: float, size: float = SIZE) -> str:
    """Broken into lines of at most so many inches; after a colon, if that will do."""
    if ": " in text and inches(text, size) > room >= inches(halved := ":\n".join(text.rsplit(": ", 1)), size):
        return halved
    broken, letters = text, len(text) + 1
    while letters > 4 and (wide := inches(broken, size)) > room:
        letters = max(4, min(letters - 1, int(max(map(len, broken.split("\n"))) * room / wide) + 2))
        broken = "\n".join(textwrap.fill(line, letters) for line in text.split("\n"))
    return broken
