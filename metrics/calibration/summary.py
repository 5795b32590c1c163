"""Whether predicted risks come true. Only for a score that the user says is a probability."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..counting.counts import Counts
from ..measures.estimate import Bounds, Estimate, log_interval, logit_bounds, normal_interval, outer, undefined
from .logistic import Fit, logistic


@dataclass(frozen=True)
class Calibration:
    """Predictions of exactly 0 or 1 have no logit: `certain` counts them, and the two fits leave them out."""

    brier: Estimate
    intercept: Estimate
    slope: Estimate
    observed_expected: Estimate
    certain: int
    certain_and_wrong: int


def as_risk(oriented: Floats, lower_is_event: bool, scale: float) -> Floats:
    """Risks from oriented scores. Where lower means the event, the risk is 1 minus the score."""
    return np.clip(oriented / scale + lower_is_event, 0, 1)


def tally_risks(counts: Counts, scale: float) -> tuple[Floats, Floats, Floats]:
    """Each distinct risk, ascending, with its events and its non-events."""
    risk = as_risk(counts.scores, counts.lower_is_event, scale)
    return risk, np.diff(counts.events_below).astype(float), np.diff(counts.non_events_below).astype(float)


def logits(risk: Floats) -> tuple[slice, Floats]:
    """Which of some ascending risks lie strictly between 0 and 1, and their logits."""
    inner = slice(risk.searchsorted(1e-300), risk.searchsorted(1.0))
    return inner, np.log(risk[inner]) - np.log1p(-risk[inner])


def calibration(counts: Counts, scale: float) -> Calibration:
    risk, events, non_events = tally_risks(counts, scale)
    brier, ratio = _brier(risk, events, non_events), _observed_expected(risk, events, non_events)
    inner, logit = logits(risk)
    intercept, slope = _fits(logit, events[inner], non_events[inner])
    certain = counts.total - int(events[inner].sum() + non_events[inner].sum())
    wrong = int(events[: inner.start].sum() + non_events[inner.stop :].sum())
    return Calibration(brier, intercept, slope, ratio, certain, wrong)


def _brier(risk: Floats, events: Floats, non_events: Floats) -> Estimate:
    """A few confident errors make up much of the score, and a small study may have none. So this is the outer bounds
    of two logit intervals: of the cases, and of the cases with one more that is wholly wrong.
    """
    losses, repeats = np.r_[(1 - risk) ** 2, risk**2, 1], np.r_[events, non_events, 0]
    value = float(losses @ repeats / repeats.sum())
    seen = _mean_bounds(losses, repeats)
    if value > 0.5:  # then it is the right ones that may be missing
        losses[-1] = 0
    repeats[-1] = 1
    return outer(value, seen, _mean_bounds(losses, repeats))


def _mean_bounds(values: Floats, repeats: Floats) -> Bounds:
    total = float(repeats.sum())
    mean = float(values @ repeats) / total
    return logit_bounds(mean, float((values - mean) ** 2 @ repeats) / (total - 1) / total)


def _observed_expected(risk: Floats, events: Floats, non_events: Floats) -> Estimate:
    """The delta method on the log scale. Its variance has half a wholly wrong case more in each class."""
    observed, expected = float(events.sum()), float(risk @ (events + non_events))
    if expected < 1e-100:
        return undefined("no events are expected")
    repeats = np.r_[events, non_events, 0.5, 0.5]
    influence = np.r_[1 / observed - risk / expected, -risk / expected, 1 / observed, -1 / observed]
    return log_interval(observed / expected, float(influence**2 @ repeats))


def _fits(logit: Floats, events: Floats, non_events: Floats) -> tuple[Estimate, Estimate]:
    if not (events.any() and non_events.any()):
        return (undefined("predictions between 0 and 1 do not cover both classes"),) * 2
    cases, ones = events + non_events, np.ones(len(logit))
    intercept = _last_coefficient(logistic(ones[None], events, cases, np.zeros(1), offset=logit))
    if len(logit) == 1:
        return intercept, undefined("every prediction is the same")
    with_event, without = logit[events > 0], logit[non_events > 0]
    if with_event[0] >= without[-1] or without[0] >= with_event[-1]:
        return intercept, undefined("the classes do not overlap, so the slope is infinite")
    start = np.array([intercept.value or 0.0, 1.0])
    return intercept, _last_coefficient(logistic(np.array([ones, logit]), events, cases, start))


def _last_coefficient(fit: Fit | None) -> Estimate:
    if fit is None:
        return undefined("the fit did not converge")
    return normal_interval(float(fit.coefficients[-1]), float(max(fit.covariance[-1, -1], fit.sandwich[-1, -1])))
