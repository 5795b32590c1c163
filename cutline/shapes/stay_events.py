"""The events of some stays: each one's time, and a column that says who had one."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cutline.cells.column_guesses import suggest_columns
from cutline.cells.headings import TIME_UNITS, heading_words
from cutline.cells.moments import Clock
from cutline.cells.outcome_cells import Outcome
from cutline.metrics import Flags, Floats, InputError, Ints
from cutline.tables.arrow_arrays import take_or_null, text_array
from cutline.tables.column_names import unused_name
from cutline.tables.reshaping import NO_ROW, FileRows, TimedRows
from cutline.tables.table import Table
from cutline.words import capitalised, counted, listed

from .patient_rows import NO_VALUE, value_codes
from .stay_gaps import with_gaps_settled
from .stay_times import times_of_stays

_NO_PART_OF_A_NAME = re.compile(
    rf"\b(at|of|to|in|on|t|h|ts|dt|tm|dttm|dts|date|time|datetime|timestamp|instant|utc|first|onset|event|outcome|zero"
    rf"|mins?|minutes?|secs?|seconds?|offset|{'|'.join(TIME_UNITS.values())})\b"
)
_CAPITALS = re.compile(r"[A-Z]{2,}")
_MOST_ROWS_LISTED = 5
_LEAST_SHARE_OF_EVENTS_FLAGGED = 0.95
_FEWEST_EVENTS_FLAGGED = 3


def with_events(stays: Table, scores: Clock, lists_every_stay: bool) -> Table:
    """The stays with their events, and with a last column that says who had one. `scores` is their times' clock.

    If a joined table `lists_every_stay`, with or without an event, a stay that it lacks has no outcome.
    """
    reshaping = stays.reshaping
    shape = stays.shape
    assert reshaping and reshaping.timed and shape.event_at
    column = stays.find(shape.event_at)
    event_times = times_of_stays(stays, reshaping.timed, column, scores)
    timed, gap_steps = with_gaps_settled(_before_events(reshaping.timed, event_times), event_times, shape)
    assert timed.event_times is not None
    has_event = ~np.isnan(timed.event_times)
    _check_both_classes(stays, column, has_event)

    classes = np.where(has_event, 0, 1)
    unmatched = reshaping.unmatched
    doubts = stays.doubts
    is_unlisted = np.asarray(stays.origins(column).part_of_row == 0)
    if column in reshaping.joined and lists_every_stay:
        _check_list_is_whole(column, has_event, is_unlisted)
        classes[is_unlisted] = NO_ROW
    elif column in reshaping.joined:
        if is_unlisted.any():  # those stays come first, and are no fault: they had no event
            unmatched = unmatched[1:]
        doubts += tuple(map(_events_without_stay, unmatched))
    outcome = unused_name("Outcome", stays.columns)
    cells = take_or_null(pa.chunked_array([text_array(_class_names(column))]), classes)

    marking = _columns_that_mark_events(stays, has_event)
    timed = replace(timed, outcome=outcome, outcome_copies=tuple(marking))
    if shape.acted_at:
        timed = replace(timed, action_times=times_of_stays(stays, reshaping.timed, shape.acted_at, scores))
    step = f"A stay had the event if it had a time in “{column}”, and its scores from then on were left out."
    return replace(
        stays,
        cells=stays.cells.append_column(outcome, cells.combine_chunks()),
        doubts=(*doubts, *_flagged_without_time(stays, column, marking)),
        reshaping=replace(
            reshaping,
            shape=replace(shape, event_at=column, acted_at=shape.acted_at and stays.find(shape.acted_at)),
            timed=timed,
            unmatched=unmatched,
            steps=(*reshaping.steps, step, *gap_steps),
        ),
    )


def outcome_of_stays(stays: Table) -> Outcome:
    """The outcome of a table of stays, with its meanings."""
    assert stays.timed and stays.shape.event_at
    event, non_event = _class_names(stays.shape.event_at)
    return Outcome(stays.timed.outcome, event=(event,), non_event=(non_event,))


def _class_names(column: str) -> list[str]:
    """What to call the stays with the event and without, from the name of the column of its times.

    >>> _class_names("sepsis_onset_at"), _class_names("EventTime")
    (['Sepsis', 'No sepsis'], ['Event', 'No event'])

    An abbreviation keeps its capitals, unless the whole name is in capitals.

    >>> _class_names("ICU transfer time"), _class_names("SEPSIS_DTTM")
    (['ICU transfer', 'No ICU transfer'], ['Sepsis', 'No sepsis'])
    """
    words = _NO_PART_OF_A_NAME.sub("", heading_words(column).removesuffix("offset")).split()
    abbreviations = [] if column.isupper() else _CAPITALS.findall(column)
    subject = " ".join(word.upper() if word.upper() in abbreviations else word for word in words) or "event"
    return [capitalised(subject), f"No {subject}"]


def _check_both_classes(stays: Table, column: str, has_event: Flags) -> None:
    if not has_event.any():
        raise InputError(f"No stay has a time in “{column}”, so none had the event.", "event_at")
    if has_event.all():
        raise InputError(
            f"Every stay has a time in “{column}”. Leave it blank where there was no event, and write no 0 or other "
            "code. To count false alerts, the file needs such stays too.",
            "event_at",
        )


def _check_list_is_whole(column: str, has_event: Flags, is_unlisted: Flags) -> None:
    """Refuse a joined table that has a few blank times, and so is neither a list of events nor one of all stays."""
    blank = int(np.count_nonzero(~has_event & ~is_unlisted))
    if 0 < blank < min(has_event.sum(), is_unlisted.sum()):
        raise InputError(
            f"The joined table has {counted(blank, 'stay')} with no time in “{column}”, and lacks "
            f"{is_unlisted.sum():,} others. If it lists only events, give each its time. Otherwise list every stay.",
            "event_at",
        )


def _events_without_stay(events: FileRows) -> str:
    numbers = listed(events.numbers[:_MOST_ROWS_LISTED], _MOST_ROWS_LISTED, len(events.numbers))
    return (
        f"{counted(len(events.numbers), 'event')} of {events.part} (row {numbers}) matched no stay, and so count "
        "nowhere. If they are these stays' events under another identifier, every figure is wrong."
    )


def _before_events(timed: TimedRows, event_times: Floats) -> TimedRows:
    """The timed rows, with those at or after their stay's event set apart."""
    is_after = timed.times >= np.repeat(event_times, np.diff(timed.bounds))
    after = np.flatnonzero(is_after)
    return replace(
        timed,
        rows=timed.rows[~is_after],
        bounds=timed.bounds - after.searchsorted(timed.bounds),
        times=timed.times[~is_after],
        after_event=np.sort(timed.rows[after]),
    )


def _columns_that_mark_events(stays: Table, has_event: Flags) -> dict[str, Ints]:
    """The columns with one value in the events and in few other stays, each with the places of those others."""
    marking: dict[str, Ints] = {}
    if has_event.sum() < _FEWEST_EVENTS_FLAGGED:
        return marking
    for column in suggest_columns(stays).groups:
        codes = value_codes(stays.column(column))
        among_events = codes[has_event & (codes != NO_VALUE)]
        if column in stays.shape.timing_columns or not len(among_events):
            continue
        is_flagged = codes == np.bincount(among_events).argmax()
        timeless = np.flatnonzero(is_flagged & ~has_event)
        marks_the_events = is_flagged[has_event].mean() >= _LEAST_SHARE_OF_EVENTS_FLAGGED
        if marks_the_events and len(timeless) <= min(has_event.sum(), (~has_event).sum() / 4):
            marking[column] = timeless
    return marking


def _flagged_without_time(stays: Table, event_column: str, marking: dict[str, Ints]) -> Iterator[str]:
    """A caution for each column that marks the events, and also some stays that have no time for one."""
    for column, timeless in marking.items():
        if len(timeless):
            yield (
                f"“{column}” seems to flag the event, and does so also in {counted(len(timeless), 'stay')} with no "
                f"time in “{event_column}” (row {stays.rows_listed(timeless, _MOST_ROWS_LISTED)}). Those count as "
                "having no event. If they had one, give its time."
            )
