"""The controls for follow-up, repeated patients, weights and missing outcomes. Each is folded away until used."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cutline.cases.follow_up_times import date_columns, time_columns, time_unit_words
from cutline.cases.patients import KEPT_ROW, read_patients
from cutline.cells.dates import holds_dates
from cutline.dashboard.controls import horizon_box
from cutline.dashboard.controls.widgets import bound
from cutline.dashboard.session import visitor
from cutline.study import Study

from .column_controls import optional_column, set_selection

_ALL = "All, with the patient as the unit"
_KEPT = {_ALL: None} | {f"Only the {words}": which for which, words in KEPT_ROW.items()}
_LOSSES = {"As the data show": None, "Depends on the score": "by-score", "Unrelated to the score": "unrelated"}
_UNVERIFIED = {"Corrected for": "correct", "Left out": "ignore"}


def points_to_follow_up(study: Study) -> bool:
    selection, table = study.analysis.selection, study.table
    hinted = time_columns(table, selection.outcome) or date_columns(table)
    return selection.is_followed or bool(hinted and not selection.no_follow_up)


def _set_time(study: Study, name: str | None) -> None:
    """A horizon is kept only while its unit is."""
    selection, dated = study.analysis.selection, bool(name and holds_dates(study.table, name, expected=True))
    time, start, end = (None, name, selection.end) if dated else (name, None, None)
    hint = study.table.unit_hint
    kept = selection.horizon if time_unit_words(hint(time)) == time_unit_words(hint(selection.time)) else None
    set_selection(time=time, start=start, end=end, horizon=kept, no_follow_up=not name)


def _competing(study: Study) -> None:
    selection, outcomes = study.analysis.selection, study.cases.outcomes

    def apply(values: list[str]) -> None:
        """One that no longer competes must still be known as no event."""
        known = set(outcomes.competing_names) <= {*values, *selection.outcome.non_event}
        set_selection(competing=tuple(values), outcome=selection.outcome if known else outcomes.assigned)

    words = "An outcome that rules the event out, such as a transplant. It is no loss: the patient's fate is known."
    options = {"options": outcomes.assigned.non_event, "placeholder": "None", "help": words, "select_all": False}
    bound(st.multiselect, "Competing events", "competing", list(outcomes.competing_names), apply, **options)


def _loss(study: Study) -> None:
    options = list(_LOSSES)
    current = next(words for words, loss in _LOSSES.items() if loss == study.analysis.selection.loss)
    words = "Where loss depends on the score, those who stayed stand only for those with a like score."
    bound(
        st.selectbox,
        "Loss to follow-up",
        "loss",
        current,
        lambda chosen: set_selection(loss=_LOSSES[chosen]),
        options=options,
        help=words,
    )


def _follow_up(study: Study) -> None:
    selection = study.analysis.selection
    words = "The time to the event, or else to when the patient was last seen. For two dates, pick the start."
    first = selection.time or selection.start
    optional_column(study, "Follow-up time, or start date", "time", first, partial(_set_time, study), words)
    if selection.is_followed and not selection.time:
        words = "The date of the event, or else when the patient was last seen."
        optional_column(study, "End date", "end", selection.end, lambda name: set_selection(end=name), words)
    if selection.is_followed:
        horizon_box.box(lambda: visitor.current().working.study, "horizon", help="Only an event by then counts.")
        if not visitor.current().question:
            _competing(study)
            _loss(study)


def _repeats(study: Study) -> bool:
    selection = study.analysis.selection
    column = study.table.if_present(selection.identifier)
    patients = study.recall(read_patients, study.table, column, selection.id_part) if column else None
    return bool(selection.per_patient) or patients is not None


def _patients(study: Study) -> None:
    selection = study.analysis.selection
    optional_column(
        study,
        "Patient identifier",
        "identifier",
        selection.identifier,
        lambda name: set_selection(identifier=name, id_part=None, per_patient=name and selection.per_patient),
        "Rows with the same value are one patient's, and the intervals allow for that.",
    )
    if _repeats(study):
        bound(
            st.selectbox,
            "Of a patient's rows, use",
            "per-patient",
            next(words for words, which in _KEPT.items() if which == selection.per_patient),
            lambda words: set_selection(per_patient=_KEPT[words]),
            options=list(_KEPT),
            help="First and last go by the order of the file's rows.",
        )


def _weights(study: Study) -> None:
    words = "How many people each row represents, whole or not. A survey's strata are not modelled."
    chosen = study.analysis.selection.weight
    optional_column(study, "Sampling weights", "weight", chosen, lambda name: set_selection(weight=name), words)


def _unverified(study: Study) -> None:
    selection = study.analysis.selection

    def apply(chosen: str) -> None:
        set_selection(unverified=_UNVERIFIED[chosen], verified_by=None)

    current = "Corrected for" if selection.unverified == "correct" else "Left out"
    words = "Where a result decided who had the reference standard, those who had it can stand for the others."
    bound(
        st.selectbox, "Cases with no outcome are", "unverified", current, apply, options=list(_UNVERIFIED), help=words
    )
    if selection.unverified == "correct":
        words = "The result that decided who had the reference standard. With none, the data decide."
        optional_column(
            study,
            "Who has an outcome depends on",
            "verified-by",
            selection.verified_by,
            lambda name: set_selection(verified_by=name),
            words,
        )


def controls(study: Study, in_use: bool) -> None:
    """Those that are in use, or else the others."""
    selection = study.analysis.selection
    lines: list[dict[Callable[[Study], None], bool]] = [
        {_follow_up: selection.is_followed},
        {_patients: _repeats(study), _weights: bool(selection.weight)},
        {_unverified: bool(selection.unverified)},
    ]
    for line in lines if in_use else [lines[0] | lines[1], lines[2]]:
        if shown := [control for control, used in line.items() if used == in_use]:
            with st.container(horizontal=True):
                for control in shown:
                    control(study)
