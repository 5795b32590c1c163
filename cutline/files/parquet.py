"""Parquet files."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Lock
from typing import Any

import pyarrow as pa

from cutline.metrics import report_progress
from cutline.tables.deferred_cells import LARGE, Deferred, NamedBody
from cutline.tables.limits import CELL, MB, Unpacked, check_shape
from cutline.tables.table import Table

from .typed_columns import cell_size, from_arrow, is_nested, is_number, read_first, text_size

_MOST_IN_A_BATCH = 500 * MB


def read_parquet(data: bytes, wanted: Sequence[str] = ()) -> Table:
    from pyarrow.parquet import ParquetFile

    report_progress(0.2, "Reading the file")
    source = _arrow_copy(data)
    plain = ParquetFile(source)
    about = plain.metadata
    check_shape(about.num_rows, about.num_columns)
    fields = [field for field in plain.schema_arrow if not is_nested(field.type)]
    names = [field.name for field in fields]
    groups = [about.row_group(group) for group in range(about.num_row_groups)]
    Unpacked().add(sum(group.total_byte_size for group in groups))

    # One long value can stand for millions of cells, so text stays encoded until `from_arrow` has counted it.
    # Text that Arrow cannot keep encoded is counted here.
    unpacked = Unpacked()
    unpacked.add(about.num_rows * sum(cell_size(field.type) for field in fields))
    encoded = []
    for name, chunks in _text_chunks(groups, set(names)).items():
        kind = next(field.type for field in fields if field.name == name)
        if pa.types.is_dictionary(kind):
            continue
        if isinstance(kind, pa.BaseExtensionType) or any(map(_is_delta_encoded, chunks)):
            _count_in_batches(plain, name, chunks, unpacked)
        else:
            encoded.append(name)
    file = ParquetFile(source, metadata=about, read_dictionary=encoded)
    reading = Lock()

    def read(columns: list[str]) -> Table:
        with reading:
            return from_arrow(file.read(list(dict.fromkeys(columns))))

    is_large = wanted and CELL * about.num_rows * len(names) > LARGE
    others = [field.name for field in fields if not is_number(field.type)]
    first = read_first(names, others, wanted) if is_large else []
    if not first:
        return read(names)
    table = read(first)
    body = NamedBody(names, lambda columns: read(columns).cells, table.cells)
    return replace(table, cells=Deferred(body, body.places))


def _arrow_copy(data: bytes) -> pa.BufferReader:
    """Arrow's threads can outlive a refusal. If they still hold Python's bytes as it exits, the process aborts."""
    copy = pa.allocate_buffer(len(data))
    pa.FixedSizeBufferWriter(copy).write(data)
    return pa.BufferReader(copy)


def _text_chunks(groups: Sequence[Any], names: set[str]) -> dict[str, list[Any]]:
    """For each of the named columns that holds text or bytes, what each row group says of it."""
    chunks = {}
    for place in range(groups[0].num_columns if groups else 0):
        first = groups[0].column(place)
        if first.physical_type == "BYTE_ARRAY" and first.path_in_schema in names:
            chunks[first.path_in_schema] = [group.column(place) for group in groups]
    return chunks


def _is_delta_encoded(chunk: Any) -> bool:
    return any(encoding.startswith("DELTA") for encoding in chunk.encodings)


def _count_in_batches(file: Any, name: str, chunks: Sequence[Any], unpacked: Unpacked) -> None:
    """Add a column's text, a safe number of rows at a time: no value is longer than the chunk that holds it."""
    for group, chunk in enumerate(chunks):
        report_progress()
        rows = max(1, _MOST_IN_A_BATCH // max(1, chunk.total_uncompressed_size))
        for batch in file.iter_batches(rows, [group], [name], use_threads=False):
            unpacked.add(text_size(batch.column(0)))
