"""The dialog that lists the cases behind a count."""

import streamlit as st

from cutline.analyses.alerts.stay_timeline import stay_names, timeline_section
from cutline.dashboard.controls import components, downloads
from cutline.dashboard.controls.widgets import say
from cutline.report import called_rows
from cutline.report.row_listings import MOST_LISTED, in_cell, places_in_cell
from cutline.study import Study
from cutline.study.score_rule import Candidate

_CALLS_LABEL = "Download every row with its call"
_STAYS_LABEL = "Download every stay with its alerts"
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


def show(study: Study, cell: str) -> None:
    """Open the dialog for one cell of the confusion matrix."""
    if study.alerts:
        _show_stays(study, cell)
    else:
        _show_cases(study, cell)


@st.dialog("The cases behind this count", width="medium")
def _show_cases(study: Study, cell: str) -> None:
    say(f"{study.names.rule(study.rule)}.", "lead")
    _listing(study, cell, "cases", _CALLS_LABEL)


@st.dialog("The stays behind this count", width="medium")
def _show_stays(study: Study, cell: str) -> None:
    places = places_in_cell(study, cell)[:MOST_LISTED]
    if len(places):
        names = dict(zip(places.tolist(), stay_names(study, places), strict=True))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            stay = st.selectbox("Timeline of the stay", list(names), format_func=names.__getitem__, width=260)
            say(f"{study.names.rule(study.rule)}. This is patient data, and enters no report.", "quiet")
        components.show(timeline_section(study, stay))
    _listing(study, cell, "stays", _STAYS_LABEL)


def _listing(study: Study, cell: str, cases: str, calls_label: str) -> None:
    # A click in a dialog runs only the dialog, so its buttons act in place, not through the queue.
    with st.container(horizontal=True):
        if st.button(f"Download these {cases} as CSV", icon=_DOWNLOAD_ICON):
            name = study.vocabulary.cell_names[cell].lower()
            downloads.queue(f"cutline-{name}.csv", lambda: called_rows.calls_csv(study, cell))
        if st.button(calls_label, icon=_DOWNLOAD_ICON, key="listed-calls"):
            downloads.queue(_CALLS_FILE, lambda: called_rows.calls_csv(study))
        downloads.deliver()
    components.show_excerpt(study.result_of(in_cell, cell))


def calls_button(study: Study) -> None:
    """Draw, on a page, the button that downloads every row with its call."""
    label = _STAYS_LABEL if study.alerts else _CALLS_LABEL
    downloads.download_button(label, _CALLS_FILE, lambda: called_rows.calls_csv(study), icon=_DOWNLOAD_ICON)
