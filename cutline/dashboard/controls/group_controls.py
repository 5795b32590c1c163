"""The controls for subgroups: the column to split by and, for a number or a date, how."""

from contextlib import suppress

import streamlit as st

from cutline import metrics as m
from cutline.cases.groups import BANDS, PERIODS, VALUES, group_rows, scale_of
from cutline.cells.questions import Question
from cutline.dashboard.data import question_form
from cutline.study import Study

from .column_choices import group_columns
from .study_edits import change, setter
from .widgets import bound

# The ways to split a column of each scale, with their labels.
_WAYS = {
    "labels": {VALUES: "Each value"},
    "numbers": {
        BANDS: "Round bands",
        "halves": "2 equal groups",
        "tertiles": "3 equal groups",
        "quartiles": "4 equal groups",
        "quintiles": "5 equal groups",
        "deciles": "10 equal groups",
        VALUES: "Each value",
    },
    "dates": {period: f"{period.capitalize()}s" for period in PERIODS},
}


def draw(study: Study) -> None:
    """Draw the box for the column and, where that can be split in several ways, the boxes for the way."""
    column = study.analysis.group
    bound(
        st.selectbox,
        "Split by",
        "group",
        column,
        lambda name: change(lambda now: now.changed(group=name, group_by="")),
        options=group_columns(study, column),
        index=None,
        placeholder="Choose a column",
        width=260,
    )
    if column and study.table.has(column):
        scale = study.cached(scale_of, study.table, column)
        if scale != "labels" or study.analysis.group_by:
            _way_boxes(study, column, scale)


def _way_boxes(study: Study, column: str, scale: str) -> None:
    """Two boxes for one setting: a list of the named ways, and a text for edges of the user's own."""
    way = study.analysis.group_by
    edges = ""
    with suppress(m.InputError):  # the view says what is wrong
        grouping = study.cached(group_rows, study.cases, column, way)
        way = grouping.by
        edges = ", ".join(grouping.edges)
    ways = _WAYS[scale]
    is_named = way in ways
    if not (edges or is_named):
        edges = way

    apply = setter("group_by", lambda new_way: new_way or "")
    bound(
        st.selectbox,
        "Into",
        f"group-by-{scale}",
        way if is_named else None,
        apply,
        options=list(ways),
        format_func=ways.get,
        index=None,
        placeholder="As typed",
        width=190,
    )
    label = "Or cut at dates" if scale == "dates" else "Cut at"
    placeholder = "such as 2024-01-31" if scale == "dates" else "such as 50, 65"
    bound(st.text_input, label, "group-edges", edges, apply, placeholder=placeholder, width=260)


def ask_any_question(study: Study) -> bool:
    """If the subgroups' column raises a question, ask it under the controls. Return whether it does."""
    try:
        study.groups()
    except Question as question:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            draw(study)
        question_form.ask_about_column(question, study, study.score.column)
        return True
    except m.InputError:  # the view says what is wrong
        pass
    return False
