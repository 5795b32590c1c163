"""A whole rule that needs no study: how its columns are read, its score, its thresholds, its words and its tests."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline import metrics as m
from cutline.cells.dates import typed_day
from cutline.cells.quantities import typed_number
from cutline.files.program_columns import columns_by_name, is_frame, table_from_columns
from cutline.tables.cell_text import tidy
from cutline.tables.table import Table
from cutline.words import all_quoted

from .portable_columns import DateColumn, NumberColumn, PlainData, PortableColumn
from .portable_scores import PortableScore, readings_behind, with_inputs

CellValue = float | str | None
Row = dict[str, CellValue]


class MadeUpCase(PlainData, frozen=True):
    """A test of a rule: what it is `about`, its `cells` by column, and the `call` that it must get."""

    about: str
    cells: Row
    call: str | None


@dataclass(frozen=True, repr=False)
class PortableRule:
    """A rule that calls the rows of any data frame.

    Attributes:
        group: How the column of any groups is read: as a group's place, or as the number that the bands divide.
        second: The score of any second test.
        words: Sentences on the rule, by their headings. The first states it.
        titles: What people call a column, where that is not its name.
    """

    rule: m.Rule
    score: PortableScore
    lower_is_event: bool = False
    group: PortableColumn | None = None
    second: PortableScore | None = None
    words: dict[str, str] = field(default_factory=dict)
    tests: tuple[MadeUpCase, ...] = ()
    titles: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<{self.text}>"

    @property
    def text(self) -> str:
        """The rule in one sentence."""
        return next(iter(self.words.values()), "A rule")

    @property
    def scores_read(self) -> list[PortableScore]:
        """The score, and any group and second test."""
        return [score for score in (self.score, self.group, self.second) if score]

    @property
    def readings(self) -> dict[str, list[PortableColumn]]:
        """The ways in which each column is read."""
        return readings_behind(*self.scores_read)

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that the rule needs."""
        return tuple(self.readings)

    @property
    def number_columns(self) -> list[NumberColumn]:
        """The readings of those columns that hold numbers."""
        return [score for score in with_inputs(*self.scores_read) if isinstance(score, NumberColumn)]

    @property
    def band_edges(self) -> list[float]:
        """The numbers or days at which the groups' column is divided. Empty unless the groups are bands."""
        if not self.rule.by_group:
            return []
        read = typed_day if isinstance(self.group, DateColumn) else typed_number
        return list(np.array([read(edge) for edge in self.rule.by_group.groups.edges], float).tolist())

    def apply(self, frame: Any) -> NDArray[np.object_]:
        """The call of each row of a data frame or a dictionary of columns; None where it has no score or no group."""
        return self.rule.named_calls(self.read(self._table(frame)))

    def scores(self, frame: Any) -> m.Floats:
        """The score of each row, or NaN. Ordered words count as 1, 2, 3 and so on."""
        return self.score.values(self._table(frame))

    def read(self, table: Table) -> m.Readings:
        """A table's rows, as the thresholds see them."""
        return m.Readings(self.score.values(table), self.lower_is_event, _OtherColumns(self, table))

    def _table(self, frame: Any) -> Table:
        if not is_frame(frame):
            raise m.InputError(f"Give a data frame or a dictionary that has {all_quoted(self.columns)}.")
        columns = {tidy(name): cells for name, cells in columns_by_name(frame).items()}
        lacking = [column for column in self.columns if column not in columns]
        if lacking:
            raise m.InputError(f"This rule needs each case's {all_quoted(lacking)} too.")
        return table_from_columns({column: columns[column] for column in self.columns})


@dataclass(frozen=True, eq=False, repr=False)
class _OtherColumns:
    """A table as the `metrics.ColumnReader` of one rule."""

    portable: PortableRule
    table: Table

    def group_places(self, groups: m.Groups) -> m.Floats:
        assert self.portable.group
        values = self.portable.group.values(self.table)
        return m.band_places(self.portable.band_edges, values) if groups.edges else values

    def second_scores(self, test: m.SecondTest) -> m.Floats:
        assert self.portable.second
        return self.portable.second.values(self.table)


def table_of_rows(rows: list[Row]) -> Table:
    """Some made-up rows as a table. A column that mixes numbers and words holds them all as text."""
    return table_from_columns({column: np.array([row[column] for row in rows], object) for column in rows[0]})
