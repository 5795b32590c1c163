"""Fewer cells for a bootstrap of very many distinct scores. No estimate is read from them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..designs.bundles import BundledDesign, Bundles
from ..designs.design import RowDesign
from .cumulative import Counts

MOST_UNMERGED = 10_000
GROWTH = 0.02


def kept_cuts(counts: Counts, around: Iterable[int]) -> Ints:
    """Going outward from each of these cuts and from both ends, a step passes at most `GROWTH` of each class's cases so
    far. So a resample's cutoff is rounded by that share of its distance from the estimate, whatever its spread.
    """
    if len(counts.scores) <= MOST_UNMERGED:
        return np.arange(len(counts.scores) + 1)
    away = np.unique(np.geomspace(1, counts.rows, math.ceil(math.log(counts.rows) / GROWTH) + 1).round())
    offsets, centres = np.concatenate([-away, [0], away]), np.unique([*around, 0, len(counts.scores)])
    classes = (counts.events_below, counts.event_rows), (counts.non_events_below, counts.rows - counts.event_rows)
    found = (
        below.searchsorted(
            (below[centres, None] + offsets * (below[-1] / (rows or 1))).clip(0).astype(below.dtype), "right"
        )
        for below, rows in classes
    )
    return np.unique(np.concatenate([centres, *(cuts.ravel() - 1 for cuts in found)]))


def merged(counts: Counts, around: Sequence[int] = (), bundles: Bundles | None = None) -> Counts:
    """The scores between two kept cuts become the least of them. Where there are rows, that helps only if they can be
    drawn in bundles, which are their own unless some are given.
    """
    design = rows = counts.design
    if isinstance(rows, RowDesign) and not (bundles := bundles or Bundles.of(rows.sample)):
        return counts
    cuts = kept_cuts(counts, around)
    if isinstance(rows, RowDesign) and bundles:
        places = np.repeat(np.arange(len(cuts) - 1), np.diff(cuts))[rows.places]
        edges = {} if rows.sample.is_plain else {int(cuts.searchsorted(at)): rows.zoned((at, at)) for at in around}
        design = BundledDesign(RowDesign(places, len(cuts) - 1, rows.sample), bundles, dict(edges))
    return replace(
        counts,
        scores=counts.scores[cuts[:-1]],
        events_below=counts.events_below[cuts],
        non_events_below=counts.non_events_below[cuts],
        design=design,
    )
