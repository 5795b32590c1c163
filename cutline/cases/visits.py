"""Start-stop rows and repeated visits. Each is a landmark: its score is judged by what became of the patient."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.cells.categories import Categories
from cutline.cells.outcome_cells import read_outcomes
from cutline.cells.quantities import Conventions, read_quantity
from cutline.cells.questions import Answer
from cutline.metrics import Flags, Floats, InputError, Ints
from cutline.tables.table import Table

from .follow_up_times import read_dates, read_spans
from .patients import one_row_a_patient
from .row_ledger import RowLedger
from .selection import Selection

AFTER_THE_END = "at or after the end of follow-up"
NOT_THE_FIRST_VISIT = "not the patient's first score"


def visit_answers(opening: str = "", **settings: object) -> list[Answer]:
    """The two ways to take a patient's visits, as answers whose words follow an `opening`."""
    words = {"first": "each patient's first score, by their final status", "each": "every score, timed from its visit"}
    verb = "judge" if opening else "Judge"
    return [Answer(f"{opening}{verb} {text}", visits=which, **settings) for which, text in words.items()]


@dataclass(frozen=True, eq=False, repr=False)
class Visits:
    """A table's rows as visits. Every array has a value for each row.

    Attributes:
        begins: When the row's score was taken, on its patient's clock.
        final_outcomes: The patient's first event or competing event; or else their status when last seen.
        times_left: From the visit to then.
        is_too_late: Whether follow-up was over by a later visit, so that its score foretold nothing.
    """

    patients: Ints
    begins: Floats
    final_outcomes: Categories
    times_left: Floats
    is_too_late: Flags
    takes_only_first: bool

    def drop_unused(self, ledger: RowLedger) -> None:
        """Leave out all but the earliest of each patient's kept rows, if only the first is to be judged."""
        if self.takes_only_first:
            ledger.drop(NOT_THE_FIRST_VISIT, ~one_row_a_patient(self.patients, ledger.kept, "highest", -self.begins))


def read_visits(
    table: Table, selection: Selection, conventions: Conventions, values: Categories, patients: Ints | None, rows: Flags
) -> Visits:
    """Follow each patient through these rows, in which `values` are the outcomes as they are written."""
    if not selection.identifier:
        raise InputError("To follow patients over their visits, name the column that identifies them.", "identifier")
    if patients is None:
        patients = np.arange(table.rows)
    begins, ends = read_spans(table, selection, conventions, rows)
    if selection.visit_at:
        begins = _visit_times(table, selection, conventions, rows)
    elif selection.time:
        begins = _ends_of_earlier_rows(patients, np.where(rows, ends, np.nan), selection)

    outcomes = read_outcomes(values, selection.outcome, rows, selection.competing)
    final = _final_rows(patients, rows & ~outcomes.missing & ~np.isnan(ends), ends, outcomes.event | outcomes.competing)
    has_final = final >= 0
    codes = np.where(has_final, values.codes[final], values.codes)
    times_left = np.where(has_final, ends[final] - begins, np.nan)

    first_begins = np.full(patients.max() + 1, np.inf)
    np.fmin.at(first_begins, patients[rows], begins[rows])
    return Visits(
        patients=patients,
        begins=begins,
        final_outcomes=replace(values, codes=codes, occurring=frozenset(np.flatnonzero(np.bincount(codes)).tolist())),
        times_left=times_left,
        is_too_late=(times_left <= 0) & (begins > first_begins[patients]),
        takes_only_first=selection.visits == "first",
    )


def _visit_times(table: Table, selection: Selection, conventions: Conventions, rows: Flags) -> Floats:
    assert selection.visit_at
    if not selection.time:
        return read_dates(table, selection.visit_at, conventions)
    visits = read_quantity(table, selection.visit_at, conventions)
    if visits.is_date:
        raise InputError(
            f"“{visits.column}” holds dates, and “{selection.time}” a length of time. Give both as dates, or both as "
            "times from one start."
        )
    visits.ask_about_codes(conventions, rows)
    return visits.values


def _ends_of_earlier_rows(patients: Ints, ends: Floats, selection: Selection) -> Floats:
    """When each interval began, where only its end is given: at the end of the one before, or else at 0."""
    order = np.lexsort((ends, patients))
    follows_another = np.diff(patients[order], prepend=-1) == 0
    earlier_ends = np.roll(ends[order], 1)
    if (follows_another & (earlier_ends == ends[order])).any():
        raise InputError(
            f"A patient's rows have the same “{selection.time}”, so they do not say when each visit was.", "visit_at"
        )
    begins = np.empty(len(ends))
    begins[order] = np.where(follows_another, earlier_ends, 0)
    return begins


def _final_rows(patients: Ints, rows: Flags, ends: Floats, has_ended: Flags) -> Ints:
    """For each row, the one among `rows` in which its patient's follow-up first ended or was last seen; or -1."""
    places = np.flatnonzero(rows)
    soonest_ending_else_latest = np.where(has_ended[places], ends[places], -ends[places])
    ranked = places[np.lexsort((soonest_ending_else_latest, ~has_ended[places], patients[places]))]
    finals = ranked[np.diff(patients[ranked], prepend=-1) != 0]
    of_patient = np.full(patients.max() + 1, -1)
    of_patient[patients[finals]] = finals
    return of_patient[patients]
