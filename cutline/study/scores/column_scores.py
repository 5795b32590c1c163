"""Scores that are a column of the table: one that the user named, and one that was picked from a ranking."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from cutline import metrics as m
from cutline.cases.roster import Roster
from cutline.cells.score_cells import Score
from cutline.study.record import Picking
from cutline.study.usable_markers import ranked_markers

from .definition import ColumnPairs, ScoreDefinition, ScoreFit

if TYPE_CHECKING:
    from cutline.study.analysis import Analysis
    from cutline.study.study_cases import StudyCases

    from .formula import Formula


@dataclass(frozen=True)
class ColumnScore(ScoreDefinition["ColumnScore"], ScoreFit):
    """A score that is read from the column of its name. With nothing to fit, it is its own fit."""

    name: str

    def table_columns(self, formulas: Sequence["Formula"]) -> tuple[str, ...]:
        return self.columns

    def fit(self, study: "StudyCases") -> Self:
        return self

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.name,)

    def reading(self, score: Score, pairs: ColumnPairs | None) -> Score:
        return score

    def scores_in(self, roster: Roster, pairs: ColumnPairs | None) -> None:
        return None


@dataclass(frozen=True)
class PickedMarker(ColumnScore):
    """A column that was opened from a ranking of the markers. Each resample takes the one at the same place."""

    picking: Picking

    def allowing_for_fit(self, study: "StudyCases", p: float) -> float:
        """The ranking's own p-value, which allows for every marker that was tried."""
        place = place_in_ranking(study, self.name)
        if place is None:
            return min(1.0, p * self.picking.tried)
        _, ranked = ranked_markers(study)
        return max(p, ranked[place - 1].p_adjusted)

    def repick(self, study: "StudyCases", goal: m.Goal | None) -> m.Repicked | None:
        return repick_marker(study, self.name, goal)

    def repicking_cost(self, study: "StudyCases") -> int:
        return self.picking.tried * study.cases_of(self.name).counts.rows

    def repicking_note(self, name: str, same: str) -> str:
        return (
            f"{name} was picked as {self.picking}, so for the table each resample picks a marker and its direction "
            f"again. This one came up {same} of the time."
        )


def column_definition(analysis: "Analysis", column: str) -> ColumnScore:
    """A column as a score. It is a picked marker if the record says that it was picked in these patients."""
    picking = analysis.record.picking(column, analysis.scope)
    return PickedMarker(column, picking) if picking else ColumnScore(column)


def repick_marker(study: "StudyCases", column: str, goal: m.Goal | None) -> m.Repicked | None:
    """The bootstrap in which each resample takes the marker at this column's place; None if it has no place."""
    place = place_in_ranking(study, column)
    if place is None:
        return None
    markers, ranked = ranked_markers(study)
    analysis = study.analysis
    risk_scale = study.cases_of(column).risk_scale
    return study.cached(
        m.repick, markers.panel, tuple(ranked), place, analysis.bootstrap, goal, risk_scale, analysis.prevalence
    )


def place_in_ranking(study: "StudyCases", column: str) -> int | None:
    """A column's place, from 1, in the ranking of the present cases; None if it is not ranked.

    A marker that the user has turned against its suggested direction owes nothing to the ranking, and has no place.
    """
    markers, ranked = ranked_markers(study)
    lower_is_event = study.analysis.score(column).lower_is_event
    for place, marker in enumerate(ranked, 1):
        if markers.scores[marker.marker].column == column and marker.lower_is_event == lower_is_event:
            return place
    return None
