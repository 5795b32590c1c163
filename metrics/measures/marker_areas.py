"""Many markers against one outcome, each in the cases that have it and in the direction that suits it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..designs.missing_outcomes import Loss, loss_strata
from ..designs.sample import Sample
from ..progress import in_parallel
from .areas import area_and_variance
from .estimate import Estimate, logit_bounds, outer
from .paired_areas import holm
from .rank_test import COARSE, rank_sum_p
from .roc_interval import LEAST_VARIANCE, newcombe

BLOCK_CELLS = 50_000
_RANKING = "Ranking the markers"
# A marker's direction, ROC area, that area's variance, the effective sizes of the classes, and its p-value.
_Found = tuple[bool, float, float, float, float, float]


@dataclass(frozen=True, eq=False, repr=False)
class Panel:
    """`values` has a row for each marker and a column for each of the sample's rows, with NaN for a gap. Each marker
    has both classes. Where the rows that count depend on the direction, `lows` has them for when lower is the event.
    `loss` overrides what the data say of whether loss to follow-up depends on each marker.
    """

    sample: Sample
    values: Floats
    lows: Floats | None = None
    loss: Loss | None = None

    def of(self, marker: int, lower_is_event: bool) -> Floats:
        return np.asarray((self.lows if lower_is_event and self.lows is not None else self.values)[marker])


@dataclass(frozen=True)
class Ranked:
    """`marker` is its row in the panel. `p` is two-sided, and `p_adjusted` is Holm's for all the markers."""

    marker: int
    lower_is_event: bool
    auc: Estimate
    p: float
    p_adjusted: float


def rank(panel: Panel) -> list[Ranked]:
    """The largest ROC area first.

    >>> best = rank(Panel(Sample.of([0, 0, 1, 1]), np.array([[1, 3, 2, 4], [4, 3, 2, np.nan]])))[0]
    >>> best.marker, best.lower_is_event, best.auc.value
    (1, True, 1.0)
    """
    sample, values = panel.sample, panel.values
    if sample.is_plain and sample.repeats is None and panel.lows is None:
        size = 1 + BLOCK_CELLS // len(sample.event)
        blocks = [values[at : at + size] for at in range(0, len(values), size)]
        found = list(chain(*in_parallel(lambda block: list(_together(sample, block)), blocks, _RANKING)))
    else:
        found = in_parallel(partial(_alone, panel), range(len(values)), _RANKING)
    _, areas, _, events, non_events, ps = np.array(found).T
    lows, highs = (bounds.tolist() for bounds in newcombe(areas, events, non_events))
    ranked = [
        Ranked(marker, lower, outer(area, logit_bounds(area, variance), (lows[marker], highs[marker])), p, holms or p)
        for marker, ((lower, area, variance, _, _, p), holms) in enumerate(zip(found, holm(ps.tolist()), strict=True))
    ]
    return [ranked[marker] for marker in np.argsort(-areas.round(12), kind="stable")]


def _alone(panel: Panel, marker: int) -> _Found:
    """Under a design the test takes the effective sizes, and is never surer than the design's own variance."""

    def counted(lower: bool) -> tuple[Counts, float, float, tuple[float, float]]:
        values = panel.of(marker, lower)
        rows = ~np.isnan(values)
        sample = panel.sample if rows.all() else panel.sample.take(rows)
        if sample.follow_up:
            strata = loss_strata(sample, values[rows], panel.loss)
            sample = replace(sample, follow_up=replace(sample.follow_up, strata=strata))
        counts = Counts.in_sample(sample, values[rows], lower)
        return counts, *area_and_variance(counts)

    counts, area, variance, sizes = counted(False)
    if area < 0.5 or panel.lows is not None:
        counts, area, variance, sizes = max((counts, area, variance, sizes), counted(True), key=lambda each: each[1])
    events, non_events = counts.cells.reshape(2, -1)
    levels = (events * (sizes[0] / counts.events) + non_events * (sizes[1] / counts.non_events)) / sum(sizes)
    ranks = levels.cumsum() - levels / 2
    step = float(np.diff(ranks).max(initial=1 / sum(sizes)))
    p = rank_sum_p(
        area,
        _sizes_by_chance(counts, sizes),
        float(levels @ (ranks - 0.5) ** 2),
        step,
        levels if step > COARSE else None,
    )
    if not counts.is_plain and variance > LEAST_VARIANCE:
        p = max(p, math.erfc(abs(area - 0.5) / math.sqrt(2 * variance)))
    return counts.lower_is_event, area, variance, *sizes, p if area > 0.5 else 1.0


def _sizes_by_chance(counts: Counts, sizes: tuple[float, float]) -> tuple[float, float]:
    """The classes' effective sizes, and no more than their weights leave a marker that is unrelated to them (Kish)."""
    sample = counts.design.sample
    if not sample:
        return sizes
    squares = sample.weights * sample.case_weights
    events = counts.events**2 / float(squares[sample.event].sum())
    non_events = counts.non_events**2 / float(squares[~sample.event].sum())
    return min(sizes[0], events), min(sizes[1], non_events)


def _together(sample: Sample, values: Floats) -> Iterator[_Found]:
    """What `_alone` gives for plain cases, for a block of markers at once. Gaps sort last, and count in no class."""
    order, ordered = values.argsort(axis=1), np.sort(values, axis=1)
    present, width = ~np.isnan(ordered), values.shape[1]
    event = sample.event.take(order) & present
    other = present & ~event
    # Twice the events, and twice the cases, that each case outranks. It ties with itself, and a tie counts a half.
    upto = event.cumsum(axis=1, dtype=float)
    events, cases = upto[:, -1].copy(), np.count_nonzero(present, axis=1)
    beaten = 2 * upto - event
    ranks: Floats = np.arange(1.0, 2 * width, 2)
    spreads, steps = (1 - 1 / cases**2) / 12, 1 / cases
    if (tied := ordered[:, 1:] == ordered[:, :-1]).any():
        starts = np.flatnonzero(np.c_[np.ones(len(values), bool), ~tied])
        sizes = np.diff(starts, append=values.size)
        last = starts + sizes - 1
        beaten = np.repeat(upto.take(starts) - event.take(starts) + upto.take(last), sizes).reshape(values.shape)
        ranks = np.repeat(2.0 * (starts % width) + sizes, sizes).reshape(values.shape)
        firsts = starts.searchsorted(width * np.arange(len(values)))
        spreads -= np.add.reduceat(sizes * (sizes * sizes - 1.0), firsts) / (12.0 * cases * cases * cases)
        steps = (np.diff(ranks, axis=1) * present[:, 1:]).max(axis=1) / (2 * cases)
    non_events, won = cases - events, (ranks - beaten) * event
    areas = won.sum(axis=1) / (2 * events * non_events)
    variances = np.zeros(len(values))
    for twice, rows, mean, size, others in (
        (won, event, areas, events, non_events),
        (beaten, other, 1 - areas, non_events, events),
    ):
        deviations = (twice - (2 * others * mean)[:, None]) * rows
        variances += np.einsum("ij,ij->i", deviations, deviations) / (4 * others**2 * size * np.maximum(size - 1, 1))
    variances *= np.minimum(events, non_events) > 1
    each = np.array([areas, variances, events, non_events, spreads, steps]).T.tolist()
    for marker, (area, variance, with_event, without, spread, step) in enumerate(each):
        levels = np.unique(ordered[marker, : cases[marker]], return_counts=True)[1] if step > COARSE else None
        p = rank_sum_p(area, (with_event, without), spread, step, levels)
        yield area < 0.5, max(area, 1 - area), variance, with_event, without, p
