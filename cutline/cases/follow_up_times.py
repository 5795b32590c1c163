"""Follow-up times, their horizon, and the columns that are named for them."""

import re
from collections.abc import Iterable
from itertools import product

import numpy as np

from cutline.cells.dates import holds_dates, read_days, typed_day
from cutline.cells.headings import heading_words, names_a_fate, names_a_time, names_follow_up
from cutline.cells.numerals import to_flags
from cutline.cells.outcome_cells import Outcome
from cutline.cells.quantities import Conventions, holds_numbers, read_quantity
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, Floats, FollowUp, InputError, Sample, multiples, round_step
from cutline.tables.cell_text import cell_key
from cutline.tables.table import Table
from cutline.words import capitalised

from .patients import as_identifiers
from .selection import Selection
from .time_scale import TimeScale
from .unreadable_times import unreadable_times

_USUAL_HORIZONS: dict[str | None, tuple[int, ...]] = {
    "day": (30, 90, 180, 365, 730, 1826, 3652),
    "month": (6, 12, 24, 36, 60, 120),
}
_HORIZONS_OFFERED = 5
_MOST_TIMES_PAIRED = 4
_LOST = re.compile(r"censor|\blost\b|\bltfu\b|withdr[ae]w|drop(ped)? ?out")
_START = re.compile(r"start|entry|enrol|baseline|index|diagnos|\bdx\b|surgery|implant|randomi|inclusion|admi")
_END = re.compile(r"\bend\b|exit|last|follow ?up|\bfu\b|censor")


def read_spans(table: Table, selection: Selection, conventions: Conventions, rows: Flags) -> tuple[Floats, Floats]:
    """When each row's follow-up began and when it ended, or NaN. Dates give days, and a length of time begins at 0.

    A row with no end takes that of its last contact, and then the date on which all follow-up ended. One whose
    end is written but cannot be read has none.
    """
    if selection.time:
        ends = _read_times(table, selection.time, conventions, rows)
        if selection.last_contact:
            is_blank = np.isnan(ends) & ~unreadable_times(table, selection.time, ends)
            ends = np.where(is_blank, _read_times(table, selection.last_contact, conventions, rows & is_blank), ends)
        return np.zeros(table.rows), ends

    if not (selection.start and selection.end):
        lacking = "end" if selection.start else "start"
        raise InputError("Follow-up between dates needs both its start and its end.", lacking)
    begins = read_dates(table, selection.start, conventions)
    ends = read_dates(table, selection.end, conventions)
    is_unreadable = unreadable_times(table, selection.end, ends)
    if selection.last_contact:
        contacts = read_dates(table, selection.last_contact, conventions)
        is_unreadable |= np.isnan(ends) & unreadable_times(table, selection.last_contact, contacts)
        ends = np.where(np.isnan(ends), contacts, ends)
    if selection.followed_until:
        last_day = typed_day(selection.followed_until)
        if last_day is None:
            raise InputError(f"Write the end of follow-up as 2024-01-31, not “{selection.followed_until}”.")
        ends = np.where(np.isnan(ends), last_day, ends)
    return begins, np.where(is_unreadable, np.nan, ends)


def _read_times(table: Table, column: str, conventions: Conventions, rows: Flags) -> Floats:
    """How long each row was followed, or NaN. A likely code such as 999 among these rows raises a question."""
    times = read_quantity(table, column, conventions)
    if times.is_date:
        raise InputError(f"“{times.column}” holds dates. Name the date on which follow-up began too.", "start")
    times.ask_about_codes(conventions, rows & (times.values >= 0))  # a negative time is left out whatever it means
    return times.values


def read_dates(table: Table, column: str, conventions: Conventions) -> Floats:
    """The day of each row's date in a column that begins or ends follow-up, or NaN."""
    if not holds_dates(table, column, expected=True):
        raise InputError(f"“{column}” does not hold dates. For a length of follow-up, name it as the time.", "time")
    return read_days(table, column, conventions.date_order)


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


def names_an_end(name: str) -> bool:
    """Whether the name, such as "last_seen", could be that of the date on which follow-up ended."""
    return bool(_END.search(heading_words(name)))


def date_columns(table: Table) -> tuple[str, str] | None:
    """Two columns of dates that are named as the start and the end of follow-up, if there are such."""
    ends = [name for name in table.columns if names_an_end(name) and holds_dates(table, name)]
    if not ends:
        return None
    for name in table.columns:
        if name not in ends and _START.search(heading_words(name)) and holds_dates(table, name):
            return name, ends[0]
    return None


def follow_up_in_two_columns(table: Table) -> list[Answer]:
    """An answer for each pair of columns that seem to hold an event's time, with gaps, and the time of last contact."""
    headings = {name: heading_words(name) for name in table.columns}
    of_events = [name for name, words in headings.items() if names_a_fate(name) and not _END.search(words)]
    of_contacts = [name for name, words in headings.items() if _END.search(words)]
    starts = [name for name, words in headings.items() if _START.search(words) and holds_dates(table, name)]
    answers = []
    for event, contact in product(of_events[:_MOST_TIMES_PAIRED], of_contacts[:_MOST_TIMES_PAIRED]):
        if not _fills_the_gaps(table, event, contact):
            continue
        words = f"Use “{event}”, or else “{contact}”"
        if starts and holds_dates(table, event) and holds_dates(table, contact):
            words = f"Count from “{starts[0]}” to “{event}”, or else to “{contact}”"
            answers.append(Answer(words, start=starts[0], end=event, last_contact=contact))
        elif all(names_a_time(name) and holds_numbers(table, name) for name in (event, contact)):
            answers.append(Answer(words, time=event, last_contact=contact))
    return answers


def dates_of_events(table: Table) -> list[str]:
    """The columns of dates that are named for an event, and are blank for many."""
    named = [name for name in table.columns if names_a_fate(name)][:_MOST_TIMES_PAIRED]
    return [name for name in named if holds_dates(table, name) and table.column(name).null_count > 0.05 * table.rows]


def _fills_the_gaps(table: Table, first: str, second: str) -> bool:
    """Whether a column has many gaps, in most of which another has a value."""
    is_gap, is_other_gap = (to_flags(as_identifiers(table.column(name)).is_null()) for name in (first, second))
    return bool(0.05 < is_gap.mean() < 1 and is_other_gap[is_gap].mean() < 0.5)


def lost_among(outcomes: Iterable[str]) -> str | None:
    """The first of some outcomes that says that someone was lost to follow-up, such as "censored"."""
    return next((outcome for outcome in outcomes if _LOST.search(cell_key(outcome))), None)


def is_fate(outcome: Outcome) -> bool:
    """Whether the outcome is named or worded as something that patients are followed for."""
    return any(names_a_fate(name) for name in (outcome.column, *outcome.named))
