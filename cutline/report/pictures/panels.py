"""Two charts side by side as one picture of a page's width, with a letter over each. Lengths are in millimetres."""

import io
import re
from collections.abc import Sequence

from PIL import Image

from cutline.document.blocks import Chart
from cutline.document.chart_style import for_print

from .paper_layout import Panel, print_figure

_MM = 1 / 25.4
_EVEN_WIDTHS = (85, 85)
_UNEVEN_WIDTHS = (74, 96)
_LETTERING = 14  # beside a panel's axes, which are otherwise as tall as the last panel is wide
_DPI = 300


def print_panels(charts: Sequence[Chart], format: str, last_is_large: bool) -> bytes:
    """The charts as the bytes of one PNG or SVG file."""
    widths = _UNEVEN_WIDTHS if last_is_large else _EVEN_WIDTHS
    pictures = []
    for letter, chart, width in zip("AB", charts, widths, strict=True):
        with for_print():
            figure = chart.figure()
        panel = Panel(letter, width * _MM, (widths[-1] - _LETTERING) * _MM)
        pictures.append(print_figure(figure, chart.height, format, "", panel))
    return _joined_svg(pictures) if format == "svg" else _joined_png(pictures)


def _joined_png(pictures: Sequence[bytes]) -> bytes:
    left, right = (Image.open(io.BytesIO(picture)) for picture in pictures)
    joined = Image.new("RGB", (left.width + right.width, max(left.height, right.height)), "white")
    joined.paste(left)
    joined.paste(right, (left.width, 0))
    output = io.BytesIO()
    joined.save(output, "png", dpi=(_DPI, _DPI), compress_level=3)
    return output.getvalue()


def _joined_svg(pictures: Sequence[bytes]) -> bytes:
    """Matplotlib's SVG files, each nested in one. Their units are points."""
    parts = []
    width = height = 0.0
    for picture in pictures:
        opening = re.search(r'<svg [^>]*viewBox="0 0 ([\d.]+) ([\d.]+)"[^>]*>', picture.decode())
        assert opening
        size = f'x="{width}" width="{opening[1]}" height="{opening[2]}"'
        parts.append(f"<svg {size}>{opening.string[opening.end() :]}")
        width += float(opening[1])
        height = max(height, float(opening[2]))
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    whole = f'<svg {names} width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}">'
    return f'{whole}<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'.encode()
