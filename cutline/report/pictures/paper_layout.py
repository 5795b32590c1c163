"""A figure laid out on paper. Lengths are in inches. The width is fixed, and the height is what the content needs."""

import io
import math
import threading
import warnings
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.transforms import Bbox

from cutline.document.chart_style import Figure

from .axes import set_axis
from .lettering import FONT_SIZE, POINTS_PER_INCH, all_text, from_markup, text_inches, typefaces, wrapped, writable
from .traces import draw_shape, draw_trace, is_in_legend, legible_in_grey, on_shared_bins

_DPI = 300
_COLUMN_WIDTH = 85 / 25.4
_PAGE_WIDTH = 170 / 25.4
_SCREEN_PIXELS_PER_INCH = 125
_MARGIN = 0.05
_FIRST_GUESS_AT_LEFT = 0.45  # where the panels start, before their lettering is measured
_MOST_FITTING_ROUNDS = 5
_LETTER_SIZE = 11
_ROOM_FOR_LETTER = 0.18
_KEY_WIDTH = 0.5
_LEGEND_COLUMN_GAP = 0.2
_GAP_ABOVE_NOTE = 0.08
_GAP_ABOVE_LEGEND = 0.1
_GAP_BETWEEN_TICKS = 0.08
_TITLE_OVERHANG = 0.1
_SLANTED_TICK_WIDTH = 1.2
# For a chart of named rows.
_TALLEST_ROWS = 8.0
_ROOMY_ROW = 0.34
_ROOMY_CHART = 3.4
_MOST_PANELS_WITH_WIDE_NAMES = 5

_LOOK = {
    "font.size": FONT_SIZE,
    "text.parse_math": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.facecolor": "none",
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.4,
    "hatch.linewidth": 0.6,
    "lines.solid_capstyle": "butt",
    "legend.frameon": False,
    "legend.handlelength": 3.4,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "svg.fonttype": "none",
    "svg.hashsalt": "cutline",
    "xtick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "xtick.major.pad": 2,
    "ytick.major.size": 2.5,
    "ytick.major.width": 0.6,
    "ytick.major.pad": 2,
}
_SAVE_OPTIONS: Figure = {"svg": {"metadata": {"Date": None}}, "png": {"pil_kwargs": {"compress_level": 3}}}
_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings and typefaces belong to the whole process


class _RowLettering(NamedTuple):
    """A way to set the names of a chart's rows: their size, and how many times their usual room they take."""

    font_size: float
    widening: float = 1


# They are tried in turn, until the rows fit on one page.
_ROW_LETTERINGS = (
    _RowLettering(FONT_SIZE),
    _RowLettering(FONT_SIZE - 1),
    _RowLettering(FONT_SIZE - 2),
    _RowLettering(FONT_SIZE - 2, widening=1.25),
    _RowLettering(FONT_SIZE - 3, widening=1.25),
)


class Panel(NamedTuple):
    """A figure's place in a row of several: its letter, its width, and the height of its axes."""

    letter: str
    width: float
    height: float


def print_figure(figure: Figure, pixels_high: int, format: str, note: str, panel: Panel | None = None) -> bytes:
    """A Plotly figure as the bytes of a PNG or an SVG file. `pixels_high` is its height on a page."""
    with _ONE_AT_A_TIME, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the warning would put a user's letters in a log
        font_family = [*typefaces(all_text(figure) + note), "sans-serif"]
        with matplotlib.style.context(["default", _LOOK | {"font.family": font_family}]):
            printout = Printout(figure, panel)
            printout.arrange(pixels_high, note)
            output = io.BytesIO()
            printout.paper.savefig(output, format=format, dpi=_DPI, **_SAVE_OPTIONS[format])
            return output.getvalue()


def _axis_specs(layout: Figure, direction: str) -> dict[str, Figure]:
    """A layout's axes in one direction, by the names that traces use: "x" for xaxis, "x2" for xaxis2."""
    prefix = f"{direction}axis"
    return {direction + key.removeprefix(prefix): layout[key] for key in sorted(layout) if key.startswith(prefix)}


def _row_height(names: Sequence[str], font_size: float) -> float:
    """The least height of rows with these names at which no two neighbours' names touch."""
    lines = [name.count("\n") + 1 for name in names]
    most_lines_of_neighbours = max(upper + lower for upper, lower in pairwise([1, *lines, 1]))
    return font_size / POINTS_PER_INCH * (0.3 + 0.6 * most_lines_of_neighbours)


def _x_ticks_collide(axes: Axes) -> bool:
    level_labels = (label.get_window_extent() for label in axes.get_xticklabels() if not label.get_rotation())
    return any(left.overlaps(right) for left, right in pairwise(level_labels))


def _wrap_titles(axes: Axes) -> None:
    """Break each axis's title to the length of its axis."""
    for axis, pixels in zip((axes.xaxis, axes.yaxis), axes.bbox.size, strict=True):
        title = axis.label.get_text().replace("\n", " ")
        axis.label.set_text(wrapped(title, pixels / _DPI + _TITLE_OVERHANG))


def _part_x_ticks(axes: Axes) -> None:
    """Wrap the ticks along the x axis if they collide, and slant them if that is not enough."""
    if not _x_ticks_collide(axes):
        return
    texts = [" ".join(label.get_text().split()) for label in axes.get_xticklabels()]
    room = axes.bbox.width / _DPI / len(texts) - _GAP_BETWEEN_TICKS
    widest_word = max(map(text_inches, " ".join(texts).split()), default=0)
    if widest_word <= room:
        axes.set_xticks(axes.get_xticks(), [wrapped(text, room) for text in texts])
    if _x_ticks_collide(axes):
        side = "left" if axes.xaxis.get_label_position() == "top" else "right"
        slanted = [wrapped(text, _SLANTED_TICK_WIDTH) for text in texts]
        axes.set_xticks(axes.get_xticks(), slanted, rotation=45, ha=side, rotation_mode="anchor")


class Printout:
    """A figure drawn on Matplotlib's `paper`, in one of the `panels` for each x axis with each y axis."""

    def __init__(self, figure: Figure, panel: Panel | None = None) -> None:
        self._panel = panel
        layout = figure["layout"]
        self._is_square = bool(layout.get("meta", {}).get("square"))
        self._width = _COLUMN_WIDTH if self._is_square else _PAGE_WIDTH
        if panel:
            self._width = panel.width
        self._x_specs = _axis_specs(layout, "x")
        self._y_specs = _axis_specs(layout, "y")
        self._legend_keys: dict[str, Artist] = {}
        self.paper = matplotlib.figure.Figure((self._width, 4), _DPI)  # its height is set last
        FigureCanvasAgg(self.paper)  # text is measured on a canvas
        self.panels = {names: self.paper.add_axes((0, 0, 1, 1)) for names in product(self._x_specs, self._y_specs)}
        self._draw_traces(figure["data"], layout["showlegend"])
        for shape in layout.get("shapes", ()):
            self._draw_shape(shape)
        for annotation in layout.get("annotations", ()):
            self._draw_annotation(annotation)
        self._set_axes()

    def arrange(self, pixels_high: int, note: str) -> None:
        """Fit the panels to the paper's width, put the legend and the note under them, and cut the paper to length."""
        axes = self._panel_with_named_rows()
        height = self._fit_row_names(axes) if axes else 0
        usual_height = self._panel.height if self._panel else pixels_high / _SCREEN_PIXELS_PER_INCH
        frame, lettered = self._fit_panels(height or usual_height)
        bottom = _MARGIN
        if note:
            bottom = self._add_note(writable(note), bottom) + _GAP_ABOVE_NOTE
        if self._legend_keys:
            bottom = self._add_legend(frame.x0, bottom) + _GAP_ABOVE_LEGEND
        top = bottom + lettered.height + _MARGIN
        if self._panel:
            self.paper.text(
                _MARGIN, top, self._panel.letter, size=_LETTER_SIZE, weight="bold", transform=self.paper.dpi_scale_trans
            )
            top += _ROOM_FOR_LETTER
        pixels_down = math.ceil(_DPI * top)
        self.paper.set_size_inches(round(self._width * _DPI) / _DPI, pixels_down / _DPI)
        self._place_panels(frame.translated(0, bottom - lettered.y0))

    def _draw_traces(self, traces: list[Figure], has_legend: bool) -> None:
        visible = [trace for trace in traces if trace.get("visible", True) is True]  # and not "legendonly"
        for trace in legible_in_grey(on_shared_bins(visible)):
            key = draw_trace(self.panels[trace.get("xaxis", "x"), trace.get("yaxis", "y")], trace)
            if has_legend and is_in_legend(trace):
                self._legend_keys[from_markup(trace["name"])] = key

    def _draw_shape(self, shape: Figure) -> None:
        """Draw a shape in each panel along its x axis, but for one that lies over another."""
        for y, spec in self._y_specs.items():
            if "overlaying" in spec:
                continue
            key = draw_shape(self.panels[shape.get("xref", "x"), y], shape)
            if shape.get("name"):
                self._legend_keys[from_markup(shape["name"])] = key

    def _draw_annotation(self, annotation: Figure) -> None:
        """Write in the first panel, away from its nearest corner."""
        axes = self.panels["x", "y"]
        axes.text(
            annotation["x"],
            annotation["y"],
            wrapped(from_markup(annotation["text"]), self._width / 3),
            transform=axes.transAxes,
            size=FONT_SIZE - 1,
            rotation=-annotation.get("textangle", 0),
            ha="right" if annotation["x"] > 0.5 else "left",
            va="top" if annotation["y"] > 0.5 else "bottom",
        )

    def _set_axes(self) -> None:
        for (x, y), axes in self.panels.items():
            set_axis(axes, "x", self._x_specs[x], labelled=y == self._x_specs[x].get("anchor", "y"))
            set_axis(axes, "y", self._y_specs[y], labelled=x == "x")
            if "overlaying" in self._y_specs[y]:
                axes.xaxis.set_visible(False)

    def _panel_with_named_rows(self) -> Axes | None:
        """The panel that has a list of names down its side, as a forest plot does."""
        for y, spec in self._y_specs.items():
            axes = self.panels["x", y]
            if "ticktext" in spec and axes.yaxis_inverted():
                return axes
        return None

    def _fit_row_names(self, axes: Axes) -> float:
        """Wrap the rows' names, and shrink their type to keep to one page. Give the height that the rows need."""
        names = [label.get_text() for label in axes.get_yticklabels()]
        share_for_names = 0.42 if len(self.panels) <= _MOST_PANELS_WITH_WIDE_NAMES else 0.27
        room = self._width * share_for_names
        for lettering in _ROW_LETTERINGS:
            wrapped_names = [wrapped(name, lettering.widening * room, lettering.font_size) for name in names]
            row_height = _row_height(wrapped_names, lettering.font_size)
            if row_height * len(names) <= _TALLEST_ROWS:
                break
        if lettering.widening > 1:  # the panels are narrower, so their own type shrinks too
            for panel in self.panels.values():
                panel.xaxis.set_tick_params(labelsize=lettering.font_size)
                panel.xaxis.label.set_fontsize(lettering.font_size + 1)
        axes.set_yticks(axes.get_yticks(), wrapped_names, size=lettering.font_size)
        roomy_height = min(_ROOMY_ROW, _ROOMY_CHART / len(names))
        return len(names) * max(row_height, roomy_height)

    def _in_inches(self, *boxes: Bbox | None) -> Bbox:
        """The box round these boxes of pixels."""
        return Bbox.union([box for box in boxes if box]).transformed(self.paper.dpi_scale_trans.inverted())

    def _place_panels(self, frame: Bbox) -> None:
        """Share out a frame among the panels, by the domains of their axes."""
        for (x, y), axes in self.panels.items():
            left, right = self._x_specs[x].get("domain", (0, 1))
            bottom, top = self._y_specs[y].get("domain", (0, 1))
            box = Bbox(frame.p0 + np.multiply(frame.size, [(left, bottom), (right, top)]))
            axes.set_position(box.transformed(self.paper.dpi_scale_trans - self.paper.transFigure))

    def _fit_panels(self, height: float) -> tuple[Bbox, Bbox]:
        """Resize the panels until their lettering reaches both margins. Give their box without it, and with it."""
        left = _FIRST_GUESS_AT_LEFT
        right = self._width - _MARGIN
        for attempt in range(_MOST_FITTING_ROUNDS):
            is_first_guess = attempt == 0
            width = right - left
            frame = Bbox.from_bounds(left, 0, width, width if self._is_square and not self._panel else height)
            self._place_panels(frame)
            panels = self.panels.values()
            if not is_first_guess:
                for axes in panels:
                    _wrap_titles(axes)
                    _part_x_ticks(axes)
            lettered = self._in_inches(*(axes.get_tightbbox(bbox_extra_artists=axes.texts) for axes in panels))
            left_shift = _MARGIN - lettered.x0
            right_shift = self._width - _MARGIN - lettered.x1
            if not is_first_guess and max(abs(left_shift), abs(right_shift)) < _MARGIN / 2:
                break
            left += left_shift
            right += right_shift
        return frame, lettered

    def _add_note(self, note: str, bottom: float) -> float:
        """Write a note above this height, and give the height of its top."""
        lines = wrapped(note, self._width - 2 * _MARGIN)
        text = self.paper.text(_MARGIN, bottom, lines, va="bottom", transform=self.paper.dpi_scale_trans)
        return float(self._in_inches(text.get_tightbbox()).y1)

    def _add_legend(self, panels_left: float, bottom: float) -> float:
        """Draw the legend above this height, in line with the panels if it fits, and give the height of its top."""
        room = self._width - 2 * _MARGIN
        names = [wrapped(name.replace("\n", " "), room - _KEY_WIDTH) for name in self._legend_keys]
        column_width = max(map(text_inches, names)) + _KEY_WIDTH + _LEGEND_COLUMN_GAP
        rows = math.ceil(len(names) / max(1, room // column_width))
        columns = math.ceil(len(names) / rows)
        latest_start = self._width - _MARGIN + _LEGEND_COLUMN_GAP - columns * column_width
        legend = self.paper.legend(
            list(self._legend_keys.values()),
            names,
            ncols=columns,
            loc="lower left",
            bbox_to_anchor=(max(_MARGIN, min(panels_left, latest_start)), bottom),
            bbox_transform=self.paper.dpi_scale_trans,
        )
        return float(self._in_inches(legend.get_tightbbox()).y1)
