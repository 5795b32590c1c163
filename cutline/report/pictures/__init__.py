"""Any chart as a picture for print: a fixed width, on white, with whole names, and legible in grey.

Matplotlib draws the very figure that Plotly draws on a page, so no browser is needed. It is imported on first use.
"""

from collections.abc import Sequence
from typing import Literal

from cutline.document.blocks import Chart
from cutline.document.chart_style import for_print

PictureFormat = Literal["png", "svg"]


def picture(chart: Chart, format: PictureFormat = "png", note: str = "") -> bytes:
    """A chart as the bytes of a PNG or an SVG file.

    A square chart is 85 mm wide and any other 170 mm. A PNG has 300 dpi, and in an SVG text stays text.
    The title is left to a caption. A `note` goes under the legend.
    """
    from .paper_layout import print_figure

    with for_print():
        figure = chart.figure()
    return print_figure(figure, chart.height, format, note)


def figure_picture(charts: Sequence[Chart], format: PictureFormat = "png", last_is_large: bool = False) -> bytes:
    """One chart as its `picture`, or two as lettered panels that are 170 mm wide together."""
    if len(charts) == 1:
        return picture(charts[0], format)
    from .panels import print_panels

    return print_panels(charts, format, last_is_large)
