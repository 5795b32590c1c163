"""Delimited text, from a file or pasted from a spreadsheet."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

import pyarrow as pa
import pyarrow.csv
from bs4.dammit import UnicodeDammit

from cutline.metrics import InputError, report_progress
from cutline.words import listed

from .cells import IDENTIFIER, looks_numeric
from .layout import HEAD_ROWS, Row, columns_of, find_header, rows_to_set_aside
from .limits import LIMITS, check, check_shape
from .table import Layout, Table, named
from .typed import arrow_copy

DELIMITERS = "\t;|, "
NOT_A_TABLE = "This is not a table. Save it as CSV, Excel, ODS, Parquet, R, SPSS, Stata or SAS, with one case to a row."
_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")
_SPACED = re.compile(r'"[^"]*" +[^\s,;|]')  # only a space can follow a closed quotation with more text
ROW_NAME = "row name"
_HEAD_CHARACTERS = 2_000_000
# The decoder warns even of an empty file, and bad input must get one plain message.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def read_delimited(data: bytes, layout: Layout) -> Table:
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    start = text[:_HEAD_CHARACTERS]
    binary = len(re.findall("[\0-\x08\x0e-\x19]", start[:4000])) > 2 + len(start[:4000]) / 100
    if binary or start.lstrip()[:5].lower() in ("%pdf-", "<?xml", "<!doc", "<html"):
        raise InputError(NOT_A_TABLE)
    if not start.strip():
        raise InputError("The file is empty. Choose one with a header row and one case to a row.")
    try:
        delimiter = max(DELIMITERS, key=lambda candidate: _fit(start, candidate))
        head = list(islice(_rows(start, delimiter), HEAD_ROWS))
        check(max(map(len, head)), "columns")
        header_row = find_header(head, layout.header_row)
        header, short = _header(head, header_row, delimiter, start), list[int]()
        about_rows = len(text) / len(start[:50_000]) * _line_count(start[:50_000])
        if 2 * about_rows > min(LIMITS["rows"], LIMITS["cells"] / len(header)):  # near a limit: count before parsing
            check_shape(_line_count(text) - header_row, len(header))
        columns = _read_even(data, decoded.original_encoding, text, delimiter, header_row, len(header))
        columns = columns or columns_of(_body(text, delimiter, header_row, len(header), short), len(header))
    except csv.Error:
        raise InputError(f"A cell is too long, or a quotation mark is never closed. {NOT_A_TABLE}") from None
    cells, doubts = named(header, columns), []
    if header_row and len(header) > len(head[header_row - 1]) and header[0] == ROW_NAME:
        doubts.append(
            "The header has one name fewer than the rows have cells, so the first column was taken as R's row names."
        )
    if short and len(short) < cells.num_rows - min(column.null_count for column in columns):
        doubts.append(
            f"Some rows have fewer cells than the header ({listed(short)}). Their last cells were taken as empty; "
            "if another is the one that is missing, they are misread."
        )
    source: Literal["comma", "text"] = "comma" if delimiter == "," else "text"
    return Table(cells, header_row + 1, rows_to_set_aside(cells), source=source, doubts=tuple(doubts))


def _lines(text: str, delimiter: str) -> Iterator[str]:
    for line in _LINE.finditer(text):
        yield line[0].strip() + "\n" if delimiter == " " else line[0]


def _rows(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(_lines(text, delimiter), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _line_count(text: str) -> int:
    return (text.count("\n") or text.count("\r")) + (not text.endswith(("\n", "\r")))


def _fit(text: str, delimiter: str) -> float:
    """How well a delimiter splits the first rows: into equally many cells, with no other delimiter left in them."""
    lines = [line[0] for line in islice(_LINE.finditer(text), 60) if delimiter == " " or not _SPACED.match(line[0])]
    rows = [row for line in lines for row in _rows(line, delimiter) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    fit = 0.0
    for row in rows:
        if len(row) > 1:
            clean = sum(looks_numeric(cell) or not re.search("[\t;|,]", cell) for cell in row) / len(row)
            fit += (clean // 1 * 0.9 if delimiter == " " else clean) * (1 + widths[len(row)] / widths.total())
    return fit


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


def _read_even(
    data: bytes, encoding: str | None, text: str, delimiter: str, header_row: int, width: int
) -> list[pa.ChunkedArray] | None:
    """The fast way, for a file with one row to a line and equally many cells in each; None for any other."""
    if delimiter == " " or "\r\r" in text[:10_000]:
        return None
    report_progress(0.1, "Reading the file")
    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            arrow_copy(data if encoding == "utf-8" else text.encode()),
            pyarrow.csv.ReadOptions(skip_rows=header_row, column_names=names),
            pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    above = "".join(islice(_lines(text, delimiter), header_row))
    if above.count('"') % 2 or len(list(_rows(above, delimiter))) != header_row:
        return None
    if text.find('"', len(above)) >= 0 and table.num_rows != _line_count(text) - header_row:
        return None
    check_shape(table.num_rows, width)
    return list(table.columns)


def _body(text: str, delimiter: str, header_row: int, width: int, short: list[int]) -> Iterator[Row]:
    """The numbers of rows with too few cells are added to `short`."""
    lines, quotes_checked = _line_count(text), False
    for number, row in enumerate(islice(_rows(text, delimiter), header_row, None), header_row + 1):
        if number % 50_000 == 0:
            report_progress(number / lines, "Reading the file")
        if re.search("[\r\n]", "".join(row)):
            inner = (line.split(delimiter) for cell in row for line in cell.splitlines()[1:])
            if any(len(cells) >= width and any(map(looks_numeric, cells)) for cells in inner):
                raise InputError(
                    f"A quotation mark in row {number:,} swallows the rows after it. Remove it or close it."
                )
            if not quotes_checked:
                _check_quotes(text, delimiter)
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


def _check_quotes(text: str, delimiter: str) -> None:
    """A cell may run over several lines, but a stray quotation mark must not swallow the rows after it."""
    done = 0
    try:
        for _ in _rows(text, delimiter, strict=True):
            done += 1
    except csv.Error:
        raise InputError(f"A quotation mark in row {done + 1:,} is never closed. Remove it or close it.") from None
