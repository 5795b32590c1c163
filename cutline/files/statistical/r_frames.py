"""R's .rds and .RData. Only the data frames are converted: a workspace also holds models and functions."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.files.durations import could_be_times_of_day
from cutline.files.pick_sheet import choose
from cutline.files.typed_columns import from_arrow
from cutline.metrics import Flags, Floats, InputError, Ints
from cutline.tables.cell_text import key
from cutline.tables.limits import check_shape
from cutline.tables.table import Layout, Table

from .r_objects import numbers, parsed, word, words

_REMEDY = "In R, save the table alone, with saveRDS(as.data.frame(x), file)."
_SECONDS: dict[str | None, float] = {"secs": 1.0, "mins": 60.0}  # a difftime in these is read in days


def read_r(data: bytes, layout: Layout, wanted: Sequence[str]) -> Table:
    try:
        root, is_workspace = parsed(data)
    except NotImplementedError:
        raise InputError(f"The file holds a kind of R object that Cutline cannot read. {_REMEDY}") from None
    frames = dict(_frames(_pairs(root) if is_workspace else {"": root}))
    if not frames:
        raise InputError(f"The file holds no data frame. {_REMEDY}")
    if list(frames) == [""]:
        return _table(frames[""])
    return choose(list(frames), list(frames), lambda name: _table(frames[name]), layout.sheet, wanted)


def _frames(objects: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The data frames among these objects, and in any plain list of them."""
    for name, item in objects.items():
        attributes = _pairs(item.attributes)
        if "data.frame" in words(attributes.get("class")):
            yield name, item
        elif item.info.type.name == "VEC" and "class" not in attributes:
            names = words(attributes.get("names")) or [None] * len(item.value)
            parts = enumerate(zip(names, item.value, strict=True), 1)
            yield from _frames({f"{name}${own or at}".removeprefix("$"): part for at, (own, part) in parts})


def _pairs(item: Any) -> dict[str, Any]:
    pairs = {}
    while item is not None and item.info.type.name == "LIST":
        symbol = item.tag.referenced_object or item.tag
        pairs[word(symbol.value) or ""], item = item.value
    return pairs


def _table(frame: Any) -> Table:
    names, columns, labels, with_codes = [], [], {}, {}
    units = {}
    for name, item in zip(words(_pairs(frame.attributes)["names"]), frame.value, strict=True):
        attributes = _pairs(item.attributes)
        wide = "dim" in attributes and attributes["dim"].value[0] != len(item.value)
        if wide or item.info.type.name not in ("LGL", "INT", "REAL", "STR"):
            continue
        check_shape(len(item.value), len(frame.value))
        column = _column(item, attributes)
        if "labels" in attributes and (meanings := words(_pairs(attributes["labels"].attributes).get("names"))):
            codes = words(attributes["labels"]) or attributes["labels"].value  # as haven keeps them
            labels[name or ""] = {key(str(code)): label or "" for code, label in zip(codes, meanings, strict=True)}
        if (declared := _declared_missing(item, attributes)) is not None:
            with_codes[name or ""] = pa.chunked_array([column])
            column = column.take(pa.array(np.arange(len(column)), mask=declared))
        unit = _unit_of_time(attributes)
        if unit and unit not in _SECONDS:
            units[name or ""] = unit
        names.append(name or "")
        columns.append(column)
    table = from_arrow(pa.table(columns, names=names))
    return replace(table, labels=labels, units={**table.units, **units}, originals=with_codes.copy)


def _unit_of_time(attributes: dict[str, Any]) -> str | None:
    """The unit of a difftime, such as "weeks"; None for any other vector."""
    if "difftime" not in words(attributes.get("class")):
        return None
    return words(attributes["units"])[0]


def _column(item: Any, attributes: dict[str, Any]) -> pa.Array:
    if item.info.type.name == "STR":
        return pa.array(words(item), pa.string())
    classes, values = words(attributes.get("class")), np.ma.getdata(numbers(item))
    if "integer64" in classes:
        return pa.array(whole := values.view(np.int64), mask=whole == np.iinfo(np.int64).min)
    gaps = np.ma.getmaskarray(numbers(item)) | np.isnan(values)
    if "factor" in classes:
        levels = pa.array(words(attributes["levels"]), pa.string())
        codes = pa.array(np.where(gaps, 1, values) - 1, mask=gaps)
        return pa.DictionaryArray.from_arrays(codes, levels, ordered="ordered" in classes)
    unit = _unit_of_time(attributes)
    if unit in _SECONDS:
        seconds = np.where(gaps, 0.0, values) * _SECONDS[unit]
        return _durations(seconds, gaps, may_be_clock="hms" in classes)
    if "Date" in classes or "POSIXct" in classes:
        gaps |= np.abs(values) > (2e6 if "Date" in classes else 2e11)
        whole = np.floor(np.where(gaps, 0, values)).astype(np.int64)
        if "Date" in classes:
            return pa.array(whole.astype(np.int32), mask=gaps).cast(pa.date32())
        return _times(whole, gaps, next(iter(words(attributes.get("tzone"))), None))
    return pa.array(values, mask=gaps)


def _durations(seconds: Floats, gaps: Flags, may_be_clock: bool) -> pa.Array:
    gaps = gaps | (np.abs(seconds) > 2e11)
    known = np.where(gaps, 0, seconds)
    microseconds = pa.array(np.round(known * 1e6).astype(np.int64), mask=gaps)
    if may_be_clock and could_be_times_of_day(known.min(initial=0), known.max(initial=0)):
        return microseconds.cast(pa.time64("us")).cast(pa.time32("s"), safe=False)
    return microseconds.cast(pa.duration("us"))


def _times(seconds: Ints, gaps: Flags, zone: str | None) -> pa.Array:
    """Times in their own zone. Those with none are in this computer's, as they are in R."""
    if zone:
        return pa.array(seconds, mask=gaps).cast(pa.timestamp("s", zone))
    hours, places = np.unique(seconds.clip(0, 2**32) // 3600, return_inverse=True)
    offsets = np.array([time.localtime(3600 * hour).tm_gmtoff for hour in hours.tolist()], np.int64)
    return pa.array(seconds + offsets[places], mask=gaps).cast(pa.timestamp("s"))


def _declared_missing(item: Any, attributes: dict[str, Any]) -> Any:
    """Which cells hold SPSS's missing codes, where haven has kept any."""
    if not attributes.keys() & {"na_values", "na_range"}:
        return None
    cells, declared = words(item) or numbers(item), np.zeros(len(item.value), dtype=bool)
    if codes := attributes.get("na_values"):
        declared |= np.isin(np.asarray(cells), np.asarray(words(codes) or codes.value))
    if ends := attributes.get("na_range"):
        declared |= np.asarray((ends.value[0] <= cells) & (cells <= ends.value[1]))
    return declared
