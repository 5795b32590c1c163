"""A column or a sheet for each class, stacked into one table with a column that names the class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.cases.patients import numbers_from_one
from cutline.cells.column_guesses import identifier_column
from cutline.cells.display_names import unit_in_file, unit_key
from cutline.cells.numerals import to_flags
from cutline.cells.outcome_cells import Outcome
from cutline.metrics import InputError, Ints
from cutline.tables.arrow_arrays import take, text_array
from cutline.tables.cell_text import as_text, looks_numeric
from cutline.tables.column_names import stand_in_name, unused_name
from cutline.tables.reshaping import FileRows, OwnRows, Reshaping, RowOrigins
from cutline.tables.shape import Shape
from cutline.tables.size_limits import check_shape
from cutline.tables.table import Table, TableLayout
from cutline.words import all_quoted, quoted

from .source_rows import (
    Opener,
    data_rows,
    described_like,
    hidden_flags,
    made_of,
    places_among,
    rows_read,
    rows_without_data,
)
from .summary_cells import SUMMARY, summary_rows

_CLASS = "class"
VALUE = "value"
_COUNT = "count"


def stacked(open_table: Opener, layout: TableLayout, shape: Shape) -> Table:
    """The classes that a shape names, one under another. The first column says which each row is from."""
    names = [*shape.events_in, *shape.non_events_in]
    table = open_table(layout, names)
    if all(map(table.has, names)):
        return _stack_columns(table, _distinct([table.find(name) for name in names]), shape)
    if len(table.sheets) < 2:
        table.find(next(name for name in names if not table.has(name)))  # says which columns there are
    sheets = [open_sheet(open_table, replace(layout, sheet=name)) for name in names]
    _distinct([str(sheet.sheet) for sheet in sheets])
    return _stack_sheets(table, sheets, replace(shape, ratings_in=None))


def outcome_of_stack(table: Table) -> Outcome:
    """The outcome of a stacked table, with its meanings."""
    assert table.reshaping
    classes = table.reshaping.origins.parts
    events = len(table.shape.events_in)
    return Outcome(table.columns[0], event=classes[:events], non_event=classes[events:])


def score_of_stack(table: Table) -> list[str]:
    """The score of a stacked table, as a list of one; or none, if the classes' sheets have several columns."""
    has_one_score = len(table.columns) == 2 or table.shape.ratings_in
    return table.columns[1:2] if has_one_score else []


def count_column_of_stack(table: Table) -> str | None:
    """The column that says how many cases each row stands for, if counts of ratings were stacked."""
    return table.columns[2] if table.shape.ratings_in else None


def open_sheet(open_table: Opener, layout: TableLayout) -> Table:
    """The sheet of one class. It may be a single column, whose header is then a word in its first cell."""
    sheet = open_table(layout, ())
    if layout.header_row is not None or len(sheet.columns) > 1 or sheet.first_row > 1:
        return sheet
    cells = as_text(sheet.cells.columns[0]).slice(0, 10).to_pylist()
    words = [place for place, cell in enumerate(cells) if cell and not looks_numeric(cell)]
    filled = [place for place, cell in enumerate(cells) if cell]
    if words and words[0] == filled[0]:
        return open_table(replace(layout, header_row=words[0] + 1), ())
    return sheet


def _distinct(names: list[str]) -> list[str]:
    if len(set(names)) < len(names):
        raise InputError("One column or sheet is named for both classes. Name another for one of them.")
    return names


def _stack_columns(table: Table, columns: list[str], shape: Shape) -> Table:
    has_data = data_rows(table)
    rows = [np.flatnonzero(has_data & to_flags(table.column(column).is_valid())) for column in columns]
    for column, its_rows in zip(columns, rows, strict=True):
        if not len(its_rows):
            raise InputError(f"“{column}” is empty. Cutline needs cases with the disease and cases without it.")
    ratings = _ratings_column(table, columns, shape)
    summaries: tuple[FileRows, ...] = ()
    if not ratings:
        rows, summaries = _without_summaries(table, columns, rows)
    values = _one_under_another(
        [take(table.column(column), its_rows) for column, its_rows in zip(columns, rows, strict=True)]
    )

    if ratings:
        cells = {ratings: take(table.column(ratings), np.concatenate(rows)), unused_name(_COUNT, [ratings]): values}
        step = f"The data were counts of each “{ratings}”, in the columns {all_quoted(columns)}."
    else:
        cells = {VALUE: values}
        step = f"The columns {all_quoted(columns)}, one for each class, were stacked."

    excluded = {column: entry for column, entry in table.excluded.items() if column in columns}
    starts = np.cumsum([0, *map(len, rows)])
    places = {column: places_among(rows[part], table.rows, starts[part]) for part, column in enumerate(columns)}
    reshaping = Reshaping(
        shape=replace(shape, ratings_in=ratings),
        as_read=table,
        origins=_origins(columns, [table.row_numbers(its_rows) for its_rows in rows]),
        read=rows_read(table),
        unused=rows_without_data(table) + summaries + tuple(excluded.values()),
        steps=(step,),
        own_rows=OwnRows(table, places),
    )
    result = made_of(table, _with_classes(cells, reshaping.origins), reshaping)
    hidden = np.flatnonzero(hidden_flags(table)[np.concatenate(rows)]).tolist()
    result = replace(result, hidden=hidden, excluded=excluded)
    if ratings:
        return described_like(result, table, {ratings: ratings})
    _check_one_unit([(table, column) for column in columns], "The columns")
    return replace(described_like(result, table, {columns[0]: VALUE}), titles={})


def _without_summaries(table: Table, columns: list[str], rows: list[Ints]) -> tuple[list[Ints], tuple[FileRows, ...]]:
    """Each column's rows without any mean, SD and the like at its foot; and the entries that account for those."""
    kept = []
    entries = []
    for column, its_rows in zip(columns, rows, strict=True):
        summaries = summary_rows(table, column, its_rows)
        kept.append(its_rows[: len(its_rows) - len(summaries)])
        if len(summaries):
            entries.append(FileRows(f"“{column}”", SUMMARY, table.row_numbers(summaries)))
    return kept, tuple(entries)


def _ratings_column(table: Table, classes: list[str], shape: Shape) -> str | None:
    """The column of the ratings that the classes' columns count. The stacked column's own name is none."""
    name = shape.ratings_in
    if not name or (name == VALUE and not table.has(name)):
        return None
    column = table.find(name)
    if column in classes:
        raise InputError(f"“{column}” is one of the classes. Once they are stacked, the score is “{VALUE}”.")
    return column


def _stack_sheets(first: Table, sheets: list[Table], shape: Shape) -> Table:
    sheets = _with_one_heading(sheets)
    names = [str(sheet.sheet) for sheet in sheets]
    shared = [column for column in sheets[0].columns if all(sheet.has(column) for sheet in sheets)]
    if not shared:
        raise InputError(f"The sheets {quoted(names)} have no column in common. Give the score one heading in each.")
    rows = [np.flatnonzero(data_rows(sheet)) for sheet in sheets]
    every_column = list(dict.fromkeys(_as_first_spelt(sheets, name) for sheet in sheets for name in sheet.columns))
    check_shape(sum(map(len, rows)), len(every_column))
    for column in shared:
        _check_one_unit([(sheet, sheet.find(column)) for sheet in sheets], f"For “{column}”, the sheets")

    cells = {column: _column_of_sheets(sheets, rows, column) for column in every_column}
    origins = _origins(names, [sheet.row_numbers(its_rows) for sheet, its_rows in zip(sheets, rows, strict=True)])
    whole = _with_classes(cells, origins)
    reshaping = Reshaping(
        shape=shape,
        as_read=first,
        origins=origins,
        read=tuple(entry for sheet in sheets for entry in rows_read(sheet)),
        unused=tuple(entry for sheet in sheets for entry in (*rows_without_data(sheet), *sheet.excluded.values())),
        steps=(f"The sheets {all_quoted(names)}, one for each class, were stacked.",),
        absent={column: f"“{column}” is not in every sheet." for column in every_column if column not in shared},
    )
    own_rows = OwnRows(made_of(first, whole, reshaping), {"": np.arange(whole.num_rows)})
    cases = _with_patients_apart(whole.select([whole.column_names[0], *shared]), sheets)
    result = made_of(first, cases, replace(reshaping, own_rows=own_rows))
    is_hidden = np.concatenate([hidden_flags(sheet)[its_rows] for sheet, its_rows in zip(sheets, rows, strict=True)])
    doubts = tuple(f"Sheet “{sheet.sheet}”: {doubt}" for sheet in sheets for doubt in sheet.doubts)
    result = replace(result, sheet=None, hidden=np.flatnonzero(is_hidden).tolist(), doubts=doubts)
    return described_like(result, sheets[0], {column: column for column in shared})


def _with_patients_apart(cells: pa.Table, sheets: list[Table]) -> pa.Table:
    """The stacked cells, with its class before each identifier if every sheet numbers its own patients from 1."""
    column = identifier_column(sheets[0])
    if column not in cells.column_names or not all(numbers_from_one(sheet.column(str(column))) for sheet in sheets):
        return cells
    apart = pc.binary_join_element_wise(cells.column(0), as_text(cells.column(column)), text_array([" "])[0])
    return cells.set_column(cells.column_names.index(column), column, apart)


def _with_one_heading(sheets: list[Table]) -> list[Table]:
    """Sheets that are each a single column, under one heading. Other sheets are unchanged."""
    if any(len(sheet.columns) > 1 for sheet in sheets):
        return sheets
    heading = sheets[0].columns[0]
    if heading == stand_in_name(0) or not all(sheet.has(heading) for sheet in sheets):
        heading = VALUE
    return [replace(sheet, cells=pa.table(sheet.cells.columns, names=[heading])) for sheet in sheets]


def _as_first_spelt(sheets: list[Table], column: str) -> str:
    return next(sheet.find(column) for sheet in sheets if sheet.has(column))


def _column_of_sheets(sheets: list[Table], rows: list[Ints], column: str) -> pa.ChunkedArray:
    """A column's cells in these rows of each sheet. They are empty for a sheet that lacks it."""
    parts = []
    for sheet, its_rows in zip(sheets, rows, strict=True):
        if sheet.has(column):
            parts.append(take(sheet.column(column), its_rows))
        else:
            parts.append(pa.chunked_array([pa.nulls(len(its_rows), pa.string())]))
    return _one_under_another(parts)


def _one_under_another(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    """Several columns as one, which is text unless they all have one type."""
    if len({column.type for column in columns}) > 1:
        columns = [as_text(column) for column in columns]
    return pa.chunked_array([chunk for column in columns for chunk in column.chunks], columns[0].type)


def _check_one_unit(columns: Sequence[tuple[Table, str]], subject: str) -> None:
    units = {unit_key(unit): unit for unit in (unit_in_file(table, column) for table, column in columns) if unit}
    if len(units) > 1:
        raise InputError(f"{subject} have different units: {quoted(units.values())}. Convert them to one.")


def _origins(parts: list[str], numbers: list[Ints]) -> RowOrigins:
    part_of_row = np.repeat(np.arange(len(parts)), [len(its_numbers) for its_numbers in numbers])
    return RowOrigins(np.concatenate(numbers), tuple(parts), part_of_row)


def _with_classes(cells: dict[str, pa.ChunkedArray], origins: RowOrigins) -> pa.Table:
    """These columns, after one that names each row's class."""
    assert origins.part_of_row is not None
    classes = take(pa.chunked_array([text_array(origins.parts)]), origins.part_of_row)
    return pa.table([classes, *cells.values()], names=[unused_name(_CLASS, cells), *cells])
