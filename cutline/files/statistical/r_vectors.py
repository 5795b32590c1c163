"""R's vectors as Arrow's arrays: text, numbers, factors, dates, times and durations, and what haven adds to them."""

import time

import numpy as np
import pyarrow as pa

from cutline.files.durations import could_be_times_of_day
from cutline.metrics import Flags, Floats, Ints
from cutline.tables.cell_text import cell_key

from .r_objects import RObject, attributes_of, numbers_in, text_attribute, texts_in, type_of

# A difftime in these units is read in days. One in any other keeps its numbers and its unit.
_SECONDS_IN_SHORT_UNIT: dict[str | None, float] = {"secs": 1.0, "mins": 60.0}
# More days or seconds than these, which are some thousands of years, count as missing.
_MOST_DAYS = 2e6
_MOST_SECONDS = 2e11
_SECONDS_IN_AN_HOUR = 3600
_LATEST_LOCAL_TIME = 2**32  # seconds from 1970; not every system knows its zone's offset outside that span


def vector_to_arrow(vector: RObject) -> pa.Array:
    """A logical, numeric or character vector as an array of the type that its class stands for."""
    if type_of(vector) == "STR":
        return pa.array(texts_in(vector), pa.string())
    classes = text_attribute(vector, "class")
    numbers = numbers_in(vector)
    values = np.ma.getdata(numbers)
    if "integer64" in classes:  # the bits of integers in a vector of doubles, with the lowest for NA
        integers = values.view(np.int64)
        return pa.array(integers, mask=integers == np.iinfo(np.int64).min)

    is_missing = np.ma.getmaskarray(numbers) | np.isnan(values)
    if "factor" in classes:
        levels = pa.array(texts_in(attributes_of(vector)["levels"]), pa.string())
        codes = pa.array(np.where(is_missing, 1, values) - 1, mask=is_missing)
        return pa.DictionaryArray.from_arrays(codes, levels, ordered="ordered" in classes)
    unit = _difftime_unit(vector)
    if unit in _SECONDS_IN_SHORT_UNIT:
        seconds = np.where(is_missing, 0.0, values) * _SECONDS_IN_SHORT_UNIT[unit]
        return _durations(seconds, is_missing, may_be_clock="hms" in classes)
    if "Date" in classes:
        return _dates(values, is_missing)
    if "POSIXct" in classes:
        zones = text_attribute(vector, "tzone")
        return _times(values, is_missing, zones[0] if zones else None)
    return pa.array(values, mask=is_missing)


def kept_unit(vector: RObject) -> str | None:
    """The unit of a difftime whose numbers are kept as they are, such as "weeks"; None for any other vector."""
    unit = _difftime_unit(vector)
    return None if unit in _SECONDS_IN_SHORT_UNIT else unit


def value_labels(vector: RObject) -> dict[str, str]:
    """The value labels that haven has kept from SPSS, Stata or SAS, by the key of their code."""
    named_codes = attributes_of(vector).get("labels")
    if named_codes is None:
        return {}
    labels = text_attribute(named_codes, "names")
    if not labels:
        return {}
    codes = texts_in(named_codes) or named_codes.value
    return {cell_key(str(code)): label or "" for code, label in zip(codes, labels, strict=True)}


def declared_missing(vector: RObject) -> Flags | None:
    """For each cell, whether it holds one of SPSS's missing codes; or None, if haven has kept no such codes."""
    attributes = attributes_of(vector)
    codes = attributes.get("na_values")
    code_range = attributes.get("na_range")
    if codes is None and code_range is None:
        return None
    cells = texts_in(vector) or numbers_in(vector)
    is_declared = np.zeros(len(vector.value), dtype=bool)
    if codes is not None:
        is_declared |= np.isin(np.asarray(cells), np.asarray(texts_in(codes) or codes.value))
    if code_range is not None:
        lowest, highest = code_range.value
        is_declared |= np.asarray((lowest <= cells) & (cells <= highest))
    return is_declared


def _difftime_unit(vector: RObject) -> str | None:
    if "difftime" not in text_attribute(vector, "class"):
        return None
    return text_attribute(vector, "units")[0]


def _durations(seconds: Floats, is_missing: Flags, may_be_clock: bool) -> pa.Array:
    """Seconds as durations; or as times of day, if they may be and all lie within one day."""
    is_missing = is_missing | (np.abs(seconds) > _MOST_SECONDS)
    seconds = np.where(is_missing, 0, seconds)
    microseconds = pa.array(np.round(seconds * 1e6).astype(np.int64), mask=is_missing)
    if may_be_clock and could_be_times_of_day(seconds.min(initial=0), seconds.max(initial=0)):
        return microseconds.cast(pa.time64("us")).cast(pa.time32("s"), safe=False)
    return microseconds.cast(pa.duration("us"))


def _dates(days: Floats, is_missing: Flags) -> pa.Array:
    """Days from 1970 as dates."""
    is_missing = is_missing | (np.abs(days) > _MOST_DAYS)
    whole_days = np.floor(np.where(is_missing, 0, days)).astype(np.int32)
    return pa.array(whole_days, mask=is_missing).cast(pa.date32())


def _times(seconds: Floats, is_missing: Flags, zone: str | None) -> pa.Array:
    """Seconds from 1970 as times in their own zone. Times with none are in this computer's, as they are in R."""
    is_missing = is_missing | (np.abs(seconds) > _MOST_SECONDS)
    whole_seconds = np.floor(np.where(is_missing, 0, seconds)).astype(np.int64)
    if zone:
        return pa.array(whole_seconds, mask=is_missing).cast(pa.timestamp("s", zone))
    return pa.array(whole_seconds + _local_offsets(whole_seconds), mask=is_missing).cast(pa.timestamp("s"))


def _local_offsets(seconds: Ints) -> Ints:
    """The seconds by which this computer's clock is ahead of UTC at each time, looked up once for each hour."""
    hours, hour_places = np.unique(seconds.clip(0, _LATEST_LOCAL_TIME) // _SECONDS_IN_AN_HOUR, return_inverse=True)
    offsets = np.array([time.localtime(_SECONDS_IN_AN_HOUR * hour).tm_gmtoff for hour in hours.tolist()], np.int64)
    return offsets[hour_places]
