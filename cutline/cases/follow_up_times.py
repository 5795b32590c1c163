"""Follow-up times, their horizon, and the columns that are named for them."""

import re
from collections.abc import Iterable

import numpy as np

from cutline.cells.dates import holds_dates, read_days
from cutline.cells.headings import heading_words, names_a_fate, names_a_time, names_follow_up
from cutline.cells.outcome_cells import Outcome
from cutline.cells.quantities import Conventions, holds_numbers, read_quantity
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, Floats, FollowUp, InputError, Sample, multiples, round_step
from cutline.tables.cell_text import cell_key
from cutline.tables.table import Table
from cutline.words import capitalised

from .time_scale import TimeScale

_USUAL_HORIZONS: dict[str | None, tuple[int, ...]] = {
    "day": (30, 90, 180, 365, 730, 1826, 3652),
    "month": (6, 12, 24, 36, 60, 120),
}
_HORIZONS_OFFERED = 5
_LOST = re.compile(r"censor|\blost\b|\bltfu\b|withdr[ae]w|drop(ped)? ?out")
_START = re.compile(r"start|entry|enrol|baseline|index|diagnos|\bdx\b|surgery|implant|randomi|inclusion|admi")
_END = re.compile(r"\bend\b|exit|last|follow ?up|\bfu\b|censor")


def read_times(table: Table, column: str, conventions: Conventions, rows: Flags) -> Floats:
    """How long each row was followed, or NaN. A likely code such as 999 among these rows raises a question."""
    times = read_quantity(table, column, conventions)
    if times.is_date:
        raise InputError(f"“{times.column}” holds dates. Name the date on which follow-up began too.", "start")
    times.ask_about_codes(conventions, rows & (times.values >= 0))  # a negative time is left out whatever it means
    return times.values


def days_between(table: Table, start: str | None, end: str | None, conventions: Conventions) -> Floats:
    """The days from each row's date in the column `start` to its date in the column `end`, or NaN."""
    if not (start and end):
        raise InputError("Follow-up between dates needs both its start and its end.", "end" if start else "start")
    not_dates = [column for column in (start, end) if not holds_dates(table, column, expected=True)]
    if not_dates:
        raise InputError(
            f"“{not_dates[0]}” does not hold dates. For a length of follow-up, name it as the time.", "time"
        )
    return read_days(table, end, conventions.date_order) - read_days(table, start, conventions.date_order)


def checked_horizon(sample: Sample, horizon: float | None, scale: TimeScale) -> float:
    """The horizon, if the sample has both classes there. Otherwise it is refused and, if there is none, asked for."""
    assert sample.follow_up
    if horizon is None:
        raise _horizon_question(sample.follow_up, scale)
    first_event = sample.follow_up.time[sample.event].min()
    at_horizon = sample.at_horizon(horizon)
    at_horizon.check_horizon()
    if not at_horizon.event.any():
        raise InputError(
            f"Nobody had the event {scale.within(horizon)}. The first came at {scale.duration(first_event)}.",
            "horizon",
        )
    if not at_horizon.weights[~at_horizon.event].any():
        raise InputError("Everyone who was followed that long had the event. Choose a shorter horizon.", "horizon")
    return horizon


def _horizon_question(follow_up: FollowUp, scale: TimeScale) -> Question:
    horizons = _round_horizons(follow_up, scale)[-_HORIZONS_OFFERED:]
    answers = [Answer(capitalised(scale.within(horizon)), horizon=float(horizon)) for horizon in horizons]
    longest = scale.duration(follow_up.time.max())
    question = Question(f"By when must the event have happened? Follow-up runs to {longest}.", *answers)
    question.settings = ("horizon",)
    return question


def _round_horizons(follow_up: FollowUp, scale: TimeScale) -> list[float]:
    """Horizons, ascending, that have an event before them and a tenth of the rows still followed.

    They are those that studies usually take in this unit, or else round numbers.
    """
    earliest = follow_up.time[follow_up.event].min()
    latest = float(np.quantile(follow_up.time, 0.9))
    usual = _USUAL_HORIZONS.get(scale.unit, ())
    horizons: list[float] = [horizon for horizon in usual if earliest <= horizon <= latest]
    if horizons:
        return horizons
    step = round_step(latest / _HORIZONS_OFFERED or 1)
    return [horizon for horizon in multiples(step, 0, latest) if 0 < earliest <= horizon <= latest]


def time_columns(table: Table, outcome: Outcome) -> list[str]:
    """The columns whose names suggest follow-up times, likeliest first."""
    columns = [name for name in table.columns if names_follow_up(name)]
    if is_fate(outcome):
        columns += [name for name in table.columns if names_a_time(name) and name not in columns]
    return [name for name in columns if name != outcome.column and holds_numbers(table, name)]


def date_columns(table: Table) -> tuple[str, str] | None:
    """Two columns of dates that are named as the start and the end of follow-up, if there are such."""
    ends = [name for name in table.columns if _END.search(heading_words(name)) and holds_dates(table, name)]
    if not ends:
        return None
    for name in table.columns:
        if name not in ends and _START.search(heading_words(name)) and holds_dates(table, name):
            return name, ends[0]
    return None


def lost_among(outcomes: Iterable[str]) -> str | None:
    """The first of some outcomes that says that someone was lost to follow-up, such as "censored"."""
    return next((outcome for outcome in outcomes if _LOST.search(cell_key(outcome))), None)


def is_fate(outcome: Outcome) -> bool:
    """Whether the outcome is named or worded as something that patients are followed for."""
    return any(names_a_fate(name) for name in (outcome.column, *outcome.named))
