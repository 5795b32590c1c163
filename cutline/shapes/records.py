"""REDCap's export, in which each repeating form or event of a record has a row of its own, as one row a record."""

import numpy as np
import pyarrow as pa

from cutline.cases.signs.stacked_rows import REDCAP_HEADING
from cutline.metrics import in_steps
from cutline.tables.arrow_arrays import take_or_null
from cutline.tables.reshaping import NO_ROW, OwnRows, Reshaping, RowOrigins
from cutline.tables.shape import Shape
from cutline.tables.table import Table

from .patient_rows import NO_VALUE, PatientRows, value_codes, which_result_question
from .result_order import UnrankedError, choice_in_words
from .source_rows import data_rows, described_like, file_rows, made_of, rows_read, rows_without_data

_FORM_STATUS = "_complete"  # ends the name of the column that says whether a form was filled in


def row_for_each_record(table: Table, shape: Shape) -> Table:
    """A row for each record, with its value of each column. Where it has several, the shape says which."""
    assert shape.records_in
    records = PatientRows.of(table, shape.records_in)
    columns = [name for name in table.columns if name != records.column and not REDCAP_HEADING.search(name.casefold())]

    filled = {}
    in_dispute = {}
    for column in in_steps(columns, "Joining each record's rows"):
        filled[column] = np.flatnonzero((value_codes(table.column(column)) != NO_VALUE) & (records.of_row != NO_ROW))
        in_dispute[column] = records.in_dispute(column, filled[column])
    disputed = {name: rows for name, rows in in_dispute.items() if len(rows) and not name.endswith(_FORM_STATUS)}
    if disputed and not shape.which_result:
        raise which_result_question(records, disputed, shape)

    sources = {records.column: records.first_rows}
    absent = {}
    for column in columns:
        try:
            taken = records.one_each(column, filled[column], in_dispute[column], shape)
        except UnrankedError as error:
            absent[column] = f"“{column}” is not used, because {error.message}."
            continue
        sources[column] = np.full(records.size, NO_ROW)
        sources[column][records.of_row[taken]] = taken

    def cell_origins(column: str) -> RowOrigins | None:
        rows = sources.get(column, records.first_rows)
        return RowOrigins(table.row_numbers(np.where(rows == NO_ROW, records.first_rows, rows)))

    without_record = np.flatnonzero(data_rows(table) & (records.of_row == NO_ROW))
    reshaping = Reshaping(
        shape=shape,
        as_read=table,
        origins=RowOrigins(table.row_numbers(records.first_rows)),
        read=rows_read(table),
        unused=rows_without_data(table) + file_rows(table, f"“{records.column}” is missing", without_record),
        steps=(
            f"The rows of each record were joined on “{records.column}”.",
            *choice_in_words(table, shape, list(disputed)),
        ),
        origins_of=cell_origins,
        own_rows=OwnRows(table, {"": records.of_row}),
        absent=absent,
        picked=tuple(column for column in disputed if column in sources),
    )
    cells = pa.table([take_or_null(table.column(name), rows) for name, rows in sources.items()], names=list(sources))
    result = described_like(made_of(table, cells, reshaping), table, {column: column for column in sources})
    return records.as_rows_of(result)
