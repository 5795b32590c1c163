"""What the fits of all scores that are computed from other columns have in common."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cutline.cases.selection import Selection
from cutline.cells.score_cells import Score
from cutline.tables.table import Table

from .definition import ColumnPairs, ScoreFit
from .derived_columns import CODE_FIELDS
from .score_inputs import ScoreInputs

if TYPE_CHECKING:
    from cutline.study.study_cases import StudyCases


@dataclass(frozen=True)
class DerivedReading(Score):
    """A derived score's settings, with the `basis` of its values, so that two are equal only where their values are."""

    basis: object = None


class DerivedFit(ScoreFit):
    """A fit whose values are computed from its `inputs`."""

    inputs: ScoreInputs

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(reading.column for reading in self.inputs.readings)

    def inputs_in(self, pairs: ColumnPairs | None) -> ScoreInputs:
        """How to read the inputs in one file."""
        return replace(self.inputs, pairs=pairs)

    def reading(self, score: Score, pairs: ColumnPairs | None) -> Score:
        """The score's settings, with its columns' codes as its own, so that the accounts and the methods give them."""
        settings: dict[str, Any] = dict(vars(self.inputs.score))
        for kind in CODE_FIELDS:
            codes = []
            for reading in self.inputs.readings:
                codes += [f"{reading.column}={code}" for code in getattr(reading, kind) if "=" not in code]
            settings[kind] = tuple(codes)
        return DerivedReading(**settings, basis=(self, pairs))

    def percent_inputs(self, study: "StudyCases", table: Table, selection: Selection) -> frozenset[str]:
        inputs = self.inputs_in(study.column_pairs(table))
        return study.cached(ScoreInputs.in_percent, inputs, study.roster(table, selection))
