"""Which rows are one patient's."""

from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Flags, Floats, Ints

from .arrows import without
from .cells import MISSING, PADDING, as_text
from .table import Table

PerPatient = Literal["first", "last", "highest"]
KEPT_ROW = {"first": "first row", "last": "last row", "highest": "row most like the event"}


def identifiers(table: Table, column: str) -> pa.ChunkedArray:
    """Null where a row has none. Letter case and padding do not count."""
    cells = pc.utf8_lower(pc.utf8_trim(as_text(table.column(column)), PADDING))
    return without(cells, cells, MISSING)


def _ascend(cells: pa.ChunkedArray) -> bool:
    """As in a sorted export, where 10 follows 9. That shows that none repeats, in a thirtieth of the time."""
    pairs = cells[:-1], cells[1:]
    rises = pc.less(*pairs)
    if not pa.types.is_integer(cells.type):
        sizes = list(map(pc.binary_length, pairs))
        rises = pc.if_else(pc.equal(*sizes), rises, pc.less(*sizes))
    return bool(pc.all(rises).as_py())


def read_patients(table: Table, column: str) -> Ints | None:
    """Each row's patient as a number, or None where no identifier repeats. A row with none is a patient of its own."""
    cells = table.column(column)
    cells = cells if pa.types.is_integer(cells.type) else identifiers(table, column)
    if _ascend(cells.drop_null()):
        return None
    encoded = pc.dictionary_encode(cells)
    known = len(encoded.chunk(encoded.num_chunks - 1).dictionary)
    if known + encoded.null_count == table.rows:
        return None
    patients = np.concatenate([np.from_dlpack(chunk.indices.fill_null(-1)) for chunk in encoded.chunks], dtype=np.int64)
    patients[patients < 0] = known + np.arange(encoded.null_count)
    return patients


def one_each(patients: Ints, rows: Flags, which: PerPatient, oriented: Floats) -> Flags:
    """One of these rows for each patient, by the file's order or by the score. Of tied scores, the first."""
    places = np.flatnonzero(rows)[:: -1 if which == "last" else 1]
    if which == "highest":
        places = places[np.argsort(-oriented[places], kind="stable")]
    kept = np.zeros(len(rows), dtype=bool)
    kept[places[np.unique(patients[places], return_index=True)[1]]] = True
    return kept
