"""The one place where cells become dates. A date is its number of days since 1 January 1970."""

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Floats, InputError
from cutline.tables.arrow_arrays import spaced
from cutline.tables.cell_text import MISSING, PADDING, as_text, key
from cutline.tables.table import Table

from .numerals import floats
from .questions import Answer, Question

DateOrder = Literal["day-first", "month-first"]
Readings = tuple[float, float]  # with the day first, and with the month first

_EPOCH = date(1970, 1, 1)
_STAND_INS = (date(1899, 12, 30), date(1899, 12, 31), date(1900, 1, 1))  # what programs write for no date
_CLOCK = r"(?i)(t|,? +|:)\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?(z|utc|gmt|[-+]\d\d:?(\d\d)?)?$"
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_MONTHS = (  # in English, German, French, Spanish, Italian, Portuguese and Dutch, with short forms that skip letters
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar feber février fevrier febrero febbraio fevereiro februari",
    "march märz maerz mrz mars marzo março marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre setiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
)
# Labels that could pass for a month and its year: words of English, such as "Set 2020".
_WORD_AND_YEAR = re.compile(r"(set|out|gen|mag|ago)\W*(\d\d?\W+)?\d{4}")
_SEASON = re.compile(r"(\d{4})-(\d\d)")

# Excel counts days from the end of 1899. Counts of days from 1960 or 1970, as other programs have, stay under 30,000.
_EXCEL_EPOCH = (date(1899, 12, 30) - _EPOCH).days
_SERIAL = re.compile(r"([1-5]\d{4})([.,]\d+)?")  # 1927 to 2064
_SURELY_EXCEL = 30_000
_NAMED_AS_DATE = re.compile(
    r"(?<![a-z])(dates?|datum|fecha|dt|dob|dod)(?![a-z])|(?<!up)(?<!candi)(?<!vali)(date|datum)$"
    r"|^(admitted|admission|discharged?|last.?(seen|contact|visit)|enroll?ed|diagnosed)$"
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


@lru_cache(1000)
def _month(word: str) -> int:
    """The number of the one month whose name is the word or begins with it, or else 0."""
    months = [number for number, names in enumerate(_MONTHS, 1) if any(name.startswith(word) for name in names.split())]
    return months[0] if len(months) == 1 and len(word) >= 3 else 0


def _serial_day(cell: str) -> float:
    """The day that Excel stores as this number, or NaN."""
    serial = _SERIAL.fullmatch(cell)
    return int(serial[1]) + _EXCEL_EPOCH if serial else np.nan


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
    named = _month(words[0])
    year, day, *_ = (*(numbers if len(numbers[0]) == 4 else numbers[::-1]), "1")
    return _day(year, named, day) if len(numbers) == 2 or len(year) == 4 else np.nan


def _readings(cell: str) -> Readings:
    text = cell.strip(PADDING).casefold()
    if found := re.fullmatch(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)", text):
        first, _, second, year = found.groups()
        return _day(year, second, first), _day(year, first, second)
    day = _one_way(text)
    return day, day


def _readings_or_serial(cell: str) -> Readings:
    day = _serial_day(cell)
    return _readings(cell) if np.isnan(day) else (day, day)


def typed_day(text: str) -> float | None:
    """A whole date that a user has typed, unless it can be read in two ways or is a plain number."""
    days = {day for day in _readings(text) if not np.isnan(day)}
    whole = len(re.findall(r"\d+|[^\W\d_]+", text)) >= 3
    return days.pop() if len(days) == 1 and whole else None


def _without_clock(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring_regex(pc.utf8_trim(as_text(cells), PADDING), _CLOCK, "")


def holds_dates(table: Table, column: str, expected: bool = False) -> bool:
    """Whether most of a sample of its cells are dates. Numbers such as 20240315 are dates only if all are.

    Excel's serial numbers, such as 45366, count beside written dates, in a column that is named as a date, and where
    dates are `expected`.
    """
    cells = table.column(column).drop_null()
    sample = _without_clock(spaced(cells, 100)).to_pylist()
    filled = [cell for cell in sample if key(cell) not in MISSING]
    dated = [cell for cell in filled if not np.isnan(_readings(cell)).all()]
    if dated and (all(_WORD_AND_YEAR.fullmatch(key(cell)) for cell in dated) or _are_seasons(dated)):
        return False
    serials = [day - _EXCEL_EPOCH for day in map(_serial_day, filled) if not np.isnan(day)]
    if serials and 10 * (len(dated) + len(serials)) >= 9 * len(filled):
        is_named = _NAMED_AS_DATE.search(column.casefold())
        if max(serials) >= _SURELY_EXCEL and (expected or is_named):
            return True
        if 10 * sum(not cell.isdecimal() for cell in dated) >= len(filled):
            return True
    return 2 * len(dated) > len(filled) and (len(dated) == len(filled) or not dated[0].isdecimal())


def _are_seasons(cells: list[str]) -> bool:
    """Whether they are several years such as 2010-11 and 2011-12, and so no months."""
    seasons = list(map(_SEASON.fullmatch, set(cells)))
    return len(seasons) > 1 and all(season and (int(season[1]) + 1) % 100 == int(season[2]) for season in seasons)


def read_days(table: Table, column: str, order: DateOrder | None = None) -> Floats:
    """Each row's calendar day as it is written, whatever its time of day; NaN where it has none.

    A cell such as 03/04/2024 follows the rest of its column. `order` is for where that does not settle it.
    """
    column = table.find(column)
    encoded = pc.dictionary_encode(_without_clock(table.column(column)), null_encoding="encode")
    cells = [cell or "" for cell in encoded.chunk(encoded.num_chunks - 1).dictionary.to_pylist()]
    places = floats(pa.chunked_array([chunk.indices for chunk in encoded.chunks])).astype(np.int64)
    day_first, month_first = np.array([_readings_or_serial(cell) for cell in cells], dtype=float).T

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
