"""A risk that has been recalibrated: another score, put through a line that was once fitted and now stays as it is."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.roster import Roster
from cutline.cases.selection import Selection
from cutline.cells.score_cells import ROUNDING, Score, Scores, read_scores
from cutline.tables.table import Table

from .definition import ColumnPairs, ScoreDefinition, ScoreFit
from .derived_fit import DerivedReading
from .formula import Formula

if TYPE_CHECKING:
    from cutline.study.study_cases import StudyCases

_SAME_LINE = 1e-6


@dataclass(frozen=True)
class Recalibration(ScoreDefinition["RecalibrationFit"]):
    """The true risk, from 0 to 1, that the score in `column` stands for by a `line`.

    The line is kept and not fitted again, so that it can be tested in later patients.
    """

    name: str
    column: str
    line: m.RiskLine
    with_slope: bool

    def __post_init__(self) -> None:
        if not (math.isfinite(self.line.intercept) and 0 < self.line.slope < math.inf):
            raise m.InputError("A recalibration needs a finite intercept, and a slope above 0.")

    def table_columns(self, formulas: Sequence[Formula]) -> tuple[str, ...]:
        return (self.column,)

    def fit(self, study: "StudyCases") -> "RecalibrationFit":
        """The line on its score. The cases that it was fitted to, if they are at hand, get cross-validated risks."""
        original = study.cases_of(self.column)
        if not original.possible_scale:
            raise m.InputError(f"“{self.column}” is not a probability, so it cannot be recalibrated.")
        fitted_to: Cases | None = original
        fitting = study.analysis.record.fitting(self.name)
        if fitting and fitting.validation:
            fitted_to = None
            with suppress(m.InputError):
                fitted_to = study.validation_cases(self.column)
        original_fit = study.fit_of(self.column)

        def fit_anew() -> RecalibrationFit:
            fit = RecalibrationFit(self, original_fit, original.score, original.possible_scale or 1)
            return _with_cross_validation(fit, fitted_to) if fitted_to else fit

        return study.cache.fits.get((self, original, fitted_to), fit_anew)


def predicted_risks(cases: Cases) -> m.Floats:
    """The risk, from 0 to 1, that each case's score stands for."""
    return m.as_risk(
        cases.counts.sign * cases.scores.values[cases.used], cases.score.lower_is_event, cases.possible_scale or 1
    )


def _with_cross_validation(fit: "RecalibrationFit", cases: Cases) -> "RecalibrationFit":
    """The fit with cross-validated risks for these cases, if its line is theirs."""
    line = fit.definition.line
    with suppress(m.InputError):
        risks = predicted_risks(cases)
        own = m.fit_risk_line(cases.used_sample, risks, fit.definition.with_slope, start=line)
        if abs(own.intercept - line.intercept) + abs(own.slope - line.slope) < _SAME_LINE:
            cross_validated = m.cross_validated_risks(cases.used_sample, risks, fit.definition.with_slope, line)
            return replace(fit, fitted_to=cases, cross_validated=cross_validated)
    return fit


@dataclass(frozen=True, eq=False, repr=False)
class RecalibrationFit(ScoreFit):
    """A recalibration, with the fit and the reading of its `original` score, whose risks are on a `scale` of 1 or 100.

    `fitted_to` are the cases that gave its line, and `cross_validated` their risks.
    """

    definition: Recalibration
    original_fit: ScoreFit
    original: Score
    scale: float
    fitted_to: Cases | None = None
    cross_validated: m.Floats | None = None

    def original_score(self, true_risk: float) -> float:
        """The original score that stands for a true risk. The browser replays this."""
        risk = self.definition.line.predicted_risk(true_risk)
        return self.scale * (1 - risk if self.original.lower_is_event else risk)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.original_fit.columns

    def reading(self, score: Score, pairs: ColumnPairs | None) -> Score:
        return DerivedReading(**vars(score), basis=(self, pairs))

    def scores_in(self, roster: Roster, pairs: ColumnPairs | None) -> Scores:
        scores = self._original_scores(roster, pairs)
        sign = -1 if self.original.lower_is_event else 1
        risks = self.definition.line.true_risks(m.as_risk(sign * scores.values, sign < 0, self.scale))
        if self.fitted_to and self._are_rows_of(self.fitted_to, roster):
            risks[self.fitted_to.used] = self.cross_validated
        return Scores(risks, scores.unusable)

    def _original_scores(self, roster: Roster, pairs: ColumnPairs | None) -> Scores:
        scores = self.original_fit.scores_in(roster, pairs)
        if scores is None:
            column = roster.table.find(dict(pairs or ()).get(self.original.column, self.original.column))
            scores = read_scores(roster.table, replace(self.original, column=column), roster.in_scope.kept)
        values = scores.values[roster.in_scope.kept & ~np.isnan(scores.values)]
        highest = values.max(initial=0)
        is_on_scale = highest <= self.scale * (1 + ROUNDING) and (self.scale == 1 or highest > 1 or scores.percent)
        if values.min(initial=0) < 0 or not is_on_scale:
            raise m.InputError(
                f"Here “{self.original.column}” is not a risk from 0 to {self.scale:g}, as it was when it was "
                "recalibrated. Check its scale and its missing codes."
            )
        return scores

    @staticmethod
    def _are_rows_of(cases: Cases, roster: Roster) -> bool:
        is_same_file = (cases.table.fingerprint, cases.table.rows) == (roster.table.fingerprint, roster.table.rows)
        return is_same_file and bool(roster.in_scope.kept[cases.used].all())

    def percent_inputs(self, study: "StudyCases", table: Table, selection: Selection) -> frozenset[str]:
        return self.original_fit.percent_inputs(study, table, selection)

    @property
    def digest(self) -> str:
        return self.original_fit.digest

    @property
    def fits_its_direction(self) -> bool:
        return True

    @property
    def categories(self) -> Mapping[str, Sequence[str]]:
        return self.original_fit.categories

    def allowing_for_fit(self, study: "StudyCases", p: float) -> float:
        """A line changes no ranking, so the original score's own p-value holds."""
        return max(p, study.on_column(self.definition.column).area_p or 0)

    def counts_if_copied(self, study: "StudyCases", development: Cases) -> m.Counts:
        original = study.cases_of(self.definition.column)
        return study.cached(self._through_the_line, self.original_fit.counts_if_copied(study, original))

    def _through_the_line(self, counts: m.Counts) -> m.Counts:
        risks = self.definition.line.true_risks(m.as_risk(counts.scores, counts.lower_is_event, self.scale))
        event = np.repeat([True, False], len(risks))
        has_cases = counts.cells > 0
        return m.Counts.of(event[has_cases], np.tile(risks, 2)[has_cases], counts.cells[has_cases].astype(np.int64))
