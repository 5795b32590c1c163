"""Follow-up in which a patient's rows are intervals or visits, and so not cases that each begin at time zero."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from cutline.cases.cases import Cases
from cutline.cases.patients import one_each, with_rows_not_kept
from cutline.cells.dates import holds_dates, read_days
from cutline.cells.headings import UNITS, words
from cutline.cells.quantities import read_quantity
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, Floats, InputError, Ints
from cutline.tables.table import Table
from cutline.words import exact

from .glances import columns_to_look_at, numbers_at

_START = re.compile(r"start|begin|entry|\bfrom\b|^(t|time)$")
_VISIT = re.compile(rf"visit|date|time|\b({'|'.join(UNITS.values())})\b")
_ONE_ROW_EACH = (
    "Give each patient one row: the score from their first interval, and the time and outcome of their first event, "
    "or else of their last interval."
)


@dataclass(frozen=True, eq=False, repr=False)
class Intervals:
    """Rows that divide patients' follow-up. `places` has the rows by patient and then by time, and `is_first` marks
    each patient's first among them. `start` is the column in which an interval begins, if the file has one.
    """

    places: Ints
    is_first: Flags
    start: str | None

    @property
    def is_last(self) -> Flags:
        return np.append(self.is_first[1:], True)

    def stay_the_same(self, values: Floats) -> bool:
        """Whether each patient's known values are those of their first interval."""
        ordered = values[self.places]
        at_first = ordered[self.is_first][self.is_first.cumsum() - 1]
        return bool(((ordered == at_first) | np.isnan(ordered)).all())


def _by_patient(patients: Ints, values: Floats) -> tuple[Ints, Flags]:
    """The rows that have a value, by patient and then by value, and which of them is each patient's first."""
    places = np.flatnonzero(~np.isnan(values))
    places = places[np.lexsort((values[places], patients[places]))]
    return places, np.diff(patients[places], prepend=-1) != 0


def _meet(starts: Floats, ends: Floats, is_first: Flags) -> bool:
    """Whether most of a patient's later rows start where the row before ended, or on the day after."""
    later = np.flatnonzero(~is_first)
    gaps = starts[later] - ends[later - 1]
    meets = ((gaps == 0) | (gaps == 1)) & (ends[later] > ends[later - 1]) & (starts[later] > starts[later - 1])
    return bool(meets.sum() >= 3 and 2 * meets.sum() > len(later))


def _events_only_come_last(event: Flags, times: Floats, is_first: Flags) -> bool:
    """Whether each event ends its patient's rows. With two eyes or lesions, the event is as often the earlier."""
    is_last = np.append(is_first[1:], True)
    is_later = np.diff(times, prepend=np.inf) > 0
    return bool(not (event & ~is_last).any() and np.count_nonzero(event & ~is_first & is_later) >= 10)


def _fates(cases: Cases) -> tuple[Floats, Flags]:
    """Every row's follow-up time, NaN where it has none, and whether it ends in the event, at whatever time."""
    follow_up = cases.sample.follow_up
    assert follow_up
    return np.where(follow_up.time > 0, follow_up.time, np.nan), follow_up.event


def _dated_intervals(cases: Cases, patients: Ints) -> Intervals | None:
    table, selection = cases.table, cases.selection
    assert selection.start and selection.end
    starts = read_days(table, selection.start, selection.date_order)
    ends = read_days(table, selection.end, selection.date_order)
    places, is_first = _by_patient(patients, ends)
    return Intervals(places, is_first, selection.start) if _meet(starts[places], ends[places], is_first) else None


def _unnamed_patients_intervals(table: Table, time: str, times: Floats) -> Intervals | None:
    """With no identifier, a patient's rows are those that follow one which starts at zero."""
    places = np.flatnonzero(~np.isnan(times))
    for column in table.columns:
        if column != time and _START.search(words(column)):
            starts = numbers_at(table, column, places)
            is_first = ~(starts > 0)
            is_first[0] = True
            if _meet(starts, times[places], is_first):
                return Intervals(places, is_first, column)
    return None


def find_intervals(cases: Cases) -> Intervals | None:
    """The start-stop rows of a study with follow-up, if that is what its table holds."""
    table, patients = cases.table, cases.sample.patients
    if not cases.selection.time:
        return None if patients is None else _dated_intervals(cases, patients)
    time = table.find(cases.selection.time)
    times, event = _fates(cases)
    if patients is None:
        return _unnamed_patients_intervals(table, time, times)
    places, is_first = _by_patient(patients, times)
    if not (np.diff(times[places])[~is_first[1:]] > 0).any():
        return None
    for column in columns_to_look_at(table, [time], lambda name: _START.search(words(name))):
        if _meet(numbers_at(table, column, np.arange(table.rows))[places], times[places], is_first):
            return Intervals(places, is_first, column)
    return Intervals(places, is_first, None) if _events_only_come_last(event[places], times[places], is_first) else None


def _refuse_intervals(cases: Cases, intervals: Intervals) -> None:
    """A patient's last row will do if it has their whole time, their only event and the score that they began with."""
    selection, places, is_last = cases.selection, intervals.places, intervals.is_last
    assert cases.sample.follow_up
    ended_sooner = cases.sample.follow_up.ended[places][~is_last].any()
    score_is_constant = intervals.stay_the_same(cases.scores.values)
    last_row_will_do = bool(selection.time) and score_is_constant and not ended_sooner
    if last_row_will_do and not cases.used[places[~is_last]].any():
        return

    end = selection.time or selection.end
    reach = f"from “{intervals.start}” to “{end}”" if intervals.start else f"that end at “{end}”"
    cause = f"A patient's rows are intervals {reach}. Taken as cases, each interval's end would count as a loss."
    is_in_order = (np.diff(places)[~intervals.is_first[1:]] > 0).all()
    if last_row_will_do and is_in_order and cases.sample.patients is not None and selection.per_patient != "last":
        raise Question(
            f"{cause} The score is the same in all of a patient's rows, so their last row tells the whole story.",
            Answer("Use each patient's last row", per_patient="last"),
        )
    raise InputError(f"{cause} {_ONE_ROW_EACH}")


def _moments(cases: Cases, column: str) -> Floats | None:
    """A column's numbers or days, or None if it cannot be read without a question."""
    with suppress(InputError):
        if holds_dates(cases.table, column):
            return read_days(cases.table, column, cases.selection.date_order)
        return read_quantity(cases.table, column, cases.conventions).values
    return None


def _visit_column(cases: Cases, patients: Ints) -> tuple[str, Floats] | None:
    """A column that is named as a time and differs between a patient's rows, with its values."""
    taken = (cases.score.column, cases.selection.time, cases.selection.start, cases.selection.end)
    for column in cases.table.columns:
        moments = _moments(cases, column) if column not in taken and _VISIT.search(words(column)) else None
        if moments is None:
            continue
        places, is_first = _by_patient(patients, moments)
        steps = np.diff(moments[places])[~is_first[1:]]
        from_one_point = len(np.unique(moments[places[is_first]])) <= max(1, is_first.sum() // 4)
        if len(steps) and (steps > 0).mean() >= 0.4 and (from_one_point or holds_dates(cases.table, column)):
            return column, moments
    return None


def _ask_about_visits(cases: Cases, patients: Ints) -> None:
    """Where all of a patient's rows have one time and one outcome, that time runs from the first of them."""
    times, event = _fates(cases)
    places, is_first = _by_patient(patients, times)
    repeats_the_fate = ((np.diff(times[places]) == 0) & (np.diff(event[places]) == 0))[~is_first[1:]]
    if not len(repeats_the_fate) or repeats_the_fate.mean() < 0.95:
        return

    rows = with_rows_not_kept(cases.used, cases.left_out)
    in_file_order = np.where(rows, np.arange(len(rows)), np.nan)
    column, moments = _visit_column(cases, patients) or (None, in_file_order)
    earliest = np.full(patients.max() + 1, np.inf)
    np.fmin.at(earliest, patients, moments)
    is_later = moments > earliest[patients]
    if not (is_later & cases.used).any():
        return

    answers = []
    baselines = earliest[np.isfinite(earliest)]
    first_rows_will_do = not (is_later & one_each(patients, rows, "first", moments)).any()
    if column and not holds_dates(cases.table, column) and (np.ptp(baselines) == 0 or not first_rows_will_do):
        baseline = exact(np.quantile(baselines, 0.5, method="lower"))
        answers.append(Answer(f"No: use the rows up to “{column}” {baseline}", where=(f"{column}<={baseline}",)))
    elif first_rows_will_do:
        answers.append(Answer("No: use each patient's first row", per_patient="first"))
    evidence = f", at different values of “{column}”" if column else ""
    way_on = "" if answers else " If not, keep only each patient's first visit in the file."
    raise Question(
        f"Patients have several rows with one follow-up time{evidence}. A score from a later visit, even one after the "
        f"horizon, would count as if known at the start. Were all rows measured when follow-up began?{way_on}",
        *answers,
        Answer("Yes, all were measured at the start", at_baseline=True),
    )


def ask_about_repeated_rows(cases: Cases) -> None:
    """Stop a study with follow-up from taking a patient's intervals, or later visits, for cases of their own."""
    intervals = find_intervals(cases)
    if intervals:
        _refuse_intervals(cases, intervals)
    elif cases.sample.patients is not None and not cases.selection.at_baseline:
        _ask_about_visits(cases, cases.sample.patients)
