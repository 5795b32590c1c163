"""Columns that a program holds: lists, arrays, and those of pandas, Polars or Arrow. They line up by position."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.metrics import InputError
from cutline.tables.cell_text import tidy
from cutline.tables.table import Table

from .typed_columns import from_arrow, from_frame

_BOOLEANS = {"0": "False", "1": "True"}


def is_frame(given: object) -> bool:
    return isinstance(given, Mapping) or hasattr(given, "columns")


def columns_of(frame: Any) -> dict[str, Any]:
    """Those of a data frame, an Arrow table or a dictionary, by name."""
    names = frame if isinstance(frame, Mapping) else getattr(frame, "column_names", frame.columns)
    return {str(name): frame[name] for name in names}


def as_column(name: str, given: Any) -> pa.Array:
    """A copy, so that no later change to the original reaches a study."""
    cells = _through_arrow(given)
    if cells is None:
        cells = _through_numpy(name, given)
    if pa.types.is_nested(cells.type):
        raise _not_a_column(name)
    return pa.concat_arrays([cells])


def _not_a_column(name: str) -> InputError:
    return InputError(f"“{name}” must be a list, an array or a column, with one value for each case.")


def _through_arrow(given: Any) -> pa.Array | None:
    """Whole numbers with gaps stay whole this way, and words are not copied one by one."""
    with suppress(pa.ArrowException, TypeError):  # mixed objects, sparse numbers and the like
        if hasattr(given, "__arrow_c_stream__") and not is_frame(given):
            cells = pa.chunked_array(given).combine_chunks()
            if pa.types.is_dictionary(cells.type):
                levels = _plain_text(cells.dictionary)
                if cells.type.ordered:
                    return pa.DictionaryArray.from_arrays(cells.indices, levels, ordered=True)
                cells = levels.take(cells.indices)
            return _plain_text(cells)
    return None


def _plain_text(cells: pa.Array) -> pa.Array:
    return cells.cast(pa.string()) if cells.type in (pa.string_view(), pa.large_string()) else cells


def _through_numpy(name: str, given: Any) -> pa.Array:
    try:
        values = np.asanyarray(given)
    except ValueError:
        raise _not_a_column(name) from None
    if values.dtype.kind == "U" and not isinstance(given, np.ndarray):  # NumPy would spell out a NaN among words
        values = np.array(given, object)
    if values.ndim == 0 or values.shape[1:] not in ((), (1,)):
        raise _not_a_column(name)
    values = values if np.ma.isMaskedArray(values) else np.asarray(values)
    values = values.reshape(-1).astype(values.dtype.newbyteorder("="), copy=False)
    try:
        return pa.array(values, from_pandas=values.dtype.kind == "O")
    except (pa.ArrowException, TypeError, OverflowError):
        return pa.array([None if cell is None else str(cell) for cell in values], pa.string())


def from_columns(columns: Mapping[str, Any], name: str = "arrays", beside: Table | None = None) -> Table:
    """A table of these columns, or another one with these added. False and True are 0 and 1, with those labels."""
    arrays = {tidy(key): as_column(key, given) for key, given in columns.items()}
    lengths = ({beside.name: beside.rows} if beside else {}) | {key: len(cells) for key, cells in arrays.items()}
    if len(set(lengths.values())) > 1:
        said = ", ".join(f"“{key}” has {length:,}" for key, length in lengths.items())
        raise InputError(f"Each column needs one value for each case, but {said}.")
    labels = {key: _BOOLEANS for key, cells in arrays.items() if pa.types.is_boolean(cells.type)}
    table = from_arrow(
        pa.table({key: cells.cast(pa.int8()) if key in labels else cells for key, cells in arrays.items()})
    )
    if beside:
        cells = pa.table([*beside.cells.columns, *table.cells.columns], names=beside.columns + table.columns)
        joined = replace(
            beside,
            cells=cells,
            labels={**beside.labels, **labels},
            units={**beside.units, **table.units},
            orders={**beside.orders, **table.orders},
        )
        return _marked(joined, beside.name)
    return _marked(replace(table, labels=labels), name)


def read_frame(frame: Any) -> Table:
    if not is_frame(frame):
        raise InputError("Give a file's path or a data frame with the columns' names, or else y_true and y_score.")
    if hasattr(frame, "iloc"):  # two of pandas' columns may share a name
        return _marked(from_frame(frame), "data frame")
    flat = {name: each for name, each in columns_of(frame).items() if not _is_nested(each)}
    return from_columns(flat, "data frame")


def _is_nested(given: Any) -> bool:
    cells = _through_arrow(given)
    return cells is not None and pa.types.is_nested(cells.type)


def _marked(table: Table, name: str) -> Table:
    if not table.rows:
        raise InputError("There are no cases: the columns are empty.")
    digest = hashlib.sha256()
    for column in table.cells.columns:
        for buffer in filter(None, column.combine_chunks().buffers()):
            digest.update(buffer)
    return replace(table, name=name, fingerprint=digest.hexdigest())
