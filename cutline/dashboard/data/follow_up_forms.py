"""The forms for follow-up that is not one time for each row: two columns of ends, or a row for each visit."""

from typing import Any

import streamlit as st

from cutline.cells.dates import holds_dates
from cutline.cells.outcome_cells import FILLED, Outcome
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.widgets import button, field
from cutline.study import Study
from cutline.study.answers import with_answer

from . import shape_question
from .draft_edits import answer_about_rows
from .shape_forms import one_of

_NO_FOLLOW_UP: dict[str, Any] = dict.fromkeys(
    ("time", "start", "end", "last_contact", "followed_until", "visits", "visit_at", "time_unit", "horizon")
)
SCORES_JUDGED = {"Each patient's first score": "first", "Every score, timed from its visit": "each"}


def two_ends(study: Study) -> None:
    """The form for an event's time or date that is blank for the rest, beside their last contact."""
    columns = study.table.columns
    with st.container(horizontal=True):
        event = one_of(study, "When the event came", columns)
        is_date = bool(event and holds_dates(study.table, event))
        settings: dict[str, Any] = {"end" if is_date else "time": event}
        settings["last_contact"] = one_of(study, "When the others were last seen", columns)
        if is_date and not settings["last_contact"]:
            until = field(st.text_input, "Or the day on which the study ended", "shape-until", placeholder="2024-12-31")
            settings["followed_until"] = until.strip() or None
        if is_date:
            settings["start"] = one_of(study, "When follow-up began", columns)
        outcome = one_of(study, "Who had the event", columns, empty="Those with a time for it")
    has_other_ends = settings["last_contact"] or settings.get("followed_until")
    if event and has_other_ends and (settings.get("start") or not is_date):
        _offer(study, settings | {"outcome": _outcome(study, outcome) if outcome else Outcome(event, split=FILLED)})


def visits(study: Study) -> None:
    """The form for start-stop rows, or repeated visits."""
    columns = study.table.columns
    selection = study.analysis.selection
    with st.container(horizontal=True):
        patient = one_of(study, "Which patient", columns, selection.identifier)
        begins = one_of(study, "The visit, or the interval's start", columns, selection.visit_at or selection.start)
        ends = one_of(study, "The end of follow-up, or of the interval", columns, selection.time or selection.end)
        outcome = one_of(study, "The status at that end", columns, selection.outcome.column)
    which = menu(st.radio, "Judge", "shape-visits", SCORES_JUDGED, horizontal=True)
    if not (patient and begins and ends and outcome):
        return
    settings: dict[str, Any] = {"identifier": patient, "visits": which, "outcome": _outcome(study, outcome)}
    if holds_dates(study.table, ends):
        _offer(study, settings | {"start": begins, "end": ends})
    else:
        _offer(study, settings | {"visit_at": begins, "time": ends})


def _outcome(study: Study, column: str) -> Outcome:
    """The outcome in a column, with any meanings that it has been given."""
    now = study.analysis.selection.outcome
    return now if now.column == column else Outcome(column)


def _offer(study: Study, settings: dict[str, Any]) -> None:
    settings = _NO_FOLLOW_UP | {"no_follow_up": False} | settings
    answered = with_answer(study, settings, study.score.column)
    shape_question.show_follow_up(answered)
    button("Use this follow-up", answer_about_rows, settings, type="primary")
