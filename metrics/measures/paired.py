"""Differences between scores measured on the same cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..counting.counts import Counts
from ..designs.resampling import Bootstrap, from_cells, percentile_interval
from .areas import average_precision, partial_auc, placements, variance_of_mean
from .estimate import Estimate, normal_interval


@dataclass(frozen=True, eq=False)
class Paired:
    """Each score's counts, and for each row the cell of `cell_sizes` that it falls in under each score."""

    counts: tuple[Counts, ...]
    cells: tuple[Ints, ...]
    event: Flags
    repeats: Ints


@dataclass(frozen=True)
class Difference:
    """The first score's ROC area minus the second's; `p_holm` is adjusted for all the pairs compared."""

    first: int
    second: int
    auc_difference: Estimate
    p: float | None
    p_holm: float | None


@dataclass(frozen=True)
class ResampledAreas:
    """One area with its bootstrap interval for each score, and its difference for each pair."""

    scores: list[Estimate]
    differences: list[Estimate]


def pair(event: Flags, scores: Sequence[Floats], lower_is_event: Sequence[bool], repeats: Ints | None = None) -> Paired:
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
    by_row = [
        np.concatenate(placements(counts, counts.events_below.astype(float), counts.non_events_below.astype(float)))[
            cells
        ]
        for counts, cells in zip(paired.counts, paired.cells, strict=True)
    ]
    classes = [(paired.repeats * side).astype(float) for side in (paired.event, ~paired.event)]
    enough = min(paired.counts[0].events, paired.counts[0].non_events) > 1
    pairs = list(combinations(range(len(by_row)), 2))
    estimates, p_values = [], []
    for first, second in pairs:
        gaps = by_row[first] - by_row[second]
        value = float(gaps @ classes[0]) / paired.counts[0].events
        variance = sum(variance_of_mean(gaps, repeats) for repeats in classes) if enough else 0.0
        varies = variance > 1e-28
        flat = Estimate(value, note="DeLong's method gives no interval here")
        estimates.append(normal_interval(value, variance, -1, 1) if varies else flat)
        p_values.append(math.erfc(abs(value) / math.sqrt(2 * variance)) if varies else None)
    rows = zip(pairs, estimates, p_values, holm(p_values), strict=True)
    return [Difference(first, second, estimate, p, adjusted) for (first, second), estimate, p, adjusted in rows]


def paired_bootstrap(paired: Paired, max_fpr: float, bootstrap: Bootstrap) -> dict[str, ResampledAreas]:
    """Average precision and partial AUC. Each resample draws the same cases for every score."""

    def both(counts: Counts) -> tuple[float, float]:
        if not counts.has_both_classes:
            return math.nan, math.nan
        return average_precision(counts), partial_auc(counts, max_fpr)

    def redrawn(drawn: Ints) -> list[tuple[float, float]]:
        return [
            both(from_cells(counts, np.bincount(cells, drawn, 2 * len(counts.scores)).astype(np.int64)))
            for counts, cells in zip(paired.counts, paired.cells, strict=True)
        ]

    seen = np.array([both(counts) for counts in paired.counts])
    draws = np.array([redrawn(drawn) for drawn in bootstrap.draws(paired.repeats)])
    return {
        name: ResampledAreas(
            [percentile_interval(float(seen[at, kind]), draws[:, at, kind]) for at in range(len(seen))],
            [
                percentile_interval(float(seen[a, kind] - seen[b, kind]), draws[:, a, kind] - draws[:, b, kind])
                for a, b in combinations(range(len(seen)), 2)
            ],
        )
        for kind, name in enumerate(("average_precision", "partial_auc"))
    }
