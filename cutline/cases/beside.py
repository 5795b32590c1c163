"""What a rule reads beside its score: each row's group, or its second score."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from cutline.cells.categories import categories
from cutline.cells.quantities import Conventions, read_quantity
from cutline.cells.score_cells import Scores
from cutline.metrics import Floats, InputError, PerGroup, Rule, SecondTest
from cutline.tables.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Beside:
    """`seconds` has each second score by its column and order of words, or why it cannot be read. `columns` are the
    names in this table, where a validation file has others.
    """

    table: Table
    conventions: Conventions
    seconds: Mapping[tuple[str, tuple[str, ...]], Scores | InputError] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    _places: dict[object, Floats] = field(default_factory=dict, init=False)

    def __call__(self, rule: Rule) -> Floats:
        """For every row of the table: its second score, or the place of its group. NaN stands for none."""
        if rule.second_test:
            return self.second(rule.second_test).values
        groups = rule.per_group
        assert groups
        key = groups.column, groups.names, groups.edges
        if (found := self._places.get(key)) is None:
            if len(self._places) > 3:
                self._places.clear()
            found = self._places[key] = self._grouped(groups)
        return found

    def second(self, test: SecondTest) -> Scores:
        found = self.seconds.get((test.column, test.order))
        if isinstance(found, Scores):
            return found
        raise (found or InputError(f"“{test.column}” has not been read as a second test.")).with_traceback(None)

    def _grouped(self, groups: PerGroup) -> Floats:
        column = self.table.find(self.columns.get(groups.column, groups.column))
        if groups.edges:
            quantity = read_quantity(self.table, column, self.conventions)
            edges = list(map(quantity.edge, groups.edges))
            for edge in edges:
                quantity.check_edge(edge)
            return np.where(quantity.known, np.searchsorted(edges, quantity.values, "right"), np.nan)
        values = categories(self.table, column, groups.names)
        places = np.full(len(values.names), np.nan)
        for place, name in enumerate(groups.names):
            with suppress(InputError):  # other data need not have every group
                places[values.place(name)] = place
        return places[values.codes]
