"""Columns that know their types, from Arrow or pandas, as a table."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from cutline.cells.column_guesses import likely_columns
from cutline.cells.missing_codes import NO_RESULT
from cutline.cells.numerals import flags, floats
from cutline.cells.score_cells import MOST_LEVELS
from cutline.metrics import widened
from cutline.tables.cell_text import key, missing_among, tidy
from cutline.tables.limits import CELL, DATE, Unpacked, check_shape
from cutline.tables.table import Table, own_names

from .durations import days_of, in_days

if TYPE_CHECKING:
    import pandas as pd


def read_first(names: Sequence[str], others: Collection[str], wanted: Sequence[str]) -> list[str]:
    """The likely columns of a large file, and the `others` than plain numbers. Empty if it must be read whole."""
    heads = Table(pa.table(dict.fromkeys(names, pa.nulls(0))))
    now = {names[0], *others, *likely_columns(heads, wanted)}
    is_tidy = len(names) == len(heads.columns) and all(name and name == tidy(name) for name in names)
    return [name for name in names if name in now] if is_tidy and len(now) < len(names) else []


def from_frame(frame: "pd.DataFrame") -> Table:
    names = [_printable(name) for name in frame.columns]
    return from_arrow(pa.table([_from_series(column) for _, column in frame.items()], names=names))


def _from_series(column: "pd.Series[Any]") -> pa.Array:
    from pandas.api.types import infer_dtype

    try:
        if column.dtype == "category":
            levels = _from_series(column.cat.categories.to_series())
            codes = column.cat.codes.to_numpy()
            return pa.DictionaryArray.from_arrays(codes, levels, mask=codes < 0, ordered=column.cat.ordered)
        if column.dtype == object and infer_dtype(column) == "timedelta":
            return pa.array(column, from_pandas=True)
        return pa.array(column if column.dtype.kind in "iufm" else column.astype("string"), from_pandas=True)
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
        stored = (
            column.cast(pa.binary())
            if pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
            else column
        )
        cells = [None if cell is None else _printable(cell) for cell in stored.to_pylist()]
        return pa.chunked_array([cells], pa.string())
    return text


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def is_nested(kind: pa.DataType) -> bool:
    return bool(pa.types.is_nested(getattr(kind, "storage_type", kind)))


def cell_size(kind: pa.DataType) -> int:
    """The bytes that a cell of this type unpacks to, apart from text of its own."""
    kind = getattr(kind, "storage_type", kind)
    if pa.types.is_temporal(kind) and not pa.types.is_duration(kind):
        return CELL + DATE
    if pa.types.is_fixed_size_binary(kind):
        return CELL + int(kind.byte_width)
    return CELL


def text_size(column: pa.Array | pa.ChunkedArray) -> int:
    """The bytes of text in a column, counting a dictionary's entry once for each cell that uses it."""
    if isinstance(column, pa.ChunkedArray):
        return sum(map(text_size, column.chunks))
    if isinstance(column, pa.ExtensionArray):
        return text_size(column.storage)
    is_encoded = pa.types.is_dictionary(column.type)
    values = column.dictionary if is_encoded else column
    if values.type in (pa.string_view(), pa.binary_view()):
        values = values.cast(pa.large_binary())
    if values.type not in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
        return 0
    lengths = pc.binary_length(values)
    return pc.sum(lengths.take(column.indices) if is_encoded else lengths).as_py() or 0


def _levels(column: pa.ChunkedArray) -> tuple[str, ...]:
    """The levels of an ordered factor, lowest first; or none where they are no ranking of words.

    Rising numbers stay numbers. A level such as "Unknown" has no rank, and so the user is asked.
    """
    if not (pa.types.is_dictionary(column.type) and column.type.ordered and column.num_chunks):
        return ()
    dictionary = column.chunk(0).dictionary
    if len(dictionary) > MOST_LEVELS or not all(chunk.dictionary.equals(dictionary) for chunk in column.chunks):
        return ()
    levels = [tidy(level or "") for level in _as_text(pa.chunked_array([dictionary])).to_pylist()]
    levels = [level for level in levels if key(level) not in missing_among(map(key, levels))]
    if len(set(map(key, levels))) < len(levels) or any(NO_RESULT.search(key(level)) for level in levels):
        return ()
    with suppress(ValueError):
        numbers = list(map(float, levels))
        if numbers == sorted(numbers):
            return ()
    return tuple(levels)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column as numbers or as text."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_duration(column.type):
        return days_of(column)
    if column.type in (pa.float16(), pa.float32()):
        values = widened(floats(column).astype(f"f{column.type.byte_width}"))
        return pa.chunked_array([pa.array(values, mask=flags(column.is_null()))])
    if pa.types.is_decimal(column.type):  # Arrow's own cast can miss the nearest float
        return column.cast(pa.string()).cast(pa.float64())
    return column if is_number(column.type) else _as_text(column)


def from_arrow(table: pa.Table) -> Table:
    """Numbers stay numbers, durations become days and all else text. Lists and other nested columns are left out."""
    check_shape(table.num_rows, table.num_columns)
    table = table.select([place for place, kind in enumerate(table.schema.types) if not is_nested(kind)])
    typed = table.columns
    unpacked = Unpacked()
    for column in typed:
        unpacked.add(len(column) * cell_size(column.type) + text_size(column))
    columns = list(map(_plain, typed))
    places = own_names(table.column_names, columns.__getitem__)
    levels = {name: _levels(typed[place]) for name, place in places.items()}
    return Table(
        pa.table([columns[place] for place in places.values()], names=list(places)),
        units=in_days(name for name, place in places.items() if pa.types.is_duration(typed[place].type)),
        orders={name: order for name, order in levels.items() if order},
    )
