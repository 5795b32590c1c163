"""Lengths of time. Every format that has a type for them gives days."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

SECONDS_IN_A_DAY = 86_400
# A sign, days, hours, minutes and seconds, as in -P1DT12H30M15.5S. Only the hours must be there.
ISO_DURATION = r"(-?)P(?:(\d{1,9})D)?T(\d{1,9})H(?:(\d\d?)M)?(?:(\d\d?(?:\.\d+)?)S)?"
_TICKS_IN_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def units_of_days(columns: Iterable[str]) -> dict[str, str]:
    """The `units` of a table with these columns of durations."""
    return dict.fromkeys(columns, "days")


def durations_to_days(durations: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow's durations as numbers of days."""
    ticks = durations.cast(pa.int64()).cast(pa.float64(), safe=False)
    return pc.divide(ticks, float(SECONDS_IN_A_DAY * _TICKS_IN_A_SECOND[durations.type.unit]))


def iso_days(text: str) -> float | None:
    """The days in a duration as ODS stores it, or None for other text.

    >>> iso_days("PT36H00M00S"), iso_days("PT1")
    (1.5, None)
    """
    duration = re.fullmatch(ISO_DURATION, text)
    if not duration:
        return None
    minus_sign, *amounts = duration.groups(default="0")
    days, hours, minutes, seconds = map(float, amounts)
    length = days + (3600 * hours + 60 * minutes + seconds) / SECONDS_IN_A_DAY
    return -length if minus_sign else length


def could_be_times_of_day(lowest_seconds: float, highest_seconds: float) -> bool:
    """Whether a column lies within one day. SPSS, Stata, SAS and R's hms have one type for clocks and durations."""
    return lowest_seconds >= 0 and highest_seconds < SECONDS_IN_A_DAY


def clock_text(seconds: float) -> str:
    """A duration in hours, however many, as a spreadsheet's [h]:mm:ss.

    >>> clock_text(93_600), clock_text(-0.5)
    ('26:00:00', '-00:00:00.500')
    """
    all_minutes, milliseconds = divmod(round(abs(seconds) * 1000), 60_000)
    hours, minutes = divmod(all_minutes, 60)
    sign = "-" if seconds < 0 else ""
    return f"{sign}{hours:02}:{minutes:02}:{milliseconds / 1000:06.3f}".removesuffix(".000")
