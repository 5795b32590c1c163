"""Delimited text, from a file or pasted from a spreadsheet."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Literal

import numpy as np
import pyarrow as pa

from cutline.cells.column_guesses import likely_columns
from cutline.files.body_rows import Row, columns_of, rows_to_set_aside
from cutline.files.header_row import HEAD_ROWS, find_header
from cutline.metrics import InputError
from cutline.tables.cell_text import IDENTIFIER, tidy
from cutline.tables.deferred_cells import LARGE, Deferred, TextBody
from cutline.tables.limits import LIMITS, check, check_shape
from cutline.tables.table import Layout, Table, named, own_names
from cutline.words import listed

from .separators import find_delimiter
from .text_blocks import Block, Text, read_blocks
from .text_lines import line_count, lines_of, read_lines, rows_of

NOT_A_TABLE = "This is not a table. Save it as CSV, Excel, ODS, Parquet, R, SPSS, Stata or SAS, with one case to a row."
ROW_NAME = "row name"
NARROW = 6  # so few columns are all read at once, however large the file
_HEAD_CHARACTERS = 2_000_000
# The decoder warns even of an empty file, and bad input must get one plain message.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def read_delimited(data: bytes, layout: Layout, wanted: Sequence[str] = ()) -> Table:
    data = _in_utf8(data)
    start = data[: 4 * _HEAD_CHARACTERS].decode("utf-8-sig", "ignore")[:_HEAD_CHARACTERS]
    binary = len(re.findall("[\0-\x08\x0e-\x19]", start[:4000])) > 2 + len(start[:4000]) / 100
    if binary or start.lstrip()[:5].lower() in ("%pdf-", "<?xml", "<!doc", "<html"):
        raise InputError(NOT_A_TABLE)
    if not start.strip():
        raise InputError("The file is empty. Choose one with a header row and one case to a row.")
    try:
        delimiter = find_delimiter(start, wanted)
        head = list(islice(rows_of(start, delimiter), HEAD_ROWS))
        check(max(map(len, head)), "columns")
        header_row = find_header(head, layout.header_row, wanted)
        header = _header(head, header_row, delimiter, start)
        about_rows = len(data) / len(data[:50_000]) * line_count(data[:50_000])
        if 2 * about_rows > min(LIMITS["rows"], LIMITS["cells"] / len(header)):  # near a limit: count before parsing
            check_shape(line_count(data) - header_row, len(header))
        is_large = len(data) > LARGE and len(header) > NARROW
        places = _needed(header, head[header_row:], wanted) if is_large else range(len(header))
        text = Text(data, delimiter, len(header), b"\n" if b"\n" in data else b"\r")
        body, short = _body(text, start, header_row, places)
    except csv.Error:
        raise InputError(f"A cell is too long, or a quotation mark is never closed. {NOT_A_TABLE}") from None
    deferred, doubts = Deferred(body, own_names(header, body.column)), []
    cells = deferred if len(body.at_hand) < len(header) else deferred.whole()
    if header_row and len(header) > len(head[header_row - 1]) and header[0] == ROW_NAME:
        doubts.append(
            "The header has one name fewer than the rows have cells, so the first column was taken as R's row names."
        )
    if short and any(len(short) < body.rows - body.column(place).null_count for place in range(len(header))):
        doubts.append(
            f"Some rows have fewer cells than the header ({listed(short)}). Their last cells were taken as empty; "
            "if another is the one that is missing, they are misread."
        )
    source: Literal["comma", "text"] = "comma" if delimiter == "," else "text"
    return Table(cells, header_row + 1, rows_to_set_aside(cells), source=source, doubts=tuple(doubts))


def _in_utf8(data: bytes) -> bytes:
    """Most files are already, and as Python's text one emoji would make a file four times its size."""
    try:
        whole = [None, pa.py_buffer(np.array([0, len(data)], np.int64)), pa.py_buffer(data)]
        pa.Array.from_buffers(pa.large_string(), 1, whole).validate(full=True)
    except pa.ArrowInvalid:
        from bs4.dammit import UnicodeDammit

        return (UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "").encode()
    return data


def _header(head: Sequence[Row], header_row: int, delimiter: str, text: str) -> Row:
    body = [row for row in head[header_row:] if any(row)]
    if not header_row:
        return [""] * max(map(len, body), default=1)
    header = list(head[header_row - 1])
    if not body or any(len(row) != len(header) + 1 for row in body):
        return header or [""]
    if not any(row[-1] for row in body):
        return [*header, ""]
    # R leaves its row names out of the header. So would a name that is missing, or an unquoted decimal comma.
    unique = len({row[0] for row in body}) == len(body) and not IDENTIFIER.search(header[0].casefold())
    like_r = delimiter in " \t" or f'"{body[0][0]}"{delimiter}' in text
    return [ROW_NAME, *header] if unique and like_r else header


def _body(text: Text, start: str, header_row: int, places: Sequence[int]) -> tuple[TextBody, list[int]]:
    """The cells, with those at these places at hand, and the numbers of the rows that have too few."""
    above = _above(start, text.delimiter, header_row)
    is_usual = len(above) < len(start) and text.delimiter != " " and "\r\r" not in start[:10_000]
    if is_usual and (blocks := read_blocks(text, above, header_row, places)):
        body = TextBody(text, blocks)
        starts = zip(body.starts, blocks, strict=True)
        return body, [header_row + first + row for first, block in starts for row in block.short]
    cells, short = read_lines(text.data, text.delimiter, header_row, text.width)
    return TextBody(text, [Block(slice(0), cells)]), short


def _above(start: str, delimiter: str, header_row: int) -> str:
    """The text of the header and of the rows above it."""
    rows = rows_of(start, delimiter)
    list(islice(rows, header_row))
    return "".join(islice(lines_of(start, delimiter), rows.line_num))


def _needed(header: Row, rows: Sequence[Row], wanted: Sequence[str]) -> list[int]:
    """The places of the columns that a job is likely to ask for, judging by the top rows."""
    columns = columns_of((row[: len(header)] for row in rows), len(header))
    places = own_names(header, columns.__getitem__)
    top = Table(named(header, columns))
    likely = {places[name] for name in likely_columns(top, wanted)} if top.rows and places else set()
    uses = Counter(names := list(map(tidy, header)))  # a column with no name of its own is kept or not by its cells
    return [at for at, name in enumerate(names) if not at or at in likely or not name or uses[name] > 1]
