"""Keywords as a program may give them, such as an array or a column's number, put in the form that `load` takes."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import fields
from numbers import Integral
from typing import Any

from cutline import metrics as m
from cutline.files.program_columns import table_from_columns
from cutline.study.analysis import Analysis
from cutline.study.load_keywords import COLUMN_KEYWORDS, SETTINGS
from cutline.tables.cell_text import tidy
from cutline.tables.table import Table

Options = dict[str, Any]

# scikit-learn's names for three settings.
_ALIASES = {"sample_weight": "weight", "groups": "identifier", "pos_label": "event"}
_ONE_COLUMN = (*(alias for alias, name in _ALIASES.items() if name in COLUMN_KEYWORDS), *COLUMN_KEYWORDS)
_KEYWORDS = {
    *("data", "outcome", "score", "also", "y_true", "y_score", "classes", "rule", "recalibrate", "round_scores"),
    *_ALIASES,
    *SETTINGS,
    *(field.name for field in fields(Analysis)),
}


def keyword_list() -> str:
    """A line for each setting with its help, indented for a docstring."""
    lines = []
    for name, setting in SETTINGS.items():
        choices = f" ({' or '.join(map(repr, setting.choices))})" if setting.choices else ""
        repeats = " May be repeated." if setting.is_repeated else ""
        lines.append(f"    {name}{choices}: {setting.help}{repeats}")
    return "\n".join(lines)


def check_keywords(names: Iterable[str]) -> None:
    """Raise a TypeError for a keyword that `load` does not take, with the one that was probably meant."""
    for name in names:
        if name in _KEYWORDS:
            continue
        message = f"load has no keyword {name}."
        if name in ("cutoff", "threshold"):
            raise TypeError(f"{message} Use rule.")
        nearest = difflib.get_close_matches(name, _KEYWORDS, n=1)
        raise TypeError(f"{message} Is it {nearest[0]}?" if nearest else message)


def unaliased(options: Options, *aliases: str) -> Options:
    """The keywords, with each of these names of scikit-learn's replaced by the setting's own."""
    options = dict(options)
    for alias in aliases:
        value = options.pop(alias, None)
        if value is None:
            continue
        name = _ALIASES[alias]
        if options.get(name) is not None:
            raise m.InputError(f"{alias} and {name} mean the same. Give only one.")
        options[name] = value
    return options


def with_arrays_as_columns(table: Table, options: Options) -> tuple[Table, Options]:
    """The table with each array that was given in place of a column's name, and the keywords with those names."""
    options = dict(options)
    arrays: dict[str, Any] = {}
    for keyword in _ONE_COLUMN:
        array = options.get(keyword)
        if isinstance(array, str | None):
            continue
        names = (name_of_array(array, keyword), keyword, f"{keyword} (given)")
        free_name = next(name for name in names if not table.has(name) and name not in arrays)
        arrays[free_name] = array
        options[keyword] = free_name
    if arrays:
        table = table_from_columns(arrays, beside=table)
    return table, options


def name_of_array(array: Any, otherwise: str) -> str:
    """The name that a column of pandas or Polars carries, if it has one."""
    name = getattr(array, "name", None)
    if isinstance(name, str) and tidy(name):
        return tidy(name)
    return otherwise


def as_name(column: Any) -> Any:
    """A whole number as the name of the column that a data frame labels with it. Anything else is unchanged."""
    if isinstance(column, Integral) and not isinstance(column, bool):
        return str(column)
    return column


def with_numbers_as_names(options: Options) -> Options:
    """The keywords, with text for each column that is named by a whole number."""
    options = dict(options)
    for keyword in options.keys() & {*_ONE_COLUMN, "also", "log"}:
        options[keyword] = as_name(options[keyword])
    if "compared" in options:
        options["compared"] = tuple(map(as_name, options["compared"]))
    for keyword in options.keys() & {"where", "validate_where", "formula"}:
        if isinstance(options[keyword], Mapping):
            options[keyword] = {as_name(column): values for column, values in options[keyword].items()}
    return options
