"""Formats that know their columns' types: Parquet and data frames."""

from collections.abc import Collection, Sequence
from threading import Lock
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from cutline.metrics import report_progress, widened

from .cells import tidy
from .deferred import LARGE, Deferred, NamedBody
from .limits import MB, check, check_shape
from .numerals import flags, floats
from .suggest import likely_columns
from .table import Table, named

if TYPE_CHECKING:
    import pandas as pd


def arrow_copy(data: bytes) -> pa.BufferReader:
    """Arrow's threads can outlive a refusal. If they still hold Python's bytes as it exits, the process aborts."""
    copy = pa.allocate_buffer(len(data))
    pa.FixedSizeBufferWriter(copy).write(data)
    return pa.BufferReader(copy)


def read_first(names: Sequence[str], others: Collection[str], wanted: Sequence[str]) -> list[str]:
    """The likely columns of a large file, and the `others` than plain numbers. Empty if it must be read whole."""
    heads = Table(pa.table(dict.fromkeys(names, pa.nulls(0))))
    now = {names[0], *others, *likely_columns(heads, wanted)}
    is_tidy = len(names) == len(heads.columns) and all(name and name == tidy(name) for name in names)
    return [name for name in names if name in now] if is_tidy and len(now) < len(names) else []


def read_parquet(data: bytes, wanted: Sequence[str] = ()) -> Table:
    import pyarrow.parquet

    report_progress(0.2, "Reading the file")
    fields = pyarrow.parquet.read_schema(pa.BufferReader(data))
    # Text stays encoded until its size is known: one long value can stand for millions of cells.
    file = pyarrow.parquet.ParquetFile(arrow_copy(data), read_dictionary=[f.name for f in fields if _is_text(f.type)])
    about, reading = file.metadata, Lock()
    check_shape(about.num_rows, about.num_columns)
    check(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)) / MB, "MB unpacked")

    def read(names: list[str]) -> pa.Table:
        with reading:
            return from_arrow(file.read(names)).cells

    is_flat = not any(pa.types.is_nested(getattr(field.type, "storage_type", field.type)) for field in fields)
    is_large = wanted and is_flat and 8 * about.num_rows * about.num_columns > LARGE
    others = [field.name for field in fields if not _is_number(field.type)]
    if not (now := read_first(fields.names, others, wanted) if is_large else []):
        return from_arrow(file.read())
    body = NamedBody(fields.names, read, read(now))
    return Table(Deferred(body, body.places))


def from_frame(frame: "pd.DataFrame") -> Table:
    names = [_printable(name) for name in frame.columns]
    return from_arrow(pa.table([_from_series(column) for _, column in frame.items()], names=names))


def duration(seconds: float) -> str:
    """In hours, however many, as a spreadsheet's [h]:mm:ss."""
    minutes, milliseconds = divmod(round(abs(seconds) * 1000), 60_000)
    clock = f"{'-' * (seconds < 0)}{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
    return clock.removesuffix(".000")


def _from_series(column: "pd.Series[Any]") -> pa.Array:
    try:
        return pa.array(column if column.dtype.kind in "iuf" else column.astype("string"), from_pandas=True)
    except (ValueError, TypeError, NotImplementedError):  # sparse numbers, bytes, broken text and the like
        cells = zip(column, column.isna(), strict=True)
        return pa.array([None if missing else _printable(cell) for cell, missing in cells], pa.string())


def _printable(cell: object) -> str:
    text = cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
    return text.encode(errors="backslashreplace").decode()


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        text = column.cast(pa.string())
        text.validate(full=True)
    except (ValueError, NotImplementedError):
        if pa.types.is_timestamp(column.type) and column.type.tz:  # a time zone that this machine does not know
            return _as_text(column.cast(pa.timestamp(column.type.unit)))
        stored = column.cast(pa.binary()) if _is_text(column.type) else column
        cells = [None if cell is None else _printable(cell) for cell in stored.to_pylist()]
        return pa.chunked_array([cells], pa.string())
    return text


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def _is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def from_arrow(table: pa.Table) -> Table:
    """Numbers stay numbers and all else becomes text. Lists and other nested columns are left out."""
    import pyarrow.compute as pc

    check_shape(table.num_rows, table.num_columns)
    names, columns, size = [], [], 0
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_dictionary(column.type):
            if _is_text(column.type.value_type):
                lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
                size += sum(pc.sum(length).as_py() or 0 for length in lengths)
                check(size / MB, "MB unpacked")
            column = column.cast(column.type.value_type)
        if pa.types.is_nested(getattr(column.type, "storage_type", column.type)):
            continue
        if column.type in (pa.float16(), pa.float32()):
            values = widened(floats(column).astype(f"f{column.type.byte_width}"))
            column = pa.chunked_array([pa.array(values, mask=flags(column.is_null()))])
        elif pa.types.is_decimal(column.type):  # Arrow's own cast can miss the nearest float
            column = column.cast(pa.string()).cast(pa.float64())
        names.append(name)
        columns.append(column if _is_number(column.type) else _as_text(column))
    return Table(named(names, columns))
