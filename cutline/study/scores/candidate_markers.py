"""The markers that a combination picks from: those that were named, or every usable column."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cutline import metrics as m
from cutline.cases.case_selection import select_cases
from cutline.cases.cases import Cases
from cutline.cases.marker_columns import IN_DOUBT, MarkerColumns
from cutline.cases.roster import Roster
from cutline.cases.selection import Selection
from cutline.cells.score_cells import OrderQuestion, Score, Scores

from .formula import Formula, FormulaTerm
from .score_inputs import ScoreInputs, in_usable_rows


@dataclass(frozen=True, eq=False, repr=False)
class CandidateMarkers:
    """The markers that a combination's were, or are to be, picked from.

    Attributes:
        values: A row for each of `names`, and a column for each case.
        sample: Those cases.
        rows: Flags the table's rows that they are.
        in_doubt: The columns that would be candidates if a question about their cells were answered.
    """

    names: tuple[str, ...]
    values: m.Floats
    sample: m.Sample
    rows: m.Flags
    in_doubt: tuple[str, ...] = ()

    @classmethod
    def usable(cls, markers: MarkerColumns) -> Self:
        """Every usable column of a table."""
        return cls(
            names=tuple(score.column for score in markers.scores),
            values=markers.panel.values,
            sample=markers.panel.sample,
            rows=markers.rows,
            in_doubt=tuple(column.column for column in markers.left_out if column.reason == IN_DOUBT),
        )

    @classmethod
    def named(cls, names: tuple[str, ...], inputs: ScoreInputs, roster: Roster, selection: Selection) -> Self:
        """The markers of these names, each read with its questions, in the cases that have any of them."""
        values = np.array([_values_to_rank(inputs, roster, name) for name in m.in_steps(names, "Reading the markers")])
        gaps = {"every marker is missing": np.isnan(values).all(axis=0)}
        cases = cases_before_scoring(roster, selection, inputs.score.column, gaps)
        return cls(names=names, values=values[:, cases.used], sample=cases.used_sample, rows=cases.used)

    def strongest_first(self) -> tuple[str, ...]:
        """The names of the candidates that can be picked, by their ROC areas."""
        return tuple(self.names[marker] for marker in m.ranked_candidates(self.sample, self.values))

    def sources_of(self, terms: tuple[FormulaTerm, ...], formulas: tuple[Formula, ...]) -> m.Ints:
        """The place of the candidate behind each of a model's terms, or `ALWAYS_IN` where there is none.

        A formula of one column, such as its square root, stands for that column.
        """
        places = {name: place for place, name in enumerate(self.names)}
        for formula in formulas:
            if len(formula.columns) == 1 and formula.columns[0] in places:
                places.setdefault(formula.name, places[formula.columns[0]])
        return np.array([places.get(term.column, m.ALWAYS_IN) for term in terms])

    def pool(self, cases: Cases, sources: m.Ints, logs: tuple[str, ...], by_hand: bool) -> m.MarkerPool | None:
        """What each fold of these cases picks from; None if there was nothing to pick.

        Where all the markers that were picked `by_hand` enter as logarithms, so do those that may take their places.
        """
        values = self._values_in(cases.used)
        logged = np.array([name in logs for name in self.names], bool)
        if by_hand and logged[sources[sources != m.ALWAYS_IN]].all():
            logged[:] = True
        logged &= ~(values < 0).any(axis=1)
        return m.MarkerPool.of(cases.used_sample, values, logged, sources, are_best=not by_hand)

    def _values_in(self, rows: m.Flags) -> m.Floats:
        """The candidates' values in some of the table's rows, with NaN in any row that they were not read in."""
        if np.array_equal(rows, self.rows):
            return self.values
        values = np.full((len(self.names), np.count_nonzero(rows)), np.nan)
        values[:, self.rows[rows]] = self.values[:, rows[self.rows]]
        return values


def cases_before_scoring(roster: Roster, selection: Selection, name: str, gaps: dict[str, m.Flags]) -> Cases:
    """The cases that a score will have, before its values are known. They are the rows that have none of the `gaps`."""
    zeros = in_usable_rows(roster, Scores(np.zeros(roster.table.rows), gaps))
    # Rows that all have one score look like a count table. The real score asks about that.
    settled = replace(selection, not_count=tuple(roster.table.columns))
    return select_cases(roster, settled, Score(name), zeros)


def _values_to_rank(inputs: ScoreInputs, roster: Roster, name: str) -> m.Floats:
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
