"""A condition on a column, which picks some rows."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cutline.cells.categories import read_categories
from cutline.cells.outcome_cells import SHOWN_SIGNS
from cutline.cells.quantities import Conventions, read_quantity
from cutline.metrics import Flags, InputError
from cutline.tables.table import Table
from cutline.words import as_typed

# Filters as a user writes them: values by column, or texts such as "site=North" and "age>=50".
WrittenFilters = Mapping[str, object] | Sequence[str] | None
Sign = Literal["=", "<", "<=", ">", ">=", "~"]

_WRITTEN_SIGN = re.compile("[<>]=?|[=≤≥]")
_SIGN_BY_SPELLING: dict[str, Sign] = {"=": "=", "<": "<", "<=": "<=", "≤": "<=", ">": ">", ">=": ">=", "≥": ">="}
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class Filter:
    """A condition that picks rows by a column. Its `sign` says what the `values` are.

    "=": the values of which a row must have one.
    "<", "<=", ">", ">=": a single number or date, on one side of which a row must lie.
    "~": a random split, stratified by the column. The values are its share, its seed, and what its lots go by.
    """

    column: str
    values: tuple[str, ...]
    sign: Sign = "="

    def __post_init__(self) -> None:
        if self.sign == "~":
            _check_random_split(self.values)
        elif self.sign != "=" and len(self.values) != 1:
            raise InputError(f"A range of “{self.column}” needs one number or date after {self.sign}.")

    @property
    def key(self) -> tuple[str, ...]:
        """A key that is equal for filters that pick the same rows, whether or not a report withholds their values."""
        return self.column, self.sign, *self.values

    @property
    def share_and_seed(self) -> tuple[float, int] | None:
        """A random split's share and seed, or None for any other filter."""
        if self.sign != "~":
            return None
        share, seed, _ = self.values
        return float(share), int(seed)

    def __str__(self) -> str:
        if self.share_and_seed:
            share, seed = self.share_and_seed
            return f"a random {as_typed(share)}% of patients, stratified by {self.column}, seed {seed}"
        sign = SHOWN_SIGNS.get(self.sign, self.sign)
        return f"{self.column} {sign} {' or '.join(self.values)}"

    def match_rows(self, table: Table, conventions: Conventions) -> tuple[Flags, Flags]:
        """The rows that meet the condition, and the rows that have nothing in the column."""
        if self.share_and_seed:
            raise InputError("A random split is for validation, and cannot be a subset.")
        if table.counting and self.key in table.counting.matches:
            return table.counting.matches[self.key]
        if self.sign == "=":
            values = read_categories(table, self.column, self.values)
            blank = len(values.names) - 1
            return values.rows_with(self.values), values.rows_in([blank])
        quantity = read_quantity(table, self.column, conventions)
        edge = quantity.read_edge(self.values[0])
        quantity.check_edge(edge)
        return COMPARISONS[self.sign](quantity.values, edge), np.isnan(quantity.values)

    def ask_about_codes(self, table: Table, conventions: Conventions, rows: Flags) -> None:
        """Raise a question if a range has let a likely code through in these rows, such as 999 for an age."""
        was_asked = table.counting and self.key in table.counting.matches
        if self.sign in COMPARISONS and not was_asked:
            read_quantity(table, self.column, conventions).ask_about_codes(conventions, rows)


def _check_random_split(values: tuple[str, ...]) -> None:
    has_share = len(values) == 3 and re.fullmatch(r"0\.[0-9]+", values[0]) and float(values[0]) > 0
    if not has_share:
        raise InputError("The share to keep for validation must lie between 0 and 1, such as 0.3.")
    if not re.fullmatch("[0-9]{1,9}", values[1]):
        raise InputError("A split's seed is a whole number from 0 to 999,999,999.")


def as_texts(values: object) -> tuple[str, ...]:
    """A single value, or each of several, as a tuple of texts."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return tuple(map(str, values))
    return (str(values),)


def parse_filters(table: Table, written: WrittenFilters) -> tuple[Filter, ...]:
    """The filters that a user has written. Texts that name values of one column make one filter, which takes any."""
    if isinstance(written, Mapping):
        return tuple(Filter(table.find(column), as_texts(values)) for column, values in written.items())
    # A filter by values is kept under its column alone, and a range under its text too.
    conditions: dict[tuple[str, ...], Filter] = {}
    for text in as_texts(written or ()):
        condition = _parse_filter(table, text)
        key = (condition.column,) if condition.sign == "=" else (condition.column, text)
        if condition.sign == "=" and key in conditions:
            condition = replace(condition, values=conditions[key].values + condition.values)
        conditions[key] = condition
    return tuple(conditions.values())


def _parse_filter(table: Table, text: str) -> Filter:
    """The filter in a text such as "site=North" or "age>=50"."""
    written_sign = _find_sign(table, text)
    column = table.find(text[: written_sign.start()])
    sign = _SIGN_BY_SPELLING[written_sign.group()]
    value = text[written_sign.end() :]
    return Filter(column, (value if sign == "=" else value.strip(),), sign)


def _find_sign(table: Table, text: str) -> re.Match[str]:
    """The sign that parts a filter's column from its value.

    A column's own name may hold a sign, as "age>=65" does. So the best is an "=" that follows a column's name, and the
    next best is any sign that does.
    """
    matches = [_WRITTEN_SIGN.match(text, place) for place in range(len(text))]
    signs = [match for match in matches if match]
    if not signs:
        raise InputError(f"Write a filter as COLUMN=VALUE, or as a range such as age>=50, not “{text}”.")
    after_a_column = [sign for sign in signs if table.has(text[: sign.start()])]
    for sign in after_a_column:
        if sign.group() == "=":
            return sign
    return after_a_column[0] if after_a_column else signs[0]


def likely_filter_columns(written: WrittenFilters) -> list[str]:
    """The columns that some written filters probably name, for use before there is a table to look them up in."""
    if isinstance(written, Mapping):
        return list(written)
    return [_WRITTEN_SIGN.split(text)[0] for text in as_texts(written or ())]


def parse_held_out_filter(table: Table, written: WrittenFilters) -> Filter | None:
    """The one filter that a user has written to pick the validation rows, or None if they wrote none."""
    conditions = parse_filters(table, written)
    if len(conditions) > 1:
        raise InputError("Name the validation rows by one column: by its values, or by one side of a number or date.")
    return conditions[0] if conditions else None
