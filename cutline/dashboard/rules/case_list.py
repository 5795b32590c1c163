"""The dialog that lists the cases behind a count."""

import streamlit as st

from cutline.dashboard.controls import components, downloads
from cutline.dashboard.controls.widgets import say
from cutline.report import called_rows
from cutline.report.row_listings import in_cell
from cutline.study import Study
from cutline.study.score_rule import Candidate
from cutline.words import CELL_NAMES

_CALLS_LABEL = "Download every row with its call"
_CALLS_FILE = "cutline-calls.csv"
_DOWNLOAD_ICON = ":material/download:"


def request(candidate: Candidate) -> None:
    """Have the next `show_if_requested` list the cell that a candidate names. A callback cannot open a dialog."""
    st.session_state.listing = candidate


def show_if_requested(study: Study) -> None:
    """Open the dialog once after each `request`."""
    candidate = st.session_state.pop("listing", None)
    if candidate:
        show(study.with_candidate(candidate), candidate.listing)


@st.dialog("The cases behind this count", width="medium")
def show(study: Study, cell: str) -> None:
    """Open the dialog for one cell of the confusion matrix."""
    say(f"{study.names.rule(study.rule)}.", "lead")
    # A click in a dialog runs only the dialog, so its buttons act in place, not through the queue.
    with st.container(horizontal=True):
        if st.button("Download these cases as CSV", icon=_DOWNLOAD_ICON):
            downloads.queue(f"cutline-{CELL_NAMES[cell].lower()}.csv", lambda: called_rows.calls_csv(study, cell))
        if st.button(_CALLS_LABEL, icon=_DOWNLOAD_ICON, key="listed-calls"):
            downloads.queue(_CALLS_FILE, lambda: called_rows.calls_csv(study))
        downloads.deliver()
    components.show_excerpt(study.result_of(in_cell, cell))


def calls_button(study: Study) -> None:
    """Draw, on a page, the button that downloads every row with its call."""
    downloads.download_button(_CALLS_LABEL, _CALLS_FILE, lambda: called_rows.calls_csv(study), icon=_DOWNLOAD_ICON)
