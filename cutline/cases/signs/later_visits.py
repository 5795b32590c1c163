"""Follow-up in which a patient has a row for each visit, so that a later score could pass for one at baseline."""

import re

import numpy as np

from cutline.cases.cases import Cases
from cutline.cases.patients import one_row_a_patient, with_rows_not_kept
from cutline.cases.visits import visit_answers
from cutline.cells.headings import TIME_UNITS, heading_words
from cutline.cells.quantities import Quantity, read_quantity
from cutline.cells.questions import Answer, Question
from cutline.metrics import Floats, InputError, Ints
from cutline.words import exact

from .timelines import Timelines, times_and_events

_VISIT_TIME_NAME = re.compile(rf"visit|date|time|\b({'|'.join(TIME_UNITS.values())})\b")
_LEAST_SHARE_WITH_SAME_FOLLOW_UP = 0.95  # of the rows that follow another of their patient's
_LEAST_SHARE_AT_A_NEW_TIME = 0.4


def ask_about_later_visits(cases: Cases, patients: Ints) -> None:
    """Ask whether every row was measured at baseline, where a patient's rows all have one follow-up time and outcome.

    That time runs from the first of the rows. If no column says when each was measured, the file's order is taken.
    """
    if not _rows_repeat_the_follow_up(cases, patients):
        return

    rows = with_rows_not_kept(cases.used, cases.left_out)
    visits = _visit_times(cases, patients)
    moments = visits.values if visits else np.where(rows, np.arange(len(rows)), np.nan)
    baselines = np.full(patients.max() + 1, np.inf)
    np.fmin.at(baselines, patients, moments)
    is_later_visit = moments > baselines[patients]
    if not (is_later_visit & cases.used).any():
        return

    first_rows_are_baseline = not (is_later_visit & one_row_a_patient(patients, rows, "first", moments)).any()
    baseline_only = _answer_for_baseline_only(visits, baselines[np.isfinite(baselines)], first_rows_are_baseline)
    answers = [baseline_only] if baseline_only else []
    if visits and visits.is_date != bool(cases.selection.time):  # the visits are then on the clock of the follow-up
        answers = visit_answers("No: ", visit_at=visits.column)
    raise _baseline_question(visits, answers)


def _rows_repeat_the_follow_up(cases: Cases, patients: Ints) -> bool:
    """Whether patients have several rows, and nearly all have the same time and outcome as their patient's others."""
    times, event = times_and_events(cases)
    timelines = Timelines.of(patients, times)
    if not len(timelines.later_rows):
        return False
    has_same_time = timelines.steps(times) == 0
    has_same_outcome = event[timelines.later_rows] == event[timelines.earlier_rows]
    return bool((has_same_time & has_same_outcome).mean() >= _LEAST_SHARE_WITH_SAME_FOLLOW_UP)


def _visit_times(cases: Cases, patients: Ints) -> Quantity | None:
    """The first unused column that is named as a time, can be read without a question, and times the visits."""
    selection = cases.selection
    columns_in_use = (cases.score.column, selection.time, selection.start, selection.end)
    for column in cases.table.columns:
        if column in columns_in_use or not _VISIT_TIME_NAME.search(heading_words(column)):
            continue
        try:
            quantity = read_quantity(cases.table, column, cases.conventions)
        except InputError:
            continue
        if _could_time_visits(quantity, patients):
            return quantity
    return None


def _could_time_visits(quantity: Quantity, patients: Ints) -> bool:
    """Whether the values differ between a patient's rows, and are dates or start from much the same point for all."""
    timelines = Timelines.of(patients, quantity.values)
    steps = timelines.steps(quantity.values)
    if not len(steps) or (steps > 0).mean() < _LEAST_SHARE_AT_A_NEW_TIME:
        return False
    first_values = quantity.values[timelines.first_rows]
    start_from_one_point = len(np.unique(first_values)) <= max(1, len(first_values) // 4)
    return quantity.is_date or start_from_one_point


def _answer_for_baseline_only(visits: Quantity | None, baselines: Floats, first_rows_will_do: bool) -> Answer | None:
    """The answer that keeps only the rows from baseline, or None if no setting can. `baselines` has each patient's."""
    has_one_baseline = np.ptp(baselines) == 0
    if visits and not visits.is_date and (has_one_baseline or not first_rows_will_do):
        baseline = exact(np.quantile(baselines, 0.5, method="lower"))
        return Answer(
            f"No: use the rows with “{visits.column}” up to {baseline}", where=(f"{visits.column}<={baseline}",)
        )
    if first_rows_will_do:
        return Answer("No: use each patient's first row", per_patient="first")
    return None


def _baseline_question(visits: Quantity | None, for_later_visits: list[Answer]) -> Question:
    evidence = f", at different values of “{visits.column}”" if visits else ""
    message = (
        f"Patients have several rows with one follow-up time{evidence}. A score from a later visit, even one after the "
        "horizon, would count as if known at the start. Were all rows measured when follow-up began?"
    )
    all_at_baseline = Answer("Yes, all were measured at the start", at_baseline=True)
    if for_later_visits:
        return Question(message, *for_later_visits, all_at_baseline)
    return Question(f"{message} If not, keep only each patient's first visit in the file.", all_at_baseline)
