"""The controls that split the cases: into subgroups by a column, and into periods by a date."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.cases.groups import BANDS, PERIODS, VALUES, group_rows, scale_of
from cutline.cells.questions import Question
from cutline.dashboard.data import question_form
from cutline.dashboard.session import visitor
from cutline.report.report_contents import asked_parts
from cutline.study import Study

from .column_choices import group_columns
from .split_suggestions import dated_columns, first_way
from .study_edits import change
from .widgets import bound, button

_EQUAL_GROUPS = {
    "halves": "2 equal groups",
    "tertiles": "3 equal groups",
    "quartiles": "4 equal groups",
    "quintiles": "5 equal groups",
    "deciles": "10 equal groups",
}
# The ways to split a column of each scale, with their labels.
_WAYS = {
    "labels": {VALUES: "Each value"},
    "numbers": {BANDS: "Round bands", **_EQUAL_GROUPS, VALUES: "Each value"},
    "dates": _EQUAL_GROUPS,
}


def with_periods_as_drift(study: Study) -> Study:
    """The study with subgroups that are periods, as `--group DATE` makes them, taken as its drift instead."""
    analysis = study.analysis
    column = study.table.if_present(analysis.group)
    period = analysis.group_by.strip().casefold()
    if not column or analysis.date or period not in ("", *PERIODS):
        return study
    if study.cached(scale_of, study.table, column) != "dates":
        return study
    if "subgroups" in asked_parts(study):
        study = _with_part(study, "drift")
    return study.changed(group=None, group_by="", date=column, period=period or None)


def _with_part(study: Study, part: str) -> Study:
    """The study with this part ticked for its report."""
    parts = asked_parts(study)
    return study if part in parts else study.changed(parts=(*parts, part))


def _set(**changes: Any) -> None:
    change(lambda study: with_periods_as_drift(study).changed(**changes))


def _offer_to_keep(part: str, **suggested: Any) -> None:
    """Draw the button that puts a suggestion in the analysis, and ticks this part of the report."""
    button(
        "Add to the report",
        change,
        lambda study: _with_part(with_periods_as_drift(study), part).changed(**suggested),
        type="tertiary",
        icon=":material/add:",
        help="Cutline suggested this column. Once you add it, the report and Explore's charts have it too.",
    )


def _chosen_study() -> Study:
    """The study in use, which has no suggestion in it."""
    return with_periods_as_drift(visitor.current().study)


def subgroup_boxes(study: Study) -> None:
    """Draw the box for the column and, where that can be split in several ways, the boxes for the way."""
    column = study.analysis.group
    is_suggested = column != _chosen_study().analysis.group
    bound(
        st.selectbox,
        "Split by",
        "group",
        column,
        lambda name: _set(group=name, group_by=first_way(study, name)),
        options=group_columns(study, column),
        index=None,
        placeholder="Choose a column",
        width=240,
    )
    if column and study.table.has(column):
        scale = study.cached(scale_of, study.table, column)
        if scale != "labels" or study.analysis.group_by:
            _way_boxes(study, column, scale)
    if column:
        _further_columns_box(study, column)
    if is_suggested:
        _offer_to_keep("subgroups", group=column, group_by=study.analysis.group_by)


def _further_columns_box(study: Study, column: str) -> None:
    further = [name for name in study.analysis.also_by if name != column]
    offered = [name for name in group_columns(study, None) if name != column and name not in dated_columns(study)]
    bound(
        st.multiselect,
        "And by",
        "also-by",
        further,
        lambda names: _set(group=column, group_by=study.analysis.group_by, also_by=tuple(names)),
        options=list(dict.fromkeys([*offered, *further])),
        placeholder="Such as sex or age",
        select_all=False,
        width=300,
    )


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

    def apply(new_way: str | None) -> None:
        _set(group=column, group_by=new_way or first_way(study, column))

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
    placeholder = "such as 2024-01-31" if scale == "dates" else "such as 50, 65"
    bound(st.text_input, "Cut at", "group-edges", edges, apply, placeholder=placeholder, width=240)


def date_boxes(study: Study) -> None:
    """Draw the box for the date by which to look for drift, and that for the length of its periods."""
    column = study.analysis.date
    columns = dated_columns(study)
    bound(
        st.selectbox,
        "Date of the test",
        "date",
        column,
        lambda name: _set(date=name, period=None),
        options=[*columns, column] if column and column not in columns else columns,
        index=None,
        placeholder="Choose one, to see any drift",
        width=240,
    )
    if not column:
        return
    period: str | None = study.analysis.period
    with suppress(m.InputError):  # the view says what is wrong
        period = study.cached(group_rows, study.cases, column, period or "").by
    bound(
        st.selectbox,
        "By",
        "period",
        period if period in PERIODS else None,
        lambda new_period: _set(date=column, period=new_period),
        options=list(PERIODS),
        format_func=str.capitalize,
        width=140,
    )
    if column != _chosen_study().analysis.date:
        _offer_to_keep("drift", date=column)


def ask_any_question(study: Study, settings: Collection[str]) -> bool:
    """If the "group" or "date" among these settings raises a question, ask it under its boxes. Return whether so."""
    if "group" not in settings and "date" not in settings:
        return False
    split = study.by_period if "date" in settings else study
    draw_boxes = date_boxes if "date" in settings else subgroup_boxes
    try:
        for one in split.by_each_column:
            one.groups()
    except Question as question:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            draw_boxes(study)
        question_form.ask_about_column(question, study, study.score.column)
        return True
    except m.InputError:  # the view says what is wrong
        pass
    return False
