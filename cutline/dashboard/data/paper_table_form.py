"""The forms for typing in a table of counts from a paper."""

import streamlit as st

from cutline.cells.display_names import MOST_NAME_CHARACTERS
from cutline.dashboard.controls.widgets import field, form_field, say, submit_button
from cutline.dashboard.session import visitor
from cutline.dashboard.session.study_files import StudyWithFiles
from cutline.study import from_paper
from cutline.words import AccuracyPhrases, Vocabulary

_POPOVER_KEY = "paper"
_COMPARATOR_KEY = "paper-comparator"
_TWO_BY_TWO = (("tp", "fp"), ("fn", "tn"))  # the cells of each row
# The labels of the answers to the question whether the events' line comes first.
_FIRST_LINE = {True: "The most suspicious", False: "The least suspicious"}


def draw() -> None:
    """Draw the popover, with one form for a 2 × 2 table and one for several grades."""
    with st.popover("Type a table from a paper", key=_POPOVER_KEY, on_change="rerun"), st.container(width=420):
        comparator = field(
            st.text_input,
            "If it compares with another method, and not the truth, name that method",
            _COMPARATOR_KEY,
            max_chars=MOST_NAME_CHARACTERS,
            placeholder="Leave empty for the truth",
        )
        phrases = Vocabulary(comparator.strip()).phrases
        two_by_two, grades = st.tabs(["2 × 2", "Several grades"])
        with two_by_two, st.form("paper-two", border=False):
            _two_by_two_form(phrases)
        with grades, st.form("paper-more", border=False):
            _grades_form(phrases)
        say(phrases.typed_table_note, "quiet")


def _two_by_two_form(phrases: AccuracyPhrases) -> None:
    labels = {"tp": phrases.typed_tp, "fp": phrases.typed_fp, "fn": phrases.typed_fn, "tn": phrases.typed_tn}
    keys = []
    for row in _TWO_BY_TWO:
        for column, cell in zip(st.columns(2), row, strict=True):
            key = f"paper-{cell}"
            form_field(column.text_input, labels[cell], key)
            keys.append(key)
    submit_button("Use these counts", _open_two_by_two, keys, type="primary")


def _grades_form(phrases: AccuracyPhrases) -> None:
    form_field(
        st.text_area,
        "Type or paste a line for each result, with its two counts",
        "paper-lines",
        placeholder="High  30  5\nMiddle  12  20\nLow  3  130",
        height=140,
    )
    first_count = {True: phrases.typed_events, False: phrases.typed_non_events}
    _yes_or_no("Which patients does the first count refer to?", "paper-side", first_count)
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
    comparator = st.session_state.get(_COMPARATOR_KEY, "")
    study, file = from_paper.study_of_lines(lines, comparator)
    if session.awaited and session.awaited.source.name == file.name:
        session.open_file(file)
    else:
        session.stop_awaiting()
        if session.return_to_work_on(file):
            session.keep(session.study.with_comparator(comparator))
        else:
            session.begin(StudyWithFiles(study, file))
    session.is_opening = True
    st.session_state[_POPOVER_KEY] = False
