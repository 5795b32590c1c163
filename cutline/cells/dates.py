"""The one place where a column becomes dates. A date is held as its number of days since 1 January 1970."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Flags, Floats, InputError
from cutline.tables.arrow_arrays import spaced_sample
from cutline.tables.cell_text import MISSING, PADDING, as_text, cell_key
from cutline.tables.table import Table

from .date_spellings import EPOCH, days_in_either_order, excel_serial, is_written_date, possible_days
from .distinct_cells import DistinctCells
from .questions import Answer, Question

DateOrder = Literal["day-first", "month-first"]

_SAMPLED_CELLS = 100
_TIME_OF_DAY = r"(?i)(t|,? +|:)\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?(z|utc|gmt|[-+]\d\d:?(\d\d)?)?$"
# Labels that could pass for a month and its year: words of English, such as "Set 2020".
_ENGLISH_WORD_AND_YEAR = re.compile(r"(set|out|gen|mag|ago)\W*(\d\d?\W+)?\d{4}")
_SEASON = re.compile(r"(?P<year>\d{4})-(?P<next_year>\d\d)")
_NAME_OF_A_DATE = re.compile(
    r"(?<![a-z])(dates?|datum|fecha|dt|dob|dod)(?![a-z])|(?<!up)(?<!candi)(?<!vali)(date|datum)$"
    r"|^(admitted|admission|discharged?|last.?(seen|contact|visit)|enroll?ed|diagnosed)$"
)
_LEAST_SURE_SERIAL = 30_000  # counts of days from 1960 or 1970, as programs other than Excel have, stay under this
_MOST_LOW_DAYS_BY_CHANCE = 5  # dates that may all happen to fall in the first 12 days of their months


def as_date(day: float) -> date:
    """The date that a number of days since 1 January 1970 stands for."""
    return EPOCH + timedelta(int(day))


def typed_day(text: str) -> float | None:
    """The date that a user has typed, or None unless it has a day, a month and a year and can be read in one way only.

    >>> as_date(typed_day("13/04/2024")).isoformat(), typed_day("03/04/2024"), typed_day("20240413")
    ('2024-04-13', None, None)
    """
    days = {day for day in days_in_either_order(text) if not np.isnan(day)}
    numbers_and_words = re.findall(r"\d+|[^\W\d_]+", text)
    if len(days) == 1 and len(numbers_and_words) >= 3:
        return days.pop()
    return None


def _without_time_of_day(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring_regex(pc.utf8_trim(as_text(cells), PADDING), _TIME_OF_DAY, "")


def holds_dates(table: Table, column: str, expected: bool = False) -> bool:
    """Whether most of a sample of the column's cells are dates. Numbers such as 20240315 are dates only if all are.

    Excel's serial numbers, such as 45366, count beside written dates, in a column that is named as a date, and where
    dates are `expected`.
    """
    sample = _without_time_of_day(spaced_sample(table.column(column).drop_null(), _SAMPLED_CELLS)).to_pylist()
    filled = [cell for cell in sample if cell_key(cell) not in MISSING]
    written_dates = [cell for cell in filled if is_written_date(cell)]
    if _are_labels(written_dates):
        return False

    is_expected = expected or bool(_NAME_OF_A_DATE.search(column.casefold()))
    if _has_serial_dates(filled, written_dates, is_expected):
        return True
    if len(written_dates) <= len(filled) / 2:
        return False
    return len(written_dates) == len(filled) or not written_dates[0].isdecimal()


def _are_labels(cells: list[str]) -> bool:
    """Whether cells that can be read as months are labels instead: "Set 2020", or the seasons 2010-11 and 2011-12."""
    if not cells:
        return False
    if all(_ENGLISH_WORD_AND_YEAR.fullmatch(cell_key(cell)) for cell in cells):
        return True
    return len(set(cells)) > 1 and all(map(_is_season, cells))


def _is_season(cell: str) -> bool:
    season = _SEASON.fullmatch(cell)
    return season is not None and (int(season["year"]) + 1) % 100 == int(season["next_year"])


def _has_serial_dates(filled: list[str], written_dates: list[str], is_expected: bool) -> bool:
    """Whether nine in ten cells are dates once Excel's serial numbers count, and there is a reason to count them."""
    serials = [serial for serial in map(excel_serial, filled) if serial is not None]
    if not serials or (len(written_dates) + len(serials)) / len(filled) < 0.9:
        return False
    if is_expected and max(serials) >= _LEAST_SURE_SERIAL:
        return True
    unmistakable_dates = [cell for cell in written_dates if not cell.isdecimal()]
    return len(unmistakable_dates) / len(filled) >= 0.1


@dataclass(frozen=True, eq=False, repr=False)
class _DateCells:
    """A column's distinct cells, each read with the day first and with the month first: NaN where that is no date."""

    table: Table
    column: str
    distinct: DistinctCells
    day_first: Floats
    month_first: Floats

    @property
    def needs_day_first(self) -> Flags:
        """The cells such as 13/04/2024."""
        return np.isnan(self.month_first) & ~np.isnan(self.day_first)

    @property
    def needs_month_first(self) -> Flags:
        """The cells such as 04/13/2024."""
        return np.isnan(self.day_first) & ~np.isnan(self.month_first)

    @property
    def is_ambiguous(self) -> Flags:
        """The cells such as 03/04/2024, which are another date in each order."""
        return np.abs(self.day_first - self.month_first) > 0

    def example(self, marked: Flags) -> str:
        """The first of the marked cells, quoted and with its row."""
        cell = self.distinct.cells[int(marked.argmax())].as_py()
        return f"“{cell}” in {self.table.row_name(self.distinct.first_row(marked), self.column)}"


def read_days(table: Table, column: str, order: DateOrder | None = None) -> Floats:
    """Each row's calendar day as it is written, whatever its time of day; NaN where it has none.

    A cell such as 03/04/2024 follows the rest of its column. `order` is for where that does not settle it.
    """
    column = table.find(column)
    written = DistinctCells.of(table.column(column))
    distinct = written.merged_as(_without_time_of_day(pa.chunked_array([written.cells])))
    readings = [possible_days(cell or "") for cell in distinct.cells.to_pylist()]
    day_first, month_first = np.array(readings, dtype=float).T
    dates = _DateCells(table=table, column=column, distinct=distinct, day_first=day_first, month_first=month_first)

    _refuse_mixed_orders(dates)
    _refuse_swapped_days(dates)
    if _order_of_column(dates, order) == "month-first":
        return distinct.for_each_row(month_first)
    return distinct.for_each_row(day_first)


def _refuse_mixed_orders(dates: _DateCells) -> None:
    if dates.needs_day_first.any() and dates.needs_month_first.any():
        raise InputError(
            f"“{dates.column}” has the day first in {dates.example(dates.needs_day_first)}, but the month first in "
            f"{dates.example(dates.needs_month_first)}. Write all its dates one way."
        )


def _refuse_swapped_days(dates: _DateCells) -> None:
    """Refuse a column that a spreadsheet has imported in the wrong order of day and month.

    Such an import converts each cell that is a date in the wrong order too, so that no converted date has a day over
    12. It leaves the other cells as text.
    """
    is_left_as_text = dates.needs_day_first | dates.needs_month_first
    is_converted = dates.day_first == dates.month_first
    if not is_left_as_text.any() or dates.is_ambiguous.any() or is_converted.sum() <= _MOST_LOW_DAYS_BY_CHANCE:
        return
    if all(as_date(day).day <= 12 for day in dates.day_first[is_converted]):
        raise InputError(
            f"A spreadsheet seems to have swapped day and month in “{dates.column}”: it made dates of cells such as "
            f"{dates.example(is_converted)}, and left those such as {dates.example(is_left_as_text)} as text. "
            "Import the column again."
        )


def _order_of_column(dates: _DateCells, user_order: DateOrder | None) -> DateOrder | None:
    """The order that some cell shows, or else the user's. The user is asked for it if it matters and is not known."""
    if dates.needs_day_first.any():
        return "day-first"
    if dates.needs_month_first.any():
        return "month-first"
    if user_order is None and dates.is_ambiguous.any():
        raise Question(
            f"Does {dates.example(dates.is_ambiguous)} of “{dates.column}” have the day first, or the month? "
            "No other date in the column settles it.",
            Answer("Day first: 03/04 is 3 April", date_order="day-first"),
            Answer("Month first: 03/04 is March 4", date_order="month-first"),
            table=dates.table,
        )
    return user_order
