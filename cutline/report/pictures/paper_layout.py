"""A figure laid out on paper. Lengths are in inches. The width is fixed, and the height is what the content needs."""

import io
import itertools
import math
import threading
import warnings

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.transforms import Bbox

from cutline.document.chart_style import Figure

from .axes import set_axis
from .lettering import SIZE, inches, plain, strings, typefaces, wrapped, writable
from .traces import draw_shape, draw_trace, is_named, on_shared_bins, told_apart

DPI, COLUMN, PAGE = 300, 85 / 25.4, 170 / 25.4
_TALLEST_ROWS, _EDGE, _KEY = 8.0, 0.05, 0.5
_LOOK = {
    "font.size": SIZE,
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
}
_LOOK |= {f"{name}tick.major.{key}": size for name in "xy" for key, size in (("size", 2.5), ("width", 0.6), ("pad", 2))}
_SAVING: Figure = {"svg": {"metadata": {"Date": None}}, "png": {"pil_kwargs": {"compress_level": 3}}}
_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings and typefaces belong to the whole process


def printed(figure: Figure, pixels_high: int, format: str, note: str) -> bytes:
    with _ONE_AT_A_TIME, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the warning would put a user's letters in a log
        faces = [*typefaces(strings(figure) + note), "sans-serif"]
        with matplotlib.style.context(["default", _LOOK | {"font.family": faces}]):
            written = io.BytesIO()
            Sheet(figure, pixels_high, note).paper.savefig(written, format=format, dpi=DPI, **_SAVING[format])
            return written.getvalue()


class Sheet:
    """There is a panel for each x axis with each y axis."""

    def __init__(self, figure: Figure, pixels_high: int, note: str = "") -> None:
        self.layout = layout = figure["layout"]
        self.is_square = bool(layout.get("meta", {}).get("square"))
        self.width = COLUMN if self.is_square else PAGE
        self.paper = matplotlib.figure.Figure((self.width, 4), DPI)
        FigureCanvasAgg(self.paper)
        self.specs = {key.replace("axis", ""): spec for key, spec in layout.items() if key[1:5] == "axis"}
        xs, ys = (sorted(key for key in self.specs if key[0] == name) for name in "xy")
        self.panels = {(x, y): self.paper.add_axes((0, 0, 1, 1)) for x in xs for y in ys}
        keys = self._draw(figure)
        for (x, y), axes in self.panels.items():
            set_axis(axes, "x", self.specs[x], y == self.specs[x].get("anchor", "y"))
            set_axis(axes, "y", self.specs[y], x == "x")
            if "overlaying" in self.specs[y]:
                axes.xaxis.set_visible(False)
        self._arrange(self._rows() or pixels_high / 125, keys, writable(note))

    def _draw(self, figure: Figure) -> dict[str, Artist]:
        keys = {}
        shown = [trace for trace in figure["data"] if trace.get("visible", True) is True]
        for trace in told_apart(on_shared_bins(shown)):
            key = draw_trace(self.panels[trace.get("xaxis", "x"), trace.get("yaxis", "y")], trace)
            if is_named(trace) and self.layout["showlegend"]:
                keys[plain(trace["name"])] = key
        for shape, ((x, y), axes) in itertools.product(self.layout.get("shapes", ()), self.panels.items()):
            if x == shape.get("xref", "x") and "overlaying" not in self.specs[y]:
                key = draw_shape(axes, shape)
                keys |= {plain(shape["name"]): key} if shape.get("name") else {}
        first = self.panels["x", "y"]
        for each in self.layout.get("annotations", ()):
            x, y = each["x"], each["y"]
            sides = {"ha": "right" if x > 0.5 else "left", "va": "top" if y > 0.5 else "bottom"}
            words, turn = wrapped(plain(each["text"]), self.width / 3), -each.get("textangle", 0)
            first.text(x, y, words, transform=first.transAxes, size=SIZE - 1, rotation=turn, **sides)  # type: ignore[arg-type]
        return keys

    def _rows(self) -> float:
        """The height for a chart of named rows, or else 0. Names wrap, and their type shrinks to keep to one page."""
        for (x, y), axes in self.panels.items():
            if x == "x" and "ticktext" in self.specs[y] and axes.yaxis_inverted():
                names = [label.get_text() for label in axes.get_yticklabels()]
                room = self.width * (0.42 if len(self.panels) <= 5 else 0.27)
                for size, wider in ((SIZE, 1), (SIZE - 1, 1), (SIZE - 2, 1), (SIZE - 2, 1.25), (SIZE - 3, 1.25)):
                    broken = [wrapped(name, wider * room, size) for name in names]
                    lines = [name.count("\n") + 1 for name in broken]
                    row = size / 72 * (0.3 + 0.6 * max(map(sum, itertools.pairwise([1, *lines, 1]))))
                    if row * len(names) <= _TALLEST_ROWS:
                        break
                for panel in self.panels.values() if wider > 1 else ():
                    panel.xaxis.set_tick_params(labelsize=size)
                    panel.xaxis.label.set_fontsize(size + 1)
                axes.set_yticks(axes.get_yticks(), broken, size=size)
                return len(names) * max(row, min(0.34, 3.4 / len(names)))
        return 0

    def _extent(self, *artists: Artist) -> Bbox:
        every = (
            each.get_tightbbox(bbox_extra_artists=each.texts) if isinstance(each, Axes) else each.get_tightbbox()
            for each in artists
        )
        boxes = [box for box in every if box]
        return Bbox.union(boxes).transformed(self.paper.dpi_scale_trans.inverted())

    def _place(self, frame: Bbox) -> None:
        for (x, y), axes in self.panels.items():
            (left, right), (bottom, top) = (self.specs[name].get("domain", (0, 1)) for name in (x, y))
            box = Bbox(frame.p0 + np.multiply(frame.size, [(left, bottom), (right, top)]))
            axes.set_position(box.transformed(self.paper.dpi_scale_trans - self.paper.transFigure))

    def _fit_words(self, axes: Axes) -> None:
        """Titles wrap to their axis, and ticks that would collide wrap too, or else slant."""
        for axis, room in zip((axes.xaxis, axes.yaxis), np.divide(axes.bbox.size, DPI), strict=True):
            axis.label.set_text(wrapped(axis.label.get_text().replace("\n", " "), room + 0.1))
        if _collide(axes):
            texts = [" ".join(label.get_text().split()) for label in axes.get_xticklabels()]
            each = axes.bbox.width / DPI / len(texts) - 0.08
            if max(inches(word) for text in texts for word in text.split() or " ") <= each:
                axes.set_xticks(axes.get_xticks(), [wrapped(text, each) for text in texts])
            if _collide(axes):
                side = "left" if axes.xaxis.get_label_position() == "top" else "right"
                slanted = [wrapped(text, 1.2) for text in texts]
                axes.set_xticks(axes.get_xticks(), slanted, rotation=45, ha=side, rotation_mode="anchor")

    def _arrange(self, high: float, keys: dict[str, Artist], note: str) -> None:
        """The panels shrink until all their lettering is on the paper. The legend and the note go under them."""
        left, right = 0.45, self.width - _EDGE
        for turn in range(5):
            frame = Bbox.from_bounds(left, 0, right - left, right - left if self.is_square else high)
            self._place(frame)
            for axes in self.panels.values() if turn else ():
                self._fit_words(axes)
            whole = self._extent(*self.panels.values())
            short = _EDGE - whole.x0, self.width - _EDGE - whole.x1
            if turn and max(map(abs, short)) < _EDGE / 2:
                break
            left, right = left + short[0], right + short[1]
        foot, room, on_paper = _EDGE, self.width - 2 * _EDGE, self.paper.dpi_scale_trans
        if note:
            words = self.paper.text(_EDGE, foot, wrapped(note, room), va="bottom", transform=on_paper)
            foot = self._extent(words).y1 + 0.08
        if keys:
            names = [wrapped(name.replace("\n", " "), room - _KEY) for name in keys]
            each = max(map(inches, names)) + _KEY + 0.2
            lines = math.ceil(len(names) / max(1, room // each))
            columns = math.ceil(len(names) / lines)
            start = max(_EDGE, min(left, self.width - _EDGE + 0.2 - columns * each))
            placing: Figure = {"loc": "lower left", "bbox_to_anchor": (start, foot), "bbox_transform": on_paper}
            foot = self._extent(self.paper.legend(list(keys.values()), names, ncols=columns, **placing)).y1 + 0.1
        self.paper.set_size_inches(round(self.width * DPI) / DPI, math.ceil(DPI * (foot + whole.height + _EDGE)) / DPI)
        self._place(frame.translated(0, foot - whole.y0))


def _collide(axes: Axes) -> bool:
    level = (label.get_window_extent() for label in axes.get_xticklabels() if not label.get_rotation())
    return any(one.overlaps(other) for one, other in itertools.pairwise(level))
