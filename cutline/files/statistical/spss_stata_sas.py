"""The reader of SPSS, Stata and SAS files, with their labels, missing codes and durations."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import time
from functools import partial
from typing import Any, TypeAlias

import pyarrow as pa

from cutline.cells.display_names import names_and_units_from_labels
from cutline.files.body_rows import READING_THE_FILE
from cutline.files.durations import SECONDS_IN_A_DAY, clock_text, could_be_times_of_day, units_of_days
from cutline.files.first_columns import first_typed_columns
from cutline.files.supervision import apart
from cutline.files.typed_columns import table_from_pandas
from cutline.metrics import report_progress
from cutline.tables.cell_text import cell_key
from cutline.tables.deferred_cells import LARGE_FILE, DeferredCells, NamedColumnStore
from cutline.tables.table import Table

from .readstat_file import Frame, Metadata, ReadstatFile
from .spss_weight import weight_column_place

Seconds: TypeAlias = Any  # a pandas column of seconds

_NUMBER_FORMAT = re.compile(r"F\d+\.\d+|%\d+\.\d+[fg]c?")  # SPSS's and Stata's formats for a plain number


@dataclass(frozen=True)
class _FirstReading:
    """A table of the columns that are read at once, and what it takes to read the rest of the file later."""

    table: Table
    metadata: Metadata
    may_hold_codes: list[str]
    durations: Mapping[str, Seconds]
    is_partial: bool


def read_spss_stata_sas(file: ReadstatFile, catalog: bytes | None, wanted: Sequence[str]) -> Table:
    """The table in a file, in which declared missing codes are missing cells. `catalog` holds SAS's value labels."""
    first = apart(_read_first, file, catalog, wanted)
    table = replace(first.table, originals=partial(apart, _read_originals, file, first.may_hold_codes, first.durations))
    if not first.is_partial:
        return table
    read_later = partial(apart, _read_later_columns, file, first.metadata)
    store = NamedColumnStore(first.metadata.column_names, read_later, table.cells)
    return replace(table, cells=DeferredCells(store, store.places))


def _read_first(file: ReadstatFile, catalog: bytes | None, wanted: Sequence[str]) -> _FirstReading:
    file.check_size()
    report_progress(0.2, READING_THE_FILE)
    partial_reading = _read_first_columns(file, wanted)
    frame, metadata = partial_reading or file.read()
    frame = _with_single_precision(frame, metadata)

    clocks = _clock_columns_in_seconds(file, frame)
    durations = {name: seconds for name, seconds in clocks.items() if _is_duration(name, seconds, metadata)}
    for name, seconds in clocks.items():
        frame[name] = seconds / SECONDS_IN_A_DAY if name in durations else _as_clock_text(seconds)

    titles, units = names_and_units_from_labels(metadata.column_names_to_labels)
    may_hold_codes = _columns_that_may_hold_codes(file, frame, metadata, clocks)
    table = replace(
        table_from_pandas(frame),
        labels=_value_labels(metadata, catalog),
        titles=titles,
        units=units | units_of_days(durations),
        weight=_weight_column(file, metadata),
    )
    return _FirstReading(table, metadata, may_hold_codes, durations, is_partial=partial_reading is not None)


def _read_first_columns(file: ReadstatFile, wanted: Sequence[str]) -> tuple[Frame, Metadata] | None:
    """The likely columns of a large SPSS or Stata file, and the metadata of all; or None, if it is to be read whole.

    Only plain numbers are left for later, since a word or a date in any column can change how the whole file is read.
    Where one does, the strict reading fails.
    """
    if not wanted or len(file.data) <= LARGE_FILE or file.kind not in ("sav", "dta"):
        return None
    with suppress(Exception):
        _, metadata = file.read_strictly(metadataonly=True)
        formats = metadata.original_variable_types
        non_numeric = [name for name in metadata.column_names if not _NUMBER_FORMAT.fullmatch(formats[name] or "")]
        first_columns = first_typed_columns(metadata.column_names, non_numeric, wanted)
        if first_columns:
            frame, _ = file.read_strictly(usecols=first_columns)
            return frame, metadata
    return None


def _read_later_columns(file: ReadstatFile, metadata: Metadata, names: list[str]) -> pa.Table:
    frame, _ = file.read_strictly(usecols=names)
    return table_from_pandas(_with_single_precision(frame, metadata)).cells


def _is_single_precision(name: str, metadata: Metadata) -> bool:
    return bool(metadata.readstat_variable_types[name] == "float")


def _with_single_precision(frame: Frame, metadata: Metadata) -> Frame:
    """The frame with float32 where the file stores that. The library widens it, which turns 0.7 into 0.699999988."""
    names = [name for name in frame if _is_single_precision(name, metadata) and frame[name].dtype.kind == "f"]
    return frame.astype(dict.fromkeys(names, "float32"))


def _clock_columns_in_seconds(file: ReadstatFile, frame: Frame) -> dict[str, Seconds]:
    """The columns that the library gave as times of day, which drop the days of a long duration, as seconds."""
    names = [name for name in frame if _holds_times_of_day(frame[name])]
    if not names:
        return {}
    stored, _ = file.read(usecols=names, disable_datetime_conversion=True)
    ticks_in_a_second = 1000 if file.kind == "dta" else 1
    return {name: stored[name] / ticks_in_a_second for name in names}


def _holds_times_of_day(column: Any) -> bool:
    if column.dtype != object:
        return False
    first_value = next(iter(column.dropna()), None)
    return isinstance(first_value, time)


def _is_duration(name: str, seconds: Seconds, metadata: Metadata) -> bool:
    has_format_for_days = metadata.original_variable_types[name].startswith("DTIME")
    return has_format_for_days or not could_be_times_of_day(seconds.min(), seconds.max())


def _as_clock_text(seconds: Seconds) -> Any:
    return seconds.map(clock_text, na_action="ignore")


def _value_labels(metadata: Metadata, catalog: bytes | None) -> dict[str, dict[str, str]]:
    """For each column that has value labels, the label by the key of its code."""
    label_sets = metadata.value_labels
    if catalog:
        _, catalog_metadata = ReadstatFile(catalog, "sas7bcat").read()
        label_sets = catalog_metadata.value_labels
    # Each set is converted once, since thousands of columns may share one long set.
    keyed_sets = {}
    for set_name, labels in label_sets.items():
        keyed_sets[set_name] = {cell_key(str(code)): str(label) for code, label in labels.items()}
    set_names = metadata.variable_to_label
    return {column: keyed_sets[set_name] for column, set_name in set_names.items() if set_name in keyed_sets}


def _weight_column(file: ReadstatFile, metadata: Metadata) -> str | None:
    if file.kind != "sav":
        return None
    place = weight_column_place(file.data)
    return None if place is None else metadata.column_names[place]


def _columns_that_may_hold_codes(
    file: ReadstatFile, frame: Frame, metadata: Metadata, clocks: Collection[str]
) -> list[str]:
    """The columns in which a missing code may have been read as a gap: those with gaps, and those not yet read."""
    if file.kind == "xport":  # the library cannot give this format's codes
        return []
    without_codes = {name for name in frame if name in clocks or not frame[name].hasnans}
    return [name for name in metadata.column_names if name not in without_codes]


def _read_originals(
    file: ReadstatFile, may_hold_codes: list[str], durations: Mapping[str, Seconds]
) -> dict[str, pa.ChunkedArray]:
    """The columns with their missing codes, and the durations as their program shows them."""
    originals = _read_with_missing_codes(file, may_hold_codes) if may_hold_codes else {}
    for name, seconds in durations.items():
        originals[name] = pa.chunked_array([pa.array(_as_clock_text(seconds), pa.string(), from_pandas=True)])
    return originals


def _read_with_missing_codes(file: ReadstatFile, names: list[str]) -> dict[str, pa.ChunkedArray]:
    """Whichever of the named columns have missing codes, with those codes: SPSS's 999, or Stata's and SAS's .a."""
    frame, metadata = file.read(usecols=names, user_missing=True)
    for name in metadata.missing_user_values:
        stored_type = pa.float32() if _is_single_precision(name, metadata) else pa.float64()
        frame[name] = frame[name].map(partial(_number_or_letter_code, stored_type), na_action="ignore")
    with_codes = list(metadata.missing_ranges | metadata.missing_user_values)
    cells = table_from_pandas(frame[with_codes]).cells
    return dict(zip(cells.column_names, cells.columns, strict=True))


def _number_or_letter_code(stored_type: pa.DataType, cell: object) -> str:
    """A cell as Stata or SAS writes it: a number in the digits that its type holds, or a missing code such as .a."""
    if isinstance(cell, float):
        return str(pa.scalar(cell, stored_type).cast(pa.string()))
    if isinstance(cell, str):
        return f".{cell}"
    return str(cell)
