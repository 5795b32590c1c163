"""Reading a table, and beginning a study of it from guessed columns or from a saved analysis."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from cutline import metrics as m
from cutline.cases.non_markers import reasons_by_name
from cutline.cases.selection import Selection
from cutline.cells.column_guesses import identifier_column, suggest_columns
from cutline.cells.ordered_factors import with_file_orders
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.files.file_formats import DataFile, read_table
from cutline.files.program_columns import read_frame
from cutline.shapes.shaped_tables import shaped
from cutline.shapes.source_rows import Opener
from cutline.shapes.stacking import count_column_of_stack, outcome_of_stack
from cutline.shapes.stay_events import outcome_of_stays
from cutline.shapes.stays import patient_of_stays
from cutline.tables.shape import AS_IT_IS, Shape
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


def opener(data: Readable, known: tuple[TableLayout, Table] | None = None) -> Opener:
    """What reads any table of a file or a data frame. A table that is `known` for its layout is not read again."""
    source = DataFile.open(data) if isinstance(data, str | Path) else data
    if not isinstance(source, DataFile):
        source = read(source)

    def open_table(layout: TableLayout, wanted: Sequence[str]) -> Table:
        if known and layout == known[0]:
            return known[1]
        return read(source, layout, wanted)

    return open_table


def read_shaped(
    data: Readable,
    layout: TableLayout,
    shape: Shape,
    wanted: Sequence[str] = (),
    joined: "Readable | None" = None,
    as_read: Table | None = None,
) -> Table:
    """The table of cases that a shape makes of some data, and of any data that are `joined` to them.

    A file may bring its own joined file. `as_read` is its table at this layout, if that has been read already.
    """
    if isinstance(data, Table) and data.reshaping:
        return data
    if isinstance(data, DataFile) and data.joined and shape.joined_file:
        joined = data.joined
    if joined is not None:
        shape = replace(shape, joined_file=_name_of(joined))
    if shape == AS_IT_IS:
        return as_read or read(data, layout, wanted)
    open_first = opener(data, (layout, as_read) if as_read else None)
    return shaped(open_first, None if joined is None else opener(joined), layout, shape, wanted)


def _name_of(data: Readable) -> str:
    if isinstance(data, str | Path):
        return Path(data).name
    return data.name if isinstance(data, DataFile | Table) else "data frame"


def read_like(analysis: Analysis, data: Readable, layout: TableLayout, joined: "Readable | None" = None) -> Table:
    """Other data, for an analysis. They get the shape of its own, unless they have one row for each case already."""
    shape = analysis.source.shape
    wanted = analysis.essential_columns
    if shape == AS_IT_IS or shape.at or joined is not None or (isinstance(data, DataFile) and data.joined):
        return read_shaped(data, layout, shape, wanted, joined)
    with suppress(m.InputError):
        table = read(data, layout, wanted)
        has_records = bool(shape.records_in and table.has(shape.records_in))
        if all(map(table.has, wanted)) and not has_records:
            return table
    return read_shaped(data, layout, shape, wanted)


def guessed_study(table: Table, layout: TableLayout) -> Study:
    """A study of the likeliest columns. It may still hold a question for the user."""
    guess = suggest_columns(table)
    selection = Selection(
        Outcome(guess.outcome), identifier=identifier_column(table), other_outcomes=guess.other_outcomes
    )
    if table.shape.events_in:
        selection = replace(
            selection, outcome=outcome_of_stack(table), count=count_column_of_stack(table), other_outcomes=()
        )
    taken = [selection.outcome.column, selection.count]
    if table.timed:
        selection = Selection(outcome_of_stays(table), identifier=patient_of_stays(table))
        taken = [selection.outcome.column, *reasons_by_name(table, selection, None)]
    score = table.shape.ratings_in or next((column for column in guess.scores if column not in taken), None)
    if score is None:
        raise m.InputError(
            "The table has no numeric column to use as a score. Add one with a probability, a risk score or a "
            "marker's value, beside the outcome."
        )
    scores = with_file_orders(table, [Score(score)])
    return Study(table, Analysis(Source.of(table, layout), selection, scores))


def reopened_study(file: DataFile, analysis: Analysis) -> Study:
    """A study of a saved analysis on a file. If that is another file, the record keeps where its rules were set."""
    source = analysis.source
    if file.fingerprint() == source.fingerprint:
        table = read_shaped(file, source.layout, source.shape, columns_used(analysis))
        now = Source.of(table, source.layout)
        return Study(table, analysis) if now.has_data_of(source) else Study(table, analysis).moved_to(now)
    if source.shape != AS_IT_IS:
        table = read_like(analysis, file, TableLayout())
        return Study(table, analysis).moved_to(Source.of(table))
    try:
        table = read_table(file, TableLayout(source.layout.sheet), columns_used(analysis))
    except m.InputError:  # another workbook need not have the same sheet
        table = read_table(file, TableLayout(), analysis.essential_columns)
    return Study(table, analysis).moved_to(Source.of(table))
