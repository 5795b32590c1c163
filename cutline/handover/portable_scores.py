"""The scores that a rule computes once it is handed over, with all that was fitted held as numbers."""

import numpy as np

from cutline import metrics as m
from cutline.cells.score_cells import ROUNDING
from cutline.metrics import cached_property
from cutline.study.scores.formula import Formula
from cutline.tables.table import Table

from .portable_columns import DateColumn, NumberColumn, PlainData, PortableColumn, WordColumn


class FormulaScore(PlainData, frozen=True, dict=True, tag="formula"):
    """A typed formula. Its `inputs` read its terms, in the order in which it first names them."""

    name: str
    text: str
    inputs: "tuple[PortableScore, ...]"

    @cached_property
    def formula(self) -> Formula:
        """The text, parsed."""
        return Formula(self.name, self.text)

    def values(self, table: Table) -> m.Floats:
        """Each row's value, or NaN where an input is missing or the formula is undefined."""
        inputs = [score.values(table) for score in self.inputs]
        values = self.formula.values(dict(zip(self.formula.terms, inputs, strict=True)))
        return np.where(np.isnan(inputs).any(axis=0), np.nan, values)


class ModelScore(PlainData, frozen=True, tag="logistic model"):
    """The risk whose log-odds are the `intercept`, and each of the `inputs` times its coefficient.

    An input with a floor enters as ln(max(input, floor)). `text` is the same model as a formula, for people to read.
    """

    name: str
    text: str
    intercept: float
    coefficients: tuple[float, ...]
    floors: tuple[float | None, ...]
    inputs: "tuple[PortableScore, ...]"

    def values(self, table: Table) -> m.Floats:
        """Each row's risk, or NaN."""
        scales = np.ones(len(self.inputs))  # they play a part only in fitting
        model = m.LogisticModel(self.intercept, np.array(self.coefficients), np.array(self.floors, float), scales)
        return model.risks(np.column_stack([score.values(table) for score in self.inputs]))


class RecalibratedScore(PlainData, frozen=True, tag="recalibration"):
    """The true risk that an `original` one, on a `scale` of 1 or 100, stands for by a `line`."""

    name: str
    line: m.RiskLine
    scale: float
    lower_is_event: bool
    original: "PortableScore"

    @property
    def inputs(self) -> "tuple[PortableScore, ...]":
        """The one score that this is computed from."""
        return (self.original,)

    def values(self, table: Table) -> m.Floats:
        """Each row's true risk, or NaN where the original is off its scale."""
        original = self.original.values(table)
        oriented = -original if self.lower_is_event else original
        risks = self.line.true_risks(m.as_risk(oriented, self.lower_is_event, self.scale))
        return np.where((original >= 0) & (original <= self.scale * (1 + ROUNDING)), risks, np.nan)


ComputedScore = FormulaScore | ModelScore | RecalibratedScore
PortableScore = NumberColumn | WordColumn | DateColumn | FormulaScore | ModelScore | RecalibratedScore


def with_inputs(*scores: PortableScore) -> list[PortableScore]:
    """Some scores and all that go into them, each once, and each after its own inputs."""
    in_order: list[PortableScore] = []
    for score in scores:
        if isinstance(score, ComputedScore):
            in_order += with_inputs(*score.inputs)
        in_order.append(score)
    return list(dict.fromkeys(in_order))


def readings_behind(*scores: PortableScore) -> dict[str, list[PortableColumn]]:
    """The columns that these scores take, each with every way in which they read it."""
    readings: dict[str, list[PortableColumn]] = {}
    for score in with_inputs(*scores):
        if isinstance(score, PortableColumn):
            readings.setdefault(score.column, []).append(score)
    return readings
