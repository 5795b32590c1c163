"""Many markers against one outcome, each in the cases that have it and in the direction that suits it."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np

from ..arrays import Flags, Floats
from ..counts.cumulative import Counts
from ..designs.missing_outcomes import Loss, loss_strata
from ..designs.sample import Sample
from ..designs.verification_ranges import verification_strata
from ..progress import in_parallel
from .area_test import p_of_area
from .areas import area_and_variance
from .estimate import Estimate, logit_bounds, outer_bounds
from .marker_blocks import MarkerBlock
from .paired_areas import holm
from .rank_test import rank_sum_p
from .roc_interval import newcombe

BLOCK_CELLS = 50_000  # so many values stay in the processor's cache
FEWEST_IN_A_CLASS = 10  # patients: a combination is fitted to no fewer
_TASK = "Ranking the markers"


@dataclass(frozen=True, eq=False, repr=False)
class MarkerPanel:
    """Many markers' values in one sample. Each marker has cases of both classes.

    values: the shape is (markers, the sample's rows), with NaN for a gap.
    values_if_lower: where the rows that count depend on the direction, the values for when lower means the event.
    loss: overrides what the data say of whether loss to follow-up depends on each marker.
    """

    sample: Sample
    values: Floats
    values_if_lower: Floats | None = None
    loss: Loss | None = None

    def of(self, marker: int, lower_is_event: bool) -> Floats:
        """One marker's value in each row, when it is read in this direction."""
        if lower_is_event and self.values_if_lower is not None:
            return np.asarray(self.values_if_lower[marker])
        return np.asarray(self.values[marker])

    def counts(self, marker: int, lower_is_event: bool) -> Counts:
        """The counts of the cases that have a marker. Missing outcomes are allowed for as if it were the only score.

        Losses to follow-up may thus be estimated within its ranges. So are unverified cases, unless they already are
        within the ranges of some other column.
        """
        values = self.of(marker, lower_is_event)
        present = ~np.isnan(values)
        sample = self.sample if present.all() else self.sample.take(present)
        if sample.verification and self.sample.verification and not self.sample.verification.of_rows.any():
            ranges = verification_strata(values[present], sample.verification.known, sample.cases)
            sample = replace(sample, verification=replace(sample.verification, of_rows=ranges))
        if sample.follow_up:
            strata = loss_strata(sample, values[present], self.loss)
            sample = replace(sample, follow_up=replace(sample.follow_up, strata=strata))
        return Counts.in_sample(sample, values[present], lower_is_event)


@dataclass(frozen=True)
class RankedMarker:
    """One marker's direction and ROC area. `marker` is its place in the panel.

    `p` is two-sided, against an area of 0.5, and `p_adjusted` is Holm's for all the markers. A marker with
    `few_cases` is one of `resting_on_few`.
    """

    marker: int
    lower_is_event: bool
    auc: Estimate
    p: float
    p_adjusted: float
    few_cases: bool


@dataclass(frozen=True)
class _MarkerArea:
    """A marker's ROC area in its better direction, with the area's variance and p, and the classes' effective sizes."""

    lower_is_event: bool
    area: float
    variance: float
    events: float
    non_events: float
    p: float


def resting_on_few(sample: Sample, values: Floats) -> Flags:
    """Which markers have under 10 patients of some class, and lack a third or more of that class.

    A handful of results can have any area by chance. In a small study every marker has only a handful, and none is the
    worse for it. `values` has a row for each marker, with NaN for a gap.

    >>> resting_on_few(Sample.of([0, 0, 1, 1]), np.array([[1, 3, 2, 4], [4, 3, 2, np.nan]])).tolist()
    [False, True]
    """
    are_few = np.zeros(len(values), bool)
    with_gaps = np.flatnonzero(np.isnan(values.min(axis=1)))
    for in_class in (sample.event, ~sample.event):
        rows = in_class & (sample.weights > 0)
        class_size = sample.patients_among(rows)
        for marker in with_gaps:
            patients = sample.patients_among(rows & ~np.isnan(values[marker]))
            if patients < FEWEST_IN_A_CLASS and 3 * patients <= 2 * class_size:
                are_few[marker] = True
    return are_few


def rank_markers(panel: MarkerPanel) -> list[RankedMarker]:
    """The panel's markers in order of their ROC areas, largest first, with those `resting_on_few` after all the rest.

    Tied markers keep the panel's order.

    >>> best = rank_markers(MarkerPanel(Sample.of([0, 0, 1, 1]), np.array([[1, 3, 2, 4], [4, 3, 2, 1]])))[0]
    >>> best.marker, best.lower_is_event, best.auc.value
    (1, True, 1.0)
    """
    markers = _marker_areas(panel)
    intervals = _roc_intervals(markers)
    adjusted = holm([marker.p for marker in markers])
    areas = np.array([marker.area for marker in markers]).round(12)  # so that rounding noise breaks no tie
    are_few = resting_on_few(panel.sample, panel.values)
    return [
        RankedMarker(
            marker=place,
            lower_is_event=markers[place].lower_is_event,
            auc=intervals[place],
            p=markers[place].p,
            p_adjusted=adjusted[place] or markers[place].p,
            few_cases=are_few.item(place),
        )
        for place in np.lexsort((-areas, are_few)).tolist()
    ]


def _marker_areas(panel: MarkerPanel) -> list[_MarkerArea]:
    """Each marker's area, in the panel's order."""
    sample = panel.sample
    marker_count = len(panel.values)
    is_in_blocks = sample.is_plain and sample.repeats is None and len(sample.event) <= BLOCK_CELLS
    if not is_in_blocks or panel.values_if_lower is not None:
        return in_parallel(partial(_area_under_design, panel), range(marker_count), _TASK)
    block_size = 1 + BLOCK_CELLS // len(sample.event)
    blocks = [panel.values[start : start + block_size] for start in range(0, marker_count, block_size)]
    return list(chain.from_iterable(in_parallel(partial(_areas_of_plain_cases, sample.event), blocks, _TASK)))


def _roc_intervals(markers: list[_MarkerArea]) -> list[Estimate]:
    """Each marker's `roc_interval`. Newcombe's bounds are found for all the markers at once, for speed."""
    lows, highs = newcombe(
        np.array([marker.area for marker in markers]),
        np.array([marker.events for marker in markers], float),
        np.array([marker.non_events for marker in markers], float),
    )
    return [
        outer_bounds(marker.area, logit_bounds(marker.area, marker.variance), (low, high))
        for marker, low, high in zip(markers, lows.tolist(), highs.tolist(), strict=True)
    ]


def _areas_of_plain_cases(event: Flags, values: Floats) -> list[_MarkerArea]:
    """What `_area_under_design` would give for each of a block of markers, where the cases are plain."""
    block = MarkerBlock(event, values)
    markers = []
    for marker, area in enumerate(block.areas.tolist()):
        events = block.events.item(marker)
        non_events = block.non_events.item(marker)
        markers.append(
            _MarkerArea(
                lower_is_event=area < 0.5,
                area=max(area, 1 - area),
                variance=block.variances.item(marker),
                events=events,
                non_events=non_events,
                p=rank_sum_p(area, events, non_events, block.mid_ranks(marker)),
            )
        )
    return markers


def _area_under_design(panel: MarkerPanel, marker: int) -> _MarkerArea:
    """One marker's area in its better direction, for any design."""
    counts = panel.counts(marker, lower_is_event=False)
    area, variance, sizes = area_and_variance(counts)
    if area < 0.5 or panel.values_if_lower is not None:
        downward = panel.counts(marker, lower_is_event=True)
        downward_area, downward_variance, downward_sizes = area_and_variance(downward)
        if downward_area > area:
            return _tested_area(downward, downward_area, downward_variance, downward_sizes)
    return _tested_area(counts, area, variance, sizes)


def _tested_area(counts: Counts, area: float, variance: float, sizes: tuple[float, float]) -> _MarkerArea:
    """An area with its p-value, which is 1 unless the area is above chance."""
    events, non_events = sizes
    p = p_of_area(counts, area, variance)
    return _MarkerArea(
        lower_is_event=counts.lower_is_event,
        area=area,
        variance=variance,
        events=events,
        non_events=non_events,
        p=p if area > 0.5 else 1.0,
    )
