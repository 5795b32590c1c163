"""The one reader: bytes in, a table out."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from cutline.metrics import InputError
from cutline.tables.limits import MB, check
from cutline.tables.table import Layout, Table

from .parquet import read_parquet
from .pick_sheet import on_sheet
from .statistical.r_frames import read_r
from .statistical.r_objects import WORKSPACES
from .statistical.spss_stata_sas import read_statistical
from .text.delimited import read_delimited
from .workbooks.sheets import read_workbook


@dataclass(frozen=True, eq=False, repr=False)
class File:
    """`catalog` is the .sas7bcat file that holds a SAS file's value labels."""

    name: str
    data: bytes
    catalog: bytes | None = None

    @classmethod
    def open(cls, path: str | Path, catalog: str | Path | None = None) -> "File":
        return cls(Path(path).name, read_bytes(path), read_bytes(catalog) if catalog else None)

    def fingerprint(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


Reader = Callable[[File, Layout, Sequence[str]], Table]


@dataclass(frozen=True)
class Format:
    """A format is known by how its files begin, or else by their ending."""

    name: str
    begins: tuple[bytes, ...]
    endings: tuple[str, ...]
    read: Reader


def _statistical(kind: str) -> Reader:
    return lambda file, _, wanted: read_statistical(file.data, kind, file.catalog, wanted)


FORMATS = (
    Format("a workbook", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), (), lambda f, *how: read_workbook(f.data, *how)),
    Format("Parquet", (b"PAR1\x15",), (".parquet",), lambda f, _, wanted: read_parquet(f.data, wanted)),
    Format("R data", (*WORKSPACES, b"X\n\0\0\0"), (".rds", ".rdata", ".rda"), lambda f, *how: read_r(f.data, *how)),
    Format("SPSS", (b"$FL2", b"$FL3"), (".sav",), _statistical("sav")),
    Format("Stata", (b"<stata_dta>",), (".dta",), _statistical("dta")),
    Format("SAS", (), (".sas7bdat",), _statistical("sas7bdat")),
    Format("SAS transport", (b"HEADER RECORD*",), (".xpt",), _statistical("xport")),
)


def read_bytes(path: str | Path) -> bytes:
    try:
        check(Path(path).stat().st_size / MB, "MB")
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None


def read_table(file: File, layout: Layout, wanted: Sequence[str] = ()) -> Table:
    """`wanted` are the columns that the user has named, which show where the table is."""
    check(len(file.data) / MB, "MB")
    with ThreadPoolExecutor(1) as beside:
        digest = beside.submit(file.fingerprint)
        table = _read(file, layout, wanted)
    with on_sheet(table.sheets, table.sheet):
        if not table.rows:
            raise InputError("The file has no rows of data. Choose one with a header row and one case to a row.")
        if len(table.columns) < 2:
            raise InputError(
                "Only one column was found, and Cutline needs a table with an outcome and a score. Check that the "
                "cells are separated by commas, semicolons, tabs or spaces."
            )
    return replace(table, name=file.name, fingerprint=digest.result())


def _read(file: File, layout: Layout, wanted: Sequence[str]) -> Table:
    ending = Path(file.name).suffix.lower()
    kind = next((kind for kind in FORMATS if file.data.startswith(kind.begins) or ending in kind.endings), None)
    if kind is None:
        return read_delimited(file.data, layout, wanted)
    try:
        return kind.read(file, layout, wanted)
    except (InputError, MemoryError):
        raise
    except Exception:  # each library has errors of its own, and their text may quote patient data
        raise InputError(
            f"The file cannot be read as {kind.name}. It may be damaged, protected by a password, or not a table. "
            "Open it in its own program and save it again, or save it as CSV."
        ) from None
