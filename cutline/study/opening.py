"""Reading a table, and beginning a study of it from guessed columns or from a saved analysis."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from cutline import metrics as m
from cutline.cases.selection import Selection
from cutline.cells.column_guesses import identifier_column, suggest_columns
from cutline.cells.ordered_factors import with_file_orders
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.files.file_formats import DataFile, read_table
from cutline.files.program_columns import read_frame
from cutline.tables.table import Table, TableLayout

from .analysis import Analysis, Source
from .renaming import columns_used
from .study import Study

if TYPE_CHECKING:
    import pandas as pd

Readable: TypeAlias = "str | Path | DataFile | Table | pd.DataFrame"


def read(data: Readable, layout: TableLayout | None = None, wanted: Sequence[str] = ()) -> Table:
    """A table from a file or a data frame. Columns that are `wanted` help to find it."""
    if isinstance(data, Table):
        return data
    if isinstance(data, str | Path):
        data = DataFile.open(data)
    if isinstance(data, DataFile):
        return read_table(data, layout or TableLayout(), wanted)
    return read_frame(data)


def guessed_study(table: Table, layout: TableLayout) -> Study:
    """A study of the likeliest columns. It may still hold a question for the user."""
    guess = suggest_columns(table)
    score = next((column for column in guess.scores if column != guess.outcome), None)
    if score is None:
        raise m.InputError(
            "The table has no numeric column to use as a score. Add one with a probability, a risk score or a "
            "marker's value, beside the outcome."
        )
    selection = Selection(
        Outcome(guess.outcome), identifier=identifier_column(table), other_outcomes=guess.other_outcomes
    )
    scores = with_file_orders(table, [Score(score)])
    return Study(table, Analysis(Source.of(table, layout), selection, scores))


def reopened_study(file: DataFile, analysis: Analysis) -> Study:
    """A study of a saved analysis on a file. If that is another file, the record keeps where its rules were set."""
    source = analysis.source
    if file.fingerprint() == source.fingerprint:
        return Study(read_table(file, source.layout, columns_used(analysis)), analysis)
    try:
        table = read_table(file, TableLayout(source.layout.sheet), columns_used(analysis))
    except m.InputError:  # another workbook need not have the same sheet
        table = read_table(file, TableLayout(), analysis.essential_columns)
    return Study(table, analysis).moved_to(Source.of(table))
