"""Typing in a table of counts from a paper."""

import streamlit as st

from cutline.dashboard.controls.widgets import form_field, say, submit_button
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Loaded
from cutline.study import from_paper

_CELLS = {"Positive": ("True positives", "False positives"), "Negative": ("False negatives", "True negatives")}
_SIDES = ("With the condition", "Without it")
_ENDS = ("Most suspicious", "Least suspicious")


def form() -> None:
    with st.popover("Type a table from a paper", key="paper", on_change="rerun"), st.container(width=420):
        two, more = st.tabs(["2 × 2", "Several grades"])
        with two, st.form("paper-two", border=False):
            for labels in _CELLS.values():
                for column, label in zip(st.columns(2), labels, strict=True):
                    form_field(column.text_input, label, f"paper-{label}")
            keys = [f"paper-{label}" for labels in _CELLS.values() for label in labels]
            submit_button("Use these counts", _open_two_lines, keys, type="primary")
        with more, st.form("paper-more", border=False):
            form_field(
                st.text_area,
                "Type or paste a line for each result, with its two counts",
                "paper-lines",
                placeholder="High  30  5\nMiddle  12  20\nLow  3  130",
                height=140,
            )
            form_field(st.radio, "The first count is of patients", "paper-side", options=_SIDES, horizontal=True)
            form_field(st.radio, "The first line is the", "paper-end", options=_ENDS, horizontal=True)
            submit_button(
                "Use this table", _open_more_lines, ["paper-lines", "paper-side", "paper-end"], type="primary"
            )
        say("PPV and NPV will be those at the paper's prevalence.", "quiet")


def _open_two_lines(*typed: str) -> None:
    tp, fp, fn, tn = map(from_paper.count, typed)
    _open([("Positive", tp, fp), ("Negative", fn, tn)])


def _open_more_lines(text: str, side: str, end: str) -> None:
    lines = from_paper.lines_of(text)
    if side != _SIDES[0]:
        lines = [(result, ill, well) for result, well, ill in lines]
    _open(lines if end == _ENDS[0] else lines[::-1])


def _open(lines: list[from_paper.Line]) -> None:
    state = visitor.current()
    study, file = from_paper.study_of(lines)
    if state.awaited and state.awaited.source.name == file.name:
        state.open_file(file)
    else:
        state.dismiss()
        if not state.recognises(file):
            state.begin(Loaded(study, file))
    st.session_state.paper = False
