"""Whether predicted risks come true. Only for a score that the user says is a probability.

`scale` is the score of a certain event: 1, or 100 for a percentage.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..lazy_attributes import cached_property
from ..measures.areas import effective_sizes
from ..measures.estimate import Bounds, Estimate, log_interval, logit_bounds, normal_interval, outer_bounds, undefined
from .logistic import expit, fit_logistic, logit

_LEAST_RISK = 1e-300  # any less is taken as 0
_LEAST_EXPECTED_EVENTS = 1e-100


@dataclass(frozen=True)
class Calibration:
    """The summary measures of calibration.

    Predictions of exactly 0 or 1 have no logit. `certain` counts them, and the intercept and slope leave them out.
    """

    brier: Estimate
    intercept: Estimate
    slope: Estimate
    observed_expected: Estimate
    certain: int
    certain_and_wrong: int


class RiskTally:
    """Each distinct predicted risk of some counts, ascending, with its `events`, `non_events` and `cases`.

    Weights are scaled to add up to the rows. `uncertain` is the slice of the risks that lie strictly between 0 and 1.
    """

    def __init__(self, counts: Counts, scale: float) -> None:
        self.counts = counts
        self.risks = as_risk(counts.scores, counts.lower_is_event, scale)
        self.events, self.non_events = counts.cells.reshape(2, -1) * (counts.rows / counts.total)
        self.cases = self.events + self.non_events
        self.uncertain = uncertain_risks(self.risks)

    @cached_property
    def logits(self) -> Floats:
        """The logit of each uncertain risk."""
        return logit(self.risks[self.uncertain])

    def design_effect_on_fit(self, leverage: Callable[[], Floats], fitted: Callable[[], Floats]) -> float:
        """The design effect on an estimate that moves with each case's residual times its leverage.

        Each function gives a value for each uncertain risk. They are not called for plain cases.
        """

        def influence_by_cell() -> Floats:
            leverages = leverage()
            fitted_risks = fitted()
            influence = np.zeros((2, len(self.risks)))
            influence[0, self.uncertain] = leverages * (1 - fitted_risks)
            influence[1, self.uncertain] = leverages * -fitted_risks
            return influence.ravel()

        return self.counts.rows / self.counts.design.size(self.counts.total, influence_by_cell)


def as_risk(oriented: Floats, lower_is_event: bool, scale: float) -> Floats:
    """The risks that some oriented scores stand for. Where lower means the event, the risk is 1 minus the score."""
    risks = oriented / scale
    if lower_is_event:  # then the oriented scores are negated already
        risks = 1 + risks
    return np.clip(risks, 0, 1)


def uncertain_risks(risks: Floats) -> slice:
    """The slice of some ascending risks that lie strictly between 0 and 1, and so have a logit."""
    return slice(risks.searchsorted(_LEAST_RISK), risks.searchsorted(1.0))


def calibration(counts: Counts, scale: float) -> Calibration:
    """The Brier score, the calibration intercept and slope, and observed over expected events, with intervals."""
    tally = RiskTally(counts, scale)
    intercept, slope = _intercept_and_slope(tally)
    seen = counts.design.cases(counts.cells).reshape(2, -1)
    events_at_zero = seen[0, : tally.uncertain.start].sum()
    non_events_at_one = seen[1, tally.uncertain.stop :].sum()
    return Calibration(
        brier=_brier(counts, tally.risks),
        intercept=intercept,
        slope=slope,
        observed_expected=_observed_over_expected(counts, tally.risks),
        certain=int(seen.sum() - seen[:, tally.uncertain].sum()),
        certain_and_wrong=int(events_at_zero + non_events_at_one),
    )


def _brier(counts: Counts, risks: Floats) -> Estimate:
    """The Brier score, whose interval spans two logit intervals: of the cases as seen, and with one case added.

    A few confident errors make up much of the score, and a small study may have none. So the added case is wholly
    wrong. Above a score of 0.5 it is the right ones that may be missing, and the added case is wholly right.
    """
    squared_errors = np.r_[(1 - risks) ** 2, risks**2]  # for each cell
    size = max(2, counts.design.size(counts.total, lambda: squared_errors))
    cases = counts.cells * (size / counts.total)
    brier = float(squared_errors @ cases / cases.sum())
    added_error = 0 if brier > 0.5 else 1
    as_seen = _bounds_of_mean(squared_errors, cases)
    with_one_more = _bounds_of_mean(np.r_[squared_errors, added_error], np.r_[cases, 1])
    return outer_bounds(brier, as_seen, with_one_more)


def _bounds_of_mean(values: Floats, cases: Floats) -> Bounds:
    """The logit interval of the mean of values from 0 to 1, where `cases[i]` cases have `values[i]`."""
    total = float(cases.sum())
    mean = float(values @ cases) / total
    case_variance = float((values - mean) ** 2 @ cases) / (total - 1)
    return logit_bounds(mean, case_variance / total)


def _observed_over_expected(counts: Counts, risks: Floats) -> Estimate:
    """Observed over expected events, with the delta method's interval on the log scale.

    The variance has half a wholly wrong case more in each class, each of which adds about 1 / (2 × events²).
    """
    observed = counts.events
    expected = float(risks @ np.diff(counts.cases_below))
    if expected < _LEAST_EXPECTED_EVENTS:
        return undefined("no events are expected")
    influence = np.r_[1 / observed - risks / expected, -risks / expected]  # of a case in each cell, on the log ratio
    size = counts.design.size(counts.total, lambda: influence)
    variance = float(influence**2 @ counts.cells) * counts.total / size
    effective_events = effective_sizes(counts)[0] if counts.has_both_classes else counts.rows
    return log_interval(observed / expected, variance + 1 / effective_events**2)


def ratio_and_variance(counts: Counts, scale: float) -> tuple[float, float] | None:
    """Observed over expected events, and its variance if the risks were true; or None if no event is expected."""
    risks = as_risk(counts.scores, counts.lower_is_event, scale)
    cases = np.diff(counts.cases_below)
    expected = float(risks @ cases)
    spread = float((risks * (1 - risks)) @ cases)
    if min(expected, spread) < _LEAST_EXPECTED_EVENTS:
        return None
    size = counts.design.size(counts.total, lambda: np.r_[1 - risks, -risks])
    return counts.events / expected, spread / expected**2 * counts.total / size


def _intercept_and_slope(tally: RiskTally) -> tuple[Estimate, Estimate]:
    """Cox's calibration intercept and slope: logistic fits with the predicted logit as offset, and as predictor."""
    logits = tally.logits
    event_logits = logits[tally.events[tally.uncertain] > 0]
    non_event_logits = logits[tally.non_events[tally.uncertain] > 0]
    if not len(event_logits) or not len(non_event_logits):
        no_fit = undefined("predictions between 0 and 1 do not cover both classes")
        return no_fit, no_fit
    ones = np.ones(len(logits))
    intercept = _last_coefficient(tally, terms=ones[None], start=np.zeros(1), offset=logits)
    if len(logits) == 1:
        return intercept, undefined("every prediction is the same")
    if event_logits[0] >= non_event_logits[-1] or non_event_logits[0] >= event_logits[-1]:
        return intercept, undefined("the classes do not overlap, so the slope is infinite")
    slope = _last_coefficient(tally, terms=np.array([ones, logits]), start=np.array([intercept.value or 0.0, 1.0]))
    return intercept, slope


def _last_coefficient(tally: RiskTally, terms: Floats, start: Floats, offset: Floats | float = 0.0) -> Estimate:
    """The last coefficient of a logistic fit, with Wald's interval on the larger of the model's and sandwich variance.

    `terms` has the shape (terms, uncertain risks).
    """
    fit = fit_logistic(terms, tally.events[tally.uncertain], tally.cases[tally.uncertain], start, offset)
    if fit is None:
        return undefined("the fit did not converge")
    inflation = tally.design_effect_on_fit(
        leverage=lambda: fit.covariance[-1] @ terms,
        fitted=lambda: expit(fit.coefficients @ terms + offset),
    )
    variance = float(max(fit.covariance[-1, -1], fit.sandwich[-1, -1])) * inflation
    return normal_interval(float(fit.coefficients[-1]), variance)
