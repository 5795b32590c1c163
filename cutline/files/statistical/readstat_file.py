"""A file of SPSS, Stata or SAS, as the library pyreadstat reads it, and the check of its size."""

import io
import re
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from cutline.tables.size_limits import (
    CELL_BYTES,
    DATE_BYTES,
    LIMITS,
    MB,
    OBJECT_BYTES,
    UNPACKED_MB,
    UnpackedSize,
    check_shape,
)

from .stata_long_texts import long_text_bytes

ReadstatKind = Literal["sav", "dta", "sas7bdat", "xport", "sas7bcat"]  # how the names of the library's readers end
Frame: TypeAlias = Any  # a pandas data frame
Metadata: TypeAlias = Any  # what the library tells of a file's variables

_DATE_FORMAT = re.compile(r"DATE|TIME|YY|8601|^%-?[td]")
# The encoding to try when another has failed. None is the file's own, and Latin-1 takes any bytes.
_NEXT_ENCODING: dict[object, str] = {None: "WINDOWS-1252", "WINDOWS-1252": "LATIN1"}


@dataclass(frozen=True, eq=False, repr=False)
class ReadstatFile:
    """The bytes of a file that pyreadstat reads. The `options` of its methods are the library's."""

    data: bytes
    kind: ReadstatKind

    def read_strictly(self, **options: object) -> tuple[Frame, Metadata]:
        """The cells and the metadata, or whatever error the library raises."""
        import pyreadstat

        frame, metadata = getattr(pyreadstat, f"read_{self.kind}")(io.BytesIO(self.data), **options)
        return frame, metadata

    def read(self, **options: object) -> tuple[Frame, Metadata]:
        """The cells and the metadata, read again in another encoding, or with dates as numbers, if need be.

        The library gives up on a whole file for one word in another encoding, or one date that no calendar has.
        """
        import pyreadstat

        try:
            return self.read_strictly(**options)
        except (UnicodeError, pyreadstat.ReadstatError):
            encoding = _NEXT_ENCODING.get(options.get("encoding"))
            if encoding is None:
                raise
            return self.read(**{**options, "encoding": encoding})
        except (OverflowError, ValueError):
            if "disable_datetime_conversion" in options:
                raise
            return self.read(**options, disable_datetime_conversion=True)

    def check_size(self) -> None:
        """Refuse a file whose table would be past a limit, before its cells are read."""
        _, metadata = self.read(metadataonly=True)
        row_bytes = sum(_cell_bytes(name, metadata) for name in metadata.column_names)
        rows = metadata.number_rows
        if rows is None or rows <= 0:
            rows = self._count_rows(metadata, row_bytes)
        check_shape(rows, metadata.number_columns)
        size = UnpackedSize()
        size.add(rows * row_bytes)
        if self.kind == "dta":
            size.add(long_text_bytes(self.data, rows, metadata.number_columns))

    def _count_rows(self, metadata: Metadata, row_bytes: int) -> int:
        """The rows of a file that does not state them, up to one past a limit. Only its narrowest column is kept."""
        if not metadata.column_names:
            return 0
        narrowest = min(metadata.column_names, key=lambda name: _cell_bytes(name, metadata))
        most_rows = min(LIMITS["rows"], LIMITS[UNPACKED_MB] * MB // row_bytes)
        frame, _ = self.read(usecols=[narrowest], row_limit=most_rows + 1)
        return len(frame)


def _cell_bytes(name: str, metadata: Metadata) -> int:
    """The bytes that one cell of the named column takes once the library has read it."""
    if metadata.readstat_variable_types[name] == "string":
        return CELL_BYTES + OBJECT_BYTES + int(metadata.variable_storage_width[name])
    if _DATE_FORMAT.search(metadata.original_variable_types[name] or ""):
        return CELL_BYTES + OBJECT_BYTES + DATE_BYTES
    return CELL_BYTES
