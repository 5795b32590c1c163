"""The values in a sheet's cells as text, the way that the spreadsheet shows them, and its durations as days."""

from collections.abc import Sequence
from datetime import time, timedelta
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CellError

from cutline.files.body_rows import Row
from cutline.files.durations import ISO_DURATION, SECONDS_IN_A_DAY, clock_text, iso_days
from cutline.tables.arrow_arrays import text_array

Grid = list[list[Any]]  # a sheet's rows, all of one width, in which an empty cell is ""

_CLOCK_TEXT = r"^-?\d+:\d\d:\d\d"


def cell_texts(cells: Sequence[object]) -> Row:
    """The text of each cell."""
    return [cell if isinstance(cell, str) else _value_text(cell) for cell in cells]


def cells_to_text_array(cells: Sequence[Any]) -> pa.Array:
    """A column's cells as an array of text. Each distinct number is formatted once."""
    cell_types = set(map(type, cells))
    if cell_types == {str}:
        return text_array(cells)
    if not cell_types <= {str, float}:  # among distinct values, True and 1 would count as one
        return text_array(cell_texts(cells))
    distinct = list(set(cells))
    text_of_cell = dict(zip(distinct, cell_texts(distinct), strict=True))
    return text_array(list(map(text_of_cell.__getitem__, cells)))


def _value_text(value: object) -> str:
    if isinstance(value, float):
        return _number_text(value)
    if isinstance(value, timedelta):
        return clock_text(value.total_seconds())
    if isinstance(value, CellError):
        return value.value
    return str(value)


def _number_text(number: float) -> str:
    """A number in the 15 digits that a spreadsheet shows and compares.

    >>> _number_text(0.1 + 0.2), _number_text(-0.0), _number_text(1.234)
    ('0.3', '0', '1.2340')
    """
    if number.is_integer():
        return repr(number + 0.0).removesuffix(".0")  # adding 0 drops the sign of -0
    text = f"{number:.15g}"
    looks_like_thousands = text[-4:-3] == "." and "e" not in text and abs(number) >= 1
    return text + "0" if looks_like_thousands else text


def holds_durations(rows: Grid, place: int, texts: pa.ChunkedArray) -> bool:
    """Whether the column at this place holds any duration. Its `texts` spare most columns a look at each cell."""
    if _any_matches(texts, f"^{ISO_DURATION}$"):
        return True
    return _any_matches(texts, _CLOCK_TEXT) and any(isinstance(row[place], timedelta) for row in rows)


def _any_matches(texts: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def column_in_days(rows: Grid, place: int) -> pa.ChunkedArray:
    """A column of durations as the text of their days. A plain number among them is days already, as in the sheet."""
    return pa.chunked_array([cells_to_text_array([_duration_to_days(row[place]) for row in rows])])


def _duration_to_days(cell: object) -> object:
    """A duration's days, or any other cell as it is. ODS gives under a day as a time, and more as text."""
    if isinstance(cell, str):
        days = iso_days(cell)
        return cell if days is None else days
    if isinstance(cell, time):
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second, microseconds=cell.microsecond)
    if isinstance(cell, timedelta):
        return cell.total_seconds() / SECONDS_IN_A_DAY
    return cell
