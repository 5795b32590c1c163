"""Delimited text a row at a time. This slow way defines how a file is read, and finds what is wrong with one."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import pyarrow as pa

from cutline.files.body_rows import READING_THE_FILE, Row, rows_to_columns
from cutline.metrics import InputError, report_progress
from cutline.tables.cell_text import looks_numeric

if TYPE_CHECKING:
    from _csv import Reader

LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")  # with its end, of any system's kind
_LINE_BREAK = re.compile("[\r\n]")
_ROWS_BETWEEN_REPORTS = 50_000


def split_lines(text: str, delimiter: str) -> Iterator[str]:
    """The text's lines, with their ends. Where spaces separate the cells, those around a line are dropped."""
    for line in LINE.finditer(text):
        yield line[0].strip() + "\n" if delimiter == " " else line[0]


def split_rows(text: str, delimiter: str, strict: bool = False) -> "Reader":
    """A CSV reader of the text's rows. If `strict`, a misplaced quotation mark is a csv.Error."""
    return csv.reader(split_lines(text, delimiter), delimiter=delimiter, skipinitialspace=True, strict=strict)


def count_lines(data: bytes) -> int:
    """The number of lines, of which the last need not be ended."""
    line_ends = data.count(b"\n") or data.count(b"\r")
    return line_ends if data.endswith((b"\n", b"\r")) else line_ends + 1


def first_misquoted_row(text: str, delimiter: str) -> int | None:
    """The number of the first row in which a quotation does not end with its cell, or None if there is none."""
    sound_rows = 0
    try:
        for _ in split_rows(text, delimiter, strict=True):
            sound_rows += 1
    except csv.Error:
        return sound_rows + 1
    return None


def read_row_by_row(data: bytes, delimiter: str, header_row: int, width: int) -> tuple[pa.Table, list[int]]:
    """The cells below the header, in columns named by their places, and the numbers of the rows that have too few."""
    short_rows: list[int] = []

    def checked_rows() -> Iterator[Row]:
        for number, row in _well_quoted_rows(data, delimiter, header_row, width):
            if len(row) != width:
                _check_lines_up(row, number, delimiter, width)
                if _is_short(row, width) and any(row):
                    short_rows.append(number)
            yield row[:width]

    columns = rows_to_columns(checked_rows(), width)
    return pa.table(columns, names=[str(place) for place in range(width)]), short_rows


def _well_quoted_rows(data: bytes, delimiter: str, header_row: int, width: int) -> Iterator[tuple[int, Row]]:
    """Each row below the header, after its number.

    A cell may run over several lines, but a stray quotation mark must not swallow the rows after it.
    """
    text = data.decode("utf-8-sig")
    lines = count_lines(data)
    are_quotations_checked = False
    rows = islice(split_rows(text, delimiter), header_row, None)
    for number, row in enumerate(rows, header_row + 1):
        if number % _ROWS_BETWEEN_REPORTS == 0:
            report_progress(number / lines, READING_THE_FILE)
        if _LINE_BREAK.search("".join(row)):
            _check_swallows_no_row(row, number, delimiter, width)
            if not are_quotations_checked:
                _check_quotations_close(text, delimiter)
                are_quotations_checked = True
        yield number, row


def _check_swallows_no_row(row: Row, number: int, delimiter: str, width: int) -> None:
    """Refuse a row in which a cell's later line looks like a case: as wide as the header, and with a number."""
    for cell in row:
        for line in cell.splitlines()[1:]:
            parts = line.split(delimiter)
            if len(parts) >= width and any(map(looks_numeric, parts)):
                raise InputError(
                    f"A quotation mark in row {number:,} swallows the rows after it. Remove it or close it."
                )


def _check_quotations_close(text: str, delimiter: str) -> None:
    number = first_misquoted_row(text, delimiter)
    if number:
        raise InputError(f"A quotation mark in row {number:,} is never closed. Remove it or close it.")


def _is_short(row: Row, width: int) -> bool:
    """Whether a row lacks cells. A row of one cell does not: it is a note."""
    return 1 < len(row) < width


def _check_lines_up(row: Row, number: int, delimiter: str, width: int) -> None:
    """Refuse a row whose cells cannot be matched to the header's."""
    has_extra_cells = any(cell.strip() for cell in row[width:])
    # Between spaces an empty cell leaves no trace, so a short row cannot be lined up.
    if has_extra_cells or (delimiter == " " and _is_short(row, width)):
        raise InputError(
            f"Row {number:,} has {len(row)} cells, but the header has {width}. A cell may contain the separator, "
            "such as a decimal comma in a comma-separated file, or be empty in a file that is separated by spaces. "
            "Correct that row, or save the file as Excel or with semicolons."
        )
