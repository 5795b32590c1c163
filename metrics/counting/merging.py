"""Fewer cells for a bootstrap of very many distinct scores. No estimate is read from them."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..arrays import Ints
from .counts import Counts

MOST_UNMERGED = 20_000
GROWTH = 0.02


def is_merged(counts: Counts) -> bool:
    """A design resamples rows, so merging scores would save it little."""
    return counts.is_plain and len(counts.scores) > MOST_UNMERGED


def kept_cuts(counts: Counts, around: Iterable[int]) -> Ints:
    """Going outward from each of these cuts and from both ends, a step passes at most `GROWTH` of each class's cases so
    far. So a resample's cutoff is rounded by that share of its distance from the estimate, whatever its spread.
    """
    ends, steps = (0, len(counts.scores)), math.ceil(math.log(counts.total) / GROWTH)
    away = np.unique(np.geomspace(1, counts.total, steps + 1).round())
    offsets, centres = np.concatenate([-away, [0], away]).astype(np.int64), np.unique([*around, *ends])
    found = (
        below.searchsorted((below[centres, None] + offsets).clip(0), "right").ravel() - 1
        for below in (counts.events_below, counts.non_events_below)
    )
    return np.unique(np.concatenate([centres, *found]))


def merged(counts: Counts, around: Iterable[int] = ()) -> Counts:
    """The scores between two kept cuts become the least of them."""
    if not is_merged(counts):
        return counts
    cuts = kept_cuts(counts, around)
    events, non_events = counts.events_below[cuts], counts.non_events_below[cuts]
    return replace(counts, scores=counts.scores[cuts[:-1]], events_below=events, non_events_below=non_events)
