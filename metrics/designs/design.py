"""What a measure asks about how its cases arose, so that none has a branch for a design.

A *cell* is the events at one score or the non-events at one score, in the order of `Counts.cells`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Protocol

import numpy as np

from ..arrays import Amounts, Floats, Ints
from ..progress import report_progress
from .resampling import BATCH_CELLS, Bootstrap, tally_rows
from .sample import Sample, effective_size

# A value for each cell, which plain cases never need.
Values = Callable[[], Floats]


class Sizes(Protocol):
    def size(self, part: tuple[int, ...], whole: tuple[int, ...]) -> float:
        """The effective size of some cells' share of others."""


class Design:
    """Plain cases: independent and of equal weight, so that their counts say everything."""

    sample: Sample | None = None

    def cases(self, cells: Amounts) -> Amounts:
        """How many cases make up each cell's weight."""
        return cells

    def inflation(self, deviations: Values) -> float:
        """The variance of a weighted sum, over what it would be if the weights were counts of plain cases."""
        return 1.0

    def size(self, total: float, values: Values, event: bool | None = None) -> float:
        """The effective size of the mean over one class, or over both, whose weight is `total`."""
        return total

    def zoned(self, cuts: tuple[int, ...]) -> Sizes | None:
        return None

    def keeping(self, held: Ints) -> "Design":
        """For the scores at these places, where the others have no weight."""
        return self

    def outside(self, end: int, begin: int) -> "Design":
        """Without the cases between two cuts. The rest keep their weights."""
        return self

    def batches(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[Amounts]:
        """A row of cells for each resample."""
        return bootstrap.batches(cells)

    def resamples(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[tuple[Amounts, Floats, "Design"]]:
        """Each resample's cells, what it left out of each, and its own design."""
        for drawn, left in bootstrap.draws(cells):
            yield drawn, left, self


@dataclass(frozen=True, eq=False, repr=False)
class RowDesign(Design):
    """Weights, repeated patients or follow-up, which take the rows. `places` are theirs among `width` scores."""

    places: Ints
    width: int
    sample: Sample = field()

    @cached_property
    def cells(self) -> Ints:
        return self.places + self.width * ~self.sample.event

    def tallied(self) -> Amounts:
        return np.bincount(self.cells, self.sample.weights, 2 * self.width).astype(
            self.sample.weights.dtype, copy=False
        )

    def cases(self, cells: Amounts) -> Amounts:
        return np.bincount(self.cells, self.sample.cases * (self.sample.weights > 0), len(cells))

    def inflation(self, deviations: Values) -> float:
        by_row = deviations()[self.cells]
        plain = float((self.sample.weights * by_row * by_row).sum())
        return self.sample.variance(by_row) / plain if plain else 1.0

    @cached_property
    def _usual(self) -> Floats:
        """By class and half. Keeping the zones would make a cycle, which holds every row until a collection."""
        below = np.bincount(self.places, self.sample.cases).cumsum()
        return self.zoned((int(below.searchsorted(below[-1] / 2)) + 1,)).usual.reshape(2, -1)

    def size(self, total: float, values: Values, event: bool | None = None) -> float:
        if event is None:
            return self.sample.effective_size(values()[self.cells], self.sample.weights > 0, self._usual.max())
        rows, heaviest = self.sample.event == event, self._usual[int(not event)].max()
        return min(
            self.sample.effective_size(values()[self.cells], rows, heaviest), float(self.sample.cases[rows].sum())
        )

    def zoned(self, cuts: tuple[int, ...]) -> "Zoned":
        return Zoned(self, cuts)

    def keeping(self, held: Ints) -> Design:
        if len(held) == self.width:
            return self
        moved = np.maximum(np.bincount(held, minlength=self.width).cumsum() - 1, 0)
        return RowDesign(moved[self.places], len(held), self.sample)

    def outside(self, end: int, begin: int) -> Design:
        rows = (self.places < end) | (self.places >= begin)
        return RowDesign(self.places[rows], self.width, self.sample.fixed.take(rows))

    def batches(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[Amounts]:
        for drawn in bootstrap.batches(self.sample.units, 1 + BATCH_CELLS // len(self.places)):
            yield tally_rows(self.cells, len(cells), self.sample.weights_in(drawn))

    def resamples(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[tuple[Amounts, Floats, Design]]:
        sample = self.sample
        for drawn, left in bootstrap.draws(sample.units):
            again, share = replace(self, sample=sample.redrawn(drawn)), left / np.maximum(sample.units, 1)
            unseen = sample.weights * (share if sample.patients is None else share[sample.patients])
            yield again.tallied(), np.bincount(self.cells, unseen, len(cells)).astype(float), again


class Zoned:
    """The rows in the zones between some cuts. Its cells are the events in each zone, then the non-events."""

    def __init__(self, design: RowDesign, cuts: tuple[int, ...]) -> None:
        self._design, self._cuts, self._width = design, cuts, 2 * len(cuts) + 2
        self._sizes: dict[tuple[tuple[int, ...], tuple[int, ...]], float] = {}

    def _cells(self) -> Ints:
        zones = np.empty((2, self._design.width), np.int64)
        for zone, (start, stop) in enumerate(pairwise((0, *self._cuts, None))):
            zones[:, start:stop] = [[zone], [zone + self._width // 2]]
        return zones.ravel()[self._design.cells]

    @cached_property
    def _sums(self) -> Floats:
        """Each cell's weight, its cases, those of them that weigh anything, and their weights' squares."""
        report_progress()
        sample, cells = self._design.sample, self._cells()
        each = sample.weights / np.maximum(sample.cases, 1)
        terms = sample.weights, sample.cases, sample.cases * (each > 0), sample.weights * each
        return np.array([np.bincount(cells, term, self._width) for term in terms], float)

    @cached_property
    def _products(self) -> tuple[Floats, Floats]:
        return self._design.sample.products(self._cells(), self._width)

    @cached_property
    def usual(self) -> Floats:
        """What the next case in each cell may weigh: as those seen there, or as the other class in its zone, times the
        ratio between the classes where both were seen.
        """
        weights, _, cases, squares = self._sums.reshape(4, 2, -1)
        means, both = np.divide(squares, weights, out=np.zeros(cases.shape), where=cases > 0), cases.min(axis=0)
        overall = means.max(axis=1)
        events, non_events = means @ both if both.any() else overall if overall.all() else (1, 1)
        return np.asarray(np.maximum(means, means[::-1] * [[events / non_events], [non_events / events]])).ravel()

    def size(self, part: tuple[int, ...], whole: tuple[int, ...]) -> float:
        """The effective size of these cells' share of those, which is never more than their cases."""
        if (part, whole) in self._sizes:
            return self._sizes[part, whole]
        (weights, cases, _, _), (own, moved) = self._sums, self._products
        inside, within = (np.bincount(cells, minlength=self._width) for cells in (part, whole))
        size = effective_size(
            inside,
            weights * within,
            float(within @ own @ within),
            lambda deviations: max(0.0, float(deviations @ moved @ deviations)),
            (self.usual * within).max(),
        )
        return self._sizes.setdefault((part, whole), min(size, float(cases @ within)))
