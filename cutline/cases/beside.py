"""The columns that a rule reads beside its score: each row's group, and its result of a second test."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from cutline import metrics as m
from cutline.cells.categories import read_categories
from cutline.cells.quantities import Conventions, read_quantity
from cutline.cells.score_cells import Scores
from cutline.tables.table import Table

MOST_KEPT = 4  # ways of grouping the rows


@dataclass(frozen=True, eq=False, repr=False)
class Beside:
    """A table as a `metrics.ColumnReader`.

    `seconds` has each second score by its column and its order of words, or the reason why it cannot be read.
    `columns` gives a column's name in this table, where a validation file has another.
    """

    table: Table
    conventions: Conventions
    seconds: Mapping[tuple[str, tuple[str, ...]], Scores | m.InputError] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    _places: dict[m.Groups, m.Floats] = field(default_factory=dict, init=False)

    def second(self, test: m.SecondTest) -> Scores:
        """A second test's results, as they were read."""
        scores = self.seconds.get((test.column, test.order))
        if scores is None:
            raise m.InputError(f"“{test.column}” has not been read as a second test.")
        if isinstance(scores, m.InputError):
            raise scores.with_traceback(None)
        return scores

    def second_scores(self, test: m.SecondTest) -> m.Floats:
        """Each row's result of a second test, or NaN."""
        return self.second(test).values

    def group_places(self, groups: m.Groups) -> m.Floats:
        """Each row's group, as its place among the groups' names, or NaN."""
        places = self._places.get(groups)
        if places is None:
            column = self.table.find(self.columns.get(groups.column, groups.column))
            places = self._bands(column, groups) if groups.edges else self._categories(column, groups)
            if len(self._places) >= MOST_KEPT:
                self._places.clear()
            self._places[groups] = places
        return places

    def _bands(self, column: str, groups: m.Groups) -> m.Floats:
        quantity = read_quantity(self.table, column, self.conventions)
        edges = [quantity.read_edge(text) for text in groups.edges]
        for edge in edges:
            quantity.check_edge(edge)
        return m.band_places(edges, np.where(quantity.is_known, quantity.values, np.nan))

    def _categories(self, column: str, groups: m.Groups) -> m.Floats:
        values = read_categories(self.table, column, groups.names)
        places = np.full(len(values.names), np.nan)
        for place, name in enumerate(groups.names):
            with suppress(m.InputError):  # other data need not have every group
                places[values.place(name)] = place
        return places[values.codes]
