"""Scores that are given again and again in a stay, beside the time of its event. Later ones must not count unasked."""

import re
from dataclasses import dataclass, replace

import numpy as np

from cutline.cases.patients import read_patients
from cutline.cells.column_guesses import identifier_column
from cutline.cells.headings import heading_words
from cutline.cells.moments import (
    DAY,
    Moments,
    has_timestamps,
    holds_moments,
    read_dates_and_times,
    read_numbers_of,
    unit_of_column,
)
from cutline.cells.questions import Answer, Question
from cutline.metrics import InputError, Ints
from cutline.tables.table import Table

_STAY = re.compile(
    r"(icu ?|hosp(ital)? ?|patient ?unit ?)?(stay|encounter|enc|visit|admission|adm|hadm|episode|spell)"
    r" ?(id|guid|no|nr|num|number|key)?|(pat enc )?csn( id)?|fin|har|(hsp )?account( id| no| number)?"
)
_TIME = re.compile(r"time|date|offset|\b(at|ts|t|dt|dttm|dts|instant|when|onset|hours?|hrs?|mins?|minutes?|iculos)\b")
_ACTION = re.compile(r"antibiot|abx|acted|action|order|treat|\b(rrt|met)\b|respon|recogni|escalat|cultur")
_OTHER_MOMENT = re.compile(r"admi|discharg|birth|dob|arriv|\b(in|out)time\b")
_TRANSFER = re.compile(r"\b(icu|itu|hdu|transfer)")
_ROWS_LOOKED_AT = 100_000
_COLUMNS_LOOKED_AT = 100
_MOST_COLUMNS = 8
_MOST_ANSWERS = 3
_FEWEST_ROWS_A_STAY = 1.05  # among the first rows of a large file, which may be in any order
_LONGEST_USUAL_GAP = 2 * DAY
_UNITS_OF_A_WARD = ("hour", "minute", "second", "millisecond")


@dataclass(frozen=True)
class TimedColumns:
    """The columns of a table of timed scores. `events` are those that could be the event's time, likeliest first."""

    stay: str
    at: str
    events: tuple[str, ...]
    action: str | None


def names_a_stay(name: str) -> bool:
    """Whether the name, such as "encounter_id", is that of a column which says which stay a row is."""
    return bool(_STAY.fullmatch(heading_words(name)))


def names_a_moment(name: str) -> bool:
    """Whether the name, such as "charttime", is that of a column which says when something happened."""
    return bool(_TIME.search(heading_words(name)))


def stay_column(table: Table) -> str | None:
    """The column that says which stay a row is: one that is named so, or else the patient's."""
    named = [column for column in table.columns if names_a_stay(column)]
    return named[0] if named else identifier_column(table)


def timed_columns(table: Table, identifier: str | None = None) -> TimedColumns | None:
    """The columns that make a table one of timed scores, by its first rows; or None if it seems to be none."""
    names = [column for column in table.columns if names_a_moment(column)][:_MOST_COLUMNS]
    if not names or table.timed:
        return None
    for stay in map(table.find, dict.fromkeys(filter(None, (stay_column(table), identifier)))):
        stays = read_patients(_top(table, [stay]), stay)
        if stays is None or len(stays) < _FEWEST_ROWS_A_STAY * (stays.max() + 1):
            continue
        top = _top(table, [stay, *names, *table.columns[:_COLUMNS_LOOKED_AT]])
        times = [name for name in top.columns[1:] if name in names or has_timestamps(top.column(name))]
        found = _by_stay(top, stay, stays, times[:_MOST_COLUMNS])
        if found:
            return found
    return None


def _top(table: Table, columns: list[str]) -> Table:
    cells = table.cells.slice(0, _ROWS_LOOKED_AT).select(list(dict.fromkeys(columns)))
    return replace(table, cells=cells, key=None, reshaping=None, set_aside={})


def _by_stay(top: Table, stay: str, stays: Ints, names: list[str]) -> TimedColumns | None:
    columns = list(filter(None, (_moments(top, name) for name in names)))
    at = next((moments for moments in columns if _times_each_score(top, moments, stays)), None)
    if not at:
        return None
    once = [
        moments.column
        for moments in columns
        if (moments.unit is None) == (at.unit is None) and _is_once_in_some_stays(moments, stays)
    ]
    once = [name for name in once if _could_be_an_event(heading_words(name))]
    actions = [name for name in once if _ACTION.search(heading_words(name))]
    events = [name for name in once if name not in actions]
    if not events:
        return TimedColumns(stay, at.column, tuple(actions), action=None)
    return TimedColumns(stay, at.column, tuple(events), action=actions[0] if actions else None)


def _could_be_an_event(name: str) -> bool:
    return bool(_TRANSFER.search(name)) or not _OTHER_MOMENT.search(name)


def _moments(top: Table, column: str) -> Moments | None:
    try:
        if holds_moments(top, column):
            return read_dates_and_times(top, column, "day-first")
        return read_numbers_of(top, column, unit_of_column(top, column) or "hour")
    except InputError:
        return None


def _times_each_score(top: Table, moments: Moments, stays: Ints) -> bool:
    """Whether a column moves on within a stay, and by hours as on a ward, not by months as at a clinic."""
    is_filled = ~np.isnan(moments.values)
    if is_filled.mean() < 0.8:
        return False
    if moments.unit is None and moments.clock.share_at_midnight == 1:
        return False
    is_named_as_a_bare_time = heading_words(moments.column) in ("time", "t", "timestamp", "ts", "iculos")
    if moments.unit and unit_of_column(top, moments.column) not in _UNITS_OF_A_WARD and not is_named_as_a_bare_time:
        return False
    order = np.lexsort((moments.values[is_filled], stays[is_filled]))
    gaps = np.diff(moments.values[is_filled][order])[np.diff(stays[is_filled][order]) == 0]
    return bool(len(gaps) and (gaps > 0).mean() > 0.4 and np.median(gaps) <= _LONGEST_USUAL_GAP)


def _is_once_in_some_stays(moments: Moments, stays: Ints) -> bool:
    """Whether some stays have a time in a column, nearly always just one, and others have none."""
    earliest = np.full(stays.max() + 1, np.nan)
    latest = earliest.copy()
    np.fmin.at(earliest, stays, moments.values)
    np.fmax.at(latest, stays, moments.values)
    has_one = ~np.isnan(earliest)
    return bool(has_one.any() and not has_one.all() and (earliest == latest)[has_one].mean() > 0.8)


def timed_scores_question(columns: TimedColumns) -> Question:
    """Ask whether to review a table's scores as an alert."""
    scores = f"This looks like scores over time: each “{columns.stay}” has several, timed by “{columns.at}”"
    if not columns.events:
        return Question(
            f"{scores}. To review them as an alert, Cutline needs the time of each event: in a column that is blank "
            "for the other stays, or in a file of its own.",
            settings=("event_at", "join"),
        )
    action = {"acted_at": columns.action} if columns.action else {}
    answers = [
        Answer(
            f"Review it as an alert, for the event in “{event}”",
            identifier=columns.stay,
            at=columns.at,
            event_at=event,
            **action,
        )
        for event in columns.events[:_MOST_ANSWERS]
    ]
    return Question(
        f"{scores}, and “{columns.events[0]}” seems to say when the event came. A score from after the event is no "
        "warning, and counting it flatters the model.",
        *answers,
        Answer("No: the times do not matter here", untimed=True),
    )
