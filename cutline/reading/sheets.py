"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Sequence

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from cutline.metrics import InputError, report_progress
from cutline.words import quoted

from .cells import key, looks_numeric
from .layout import HEAD_ROWS, Row, columns_of, find_header, rows_to_set_aside
from .limits import MB, check
from .table import Layout, Table, named

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def read_workbook(data: bytes, layout: Layout) -> Table:
    """The chosen sheet, or else the first visible one that has rows of numbers."""
    if data.startswith(b"PK"):
        _check_size(data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    every = tuple(book.sheet_names)
    if layout.sheet is None:
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [name for name in every if key(name) == key(layout.sheet)]
        if not names:
            raise InputError(f"The workbook has no sheet “{layout.sheet}”. Its sheets are {quoted(every, 20)}.")
    for tried, name in enumerate([*names, *names[:1]], 1):  # with no such sheet, the first is read after all
        report_progress(0.2, "Reading the sheet")
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        last_row, last_column = sheet.end or (0, 0)
        check(sheet.width, "columns")
        check((last_row + 1) * (last_column + 1), "cells in a sheet")
        rows = sheet.to_python(skip_empty_area=False)
        head = [_texts(row) for row in rows[:HEAD_ROWS]]
        if len(names) == 1 or tried > len(names) or sum(map(_has_numbers, head)) > 3:
            header_row = find_header(head, layout.header_row)
            header = head[header_row - 1] if header_row else [""] * (last_column + 1)
            report_progress(0.7, "Reading the sheet")
            cells = named(header, columns_of(map(_texts, rows[header_row:]), len(header)))
            return Table(cells, header_row + 1, rows_to_set_aside(cells), source="text", sheets=every, sheet=name)
    raise InputError("The workbook has no visible sheet.")


def _has_numbers(row: Row) -> bool:
    return sum(map(bool, row)) > 1 and any(map(looks_numeric, row))


def _texts(row: Sequence[object]) -> Row:
    """A number's text gives back the very same number, and is never one that could be read as thousands."""
    texts = [repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
    return [
        text + "0" if isinstance(cell, float) and text[-4:-3] == "." and "e" not in text and abs(cell) >= 1 else text
        for cell, text in zip(row, texts, strict=True)
    ]


def _check_size(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away can ask for more memory than there is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check(sum(member.file_size for member in archive.infolist()) / MB, "MB of unpacked sheets")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                rows = columns = 0
                with archive.open(name) as sheet:
                    while piece := sheet.read(8 * MB):
                        for letters, row in dict(_FILLED_CELL.findall(piece)).items():
                            column = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
                            rows, columns = max(rows, int(row)), max(columns, column)
                check(rows * columns, "cells in a sheet")
