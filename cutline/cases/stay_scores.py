"""A score that is given again and again in each stay: its timelines, and the rows that are in none."""

from dataclasses import dataclass, replace

import numpy as np

from cutline import metrics as m
from cutline.cells.questions import Answer, Question
from cutline.cells.score_cells import Score, Scores, read_scores
from cutline.tables.reshaping import FileRows, TimedRows
from cutline.tables.table import Table
from cutline.words import counted, quoted

from .selection import Selection

AFTER_THE_EVENT = "at or after the event"
NO_SCORE = "the stay has no score"
NO_SCORE_BEFORE_EVENT = "no score before the event"
ONE_VALUE_A_CASE = "That needs one value for each case, and here a stay has many scores."
_MOST_ROWS_LISTED = 6


@dataclass(frozen=True, eq=False, repr=False)
class StayScores:
    """A score in every stay of a table. `left_out` are the user's rows that it does not use, by their reasons."""

    timed: m.TimedScores
    left_out: tuple[FileRows, ...]
    percent: bool

    @property
    def after_event(self) -> int:
        """How many scores came at or after their stay's event."""
        return sum(len(rows.numbers) for rows in self.left_out if rows.what == AFTER_THE_EVENT)

    def under(self, selection: Selection) -> "StayScores":
        """The same scores, with a selection's terms for their alerts."""
        return replace(self, timed=replace(self.timed, timing=selection.timing, beds=selection.beds or m.USUAL_BEDS))

    def peaks(self, lower_is_event: bool) -> Scores:
        """The score by which each stay enters the matrix."""
        timelines = self.timed.timelines
        peaks = timelines.peaks(self.timed.timing)
        has_none = np.isnan(peaks)
        unusable = {NO_SCORE_BEFORE_EVENT: has_none & timelines.has_event, NO_SCORE: has_none & ~timelines.has_event}
        return Scores(-peaks if lower_is_event else peaks, unusable, percent=self.percent)


def read_stay_scores(stays: Table, score: Score, derived: Scores | None) -> StayScores:
    """A score's timelines. Its values in the user's own rows are read from its column, unless they are `derived`."""
    timed = stays.timed
    assert timed and timed.event_times is not None
    table = timed.table
    scores = derived or _read_column(stays, timed, score)
    values = scores.values[timed.rows]
    has_score = ~np.isnan(values)
    if not has_score.any():
        raise m.InputError(f"“{score.column}” has no number before the event in any stay. Choose a numeric column.")

    left_out = {AFTER_THE_EVENT: timed.after_event[~np.isnan(scores.values[timed.after_event])]}
    unscored = np.sort(np.r_[timed.rows[~has_score], np.setdiff1d(timed.after_event, left_out[AFTER_THE_EVENT], True)])
    for reason, rows in scores.unusable.items():
        left_out[reason] = unscored[rows[unscored]]
        unscored = unscored[~rows[unscored]]

    if not has_score.all():
        timed, values = _only(timed, has_score), values[has_score]
    is_repeat = _repeated_times(stays, timed, values)
    if is_repeat.any():
        left_out["the time repeats another of its stay"] = np.sort(timed.rows[is_repeat])
        timed, values = _only(timed, ~is_repeat), values[~is_repeat]

    oriented = -values if score.lower_is_event else values
    assert timed.event_times is not None
    timelines = m.Timelines(
        timed.bounds, timed.times, oriented, timed.event_times, timed.action_times, timed.longest_gap
    )
    accounts = [FileRows(table.title, what, table.row_numbers(rows)) for what, rows in left_out.items() if len(rows)]
    return StayScores(m.TimedScores(timelines), tuple(accounts), scores.percent)


def _read_column(stays: Table, timed: TimedRows, score: Score) -> Scores:
    column = stays.find(score.column)
    if column in stays.shape.timing_columns or not timed.table.has(column):
        raise m.InputError(f"“{column}” is not one of the timed scores. Choose another column.", "score")
    is_in_a_stay = np.zeros(timed.table.rows, bool)
    is_in_a_stay[timed.rows] = True
    is_in_a_stay[timed.after_event] = True
    return read_scores(timed.table, replace(score, column=column), is_in_a_stay)


def _only(timed: TimedRows, kept: m.Flags) -> TimedRows:
    """Some of the timed rows."""
    dropped_before = np.flatnonzero(~kept).searchsorted(timed.bounds)
    return replace(timed, rows=timed.rows[kept], times=timed.times[kept], bounds=timed.bounds - dropped_before)


def _repeated_times(stays: Table, timed: TimedRows, values: m.Floats) -> m.Flags:
    """The scores to leave out, so that each time of a stay has one. Where they differ, the shape says which stays."""
    follows_same_time: m.Flags = np.r_[False, np.diff(timed.times) == 0]
    follows_same_time[timed.bounds[timed.bounds < len(values)]] = False
    if not follows_same_time.any():
        return follows_same_time
    which = stays.shape.which_result
    differs = follows_same_time & np.r_[False, np.diff(values) != 0]
    if differs.any() and not which:
        raise _repeated_time_question(stays, timed, np.flatnonzero(differs))

    places = np.flatnonzero(follows_same_time | np.r_[follows_same_time[1:], False])
    moments = np.cumsum(~follows_same_time[places])
    precedence = {"last": -places, "highest": -values[places], "lowest": values[places]}.get(which or "", places)
    order = np.lexsort((precedence, moments))
    is_repeat = np.zeros(len(values), bool)
    is_repeat[places[order][1:][np.diff(moments[order]) == 0]] = True
    return is_repeat


def _repeated_time_question(stays: Table, timed: TimedRows, places: m.Ints) -> Question:
    shape = stays.shape
    assert shape.at and shape.patients_in
    rows = timed.rows[np.unique(np.r_[places - 1, places])]
    stay, time = (str(cells[0]) for cells in timed.table.excerpt([shape.patients_in, shape.at], [int(rows[0])]))
    return Question(
        f"{counted(len(places), 'score repeats', 'scores repeat')} a time of the same stay with another value, as in "
        f"{quoted([stay])} at {quoted([time])} (rows {timed.table.rows_listed(rows, _MOST_ROWS_LISTED)}). Which one "
        "should count? If they are different models' scores, give each model a column. If the time of day is in "
        "another column, write it as 14:30.",
        *(Answer(f"The {which} in the file", which_result=which) for which in ("first", "last")),
        *(Answer(f"The {which}", which_result=which) for which in ("highest", "lowest")),
    )
