"""A condition on a column, which picks some rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from cutline.metrics import Flags, InputError

from .categories import categories
from .table import Table

Given = Mapping[str, object] | Sequence[str] | None


@dataclass(frozen=True)
class Filter:
    column: str
    values: tuple[str, ...]
    sign: Literal["=", "<", "<=", ">", ">="] = "="

    def __str__(self) -> str:
        return f"{self.column} = {' or '.join(self.values)}"

    def rows(self, table: Table) -> Flags:
        return categories(table, self.column, self.values).rows_with(self.values)

    def unknown(self, table: Table) -> Flags:
        """The rows that have nothing in the column."""
        values = categories(table, self.column, self.values)
        return values.rows_in([len(values.names) - 1])


def texts(given: object) -> tuple[str, ...]:
    """One value, or several."""
    return tuple(map(str, given)) if isinstance(given, Iterable) and not isinstance(given, str) else (str(given),)


def filters(table: Table, given: Given) -> tuple[Filter, ...]:
    """From values by column, or from texts such as "site=North". A column's own name may hold "="."""
    found: dict[str, list[str]] = {}
    if isinstance(given, Mapping):
        return tuple(Filter(table.find(column), texts(values)) for column, values in given.items())
    for text in texts(given or ()):
        cuts = [at for at, sign in enumerate(text) if sign == "="]
        if not cuts:
            raise InputError(f"Write a filter as COLUMN=VALUE, not “{text}”.")
        cut = next((at for at in cuts if table.has(text[:at])), cuts[0])
        found.setdefault(table.find(text[:cut]), []).append(text[cut + 1 :])
    return filters(table, found)


def held_out_rows(table: Table, given: Given) -> Filter | None:
    found = filters(table, given)
    if len(found) > 1:
        raise InputError("Name the validation rows by one column.")
    return found[0] if found else None
