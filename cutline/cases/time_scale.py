"""The unit of follow-up: lengths of time in words, and a horizon that is given in any unit."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

import numpy as np

from cutline.cells.headings import TIME_UNITS, time_unit
from cutline.cells.quantities import typed_number
from cutline.cells.questions import Answer, Question
from cutline.metrics import InputError
from cutline.tables.table import Table
from cutline.words import exact

from .selection import Selection

_DAYS_IN = {"hour": 1 / 24, "day": 1, "week": 7, "month": 365.25 / 12, "year": 365.25}
_DECIMALS = 10  # of a converted length, so that a week in hours is 168, and not just under it
_DIGITS_OF_A_ROUND_LENGTH = 3
_LENGTH_AND_UNIT = re.compile(r"(within )?(?P<length>.*?\d)[ -]?(?P<unit>[^\W\d]*)")

Horizon = float | str | timedelta | np.timedelta64


class UnitQuestion(Question):
    """Asks for the unit of the follow-up, so that a horizon in some unit can be converted to it."""


@dataclass(frozen=True)
class TimeScale:
    """What follow-up is measured in: its `unit`, such as "day", or None if that is unknown. Dates have no `column`."""

    column: str | None
    unit: str | None

    @classmethod
    def of(cls, table: Table, selection: Selection) -> Self:
        """The scale of a selection's follow-up. Its unit is the one that the user names, or else the file's."""
        if not selection.time:
            return cls(None, "day")
        return cls(selection.time, time_unit(selection.time_unit or table.unit_hint(selection.time) or ""))

    @property
    def name(self) -> str:
        """What the times are counted in, such as "days". With no unit, it is their column."""
        return f"{self.unit}s" if self.unit else str(self.column)

    def duration(self, length: float) -> str:
        """A length of follow-up in words. One that is round only in another unit is given in that.

        >>> days = TimeScale("futime", "day")
        >>> days.duration(365), days.duration(730.5), TimeScale("futime", None).duration(5)
        ('365 days', '2 years', 'futime = 5')
        """
        if not self.unit:
            return f"{self.column} = {exact(length)}"
        number, unit = _in_plainest_unit(length, self.unit)
        return f"{exact(number)} {unit}" if number == 1 else f"{exact(number)} {unit}s"

    def within(self, length: float) -> str:
        """The words that say by when an event counts, such as "within 90 days" or "by futime = 5"."""
        return f"within {self.duration(length)}" if self.unit else f"by {self.duration(length)}"

    def read(self, horizon: Horizon) -> float:
        """A horizon as a number on this scale. It may be such a number, a text such as "2 years", or a timedelta.

        >>> months = TimeScale("futime", "month")
        >>> months.read("18"), months.read("Within 1,5 years"), months.read(timedelta(days=365.25))
        (18.0, 18.0, 12.0)
        """
        if isinstance(horizon, np.timedelta64):
            return self._converted(float(horizon.astype("timedelta64[s]") / np.timedelta64(1, "D")), "day")
        if isinstance(horizon, timedelta):
            return self._converted(horizon / timedelta(days=1), "day")
        if isinstance(horizon, str):
            return self._read_text(horizon)
        try:
            return float(horizon)
        except (TypeError, ValueError):
            raise _unreadable_horizon() from None

    def _read_text(self, text: str) -> float:
        without_column = text.casefold().strip().removeprefix(f"by {self.column} =".casefold())
        written = _LENGTH_AND_UNIT.fullmatch(" ".join(without_column.split()))
        length = typed_number(written["length"]) if written else None
        if not written or length is None:
            raise _unreadable_horizon()
        if not written["unit"]:
            return length
        for unit, spellings in TIME_UNITS.items():
            if re.fullmatch(f"{spellings}|{unit[0]}", written["unit"]):
                return self._converted(length, unit)
        raise _unreadable_horizon()

    def _converted(self, length: float, unit: str) -> float:
        if not self.unit:
            raise UnitQuestion(
                f"The file does not say what “{self.column}” is measured in, so the horizon cannot be converted. "
                "Which unit is it?",
                *(Answer(f"{name.capitalize()}s", time_unit=f"{name}s") for name in _DAYS_IN),
                settings=("time_unit",),
            )
        return _convert(length, unit, self.unit)


def _unreadable_horizon() -> InputError:
    return InputError("Give the horizon as a number, or with its unit, such as “90 days” or “2 years”.", "horizon")


def _convert(length: float, unit: str, new_unit: str) -> float:
    """A length in another unit. A year has 365.25 days, and a month is a twelfth of it."""
    if unit == new_unit:
        return length
    return round(length * _DAYS_IN[unit] / _DAYS_IN[new_unit], _DECIMALS)


def _in_plainest_unit(length: float, unit: str) -> tuple[float, str]:
    """A length with its own unit, unless it is a round number only of years, months or days."""
    if length == _rounded(length):
        return length, unit
    equals = []
    for other in ("year", "month", "day"):
        number = _rounded(_convert(length, unit, other))
        if _convert(number, other, unit) == length:
            equals.append((number, other))
    return min(equals, key=lambda equal: len(exact(equal[0])), default=(length, unit))


def _rounded(length: float) -> float:
    return float(f"{length:.{_DIGITS_OF_A_ROUND_LENGTH}g}")
