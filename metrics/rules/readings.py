"""What a rule reads of each row: its score, and perhaps its group and the result of a second test."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from ..alerts.timed_scores import TimedScores
from ..arrays import Flags, Floats, Ints
from ..counts.score_arrays import as_scores
from ..errors import InputError

MOST_GROUPS = 8

RowSelection = Flags | Ints | slice


@dataclass(frozen=True)
class Groups:
    """The groups that a column divides the rows into. With `edges`, they are bands of a number, lowest first."""

    column: str
    names: tuple[str, ...]
    edges: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < len(set(self.names)) == len(self.names) <= MOST_GROUPS:
            raise InputError(f"Give one cutoff for each group, and at most {MOST_GROUPS} groups.")
        if self.edges and len(self.edges) + 1 != len(self.names):
            raise InputError(f"Give a cutoff for each band of “{self.column}”.")


@dataclass(frozen=True)
class SecondTest:
    """The column of a second test. Its direction and the `order` of its words are part of what a cutoff on it means."""

    column: str
    lower_is_event: bool = False
    order: tuple[str, ...] = ()


class ColumnReader(Protocol):
    """Reads the columns that a rule needs beside its score, for every row of a table. NaN stands for no value."""

    def group_places(self, groups: Groups) -> Floats:
        """Each row's group, as its place among the groups' names."""

    def second_scores(self, test: SecondTest) -> Floats:
        """Each row's result of a second test."""


@dataclass(frozen=True, eq=False, repr=False)
class PlainColumns:
    """A `ColumnReader` of values that a program holds, by column. It knows no missing codes and no ordered words."""

    values: Mapping[str, ArrayLike] = field(default_factory=dict)

    def _column(self, name: str) -> ArrayLike:
        if name not in self.values:
            raise InputError(f"This rule needs each case's “{name}” too.")
        return self.values[name]

    def group_places(self, groups: Groups) -> Floats:
        if groups.edges:
            numbers = as_scores(self._column(groups.column))
            return band_places(as_scores(groups.edges), numbers)
        places = {name.casefold(): place for place, name in enumerate(groups.names)}
        cells = np.ravel(np.asarray(self._column(groups.column), object))
        return np.array([places.get(_as_name(cell).casefold(), np.nan) for cell in cells], float)

    def second_scores(self, test: SecondTest) -> Floats:
        return as_scores(self._column(test.column))


def _as_name(cell: object) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return str(cell).strip()


def band_places(edges: ArrayLike, numbers: Floats) -> Floats:
    """The band between ascending edges that each number is in, or NaN for none. A band holds its lower edge."""
    return np.where(np.isnan(numbers), np.nan, np.searchsorted(edges, numbers, "right"))


@dataclass(frozen=True, eq=False, repr=False)
class Readings:
    """Some `rows` of a table, as a rule sees them. `table_scores` and the `reader` cover all the table's rows.

    Where the rows are stays, each one's score is the peak of its `timed` scores.
    """

    table_scores: Floats
    lower_is_event: bool = False
    reader: ColumnReader = field(default_factory=PlainColumns)
    rows: RowSelection = field(default_factory=lambda: slice(None))
    timed: TimedScores | None = None

    @property
    def scores(self) -> Floats:
        return self.table_scores[self.rows]

    @property
    def scores_to_call(self) -> Floats:
        """The scores, with one beyond every cutoff for an event that has none in time."""
        if not self.timed:
            return self.scores
        sign = -1 if self.lower_is_event else 1
        return np.where(sign * self.scores < self.timed.least, -sign * np.inf, self.scores)

    def group_places(self, groups: Groups) -> Floats:
        """Each row's group, as its place among the groups' names, or NaN."""
        return self._of_rows(self.reader.group_places(groups))

    def second_scores(self, test: SecondTest) -> Floats:
        """Each row's result of a second test, or NaN."""
        return self._of_rows(self.reader.second_scores(test))

    def _of_rows(self, column: Floats) -> Floats:
        if len(column) != len(self.table_scores):
            raise InputError("Give one second score or group for each score.")
        return column[self.rows]

    def take(self, rows: RowSelection) -> Self:
        """Some of these rows."""
        return replace(self, rows=np.arange(len(self.table_scores))[self.rows][rows])
