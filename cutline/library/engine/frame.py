"""A lazy frame under the names that Cutline gives its columns, and the one way to fetch from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import narwhals as nw
import numpy as np
import pyarrow as pa
from narwhals.dtypes import DType

from cutline.files.program_columns import table_from_columns
from cutline.metrics import InputError
from cutline.tables.column_names import name_columns
from cutline.tables.table import Table

ROWS = "rows"  # the name of a tally's count
_GROUPS = "groups"


@dataclass(frozen=True, eq=False, repr=False)
class EngineFrame:
    """A lazy frame without its nested columns.

    In `rows` each column has a plain alias, since engines read a dot or a star in a name as syntax.
    """

    rows: nw.LazyFrame[Any]
    aliases: Mapping[str, str]
    types: Mapping[str, DType]

    @classmethod
    def of(cls, native: Any) -> Self:
        """The frame of an engine's own object. No row is read."""
        rows = nw.from_native(native)
        schema = rows.collect_schema()
        names = schema.names()
        types = schema.dtypes()
        places = name_columns(names, lambda place: pa.chunked_array([[place]]))
        places = {name: place for name, place in places.items() if not types[place].is_nested()}
        aliases = [f"cutline_{place}" for place in range(len(names))]
        if rows.implementation.is_spark_like():  # for which Narwhals would take a dot in a name for a path
            rows = nw.from_native(rows.to_native().toDF(*aliases))
        else:
            rows = rows.rename(dict(zip(names, aliases, strict=True)))
        return cls(
            rows=rows,
            aliases={name: aliases[place] for name, place in places.items()},
            types={name: types[place] for name, place in places.items()},
        )

    @property
    def headings(self) -> Table:
        """A table with no rows, in which to look up the columns' names."""
        return Table(pa.table({name: pa.nulls(0) for name in self.aliases}))

    def cells(self, column: str) -> nw.Expr:
        """A column as it is stored."""
        return nw.col(self.aliases[column])

    def numbers(self, column: str) -> nw.Expr:
        """A numeric column in double precision. A decimal goes by its digits, since a cast can miss the nearest."""
        cells = self.cells(column)
        if self.types[column] == nw.Decimal:
            cells = cells.cast(nw.String)
        return cells.cast(nw.Float64)

    def days(self, column: str) -> nw.Expr:
        """A column without any time of day."""
        return self.cells(column).dt.date() if self.types[column] == nw.Datetime else self.cells(column)

    def is_text(self, column: str) -> bool:
        """Whether a column holds words."""
        return self.types[column] in (nw.String, nw.Categorical, nw.Enum)

    def has_fractions(self, column: str) -> bool:
        """Whether a column holds numbers that need not be whole."""
        return self.types[column].is_float() or self.types[column] == nw.Decimal

    def only(self, *conditions: nw.Expr) -> Self:
        """The frame with only the rows that meet these conditions."""
        return replace(self, rows=self.rows.filter(*conditions)) if conditions else self

    def first(self, rows: int) -> Self:
        """The frame with only so many rows."""
        return replace(self, rows=self.rows.head(rows))

    def totals(self, **aggregates: nw.Expr) -> dict[str, Any]:
        """The value of each of these aggregates over all the rows."""
        return dict(_fetch(self.rows.select(**aggregates)).to_pylist()[0])

    def tally(self, keys: Mapping[str, nw.Expr], most: int, summed: nw.Expr | None = None) -> pa.Table | None:
        """Each combination of the keys, with its number of `ROWS` and the "sum" of any `summed`.

        If there are more than `most`, none is fetched and the result is None.
        """
        columns = dict(keys)
        aggregates = {ROWS: nw.len()}
        if summed is not None:
            columns["sum"] = summed
            aggregates["sum"] = nw.col("sum").sum()
        groups = self.rows.select(**columns).group_by(*keys).agg(**aggregates).head(most + 1)
        # The engine itself withholds too many, which spares a pass to count them.
        groups = groups.with_columns(nw.len().alias(_GROUPS)).filter(nw.col(_GROUPS) <= most).drop(_GROUPS)
        tally = _fetch(groups)
        if tally.num_rows:
            return tally
        if not self.first(1).totals(rows=nw.len())["rows"]:
            raise InputError("There are no cases: the lazy frame has no rows.")
        return None


def _fetch(frame: nw.LazyFrame[Any]) -> pa.Table:
    return frame.collect(backend="pyarrow").to_native()


def as_table(columns: Mapping[str, pa.ChunkedArray]) -> Table:
    """Fetched columns, read as those of any data frame are. Engines differ in which zero and which NaN they keep."""
    plain = {}
    for name, cells in columns.items():
        plain[name] = cells
        if pa.types.is_floating(cells.type):
            values = cells.to_numpy()
            is_null = cells.is_null().to_numpy()
            plain[name] = pa.array(np.where(np.isnan(values), np.nan, values + 0), mask=is_null)
    return table_from_columns(plain)


def number(value: float) -> nw.Expr:
    """A constant in double precision. It goes as text, since SQL takes 0.1 for a decimal."""
    return nw.lit(repr(float(value))).cast(nw.Float64)


def stored(value: float, is_single: bool) -> float:
    """The number that a column in single or double precision holds for this one."""
    with np.errstate(over="ignore"):
        return float(np.float32(value)) if is_single else value
