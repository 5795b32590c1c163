"""A table from columns that know their types: Arrow's or pandas'."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from cutline.cells.missing_codes import NO_RESULT_LABEL
from cutline.cells.numerals import to_flags, to_floats
from cutline.cells.score_cells import MOST_LEVELS
from cutline.metrics import widened
from cutline.tables.cell_text import cell_key, missing_keys_for, tidy
from cutline.tables.column_names import name_columns
from cutline.tables.size_limits import UnpackedSize, check_shape
from cutline.tables.table import Table

from .arrow_types import cell_bytes, is_nested, is_number, text_bytes
from .durations import durations_to_days, units_of_days

if TYPE_CHECKING:
    import pandas as pd

_NUMBER_AND_DURATION_KINDS = "iufm"  # NumPy's letters for integers, unsigned integers, floats and durations


def table_from_arrow(arrow_table: pa.Table) -> Table:
    """An Arrow table as a Table: numbers stay numbers, durations become days, and all else becomes text.

    Lists and other nested columns are left out.
    """
    check_shape(arrow_table.num_rows, arrow_table.num_columns)
    flat_places = [place for place, column_type in enumerate(arrow_table.schema.types) if not is_nested(column_type)]
    flat_table = arrow_table.select(flat_places)
    typed_columns = flat_table.columns
    size = UnpackedSize()
    for column in typed_columns:
        size.add(len(column) * cell_bytes(column.type) + text_bytes(column))

    columns = [_to_numbers_or_text(column) for column in typed_columns]
    places = name_columns(flat_table.column_names, columns.__getitem__)
    levels = {name: _ordered_levels(typed_columns[place]) for name, place in places.items()}
    durations = [name for name, place in places.items() if pa.types.is_duration(typed_columns[place].type)]
    return Table(
        pa.table([columns[place] for place in places.values()], names=list(places)),
        units=units_of_days(durations),
        orders={name: order for name, order in levels.items() if order},
    )


def table_from_pandas(frame: "pd.DataFrame") -> Table:
    """A pandas data frame as a Table, whatever its columns hold."""
    names = [_printable(name) for name in frame.columns]
    columns = [_series_to_arrow(series) for _, series in frame.items()]
    return table_from_arrow(pa.table(columns, names=names))


def _series_to_arrow(series: "pd.Series[Any]") -> pa.Array:
    """Categories, numbers and durations as such, and anything else as text."""
    from pandas.api.types import infer_dtype

    try:
        if series.dtype == "category":
            levels = _series_to_arrow(series.cat.categories.to_series())
            codes = series.cat.codes.to_numpy()
            return pa.DictionaryArray.from_arrays(codes, levels, mask=codes < 0, ordered=series.cat.ordered)
        has_duration_objects = series.dtype == object and infer_dtype(series) == "timedelta"
        if has_duration_objects or series.dtype.kind in _NUMBER_AND_DURATION_KINDS:
            return pa.array(series, from_pandas=True)
        return pa.array(series.astype("string"), from_pandas=True)
    except (ValueError, TypeError, NotImplementedError):  # sparse numbers, bytes, broken text and the like
        cells = zip(series, series.isna(), strict=True)
        return pa.array([None if is_missing else _printable(cell) for cell, is_missing in cells], pa.string())


def _printable(cell: object) -> str:
    """Any value as valid text, with escapes for bytes and characters that are not."""
    text = cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
    return text.encode(errors="backslashreplace").decode()


def _to_numbers_or_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_duration(column.type):
        return durations_to_days(column)
    if column.type in (pa.float16(), pa.float32()):
        short_floats = to_floats(column).astype(f"f{column.type.byte_width}")
        return pa.chunked_array([pa.array(widened(short_floats), mask=to_flags(column.is_null()))])
    if pa.types.is_decimal(column.type):  # Arrow's own cast can miss the nearest float
        return column.cast(pa.string()).cast(pa.float64())
    return column if is_number(column.type) else _to_valid_text(column)


def _to_valid_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column of any type as text: by Arrow's cast if that works, or else a cell at a time."""
    try:
        text = column.cast(pa.string())
        text.validate(full=True)
    except (ValueError, NotImplementedError):
        if pa.types.is_timestamp(column.type) and column.type.tz:  # a time zone that this machine does not know
            return _to_valid_text(column.cast(pa.timestamp(column.type.unit)))
        if column.type in (pa.string(), pa.large_string()):  # broken text, which Python can take only as bytes
            column = column.cast(pa.binary())
        cells = [None if cell is None else _printable(cell) for cell in column.to_pylist()]
        return pa.chunked_array([cells], pa.string())
    return text


def _ordered_levels(column: pa.ChunkedArray) -> tuple[str, ...]:
    """The levels of an ordered factor, lowest first; or none where they are no ranking of words.

    Rising numbers stay numbers. A level such as "Unknown" has no rank, and so the user is asked.
    """
    is_ordered_factor = pa.types.is_dictionary(column.type) and column.type.ordered
    if not is_ordered_factor or not column.num_chunks:
        return ()
    dictionary = column.chunk(0).dictionary
    if len(dictionary) > MOST_LEVELS or not all(chunk.dictionary.equals(dictionary) for chunk in column.chunks):
        return ()
    levels = [tidy(level or "") for level in _to_valid_text(pa.chunked_array([dictionary])).to_pylist()]
    missing = missing_keys_for(map(cell_key, levels))
    levels = [level for level in levels if cell_key(level) not in missing]
    keys = {cell_key(level) for level in levels}
    if len(keys) < len(levels) or any(map(NO_RESULT_LABEL.search, keys)) or _are_rising_numbers(levels):
        return ()
    return tuple(levels)


def _are_rising_numbers(levels: Sequence[str]) -> bool:
    try:
        numbers = [float(level) for level in levels]
    except ValueError:
        return False
    return numbers == sorted(numbers)
