"""A condition on a column, which picks some rows."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.cells.categories import categories
from cutline.cells.quantities import Conventions, read_quantity
from cutline.metrics import Flags, InputError
from cutline.tables.table import Table
from cutline.words import as_typed

Given = Mapping[str, object] | Sequence[str] | None
Sign = Literal["=", "<", "<=", ">", ">=", "~"]
_SIGNS: dict[str, Sign] = {"=": "=", "<": "<", "<=": "<=", "≤": "<=", ">": ">", ">=": ">=", "≥": ">="}
_SIGN = re.compile("[<>]=?|[=≤≥]")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class Filter:
    """The rows with one of the `values`; or, with another `sign`, on one side of a single number or date.

    With "~" it is a random split, stratified by the column: the values are a share, a seed and what the lots go by.
    """

    column: str
    values: tuple[str, ...]
    sign: Sign = "="

    def __post_init__(self) -> None:
        if self.sign == "~":
            if not (len(self.values) == 3 and re.fullmatch(r"0\.[0-9]+", self.values[0]) and float(self.values[0])):
                raise InputError("The share to keep for validation must lie between 0 and 1, such as 0.3.")
            if not re.fullmatch("[0-9]{1,9}", self.values[1]):
                raise InputError("A split's seed is a whole number from 0 to 999,999,999.")
        elif self.sign != "=" and len(self.values) != 1:
            raise InputError(f"A range of “{self.column}” needs one number or date after {self.sign}.")

    @property
    def draw(self) -> tuple[float, int] | None:
        """A random split's share and seed."""
        return (float(self.values[0]), int(self.values[1])) if self.sign == "~" else None

    def __str__(self) -> str:
        if self.draw:
            return f"a random {as_typed(self.draw[0])}% of patients, stratified by {self.column}, seed {self.draw[1]}"
        return f"{self.column} {self.sign.replace('<=', '≤').replace('>=', '≥')} {' or '.join(self.values)}"

    def sort(self, table: Table, how: Conventions) -> tuple[Flags, Flags]:
        """The rows that meet the condition, and those that have nothing in the column."""
        if self.draw:
            raise InputError("A random split is for validation, and cannot be a subset.")
        if self.sign == "=":
            values = categories(table, self.column, self.values)
            return values.rows_with(self.values), values.rows_in([len(values.names) - 1])
        quantity = read_quantity(table, self.column, how)
        edge = quantity.edge(self.values[0])
        quantity.check_edge(edge)
        return _COMPARE[self.sign](quantity.values, edge), np.isnan(quantity.values)

    def ask_about_codes(self, table: Table, how: Conventions, rows: Flags) -> None:
        """A range must not take 999 for an age. `rows` are those that it has let through."""
        if self.sign in _COMPARE:
            read_quantity(table, self.column, how).ask_about_codes(how, rows)


def texts(given: object) -> tuple[str, ...]:
    """One value, or several."""
    return tuple(map(str, given)) if isinstance(given, Iterable) and not isinstance(given, str) else (str(given),)


def filters(table: Table, given: Given) -> tuple[Filter, ...]:
    """From values by column, or from texts such as "site=North" and "age>=50". A column's own name may hold a sign."""
    if isinstance(given, Mapping):
        return tuple(Filter(table.find(column), texts(values)) for column, values in given.items())
    found: dict[tuple[str, Sign, str], list[str]] = {}
    for text in texts(given or ()):
        cuts = [(at, mark[0]) for at in range(len(text)) if (mark := _SIGN.match(text, at))]
        if not cuts:
            raise InputError(f"Write a filter as COLUMN=VALUE, or as a range such as age>=50, not “{text}”.")
        known = [(at, sign) for at, sign in cuts if table.has(text[:at])]
        at, written = next((cut for cut in known if cut[1] == "="), (known or cuts)[0])
        sign, value = _SIGNS[written], text[at + len(written) :]
        place = (table.find(text[:at]), sign, "" if sign == "=" else text)
        found[place] = [*found.get(place, []), value] if sign == "=" else [value.strip()]
    return tuple(Filter(column, tuple(values), sign) for (column, sign, _), values in found.items())


def likely_filtered(given: Given) -> list[str]:
    """The columns that `filters` will probably find, before there is a table to ask."""
    return list(given) if isinstance(given, Mapping) else [_SIGN.split(text)[0] for text in texts(given or ())]


def held_out_rows(table: Table, given: Given) -> Filter | None:
    found = filters(table, given)
    if len(found) > 1:
        raise InputError("Name the validation rows by one column: by its values, or by one side of a number or date.")
    return found[0] if found else None
