"""The reader of delimited text, from a file or pasted from a spreadsheet."""

import csv
import logging
import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cutline.files.first_columns import first_text_columns
from cutline.files.units_and_totals import rows_to_set_aside
from cutline.metrics import InputError
from cutline.tables.column_names import name_columns
from cutline.tables.deferred_cells import LARGE_FILE, DeferredCells
from cutline.tables.size_limits import LIMITS, check_shape
from cutline.tables.table import Table, TableLayout
from cutline.words import listed

from .text_blocks import read_blocks
from .text_column_store import TextColumnStore
from .text_file import DelimitedText, TextBlock
from .text_head import TextHead, read_head
from .text_lines import count_lines, read_row_by_row

FEW_COLUMNS = 6  # so few are all read at once, however large the file
_NOT_A_TABLE = (
    "This is not a table. Save it as CSV, Excel, ODS, Parquet, R, SPSS, Stata or SAS, with one case to a row."
)
_DOCUMENT_OPENINGS = ("%pdf-", "<?xml", "<!doc", "<html")
_CONTROL_CHARACTER = re.compile("[\0-\x08\x0e-\x19]")
_HEAD_CHARACTERS = 2_000_000
_MOST_BYTES_IN_A_CHARACTER = 4
_CHARACTERS_TO_TELL_BINARY = 4000
_CHARACTERS_TO_TELL_LINE_ENDS = 10_000
_BYTES_TO_ESTIMATE_ROWS = 50_000

# The decoder warns even of an empty file, and bad input must get one plain message.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def read_delimited(data: bytes, layout: TableLayout, wanted: Sequence[str] = ()) -> Table:
    """The table in a text file of any usual encoding and delimiter. `wanted` are the columns that the user named."""
    data = _to_utf8(data)
    head_text = _first_characters(data)
    _check_could_be_a_table(head_text)
    try:
        head = read_head(head_text, layout.header_row, wanted)
        _check_shape_before_parsing(data, head)
        store = _read_body(data, head, wanted)
    except csv.Error:
        raise InputError(f"A cell is too long, or a quotation mark is never closed. {_NOT_A_TABLE}") from None

    deferred = DeferredCells(store, name_columns(head.names, store.column))
    cells = deferred if len(store.loaded) < store.width else deferred.to_arrow()
    doubts = _doubts(head, store)
    return Table(
        cells,
        first_row=head.header_row + 1,
        set_aside=rows_to_set_aside(cells),
        source="comma" if head.delimiter == "," else "text",
        doubts=doubts,
    )


def _to_utf8(data: bytes) -> bytes:
    if _is_utf8(data):
        return data
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.encode()


def _is_utf8(data: bytes) -> bool:
    """Whether the bytes are UTF-8. Arrow checks them in place: decoded, one emoji makes a file four times its size."""
    offsets = pa.py_buffer(np.array([0, len(data)], np.int64))
    try:
        pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(data)]).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _first_characters(data: bytes) -> str:
    """The start of the file as text, in which the delimiter and the header are looked for."""
    first_bytes = data[: _MOST_BYTES_IN_A_CHARACTER * _HEAD_CHARACTERS]
    return first_bytes.decode("utf-8-sig", "ignore")[:_HEAD_CHARACTERS]


def _check_could_be_a_table(head_text: str) -> None:
    """Refuse a binary file, a document or an empty file."""
    sample = head_text[:_CHARACTERS_TO_TELL_BINARY]
    is_binary = len(_CONTROL_CHARACTER.findall(sample)) > 2 + len(sample) / 100
    opening = head_text.lstrip()[:5].lower()
    if is_binary or opening in _DOCUMENT_OPENINGS:
        raise InputError(_NOT_A_TABLE)
    if not opening:
        raise InputError("The file is empty. Choose one with a header row and one case to a row.")


def _check_shape_before_parsing(data: bytes, head: TextHead) -> None:
    """Refuse a file with too many lines. They are counted only if an estimate comes within half of a limit."""
    sample = data[:_BYTES_TO_ESTIMATE_ROWS]
    estimated_rows = len(data) / len(sample) * count_lines(sample)
    most_rows = min(LIMITS["rows"], LIMITS["cells"] / head.width)
    if estimated_rows > most_rows / 2:
        check_shape(count_lines(data) - head.header_row, head.width)


def _read_body(data: bytes, head: TextHead, wanted: Sequence[str]) -> TextColumnStore:
    """The columns below the header: in blocks if that can be done, and of a large file only the likely ones."""
    newline = b"\n" if b"\n" in data else b"\r"
    text = DelimitedText(data, delimiter=head.delimiter, width=head.width, newline=newline)
    places: Sequence[int] = range(head.width)
    if len(data) > LARGE_FILE and head.width > FEW_COLUMNS:
        places = first_text_columns(head.names, head.rows[head.header_row :], wanted)

    above = head.text_above_body()
    has_body = len(above) < len(head.text)
    has_doubled_line_ends = "\r\r" in head.text[:_CHARACTERS_TO_TELL_LINE_ENDS]
    if has_body and not has_doubled_line_ends:
        blocks = read_blocks(text, above, head.header_row, places)
        if blocks:
            return TextColumnStore(text, blocks)

    cells, short_rows = read_row_by_row(data, head.delimiter, head.header_row, head.width)
    # This block has every column, so it needs no span to parse again.
    whole = TextBlock(slice(0), cells, short_rows=[number - head.header_row for number in short_rows])
    return TextColumnStore(text, [whole])


def _doubts(head: TextHead, store: TextColumnStore) -> tuple[str, ...]:
    """What had to be assumed about the file, for the user to check."""
    doubts = []
    if head.has_r_row_names:
        doubts.append("The rows have one more cell than the header, so the first column was taken as R's row names.")
    short_rows = [head.header_row + number for number in store.short_rows()]
    if short_rows and not _are_all_rows_short(store, len(short_rows)):
        doubts.append(
            f"Some rows have fewer cells than the header ({listed(short_rows)}). Their last cells were taken as empty; "
            "if the gap is really in another column, those rows have been misread."
        )
    return tuple(doubts)


def _are_all_rows_short(store: TextColumnStore, short_rows: int) -> bool:
    """Whether no column has more cells than there are short rows. Such a file just omits its empty last columns."""
    filled_cells = (store.rows - store.column(place).null_count for place in range(store.width))
    return all(filled <= short_rows for filled in filled_cells)
