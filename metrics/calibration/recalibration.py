"""Logistic recalibration: the true log-odds as a straight line in the predicted ones."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..designs.folds import deal_folds, draw_lots
from ..designs.sample import Sample
from ..errors import InputError
from ..progress import in_parallel
from .logistic import expit, fit_logistic, logit

_FOLDS = 10
_SEED = 1
_NO_CLASS = 2
_FEWEST_IN_A_CLASS = 5
_TOO_FEW = f"Recalibrating takes at least {_FEWEST_IN_A_CLASS} events and non-events whose risks overlap."


@dataclass(frozen=True)
class RiskLine:
    """The line logit(true risk) = `intercept` + `slope` × logit(predicted risk). Risks of 0 and 1 stay as they are."""

    intercept: float
    slope: float

    def true_risks(self, predicted: Floats) -> Floats:
        """The true risk for each predicted one.

        >>> RiskLine(np.log(2), 1).true_risks(np.array([0, 0.2, 1])).round(3).tolist()
        [0.0, 0.333, 1.0]
        """
        with np.errstate(divide="ignore", invalid="ignore"):
            return expit(self.intercept + self.slope * logit(np.clip(predicted, 0, 1)))

    def predicted_risk(self, true_risk: float) -> float:
        """The predicted risk that stands for a true one. The browser replays this, so it keeps to plain arithmetic."""
        if true_risk <= 0 or true_risk >= 1:
            return min(1, max(0, true_risk))
        odds: float = (true_risk / (1 - true_risk) * float(np.exp(-self.intercept))) ** (1 / self.slope)
        return odds / (1 + odds)


def fit_risk_line(sample: Sample, predicted: Floats, with_slope: bool, start: RiskLine | None = None) -> RiskLine:
    """The line by maximum likelihood, under the sample's weights. Without the slope, that stays 1."""
    rows = (predicted > 0) & (predicted < 1) & (sample.weights > 0)
    event = sample.event[rows]
    if event.all() or not event.any():
        raise InputError(_TOO_FEW)
    logits = logit(predicted[rows])
    weights = sample.weights[rows] / sample.weights[rows].mean()
    ones = np.ones(len(logits))
    start = start or RiskLine(0, 1)
    if with_slope:
        fit = fit_logistic(np.array([ones, logits]), weights * event, weights, np.array([start.intercept, start.slope]))
    else:
        fit = fit_logistic(ones[None], weights * event, weights, np.array([start.intercept]), offset=logits)
    if fit is None:
        raise InputError(_TOO_FEW)
    intercept, *slope = fit.coefficients.tolist()
    return RiskLine(intercept, slope[0] if slope else 1.0)


def recalibrate(sample: Sample, predicted: Floats, with_slope: bool) -> RiskLine:
    """The line in some cases. They are refused if it could not be cross-validated, or would turn the ranking round."""
    if sample.repeats is not None:
        raise InputError("Recalibrating needs a row for each case, and a count table has none.")
    if np.bincount(_classes(sample), minlength=2)[:2].min() < _FEWEST_IN_A_CLASS:
        raise InputError(_TOO_FEW)
    line = fit_risk_line(sample, predicted, with_slope)
    if line.slope <= 0:
        raise InputError("Higher risks do not go with more events in these cases, so recalibrating cannot mend them.")
    return line


def _classes(sample: Sample) -> Ints:
    return np.where(sample.weights > 0, sample.event, _NO_CLASS)


def cross_validated_risks(sample: Sample, predicted: Floats, with_slope: bool, line: RiskLine) -> Floats:
    """Each case's true risk, by a line from the other nine tenths of the patients. `line` is that of them all."""
    classes = _classes(sample)
    folds = deal_folds(classes, sample.patients, draw_lots(len(classes), _SEED), _FOLDS)
    risks = np.empty(len(folds))

    def fill(fold: int) -> None:
        held_out = folds == fold
        others = fit_risk_line(sample.take(~held_out), predicted[~held_out], with_slope, start=line)
        risks[held_out] = others.true_risks(predicted[held_out])

    in_parallel(fill, np.flatnonzero(np.bincount(folds)).tolist(), "Recalibrating")
    return risks
