"""Many markers' ROC areas in many resamples. A higher score is always taken for the event.

A *unit* is what a resample draws: a bundle or, with no bundles, a row. `times` says how many times each resample takes
each unit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints
from ..counts.cumulative import Counts
from ..designs.bundles import Bundles
from ..designs.sample import Sample
from ..measures.areas import cell_placements
from ..progress import in_parallel

LEAST_PROJECTED = 500  # effective patients in the larger class
_CACHED_CELLS = 150_000  # so many weights stay in the processor's cache


@dataclass(frozen=True, eq=False, repr=False)
class _RankedRows:
    """One marker's rows, arranged so that its area under any weights takes one running sum.

    rare_rows: the rows of the rarer class that have the marker.
    common_rows: those of the other class, by ascending score.
    ties_begin, ties_end: for each rare row, the range of `common_rows` that have the same score.
    """

    rare_rows: Ints
    common_rows: Ints
    ties_begin: Ints
    ties_end: Ints

    @classmethod
    def of(cls, scores: Floats, is_rare: Flags) -> Self:
        has_score = ~np.isnan(scores)
        rare_rows = np.flatnonzero(is_rare & has_score)
        common_rows = np.flatnonzero(~is_rare & has_score)
        common_rows = common_rows[scores[common_rows].argsort()]
        common_scores = scores[common_rows]
        return cls(
            rare_rows=rare_rows,
            common_rows=common_rows,
            ties_begin=common_scores.searchsorted(scores[rare_rows], "left"),
            ties_end=common_scores.searchsorted(scores[rare_rows], "right"),
        )

    def share_outranked(self, rare_weights: Floats, common_weights: Floats) -> Floats:
        """How often the rare class outranks the other in each resample. Weights have the shape (rows, resamples)."""
        common_below = np.zeros((len(common_weights) + 1, common_weights.shape[1]))
        np.cumsum(common_weights, axis=0, out=common_below[1:])
        twice_outranked = common_below[self.ties_begin] + common_below[self.ties_end]  # so that a tie counts a half
        twice_pairs = np.einsum("ij,ij->j", rare_weights, twice_outranked)
        return np.asarray(twice_pairs / (2 * rare_weights.sum(axis=0) * common_below[-1]))


class _ClassProjection:
    """One class's part in each marker's Hájek projection: the weighted mean deviation of its placement values."""

    def __init__(self, in_class: Flags, units: Bundles, marker_count: int) -> None:
        self._in_class = in_class
        self._units = units
        self._class_units = np.flatnonzero(units.sums(in_class))
        # For each marker and each unit with a row in the class: the sum of weighted deviations, and then of weights.
        self._sums = np.zeros((2, marker_count, len(self._class_units)))

    def set_marker(self, marker: int, deviations: Floats, row_weights: Amounts) -> None:
        """Note each row's placement value less the marker's area, and its weight, which is 0 if it lacks the marker."""
        weights = row_weights * self._in_class
        self._sums[0, marker] = self._units.sums(weights * deviations)[self._class_units]
        self._sums[1, marker] = self._units.sums(weights)[self._class_units]

    def mean_deviations(self, times_by_unit: Floats) -> Floats:
        """The shape is (markers, resamples), from `times_by_unit` in the shape (units, resamples)."""
        deviations, weights = self._sums @ times_by_unit[self._class_units]
        return np.asarray(deviations / weights)


class Reranking:
    """The ROC areas of some markers under any resampling of one sample. `values` has the shape (markers, rows).

    A marker with few patients is counted again in each resample. One with `LEAST_PROJECTED` is not: its area moves as
    the mean of its placement values does in each class (Hájek's projection), which leaves out about 1/500 of the
    variance, or less.
    """

    def __init__(self, sample: Sample, values: Floats | Sequence[Floats], bundles: Bundles | None = None) -> None:
        row_count = len(sample.event)
        self._units = bundles or Bundles(np.arange(row_count), row_count)
        self._row_weights = sample.weights if bundles else np.ones(row_count)
        self._events_are_rare = 2 * sample.event.sum() <= row_count
        self._recounted: dict[int, _RankedRows] = {}
        self._sample_areas = np.zeros(len(values))  # of the projected markers
        self._events = _ClassProjection(sample.event, self._units, len(values))
        self._non_events = _ClassProjection(~sample.event, self._units, len(values))

        is_rare = sample.event if self._events_are_rare else ~sample.event
        fixed = sample.with_fixed_weights

        def prepare(marker: int) -> None:
            scores = values[marker]
            has_score = ~np.isnan(scores)
            larger_class = max(sample.kish_size(has_score & sample.event), sample.kish_size(has_score & ~sample.event))
            if larger_class < LEAST_PROJECTED:
                self._recounted[marker] = _RankedRows.of(scores, is_rare)
            else:
                self._project(marker, fixed, scores, has_score)

        in_parallel(prepare, range(len(values)), "Sorting the markers")

    def _project(self, marker: int, sample: Sample, scores: Floats, has_score: Flags) -> None:
        with_score = sample if has_score.all() else sample.take(has_score)
        counts, row_cells = Counts.with_row_cells(with_score, scores[has_score], lower_is_event=False)
        placements = cell_placements(counts)
        area = np.diff(counts.events_below) @ placements[: len(counts.scores)] / counts.events
        deviations = np.zeros(len(scores))
        deviations[has_score] = placements[row_cells] - area
        row_weights = self._row_weights * has_score
        self._sample_areas[marker] = area
        self._events.set_marker(marker, deviations, row_weights)
        self._non_events.set_marker(marker, deviations, row_weights)

    def areas(self, times: Amounts) -> Floats:
        """The areas in the shape (markers, resamples), with NaN where a class has no weight.

        `times` has the shape (resamples, units). With no bundles, it must hold the rows' own weights too.
        """
        times_by_unit = np.ascontiguousarray(times.T, float)
        with np.errstate(invalid="ignore"):
            shifts = self._events.mean_deviations(times_by_unit) + self._non_events.mean_deviations(times_by_unit)
            areas = self._sample_areas[:, None] + shifts
            for marker, ranked in self._recounted.items():
                areas[marker] = self._recount(ranked, times_by_unit)
        return np.asarray(areas)

    def _recount(self, ranked: _RankedRows, times_by_unit: Floats) -> Floats:
        """One marker's exact area in each resample."""
        areas = np.empty(times_by_unit.shape[1])
        batch_size = 1 + _CACHED_CELLS // (len(ranked.rare_rows) + len(ranked.common_rows))
        for start in range(0, len(areas), batch_size):
            batch = slice(start, start + batch_size)
            rare_weights = self._weights(ranked.rare_rows, times_by_unit[:, batch])
            common_weights = self._weights(ranked.common_rows, times_by_unit[:, batch])
            areas[batch] = ranked.share_outranked(rare_weights, common_weights)
        return areas if self._events_are_rare else 1 - areas

    def _weights(self, rows: Ints, times_by_unit: Floats) -> Floats:
        """Some rows' weights, in the shape (rows, resamples)."""
        return np.asarray(times_by_unit[self._units.of_rows[rows]] * self._row_weights[rows, None])


def areas_in_sample(sample: Sample, values: Floats) -> Floats:
    """Each marker's ROC area in the sample itself. `values` has the shape (markers, rows)."""
    return Reranking(sample, values).areas(sample.weights[None])[:, 0]
