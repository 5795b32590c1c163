"""Arguments as a program may hold them, such as a column's number or a Timedelta, in the form that `load` takes."""

from collections.abc import Mapping
from datetime import timedelta
from numbers import Integral
from typing import Any

import numpy as np

from cutline import metrics as m
from cutline.cases.follow_up_times import time_unit_words
from cutline.tables.table import Table

from .sklearn_arguments import COLUMNS, Options

_DAYS_IN = {"hours": 1 / 24, "days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}


def as_name(column: Any) -> Any:
    """A whole number as the name of the column that a data frame labels with it. Anything else is unchanged."""
    if isinstance(column, Integral) and not isinstance(column, bool):
        return str(column)
    return column


def with_names(options: Options) -> Options:
    """The keywords, with text for each column that is named by a whole number."""
    options = dict(options)
    for keyword in options.keys() & {*COLUMNS, "also", "log"}:
        options[keyword] = as_name(options[keyword])
    if "compared" in options:
        options["compared"] = tuple(map(as_name, options["compared"]))
    for keyword in options.keys() & {"where", "validate_where", "formula"}:
        if isinstance(options[keyword], Mapping):
            options[keyword] = {as_name(column): values for column, values in options[keyword].items()}
    return options


def with_plain_horizon(table: Table, options: Options) -> Options:
    """The keywords, with the horizon as a number in the unit of the follow-up."""
    horizon = options.get("horizon")
    if horizon is None:
        return options
    if isinstance(horizon, timedelta | np.timedelta64):
        return options | {"horizon": _in_unit_of_follow_up(_days(horizon), table, options.get("time"))}
    try:
        return options | {"horizon": float(horizon)}
    except (TypeError, ValueError):
        raise m.InputError("Give the horizon as a number in the follow-up's unit, or as a timedelta.") from None


def _days(length: timedelta | np.timedelta64) -> float:
    if isinstance(length, timedelta):
        return length / timedelta(days=1)
    return float(length.astype("timedelta64[s]") / np.timedelta64(1, "D"))


def _in_unit_of_follow_up(days: float, table: Table, time: str | None) -> float:
    """Rounded, so that a week in hours is 168 and not just under it."""
    own_unit = time_unit_words(table.unit_hint(time and table.find(time)))
    if own_unit not in _DAYS_IN:
        raise m.InputError(f"“{time}” does not say its unit. Give the horizon as a plain number in that unit.")
    return round(days / _DAYS_IN[own_unit], 10)
