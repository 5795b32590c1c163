"""Whether predicted risks come true. Only for a score that the user says is a probability."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..measures.areas import effective_sizes
from ..measures.estimate import Bounds, Estimate, log_interval, logit_bounds, normal_interval, outer, undefined
from .logistic import expit, logistic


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
    """Each distinct risk, ascending, with its events and its non-events. Weights are scaled to add up to the rows."""
    events, non_events = counts.cells.reshape(2, -1) * (counts.rows / counts.total)
    return as_risk(counts.scores, counts.lower_is_event, scale), events, non_events


def fit_inflation(counts: Counts, inner: slice, leverage: Callable[[], Floats], fitted: Callable[[], Floats]) -> float:
    """What the design does to the variance of an estimate that moves with each residual times its `leverage`."""

    def influence() -> Floats:
        values = np.zeros((2, len(counts.scores)))
        values[:, inner] = leverage() * ([[1], [0]] - fitted())
        return values.ravel()

    return counts.rows / counts.design.size(counts.total, influence)


def logits(risk: Floats) -> tuple[slice, Floats]:
    """Which of some ascending risks lie strictly between 0 and 1, and their logits."""
    inner = slice(risk.searchsorted(1e-300), risk.searchsorted(1.0))
    return inner, np.log(risk[inner]) - np.log1p(-risk[inner])


def calibration(counts: Counts, scale: float) -> Calibration:
    risk, events, non_events = tally_risks(counts, scale)
    brier, ratio = _brier(counts, risk), _observed_expected(counts, risk)
    inner, logit = logits(risk)
    intercept, slope = _fits(counts, inner, logit, events[inner], non_events[inner])
    seen = counts.design.cases(counts.cells).reshape(2, -1)
    certain = int(seen.sum() - seen[:, inner].sum())
    wrong = int(seen[0, : inner.start].sum() + seen[1, inner.stop :].sum())
    return Calibration(brier, intercept, slope, ratio, certain, wrong)


def _brier(counts: Counts, risk: Floats) -> Estimate:
    """A few confident errors make up much of the score, and a small study may have none. So this is the outer bounds
    of two logit intervals: of the cases, and of the cases with one more that is wholly wrong.
    """
    losses = np.r_[(1 - risk) ** 2, risk**2, 1]
    size = max(2, counts.design.size(counts.total, lambda: losses[:-1]))
    repeats = np.r_[counts.cells * (size / counts.total), 0]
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


def _observed_expected(counts: Counts, risk: Floats) -> Estimate:
    """The delta method on the log scale. Its variance has half a wholly wrong case more in each class."""
    observed, expected = counts.events, float(risk @ np.diff(counts.cases_below))
    if expected < 1e-100:
        return undefined("no events are expected")
    influence = np.r_[1 / observed - risk / expected, -risk / expected]
    variance = float(influence**2 @ counts.cells) * counts.total / counts.design.size(counts.total, lambda: influence)
    events = effective_sizes(counts)[0] if counts.has_both_classes else counts.rows
    return log_interval(observed / expected, variance + 1 / events**2)


def _fits(counts: Counts, inner: slice, logit: Floats, events: Floats, non_events: Floats) -> tuple[Estimate, Estimate]:
    if not (events.any() and non_events.any()):
        return (undefined("predictions between 0 and 1 do not cover both classes"),) * 2
    cases, ones = events + non_events, np.ones(len(logit))

    def last_coefficient(terms: Floats, start: Floats, offset: Floats | float = 0.0) -> Estimate:
        if (fit := logistic(terms, events, cases, start, offset)) is None:
            return undefined("the fit did not converge")
        inflation = fit_inflation(
            counts, inner, lambda: fit.covariance[-1] @ terms, lambda: expit(fit.coefficients @ terms + offset)
        )
        variance = float(max(fit.covariance[-1, -1], fit.sandwich[-1, -1])) * inflation
        return normal_interval(float(fit.coefficients[-1]), variance)

    intercept = last_coefficient(ones[None], np.zeros(1), logit)
    if len(logit) == 1:
        return intercept, undefined("every prediction is the same")
    with_event, without = logit[events > 0], logit[non_events > 0]
    if with_event[0] >= without[-1] or without[0] >= with_event[-1]:
        return intercept, undefined("the classes do not overlap, so the slope is infinite")
    return intercept, last_coefficient(np.array([ones, logit]), np.array([intercept.value or 0.0, 1.0]))
