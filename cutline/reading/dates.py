"""The one place where cells become dates. A date is its number of days since 1 January 1970."""

import re
from datetime import date, timedelta
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Floats, InputError

from .arrows import spaced
from .cells import MISSING, PADDING, as_text, key
from .numerals import floats
from .questions import Answer, Question
from .table import Table

DateOrder = Literal["day-first", "month-first"]
Readings = tuple[float, float]  # with the day first, and with the month first

_EPOCH = date(1970, 1, 1)
_STAND_INS = (date(1899, 12, 30), date(1899, 12, 31), date(1900, 1, 1))  # what programs write for no date
_CLOCK = r"(?i)(t|,? +|:)\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?(z|utc|gmt|[-+]\d\d:?(\d\d)?)?$"
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_MONTHS = (  # how their names begin in English, German, French, Spanish, Italian, Portuguese and Dutch
    "jan|jän|ene|gen",
    "feb|f[eé]v",
    "mar|mär|mrz|maa|mrt",
    "apr|avr|abr",
    "may|mai|mag|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|ao[uû]|ago",
    "sep|set",
    "o[ck]t|ott|out",
    "nov",
    "d[eéi]c|dez",
)


def as_date(day: float) -> date:
    return _EPOCH + timedelta(int(day))


def _day(year: str, month: int | str, day: int | str) -> float:
    """A year of two digits is the latest such year, up to next year."""
    latest = date.today().year + 1
    number = latest - (latest - int(year)) % 100 if len(year) == 2 else int(year)
    try:
        found = date(number, int(month), int(day))
    except ValueError:
        return np.nan
    return (found - _EPOCH).days if 1850 < number < 2200 and found not in _STAND_INS else np.nan


def _one_way(text: str) -> float:
    """The forms that leave no doubt. A month alone stands for its first day."""
    if found := re.fullmatch(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d{4})-(\d\d)|(\d{4})(\d\d)(\d\d)", text):
        year, month, day, *_ = (*(part for part in found.groups() if part and part.isdecimal()), "1")
        return _day(year, month, day)
    if found := re.fullmatch(r"(\d\d?)/(\d{4})", text):
        return _day(found[2], found[1], 1)
    text = re.sub(r"(?<=\d)(st|nd|rd|th|er)\b|\b(of|de)\b", "", _WEEKDAY.sub("", text))
    words, numbers = re.findall(r"[^\W\d_]+", text), re.findall(r"\d+", text)
    if len(words) != 1 or len(words[0]) > 10 or not 1 <= len(numbers) <= 2 or max(map(len, numbers)) > 4:
        return np.nan
    named = next((number for number, starts in enumerate(_MONTHS, 1) if re.match(starts, words[0])), 0)
    year, day, *_ = (*(numbers if len(numbers[0]) == 4 else numbers[::-1]), "1")
    return _day(year, named, day) if len(numbers) == 2 or len(year) == 4 else np.nan


def _readings(cell: str) -> Readings:
    text = cell.strip(PADDING).casefold()
    if found := re.fullmatch(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)", text):
        first, _, second, year = found.groups()
        return _day(year, second, first), _day(year, first, second)
    day = _one_way(text)
    return day, day


def typed_day(text: str) -> float | None:
    """A whole date that a user has typed, unless it can be read in two ways or is a plain number."""
    days = {day for day in _readings(text) if not np.isnan(day)}
    whole = len(re.findall(r"\d+|[^\W\d_]+", text)) >= 3
    return days.pop() if len(days) == 1 and whole else None


def _without_clock(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring_regex(pc.utf8_trim(as_text(cells), PADDING), _CLOCK, "")


def holds_dates(table: Table, column: str) -> bool:
    """Whether most of a sample of its cells are dates. Numbers such as 20240315 are dates only if all are."""
    cells = table.column(column).drop_null()
    sample = _without_clock(spaced(cells, 100)).to_pylist()
    filled = [cell for cell in sample if key(cell) not in MISSING]
    dated = [cell for cell in filled if not np.isnan(_readings(cell)).all()]
    return 2 * len(dated) > len(filled) and (len(dated) == len(filled) or not dated[0].isdecimal())


def read_days(table: Table, column: str, order: DateOrder | None = None) -> Floats:
    """Each row's calendar day as it is written, whatever its time of day; NaN where it has none.

    A cell such as 03/04/2024 follows the rest of its column. `order` is for where that does not settle it.
    """
    column = table.find(column)
    encoded = pc.dictionary_encode(_without_clock(table.column(column)), null_encoding="encode")
    cells = [cell or "" for cell in encoded.chunk(encoded.num_chunks - 1).dictionary.to_pylist()]
    places = floats(pa.chunked_array([chunk.indices for chunk in encoded.chunks])).astype(np.int64)
    day_first, month_first = np.array([_readings(cell) for cell in cells], dtype=float).T

    def example(among: np.ndarray) -> str:
        row = int(among[places].argmax())
        return f"“{cells[places[row]]}” in row {table.first_row + row:,}"

    only_day, only_month = np.isnan(month_first) > np.isnan(day_first), np.isnan(day_first) > np.isnan(month_first)
    either = np.abs(day_first - month_first) > 0
    if only_day.any() and only_month.any():
        raise InputError(
            f"“{column}” has the day first in {example(only_day)}, but the month first in {example(only_month)}. "
            "Write all its dates one way."
        )
    settled, converted = only_day | only_month, day_first == month_first
    half_read = settled.any() and not either.any() and converted.sum() > 5
    if half_read and all(as_date(day).day <= 12 for day in day_first[converted]):
        raise InputError(
            f"A spreadsheet seems to have swapped day and month in “{column}”: it made dates of cells such as "
            f"{example(converted)}, and left those such as {example(settled)} as text. Import the column again."
        )
    if settled.any():
        order = "day-first" if only_day.any() else "month-first"
    elif either.any() and order is None:
        question = Question(
            f"Does {example(either)} of “{column}” have the day first, or the month? No date in the column says.",
            Answer("Day first: 03/04 is 3 April", date_order="day-first"),
            Answer("Month first: 03/04 is March 4", date_order="month-first"),
        )
        question.table = table
        raise question
    days: Floats = (month_first if order == "month-first" else day_first)[places]
    return days
