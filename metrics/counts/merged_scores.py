"""Fewer cells for a bootstrap of very many distinct scores. No estimate is read from them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Amounts, Floats, Ints
from ..designs.bundles import BundledDesign, Bundles
from ..designs.design import Design, EffectiveSizes, RowDesign
from .cumulative import Counts

MOST_UNMERGED = 3000  # distinct scores
GROWTH = 0.02


def merged(counts: Counts, around: Sequence[int] = (), bundles: Bundles | None = None) -> Counts:
    """The counts with the scores between each two `kept_cuts` merged into the least of them.

    Where the design has rows, merging helps only if they can be drawn in `bundles`, which are the sample's own unless
    some are given. Counts whose rows cannot be bundled are returned as they are.
    """
    design = counts.design
    if not isinstance(design, RowDesign):
        return _at_cuts(counts, kept_cuts(counts, around), design)
    bundles = bundles or Bundles.of(design.sample)
    if not bundles:
        return counts
    cuts = kept_cuts(counts, around)
    return _at_cuts(counts, cuts, _bundled_design(design, bundles, cuts, around))


def kept_cuts(counts: Counts, around: Iterable[int]) -> Ints:
    """The ascending cuts that a bootstrap keeps: dense `around` some cuts and at both ends, and sparse between.

    Going outward from each of those, a step passes at most `GROWTH` of each class's cases so far. So a resample's
    cutoff is rounded by that share of its distance from the estimate, whatever its spread.
    """
    if len(counts.scores) <= MOST_UNMERGED:
        return np.arange(len(counts.scores) + 1)
    steps = math.ceil(math.log(counts.rows) / GROWTH)
    distances = np.unique(np.geomspace(1, counts.rows, steps + 1).round())
    offsets = np.concatenate([-distances, [0], distances])
    centres = np.unique([*around, 0, len(counts.scores)])
    by_events = _cuts_at_offsets(counts.events_below, counts.event_rows, centres, offsets)
    by_non_events = _cuts_at_offsets(counts.non_events_below, counts.non_event_rows, centres, offsets)
    return np.unique(np.concatenate([centres, by_events, by_non_events]))


def _cuts_at_offsets(below: Amounts, rows: int, centres: Ints, offsets: Floats) -> Ints:
    """The cuts that lie so many of one class's `rows` from each centre. `below` has its weight before every cut."""
    mean_weight = below[-1] / (rows or 1)
    weights_below = (below[centres, None] + offsets * mean_weight).clip(0).astype(below.dtype)
    return np.asarray(below.searchsorted(weights_below.ravel(), "right") - 1)


def _bundled_design(design: RowDesign, bundles: Bundles, cuts: Ints, around: Sequence[int]) -> BundledDesign:
    """The design of the merged scores, with the real cases' effective sizes at the cuts that they are merged around."""
    merged_count = len(cuts) - 1
    merged_places = np.repeat(np.arange(merged_count), np.diff(cuts))
    edges: dict[int, EffectiveSizes] = {}
    if not design.sample.is_plain:
        edges = {int(cuts.searchsorted(cut)): design.zoned((cut, cut)) for cut in around}
    return BundledDesign(RowDesign(merged_places[design.places], merged_count, design.sample), bundles, edges)


def _at_cuts(counts: Counts, cuts: Ints, design: Design) -> Counts:
    return replace(
        counts,
        scores=counts.scores[cuts[:-1]],
        events_below=counts.events_below[cuts],
        non_events_below=counts.non_events_below[cuts],
        design=design,
    )
