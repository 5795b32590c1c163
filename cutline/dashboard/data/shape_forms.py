"""The form of each shape that makes a new table. It shows what would come of it, and changes nothing until asked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import streamlit as st

from cutline.cases.signs.timed_scores import stay_column, timed_columns
from cutline.cells.column_guesses import identifier_column
from cutline.cells.questions import Question
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.widgets import button, field, say
from cutline.dashboard.session import visitor
from cutline.shapes.joining import likely_keys
from cutline.study import Study
from cutline.study.shaping import second_table
from cutline.tables.shape import AS_IT_IS, Shape, WhichResult
from cutline.tables.table import Table

from . import shape_question
from .draft_edits import propose_shape
from .upload_controls import uploader


def one_of(
    study: Study, label: str, options: Sequence[str], first: str | None = None, empty: str = "Choose"
) -> str | None:
    """Draw a box for one of some columns or sheets, and return that. Each file has boxes of its own."""
    chosen: str | None = field(
        st.selectbox,
        label,
        f"shape-{label}-{study.table.fingerprint}-{len(options)}",
        options=options,
        index=list(options).index(first) if first and first in options else None,
        placeholder=empty,
    )
    return chosen


def _some_of(study: Study, label: str, options: Sequence[str]) -> tuple[str, ...]:
    key = f"shape-{label}-{study.table.fingerprint}"
    return tuple(field(st.multiselect, label, key, options=options, placeholder="Choose", select_all=False))


def _as_read(study: Study) -> Table:
    return study.table.reshaping.as_read if study.table.reshaping else study.table


def _with_any_join(study: Study, shape: Shape) -> Shape:
    """A way of reshaping, followed by any join that the study has."""
    now = study.table.shape
    return replace(
        shape, joined_file=now.joined_file, join_sheet=now.join_sheet, on=now.on, leading_zeros=now.leading_zeros
    )


def _offer(study: Study, shape: Shape) -> None:
    """Show what a shape would make of the table, with the button that takes it."""
    try:
        shape_question.show_shape(study, shape)
    except Question:
        say("Cutline will have one more question.", "quiet")
    button("Use this shape", propose_shape, shape, type="primary")


def _classes(study: Study, noun: str, options: Sequence[str]) -> Shape | None:
    events = _some_of(study, f"The {noun} of those with the disease", options)
    non_events = _some_of(study, f"The {noun} of those without it", options)
    return Shape(events_in=events, non_events_in=non_events) if events and non_events else None


def class_columns(study: Study) -> None:
    """The form for patients and controls in columns of their own."""
    with st.container(horizontal=True):
        shape = _classes(study, "column", _as_read(study).columns)
    if shape:
        _offer(study, shape)


def rating_counts(study: Study) -> None:
    """The form for a row for each rating, with each class's count of it."""
    columns = _as_read(study).columns
    with st.container(horizontal=True):
        ratings = one_of(study, "The column of the ratings", columns, columns[0])
        shape = _classes(study, "count", columns)
    if shape and ratings:
        _offer(study, replace(shape, ratings_in=ratings))


def class_sheets(study: Study) -> None:
    """The form for patients and controls in sheets of their own."""
    with st.container(horizontal=True):
        shape = _classes(study, "sheet", study.table.sheets)
    if shape:
        _offer(study, shape)


def _with_choice_of_result(study: Study, shape: Shape) -> Shape:
    """Draw the boxes for which of a patient's several results counts, and return the shape with those."""
    choices = {"Ask me": None} | {f"The {which}": which for which in get_args(WhichResult)}
    which = menu(st.selectbox, "Of several results, take", "shape-which", choices)
    dated_by = None
    if which in ("first", "last"):
        dated_by = one_of(study, "In the order of", _as_read(study).columns, empty="The rows")
    return _with_any_join(study, replace(shape, which_result=which, dated_by=dated_by))


def row_for_each_test(study: Study) -> None:
    """The form for a laboratory's export."""
    table = _as_read(study)
    now = study.table.shape
    with st.container(horizontal=True):
        patients = one_of(study, "The patient", table.columns, now.patients_in or identifier_column(table))
        tests = one_of(study, "The name of the test", table.columns, now.tests_in)
        results = one_of(study, "Its result", table.columns, now.values_in)
        if not (patients and tests and results):
            return
        shape = _with_choice_of_result(study, Shape(tests_in=tests, values_in=results, patients_in=patients))
    _offer(study, shape)


def records(study: Study) -> None:
    """The form for a record whose forms or events are on several rows."""
    columns = _as_read(study).columns
    with st.container(horizontal=True):
        record = one_of(study, "The record", columns, study.table.shape.records_in or columns[0])
        if not record:
            return
        shape = _with_choice_of_result(study, Shape(records_in=record))
    _offer(study, shape)


def timed_scores(study: Study) -> None:
    """The form for an alert's scores, each with its stay and its time."""
    table = _as_read(study)
    now = study.table.shape
    guess = study.cached(timed_columns, table)
    joined = study.table.reshaping.joined if study.table.reshaping else ()
    columns = [*table.columns, *joined]
    with st.container(horizontal=True):
        stay = one_of(study, "The stay", table.columns, now.patients_in or stay_column(table))
        at = one_of(study, "When it was scored", table.columns, now.at or (guess.at if guess else None))
        event_at = one_of(study, "When the event came", columns, now.event_at)
        acted_at = one_of(study, "When clinicians acted", columns, now.acted_at, empty="Not known")
    if stay and at and event_at:
        _offer(study, _with_any_join(study, Shape(patients_in=stay, at=at, event_at=event_at, acted_at=acted_at)))
    elif not joined:
        say("If the events are in another file, go back and join that first.", "quiet")


def transposed(study: Study) -> None:
    """The form for markers in rows, which has nothing to ask."""
    _offer(study, _with_any_join(study, Shape(transposed=True)))


def join(study: Study) -> None:
    """The form for a second file or sheet, and the identifier that joins it."""
    file = visitor.current().file_to_reshape
    uploader(f"Another file, in place of {file.joined.name}" if file.joined else "The other file", "joined")
    shape = replace(study.table.shape, joined_file=file.joined.name if file.joined else None, join_sheet=None, on=())
    with st.container(horizontal=True):
        sheets = second_table(study, file, None).sheets if file.joined else _other_sheets(study)
        if len(sheets) > (1 if file.joined else 0):
            sheet = one_of(study, "Its sheet" if file.joined else "Or a sheet of this file", sheets)
            shape = replace(shape, join_sheet=sheet)
        if not shape.joins:
            return
        key = _key_boxes(study, second_table(study, file, shape.join_sheet))
    if key:
        _offer(study, replace(shape, on=(key,), leading_zeros=None))


def _other_sheets(study: Study) -> list[str]:
    return [sheet for sheet in study.table.sheets if sheet != study.table.sheet]


def _key_boxes(study: Study, second: Table) -> str | None:
    """Draw a box for the identifier in each table, and return the two as a shape writes them."""
    first = study.table if study.table.shape != AS_IT_IS else _as_read(study)
    likely_here, _, likely_there = next(iter(likely_keys(first, second)), "").partition("=")
    here = one_of(study, "The patient, in this table", first.columns, likely_here)
    there = one_of(
        study,
        "The patient, in the other",
        second.columns,
        second.find(likely_there or likely_here) if likely_here else None,
    )
    if not (here and there):
        return None
    return here if here == there else f"{here}={there}"
