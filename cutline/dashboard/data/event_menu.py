"""The menu, in a page's first line, that says which outcome is the event and lets the user change that."""

import streamlit as st

from cutline.cells.outcome_cells import Outcome
from cutline.cells.outcome_words import merged_spellings
from cutline.dashboard.controls.places import Place, go_to
from cutline.dashboard.controls.widgets import button, verbatim
from cutline.study import Study

from . import column_controls, reading_summary
from .draft_edits import ask_on_data, set_outcome


def draw(study: Study) -> None:
    """Draw the menu, under a label such as "Event: died = 1"."""
    outcome = study.cases.outcomes.assigned
    label = f"Event: {verbatim(outcome.column)} = {verbatim(merged_spellings(outcome.event))}"
    if outcome.split:
        label = f"Event: {verbatim(study.cases.class_names[0])}"
    menu = st.popover(label, key="event-menu", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=320):
        column_controls.outcome_box(study, _take_outcome)
        reading_summary.swap_button(study)
        column_controls.direction_box(study)
        button("See how the file was read", go_to, Place.DATA, type="tertiary", icon=":material/arrow_forward:")


def _take_outcome(outcome: Outcome) -> None:
    set_outcome(outcome)
    ask_on_data()
