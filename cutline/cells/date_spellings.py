"""The ways in which one cell can spell a date. A day is a number of days since 1 January 1970, or NaN for no date."""

import re
from datetime import date
from functools import cache
from typing import NamedTuple

import numpy as np

from cutline.tables.cell_text import PADDING

EPOCH = date(1970, 1, 1)
_EXCEL_EPOCH = date(1899, 12, 30)
_STAND_INS = (date(1899, 12, 30), date(1899, 12, 31), date(1900, 1, 1))  # what programs write for no date
_PLAUSIBLE_YEARS = range(1851, 2200)

_EXCEL_SERIAL = re.compile(r"(?P<days>[1-5]\d{4})([.,]\d+)?")  # 1927 to 2064, and the fraction of a day
_YEAR_LAST = re.compile(r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?(?P<year>\d{4}|\d\d)")
_UNAMBIGUOUS_FORMS = (
    re.compile(r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)"),  # 2024-03-15
    re.compile(r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)"),  # 20240315
    re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)"),  # 2024-03
    re.compile(r"(?P<month>\d\d?)/(?P<year>\d{4})"),  # 3/2024
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_FILLER = re.compile(r"(?<=\d)(st|nd|rd|th|er)\b|\b(of|de)\b")  # as in "1st of May" and "1 de mayo"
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
_MONTH_NAME_LENGTHS = range(3, 11)


class PossibleDays(NamedTuple):
    """A cell's day if its day comes before its month, and if its month comes first. Most spellings give one day."""

    day_first: float
    month_first: float


def possible_days(cell: str) -> PossibleDays:
    """The days that a cell of a column of dates can stand for, whether it is written out or is Excel's number."""
    serial = excel_serial(cell)
    if serial is None:
        return days_in_either_order(cell)
    day = serial + (_EXCEL_EPOCH - EPOCH).days
    return PossibleDays(day, day)


def excel_serial(cell: str) -> int | None:
    """The whole days in a number that could be how Excel stores a date, or None for any other cell."""
    serial = _EXCEL_SERIAL.fullmatch(cell)
    return int(serial["days"]) if serial else None


def is_written_date(cell: str) -> bool:
    """Whether the cell spells out a date, in either order of day and month."""
    return not np.isnan(days_in_either_order(cell)).all()


def days_in_either_order(cell: str) -> PossibleDays:
    """The days that a written date can stand for. Only one such as 03/04/2024 depends on the order."""
    text = cell.strip(PADDING).casefold()
    parts = _YEAR_LAST.fullmatch(text)
    if parts:
        return PossibleDays(
            day_first=_day_number(parts["year"], month=parts["second"], day=parts["first"]),
            month_first=_day_number(parts["year"], month=parts["first"], day=parts["second"]),
        )
    day = _unambiguous_day(text)
    return PossibleDays(day, day)


def _unambiguous_day(text: str) -> float:
    """The day of a date in a form that leaves no doubt of its order. A month alone stands for its first day."""
    for form in _UNAMBIGUOUS_FORMS:
        parts = form.fullmatch(text)
        if parts:
            return _day_number(parts["year"], parts["month"], parts.groupdict().get("day", 1))
    return _day_with_named_month(text)


def _day_with_named_month(text: str) -> float:
    """The day of a date such as "Monday, 1st of May 2023", "2023 May 1" or "May 2023"."""
    text = _FILLER.sub("", _WEEKDAY.sub("", text))
    words = re.findall(r"[^\W\d_]+", text)
    numbers = re.findall(r"\d+", text)
    if len(words) != 1 or len(numbers) not in (1, 2) or any(len(number) > 4 for number in numbers):
        return np.nan
    month = _month_number(words[0]) if len(words[0]) in _MONTH_NAME_LENGTHS else None
    if month is None:
        return np.nan

    starts_with_year = len(numbers[0]) == 4
    if len(numbers) == 1:
        return _day_number(numbers[0], month, 1) if starts_with_year else np.nan
    if starts_with_year:
        year, day = numbers
    else:
        day, year = numbers
    return _day_number(year, month, day)


@cache
def _months_by_prefix() -> dict[str, list[int]]:
    """For each beginning of a month's name, the numbers of the months that it could stand for."""
    months: dict[str, list[int]] = {}
    for number, names in enumerate(_MONTHS, 1):
        prefixes = {name[:length] for name in names.split() for length in range(len(name) + 1)}
        for prefix in prefixes:
            months.setdefault(prefix, []).append(number)
    return months


def _month_number(word: str) -> int | None:
    """The number of the month whose name is the word or begins with it, or None unless there is just one."""
    months = _months_by_prefix().get(word, [])
    return months[0] if len(months) == 1 else None


def _day_number(year: str, month: int | str, day: int | str) -> float:
    """The day with this year, month and day, or NaN if there is none, or if it is no plausible date."""
    try:
        calendar_date = date(_full_year(year), int(month), int(day))
    except ValueError:
        return np.nan
    if calendar_date.year not in _PLAUSIBLE_YEARS or calendar_date in _STAND_INS:
        return np.nan
    return (calendar_date - EPOCH).days


def _full_year(year: str) -> int:
    """The year as a number. One of two digits is the latest such year, up to next year."""
    if len(year) != 2:
        return int(year)
    next_year = date.today().year + 1
    return next_year - (next_year - int(year)) % 100
