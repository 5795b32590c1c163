"""Columns that a program holds: lists, arrays, and those of pandas, Polars or Arrow. They line up by position."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.metrics import InputError
from cutline.tables.cell_text import tidy
from cutline.tables.counting import rows_needed
from cutline.tables.table import Table

from .typed_columns import table_from_arrow, table_from_pandas

_BOOLEAN_LABELS = {"0": "False", "1": "True"}
_LAZY_LIBRARIES = ("pyspark", "duckdb", "_duckdb", "ibis", "polars", "narwhals")


def is_frame(data: object) -> bool:
    """Whether something has named columns, as a data frame, an Arrow table or a dictionary does."""
    return isinstance(data, Mapping) or hasattr(data, "columns")


def is_lazy(data: object) -> bool:
    """Whether something is a lazy frame of Spark, DuckDB, Ibis or Polars, whose rows its engine still holds."""
    if not any(kind.__module__.partition(".")[0] in _LAZY_LIBRARIES for kind in type(data).__mro__):
        return False
    import narwhals as nw

    return isinstance(nw.from_native(data, pass_through=True), nw.LazyFrame)


def columns_by_name(frame: Any) -> dict[str, Any]:
    """The columns of a data frame, an Arrow table or a dictionary, by name."""
    names = frame if isinstance(frame, Mapping) else getattr(frame, "column_names", frame.columns)
    return {str(name): frame[name] for name in names}


def read_frame(frame: Any) -> Table:
    """A data frame, an Arrow table or a dictionary as a Table, without its nested columns."""
    if is_lazy(frame):
        raise rows_needed("Reading, joining or ranking every column")
    if not is_frame(frame):
        raise InputError("Give a file's path or a data frame with the columns' names, or else y_true and y_score.")
    is_pandas = hasattr(frame, "iloc")
    if is_pandas:  # two of its columns may share a name, so they cannot go through a dictionary
        return with_name_and_fingerprint(table_from_pandas(frame), "data frame")
    flat_columns = {name: values for name, values in columns_by_name(frame).items() if not _holds_nested_cells(values)}
    return table_from_columns(flat_columns, "data frame")


def table_from_columns(columns: Mapping[str, Any], name: str = "arrays", beside: Table | None = None) -> Table:
    """A table of these columns, or the table `beside` with them added. False and True are 0 and 1, with labels."""
    arrays = {tidy(heading): as_column(heading, values) for heading, values in columns.items()}
    _check_equal_lengths(arrays, beside)
    booleans = [heading for heading, cells in arrays.items() if pa.types.is_boolean(cells.type)]
    for heading in booleans:
        arrays[heading] = arrays[heading].cast(pa.int8())
    table = replace(table_from_arrow(pa.table(arrays)), labels=dict.fromkeys(booleans, _BOOLEAN_LABELS))
    if beside:
        return with_name_and_fingerprint(_side_by_side(beside, table), beside.name)
    return with_name_and_fingerprint(table, name)


def as_column(name: str, values: Any) -> pa.Array:
    """A list, array or column as an Arrow array. It is a copy, so no later change to the original reaches a study."""
    cells = _convert_through_arrow(values)
    if cells is None:
        cells = _convert_through_numpy(name, values)
    if pa.types.is_nested(cells.type):
        raise _not_a_column(name)
    return pa.concat_arrays([cells])


def _not_a_column(name: str) -> InputError:
    return InputError(f"“{name}” must be a list, an array or a column, with one value for each case.")


def _holds_nested_cells(values: Any) -> bool:
    cells = _convert_through_arrow(values)
    return cells is not None and pa.types.is_nested(cells.type)


def _convert_through_arrow(values: Any) -> pa.Array | None:
    """A column by way of Arrow's stream protocol, or None if it cannot go that way.

    Whole numbers with gaps stay whole this way, and words are not copied one by one.
    """
    if not hasattr(values, "__arrow_c_stream__") or is_frame(values):
        return None
    try:
        cells = pa.chunked_array(values).combine_chunks()
        if not pa.types.is_dictionary(cells.type):
            return _with_plain_strings(cells)
        levels = _with_plain_strings(cells.dictionary)
        if cells.type.ordered:
            return pa.DictionaryArray.from_arrays(cells.indices, levels, ordered=True)
        return levels.take(cells.indices)
    except (pa.ArrowException, TypeError):  # mixed objects, sparse numbers and the like
        return None


def _with_plain_strings(cells: pa.Array) -> pa.Array:
    """The cells, cast to Arrow's plain `string` if they are of one of its other types for text."""
    return cells.cast(pa.string()) if cells.type in (pa.string_view(), pa.large_string()) else cells


def _convert_through_numpy(name: str, values: Any) -> pa.Array:
    """Anything that NumPy takes for a single column as an Arrow array; as text, if Arrow has no type for it."""
    try:
        array = np.asanyarray(values)
    except ValueError:
        raise _not_a_column(name) from None
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):  # NumPy would spell out a NaN among words
        array = np.array(values, object)
    is_single_column = array.ndim == 1 or array.shape[1:] == (1,)
    if not is_single_column:
        raise _not_a_column(name)
    if not np.ma.isMaskedArray(array):  # other subclasses, such as a matrix, may refuse to be flattened
        array = np.asarray(array)
    in_native_byte_order = array.dtype.newbyteorder("=")
    array = array.reshape(-1).astype(in_native_byte_order, copy=False)
    try:
        return pa.array(array, from_pandas=array.dtype.kind == "O")
    except (pa.ArrowException, TypeError, OverflowError):
        return pa.array([None if cell is None else str(cell) for cell in array], pa.string())


def _check_equal_lengths(arrays: Mapping[str, pa.Array], beside: Table | None) -> None:
    lengths = {beside.name: beside.rows} if beside else {}
    lengths.update({name: len(cells) for name, cells in arrays.items()})
    if len(set(lengths.values())) > 1:
        listing = ", ".join(f"“{name}” has {length:,}" for name, length in lengths.items())
        raise InputError(f"Each column needs one value for each case, but {listing}.")


def _side_by_side(table: Table, added: Table) -> Table:
    """The table with another's columns after its own."""
    return replace(
        table,
        cells=pa.table([*table.cells.columns, *added.cells.columns], names=table.columns + added.columns),
        labels={**table.labels, **added.labels},
        units={**table.units, **added.units},
        orders={**table.orders, **added.orders},
    )


def with_name_and_fingerprint(table: Table, name: str) -> Table:
    """The table with this name, and a digest of its cells where a file has one of its bytes. It must have rows."""
    if not table.rows:
        raise InputError("There are no cases: the columns are empty.")
    digest = hashlib.sha256()
    for column in table.cells.columns:
        for buffer in filter(None, column.combine_chunks().buffers()):
            digest.update(buffer)
    return replace(table, name=name, fingerprint=digest.hexdigest())
