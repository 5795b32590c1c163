"""Formats that know their columns' types: Parquet, SPSS, Stata, SAS and data frames."""

import io
from dataclasses import replace
from typing import TYPE_CHECKING

import pyarrow as pa

from cutline.metrics import report_progress

from .cells import key
from .limits import MB, check, check_shape
from .table import Table, named

if TYPE_CHECKING:
    import pandas as pd


def read_parquet(data: bytes) -> Table:
    import pyarrow.parquet

    text_columns = [field.name for field in pyarrow.parquet.read_schema(pa.BufferReader(data)) if _is_text(field.type)]
    # Text stays encoded until its size is known: one long value can stand for millions of cells.
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=text_columns)
    about = file.metadata
    check_shape(about.num_rows, about.num_columns)
    check(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)) / MB, "MB unpacked")
    return _from_arrow(file.read())


def read_statistical(data: bytes, kind: str, catalog: bytes | None = None) -> Table:
    """`kind` ends the name of pyreadstat's reader. Declared missing codes become missing cells."""
    import pyreadstat

    read = getattr(pyreadstat, f"read_{kind}")
    about = read(io.BytesIO(data), metadataonly=True)[1]
    check_shape(about.number_rows or 0, about.number_columns)
    check((about.number_rows or 0) * sum(about.variable_storage_width.values()) / MB, "MB unpacked")
    report_progress(0.2, "Reading the file")
    frame, about = read(io.BytesIO(data))
    single = [name for name, stored in about.readstat_variable_types.items() if stored == "float"]
    table = from_frame(frame.astype(dict.fromkeys(single, "float32")))
    sets = pyreadstat.read_sas7bcat(io.BytesIO(catalog))[1].value_labels if catalog else about.value_labels
    labels = {
        column: {key(str(code)): str(label) for code, label in sets[name].items()}
        for column, name in about.variable_to_label.items()
        if name in sets
    }
    return replace(table, labels=labels)


def from_frame(frame: "pd.DataFrame") -> Table:
    columns = [column if column.dtype.kind in "iuf" else column.astype("string") for _, column in frame.items()]
    arrays = [pa.array(column, from_pandas=True) for column in columns]
    return _from_arrow(pa.table(arrays, names=[str(name) for name in frame.columns]))


def _is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def _from_arrow(table: pa.Table) -> Table:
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
        if pa.types.is_nested(column.type):
            continue
        if pa.types.is_float32(column.type) or pa.types.is_decimal(column.type):
            # Through text, so that a stored 0.7 is 0.7 and not 0.699999988, which a cutoff of 0.7 would miss.
            column = column.cast(pa.string()).cast(pa.float64())
        is_number = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
        names.append(name)
        columns.append(column if is_number else column.cast(pa.string()))
    return Table(named(names, columns))
