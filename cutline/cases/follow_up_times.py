"""Follow-up times, their unit, and the columns that are named for them."""

import re
from collections.abc import Iterable

import numpy as np

from cutline.cells.dates import holds_dates, read_days
from cutline.cells.headings import names_a_fate, names_a_time, names_follow_up, time_unit, words
from cutline.cells.outcome_cells import Outcome
from cutline.cells.quantities import Conventions, holds_numbers, read_quantity
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, Floats, InputError, Sample, multiples, round_step
from cutline.tables.cell_text import key
from cutline.tables.table import Table
from cutline.words import exact

_USUAL_HORIZONS = {"days": (30, 90, 180, 365, 730, 1826, 3652), "months": (6, 12, 24, 36, 60, 120)}
_LOST = re.compile(r"censor|\blost\b|\bltfu\b|withdr[ae]w|drop(ped)? ?out")
_START = re.compile(r"start|entry|enrol|baseline|index|diagnos|\bdx\b|surgery|implant|randomi|inclusion|admi")
_END = re.compile(r"\bend\b|exit|last|follow ?up|\bfu\b|censor")


def read_times(table: Table, time: str, how: Conventions, rows: Flags) -> Floats:
    """How long each row was followed, or NaN. A likely code such as 999 among these rows raises a question."""
    times = read_quantity(table, time, how)
    if times.is_date:
        raise InputError(f"“{times.column}” holds dates. Name the date on which follow-up began too.", "start")
    times.ask_about_codes(how, rows & (times.values >= 0))  # a negative time is left out whatever it means
    return times.values


def days_between(table: Table, start: str | None, end: str | None, how: Conventions) -> Floats:
    """The days from each row's start date to its end date, or NaN."""
    if not (start and end):
        raise InputError("Follow-up between dates needs both its start and its end.", "end" if start else "start")
    if wrong := [name for name in (start, end) if not holds_dates(table, name, expected=True)]:
        raise InputError(f"“{wrong[0]}” does not hold dates. For a length of follow-up, name it as the time.", "time")
    return read_days(table, end, how.date_order) - read_days(table, start, how.date_order)


def span(length: float, time: str | None) -> str:
    """A length of follow-up, in the unit that its column names. Dates give days.

    >>> span(90, "fu_days"), span(1, "Time (years)"), span(5, "time")
    ('90 days', '1 year', '5 units of time')
    """
    return f"{exact(length)} {unit(time, length)}"


def unit(time: str | None, length: float = 2) -> str:
    named = time_unit(time or "days")
    plural = "" if length == 1 else "s"
    return named + plural if named else f"unit{plural} of {time}"


def horizon_question(sample: Sample, time: str | None) -> Question:
    """It offers round horizons that have an event before them and a tenth of the rows still followed."""
    assert sample.follow_up
    times, ends = sample.follow_up.time, sample.follow_up
    first, far = times[ends.event].min(), float(np.quantile(times, 0.9))
    offered: list[float] = [each for each in _USUAL_HORIZONS.get(unit(time), ()) if first <= each <= far]
    offered = offered or [each for each in multiples(round_step(far / 5 or 1), 0, far) if 0 < first <= each <= far]
    question = Question(
        f"By when must the event have happened? Follow-up runs to {span(times.max(), time)}.",
        *(Answer(f"Within {span(each, time)}", horizon=float(each)) for each in offered[-5:]),
    )
    question.settings = ("horizon",)
    return question


def time_columns(table: Table, outcome: Outcome) -> list[str]:
    """The columns whose names suggest follow-up times, likeliest first."""
    named = [name for name in table.columns if names_follow_up(name)]
    if is_fate(outcome):
        named += [name for name in table.columns if names_a_time(name) and name not in named]
    return [name for name in named if name != outcome.column and holds_numbers(table, name)]


def date_columns(table: Table) -> tuple[str, str] | None:
    """Two columns of dates that are named as the start and the end of follow-up."""
    ends = [name for name in table.columns if _END.search(words(name)) and holds_dates(table, name)]
    starts = (name for name in table.columns if ends and name not in ends and _START.search(words(name)))
    return next(((name, ends[0]) for name in starts if holds_dates(table, name)), None)


def lost_among(outcomes: Iterable[str]) -> str | None:
    """The first that says that someone was lost to follow-up, such as "censored"."""
    return next((value for value in outcomes if _LOST.search(key(value))), None)


def is_fate(outcome: Outcome) -> bool:
    """Whether the outcome is named or worded as something that patients are followed for."""
    return any(map(names_a_fate, (outcome.column, *outcome.named)))
