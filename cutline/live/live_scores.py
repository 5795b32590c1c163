"""One score as the live view is sent it: histograms to draw once, and exact counts at every stop of its slider."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts import curve_figures, overlap_figure
from cutline.analyses.charts.backdrops import bins_of, frame_counts, sides_of, with_backdrop_bars
from cutline.analyses.charts.study_figures import default_bins
from cutline.cases.cases import Cases
from cutline.document.chart_style import Figure
from cutline.study import Study

MOST_DOTS = 400  # the most cases that can be shown as one dot each
FEW_DOTS = 150  # with no more cases than this, and no more than TALL_STACK at one score, the view opens on dots
TALL_STACK = 12
WEIGHTED_STOPS = 5000  # where not every score can have one: a weighted count takes three times the digits
ALERT_STOPS = 2200  # with room for round numbers; each sum of alerts is sent at every one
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


def cases_shown(study: Study) -> tuple[Cases, ...]:
    """The cases that a study's view is made from, by which it is kept: its own, and any that share its axes."""
    return (study.cases, *(side.cases for side in sides_of(study) if study.overlaid))


def counted_data(study: Study, cases: Cases, counts: m.Counts, most_stops: int) -> Figure:
    """All that the browser needs to count some cases at any stop of the slider."""
    return {
        "names": cases.names,
        "side": study.side,
        **class_data(counts),
        "stops": stops_data(_slider_stops(study, cases, counts, most_stops)),
        "limits": [{"sign": limit.sign, "value": limit.value} for limit in cases.scores.limits],
    }


def backdrop_data(study: Study, most_stops: int) -> Figure:
    """The part of a view that counts any backdrop's cases, at the stops of the study's own."""
    backdrop = study.backdrop
    return {"backdrop": counted_data(backdrop, backdrop.cases, backdrop.counts, most_stops)} if backdrop else {}


def score_data(study: Study, cases: Cases, counts: m.Counts, most_stops: int) -> Figure:
    """A score's histograms, stops and areas. `counts` are those of the cases, or of some of them."""
    opening_bins = default_bins(study, counts)
    ramp = curve_figures.Ramp(opening_bins)
    dots = None if study.overlaid else _dots(counts)
    return {
        **counted_data(study, cases, counts, most_stops),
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

    if counts.alerts:
        return _alert_stops(study, counts, counts.alerts)
    frame = frame_counts(study, counts)
    sides = [cases] if frame is counts else [side.cases for side in sides_of(study)]
    is_weighted = counts.is_weighted if frame is counts else any(side.counts.is_weighted for side in sides)
    if is_weighted and len(frame.scores) > most_stops:
        most_stops = min(most_stops, WEIGHTED_STOPS)
    bins = bins_of(study, counts, log=False)
    stops = m.slider_stops(frame, float(bins.left[0]), float(bins.right[-1]), most_stops)
    limits = [limit.value for side in sides for limit in side.scores.limits]
    if frame is counts and not limits:
        return stops

    # A result beyond a limit is held a hair past it. The limit is a stop; the value that it is held at is not.
    just_below = [math.nextafter(limit, -math.inf) for limit in limits]
    just_above = [math.nextafter(limit, math.inf) for limit in limits]
    values = np.setdiff1d(counts.sign * stops.values, just_below + just_above)
    return m.stops_at(counts, np.union1d(values, limits), stops.complete)


def _alert_stops(study: Study, counts: m.Counts, alerts: m.Alerts) -> m.Stops:
    """Stops for timed scores: at each of them if they are few, and else spread over the stays' peaks.

    Alerts change at scores that are no stay's peak, so nothing is known between two stops.
    """
    bins = bins_of(study, counts, log=False)
    low, high = float(bins.left[0]), float(bins.right[-1])
    frame = frame_counts(study, counts)
    sides = [alerts] if frame is counts else [side.alerts for side in sides_of(study) if side.alerts]
    scores = counts.sign * np.concatenate([side.timed.timelines.distinct_scores for side in sides])
    scores = scores[(low <= scores) & (scores <= high)]
    if 0 < len(scores) <= ALERT_STOPS:
        frame = m.Counts.of(np.zeros(len(scores), bool), scores, lower_is_event=counts.lower_is_event)
    values = m.slider_stops(frame, low, high, ALERT_STOPS).values
    stand_ins = [math.nextafter(side.timed.least, -math.inf) for side in sides]
    return m.stops_at(counts, counts.sign * np.setdiff1d(values, stand_ins))


def _histograms(study: Study, counts: m.Counts, names: words.Names, has_dots: bool) -> list[Figure]:
    """The bins and figures on a linear axis, and then on a logarithmic one if that is possible."""
    axes = [bins_of(study, counts, log=False)]
    if m.allows_log(frame_counts(study, counts)) and not names.levels:
        axes.append(bins_of(study, counts, log=True))

    def figures_for(bins: m.Histogram, look: overlap_figure.Look) -> list[Figure]:
        both = zip(bar_figures(counts, bins, names, look), (False, True), strict=True)
        return [with_backdrop_bars(drawn, study, counts, bins.log, shares, look) for drawn, shares in both]

    histograms = []
    for bins in axes:
        figures = {"mirrored": figures_for(bins, "mirrored"), "overlaid": figures_for(bins, "overlaid")}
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
