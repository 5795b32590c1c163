"""One score as the live view is sent it: histograms to draw once, and exact counts at every stop of its slider."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts import curve_figures, overlap_figure
from cutline.analyses.charts.study_figures import default_bins
from cutline.cases.cases import Cases
from cutline.document.chart_style import Figure
from cutline.study import Study

MOST_DOTS = 400  # the most cases that can be shown as one dot each
FEW_DOTS = 150  # with no more cases than this, and no more than TALL_STACK at one score, the view opens on dots
TALL_STACK = 12
WEIGHTED_STOPS = 5000  # where not every score can have one: a weighted count takes three times the digits
RARE_SHARE = 0.2  # a class with less of the cases would be lost among bars of counts
RAMP_COLOURS = 13
LARGEST_EXACT_INTEGER = 2**53


def compact(counts: m.Floats) -> m.Floats | m.Ints:
    """Counts as integers, which are shorter in JSON, unless they are weighted or are outranked pairs with a half."""
    if (counts % 1).any() or counts.max(initial=0) > LARGEST_EXACT_INTEGER:
        return counts
    return counts.astype(np.int64)


def stops_data(stops: m.Stops) -> Figure:
    """A slider's stops, as the browser is sent them."""
    return {
        "values": stops.values,
        "before": [compact(row) for row in stops.before],
        "through": [compact(row) for row in stops.through],
        "complete": stops.complete,
    }


def stops_for(counts: m.Counts, rules: Sequence[m.Rule]) -> Figure:
    """Exact counts at the edges and middles of rules, which may lie between the slider's own stops."""
    values: list[float] = []
    for rule in rules:
        values += [*rule.thresholds.edges, rule.thresholds.middle]
    return stops_data(m.stops_at(counts, values))


def class_data(counts: m.Counts) -> Figure:
    """The sizes of the classes, and whether one is so rare that each bar should begin as a share of its class."""
    return {
        "totals": [counts.events, counts.non_events, counts.pairs_below[-1]],
        "has_rare_class": bool(min(counts.events, counts.non_events) < RARE_SHARE * counts.total),
    }


def score_data(study: Study, cases: Cases, counts: m.Counts, most_stops: int) -> Figure:
    """A score's histograms, stops and areas. `counts` are those of the cases, or of some of them."""
    opening_bins = default_bins(study, counts)
    ramp = curve_figures.Ramp(opening_bins)
    dots = _dots(counts)
    return {
        "names": cases.names,
        **class_data(counts),
        "stops": stops_data(_slider_stops(study, cases, counts, most_stops)),
        "limits": [{"sign": limit.sign, "value": limit.value} for limit in cases.scores.limits],
        "histograms": _histograms(study, counts, cases.names, has_dots=dots is not None),
        "dots": dots,
        "look": "dots" if dots and _opens_on_dots(counts) else "mirrored",
        "log": opening_bins.log,
        "ramp": [[ramp.value(step), ramp.colour(step)] for step in np.linspace(0, 1, RAMP_COLOURS)],
        "colour": None,
        "dash": None,
        **_area_texts(study.cached(m.areas, counts)),
    }


def _slider_stops(study: Study, cases: Cases, counts: m.Counts, most_stops: int) -> m.Stops:
    levels = cases.names.levels
    if levels:
        return m.stops_at(counts, list(range(1, len(levels) + 1)), complete=True)

    if counts.is_weighted and len(counts.scores) > most_stops:
        most_stops = min(most_stops, WEIGHTED_STOPS)
    bins = study.cached(m.histogram, counts, False)
    stops = m.slider_stops(counts, float(bins.left[0]), float(bins.right[-1]), most_stops)
    limits = [limit.value for limit in cases.scores.limits]
    if not limits:
        return stops

    # A result beyond a limit is held a hair past it. The limit is a stop; the value that it is held at is not.
    just_below = [math.nextafter(limit, -math.inf) for limit in limits]
    just_above = [math.nextafter(limit, math.inf) for limit in limits]
    values = np.setdiff1d(counts.sign * stops.values, just_below + just_above)
    return m.stops_at(counts, np.union1d(values, limits), stops.complete)


def _histograms(study: Study, counts: m.Counts, names: words.Names, has_dots: bool) -> list[Figure]:
    """The bins and figures on a linear axis, and then on a logarithmic one if that is possible."""
    axes = [study.cached(m.histogram, counts, False)]
    if m.allows_log(counts) and not names.levels:
        axes.append(study.cached(m.histogram, counts, True))

    histograms = []
    for bins in axes:
        figures = {
            "mirrored": bar_figures(counts, bins, names, "mirrored"),
            "overlaid": bar_figures(counts, bins, names, "overlaid"),
        }
        if has_dots:
            figures["dots"] = [overlap_figure.dot_frame(counts, bins, names)]
        histograms.append(vars(bins) | {"figures": figures})
    return histograms


def bar_figures(counts: m.Counts, bins: m.Histogram, names: words.Names, look: overlap_figure.Look) -> list[Figure]:
    """A histogram of counts, and then one of each class's shares."""
    return [overlap_figure.histogram(counts, bins, names, shares, look) for shares in (False, True)]


def _dots(counts: m.Counts) -> Figure | None:
    """Each case's score, from least to most like the event, where the cases are plain and few."""
    if counts.total > MOST_DOTS or not counts.is_plain:
        return None
    scores = counts.sign * counts.scores
    return {
        "events": np.repeat(scores, np.diff(counts.events_below).astype(int)),
        "non_events": np.repeat(scores, np.diff(counts.non_events_below).astype(int)),
    }


def _opens_on_dots(counts: m.Counts) -> bool:
    return bool(counts.total <= FEW_DOTS and counts.cells.max() <= TALL_STACK)


def _area_texts(areas: m.Areas) -> Figure:
    """The areas as the curves' headings show them. Why an interval is lacking is left for the hover."""
    auc = replace(areas.auc, note="no interval") if areas.auc.note else areas.auc
    printed = words.maybe(auc.value, words.three)
    if auc.low is not None:
        printed += f" (95% CI {words.bounds(auc, words.three)})"
    elif auc.note:
        printed += f" ({auc.note})"
    return {
        "auc": words.with_interval(auc, words.three),
        "auc_printed": printed,
        "auc_note": areas.auc.note,
        "average_precision": words.maybe(areas.average_precision.value, words.three),
    }
