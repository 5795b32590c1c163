"""The one place where a column becomes moments: dates with their times of day and zones, or plain lengths of time."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import HOUR, Flags, Floats, InputError, cached_property
from cutline.tables.arrow_arrays import spaced_sample
from cutline.tables.cell_text import PADDING, as_text
from cutline.tables.table import Table

from .dates import DateOrder, holds_dates, read_days
from .distinct_cells import DistinctCells
from .headings import heading_words, time_unit
from .numerals import DecimalQuestion, cells_matching, to_floats
from .score_cells import Score, read_scores

DAY = 24 * HOUR
_MINUTE = 60_000
_SECOND = 1000
UNIT_LENGTHS = {"millisecond": 1, "second": _SECOND, "minute": _MINUTE, "hour": HOUR, "day": DAY, "week": 7 * DAY}

_CLOCK = (
    r"(?P<hours>\d\d?):(?P<minutes>\d\d)(?::(?P<seconds>\d\d(?:[.,]\d+)?))? ?(?:(?P<half>[ap])\.?m\.?)? ?"
    r"(?P<zone>z|utc|gmt|(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?)?$"
)
_CLOCK_AFTER_DATE = rf"(?:^|t| |\d{{4}}:){_CLOCK}"  # SAS writes 01MAR2024:18:00
_TIMESTAMP = r"^\s*\d{1,4}[-/. ]?\w{1,9}[-/. ]?\d{2,4}[T ,:]+\d\d?:\d\d"
_SERIAL = r"^[1-5]\d{4}[.,]\d+$"  # a spreadsheet's number of days
_DATE_OR_TIME = re.compile(r"date|time|datum|(uhr)?zeit|\b(dt|tm)\b| ")
_SMALL_UNITS = {
    "millisecond": r"ms|millis(econds)?",
    "second": r"secs?|seconds?",
    "minute": r"mins?|minutes?|\w*offset",
}
_UNIX_TIMES = {"second": (6e8, 4e9), "millisecond": (6e11, 4e12)}  # from 1989 to 2096
_CELLS_SAMPLED = 50
_CELLS_SEARCHED = 5000
_ROWS_AT_ONCE = 100_000
_STAND_INS_END = -69 * 365.25 * DAY  # programs write 1899 or 1900 for no date, and 9999
_STAND_INS_BEGIN = 7000 * 365.25 * DAY


@dataclass(frozen=True)
class Clock:
    """How a column's moments are written: as numbers of a `unit`, or else as dates."""

    column: str
    unit: str | None
    has_zone: bool
    share_at_midnight: float


@dataclass(frozen=True, eq=False, repr=False)
class Moments:
    """Each row's moment in whole milliseconds, or NaN.

    Attributes:
        unit: For plain numbers, what they count. For dates it is None, and the moments count from 1970.
        has_zone: For each row, or for all at once, whether it gives its zone, and so is held in universal time.
        clock_column: The column with the times of day, where the dates have none.
    """

    column: str
    values: Floats
    unit: str | None = None
    has_zone: Flags | bool = False
    clock_column: str | None = None

    @cached_property
    def clock(self) -> Clock:
        """How these moments are written."""
        parts = np.array_split(self.values, len(self.values) // _ROWS_AT_ONCE + 1)
        at_midnight = sum(np.count_nonzero(part % DAY == 0) for part in parts)
        filled = int(np.count_nonzero(~np.isnan(self.values)))
        return Clock(self.column, self.unit, bool(np.any(self.has_zone)), float(at_midnight / max(filled, 1)))


def unit_of_column(table: Table, column: str) -> str | None:
    """The unit of time that a file, or a column's name, gives its numbers."""
    name = table.unit_hint(column) or column
    words = heading_words(name)
    small_units = [unit for unit, spelling in _SMALL_UNITS.items() if re.search(rf"\b({spelling})\b", words)]
    unit = small_units[0] if small_units else time_unit(name)
    return unit if unit in UNIT_LENGTHS else None


def holds_moments(table: Table, column: str) -> bool:
    """Whether a column holds dates, and not numbers that are named for a unit of time."""
    return holds_dates(table, column, expected=not unit_of_column(table, column)) or has_timestamps(
        table.column(column)
    )


def has_timestamps(cells: pa.ChunkedArray) -> bool:
    """Whether some cells are dates with a time of day. Most of the others may be a code for none."""
    if not pa.types.is_string(cells.type):
        return bool(pa.types.is_timestamp(cells.type))
    return bool(cells_matching(spaced_sample(cells, _CELLS_SEARCHED), _TIMESTAMP).any())


def read_numbers_of(table: Table, column: str, unit: str) -> Moments:
    """A column of plain numbers in this unit. Unix times are known by their size."""
    column = table.find(column)
    try:
        numbers = read_scores(table, Score(column), np.ones(table.rows, bool), worded=False).values
    except DecimalQuestion:
        raise InputError(f"The numbers in “{column}” can be read in two ways. Write them with no thousands.") from None
    except InputError:
        numbers = np.full(table.rows, np.nan)
    middle = np.nanmedian(numbers[:: len(numbers) // 1000 + 1]) if np.nanmax(numbers, initial=0) > 1e8 else 0
    unit = next((name for name, (least, most) in _UNIX_TIMES.items() if least < middle < most), unit)
    numbers *= UNIT_LENGTHS[unit]
    return Moments(column, np.rint(numbers, out=numbers), unit)


def read_dates_and_times(table: Table, column: str, order: DateOrder | None = None) -> Moments:
    """A column of dates, each with the time of day in its own cell or in a column beside it."""
    column = table.find(column)
    clock_column = clock_beside(table, column)
    in_iso_form = None if clock_column else _read_iso(table, column)
    if in_iso_form:
        return in_iso_form
    days = read_days(table, column, order)
    written = DistinctCells.of(as_text(table.column(clock_column or column)))
    times_of_day, has_zone = _times_of_day(pa.chunked_array([written.cells]))
    moments = days * DAY + written.for_each_row(times_of_day)
    return Moments(column, moments, has_zone=written.for_each_row(has_zone), clock_column=clock_column)


def _read_iso(table: Table, column: str) -> Moments | None:
    """The moments of a column that Arrow can read whole, which is twenty times as fast; or None."""
    cells = table.column(column)
    for zone in (None, "UTC") if pa.types.is_string(cells.type) else ():
        try:
            cells.slice(0, _CELLS_SAMPLED).cast(pa.timestamp("us", zone))
            moments = to_floats(cells, by_way_of=(pa.timestamp("us", zone), pa.int64()))
        except pa.ArrowInvalid:
            continue
        moments /= 1000
        moments[(moments < _STAND_INS_END) | (moments > _STAND_INS_BEGIN)] = np.nan
        return Moments(column, np.rint(moments, out=moments), has_zone=bool(zone))
    return None


def _times_of_day(cells: pa.ChunkedArray) -> tuple[Floats, Flags]:
    """The milliseconds after midnight in each cell, less its zone's offset; and whether it gives a zone.

    >>> cells = pa.chunked_array([["2024-03-01T18:00:00+01:00", "3/1/24 12:30 AM", "45352.25", "1 May 2024", "7:75"]])
    >>> (_times_of_day(cells)[0] / HOUR).tolist()
    [17.0, 0.5, 6.0, 0.0, nan]
    """
    cells = pc.utf8_lower(pc.utf8_trim(cells, PADDING))
    clocks = pc.extract_regex(cells, _CLOCK_AFTER_DATE)

    def part(name: str) -> pa.ChunkedArray:
        return pc.struct_field(clocks, name)

    def number(text: pa.ChunkedArray) -> Floats:
        return np.nan_to_num(to_floats(pc.utf8_lpad(pc.replace_substring(text, ",", "."), 1, "0")))

    hours, minutes, seconds = (number(part(name)) for name in ("hours", "minutes", "seconds"))
    is_possible = (hours <= 24) & (minutes < 60) & (seconds < 61)
    hours = np.where(cells_matching(part("half"), "."), hours % 12 + 12 * cells_matching(part("half"), "p"), hours)
    offsets = number(part("zone_hours")) * HOUR + number(part("zone_minutes")) * _MINUTE
    offsets[cells_matching(part("sign"), "-")] *= -1
    times = np.where(is_possible, np.rint(hours * HOUR + minutes * _MINUTE + seconds * _SECOND) - offsets, np.nan)

    is_serial = cells_matching(cells, _SERIAL)
    if is_serial.any():  # its few decimals hold no more than seconds
        times[is_serial] = np.rint(number(cells.filter(is_serial)) % 1 * DAY / _SECOND) * _SECOND
    return times, cells_matching(part("zone"), ".")


def _sampled_cells(table: Table, column: str) -> pa.ChunkedArray:
    return as_text(spaced_sample(table.column(column).drop_null(), _CELLS_SAMPLED))


def clock_beside(table: Table, dates: str) -> str | None:
    """The column with the time of day for a column of bare dates: the one that is named alike, or the only one."""
    if _times_of_day(_sampled_cells(table, dates))[0].any():
        return None
    clocks = []
    for column in table.columns:
        cells = _sampled_cells(table, column)
        if len(cells) and cells_matching(pc.utf8_lower(pc.utf8_trim(cells, PADDING)), f"^{_CLOCK}").all():
            clocks.append(column)
    named_alike = [column for column in clocks if _subject(column) == _subject(dates)]
    if not named_alike:  # a clock that goes with other dates is not theirs
        other_subjects = {_subject(column) for column in table.columns if column not in clocks}
        clocks = [column for column in clocks if _subject(column) not in other_subjects]
    clocks = named_alike or clocks
    return clocks[0] if len(clocks) == 1 else None


def _subject(column: str) -> str:
    """What a column of dates or times is named for, as "event" is in "event_date"."""
    return _DATE_OR_TIME.sub("", heading_words(column))
