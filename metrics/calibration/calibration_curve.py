"""Observed against predicted risk: in bins, and as a smooth curve with its uncertainty."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Floats, Ints
from ..counts.cumulative import Counts
from ..measures.areas import effective_sizes
from ..measures.definitions import zone_risk
from ..measures.estimate import Estimate, Z
from .calibration_summary import fit_inflation, logits, tally_risks
from .logistic import Fit, expit, logistic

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
    starts = _starts(cases, int(np.clip(counts.rows // 15, 2, 10)))
    tally, means = counts.tally(tuple(starts[1:].tolist())), _pooled(risk, events, cases, starts)[0]
    bins = [(float(mean), zone_risk(tally, zone)) for zone, mean in enumerate(means)]
    sizes, edges = np.histogram(risk, 100, (0, max(risk[-1], 1e-4)), weights=cases)
    inner, logit = logits(risk)
    return CalibrationCurve(bins, (edges, sizes), _smooth(counts, inner, logit, events[inner], cases[inner]))


def _starts(cases: Floats, bins: int) -> Ints:
    """Where each of up to so many bins of about equal size begins. Ties stay together."""
    below = np.r_[0, np.cumsum(cases)]
    return np.unique(np.minimum(below.searchsorted(np.linspace(0, below[-1], bins + 1).round()), len(cases)))[:-1]


def _pooled(values: Floats, events: Floats, cases: Floats, starts: Ints) -> tuple[Floats, Floats, Floats]:
    """The mean value, the events and the cases in each bin."""
    total, observed, sizes = (np.add.reduceat(column, starts) for column in (values * cases, events, cases))
    return total / sizes, observed, sizes


def _smooth(counts: Counts, inner: slice, every: Floats, events: Floats, cases: Floats) -> Smooth | None:
    """A logistic fit on a restricted cubic spline of the logit, with as many knots as the cases can carry."""
    if not counts.has_both_classes:
        return None
    logit, classes = every, np.array([events.sum() / counts.events, (cases - events).sum() / counts.non_events])
    smaller = (classes * effective_sizes(counts) * (counts.total / counts.rows)).min() + 1e-9
    if len(logit) > 5000:
        logit, events, cases = _pooled(logit, events, cases, _starts(cases, 5000))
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
            fitted, variance = fit.coefficients @ terms, (fit.covariance @ terms * terms).sum(axis=0)
            half = Z * np.sqrt(variance * np.interp(grid, knots, _inflations(counts, inner, every, knots, fit)))
            return Smooth(expit(grid), expit(fitted), expit(fitted - half), expit(fitted + half), len(knots))
    return None


def _inflations(counts: Counts, inner: slice, logit: Floats, knots: Floats, fit: Fit) -> list[float]:
    """What the design does to the curve's variance at each knot."""
    terms = cache(lambda: _spline(logit, knots))

    def at(knot: Floats) -> float:
        return fit_inflation(
            counts, inner, lambda: knot @ fit.covariance @ terms(), lambda: expit(fit.coefficients @ terms())
        )

    return [at(knot) for knot in _spline(knots, knots).T]


def _spline(values: Floats, knots: Floats) -> Floats:
    """A row for each term of a cubic spline that is straight beyond its outer knots."""
    x, at = ((each - knots[0]) / (knots[-1] - knots[0]) for each in (values, knots))
    cubes = np.maximum(x - at[:, None], 0) ** 3
    bends = (cubes[:-1] - cubes[-1]) / (1 - at[:-1, None])
    return np.vstack([np.ones(len(x)), x, bends[:-1] - bends[-1]])
