"""What the live view is sent: figures to draw once, and exact counts at every stop of the slider.

`static/types.js` describes the same data from the other side.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec
import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts import curve_figures, overlap_figure
from cutline.analyses.charts.study_figures import compared_curves, default_bins, one_curve
from cutline.cases.cases import Cases
from cutline.document.chart_style import DASHES, SERIES, Figure, reference, text
from cutline.study import Study
from cutline.study.flat_rule import flat_rule

from .recorded_arithmetic import formula, traced

MOST_DOTS, FEW_DOTS, TALL_STACK = 400, 150, 12
WEIGHTED_STOPS = 5000  # where not every score can have one: a weighted count takes three times the digits


def to_json(value: object) -> str:
    """Arrays and NumPy's scalars become plain; NaN becomes null. The text is safe inside a script element."""
    return msgspec.json.encode(value, enc_hook=lambda array: array.tolist()).decode().replace("<", "\\u003c")


def short(row: m.Floats) -> m.Floats | m.Ints:
    """Whole counts are sent as integers, which is shorter. Weighted ones, and outranked pairs, need not be whole."""
    return row if (row % 1).any() or row.max() > 2**53 else row.astype(np.int64)


def stops(found: m.Stops) -> Figure:
    before, through = (list(map(short, rows)) for rows in (found.before, found.through))
    return {"values": found.values, "before": before, "through": through, "complete": found.complete}


def stops_for(counts: m.Counts, rules: Sequence[m.Rule]) -> Figure:
    """Exact counts for rules that may lie between the slider's own stops."""
    return stops(
        m.stops_at(counts, [edge for rule in rules for edge in (*rule.thresholds.edges, rule.thresholds.middle)])
    )


def setting(study: Study, counts: m.Counts | None = None) -> Figure:
    """The small part that changes with the rule and the pins."""
    where = study.analysis.selection.where
    here = [pin for pin in study.analysis.pins if pin.rule.shares_axis(study.score) and pin.where == where]
    found, pins = stops_for(counts or study.counts, [study.rule, *(pin.rule.rule for pin in here)]), []
    for pin in here:
        with suppress(m.InputError):  # Decide says why a pin has no figures
            rule = pin.rule.rule
            counted = {"matrix": (counts or study.counts).matrix(rule).bare, "text": study.names.rule(rule)}
            pins.append({"name": pin.name, "label": text(pin.name, 14), "rule": flat_rule(rule)} | counted)
    shown: Figure = {"rule": flat_rule(study.rule), "origin": study.standing.text, "stops": found, "pins": pins}
    if isinstance(study.rule, m.Tiers) and not study.counts.is_plain:
        shown["tiers"] = m.tiers(counts or study.counts, study.rule)
    if not study.counts.is_plain_under(study.rule):
        shown["intervals"] = _intervals(study, counts or study.counts)
    return shown


def _intervals(study: Study, counts: m.Counts) -> Figure:
    """With weights, repeated patients or follow-up, intervals take the rows, and so cannot follow a drag."""
    found = m.measure_all(matrix := counts.matrix(study.rule))
    if stated := study.analysis.prevalence:
        found |= {"ppv_at_prevalence": m.ppv_at(matrix, stated), "npv_at_prevalence": m.npv_at(matrix, stated)}
    return {
        key: {end: at for end, at in (("low", each.low), ("high", each.high)) if at is not None}
        for key, each in found.items()
    }


def difference_words(gap: m.Matrix, middle: str = "unanswered") -> str:
    """One rule's counts minus another's. Events that go unanswered are neither found nor missed, so then both show.

    >>> difference_words(m.Matrix(tp=22, fp=201, fn=-22, tn=-201))
    '22 more found, 201 more false alarms'
    """
    missed = [(gap.fn, "missed", "missed")] if abs(gap.equivocal_events) >= 0.5 else []
    others = (gap.fp, "false alarm", "false alarms"), (gap.equivocal, middle, middle)
    return words.changes((gap.tp, "found", "found"), *missed, *others)


def _difference_in_tiers(gap: m.Matrix) -> str:
    return difference_words(gap, "in between")


def _dots(counts: m.Counts) -> Figure | None:
    """Each case's score, from least to most like the event, where the cases are plain and few."""
    sizes = {"events": counts.events_below, "non_events": counts.non_events_below}
    if counts.total > MOST_DOTS or not counts.is_plain:
        return None
    return {name: np.repeat(counts.sign * counts.scores, np.diff(below).astype(int)) for name, below in sizes.items()}


def _looks(counts: m.Counts, bins: m.Histogram, names: words.Names, dots: bool) -> Figure:
    looks: tuple[overlap_figure.Look, ...] = ("mirrored", "overlaid")
    drawn: Figure = {
        look: [overlap_figure.histogram(counts, bins, names, shares, look) for shares in (False, True)]
        for look in looks
    }
    return drawn | ({"dots": [overlap_figure.dot_frame(counts, bins, names)]} if dots else {})


def score_data(study: Study, cases: Cases, counts: m.Counts, most_stops: int, place: int | None = None) -> Figure:
    names, linear = cases.names, study.recall(m.histogram, counts, False)
    axes = [linear, study.recall(m.histogram, counts, True)] if m.allows_log(counts) and not names.levels else [linear]
    default, dots = default_bins(study, counts), _dots(counts)
    tallest = max(np.diff(below).max() for below in (counts.events_below, counts.non_events_below)) if dots else 0
    ramp, found = curve_figures.Ramp(default), study.recall(m.areas, counts)
    if counts.is_weighted and len(counts.scores) > most_stops:
        most_stops = min(most_stops, WEIGHTED_STOPS)
    slider = m.slider_stops(counts, float(linear.left[0]), float(linear.right[-1]), most_stops)
    # A result beyond a limit is held a hair past it. The limit is a stop; that stand-in is not.
    limits = [limit.value for limit in cases.scores.limits]
    stand_ins = [math.nextafter(value, side) for value in limits for side in (-math.inf, math.inf)]
    if limits:
        kept = np.union1d(np.setdiff1d(counts.sign * slider.values, stand_ins), limits)
        slider = m.stops_at(counts, kept, slider.complete)
    if names.levels:
        slider = m.stops_at(counts, list(range(1, len(names.levels) + 1)), True)
    return {
        "names": names,
        "totals": [counts.events, counts.non_events, counts.pairs_below[-1]],
        "stops": stops(slider),
        "limits": [{"sign": limit.sign, "value": limit.value} for limit in cases.scores.limits],
        "histograms": [vars(bins) | {"figures": _looks(counts, bins, names, bool(dots))} for bins in axes],
        "dots": dots,
        "tier_formulas": {key: formula(each) for key, each in (m.TIER_MEASURES | {"doubt": m.tier_doubt}).items()},
        "look": "dots" if dots and counts.total <= FEW_DOTS and tallest <= TALL_STACK else "mirrored",
        "log": default.log,
        "ramp": [[ramp.value(step), ramp.colour(step)] for step in np.linspace(0, 1, 13)] if place is None else [],
        "colour": None if place is None else SERIES[place],
        "dash": None if place is None else DASHES[place],
        "auc": words.with_interval(replace(found.auc, note=found.auc.note and "no interval"), words.three),
        "auc_note": found.auc.note,
        "average_precision": words.maybe(found.average_precision.value, words.three),
    }


def _measure(key: str, computed: Figure) -> Figure:
    return {
        "label": words.label(key),
        "meaning": m.MEASURES[key].meaning,
        "style": words.style(key).__name__,
        "formula": computed,
    }


def shared(prevalence: float | None) -> Figure:
    """The formulas and names that any view's matrix is shown with."""
    measures = {key: _measure(key, formula(measure)) for key, measure in m.MEASURES.items()}
    if prevalence:
        measures["ppv_at_prevalence"] = _measure("ppv", traced(lambda at, *_: m.ppv_at(at, prevalence)))
        measures["npv_at_prevalence"] = _measure("npv", traced(lambda at, *_: m.npv_at(at, prevalence)))
    return {
        "prevalence": prevalence,
        "difference": formula(difference_words),
        "difference_in_tiers": formula(_difference_in_tiers),
        "measures": measures,
        "equivocal_as": m.EQUIVOCAL_AS,
        "kuhn": m.KUHN_MEASURES,
        "cells": words.CELL_NAMES,
    }


def _view(scores: list[Figure], roc: Figure, pr: Figure, prevalence: float | None = None) -> str:
    return to_json({"scores": scores, "roc": roc, "pr": pr} | shared(prevalence))


def one_score(study: Study, perfect: bool = False, most_stops: int = m.MOST_STOPS) -> str:
    """The current score's view, as JSON. It holds no rule, so it is built once. `perfect` adds that curve."""

    def build() -> str:
        roc, pr = one_curve(study, False), one_curve(study, True)
        if perfect:
            roc["data"].insert(0, reference([0, 0, 1], [0, 1, 1], "Perfect"))
            pr["data"].insert(0, reference([0, 1, 1], [1, 1, study.counts.prevalence], "Perfect"))
        return _view([score_data(study, study.cases, study.counts, most_stops)], roc, pr, study.analysis.prevalence)

    return study.cache.results.get((one_score, study.cases, study.analysis.prevalence, perfect, most_stops), build)


def several_scores(study: Study) -> str:
    """The compared scores' view, as JSON."""
    each, paired = study.paired()

    def build() -> str:
        most = m.MOST_STOPS // len(each)
        scores = [
            score_data(study, *pair, most, place) for place, pair in enumerate(zip(each, paired.counts, strict=True))
        ]
        return _view(scores, compared_curves(study, False, False), compared_curves(study, True, False))

    return study.cache.results.get((several_scores, paired), build)
