"""A derived score among a table's columns: it is found by name as they are, and its codes hold for them."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any

import pyarrow as pa

from cutline.cells.score_cells import Score
from cutline.metrics import InputError, cached_property
from cutline.tables.table import Table

# The fields of a `Score` that hold codes. A derived score's may name their column, as in "age=999".
CODE_FIELDS = ("missing", "real", "lowest", "highest")


@dataclass(frozen=True, eq=False, repr=False)
class ExtendedTable(Table):
    """A table that also knows its `derived` scores by name. Their values depend on the cases, and come with those."""

    derived: tuple[str, ...] = ()

    @cached_property
    def _derived_names(self) -> Table:
        """A table with no rows, so that these names are matched just as a column's is."""
        return Table(pa.table({name: pa.nulls(0) for name in self.derived}))

    def has(self, name: str) -> bool:
        return super().has(name) or self._derived_names.has(name)

    def find(self, name: str) -> str:
        if self._derived_names.has(name):
            return self._derived_names.find(name)
        return super().find(name)

    def column(self, name: str) -> pa.ChunkedArray:
        if self.find(name) not in self.cells.column_names:
            raise InputError(f"“{name}” is computed from other columns, and can be used only as a score.")
        return super().column(name)


def with_derived_names(table: Table, names: tuple[str, ...]) -> Table:
    """A table that knows these derived scores. It is the very same one if it already does, since caches go by that."""
    if getattr(table, "derived", ()) == names:
        return table
    table_fields = {field.name: getattr(table, field.name) for field in fields(Table)}
    return ExtendedTable(**table_fields, derived=names)


def with_codes_of(reading: Score, derived_scores: Iterable[Score]) -> Score:
    """A column's reading, with the codes and the notation of numbers of the derived scores that it goes into.

    A derived score's code holds for one column if it names one, as in "age=999", and else for all.
    """
    for derived in derived_scores:
        codes: dict[str, Any] = {}
        for kind in CODE_FIELDS:
            added = _codes_for(reading.column, getattr(derived, kind))
            codes[kind] = tuple(dict.fromkeys([*getattr(reading, kind), *added]))
        decimal = reading.decimal or derived.decimal
        negatives = reading.negatives or derived.negatives
        reading = replace(reading, decimal=decimal, negatives=negatives, **codes)
    return reading


def _codes_for(column: str, codes: Iterable[str]) -> list[str]:
    """The codes that name this column or none, without the name."""
    bare_codes = []
    for code in codes:
        named_column, _, bare_code = code.rpartition("=")
        if named_column in ("", column):
            bare_codes.append(bare_code)
    return bare_codes
