"""Observed against predicted risk: in bins, and as a smooth curve with its uncertainty."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Floats, Ints
from ..counts.cumulative import Counts
from ..measures.areas import effective_sizes
from ..measures.definitions import zone_risk
from ..measures.estimate import Estimate, Z
from .calibration_summary import RiskTally, uncertain_risks
from .logistic import LogisticFit, expit, fit_logistic, logit

# Harrell's quantiles for the knots, by the least number of cases in the smaller class that can carry them.
KNOTS = {200: (0.05, 0.275, 0.5, 0.725, 0.95), 50: (0.05, 0.35, 0.65, 0.95), 10: (0.1, 0.5, 0.9)}

_ROWS_A_BIN = 15
_FEWEST_BINS = 2
_MOST_BINS = 10
_HISTOGRAM_BARS = 100
_LEAST_HISTOGRAM_RANGE = 1e-4
_MOST_FITTED_POINTS = 5000  # more distinct risks are pooled into so many
_GRID_POINTS = 60  # the curve is drawn at so many even steps of the logit, and as many of the risk
# Where a spline can part the classes, its coefficients run off to infinity and their variance with them.
_MOST_VARIANCE = 1e8


@dataclass(frozen=True, eq=False)
class SmoothCalibration:
    """The `observed` risk at each `predicted` one, with its pointwise 95% band, by a spline with so many `knots`."""

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    knots: int


@dataclass(frozen=True, eq=False)
class CalibrationCurve:
    """What a calibration plot shows.

    bins: groups of about equal size, each as (mean prediction, observed share).
    spread: a histogram of the predictions, as (the bars' edges, the cases in each bar).
    smooth: the fitted curve, or None where the cases cannot carry one.
    """

    bins: list[tuple[float, Estimate]]
    spread: tuple[Floats, Floats]
    smooth: SmoothCalibration | None


def calibration_curve(counts: Counts, scale: float) -> CalibrationCurve:
    """The calibration plot of a score that is a probability, on a `scale` of 1 or 100."""
    tally = RiskTally(counts, scale)
    highest_risk = max(tally.risks[-1], _LEAST_HISTOGRAM_RANGE)
    heights, edges = np.histogram(tally.risks, _HISTOGRAM_BARS, (0, highest_risk), weights=tally.cases)
    return CalibrationCurve(bins=_bins(tally), spread=(edges, heights), smooth=_smooth_curve(tally))


def _bins(tally: RiskTally) -> list[tuple[float, Estimate]]:
    """The mean prediction and the observed share of events in each of some bins of about equal size."""
    bin_count = int(np.clip(tally.counts.rows // _ROWS_A_BIN, _FEWEST_BINS, _MOST_BINS))
    starts = _bin_starts(tally.cases, bin_count)
    zones = tally.counts.tally(tuple(starts[1:].tolist()))
    mean_risks = _bin_means(tally.risks, tally.cases, starts)
    return [(float(mean_risk), zone_risk(zones, zone)) for zone, mean_risk in enumerate(mean_risks)]


def _bin_starts(cases: Floats, bin_count: int) -> Ints:
    """The place among the distinct risks at which each of up to so many bins of about equal size begins."""
    cases_below = np.r_[0, np.cumsum(cases)]
    even_steps = np.linspace(0, cases_below[-1], bin_count + 1).round()
    cuts = np.minimum(cases_below.searchsorted(even_steps), len(cases))
    return np.unique(cuts)[:-1]


def _bin_means(values: Floats, cases: Floats, starts: Ints) -> Floats:
    return np.asarray(np.add.reduceat(values * cases, starts) / np.add.reduceat(cases, starts))


def _smooth_curve(tally: RiskTally) -> SmoothCalibration | None:
    """A logistic fit on a restricted cubic spline of the logit, with as many knots as the cases can carry."""
    if not tally.counts.has_both_classes:
        return None
    smaller_class = _smaller_class_size(tally)
    logits = tally.logits
    events = tally.events[tally.uncertain]
    cases = tally.cases[tally.uncertain]
    if len(logits) > _MOST_FITTED_POINTS:
        starts = _bin_starts(cases, _MOST_FITTED_POINTS)
        logits = _bin_means(logits, cases, starts)
        events = np.add.reduceat(events, starts)
        cases = np.add.reduceat(cases, starts)
    for least_size, quantiles in KNOTS.items():
        if smaller_class + 1e-9 < least_size:
            continue
        knots = np.unique(np.quantile(logits, quantiles, weights=cases, method="inverted_cdf"))
        if len(knots) < len(quantiles):
            continue
        fit = fit_logistic(_spline_terms(logits, knots), events, cases, np.zeros(len(knots)))
        if fit and np.trace(fit.covariance) < _MOST_VARIANCE:
            return _curve_with_band(tally, knots, fit, grid=_logit_grid(logits[0], logits[-1]))
    return None


def _smaller_class_size(tally: RiskTally) -> float:
    """The effective size of the smaller class, among the cases whose risk is neither 0 nor 1."""
    counts = tally.counts
    weight_of_a_row = counts.total / counts.rows
    share_of_events = tally.events[tally.uncertain].sum() * weight_of_a_row / counts.events
    share_of_non_events = tally.non_events[tally.uncertain].sum() * weight_of_a_row / counts.non_events
    events, non_events = effective_sizes(counts)
    return float(min(share_of_events * events, share_of_non_events * non_events))


def _logit_grid(lowest: float, highest: float) -> Floats:
    """Logits over this range that are close enough for a smooth line, whether its axis is the logit or the risk."""
    even_logits = np.linspace(lowest, highest, _GRID_POINTS)
    lowest_risk, highest_risk = expit(np.array([lowest, highest]))
    even_risks = np.linspace(lowest_risk, highest_risk, _GRID_POINTS)
    return np.union1d(even_logits, logit(even_risks[uncertain_risks(even_risks)]))


def _curve_with_band(tally: RiskTally, knots: Floats, fit: LogisticFit, grid: Floats) -> SmoothCalibration:
    """The fitted curve at each logit of the grid, with Wald's interval at each."""
    terms = _spline_terms(grid, knots)
    fitted = fit.coefficients @ terms
    variance = (fit.covariance @ terms * terms).sum(axis=0)
    inflation = np.interp(grid, knots, _inflation_at_knots(tally, knots, fit))
    half_width = Z * np.sqrt(variance * inflation)
    return SmoothCalibration(
        predicted=expit(grid),
        observed=expit(fitted),
        low=expit(fitted - half_width),
        high=expit(fitted + half_width),
        knots=len(knots),
    )


def _inflation_at_knots(tally: RiskTally, knots: Floats, fit: LogisticFit) -> list[float]:
    """The design effect on the curve's variance at each knot."""

    @cache
    def terms_of_every_risk() -> Floats:
        return _spline_terms(tally.logits, knots)

    def inflation_at(terms_of_knot: Floats) -> float:
        return tally.design_effect_on_fit(
            leverage=lambda: terms_of_knot @ fit.covariance @ terms_of_every_risk(),
            fitted=lambda: expit(fit.coefficients @ terms_of_every_risk()),
        )

    return [inflation_at(terms_of_knot) for terms_of_knot in _spline_terms(knots, knots).T]


def _spline_terms(values: Floats, knots: Floats) -> Floats:
    """The basis of a restricted cubic spline, which is straight beyond its outer knots, as (terms, values).

    There are as many terms as knots. The outer knots are rescaled to 0 and 1.
    """
    knot_range = knots[-1] - knots[0]
    x = (values - knots[0]) / knot_range
    scaled_knots = (knots - knots[0]) / knot_range
    cubes = np.maximum(x - scaled_knots[:, None], 0) ** 3
    bends = (cubes[:-1] - cubes[-1]) / (1 - scaled_knots[:-1, None])
    return np.vstack([np.ones(len(x)), x, bends[:-1] - bends[-1]])
