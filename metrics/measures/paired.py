"""Differences between scores measured on the same cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..counting.counts import Counts
from ..designs.resampling import Bootstrap, tally_rows
from .areas import average_precision, partial_auc, placements
from .estimate import Estimate, difference
from .redrawn import Redrawn, area_interval, partial_interval
from .roc_interval import LEAST_VARIANCE, delong_interval, roc_interval


@dataclass(frozen=True, eq=False, repr=False)
class Paired:
    """Each score's counts, and for each row the cell of `cell_sizes` that it falls in under each score."""

    counts: tuple[Counts, ...]
    cells: tuple[Ints, ...]
    event: Flags
    repeats: Ints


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


def pair(event: Flags, scores: Sequence[Floats], lower_is_event: Sequence[bool], repeats: Ints | None = None) -> Paired:
    if repeats is not None and not (held := repeats > 0).all():  # `Counts` keeps no score that has no case
        return pair(event[held], [score[held] for score in scores], lower_is_event, repeats[held])
    counts, cells = [], []
    for score, lower in zip(scores, lower_is_event, strict=True):
        distinct, place = np.unique(-score if lower else score, return_inverse=True)
        cells.append(np.where(event, place, place + len(distinct)))
        sizes = np.bincount(cells[-1], repeats, 2 * len(distinct)).astype(np.int64)
        counts.append(Counts.tallied(distinct, sizes[: len(distinct)], sizes[len(distinct) :], lower))
    return Paired(tuple(counts), tuple(cells), event, np.ones(len(event), np.int64) if repeats is None else repeats)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    adjusted: list[float | None] = [None] * len(p_values)
    running = 0.0
    for rank, (p, at) in enumerate(sorted((p, at) for at, p in enumerate(p_values) if p is not None)):
        adjusted[at] = running = min(1.0, max(running, (len(p_values) - rank) * p))
    return adjusted


def delong(paired: Paired) -> list[Difference]:
    """Paired DeLong tests of every pair of scores."""
    sizes = paired.counts[0].events, paired.counts[0].non_events
    # What each row's squared deviation adds to a variance. A class of one case leaves every variance at 0.
    weights = paired.repeats * np.where(paired.event, *(1 / (n * (n - 1)) if min(sizes) > 1 else 0.0 for n in sizes))
    areas, deviations = zip(*map(_deviations, paired.counts, paired.cells), strict=True)
    variances = [float(np.einsum("i,i,i", row, row, weights)) for row in deviations]
    each = [roc_interval(area, variance, *sizes) for area, variance in zip(areas, variances, strict=True)]
    found = []
    for a, b in combinations(range(len(areas)), 2):
        gaps, value = deviations[a] - deviations[b], areas[a] - areas[b]
        variance = float(np.einsum("i,i,i", gaps, gaps, weights))
        gap = _gap(paired, a, b, each, _correlation(variances[a], variances[b], variance))
        p = math.erfc(abs(value) / math.sqrt(2 * variance)) if variance >= LEAST_VARIANCE else None
        found.append(Difference(a, b, gap, delong_interval(value, variance, -1), p, None))
    return [replace(one, p_holm=p) for one, p in zip(found, holm([one.p for one in found]), strict=True)]


def _deviations(counts: Counts, cells: Ints) -> tuple[float, Floats]:
    """The ROC area, and how far each row's placement value lies from it."""
    below = counts.events_below.astype(float), counts.non_events_below.astype(float)
    values = np.concatenate(placements(counts, *below))
    area = float(np.diff(below[0]) @ values[: len(counts.scores)]) / counts.events
    values -= area
    return area, values[cells]


def _correlation(first: float, second: float, of_difference: float) -> float:
    """From the variances of two estimates and of their difference; 0 where either does not vary."""
    if min(first, second) < LEAST_VARIANCE:
        return 0.0
    return (first + second - of_difference) / (2 * math.sqrt(first * second))


def _gap(paired: Paired, a: int, b: int, each: Sequence[Estimate], correlation: float) -> Estimate:
    """A few cases can agree by chance, so the correlation is shrunk as if by one more case on which they do not."""
    if np.array_equal(paired.cells[a], paired.cells[b]):
        return Estimate(0.0, note="the two scores put the cases in the same order")
    smaller = min(paired.counts[a].events, paired.counts[a].non_events)
    return difference(each[a], each[b], correlation * smaller / (smaller + 1))


def paired_bootstrap(paired: Paired, max_fpr: float, bootstrap: Bootstrap) -> dict[str, ResampledAreas]:
    """Average precision and partial AUC. Each resample draws the same cases for every score."""

    def redrawn(drawn: Ints, cells: Ints, counts: Counts) -> list[Floats]:
        found = Redrawn(tally_rows(cells, 2 * len(counts.scores), drawn))
        return [found.average_precision(), found.partial_auc(max_fpr)]

    def with_gaps(each: list[Estimate], draws: Floats) -> ResampledAreas:
        defined = draws[:, ~np.isnan(draws[0])]
        gaps = []
        for a, b in combinations(range(len(each)), 2):
            rows = defined[a], defined[b], defined[a] - defined[b]
            gaps.append(
                _gap(paired, a, b, each, _correlation(*(float(row.var()) if len(row) else 0.0 for row in rows)))
            )
        return ResampledAreas(each, gaps)

    every, first = paired.counts, paired.counts[0]
    batches = [
        [redrawn(drawn, *score) for score in zip(paired.cells, every, strict=True)]
        for drawn in bootstrap.batches(paired.repeats)
    ]
    precisions, partials = np.concatenate(batches, axis=-1).swapaxes(0, 1)
    events, in_range = first.events, max_fpr * first.non_events
    precision = [area_interval(average_precision(one), row, events) for one, row in zip(every, precisions, strict=True)]
    partial = [
        partial_interval(partial_auc(one, max_fpr), row, events, in_range)
        for one, row in zip(every, partials, strict=True)
    ]
    return {"average_precision": with_gaps(precision, precisions), "partial_auc": with_gaps(partial, partials)}
