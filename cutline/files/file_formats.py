"""The one reader of files, and the formats that it knows: bytes in, a table out."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cutline.metrics import InputError
from cutline.tables.size_limits import MB, check_limit
from cutline.tables.table import Table, TableLayout

from . import supervision
from .archives import unpacked
from .parquet import read_parquet
from .pick_sheet import errors_name_the_sheet
from .prism import read_prism
from .statistical.r_frames import read_r
from .statistical.r_parser import WORKSPACE_SIGNATURES
from .statistical.readstat_file import ReadstatFile, ReadstatKind
from .statistical.spss_stata_sas import read_spss_stata_sas
from .supervision import ReadingStopped, apart
from .text.delimited import read_delimited
from .workbooks.sheets import read_workbook


@dataclass(frozen=True, eq=False, repr=False)
class DataFile:
    """A data file's name and bytes. `catalog` is the .sas7bcat file that holds a SAS file's value labels.

    `joined` is a second file, whose table is joined to this one's.
    """

    name: str
    data: bytes
    catalog: bytes | None = None
    joined: "DataFile | None" = None

    @classmethod
    def open(cls, path: str | Path, catalog: str | Path | None = None) -> "DataFile":
        """The file at this path, read into memory."""
        return cls(Path(path).name, read_bytes(path), read_bytes(catalog) if catalog else None)

    def fingerprint(self) -> str:
        """The SHA-256 digest of the file's bytes."""
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True)
class FileFormat:
    """A format other than text. It is known by the `signatures` that its files begin with, or by their `endings`."""

    name: str  # as in "The file cannot be read as ..."
    read: Callable[[DataFile, TableLayout, Sequence[str]], Table]
    signatures: tuple[bytes, ...] = ()
    endings: tuple[str, ...] = ()

    def matches(self, file: DataFile) -> bool:
        """Whether a file seems to be in this format."""
        return file.data.startswith(self.signatures) or Path(file.name).suffix.lower() in self.endings


def _read_with_readstat(kind: ReadstatKind, file: DataFile, _layout: TableLayout, wanted: Sequence[str]) -> Table:
    return read_spss_stata_sas(ReadstatFile(file.data, kind), file.catalog, wanted)


FORMATS = (
    FileFormat(
        name="a workbook",
        read=lambda file, layout, wanted: apart(read_workbook, file.data, layout, wanted),
        signatures=(b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),  # a zip archive, or the container of an .xls
    ),
    FileFormat(
        name="Parquet",
        read=lambda file, _layout, wanted: read_parquet(file.data, wanted),
        signatures=(b"PAR1\x15",),
        endings=(".parquet",),
    ),
    FileFormat(
        name="R data",
        read=lambda file, layout, wanted: apart(read_r, file.data, layout, wanted),
        signatures=(*WORKSPACE_SIGNATURES, b"X\n\0\0\0"),
        endings=(".rds", ".rdata", ".rda"),
    ),
    FileFormat(
        name="a Prism file",
        read=lambda file, layout, wanted: apart(read_prism, file.data, layout, wanted),
        endings=(".pzfx",),
    ),
    FileFormat(name="SPSS", read=partial(_read_with_readstat, "sav"), signatures=(b"$FL2", b"$FL3"), endings=(".sav",)),
    FileFormat(name="Stata", read=partial(_read_with_readstat, "dta"), signatures=(b"<stata_dta>",), endings=(".dta",)),
    FileFormat(name="SAS", read=partial(_read_with_readstat, "sas7bdat"), endings=(".sas7bdat",)),
    FileFormat(
        name="SAS transport",
        read=partial(_read_with_readstat, "xport"),
        signatures=(b"HEADER RECORD*",),
        endings=(".xpt",),
    ),
)


def read_bytes(path: str | Path) -> bytes:
    """A file's bytes, or an InputError if it is too large or cannot be opened."""
    try:
        check_limit(Path(path).stat().st_size / MB, "MB")
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None


def read_table(file: DataFile, layout: TableLayout, wanted: Sequence[str] = ()) -> Table:
    """The table in a file of any format. `wanted` are the columns that the user has named, which show where it is."""
    check_limit(len(file.data) / MB, "MB")
    return supervision.current.admit(partial(_unpack_and_read, file, layout, wanted))


def _unpack_and_read(file: DataFile, layout: TableLayout, wanted: Sequence[str]) -> Table:
    with ThreadPoolExecutor(1) as background:
        fingerprint = background.submit(file.fingerprint)
        name, data = unpacked(file.name, file.data)
        table = _read_in_its_format(replace(file, name=name, data=data), layout, wanted)
    with errors_name_the_sheet(table.sheets, table.sheet):
        _check_has_rows_and_columns(table)
    return replace(table, name=file.name, fingerprint=fingerprint.result())


def _read_in_its_format(file: DataFile, layout: TableLayout, wanted: Sequence[str]) -> Table:
    """Read a file in the first format that it matches, or else as text."""
    file_format = next((candidate for candidate in FORMATS if candidate.matches(file)), None)
    if file_format is None:
        return read_delimited(file.data, layout, wanted)
    try:
        return file_format.read(file, layout, wanted)
    except (InputError, MemoryError, ReadingStopped):
        raise
    except Exception:  # each library has errors of its own, and their text may quote patient data
        raise InputError(
            f"The file cannot be read as {file_format.name}. It may be damaged, protected by a password, or not a "
            "table. Open it in its own program and save it again, or save it as CSV."
        ) from None


def _check_has_rows_and_columns(table: Table) -> None:
    if not table.rows:
        raise InputError("The file has no rows of data. Choose one with a header row and one case to a row.")
    if len(table.columns) < 2 and len(table.sheets) < 2:  # a sheet for each class may need only one
        raise InputError(
            "Only one column was found, and Cutline needs a table with an outcome and a score. Check that the "
            "cells are separated by commas, semicolons, tabs or spaces."
        )
