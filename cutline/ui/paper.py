"""Typing in a table of counts from a paper."""

from collections.abc import Callable

import streamlit as st

from cutline.study import from_paper

from . import session
from .state import Loaded
from .widgets import say

_CELLS = {"Positive": ("True positives", "False positives"), "Negative": ("False negatives", "True negatives")}
_SIDES = ("With the condition", "Without it")
_ENDS = ("Most suspicious", "Least suspicious")


def form() -> None:
    with st.popover("Type a table from a paper", key="paper", on_change="rerun"), st.container(width=420):
        two, more = st.tabs(["2 × 2", "Several grades"])
        with two, st.form("paper-two", border=False):
            for labels in _CELLS.values():
                for column, label in zip(st.columns(2), labels, strict=True):
                    column.text_input(label, key=f"paper-{label}")
            st.form_submit_button("Use these counts", type="primary", on_click=_open, args=[_two_lines])
        with more, st.form("paper-more", border=False):
            st.text_area(
                "Type or paste a line for each result, with its two counts",
                key="paper-lines",
                placeholder="High  30  5\nMiddle  12  20\nLow  3  130",
                height=140,
            )
            st.radio("The first count is of patients", _SIDES, key="paper-side", horizontal=True)
            st.radio("The first line is the", _ENDS, key="paper-end", horizontal=True)
            st.form_submit_button("Use this table", type="primary", on_click=_open, args=[_more_lines])
        say("PPV and NPV will be those at the paper's prevalence.", "quiet")


def _two_lines() -> list[from_paper.Line]:
    typed = {label: from_paper.count(st.session_state[f"paper-{label}"]) for pair in _CELLS.values() for label in pair}
    return [(result, typed[ill], typed[well]) for result, (ill, well) in _CELLS.items()]


def _more_lines() -> list[from_paper.Line]:
    lines = from_paper.lines_of(st.session_state["paper-lines"])
    if st.session_state["paper-side"] != _SIDES[0]:
        lines = [(result, ill, well) for result, well, ill in lines]
    return lines if st.session_state["paper-end"] == _ENDS[0] else lines[::-1]


def _open(lines: Callable[[], list[from_paper.Line]]) -> None:
    state = session.current()

    def job() -> None:
        study, file = from_paper.study_of(lines())
        if state.awaited and state.awaited.source.name == file.name:
            state.open_file(file)
        else:
            state.dismiss()
            if not state.recognises(file):
                state.begin(Loaded(study, file))
        st.session_state.paper = False

    state.later(job)
