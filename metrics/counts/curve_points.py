"""Points to draw. A curve is thinned for drawing only; no number is read from one."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .cumulative import Counts
from .reweighting import reweighted

DRAWN_POINTS = 600


@dataclass(frozen=True, eq=False)
class Curve:
    """`cutoffs` are in the score's own units, one for each point."""

    x: Floats
    y: Floats
    cutoffs: Floats


def spread_cuts(counts: Counts, most: int) -> Ints:
    """Ascending cuts: all of them, or about `most`, spread along both classes and dense among the top scores."""
    last = len(counts.scores)
    if last <= most:
        return np.arange(last + 1)
    shares = np.linspace(0, 1, most * 2 // 5)
    by_class = [
        below.searchsorted((shares * below[-1]).astype(below.dtype))
        for below in (counts.events_below, counts.non_events_below)
    ]
    top = last - np.geomspace(1, last, most // 5).astype(np.int64)
    return np.unique(np.concatenate([[0, last], top, *by_class]))


def _points(counts: Counts) -> tuple[Floats, Floats, Floats]:
    """TP, FP and the cutoff, from nobody called to everybody."""
    cuts = spread_cuts(counts, DRAWN_POINTS)[::-1]
    tp, fp = counts.events - counts.events_below[cuts], counts.non_events - counts.non_events_below[cuts]
    return tp.astype(float), fp.astype(float), counts.sign * counts.scores[np.minimum(cuts, len(counts.scores) - 1)]


def roc_curve(counts: Counts) -> Curve:
    tp, fp, cutoffs = _points(counts)
    return Curve(fp / counts.non_events, tp / counts.events, cutoffs)


def pr_curve(counts: Counts, prevalence: float | None = None) -> Curve:
    """Between two points FP is linear in TP, which bends the curve. A straight line would flatter the score."""
    counts = reweighted(counts, prevalence)
    tp, fp, cutoffs = _points(counts)
    pieces = np.maximum(1, np.ceil(np.diff(tp) / counts.events * 150)).astype(np.int64)
    places = np.concatenate([at + np.arange(1, count + 1) / count for at, count in enumerate(pieces)])
    found, false = (np.interp(places, np.arange(len(tp)), values) for values in (tp, fp))
    precision = found / (found + false)
    along = cutoffs[np.ceil(places).astype(np.int64)]
    return Curve(np.r_[0, found / counts.events], np.r_[precision[0], precision], np.r_[along[0], along])
