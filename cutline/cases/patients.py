"""Which rows are one patient's."""

import re
from collections.abc import Mapping
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Flags, Floats, Ints
from cutline.tables.arrow_arrays import null_where_among
from cutline.tables.cell_text import MISSING, PADDING, as_text
from cutline.tables.table import Table

PerPatient = Literal["first", "last", "highest"]
KEPT_ROW = {"first": "first row", "last": "last row", "highest": "row most like the event"}
IdPart = Literal["stem", "whole"]

_COUNTED = re.compile(r"\D*(\d{1,9})")
_MOST_NUMBERS_READ = 5000
_MOST_NUMBERS_REMOVED = 3
_STEM_BEFORE_SEPARATOR = r"(.*\d(?:.*[\pL\d])?)[-_./ ]+[\pL\d]+"  # as in 309_1 or 309-v2
_STEM_BEFORE_LETTERS = r"(.*\d)\pL{1,2}"  # as in 309b
STEM = f"^(?:{_STEM_BEFORE_SEPARATOR}|{_STEM_BEFORE_LETTERS})$"


def identifiers(table: Table, column: str, part: IdPart | None = None) -> pa.ChunkedArray:
    """Each row's identifier, or null where it has none. Letter case and padding do not count."""
    cells = as_identifiers(table.column(column))
    return stems(cells) if part == "stem" else cells


def as_identifiers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Cells as text with no letter case or padding, and null for a missing value. Leading zeros stay."""
    folded = pc.utf8_lower(pc.utf8_trim(as_text(cells), PADDING))
    return null_where_among(folded, folded, MISSING)


def stems(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Identifiers without the ending that tells a patient's samples apart: 309 for 309_1, 309-v2 or 309b.

    A stem has a digit, so P-309 stays whole.
    """
    return pc.replace_substring_regex(cells, STEM, r"\1\2")


def numbers_from_one(cells: pa.ChunkedArray) -> bool:
    """Whether identifiers only count the patients, as 1, 2, 3 or P001, P002 do. A few may have been removed."""
    named = as_identifiers(cells).drop_null().unique()
    parts = [_COUNTED.fullmatch(name) for name in named[:_MOST_NUMBERS_READ].to_pylist()]
    if not parts or not all(parts):
        return False
    numbers = [int(part[1]) for part in parts if part]
    return min(numbers) <= _MOST_NUMBERS_REMOVED + len(named) / len(numbers) and max(numbers) <= 1.5 * len(named)


def read_patients(table: Table, column: str, part: IdPart | None = None) -> Ints | None:
    """Each row's patient as a number, or None where no identifier repeats. A row with none is a patient of its own."""
    if table.find(column) == table.key and part != "stem":
        return None
    cells = table.column(column)
    if not pa.types.is_integer(cells.type):
        cells = identifiers(table, column, part)
    if _is_ascending(cells.drop_null()):  # which shows that none repeats, in a thirtieth of the time
        return None
    encoded = pc.dictionary_encode(cells)
    named_patients = len(encoded.chunk(encoded.num_chunks - 1).dictionary)  # the last chunk's has every identifier
    if named_patients + encoded.null_count == table.rows:
        return None
    numbers_by_chunk = [np.from_dlpack(chunk.indices.fill_null(-1)) for chunk in encoded.chunks]
    patients = np.concatenate(numbers_by_chunk, dtype=np.int64)
    patients[patients < 0] = named_patients + np.arange(encoded.null_count)
    return patients


def _is_ascending(cells: pa.ChunkedArray) -> bool:
    """Whether each identifier comes after the one before. Longer texts come later, so "10" follows "9"."""
    before = cells[:-1]
    after = cells[1:]
    rises = pc.less(before, after)
    if not pa.types.is_integer(cells.type):
        length_before = pc.binary_length(before)
        length_after = pc.binary_length(after)
        rises = pc.if_else(pc.equal(length_before, length_after), rises, pc.less(length_before, length_after))
    return bool(pc.all(rises).as_py())


def one_row_a_patient(patients: Ints, rows: Flags, which: PerPatient, oriented: Floats) -> Flags:
    """One of these rows for each patient: the first, the last, or the first with the highest `oriented` score."""
    places = np.flatnonzero(rows)
    if which == "last":
        places = places[::-1]
    elif which == "highest":
        places = places[np.argsort(-oriented[places], kind="stable")]
    _, first_of_each_patient = np.unique(patients[places], return_index=True)
    kept = np.zeros(len(rows), dtype=bool)
    kept[places[first_of_each_patient]] = True
    return kept


def not_kept_reason(which: str) -> str:
    """The reason for leaving out a patient's other rows, where each patient keeps this one of `KEPT_ROW`."""
    return f"not the patient's {KEPT_ROW[which]}"


def with_rows_not_kept(used: Flags, left_out: Mapping[str, Ints]) -> Flags:
    """The used rows, and the rows that are left out only because each patient keeps one."""
    rows = used.copy()
    for which in KEPT_ROW:
        rows[left_out.get(not_kept_reason(which), [])] = True
    return rows
