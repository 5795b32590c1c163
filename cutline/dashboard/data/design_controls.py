"""The controls for follow-up, repeated patients, weights and missing outcomes. Each is folded away until used."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from cutline.cases.follow_up_times import date_columns, time_columns
from cutline.cases.patients import KEPT_ROW, read_patients
from cutline.cases.time_scale import TimeScale
from cutline.cells.dates import holds_dates
from cutline.dashboard.controls import horizon_box
from cutline.dashboard.controls.menus import bound_menu
from cutline.dashboard.controls.widgets import bound
from cutline.dashboard.session import visitor
from cutline.study import Study

from .column_controls import optional_column
from .draft_edits import set_selection
from .follow_up_forms import SCORES_JUDGED

Controls = Callable[[Study], None]

_ROWS_OF_A_PATIENT = {"All, with the patient as the unit": None} | {
    f"Only the {words}": kept for kept, words in KEPT_ROW.items()
}
_KINDS_OF_LOSS = {"As the data show": None, "Depends on the score": "by-score", "Unrelated to the score": "unrelated"}


def draw_in_use(study: Study) -> None:
    """Draw the controls of the designs that the study has."""
    for row in ([_follow_up], [_patients, _weights], [_missing_outcomes]):
        _draw_row(study, row, in_use=True)


def draw_unused(study: Study) -> None:
    """Draw the controls of the designs that the study does not have. Each is then one box, so more fit in a row."""
    for row in ([_follow_up, _patients, _weights], [_missing_outcomes]):
        _draw_row(study, row, in_use=False)


def _draw_row(study: Study, row: Sequence[Controls], in_use: bool) -> None:
    selection = study.analysis.selection
    is_used: dict[Controls, bool] = {
        _follow_up: selection.is_followed,
        _patients: _has_repeated_patients(study),
        _weights: bool(selection.weight),
        _missing_outcomes: bool(selection.unverified),
    }
    if study.table.timed:
        row = [controls for controls in row if controls in (_patients, _weights)]
    shown = [controls for controls in row if is_used[controls] == in_use]
    if shown:
        with st.container(horizontal=True):
            for controls in shown:
                controls(study)


def may_have_follow_up(study: Study) -> bool:
    """Whether the study has follow-up, or has columns that look like it and the user has not said otherwise."""
    selection = study.analysis.selection
    likely_columns = time_columns(study.table, selection.outcome) or date_columns(study.table)
    return selection.is_followed or bool(likely_columns and not selection.no_follow_up)


def _follow_up(study: Study) -> None:
    selection = study.analysis.selection
    optional_column(
        study,
        "Follow-up time, or start date",
        "time",
        selection.time or selection.start,
        partial(_set_time_or_start, study),
        help="The time to the event, or else to when the patient was last seen. For two dates, pick the start.",
    )
    if not selection.is_followed:
        return
    if not selection.time:
        optional_column(
            study,
            "End date",
            "end",
            selection.end,
            lambda name: set_selection(end=name),
            help="The date of the event, or else when the patient was last seen.",
        )
    if selection.last_contact:
        optional_column(
            study,
            "Where that is blank",
            "last-contact",
            selection.last_contact,
            lambda name: set_selection(last_contact=name),
            help="When those without the event were last seen.",
        )
    if selection.visits:
        bound_menu(st.selectbox, "Judge", "visits", selection.visits, lambda v: set_selection(visits=v), SCORES_JUDGED)
    session = visitor.current()
    horizon_box.draw(
        lambda: session.working.study,
        "horizon",
        always_with_unit=True,
        help="Only an event by then counts. Type it in any unit, such as 90 days or 2 years.",
    )
    if not session.question:
        _competing_box(study)
        _loss_box(study)


def _set_time_or_start(study: Study, column: str | None) -> None:
    """Take a column of dates as the start, and any other as the time. A horizon is kept only while its unit is."""
    selection = study.analysis.selection
    is_start = bool(column and holds_dates(study.table, column, expected=True))
    time = None if is_start else column
    old_unit = TimeScale.of(study.table, selection).name
    new_unit = TimeScale.of(study.table, replace(selection, time=time, time_unit=None)).name
    set_selection(
        time=time,
        time_unit=None,
        start=column if is_start else None,
        end=selection.end if is_start else None,
        horizon=selection.horizon if new_unit == old_unit else None,
        no_follow_up=not column,
        last_contact=None,
        followed_until=None,
        visits=None,
        visit_at=None,
    )


def _competing_box(study: Study) -> None:
    outcomes = study.cases.outcomes

    def apply(competing: list[str]) -> None:
        outcome = study.analysis.selection.outcome
        if not set(outcomes.competing_names) <= {*competing, *outcome.non_event}:
            outcome = outcomes.assigned  # a value that no longer competes must still be known as no event
        set_selection(competing=tuple(competing), outcome=outcome)

    bound(
        st.multiselect,
        "Competing events",
        "competing",
        list(outcomes.competing_names),
        apply,
        options=outcomes.assigned.non_event,
        placeholder="None",
        help="An outcome that rules the event out, such as a transplant. Such a patient does not count as lost.",
        select_all=False,
    )


def _loss_box(study: Study) -> None:
    bound_menu(
        st.selectbox,
        "Loss to follow-up",
        "loss",
        study.analysis.selection.loss,
        lambda loss: set_selection(loss=loss),
        _KINDS_OF_LOSS,
        help="If loss depends on the score, those who were lost are made up for by others with a similar score.",
    )


def _has_repeated_patients(study: Study) -> bool:
    selection = study.analysis.selection
    if selection.per_patient:
        return True
    column = study.table.if_present(selection.identifier)
    if not column:
        return False
    return study.cached(read_patients, study.table, column, selection.id_part) is not None


def _patients(study: Study) -> None:
    selection = study.analysis.selection

    def set_identifier(column: str | None) -> None:
        set_selection(identifier=column, id_part=None, per_patient=selection.per_patient if column else None)

    optional_column(
        study,
        "Patient identifier",
        "identifier",
        selection.identifier,
        set_identifier,
        help="Rows with the same value are one patient's, and the intervals allow for that.",
    )
    if _has_repeated_patients(study) and not selection.visits:
        bound_menu(
            st.selectbox,
            "Of a patient's rows, use",
            "per-patient",
            selection.per_patient,
            lambda kept: set_selection(per_patient=kept),
            _ROWS_OF_A_PATIENT,
            help="“First” and “last” mean the order of the rows in the file.",
        )


def _weights(study: Study) -> None:
    optional_column(
        study,
        "Sampling weights",
        "weight",
        study.analysis.selection.weight,
        lambda name: set_selection(weight=name),
        help="How many people each row represents, which need not be a whole number. Survey strata are not used.",
    )


def _missing_outcomes(study: Study) -> None:
    selection = study.analysis.selection
    bound_menu(
        st.selectbox,
        "Cases with no outcome are",
        "unverified",
        selection.unverified or "ignore",
        lambda unverified: set_selection(unverified=unverified, verified_by=None),
        {"Corrected for": "correct", "Left out": "ignore"},
        help="Where a result decided who had the confirming test, those who had it can stand for the others.",
    )
    if selection.unverified == "correct":
        optional_column(
            study,
            "Who has an outcome depends on",
            "verified-by",
            selection.verified_by,
            lambda name: set_selection(verified_by=name),
            help="The result that decided who had the confirming test. If you leave this empty, Cutline finds it.",
        )
