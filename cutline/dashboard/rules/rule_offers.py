"""The columns that "More rules" offers for groups and for a second test."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.groups import FEW_VALUES
from cutline.cells.column_guesses import suggest_columns
from cutline.dashboard.controls.column_choices import score_columns
from cutline.study import Study
from cutline.tables.arrow_arrays import take
from cutline.tables.cell_text import IDENTIFIER_HEADING, MISSING, as_text, cell_key
from cutline.tables.deferred_cells import DeferredCells

MOST_OFFERED = 1000
_MOST_ROWS_IN_A_STRETCH = 1000
_MOST_CELLS_IN_A_STRETCH = 100_000
_MOST_SPELLINGS = 50  # a column with more different cells than this has many values, however they are written


@dataclass(frozen=True)
class OfferedColumn:
    """A line of the menu: a column, the name that it is shown under, and a few words on what picking it does."""

    column: str
    name: str
    detail: str = ""


def group_offers(study: Study) -> list[OfferedColumn]:
    """The columns that can make groups of these cases: those with a few values, and then the numbers to halve."""
    values = _free_columns(study)
    guess = suggest_columns(study.table)
    details = {}
    for column in guess.groups:
        if column in values and len(values[column]) <= m.MOST_GROUPS:
            details[column] = ", ".join(values[column])
    for column in guess.scores:
        if column in values and len(values[column]) > FEW_VALUES:
            details[column] = "lower and upper half"
    columns = [column for column in details if column not in study.analysis.derived]
    return [OfferedColumn(column, study.name_of(column), details[column]) for column in columns[:MOST_OFFERED]]


def second_test_offers(study: Study) -> list[OfferedColumn]:
    """The columns that can be a second test in these cases, likeliest first. An alert can have none."""
    if study.alerts:
        return []
    values = _free_columns(study)
    columns = [column for column in score_columns(study) if column in values]
    return [OfferedColumn(column, study.name_of(column)) for column in columns[:MOST_OFFERED]]


def _free_columns(study: Study) -> dict[str, list[str]]:
    """The columns that vary among the cases and have no part to play yet, each with some of its values."""
    in_use = _columns_in_use(study)
    sampled = study.cached(_sampled_values, study.cases)
    return {column: values for column, values in sampled.items() if len(values) > 1 and column not in in_use}


def _columns_in_use(study: Study) -> set[str]:
    """The columns that the rule reads, and those that say who the cases are or what became of them."""
    selection = study.analysis.selection
    columns = {study.score.column, selection.outcome.column, *study.rule.columns, *selection.named_columns.values()}
    columns.update(study.table.columns_of_stays)
    if selection.held_out:
        columns.add(selection.held_out.column)
    few_valued = suggest_columns(study.table).groups  # such as a "site_id"
    for column in study.table.columns:
        if IDENTIFIER_HEADING.search(column.casefold()) and column not in few_valued:
            columns.add(column)
    return columns


def _sampled_values(cases: Cases) -> dict[str, list[str]]:
    """Each column's different values in a sample of the cases. Of many values, only some are kept."""
    sample = _sample_of(cases)
    values = {}
    for column, cells in zip(cases.table.columns, sample.columns, strict=True):
        texts = as_text(cells.unique().drop_null()[:_MOST_SPELLINGS]).to_pylist()
        text_by_key = {cell_key(text): text for text in texts}
        values[column] = sorted(text for key, text in text_by_key.items() if key and key not in MISSING)
    return values


def _sample_of(cases: Cases) -> pa.Table:
    """The rows of the first, the middle and the last cases, which can be had without a pass over a large file."""
    table = cases.table
    stretch = min(_MOST_ROWS_IN_A_STRETCH, max(20, _MOST_CELLS_IN_A_STRETCH // len(table.columns)))
    rows = np.flatnonzero(cases.used)
    middle = len(rows) // 2
    sampled = np.unique(np.r_[rows[:stretch], rows[middle : middle + stretch], rows[-stretch:]])
    if isinstance(table.cells, DeferredCells):
        return table.cells.take(sampled)
    return take(table.cells, sampled)
