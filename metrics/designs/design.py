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
from .effective_size import WeightedMean
from .resampling import BATCH_CELLS, Bootstrap, tally_rows
from .sample import Sample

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

    def patients(self, total: float, event: bool) -> float:
        """How many independent units make up one class, whose weight is `total`."""
        return total

    def equal_cases(self, total: float, event: bool) -> float:
        """How many cases of equal sampling weight one class is worth, whoever's they are (Kish)."""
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
    def heaviest(self) -> Floats:
        """For each cell, the most that an unseen case there may weigh.

        The weights may follow the score, so it may weigh as much as any case with its score. They may follow the class,
        so the other class's weights are scaled by the ratio of the two classes' lightest.
        """
        weights = self.sample.case_weights
        own = np.zeros(2 * self.width)
        np.maximum.at(own, self.cells, weights)
        classes = [weights[(weights > 0) & rows] for rows in (self.sample.event, ~self.sample.event)]
        if not all(map(len, classes)):
            return own
        ratio = classes[0].min() / classes[1].min()
        events, non_events = own.reshape(2, -1)
        return np.concatenate([np.maximum(events, non_events * ratio), np.maximum(non_events, events / ratio)])

    def size(self, total: float, values: Values, event: bool | None = None) -> float:
        by_cell = values()
        if event is None:
            rows = self.sample.weights > 0
            cells = slice(None)
        else:
            rows = self.sample.event == event
            cells = slice(0, self.width) if event else slice(self.width, None)
        mean = self.sample.mean_of(by_cell[self.cells], rows)
        # Half will do, since an unseen case is seldom both the heaviest and of the most extreme value.
        return mean.effective_size(by_cell[cells], self.heaviest[cells] / 2)

    def patients(self, total: float, event: bool) -> float:
        return self.sample.patients_among((self.sample.event == event) & (self.sample.weights > 0))

    def equal_cases(self, total: float, event: bool) -> float:
        sample = self.sample
        rows = (sample.event == event) & (sample.weights > 0)
        weights = sample.before_loss[rows].astype(float)
        return float(weights.sum() ** 2 / (weights**2 / sample.cases[rows]).sum())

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

    def _zones(self) -> Ints:
        """The cell here of each of the design's cells."""
        zones = np.empty((2, self._design.width), np.int64)
        for zone, (start, stop) in enumerate(pairwise((0, *self._cuts, None))):
            zones[:, start:stop] = [[zone], [zone + self._width // 2]]
        return zones.ravel()

    @cached_property
    def _sums(self) -> Floats:
        """Each cell's weight, its cases, and the sum of their weights' squares."""
        report_progress()
        sample = self._design.sample
        cells = self._zones()[self._design.cells]
        terms = sample.weights, sample.cases, sample.weights * sample.case_weights
        return np.array([np.bincount(cells, term, self._width) for term in terms], float)

    @cached_property
    def _products(self) -> tuple[Floats, Floats]:
        return self._design.sample.products(self._zones()[self._design.cells], self._width)

    @cached_property
    def _heaviest(self) -> Floats:
        heaviest = np.zeros(self._width)
        np.maximum.at(heaviest, self._zones(), self._design.heaviest)
        return heaviest

    def size(self, part: tuple[int, ...], whole: tuple[int, ...]) -> float:
        """The effective size of these cells' share of those."""
        if (part, whole) in self._sizes:
            return self._sizes[part, whole]
        weights, cases, squares = self._sums
        own, moved = self._products
        inside = np.bincount(part, minlength=self._width)
        within = np.bincount(whole, minlength=self._width)
        share = WeightedMean(
            inside,
            weights * within,
            lambda terms: float(terms @ own @ terms),
            lambda deviations: max(0.0, float(deviations @ moved @ deviations)),
            float(cases @ within),
            float(squares @ within) / (float(weights @ within) or 1),
            self._design.sample.repeated_patients,
        )
        return self._sizes.setdefault((part, whole), share.effective_size(inside, self._heaviest * within))
