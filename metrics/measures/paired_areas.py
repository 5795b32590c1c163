"""Differences between the areas of scores that were measured on the same cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..counts.cumulative import Counts
from ..designs.design import RowDesign
from ..designs.resampling import Bootstrap
from ..designs.sample import Sample
from ..progress import in_parallel
from .areas import average_precision, cell_placements, delong_scales
from .estimate import Estimate, Z, critical_value, normal_p
from .resampled_areas import (
    ResampledCurves,
    area_interval,
    bootstrap_interval,
    partial_interval,
    partial_sizes,
    precision_size,
    resampled_areas,
)
from .roc_interval import LARGE_CLASS, LEAST_VARIANCE, delong_interval

SMALL_CLASS_ADDITION = 0.075  # to a variance, over the square of each class's size; a few cases can agree by chance
_SAME_ORDER = Estimate(0.0, note="the two scores put the cases in the same order")


@dataclass(frozen=True, eq=False, repr=False)
class PairedScores:
    """Several scores of one sample. For each score there are its `counts`, and the `cells` that the rows fall in.

    A row's cell is a place in that score's `Counts.cells`.
    """

    counts: tuple[Counts, ...]
    cells: tuple[Ints, ...]
    sample: Sample

    def in_same_order(self, first: int, second: int) -> bool:
        """Whether two of the scores rank the cases alike, so that their areas cannot differ."""
        return bool(np.array_equal(self.cells[first], self.cells[second]))


@dataclass(frozen=True)
class AreaDifference:
    """The first score's ROC area minus the second's, with its `p`; `p_holm` is adjusted for all the pairs compared.

    `auc_difference_delong` and `p_delong` are DeLong's plain interval and test, as other software prints them.
    """

    first: int
    second: int
    auc_difference: Estimate
    auc_difference_delong: Estimate
    p: float | None
    p_delong: float | None
    p_holm: float | None = None


@dataclass(frozen=True)
class ResampledAreas:
    """One kind of area, with its bootstrap interval, for each score; and its difference for each pair of scores."""

    scores: list[Estimate]
    differences: list[Estimate]


@dataclass(frozen=True, eq=False, repr=False)
class _AreaInfluence:
    """A score's ROC area, and each row's influence on it."""

    area: float
    by_row: Floats


@dataclass(frozen=True, eq=False, repr=False)
class _BootstrappedArea:
    """One score's area, its value in each resample, and the sizes for its `bootstrap_interval`."""

    estimate: Estimate
    resampled: Floats
    sizes: Sequence[float]


def pair_scores(
    event: Flags | Sample, scores: Sequence[Floats], lower_is_event: Sequence[bool], repeats: Ints | None = None
) -> PairedScores:
    """Count several scores of the same rows. `event` is the rows' sample, or else the outcomes of plain cases."""
    sample = event if isinstance(event, Sample) else Sample.of(event, repeats)

    def count(place: int) -> tuple[Counts, Ints]:
        oriented = -scores[place] if lower_is_event[place] else scores[place]
        return Counts.with_row_cells(sample, oriented, lower_is_event[place])

    counts, cells = zip(*in_parallel(count, range(len(scores)), "Counting the scores"), strict=True)
    return PairedScores(counts=counts, cells=cells, sample=sample)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """P-values with Holm's adjustment for their number. A test with no p-value stays None, but counts in the number.

    >>> holm([0.04, None, 0.01])
    [0.08, None, 0.03]
    """
    adjusted: list[float | None] = [None] * len(p_values)
    smallest_first = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    highest_so_far = 0.0
    for rank, (p, place) in enumerate(smallest_first):
        tests_left = len(p_values) - rank
        highest_so_far = min(1.0, max(highest_so_far, tests_left * p))
        adjusted[place] = highest_so_far
    return adjusted


def delong(paired: PairedScores) -> list[AreaDifference]:
    """DeLong's paired test of the ROC areas of every pair of scores."""
    areas = [_area_influence(counts, cells) for counts, cells in zip(paired.counts, paired.cells, strict=True)]
    pairs = combinations(range(len(areas)), 2)
    differences = [_delong_difference(paired, areas, first, second) for first, second in pairs]
    adjusted = holm([difference.p for difference in differences])
    return [replace(difference, p_holm=p) for difference, p in zip(differences, adjusted, strict=True)]


def _area_influence(counts: Counts, cells: Ints) -> _AreaInfluence:
    """A score's area is the events' mean placement value, and a row's influence is its scaled deviation from that."""
    placements = cell_placements(counts)
    event_placements = placements[: len(counts.scores)]
    area = min(1.0, float(np.diff(counts.events_below) @ event_placements) / counts.events)
    by_class = placements.reshape(2, -1)  # changed in place, since it can be large
    by_class -= area
    by_class *= np.array(delong_scales(counts))[:, None]
    return _AreaInfluence(area, by_class.ravel()[cells])


def _delong_difference(paired: PairedScores, areas: list[_AreaInfluence], first: int, second: int) -> AreaDifference:
    """The difference of two scores' areas. One variance gives both its interval and its p.

    That variance has an addition where a class is small. With repeated patients it is Obuchowski's (1997).
    """
    sample = paired.sample
    value = areas[first].area - areas[second].area
    influence = areas[first].by_row - areas[second].by_row
    variance = sample.variance(influence)
    if paired.in_same_order(first, second):
        estimate = _SAME_ORDER
        p = None
    else:
        widened_variance = variance + _small_class_addition(sample, influence, variance)
        estimate, p = _wald_test(value, widened_variance, sample.repeated_patients)
    return AreaDifference(
        first=first,
        second=second,
        auc_difference=estimate,
        auc_difference_delong=delong_interval(value, variance, least=-1),
        p=p,
        p_delong=normal_p(abs(value) / math.sqrt(variance)) if variance >= LEAST_VARIANCE else None,
    )


def _small_class_addition(sample: Sample, influence: Floats, variance: float) -> float:
    """What is added to the variance of a difference on which each row has this influence."""
    sizes = [_class_size(sample, influence, rows) for rows in (sample.event, ~sample.event)]
    if min(sizes) >= LARGE_CLASS and variance >= LEAST_VARIANCE:
        return 0.0
    return SMALL_CLASS_ADDITION * sum(1 / size**2 for size in sizes)


def _class_size(sample: Sample, influence: Floats, rows: Flags) -> float:
    """How many plain cases would say as much as one class's rows do, about a difference with this influence."""
    if sample.is_plain:
        return sample.cases_among(rows)
    mean = sample.mean_of(influence, rows)
    return mean.effective_size(unseen_values=influence, unseen_weights=sample.case_weights * rows)


def _wald_test(value: float, variance: float, repeated_patients: int | None) -> tuple[Estimate, float]:
    """A difference of areas with its interval, and its two-sided p. With repeated patients both go by Student's t."""
    standard_error = math.sqrt(variance)
    statistic = abs(value) / standard_error
    if repeated_patients:
        from scipy.special import stdtr

        degrees = max(repeated_patients - 1, 1)
        half_width = critical_value(degrees) * standard_error
        p = 2 * float(stdtr(degrees, -statistic))
    else:
        half_width = Z * standard_error
        p = normal_p(statistic)
    return Estimate(value, max(-1, value - half_width), min(1, value + half_width)), p


def paired_bootstrap(paired: PairedScores, max_fpr: float, bootstrap: Bootstrap) -> dict[str, ResampledAreas]:
    """Each score's "average_precision" and "partial_auc", and their differences, from resamples of the same cases."""

    def both_areas(resamples: ResampledCurves) -> Floats:
        return np.array([resamples.average_precision(), resamples.partial_auc(max_fpr)])

    precisions = []
    partial_areas = []
    for counts, cells in zip(paired.counts, paired.cells, strict=True):
        # Drawing rows, even of plain cases, gives every score the same resamples.
        width = len(counts.scores)
        drawn_by_rows = replace(counts, design=RowDesign(cells % width, width, paired.sample))
        resampled_precision, resampled_partial = resampled_areas(drawn_by_rows, bootstrap, both_areas)
        precision = area_interval(counts, average_precision(counts), resampled_precision)
        precisions.append(_BootstrappedArea(precision, resampled_precision, [precision_size(counts)]))
        partial_area = partial_interval(counts, max_fpr, resampled_partial)
        partial_areas.append(_BootstrappedArea(partial_area, resampled_partial, partial_sizes(counts, max_fpr)))
    return {
        "average_precision": _with_differences(paired, precisions),
        "partial_auc": _with_differences(paired, partial_areas),
    }


def _with_differences(paired: PairedScores, areas: list[_BootstrappedArea]) -> ResampledAreas:
    differences = []
    for first, second in combinations(range(len(areas)), 2):
        if paired.in_same_order(first, second):
            differences.append(_SAME_ORDER)
        else:
            differences.append(_bootstrap_difference(areas[first], areas[second]))
    return ResampledAreas(scores=[area.estimate for area in areas], differences=differences)


def _bootstrap_difference(first: _BootstrappedArea, second: _BootstrappedArea) -> Estimate:
    value = (first.estimate.value or 0) - (second.estimate.value or 0)
    smaller_sizes = np.minimum(first.sizes, second.sizes).tolist()
    return bootstrap_interval(value, first.resampled - second.resampled, smaller_sizes, least=-1)
