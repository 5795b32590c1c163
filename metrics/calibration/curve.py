"""Observed against predicted risk: in bins, and as a smooth curve with its uncertainty."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..counting.counts import Counts
from ..measures.estimate import Estimate, Z, share
from .logistic import expit, logistic
from .summary import logits, tally_risks

# Harrell's quantiles for the knots, by the least number of cases in the smaller class that can carry them.
KNOTS = {200: (0.05, 0.275, 0.5, 0.725, 0.95), 50: (0.05, 0.35, 0.65, 0.95), 10: (0.1, 0.5, 0.9)}


@dataclass(frozen=True, eq=False)
class Smooth:
    """A curve and its pointwise 95% band."""

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    knots: int


@dataclass(frozen=True, eq=False)
class CalibrationCurve:
    """`bins` are of about equal size, as (mean prediction, observed share). `spread` counts the cases in each
    hundredth of the range of risks. `smooth` is None where the cases cannot carry a curve.
    """

    bins: list[tuple[float, Estimate]]
    spread: tuple[Floats, Floats]
    smooth: Smooth | None


def calibration_curve(counts: Counts, scale: float) -> CalibrationCurve:
    risk, events, non_events = tally_risks(counts, scale)
    cases = events + non_events
    tenths = zip(*_pooled(risk, events, cases, int(np.clip(counts.total // 15, 2, 10))), strict=True)
    bins = [(float(mean), share(int(observed), int(size))) for mean, observed, size in tenths]
    sizes, edges = np.histogram(risk, 100, (0, max(risk[-1], 1e-4)), weights=cases)
    inner, logit = logits(risk)
    return CalibrationCurve(bins, (edges, sizes), _smooth(logit, events[inner], cases[inner]))


def _pooled(values: Floats, events: Floats, cases: Floats, bins: int) -> tuple[Floats, Floats, Floats]:
    """The mean value, the events and the cases in up to so many bins of about equal size. Ties stay together."""
    below = np.r_[0, np.cumsum(cases)]
    starts = np.unique(below.searchsorted(np.linspace(0, below[-1], bins + 1).round()))[:-1]
    total, observed, sizes = (np.add.reduceat(column, starts) for column in (values * cases, events, cases))
    return total / sizes, observed, sizes


def _smooth(logit: Floats, events: Floats, cases: Floats) -> Smooth | None:
    """A logistic fit on a restricted cubic spline of the logit, with as many knots as the cases can carry."""
    if len(logit) > 5000:
        logit, events, cases = _pooled(logit, events, cases, 5000)
    smaller = min(events.sum(), (cases - events).sum())
    for shares in (shares for least, shares in KNOTS.items() if smaller >= least):
        knots = np.unique(np.quantile(logit, shares, weights=cases, method="inverted_cdf"))
        if len(knots) < len(shares):
            continue
        fit = logistic(_spline(logit, knots), events, cases, np.zeros(len(knots)))
        # Where a spline can part the classes, its coefficients run off to infinity and their variance with them.
        if fit and np.trace(fit.covariance) < 1e8:
            even_risks = np.linspace(expit(logit[0]), expit(logit[-1]), 60)
            grid = np.union1d(np.linspace(logit[0], logit[-1], 60), logits(even_risks)[1])
            terms = _spline(grid, knots)
            fitted, half = fit.coefficients @ terms, Z * np.sqrt((fit.covariance @ terms * terms).sum(axis=0))
            return Smooth(expit(grid), expit(fitted), expit(fitted - half), expit(fitted + half), len(knots))
    return None


def _spline(values: Floats, knots: Floats) -> Floats:
    """A row for each term of a cubic spline that is straight beyond its outer knots."""
    x, at = ((each - knots[0]) / (knots[-1] - knots[0]) for each in (values, knots))
    cubes = np.maximum(x - at[:, None], 0) ** 3
    bends = (cubes[:-1] - cubes[-1]) / (1 - at[:-1, None])
    return np.vstack([np.ones(len(x)), x, bends[:-1] - bends[-1]])
