"""Which rows are one patient's."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Flags, Floats, Ints
from cutline.tables.arrow_arrays import without
from cutline.tables.cell_text import MISSING, PADDING, as_text
from cutline.tables.table import Table

PerPatient = Literal["first", "last", "highest"]
KEPT_ROW = {"first": "first row", "last": "last row", "highest": "row most like the event"}
IdPart = Literal["stem", "whole"]
_STEM_AND_ENDING = r"^(?:(.*\d(?:.*[\pL\d])?)[-_./ ]+[\pL\d]+|(.*\d)\pL{1,2})$"


def identifiers(table: Table, column: str, part: IdPart | None = None) -> pa.ChunkedArray:
    """Each row's identifier, or null where it has none. Letter case and padding do not count."""
    cells = pc.utf8_lower(pc.utf8_trim(as_text(table.column(column)), PADDING))
    cells = without(cells, cells, MISSING)
    return stems(cells) if part == "stem" else cells


def stems(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Identifiers without the ending that tells a patient's samples apart: 309 for 309_1, 309-v2 or 309b.

    A stem has a digit, so P-309 stays whole.
    """
    return pc.replace_substring_regex(cells, _STEM_AND_ENDING, r"\1\2")


def _ascend(cells: pa.ChunkedArray) -> bool:
    """As in a sorted export, where 10 follows 9. That shows that none repeats, in a thirtieth of the time."""
    pairs = cells[:-1], cells[1:]
    rises = pc.less(*pairs)
    if not pa.types.is_integer(cells.type):
        sizes = list(map(pc.binary_length, pairs))
        rises = pc.if_else(pc.equal(*sizes), rises, pc.less(*sizes))
    return bool(pc.all(rises).as_py())


def read_patients(table: Table, column: str, part: IdPart | None = None) -> Ints | None:
    """Each row's patient as a number, or None where no identifier repeats. A row with none is a patient of its own."""
    cells = table.column(column)
    cells = cells if pa.types.is_integer(cells.type) else identifiers(table, column, part)
    if _ascend(cells.drop_null()):
        return None
    encoded = pc.dictionary_encode(cells)
    known = len(encoded.chunk(encoded.num_chunks - 1).dictionary)
    if known + encoded.null_count == table.rows:
        return None
    patients = np.concatenate([np.from_dlpack(chunk.indices.fill_null(-1)) for chunk in encoded.chunks], dtype=np.int64)
    patients[patients < 0] = known + np.arange(encoded.null_count)
    return patients


def with_rows_not_kept(used: Flags, left_out: Mapping[str, Ints]) -> Flags:
    """The used rows, and those that are left out only because each patient keeps one."""
    rows = used.copy()
    for kept_row in KEPT_ROW.values():
        rows[left_out.get(f"not the patient's {kept_row}", [])] = True
    return rows


def one_each(patients: Ints, rows: Flags, which: PerPatient, oriented: Floats) -> Flags:
    """One of these rows for each patient, by the file's order or by the score. Of tied scores, the first."""
    places = np.flatnonzero(rows)[:: -1 if which == "last" else 1]
    if which == "highest":
        places = places[np.argsort(-oriented[places], kind="stable")]
    kept = np.zeros(len(rows), dtype=bool)
    kept[places[np.unique(patients[places], return_index=True)[1]]] = True
    return kept
