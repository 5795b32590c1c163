"""The reader of Excel and OpenDocument workbooks."""

import io
from collections.abc import Sequence

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from cutline.files.body_rows import Row, rows_to_columns
from cutline.files.durations import units_of_days
from cutline.files.header_row import HEAD_ROWS, find_header
from cutline.files.pick_sheet import pick_sheet
from cutline.files.units_and_totals import rows_to_set_aside
from cutline.metrics import InputError, report_progress
from cutline.tables.column_names import name_columns, stand_in_name
from cutline.tables.size_limits import SHEET_CELLS, check_limit
from cutline.tables.table import Table, TableLayout
from cutline.words import quoted

from .merged_cells import fill_merged_cells
from .sheet_cells import Grid, cell_texts, cells_to_text_array, column_in_days, holds_durations
from .sheet_metadata import SheetMetadata
from .workbook_metadata import scan_workbook

_ZIP_DIRECTORY_BYTES = 200_000  # an archive's last bytes, which list its members


def read_workbook(data: bytes, layout: TableLayout, wanted: Sequence[str]) -> Table:
    """The table on the sheet that the layout names, or else on the one that best has the `wanted` columns."""
    scanned = scan_workbook(data)  # first, since it refuses a workbook that is too large to open
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    visible = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    if not visible and layout.sheet is None:
        raise InputError("The workbook has no visible sheet.")
    metadata_by_name = dict(zip(book.sheet_names, scanned, strict=True))
    is_ods = data.startswith(b"PK") and b"content.xml" in data[-_ZIP_DIRECTORY_BYTES:]

    def read_sheet(name: str) -> Table:
        report_progress(0.2, "Reading the sheet")
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        metadata = metadata_by_name[name]
        if not is_ods:
            metadata.merged_ranges = sheet.merged_cell_ranges
        # The workbook and the sheet can each hold a copy of every cell, so each goes as soon as it can.
        if layout.sheet is not None or name == visible[-1]:
            book.close()
        grid = _load_grid(sheet, metadata)
        del sheet
        return _grid_to_table(grid, metadata, layout.header_row, wanted)

    return pick_sheet(read_sheet, sheets=book.sheet_names, visible=visible, named=layout.sheet, wanted=wanted)


def _load_grid(sheet: CalamineSheet, metadata: SheetMetadata) -> Grid:
    """A sheet's cells from A1 on, with an error's text in each formula that has no result."""
    last_row, last_column = sheet.end or (0, 0)
    metadata.extend_to(last_row, last_column)
    check_limit(sheet.width, "columns")
    check_limit(metadata.cells, SHEET_CELLS)
    rows: Grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # To the library such a formula is an empty cell, so it may lie beyond the rows and columns that it gave.
    for (row, column), text in metadata.failed_formulas.items():
        while len(rows) <= row:
            rows.append([])
        _pad(rows[row], column + 1)
        rows[row][column] = text
    width = max(map(len, rows), default=1)
    for cells in rows:
        _pad(cells, width)
    return rows


def _pad(cells: list[object], width: int) -> None:
    cells += [""] * (width - len(cells))


def _grid_to_table(rows: Grid, metadata: SheetMetadata, header_row: int | None, wanted: Sequence[str]) -> Table:
    """The table below the grid's header, which is found unless the user gave its row."""
    width = len(rows[0]) if rows else 1
    header_row = find_header([cell_texts(row) for row in rows[:HEAD_ROWS]], header_row, wanted)
    counted_once = fill_merged_cells(rows, metadata.merged_ranges, header_row)
    header = cell_texts(rows[header_row - 1]) if header_row else [""] * width
    body = rows[header_row:]
    texts = rows_to_columns(body, width, cells_to_text_array)

    columns = {}
    durations_as_shown = {}
    for name, place in name_columns(header, texts.__getitem__).items():
        if holds_durations(body, place, texts[place]):
            columns[name] = column_in_days(body, place)
            durations_as_shown[name] = texts[place]
        else:
            columns[name] = texts[place]
    cells = pa.table(list(columns.values()), names=list(columns))
    return Table(
        cells,
        first_row=header_row + 1,
        set_aside=rows_to_set_aside(cells),
        source="text",
        doubts=_merged_cell_doubts(header, counted_once),
        hidden=_filled_hidden_rows(rows, metadata.hidden_rows, header_row),
        units=units_of_days(durations_as_shown),
        originals=durations_as_shown.copy,
    )


def _filled_hidden_rows(rows: Grid, hidden_runs: Sequence[range], header_row: int) -> list[int]:
    """The places, below the header, of the hidden rows that hold anything."""
    places = []
    for run in hidden_runs:
        for row in range(max(run.start, header_row), min(run.stop, len(rows))):
            if any(cell != "" for cell in rows[row]):
                places.append(row - header_row)
    return places


def _merged_cell_doubts(header: Row, counted_once: Sequence[int]) -> tuple[str, ...]:
    """The warning for the columns at these places, whose merged cells were not copied down; or none."""
    if not counted_once:
        return ()
    names = quoted([header[place] or stand_in_name(place) for place in counted_once])
    return (f"A merged cell in {names} counts for its first row only. To use it in each row, unmerge and fill it.",)
