"""Excel and OpenDocument workbooks."""

import io
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import time, timedelta
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from cutline.files.body_rows import Row, columns_of, rows_to_set_aside
from cutline.files.durations import ISO_DURATION, SECONDS_IN_A_DAY, clock_text, in_days, iso_days
from cutline.files.header_row import HEAD_ROWS, find_header
from cutline.files.pick_sheet import choose
from cutline.metrics import InputError, report_progress
from cutline.tables.arrow_arrays import text_array
from cutline.tables.cell_text import looks_numeric
from cutline.tables.limits import Unpacked, check
from cutline.tables.table import Layout, Table, own_names
from cutline.words import quoted

from .workbook_metadata import UNPACKED_SHEETS, Cell, Outline, outlines


def read_workbook(data: bytes, layout: Layout, wanted: Sequence[str]) -> Table:
    found = outlines(data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    visible = [
        sheet.name
        for sheet in book.sheets_metadata
        if (sheet.visible, sheet.typ) == (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet)
    ]
    if not visible and layout.sheet is None:
        raise InputError("The workbook has no visible sheet.")
    by_name = dict(zip(book.sheet_names, found, strict=True))
    is_ods = data.startswith(b"PK") and b"content.xml" in data[-200_000:]
    read = partial(_read_sheet, book, by_name, is_ods, layout.header_row, wanted)
    return choose(book.sheet_names, visible, read, layout.sheet, wanted)


def _read_sheet(
    book: CalamineWorkbook,
    outlined: dict[str, Outline],
    is_ods: bool,
    header_row: int | None,
    wanted: Sequence[str],
    name: str,
) -> Table:
    report_progress(0.2, "Reading the sheet")
    sheet, outline = book.get_sheet_by_name(name, load_merged_cells=not is_ods), outlined[name]
    outline.reach(*(sheet.end or (0, 0)))
    check(sheet.width, "columns")
    check(outline.rows * outline.columns, "cells in a sheet")
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (row, column), text in outline.failed.items():
        rows += [[] for _ in range(row + 1 - len(rows))]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = text
    width = max(map(len, rows), default=1)
    for cells in rows:
        cells += [""] * (width - len(cells))
    header_row = find_header([_texts(row) for row in rows[:HEAD_ROWS]], header_row, wanted)
    counted_once = _spread(rows, outline.merged if is_ods else sheet.merged_cell_ranges, header_row)
    header = _texts(rows[header_row - 1]) if header_row else [""] * width
    shown = columns_of(rows[header_row:], width, _column)
    places = own_names(header, shown.__getitem__)
    days = _durations(rows[header_row:], places, shown)
    table = pa.table([days.get(name, shown[place]) for name, place in places.items()], names=list(places))
    originals = {name: shown[places[name]] for name in days}
    hidden = [
        row - header_row
        for run in outline.hidden
        for row in range(max(run.start, header_row), min(run.stop, len(rows)))
        if any(cell != "" for cell in rows[row])
    ]
    merged = quoted([header[column] or f"Column {column + 1}" for column in counted_once]) if counted_once else ""
    doubts = (f"A merged cell in {merged} counts for its first row only. To use it in each row, unmerge and fill it.",)
    return Table(
        table,
        header_row + 1,
        rows_to_set_aside(table),
        source="text",
        doubts=doubts if merged else (),
        hidden=hidden,
        units=in_days(days),
        originals=originals.copy,
    )


def _durations(
    rows: Sequence[Sequence[Any]], places: Mapping[str, int], shown: Sequence[pa.ChunkedArray]
) -> dict[str, pa.ChunkedArray]:
    """The columns that hold durations, in days. A plain number among them is days already, as in the spreadsheet."""
    columns = {}
    for name, place in places.items():
        has_clocks = pc.any(pc.match_substring_regex(shown[place], r"^-?\d+:\d\d:\d\d")).as_py()
        has_iso_durations = pc.any(pc.match_substring_regex(shown[place], f"^{ISO_DURATION}$")).as_py()
        if has_iso_durations or (has_clocks and any(isinstance(row[place], timedelta) for row in rows)):
            columns[name] = pa.chunked_array([_column([_as_days(row[place]) for row in rows])])
    return columns


def _as_days(cell: object) -> object:
    """ODS gives a duration of under a day as a time, and a longer one as text."""
    if isinstance(cell, str):
        days = iso_days(cell)
        return cell if days is None else days
    if isinstance(cell, time):
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second, microseconds=cell.microsecond)
    return cell.total_seconds() / SECONDS_IN_A_DAY if isinstance(cell, timedelta) else cell


def _spread(rows: list[list[Any]], merged: Sequence[tuple[Cell, Cell]], header_row: int) -> list[int]:
    """Copy each merged label down its rows, and return the columns whose merged cells were not taken for labels.

    A measurement is not a label, nor are the cells of one case that is written over several rows. Numbers are labels
    where they are whole, all head a block, and no other column has the same blocks.
    """
    spans, by_column = Counter[tuple[int, int]](), defaultdict[int, list[tuple[int, int]]](list)
    for (top, column), (bottom, _) in merged:
        if top < min(bottom, len(rows)) and column < len(rows[top]) and rows[top][column] != "":
            if top >= header_row:
                spans[top, bottom] += 1
                by_column[column].append((top, bottom))
            elif bottom >= header_row - 1:  # a name that is as tall as a header of two rows
                rows[header_row - 1][column] = rows[top][column]
    own = [sum(cell != "" for cell in row) for row in rows] if spans else []
    counted_once = set()
    copied = Unpacked(UNPACKED_SHEETS)
    for column, blocks in by_column.items():
        values = _texts([row[column] for row in rows[header_row:] if row[column] != ""])
        codes = len(values) == len(blocks) and all(map(str.isdecimal, values)) and all(spans[b] == 1 for b in blocks)
        labels = codes or 2 * sum(map(looks_numeric, values)) < len(values)
        for top, bottom in blocks:
            if labels:
                copied.add(len(str(rows[top][column])) * (min(bottom, len(rows)) - top))
            for row in range(top + 1, min(bottom + 1, len(rows))):
                if labels and own[row] >= spans[top, bottom]:
                    rows[row][column] = rows[top][column]
                elif own[row]:
                    counted_once.add(column)
    return sorted(counted_once)


def _column(cells: Sequence[Any]) -> pa.Array:
    """Each distinct number is put into words once. True and 1 would count as one."""
    kinds = set(map(type, cells))
    if kinds == {str}:
        return text_array(cells)
    if not kinds <= {str, float}:
        return text_array(_texts(cells))
    distinct = list(set(cells))
    return text_array(list(map(dict(zip(distinct, _texts(distinct), strict=True)).__getitem__, cells)))


def _texts(row: Sequence[object]) -> Row:
    return [cell if isinstance(cell, str) else _text(cell) for cell in row]


def _text(cell: object) -> str:
    """A number has the 15 digits that a spreadsheet shows and compares, and never looks like grouped thousands."""
    if isinstance(cell, float):
        if cell.is_integer():
            return repr(cell + 0.0).removesuffix(".0")
        text = f"{cell:.15g}"
        return text + "0" if text[-4:-3] == "." and "e" not in text and abs(cell) >= 1 else text
    if isinstance(cell, timedelta):
        return clock_text(cell.total_seconds())
    return cell.value if isinstance(cell, CellError) else str(cell)
