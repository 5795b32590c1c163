"""Differences between scores measured on the same cases."""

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
from .areas import average_precision, cell_placements, delong_scales
from .estimate import Estimate, Z, critical_value
from .resampled_areas import (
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
class Paired:
    """Each score's counts, and for each row the one of `Counts.cells` that it falls in under each score."""

    counts: tuple[Counts, ...]
    cells: tuple[Ints, ...]
    sample: Sample

    def in_same_order(self, first: int, second: int) -> bool:
        """Whether two of the scores rank the cases alike, so that their areas cannot differ."""
        return bool(np.array_equal(self.cells[first], self.cells[second]))


@dataclass(frozen=True)
class Difference:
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
    """One area with its bootstrap interval for each score, and its difference for each pair."""

    scores: list[Estimate]
    differences: list[Estimate]


def pair(
    event: Flags | Sample, scores: Sequence[Floats], lower_is_event: Sequence[bool], repeats: Ints | None = None
) -> Paired:
    """For a sample, or for plain cases with these outcomes."""
    sample = event if isinstance(event, Sample) else Sample.of(event, repeats)
    each = (Counts.placed(sample, -s if lower else s, lower) for s, lower in zip(scores, lower_is_event, strict=True))
    counts, cells = zip(*each, strict=True)
    return Paired(counts, cells, sample)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    adjusted: list[float | None] = [None] * len(p_values)
    running = 0.0
    for rank, (p, at) in enumerate(sorted((p, at) for at, p in enumerate(p_values) if p is not None)):
        adjusted[at] = running = min(1.0, max(running, (len(p_values) - rank) * p))
    return adjusted


def delong(paired: Paired) -> list[Difference]:
    """Paired DeLong tests of every pair of scores. One variance gives both the interval and p.

    It has an addition where a class is small. With repeated patients it is Obuchowski's, and goes with Student's t.
    """
    areas, deviations = zip(*map(_deviations, paired.counts, paired.cells), strict=True)
    sample = paired.sample
    differences = []
    for first, second in combinations(range(len(areas)), 2):
        value = areas[first] - areas[second]
        influence = deviations[first] - deviations[second]
        variance = sample.variance(influence)
        plain = delong_interval(value, variance, -1)
        plain_p = _two_sided_p(value, variance, None) if variance >= LEAST_VARIANCE else None
        if paired.in_same_order(first, second):
            differences.append(Difference(first, second, _SAME_ORDER, plain, None, plain_p))
            continue
        sizes = _class_sizes(sample, influence)
        if min(sizes) < LARGE_CLASS or variance < LEAST_VARIANCE:
            variance += SMALL_CLASS_ADDITION * sum(1 / size**2 for size in sizes)
        half = _critical_value(sample) * math.sqrt(variance)
        gap = Estimate(value, max(-1, value - half), min(1, value + half))
        p = _two_sided_p(value, variance, sample.repeated_patients)
        differences.append(Difference(first, second, gap, plain, p, plain_p))
    adjusted = holm([difference.p for difference in differences])
    return [replace(difference, p_holm=p) for difference, p in zip(differences, adjusted, strict=True)]


def _critical_value(sample: Sample) -> float:
    return critical_value(sample.repeated_patients - 1) if sample.repeated_patients else Z


def _two_sided_p(value: float, variance: float, repeated_patients: int | None) -> float:
    statistic = abs(value) / math.sqrt(variance)
    if not repeated_patients:
        return math.erfc(statistic / math.sqrt(2))
    from scipy.special import stdtr

    return 2 * float(stdtr(max(repeated_patients - 1, 1), -statistic))


def _class_sizes(sample: Sample, influence: Floats) -> list[float]:
    """How many plain events, and non-events, would say as much about a difference with this influence in each row."""
    classes = (sample.event, ~sample.event)
    if sample.is_plain:
        return [float(sample.cases[rows].sum()) for rows in classes]
    return [sample.mean_of(influence, rows).effective_size(influence, sample.case_weights * rows) for rows in classes]


def _deviations(counts: Counts, cells: Ints) -> tuple[float, Floats]:
    """The ROC area, and each row's influence on it."""
    values = cell_placements(counts)
    area = min(1.0, float(np.diff(counts.events_below) @ values[: len(counts.scores)]) / counts.events)
    values -= area
    values.reshape(2, -1)[:] *= np.array(delong_scales(counts))[:, None]
    return area, values[cells]


def paired_bootstrap(paired: Paired, max_fpr: float, bootstrap: Bootstrap) -> dict[str, ResampledAreas]:
    """Average precision and partial AUC. Each resample draws the same cases for every score."""

    def redrawn(counts: Counts, cells: Ints) -> Floats:
        by_rows = replace(counts, design=RowDesign(cells % len(counts.scores), len(counts.scores), paired.sample))
        return resampled_areas(
            by_rows, bootstrap, lambda at: np.array([at.average_precision(), at.partial_auc(max_fpr)])
        )

    def with_gaps(scores: list[Estimate], draws: Floats, sizes: Sequence[Sequence[float]]) -> ResampledAreas:
        gaps = []
        for first, second in combinations(range(len(scores)), 2):
            value = (scores[first].value or 0) - (scores[second].value or 0)
            smaller = np.minimum(sizes[first], sizes[second]).tolist()
            gap = bootstrap_interval(value, draws[first] - draws[second], smaller, -1)
            gaps.append(_SAME_ORDER if paired.in_same_order(first, second) else gap)
        return ResampledAreas(scores, gaps)

    every = paired.counts
    precisions, partials = np.array(list(map(redrawn, every, paired.cells))).swapaxes(0, 1)
    precision = [
        area_interval(counts, average_precision(counts), row) for counts, row in zip(every, precisions, strict=True)
    ]
    partial = [partial_interval(counts, max_fpr, row) for counts, row in zip(every, partials, strict=True)]
    return {
        "average_precision": with_gaps(precision, precisions, [[precision_size(counts)] for counts in every]),
        "partial_auc": with_gaps(partial, partials, [partial_sizes(counts, max_fpr) for counts in every]),
    }
