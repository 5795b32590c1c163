"""The one reader: bytes in, a table out."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from cutline.metrics import InputError

from .delimited import read_delimited
from .limits import MB, check
from .sheets import read_workbook
from .table import Layout, Table
from .typed import read_parquet, read_statistical


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True)
class Format:
    """A format is known by how its files begin, or else by their ending."""

    name: str
    begins: tuple[bytes, ...]
    ending: str | None
    read: Callable[[File, Layout], Table]


FORMATS = (
    Format(
        "an Excel or ODS workbook", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), None, lambda f, at: read_workbook(f.data, at)
    ),
    Format("Parquet", (b"PAR1\x15",), ".parquet", lambda f, _: read_parquet(f.data)),
    Format("SPSS", (b"$FL2", b"$FL3"), ".sav", lambda f, _: read_statistical(f.data, "sav")),
    Format("Stata", (b"<stata_dta>",), ".dta", lambda f, _: read_statistical(f.data, "dta")),
    Format("SAS", (), ".sas7bdat", lambda f, _: read_statistical(f.data, "sas7bdat", f.catalog)),
    Format("SAS transport", (b"HEADER RECORD*",), ".xpt", lambda f, _: read_statistical(f.data, "xport", f.catalog)),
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
        table = _read(file, layout)
    if not table.rows:
        raise InputError("The file has no rows of data. Choose one with a header row and one case to a row.")
    if len(table.columns) < 2:
        raise InputError(
            "Only one column was found, and Cutline needs a table with an outcome and a score. Check that the "
            "cells are separated by commas, semicolons, tabs or spaces."
        )
    return replace(table, name=file.name, fingerprint=digest.result())


def _read(file: File, layout: Layout) -> Table:
    ending = Path(file.name).suffix.lower()
    kind = next((kind for kind in FORMATS if file.data.startswith(kind.begins) or ending == kind.ending), None)
    if kind is None:
        return read_delimited(file.data, layout)
    try:
        return kind.read(file, layout)
    except InputError:
        raise
    except Exception:  # each library has errors of its own, and their text may quote patient data
        raise InputError(
            f"The file cannot be read as {kind.name}. It may be damaged, protected by a password, or not a table. "
            "Open it in its own program and save it again, or save it as CSV."
        ) from None
