"""The cases behind a count."""

import streamlit as st

from cutline.export import rows
from cutline.study import Study
from cutline.study.rules import Candidate
from cutline.words import CELL_NAMES

from . import components
from .pins import calls_button
from .widgets import say


def ask(candidate: Candidate) -> None:
    """For a callback."""
    st.session_state.listing = candidate


def show_if_asked(study: Study) -> None:
    if candidate := st.session_state.pop("listing", None):
        show(study.with_candidate(candidate), candidate.listing)


@st.dialog("The cases behind this count", width="medium")
def show(study: Study, cell: str) -> None:
    say(f"{study.names.rule(study.rule)}.", "lead")
    with st.container(horizontal=True):
        name = f"cutline-{CELL_NAMES[cell].lower()}.csv"
        components.download_button(
            "Download these cases as CSV", name, lambda: rows.with_calls(study, cell), icon=":material/download:"
        )
        calls_button(study)
    components.show_excerpt(study.view(rows.in_cell, cell))
