"""The column to split by and, for a number or a date, how."""

from contextlib import suppress

import streamlit as st

from cutline import metrics as m
from cutline.cases.groups import BANDS, PERIODS, VALUES, group_rows, scale_of
from cutline.cells.questions import Question
from cutline.dashboard.data import question_form
from cutline.study import Study

from . import page_header
from .widgets import bound

_WAYS = {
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


def controls(study: Study) -> None:
    column, by, edges = study.analysis.group, study.analysis.group_by, tuple[str, ...]()
    bound(
        st.selectbox,
        "Split by",
        "group",
        column,
        lambda name: page_header.change(lambda now: now.changed(group=name, group_by="")),
        options=page_header.group_columns(study, column),
        index=None,
        placeholder="Choose a column",
        width=260,
    )
    if not (column and study.table.has(column)):
        return
    scale, apply = study.recall(scale_of, study.table, column), page_header.setting("group_by", lambda way: way or "")
    if scale == "labels" and not by:
        return
    with suppress(m.InputError):  # the view says what is wrong
        found = study.recall(group_rows, study.cases, column, by)
        by, edges = found.by, found.edges
    ways = _WAYS.get(scale, {VALUES: "Each value"})
    options = {"options": list(ways), "format_func": ways.get, "index": None, "placeholder": "As typed", "width": 190}
    bound(st.selectbox, "Into", f"group-by-{scale}", by if by in ways else None, apply, **options)
    label, example = ("Or cut at dates", "2024-01-31") if scale == "dates" else ("Cut at", "50, 65")
    typed = ", ".join(edges) or by * (by not in ways)
    bound(st.text_input, label, "group-edges", typed, apply, placeholder=f"such as {example}", width=260)


def ask(study: Study) -> bool:
    """If the column raises a question, ask it under the controls."""
    try:
        study.groups()
    except Question as question:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls(study)
        question_form.ask(question, study.analysis.selection.outcome, study.score, lambda *_: None, lambda _: None)
        return True
    except m.InputError:  # the view says what is wrong
        pass
    return False
