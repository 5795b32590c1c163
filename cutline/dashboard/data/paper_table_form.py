"""The forms for typing in a table of counts from a paper."""

import streamlit as st

from cutline.dashboard.controls.widgets import form_field, say, submit_button
from cutline.dashboard.session import visitor
from cutline.dashboard.session.study_files import StudyWithFiles
from cutline.study import from_paper

_POPOVER_KEY = "paper"
# The rows of a 2 × 2 table, with each box's key and label.
_TWO_BY_TWO = (
    {"paper-tp": "True positives", "paper-fp": "False positives"},
    {"paper-fn": "False negatives", "paper-tn": "True negatives"},
)
# The labels of the answers to two questions: whether the events' count comes first, and whether their line does.
_FIRST_COUNT = {True: "With the condition", False: "Without the condition"}
_FIRST_LINE = {True: "The most suspicious", False: "The least suspicious"}


def draw() -> None:
    """Draw the popover, with one form for a 2 × 2 table and one for several grades."""
    with st.popover("Type a table from a paper", key=_POPOVER_KEY, on_change="rerun"), st.container(width=420):
        two_by_two, grades = st.tabs(["2 × 2", "Several grades"])
        with two_by_two, st.form("paper-two", border=False):
            _two_by_two_form()
        with grades, st.form("paper-more", border=False):
            _grades_form()
        say("PPV and NPV will be those at the paper's prevalence.", "quiet")


def _two_by_two_form() -> None:
    keys = []
    for row in _TWO_BY_TWO:
        for column, (key, label) in zip(st.columns(2), row.items(), strict=True):
            form_field(column.text_input, label, key)
            keys.append(key)
    submit_button("Use these counts", _open_two_by_two, keys, type="primary")


def _grades_form() -> None:
    form_field(
        st.text_area,
        "Type or paste a line for each result, with its two counts",
        "paper-lines",
        placeholder="High  30  5\nMiddle  12  20\nLow  3  130",
        height=140,
    )
    _yes_or_no("Which patients does the first count refer to?", "paper-side", _FIRST_COUNT)
    _yes_or_no("Which result is on the first line?", "paper-end", _FIRST_LINE)
    submit_button("Use this table", _open_grades, ["paper-lines", "paper-side", "paper-end"], type="primary")


def _yes_or_no(label: str, key: str, answers: dict[bool, str]) -> None:
    form_field(st.radio, label, key, options=list(answers), format_func=answers.get, horizontal=True)


def _open_two_by_two(*texts: str) -> None:
    tp, fp, fn, tn = map(from_paper.parse_count, texts)
    _open_table([("Positive", tp, fp), ("Negative", fn, tn)])


def _open_grades(text: str, events_come_first: bool, most_suspicious_comes_first: bool) -> None:
    lines = from_paper.parse_lines(text)
    if not events_come_first:
        lines = [(result, events, non_events) for result, non_events, events in lines]
    if not most_suspicious_comes_first:
        lines = lines[::-1]
    _open_table(lines)


def _open_table(lines: list[from_paper.ResultLine]) -> None:
    """Open a typed table, under any analysis that awaits it or was made on it, and close the popover."""
    session = visitor.current()
    study, file = from_paper.study_of_lines(lines)
    if session.awaited and session.awaited.source.name == file.name:
        session.open_file(file)
    else:
        session.stop_awaiting()
        if not session.return_to_work_on(file):
            session.begin(StudyWithFiles(study, file))
    session.is_opening = True
    st.session_state[_POPOVER_KEY] = False
