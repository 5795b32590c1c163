"""The cases behind a count."""

import streamlit as st

from cutline.dashboard.controls import components, downloads
from cutline.dashboard.controls.widgets import say
from cutline.report import called_rows
from cutline.study import Study
from cutline.study.rules import Candidate
from cutline.words import CELL_NAMES

from .pin_controls import CALLS_FILE, CALLS_LABEL


def ask(candidate: Candidate) -> None:
    """For a callback."""
    st.session_state.listing = candidate


def show_if_asked(study: Study) -> None:
    if candidate := st.session_state.pop("listing", None):
        show(study.with_candidate(candidate), candidate.listing)


@st.dialog("The cases behind this count", width="medium")
def show(study: Study, cell: str) -> None:
    """A click in a dialog runs only the dialog, so its buttons act in place."""
    say(f"{study.names.rule(study.rule)}.", "lead")
    with st.container(horizontal=True):
        if st.button("Download these cases as CSV", icon=":material/download:"):
            downloads.ask(f"cutline-{CELL_NAMES[cell].lower()}.csv", lambda: called_rows.with_calls(study, cell))
        if st.button(CALLS_LABEL, icon=":material/download:", key="listed-calls"):
            downloads.ask(CALLS_FILE, lambda: called_rows.with_calls(study))
        downloads.deliver()
    components.show_excerpt(study.view(called_rows.in_cell, cell))
