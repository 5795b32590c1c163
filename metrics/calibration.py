"""Whether predicted risks come true. Only for a score that the user says is a probability."""

from dataclasses import dataclass

import numpy as np

from .areas import variance_of_mean
from .arrays import Floats, Ints
from .counts import Counts
from .estimate import Estimate, log_interval, normal_interval, share, undefined


@dataclass(frozen=True)
class Calibration:
    """Predictions of exactly 0 or 1 have no logit: `certain` counts them, and the two fits leave them out."""

    brier: Estimate
    intercept: Estimate
    slope: Estimate
    observed_expected: Estimate
    certain: int
    certain_and_wrong: int


@dataclass(frozen=True, eq=False)
class CalibrationCurve:
    """Bins of about equal size as (mean prediction, observed share), and a smooth curve."""

    bins: list[tuple[float, Estimate]]
    predicted: Floats
    smooth: Floats


def as_risk(oriented: Floats, lower_is_event: bool, scale: float) -> Floats:
    """Risks from oriented scores. Where lower means the event, the risk is 1 minus the score."""
    return np.clip(oriented / scale + lower_is_event, 0, 1)


def _tally(counts: Counts, scale: float) -> tuple[Floats, Floats, Floats]:
    risk = as_risk(counts.scores, counts.lower_is_event, scale)
    return risk, np.diff(counts.events_below).astype(float), np.diff(counts.non_events_below).astype(float)


def calibration(counts: Counts, scale: float) -> Calibration:
    """The Brier score and observed/expected have delta-method intervals over all cases; the fits have Wald's."""
    risk, events, non_events = _tally(counts, scale)
    repeats, n = np.r_[events, non_events], counts.total
    losses = np.r_[(1 - risk) ** 2, risk**2]
    brier = normal_interval(float(losses @ repeats) / n, variance_of_mean(losses, repeats), 0, 1)
    expected = float(risk @ (events + non_events)) / n
    ratio = undefined("no events are expected")
    if expected > 1e-100:
        influence = np.r_[1 / counts.prevalence - risk / expected, -risk / expected]
        ratio = log_interval(counts.prevalence / expected, variance_of_mean(influence, repeats))
    inner = slice(risk.searchsorted(1e-300), risk.searchsorted(1.0))
    logit = np.log(risk[inner]) - np.log1p(-risk[inner])
    intercept, slope = _fits(logit, events[inner], non_events[inner])
    certain = n - int(events[inner].sum() + non_events[inner].sum())
    wrong = int(events[: inner.start].sum() + non_events[inner.stop :].sum())
    return Calibration(brier, intercept, slope, ratio, certain, wrong)


def _fits(logit: Floats, events: Floats, non_events: Floats) -> tuple[Estimate, Estimate]:
    if not (events.any() and non_events.any()):
        return (undefined("predictions between 0 and 1 do not cover both classes"),) * 2
    cases, ones = events + non_events, np.ones(len(logit))
    intercept = _logistic(ones[None], logit, events, cases, np.zeros(1))
    if len(logit) == 1:
        return intercept, undefined("every prediction is the same")
    with_event, without = logit[events > 0], logit[non_events > 0]
    if with_event[0] >= without[-1] or without[0] >= with_event[-1]:
        return intercept, undefined("the classes do not overlap, so the slope is infinite")
    return intercept, _logistic(np.array([ones, logit]), 0.0, events, cases, np.array([intercept.value or 0.0, 1.0]))


def _logistic(design: Floats, offset: Floats | float, events: Floats, cases: Floats, start: Floats) -> Estimate:
    """The last coefficient of a logistic fit, by Newton's method with step halving."""

    def at(coefficients: Floats) -> tuple[float, Floats]:
        odds = coefficients @ design + offset
        small = np.exp(-np.abs(odds))
        loss = cases @ (np.maximum(odds, 0) + np.log1p(small)) - events @ odds
        return float(loss), np.where(odds > 0, 1, small) / (1 + small)

    coefficients, (loss, risk) = start, at(start)
    for _ in range(200):
        covariance = np.linalg.inv((design * (cases * risk * (1 - risk))) @ design.T + 1e-12 * np.eye(len(start)))
        step = covariance @ (design @ (events - cases * risk))
        if np.abs(step).max() < 1e-8:
            return normal_interval(float(coefficients[-1] + step[-1]), float(covariance[-1, -1]))
        while (trial := at(coefficients + step))[0] > loss + abs(loss) * 1e-12:
            step /= 2
        coefficients, (loss, risk) = coefficients + step, trial
    return undefined("the fit did not converge")


def calibration_curve(counts: Counts, scale: float) -> CalibrationCurve:
    """The curve is a local linear fit with tricube weights over the nearest three quarters of the cases."""
    risk, events, non_events = _tally(counts, scale)
    expected, below = risk * (events + non_events), counts.cases_below

    def pooled(bins: int) -> tuple[Floats, Ints, Ints]:
        cuts = np.unique(below.searchsorted(np.linspace(0, counts.total, bins + 1).round().astype(np.int64)))
        cases = np.diff(below[cuts])
        return np.add.reduceat(expected, cuts[:-1]) / cases, np.diff(counts.events_below[cuts]), cases

    tenths = zip(*pooled(int(np.clip(counts.total // 15, 2, 10))), strict=True)
    bins = [(float(mean), share(int(observed), int(cases))) for mean, observed, cases in tenths]
    means, observed, cases = pooled(1000)
    grid = np.linspace(means[0], means[-1], 80) if len(means) >= 5 else np.empty(0)
    smooth = []
    for point in grid:
        distance = np.abs(means - point)
        reach = max(np.quantile(distance, 0.75, weights=cases, method="inverted_cdf"), np.sort(distance)[3], 1e-12)
        weights = cases * np.clip(1 - (distance / reach) ** 3, 0, 1) ** 3
        line = np.sqrt(weights)[:, None] * np.c_[np.ones(len(means)), (means - point) / reach]
        smooth.append(np.linalg.lstsq(line, np.sqrt(weights) * observed / cases)[0][0])
    return CalibrationCurve(bins, grid, np.clip(smooth, 0, 1))
