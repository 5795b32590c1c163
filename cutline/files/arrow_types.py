"""What an Arrow column holds, and how many bytes it comes to when it is written out."""

import pyarrow as pa
import pyarrow.compute as pc

from cutline.tables.size_limits import CELL_BYTES, DATE_BYTES


def is_number(column_type: pa.DataType) -> bool:
    """Whether a type is one of the integers or floats."""
    return bool(pa.types.is_integer(column_type) or pa.types.is_floating(column_type))


def is_nested(column_type: pa.DataType) -> bool:
    """Whether a cell of this type holds several values, as a list or a record does."""
    return bool(pa.types.is_nested(_storage_type(column_type)))


def _storage_type(column_type: pa.DataType) -> pa.DataType:
    """The type that an extension type is stored as, or any other type itself."""
    return getattr(column_type, "storage_type", column_type)


def cell_bytes(column_type: pa.DataType) -> int:
    """The bytes that a cell of this type unpacks to, apart from text of its own."""
    stored = _storage_type(column_type)
    if pa.types.is_temporal(stored) and not pa.types.is_duration(stored):
        return CELL_BYTES + DATE_BYTES
    if pa.types.is_fixed_size_binary(stored):
        return CELL_BYTES + int(stored.byte_width)
    return CELL_BYTES


def text_bytes(column: pa.Array | pa.ChunkedArray) -> int:
    """The bytes of text in a column, counting a dictionary's entry once for each cell that uses it."""
    if isinstance(column, pa.ChunkedArray):
        return sum(map(text_bytes, column.chunks))
    if isinstance(column, pa.ExtensionArray):
        return text_bytes(column.storage)
    is_encoded = pa.types.is_dictionary(column.type)
    values = column.dictionary if is_encoded else column
    if values.type in (pa.string_view(), pa.binary_view()):
        values = values.cast(pa.large_binary())
    if values.type not in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
        return 0
    lengths = pc.binary_length(values)
    if is_encoded:
        lengths = lengths.take(column.indices)
    return pc.sum(lengths).as_py() or 0
