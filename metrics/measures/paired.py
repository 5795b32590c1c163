"""Differences between scores measured on the same cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..counting.counts import Counts
from ..designs.design import RowDesign
from ..designs.resampling import Bootstrap
from ..designs.sample import Sample
from .areas import average_precision, cell_placements, delong_scales, effective_sizes, partial_auc
from .estimate import Bounds, Estimate, difference
from .redrawn import area_interval, partial_interval, precision_size, resampled_areas
from .roc_interval import LEAST_VARIANCE, delong_interval, roc_interval


@dataclass(frozen=True, eq=False, repr=False)
class Paired:
    """Each score's counts, and for each row the one of `Counts.cells` that it falls in under each score."""

    counts: tuple[Counts, ...]
    cells: tuple[Ints, ...]
    sample: Sample

    @property
    def event(self) -> Flags:
        return self.sample.event

    @property
    def repeats(self) -> Floats:
        """How many plain cases each row is worth, for a test that takes counts: each class has the least effective size
        that any of the scores gives it (Rao and Scott's correction).
        """
        events, non_events = np.min([effective_sizes(counts) for counts in self.counts], axis=0)
        first = self.counts[0]
        scales = np.where(self.event, events / first.events, non_events / first.non_events)
        return np.asarray(self.sample.weights * scales)


@dataclass(frozen=True)
class Difference:
    """The first score's ROC area minus the second's. `auc_difference_delong` has DeLong's plain interval, which goes
    with `p`; `p_holm` is adjusted for all the pairs compared.
    """

    first: int
    second: int
    auc_difference: Estimate
    auc_difference_delong: Estimate
    p: float | None
    p_holm: float | None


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
    """Paired DeLong tests of every pair of scores."""
    sizes = [effective_sizes(counts) for counts in paired.counts]
    areas, deviations = zip(*map(_deviations, paired.counts, paired.cells, sizes), strict=True)
    variances = [paired.sample.variance(row) for row in deviations]
    each = [roc_interval(area, variance, *n) for area, variance, n in zip(areas, variances, sizes, strict=True)]
    found = []
    for a, b in combinations(range(len(areas)), 2):
        variance, value = paired.sample.variance(deviations[a] - deviations[b]), areas[a] - areas[b]
        gap = _gap(paired, a, b, each, _correlation(variances[a], variances[b], variance), sizes)
        p = math.erfc(abs(value) / math.sqrt(2 * variance)) if variance >= LEAST_VARIANCE else None
        found.append(Difference(a, b, gap, delong_interval(value, variance, -1), p, None))
    return [replace(one, p_holm=p) for one, p in zip(found, holm([one.p for one in found]), strict=True)]


def _deviations(counts: Counts, cells: Ints, sizes: Bounds) -> tuple[float, Floats]:
    """The ROC area, and each row's influence on it."""
    values = cell_placements(counts)
    area = min(1.0, float(np.diff(counts.events_below) @ values[: len(counts.scores)]) / counts.events)
    values -= area
    values.reshape(2, -1)[:] *= np.array(delong_scales(counts, sizes))[:, None]
    return area, values[cells]


def _correlation(first: float, second: float, of_difference: float) -> float:
    """From the variances of two estimates and of their difference; 0 where either does not vary."""
    if min(first, second) < LEAST_VARIANCE:
        return 0.0
    return (first + second - of_difference) / (2 * math.sqrt(first * second))


def _gap(paired: Paired, a: int, b: int, each: Sequence[Estimate], correlation: float, sizes: list[Bounds]) -> Estimate:
    """A few cases can agree by chance, so the correlation is shrunk as if by one more case on which they do not."""
    if np.array_equal(paired.cells[a], paired.cells[b]):
        return Estimate(0.0, note="the two scores put the cases in the same order")
    smaller = min(*sizes[a], *sizes[b])
    return difference(each[a], each[b], correlation * smaller / (smaller + 1))


def paired_bootstrap(paired: Paired, max_fpr: float, bootstrap: Bootstrap) -> dict[str, ResampledAreas]:
    """Average precision and partial AUC. Each resample draws the same cases for every score."""

    def redrawn(counts: Counts, cells: Ints) -> Floats:
        by_rows = replace(counts, design=RowDesign(cells % len(counts.scores), len(counts.scores), paired.sample))
        return resampled_areas(
            by_rows, bootstrap, lambda at: np.array([at.average_precision(), at.partial_auc(max_fpr)])
        )

    def with_gaps(each: list[Estimate], draws: Floats) -> ResampledAreas:
        defined = draws[:, ~np.isnan(draws[0])]
        gaps = []
        for a, b in combinations(range(len(each)), 2):
            rows = defined[a], defined[b], defined[a] - defined[b]
            correlation = _correlation(*(float(row.var()) if len(row) else 0.0 for row in rows))
            gaps.append(_gap(paired, a, b, each, correlation, sizes))
        return ResampledAreas(each, gaps)

    every, sizes = paired.counts, [effective_sizes(counts) for counts in paired.counts]
    precisions, partials = np.array(list(map(redrawn, every, paired.cells))).swapaxes(0, 1)
    precision, partial = [], []
    for one, (events, non_events), *rows in zip(every, sizes, precisions, partials, strict=True):
        precision.append(area_interval(average_precision(one), rows[0], precision_size(one, events)))
        partial.append(partial_interval(partial_auc(one, max_fpr), rows[1], events, max_fpr * non_events))
    return {"average_precision": with_gaps(precision, precisions), "partial_auc": with_gaps(partial, partials)}
