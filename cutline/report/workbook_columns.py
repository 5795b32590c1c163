"""A table's columns as a workbook holds them, with each number unrounded and in a cell of its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Grid
from cutline.document.long_tables import Column, NumberColumn, column_of
from cutline.document.table_cells import Cell, Number, Style

from .section_text import public_text

# The pieces that a cell can have beside its value, in the order of their columns, with what a heading calls each.
_PIECE_NAMES = {
    "share": "share",
    "sd": "SD",
    "low": "lower 95% bound",
    "high": "upper 95% bound",
    "numerator": "numerator",
    "denominator": "denominator",
    "note": "note",
}
_EXCEL_FORMATS: dict[Style, str] = {
    words.percent: "0.0%",
    words.whole: "#,##0",
    words.tenths: "#,##0.0",
    words.points: "#,##0.0",
    words.fixed: "#,##0.00",
    words.ratio: "#,##0.00",
    words.three: "#,##0.000",
    words.p_value: "#,##0.000",
}
# The styles that show more of a small value: the value below which they do, and the format there.
_FOR_SMALL_VALUES: dict[Style, tuple[float, str]] = {
    words.ratio: (0.1, "#,##0.000"),
    words.p_value: (0.001, "0.0E+00"),
}


class _Amount(NamedTuple):
    """An unrounded number, with the style in which the page shows it."""

    value: float
    style: Style


SheetCell = str | _Amount


@dataclass(frozen=True)
class SheetColumn:
    """The cells under a heading, by their rows from 0. The `numbers` are grouped by their Excel format."""

    texts: dict[int, str] = field(default_factory=dict)
    numbers: dict[str, dict[int, float]] = field(default_factory=dict)

    def add_numbers(self, rows: m.Ints, values: m.Floats, style: Style) -> None:
        """Put values in these rows, with the formats that show them as the page does.

        A style with no format of its own shows every digit.
        """
        if style is words.points:
            values = values * 100
        limit, small_format = _FOR_SMALL_VALUES.get(style, (-np.inf, ""))
        is_small = values < limit
        for excel_format, has_format in ((small_format, is_small), (_EXCEL_FORMATS.get(style, "General"), ~is_small)):
            if has_format.any():
                numbers = zip(rows[has_format].tolist(), values[has_format].tolist(), strict=True)
                self.numbers.setdefault(excel_format, {}).update(numbers)


def _interval_pieces(number: Number) -> dict[str, SheetCell]:
    estimate = number.estimate
    pieces: dict[str, SheetCell] = {}
    if estimate.low is not None:
        pieces["low"] = _Amount(estimate.low, number.style)
    if estimate.high is not None:
        pieces["high"] = _Amount(estimate.high, number.style)
    if estimate.note:
        pieces["note"] = estimate.note
    return pieces


def _fraction_pieces(number: Number) -> dict[str, SheetCell]:
    if not number.estimate.fraction:
        return {}
    numerator, denominator = number.estimate.fraction
    return {"numerator": _Amount(numerator, words.whole), "denominator": _Amount(denominator, words.whole)}


def _number_pieces(number: Number, value_key: str = "value") -> dict[str, SheetCell]:
    """What a number shows, taken apart. A plain value in its brackets is a share, or else a standard deviation."""
    if number.part == "interval":
        return _interval_pieces(number)
    if number.part == "fraction":
        return _fraction_pieces(number)
    value = number.estimate.value
    pieces: dict[str, SheetCell] = {value_key: words.UNDEFINED if value is None else _Amount(value, number.style)}
    if number.aside:
        pieces |= _number_pieces(number.aside, "share" if number.aside.style is words.percent else "sd")
    return pieces


def _pieces(cell: Cell) -> dict[str, SheetCell]:
    if isinstance(cell, Number):
        return _number_pieces(cell)
    text = public_text(cell)
    return {"value": text} if text else {}


def _split_cells(cells: Sequence[Cell]) -> dict[str, SheetColumn]:
    """A column for each piece that any of these cells has."""
    columns = defaultdict[str, SheetColumn](SheetColumn)
    for row, cell in enumerate(cells):
        for key, piece in _pieces(cell).items():
            if isinstance(piece, str):
                columns[key].texts[row] = piece
            else:
                columns[key].add_numbers(np.array([row]), np.array([piece.value], float), piece.style)
    return columns


def _split_numbers(numbers: NumberColumn) -> dict[str, SheetColumn]:
    """What `_split_cells` gives for the cells of a long column, without making them."""
    estimates = numbers.estimates
    columns = defaultdict[str, SheetColumn](SheetColumn)
    for key, values in (("value", estimates.values), ("low", estimates.lows), ("high", estimates.highs)):
        rows = np.flatnonzero(~np.isnan(values))
        if len(rows):
            columns[key].add_numbers(rows, values[rows], numbers.style)
    for row in np.flatnonzero(np.isnan(estimates.values)).tolist():
        columns["value"].texts[row] = words.UNDEFINED
    for row, note in enumerate(estimates.notes):
        if note:
            columns["note"].texts[row] = note
    return columns


def _split_column(heading: str, cells: Column) -> Iterator[tuple[str, SheetColumn]]:
    """The column of each piece, after its heading. Bounds with no value beside them need no other name."""
    if isinstance(cells, NumberColumn):
        columns = _split_numbers(cells)
        has_bare_intervals = False
    else:
        columns = _split_cells(cells) or {"value": SheetColumn()}
        has_bare_intervals = any(isinstance(cell, Number) and cell.part == "interval" for cell in cells)
    if isinstance(heading, words.IntervalHeading) and "low" in columns:
        heading = heading.quantity
    headings = {"value": heading}
    for key, name in _PIECE_NAMES.items():
        headings[key] = name.capitalize() if has_bare_intervals else f"{heading}, {name}"
    for key, piece_heading in headings.items():
        if key in columns:
            yield piece_heading, columns[key]


def sheet_columns(grid: Grid) -> Iterator[tuple[str, SheetColumn]]:
    """A table's columns, each after its heading, with more of them where a cell shows several numbers."""
    for place, heading in enumerate(m.in_steps(grid.header, "Filling the workbook")):
        yield from _split_column(heading, column_of(grid, place))
