"""Many markers' ROC areas in many resamples."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints
from ..counts.cumulative import Counts
from ..designs.bundles import Bundles
from ..designs.sample import Sample
from ..measures.areas import cell_placements
from ..progress import in_steps

LEAST_PROJECTED = 500
_CELLS = 150_000  # stay in the processor's cache


@dataclass(frozen=True, eq=False, repr=False)
class _Counted:
    """A marker's rows in one class, those in the other by rank, and where each of the first begins and ends there."""

    few: Ints
    many: Ints
    begins: Ints
    ends: Ints

    @classmethod
    def of(cls, scores: Floats, fewer: Flags) -> "_Counted":
        few, many = (np.flatnonzero(rows & ~np.isnan(scores)) for rows in (fewer, ~fewer))
        many = many[scores[many].argsort()]
        return cls(few, many, scores[many].searchsorted(scores[few]), scores[many].searchsorted(scores[few], "right"))

    def areas(self, few: Floats, many: Floats) -> Floats:
        """How often the first class outranks the other, from a column of weights for each resample."""
        below = np.zeros((len(many) + 1, many.shape[1]))
        np.cumsum(many, axis=0, out=below[1:])
        twice = np.einsum("ij,ij->j", few, below[self.begins] + below[self.ends])
        return np.asarray(twice / (2 * few.sum(axis=0) * below[-1]))


class Reranking:
    """A marker with `LEAST_PROJECTED` effective patients in a class is not counted again. Its area moves as the mean of
    its placement values does in each class, which leaves out about 1/500 of the variance, or less.

    A *unit* is a bundle or, with none, a row.
    """

    def __init__(self, sample: Sample, values: Floats, bundles: Bundles | None) -> None:
        rows = len(sample.event)
        self._units = units = bundles or Bundles(np.arange(rows), rows)
        self._each = sample.weights if bundles else np.ones(rows)
        self._events_are_fewer = 2 * sample.event.sum() <= rows
        self._counted, self._areas = dict[int, _Counted](), np.zeros(len(values))
        classes = sample.event, ~sample.event
        self._held = [np.flatnonzero(units.sums(each)) for each in classes]
        self._tables = [np.zeros((2, len(values), len(held))) for held in self._held]
        for marker, scores in enumerate(in_steps(values, "Sorting the markers")):
            present = ~np.isnan(scores)
            if max(sample.kish_size(present & each) for each in classes) < LEAST_PROJECTED:
                self._counted[marker] = _Counted.of(scores, classes[int(not self._events_are_fewer)])
                continue
            counts, cells = Counts.placed(sample.with_fixed_weights.take(present), scores[present], False)
            placements, deviations = cell_placements(counts), np.zeros(rows)
            self._areas[marker] = np.diff(counts.events_below) @ placements[: len(counts.scores)] / counts.events
            deviations[present] = placements[cells] - self._areas[marker]
            for table, held, each in zip(self._tables, self._held, classes, strict=True):
                weights = self._each * (present & each)
                table[:, marker] = units.sums(weights * deviations)[held], units.sums(weights)[held]

    def __call__(self, times: Amounts) -> Floats:
        """By marker and resample, from a row for each resample of the units' draws or weights. A higher score is taken
        for the event. NaN where a class has no weight.
        """
        by_unit = np.ascontiguousarray(times.T, float)
        with np.errstate(invalid="ignore"):
            moves = (np.divide(*table @ by_unit[held]) for table, held in zip(self._tables, self._held, strict=True))
            areas = self._areas[:, None] + sum(moves)
            for marker, counted in self._counted.items():
                step = 1 + _CELLS // (len(counted.few) + len(counted.many))
                for at in range(0, len(times), step):
                    few, many = (
                        by_unit[self._units.of_rows[rows], at : at + step] * self._each[rows, None]
                        for rows in (counted.few, counted.many)
                    )
                    found = counted.areas(few, many)
                    areas[marker, at : at + step] = found if self._events_are_fewer else 1 - found
        return np.asarray(areas)
