"""Delimited text a row at a time. This slow way defines how a file is read, and finds what is wrong with one."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import pyarrow as pa

from cutline.files.body_rows import Row, columns_of
from cutline.metrics import InputError, report_progress
from cutline.tables.cell_text import looks_numeric

if TYPE_CHECKING:
    from _csv import Reader

LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")


def lines_of(text: str, delimiter: str) -> Iterator[str]:
    for line in LINE.finditer(text):
        yield line[0].strip() + "\n" if delimiter == " " else line[0]


def rows_of(text: str, delimiter: str, strict: bool = False) -> "Reader":
    return csv.reader(lines_of(text, delimiter), delimiter=delimiter, skipinitialspace=True, strict=strict)


def line_count(data: bytes) -> int:
    return (data.count(b"\n") or data.count(b"\r")) + (not data.endswith((b"\n", b"\r")))


def read_lines(data: bytes, delimiter: str, header_row: int, width: int) -> tuple[pa.Table, list[int]]:
    """The cells below the header, and the numbers of the rows that have too few."""
    short: list[int] = []
    columns = columns_of(_body(data, delimiter, header_row, width, short), width)
    return pa.table(columns, names=list(map(str, range(width)))), short


def _body(data: bytes, delimiter: str, header_row: int, width: int, short: list[int]) -> Iterator[Row]:
    text, lines, quotes_checked = data.decode("utf-8-sig"), line_count(data), False
    for number, row in enumerate(islice(rows_of(text, delimiter), header_row, None), header_row + 1):
        if number % 50_000 == 0:
            report_progress(number / lines, "Reading the file")
        if re.search("[\r\n]", "".join(row)):
            inner = (line.split(delimiter) for cell in row for line in cell.splitlines()[1:])
            if any(len(cells) >= width and any(map(looks_numeric, cells)) for cells in inner):
                raise InputError(
                    f"A quotation mark in row {number:,} swallows the rows after it. Remove it or close it."
                )
            # A cell may run over several lines, but a stray quotation mark must not swallow the rows after it.
            if not quotes_checked and (stray := misquoted(text, delimiter)):
                raise InputError(f"A quotation mark in row {stray:,} is never closed. Remove it or close it.")
            quotes_checked = True
        if 1 < len(row) < width and any(row):
            short.append(number)
        # Between spaces an empty cell leaves no trace, so a short row cannot be lined up.
        if len(row) != width and (any(map(str.strip, row[width:])) or (delimiter == " " and 1 < len(row) < width)):
            raise InputError(
                f"Row {number:,} has {len(row)} cells, but the header has {width}. A cell may hold the separator, as "
                "a decimal comma does between commas, or be empty between spaces. Mend that row, or save the file "
                "as Excel or with semicolons."
            )
        yield row[:width]


def misquoted(text: str, delimiter: str) -> int | None:
    """The number of the first row in which a quotation does not end with its cell."""
    done = 0
    try:
        for _ in rows_of(text, delimiter, strict=True):
            done += 1
    except csv.Error:
        return done + 1
    return None
