"""A table's columns as a workbook holds them, with each number unrounded and in a cell of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Grid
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


class Amount(NamedTuple):
    """An unrounded number, with the Excel format that shows it as the page does."""

    value: float
    format: str


SheetCell = str | Amount


@dataclass(frozen=True)
class SheetColumn:
    """A column of a sheet, from its heading down."""

    heading: str
    cells: list[SheetCell]


def amount(value: float, style: Style) -> Amount:
    """A value with the Excel format for its style. A style with no format of its own shows every digit."""
    if style is words.points:
        value *= 100
    if style in _FOR_SMALL_VALUES:
        limit, small_format = _FOR_SMALL_VALUES[style]
        if value < limit:
            return Amount(value, small_format)
    return Amount(value, _EXCEL_FORMATS.get(style, "General"))


def _interval_pieces(number: Number) -> dict[str, SheetCell]:
    estimate = number.estimate
    pieces: dict[str, SheetCell] = {}
    if estimate.low is not None:
        pieces["low"] = amount(estimate.low, number.style)
    if estimate.high is not None:
        pieces["high"] = amount(estimate.high, number.style)
    if estimate.note:
        pieces["note"] = estimate.note
    return pieces


def _fraction_pieces(number: Number) -> dict[str, SheetCell]:
    if not number.estimate.fraction:
        return {}
    numerator, denominator = number.estimate.fraction
    return {"numerator": amount(numerator, words.whole), "denominator": amount(denominator, words.whole)}


def _number_pieces(number: Number, value_key: str = "value") -> dict[str, SheetCell]:
    """What a number shows, taken apart. A plain value in its brackets is a share, or else a standard deviation."""
    if number.part == "interval":
        return _interval_pieces(number)
    if number.part == "fraction":
        return _fraction_pieces(number)
    value = number.estimate.value
    pieces: dict[str, SheetCell] = {value_key: words.UNDEFINED if value is None else amount(value, number.style)}
    if number.aside:
        pieces |= _number_pieces(number.aside, "share" if number.aside.style is words.percent else "sd")
    return pieces


def _pieces(cell: Cell) -> dict[str, SheetCell]:
    if isinstance(cell, Number):
        return _number_pieces(cell)
    text = public_text(cell)
    return {"value": text} if text else {}


def _split_column(heading: str, cells: Sequence[Cell]) -> Iterator[SheetColumn]:
    """A column for each piece that any of these cells has. Bounds with no value beside them need no other name."""
    cell_pieces = [_pieces(cell) for cell in cells]
    keys = set[str]().union(*cell_pieces) or {"value"}
    has_bare_intervals = any(isinstance(cell, Number) and cell.part == "interval" for cell in cells)
    if isinstance(heading, words.IntervalHeading) and "low" in keys:
        heading = heading.quantity
    headings = {"value": heading}
    for key, name in _PIECE_NAMES.items():
        headings[key] = name.capitalize() if has_bare_intervals else f"{heading}, {name}"
    for key, piece_heading in headings.items():
        if key in keys:
            yield SheetColumn(piece_heading, [pieces.get(key, "") for pieces in cell_pieces])


def sheet_columns(grid: Grid) -> Iterator[SheetColumn]:
    """A table's columns, with more of them where a cell shows several numbers."""
    for place, heading in enumerate(m.in_steps(grid.header, "Filling the workbook")):
        yield from _split_column(heading, [row.cells[place] for row in grid.rows])
