"""The reader of Parquet files."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Lock
from typing import Any

import pyarrow as pa

from cutline.metrics import report_progress
from cutline.tables.arrow_arrays import copy_for_arrow
from cutline.tables.deferred_cells import LARGE_FILE, DeferredCells, NamedColumnStore
from cutline.tables.size_limits import CELL_BYTES, MB, UnpackedSize, check_shape
from cutline.tables.table import Table

from .arrow_types import cell_bytes, is_nested, is_number, text_bytes
from .body_rows import READING_THE_FILE
from .first_columns import first_typed_columns
from .typed_columns import table_from_arrow

_MOST_BYTES_IN_A_BATCH = 500 * MB


def read_parquet(data: bytes, wanted: Sequence[str] = ()) -> Table:
    """The table in a Parquet file, without its nested columns. A large file's other numbers are read when needed."""
    report_progress(0.2, READING_THE_FILE)
    file, fields = _open_within_limits(data)
    names = [field.name for field in fields]
    one_read_at_a_time = Lock()

    def read_columns(columns: list[str]) -> Table:
        # Each name is asked for once: it brings every column that has it.
        with one_read_at_a_time:
            return table_from_arrow(file.read(list(dict.fromkeys(columns))))

    first_columns = []
    if wanted and CELL_BYTES * file.metadata.num_rows * len(names) > LARGE_FILE:
        non_numeric = [field.name for field in fields if not is_number(field.type)]
        first_columns = first_typed_columns(names, non_numeric, wanted)
    if not first_columns:
        return read_columns(names)
    table = read_columns(first_columns)
    store = NamedColumnStore(names, lambda columns: read_columns(columns).cells, loaded=table.cells)
    return replace(table, cells=DeferredCells(store, store.places))


def _open_within_limits(data: bytes) -> tuple[Any, list[pa.Field]]:
    """A ParquetFile that is safe to read from, and its fields that are not nested.

    One long value can stand for millions of cells, so text stays encoded until `table_from_arrow` has counted it.
    Text that Arrow cannot keep encoded is counted here.
    """
    from pyarrow.parquet import ParquetFile

    source = pa.BufferReader(copy_for_arrow(data))
    file = ParquetFile(source)
    metadata = file.metadata
    check_shape(metadata.num_rows, metadata.num_columns)
    fields = [field for field in file.schema_arrow if not is_nested(field.type)]
    row_groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    UnpackedSize().add(sum(group.total_byte_size for group in row_groups))

    size = UnpackedSize()
    size.add(metadata.num_rows * sum(cell_bytes(field.type) for field in fields))
    to_keep_encoded = []
    for name, chunks in _text_chunks(row_groups, {field.name for field in fields}).items():
        column_type = next(field.type for field in fields if field.name == name)
        if pa.types.is_dictionary(column_type):  # encoded without being asked
            continue
        if isinstance(column_type, pa.BaseExtensionType) or any(map(_is_delta_encoded, chunks)):
            _count_text_in_batches(file, name, chunks, size)
        else:
            to_keep_encoded.append(name)
    return ParquetFile(source, metadata=metadata, read_dictionary=to_keep_encoded), fields


def _text_chunks(row_groups: Sequence[Any], names: set[str]) -> dict[str, list[Any]]:
    """For each of the named columns that holds text or bytes, what each row group says of it."""
    if not row_groups:
        return {}
    chunks = {}
    for place in range(row_groups[0].num_columns):
        first_chunk = row_groups[0].column(place)
        if first_chunk.physical_type == "BYTE_ARRAY" and first_chunk.path_in_schema in names:
            chunks[first_chunk.path_in_schema] = [group.column(place) for group in row_groups]
    return chunks


def _is_delta_encoded(chunk: Any) -> bool:
    return any(encoding.startswith("DELTA") for encoding in chunk.encodings)


def _count_text_in_batches(file: Any, name: str, chunks: Sequence[Any], size: UnpackedSize) -> None:
    """Add a column's text to `size`, a safe number of rows at a time: no value is longer than the chunk it is in."""
    for row_group, chunk in enumerate(chunks):
        report_progress()
        safe_rows = max(1, _MOST_BYTES_IN_A_BATCH // max(1, chunk.total_uncompressed_size))
        for batch in file.iter_batches(safe_rows, row_groups=[row_group], columns=[name], use_threads=False):
            size.add(text_bytes(batch.column(0)))
