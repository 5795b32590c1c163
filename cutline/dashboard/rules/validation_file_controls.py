"""The controls for a validation file: its upload, and which of its columns mean what."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline.cells.outcome_cells import Outcome
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import bound, button, verbatim
from cutline.dashboard.data.upload_controls import uploader
from cutline.dashboard.session import upload_handlers, visitor
from cutline.study import Study
from cutline.study.analysis import Cohort
from cutline.tables.table import Table, TableLayout


def ask_for_awaited_file(study: Study) -> None:
    """Draw a place to upload the validation file again, if it is missing, as it is from a saved analysis."""
    if study.awaited_cohort:
        label = f"To include the validation results, upload “{study.awaited_cohort}” again"
        uploader(_label_unless_waiting(label), "second-again")


def _label_unless_waiting(label: str) -> str:
    waiting = visitor.current().first_of_two
    return f"Now upload the file that goes with “{waiting.name}”" if waiting else label


def draw(study: Study) -> None:
    """Draw the place to upload a validation file or, once there is one, the boxes for its columns."""
    cohort = study.analysis.cohort
    ask_for_awaited_file(study)
    if not cohort:
        label = "Upload a table with the same columns"
        if study.table.shape.joined_file:
            label = "Upload its table, and then the file to join to it"
        uploader(_label_unless_waiting(label), "second")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if study.second:
            _sheet_box(study.second)
            _column_boxes(study, cohort, study.second)
        button(f"Remove {verbatim(cohort.source.name)}", change, Study.without_cohort)


def set_outcome(cohort: Cohort, outcome: Outcome, competing: tuple[str, ...] = ()) -> None:
    """Take another outcome in the validation file, with these of its values as competing events."""
    _change_cohort(selection=replace(cohort.selection, outcome=outcome, competing=competing))


def _change_cohort(**changes: Any) -> None:
    def edit(study: Study) -> Study:
        cohort = study.analysis.cohort
        return study.changed(cohort=replace(cohort, **changes)) if cohort else study

    change(edit)


def _sheet_box(table: Table) -> None:
    session = visitor.current()
    file = session.loaded.second
    if len(table.sheets) < 2 or not file:
        return

    def read_sheet(sheet: str) -> None:
        session.later(partial(upload_handlers.add_validation_file, session, file, TableLayout(sheet)))

    bound(st.selectbox, "Its sheet", "second-sheet", table.sheet, read_sheet, options=table.sheets)


def _column_boxes(study: Study, cohort: Cohort, table: Table) -> None:
    """A box for the outcome, for each column that the rule reads, and for any count column."""

    def box(label: str, key: str, name: str | None, apply: Callable[[str], None], **options: Any) -> None:
        current = table.find(name) if name and table.has(name) else None
        bound(st.selectbox, label, key, current, apply, options=table.columns, **options)

    def set_column(column: str, name_there: str) -> None:
        names = dict(cohort.columns) | {column: name_there}
        _change_cohort(columns=tuple(names.items()))

    def set_count(name: str) -> None:
        _change_cohort(selection=replace(cohort.selection, count=name))

    box(
        "Its outcome",
        "second-outcome",
        cohort.selection.outcome.column,
        lambda name: set_outcome(cohort, Outcome(name)),
    )
    for column in _columns_read(study):
        label = "Its score" if column == study.score.column else f"Its {verbatim(column)}"
        box(label, f"second-score-{column}", cohort.column_for(column), partial(set_column, column))
    if study.analysis.selection.count:
        box("Its count column", "second-count", cohort.selection.count, set_count, index=None)


def _columns_read(study: Study) -> list[str]:
    """The file's columns that the score and the rule are made of, each once."""
    columns: list[str] = []
    for column in (study.score.column, *study.rule.columns):
        columns += study.columns_read(column)
    return list(dict.fromkeys(columns))
