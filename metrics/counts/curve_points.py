"""The points of the ROC and precision-recall curves. A curve is thinned for drawing, so no number is read from one."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .cumulative import Counts
from .reweighting import reweighted

DRAWN_POINTS = 600
_STEPS_OF_RECALL = 150  # a precision-recall curve has at least so many straight pieces


@dataclass(frozen=True, eq=False)
class Curve:
    """The points of a curve, from calling nobody positive to calling everybody. `cutoffs` are in the score's units."""

    x: Floats
    y: Floats
    cutoffs: Floats


def spread_cuts(counts: Counts, most: int) -> Ints:
    """Ascending cuts: all of them, or about `most`, spread along both classes and dense among the top scores."""
    last = len(counts.scores)
    if last <= most:
        return np.arange(last + 1)
    # Two fifths of the cuts go to each class, and one fifth to the top scores.
    shares = np.linspace(0, 1, most * 2 // 5)
    by_class = [
        below.searchsorted((shares * below[-1]).astype(below.dtype))
        for below in (counts.events_below, counts.non_events_below)
    ]
    top = last - np.geomspace(1, last, most // 5).astype(np.int64)
    return np.unique(np.concatenate([[0, last], top, *by_class]))


def _calls_to_draw(counts: Counts) -> Curve:
    """The false positives as x and the true positives as y, at the cuts that are drawn."""
    cuts = spread_cuts(counts, DRAWN_POINTS)[::-1]
    tp = counts.events - counts.events_below[cuts]
    fp = counts.non_events - counts.non_events_below[cuts]
    cutoffs = counts.sign * counts.scores[np.minimum(cuts, len(counts.scores) - 1)]
    return Curve(x=fp.astype(float), y=tp.astype(float), cutoffs=cutoffs)


def roc_curve(counts: Counts) -> Curve:
    """The sensitivity against the false-positive rate."""
    calls = _calls_to_draw(counts)
    return Curve(x=calls.x / counts.non_events, y=calls.y / counts.events, cutoffs=calls.cutoffs)


def pr_curve(counts: Counts, prevalence: float | None = None) -> Curve:
    """The precision against the recall, at the prevalence if one is stated.

    Between two cuts FP is linear in TP, which bends the curve (Davis and Goadrich 2006). A straight line would flatter
    the score.
    """
    counts = reweighted(counts, prevalence)
    calls = _calls_to_draw(counts)
    places = _places_between_points(recall_gains=np.diff(calls.y) / counts.events)
    points = np.arange(len(calls.cutoffs))
    tp = np.interp(places, points, calls.y)
    fp = np.interp(places, points, calls.x)
    precision = tp / (tp + fp)
    cutoffs = calls.cutoffs[np.ceil(places).astype(np.int64)]
    # Precision is undefined where nobody is positive, so the curve starts level with its first point.
    return Curve(x=np.r_[0, tp / counts.events], y=np.r_[precision[0], precision], cutoffs=np.r_[cutoffs[0], cutoffs])


def _places_between_points(recall_gains: Floats) -> Floats:
    """Fractional places that lead from each point to the next, in more steps where the recall gains more."""
    step_counts = np.maximum(1, np.ceil(recall_gains * _STEPS_OF_RECALL)).astype(np.int64)
    return np.concatenate([point + np.arange(1, steps + 1) / steps for point, steps in enumerate(step_counts)])
