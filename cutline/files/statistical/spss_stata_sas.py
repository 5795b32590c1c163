"""SPSS, Stata and SAS."""

import io
import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import time
from functools import partial
from typing import Any

import pyarrow as pa

from cutline.cells.display_names import from_labels
from cutline.files.durations import SECONDS_IN_A_DAY, clock_text, could_be_times_of_day, in_days
from cutline.files.typed_columns import from_frame, read_first
from cutline.metrics import report_progress
from cutline.tables.cell_text import key
from cutline.tables.deferred_cells import LARGE, Deferred, NamedBody
from cutline.tables.limits import CELL, DATE, LIMITS, MB, OBJECT, Unpacked, check_shape
from cutline.tables.table import Table

from .stata_long_texts import long_text_size

_PLAIN = re.compile(r"F\d+\.\d+|%\d+\.\d+[fg]c?")  # SPSS's and Stata's formats for a number
_DATED = re.compile(r"DATE|TIME|YY|8601|^%-?[td]")


def read_statistical(data: bytes, kind: str, catalog: bytes | None = None, wanted: Sequence[str] = ()) -> Table:
    """`kind` ends the name of pyreadstat's reader. Declared missing codes become missing cells."""
    _check_size(data, kind)
    report_progress(0.2, "Reading the file")
    part = _part(data, kind, wanted) if wanted and len(data) > LARGE and kind in ("sav", "dta") else None
    frame, about = part or _read(data, kind)
    frame = _as_stored(frame, about)
    clocks = _in_seconds(data, kind, frame)
    durations = {name: seconds for name, seconds in clocks.items() if _is_duration(name, seconds, about)}
    for name, seconds in clocks.items():
        frame[name] = seconds / SECONDS_IN_A_DAY if name in durations else seconds.map(clock_text, na_action="ignore")
    sets = _read(catalog, "sas7bcat")[1].value_labels if catalog else about.value_labels
    # Thousands of columns may share one long set of labels.
    keyed = {name: {key(str(code)): str(label) for code, label in codes.items()} for name, codes in sets.items()}
    labels = {column: keyed[name] for column, name in about.variable_to_label.items() if name in keyed}
    whole = [name for name in frame if kind == "xport" or not frame[name].hasnans or name in clocks]
    gaps = [name for name in about.column_names if name not in whole]
    table = from_frame(frame)
    if part:
        body = NamedBody(about.column_names, partial(_variables, data, kind, about), table.cells)
        table = Table(Deferred(body, body.places))
    weight = _weight(data) if kind == "sav" else None
    titles, units = from_labels(about.column_names_to_labels)
    return replace(
        table,
        labels=labels,
        titles=titles,
        units=units | in_days(durations),
        weight=None if weight is None else about.column_names[weight],
        originals=partial(_originals, data, kind, gaps, durations),
    )


def _check_size(data: bytes, kind: str) -> None:
    about = _read(data, kind, metadataonly=True)[1]
    row_size = sum(_cell_size(name, about) for name in about.column_names)
    rows = about.number_rows
    if rows is None or rows <= 0:
        rows = _count_rows(data, kind, about, row_size)
    check_shape(rows, about.number_columns)
    unpacked = Unpacked()
    unpacked.add(rows * row_size)
    if kind == "dta":
        unpacked.add(long_text_size(data, rows, about.number_columns))


def _cell_size(name: str, about: Any) -> int:
    if about.readstat_variable_types[name] == "string":
        return CELL + OBJECT + int(about.variable_storage_width[name])
    if _DATED.search(about.original_variable_types[name] or ""):
        return CELL + OBJECT + DATE
    return CELL


def _count_rows(data: bytes, kind: str, about: Any, row_size: int) -> int:
    """The rows of a file that does not state them, as far as one past a limit. Only its narrowest column is kept."""
    if not about.column_names:
        return 0
    narrowest = min(about.column_names, key=lambda name: _cell_size(name, about))
    most = min(LIMITS["rows"], LIMITS["MB unpacked"] * MB // row_size)
    return len(_read(data, kind, usecols=[narrowest], row_limit=most + 1)[0])


def _in_seconds(data: bytes, kind: str, frame: Any) -> dict[str, Any]:
    """The columns that the library gave as times of day, which drop the days of a long duration, as seconds."""
    objects = [name for name in frame if frame[name].dtype == object]
    clocks = [name for name in objects if any(isinstance(cell, time) for cell in frame[name].dropna()[:1])]
    if not clocks:
        return {}
    stored = _read(data, kind, usecols=clocks, disable_datetime_conversion=True)[0]
    return {name: stored[name] / (1000 if kind == "dta" else 1) for name in clocks}


def _is_duration(name: str, seconds: Any, about: Any) -> bool:
    has_format_for_days = about.original_variable_types[name].startswith("DTIME")
    return has_format_for_days or not could_be_times_of_day(seconds.min(), seconds.max())


def _part(data: bytes, kind: str, wanted: Sequence[str]) -> tuple[Any, Any] | None:
    """The likely columns, and what the file says of all. Only plain numbers are left for later, since a word or a
    date in any column can change how the whole file is read; None if one does.
    """
    with suppress(Exception):
        about = _parse(data, kind, metadataonly=True)[1]
        names, formats = about.column_names, about.original_variable_types
        others = [name for name in names if not _PLAIN.fullmatch(formats[name] or "")]
        if now := read_first(names, others, wanted):
            return _parse(data, kind, usecols=now)[0], about
    return None


def _variables(data: bytes, kind: str, about: Any, names: list[str]) -> pa.Table:
    return from_frame(_as_stored(_parse(data, kind, usecols=names)[0], about)).cells


def _as_stored(frame: Any, about: Any) -> Any:
    single = [name for name in frame if about.readstat_variable_types[name] == "float"]
    return frame.astype({name: "float32" for name in single if frame[name].dtype.kind == "f"})


def _parse(data: bytes, kind: str, **options: object) -> Any:
    import pyreadstat

    return getattr(pyreadstat, f"read_{kind}")(io.BytesIO(data), **options)


def _read(data: bytes, kind: str, **options: object) -> Any:
    """The library gives up on a whole file for one word in another encoding, or one date that no calendar has."""
    import pyreadstat

    try:
        return _parse(data, kind, **options)
    except (UnicodeError, pyreadstat.ReadstatError):
        if options.get("encoding") == "LATIN1":
            raise
        return _read(data, kind, **options | {"encoding": "LATIN1" if "encoding" in options else "WINDOWS-1252"})
    except (OverflowError, ValueError):
        if "disable_datetime_conversion" in options:
            raise
        return _read(data, kind, **options, disable_datetime_conversion=True)


def _originals(data: bytes, kind: str, gaps: list[str], durations: dict[str, Any]) -> dict[str, pa.ChunkedArray]:
    """The columns with their missing codes, and the durations as their program shows them."""
    originals = _with_codes(data, kind, gaps) if gaps else {}
    for name, seconds in durations.items():
        shown = seconds.map(clock_text, na_action="ignore")
        originals[name] = pa.chunked_array([pa.array(shown, pa.string(), from_pandas=True)])
    return originals


def _with_codes(data: bytes, kind: str, columns: list[str]) -> dict[str, pa.ChunkedArray]:
    """The columns that have missing codes, with them: SPSS's 999, or Stata's and SAS's .a."""
    frame, about = _read(data, kind, usecols=columns, user_missing=True)
    for name in about.missing_user_values:
        single = about.readstat_variable_types[name] == "float"
        written = partial(_written, pa.float32() if single else pa.float64())
        frame[name] = frame[name].map(written, na_action="ignore")
    cells = from_frame(frame[list(about.missing_ranges | about.missing_user_values)]).cells
    return dict(zip(cells.column_names, cells.columns, strict=True))


def _written(stored: pa.DataType, cell: object) -> str:
    if isinstance(cell, float):
        return str(pa.scalar(cell, stored).cast(pa.string()))
    return f".{cell}" if isinstance(cell, str) else str(cell)


def _weight(data: bytes) -> int | None:
    """The place of SPSS's WEIGHT BY column. The header counts slots of 8 bytes, of which a text takes several."""
    order = "<" if data[64] else ">"
    (slot,) = struct.unpack_from(f"{order}i", data, 76)
    at, names = 176, list[bytes]()
    for _ in range(slot):
        _, width, labelled, codes = struct.unpack_from(f"{order}4i", data, at)
        names += [data[at + 24 : at + 32].rstrip()] * (width >= 0)
        at += 32
        at += 4 + -(-struct.unpack_from(f"{order}i", data, at)[0] // 4) * 4 if labelled else 0
        at += 8 * abs(codes)
    if not names:
        return None
    # A text of over 255 bytes is stored as several variables, one for each 252; a later record lists such texts.
    listed = data.find(struct.pack(f"{order}3i", 7, 14, 1), at, data.find(struct.pack(f"{order}2i", 999, 0), at))
    texts = data[listed + 16 :][: struct.unpack_from(f"{order}i", data, listed + 12)[0]] if listed > 0 else b""
    widths = dict(text.strip(b"\0").split(b"=") for text in texts.split(b"\t") if b"=" in text)
    return len(names) - 1 - sum((int(widths[name]) - 1) // 252 for name in names if name in widths)
