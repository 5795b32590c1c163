"""The markers that a combination picks from: those that were named, or every usable column."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cutline import metrics as m
from cutline.cases.case_selection import select_cases
from cutline.cases.cases import Cases, Selection
from cutline.cases.marker_columns import IN_DOUBT, MarkerColumns
from cutline.cases.roster import Roster
from cutline.cells.score_cells import OrderQuestion, Score, Scores

from .derived_columns import Inputs, supplied


@dataclass(frozen=True, eq=False, repr=False)
class Candidates:
    """`values` has a row for each of `names`, and a column for each of the table's `rows` that are marked, which the
    `sample` holds. The columns `in_doubt` would be candidates if a question about their cells were answered.
    """

    names: tuple[str, ...]
    values: m.Floats
    sample: m.Sample
    rows: m.Flags
    in_doubt: tuple[str, ...] = ()

    @classmethod
    def usable(cls, markers: MarkerColumns) -> Self:
        names = tuple(score.column for score in markers.scores)
        in_doubt = tuple(column.column for column in markers.left_out if column.reason == IN_DOUBT)
        return cls(names, markers.panel.values, markers.panel.sample, markers.rows, in_doubt)

    @classmethod
    def named(cls, names: tuple[str, ...], inputs: Inputs, roster: Roster, selection: Selection) -> Self:
        """These markers, each read with its questions, in the cases that have any of them."""
        values = np.array([_ranked_values(inputs, roster, name) for name in m.in_steps(names, "Reading the markers")])
        gaps = {"every marker is missing": np.isnan(values).all(axis=0)}
        cases = cases_without_score(roster, selection, inputs.score.column, gaps)
        return cls(names, values[:, cases.used], cases.used_sample, cases.used)

    def ranked(self) -> tuple[str, ...]:
        """The names of those that can be picked, strongest first."""
        return tuple(self.names[marker] for marker in m.ranked_candidates(self.sample, self.values))

    def values_in(self, rows: m.Flags) -> m.Floats:
        """Their values in some of the table's rows, with NaN in any row that they were not read in."""
        if np.array_equal(rows, self.rows):
            return self.values
        values = np.full((len(self.names), np.count_nonzero(rows)), np.nan)
        values[:, self.rows[rows]] = self.values[:, rows[self.rows]]
        return values


def cases_without_score(roster: Roster, selection: Selection, name: str, gaps: dict[str, m.Flags]) -> Cases:
    """The cases that a score will have, before its values are known. They are the rows that have none of the `gaps`."""
    alike = supplied(roster, Scores(np.zeros(roster.table.rows), gaps))
    # Rows that all have one score look like a count table. The real score asks about that.
    settled = replace(selection, not_count=tuple(roster.table.columns))
    return select_cases(roster, settled, Score(name), alike)


def _ranked_values(inputs: Inputs, roster: Roster, name: str) -> m.Floats:
    """A marker's numbers. Two words need no order, since either direction may be picked."""
    try:
        return inputs.numbers(roster, name).values
    except OrderQuestion as question:
        if len(question.words) != 2:
            raise m.InputError(
                f"“{name}” holds words with no order, so it cannot be ranked among the markers. Leave it out."
            ) from None
        words, gaps = inputs.words(roster, name)
        return np.where(gaps, np.nan, words.rows_with(question.words[:1]))
