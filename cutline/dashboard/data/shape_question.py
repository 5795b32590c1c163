"""The question about a table's shape, over a few of its rows as they are and as the first answer would make them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.analyses.data.row_accounts import unmatched_grids
from cutline.cells.questions import Answer
from cutline.dashboard.controls import components
from cutline.dashboard.session import visitor
from cutline.document.blocks import Block, Grid, Section
from cutline.report.row_listings import excerpt, follow_up_excerpt
from cutline.study import Study
from cutline.study.answers import with_answer
from cutline.study.opening import read
from cutline.study.shaping import reshaped_table
from cutline.tables.shape import Shape
from cutline.tables.table import Table, TableLayout

_ROWS = 6
_COLUMNS = 6
_ABOUT_FOLLOW_UP = {"visits", "last_contact"}


def is_previewed(answer: Answer) -> bool:
    """Whether an answer gives the rows another shape, or takes their follow-up from several cells."""
    return answer.reshapes or bool(answer.settings.keys() & _ABOUT_FOLLOW_UP)


def show_answer(study: Study, answers: Sequence[Answer]) -> None:
    """Show what the first of some answers would make of the rows, if it would give them another shape."""
    if not answers or not is_previewed(answers[0]):
        return
    answer = answers[0]
    with suppress(m.InputError):  # taking the answer says why, or asks what is left to ask
        answered = with_answer(study, answer.settings, study.score.column)
        if answer.reshapes and answered.analysis.proposed_shape:
            show_shape(study, answered.analysis.proposed_shape)
        elif not answer.reshapes:
            show_follow_up(answered)


def show_shape(study: Study, shape: Shape) -> None:
    """Show a few rows before and after they are given a shape, and any rows that its join does not match."""
    if shape.tests_in or shape.records_in:
        shape = replace(shape, which_result=shape.which_result or "first")  # which it is to be is asked afterwards
    file = visitor.current().file_to_reshape
    table = reshaped_table(study, file, shape)
    before = table.reshaping.as_read if table.reshaping else table
    if shape.transposed:  # its first row is no header
        before = study.cached(read, file, TableLayout(before.sheet, header_row=0))
    pair = [
        _first_rows("Your table", before, range(min(_ROWS, before.rows))),
        _first_rows("Becomes", table, _shown(table)),
    ]
    _show([pair, *unmatched_grids(table)])


def show_follow_up(study: Study) -> None:
    """Show a few rows as they are, and each one's outcome and follow-up as the study reads them."""
    table = study.table
    after = follow_up_excerpt("Becomes", study, _ROWS)
    _show([[_first_rows("Your table", table, range(min(_ROWS, table.rows))), after]])


def _show(blocks: list[Block]) -> None:
    components.show(Section("Before and after", "", blocks, name="before_and_after"))


def _shown(table: Table) -> Sequence[int]:
    """The places of the first few rows or, where classes were stacked, of the first few of each."""
    origins = table.origins()
    if origins.part_of_row is None:
        return range(min(_ROWS, table.rows))
    each = max(1, _ROWS // len(origins.parts))
    return [int(p) for part in range(len(origins.parts)) for p in np.flatnonzero(origins.part_of_row == part)[:each]]


def _first_rows(title: str, table: Table, places: Sequence[int]) -> Grid:
    """Some rows of the first few columns. Columns that were joined are shown before the table's later ones."""
    if table.timed and table.shape.patients_in and table.shape.event_at:
        return excerpt(title, table, [table.shape.patients_in, table.shape.event_at, table.timed.outcome], places)
    joined = list(table.reshaping.joined[: _COLUMNS // 2]) if table.reshaping else []
    own = [column for column in table.columns[:_COLUMNS] if column not in joined]
    return excerpt(title, table, own[: _COLUMNS - len(joined)] + joined, places)
