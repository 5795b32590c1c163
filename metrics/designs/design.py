"""What a measure asks about how its cases arose, so that no measure has a branch for a design.

A *cell* is the events at one score or the non-events at one score. An array of cells is in the order of
`Counts.cells`: the events at each score, and then the non-events at each score.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints
from ..lazy_attributes import cached_property
from ..progress import report_progress
from .effective_size import WeightedMean
from .resampling import BATCH_CELLS, Bootstrap, bincount_rows
from .sample import Sample

# A function that gives a value for each cell. Plain cases never need the values, and so never pay for them.
CellValues = Callable[[], Floats]


class EffectiveSizes(Protocol):
    """The effective sizes of shares of the zones between some cuts.

    The zones' cells are numbered from 0: the events in each zone, and then the non-events in each zone.
    """

    def size(self, part: tuple[int, ...], whole: tuple[int, ...]) -> float:
        """The effective size of the share that the cells in `part` make up of the cells in `whole`."""


class ResampledCells(NamedTuple):
    """One resample: the weight that it drew of each cell, the weight that it left out, and its own design."""

    drawn: Amounts
    left_out: Floats
    design: "Design"


class Design:
    """The design of plain cases: independent and of equal weight, so that their counts say everything.

    Every other design overrides the methods whose answers differ for it.
    """

    sample: Sample | None = None

    def cases(self, cells: Amounts) -> Amounts:
        """How many cases make up each cell's weight."""
        return cells

    def inflation(self, deviations: CellValues) -> float:
        """The variance of a weighted sum, over what it would be if the weights were counts of plain cases."""
        return 1.0

    def size(self, total: float, values: CellValues, event: bool | None = None) -> float:
        """The effective size of the mean of `values` over one class, or else over both, whose weight is `total`."""
        return total

    def patients(self, total: float, event: bool) -> float:
        """How many independent units make up one class, whose weight is `total`."""
        return total

    def equal_cases(self, total: float, event: bool) -> float:
        """Kish's effective size of one class, whose weight is `total`, by its sampling weights alone."""
        return total

    def zoned(self, cuts: tuple[int, ...]) -> EffectiveSizes | None:
        """The effective sizes in the zones between ascending cuts, or None where they are the counts themselves."""
        return None

    def keeping(self, held: Ints) -> "Design":
        """The design for the scores at these places alone. The other scores must have no weight."""
        return self

    def outside(self, end: int, begin: int) -> "Design":
        """The design of the cases that do not lie between two cuts, which keep their weights."""
        return self

    def batches(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[Amounts]:
        """The resamples' cells, in arrays of the shape (resamples, cells)."""
        return bootstrap.batches(cells)

    def resamples(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[ResampledCells]:
        """The resamples one at a time, with what each left out."""
        for drawn, left_out in bootstrap.draws(cells):
            yield ResampledCells(drawn, left_out, self)


@dataclass(frozen=True, eq=False, repr=False)
class RowDesign(Design):
    """A design whose answers take a pass over the rows: weights, repeated patients, follow-up or missing results.

    `places` gives, for each of the sample's rows, the place of its score among the `width` distinct scores.
    """

    places: Ints
    width: int
    sample: Sample = field()  # or else it would inherit None as its default

    @cached_property
    def cells(self) -> Ints:
        """Each row's cell."""
        # `np.where` would take several times as long, and every resample needs this.
        is_non_event = ~self.sample.event
        return self.places + self.width * is_non_event

    def tallied(self) -> Amounts:
        """The weight in each cell."""
        weights = self.sample.weights
        return np.bincount(self.cells, weights, 2 * self.width).astype(weights.dtype, copy=False)

    @cached_property
    def heaviest(self) -> Floats:
        """For each cell, the most that an unseen case there may weigh.

        The weights may follow the score, so it may weigh as much as any case with its score. They may follow the class,
        so the other class's weights are scaled by the ratio of the two classes' lightest.
        """
        weights = self.sample.case_weights
        heaviest_seen = np.zeros(2 * self.width)
        np.maximum.at(heaviest_seen, self.cells, weights)
        event_weights = weights[(weights > 0) & self.sample.event]
        non_event_weights = weights[(weights > 0) & ~self.sample.event]
        if not len(event_weights) or not len(non_event_weights):
            return heaviest_seen
        ratio = event_weights.min() / non_event_weights.min()
        events, non_events = heaviest_seen.reshape(2, -1)
        return np.concatenate([np.maximum(events, non_events * ratio), np.maximum(non_events, events / ratio)])

    def cases(self, cells: Amounts) -> Amounts:
        has_weight = self.sample.weights > 0
        return np.bincount(self.cells, self.sample.cases * has_weight, len(cells))

    def inflation(self, deviations: CellValues) -> float:
        by_row = deviations()[self.cells]
        plain_variance = float((self.sample.weights * by_row * by_row).sum())
        if not plain_variance:
            return 1.0
        return self.sample.variance(by_row) / plain_variance

    def size(self, total: float, values: CellValues, event: bool | None = None) -> float:
        by_cell = values()
        if event is None:
            rows = self.sample.weights > 0
            cells = slice(None)
        else:
            rows = self.sample.event == event
            cells = slice(0, self.width) if event else slice(self.width, None)
        mean = self.sample.mean_of(by_cell[self.cells], rows)
        # Half will do, since an unseen case is seldom both the heaviest and of the most extreme value.
        return mean.effective_size(unseen_values=by_cell[cells], unseen_weights=self.heaviest[cells] / 2)

    def patients(self, total: float, event: bool) -> float:
        return self.sample.patients_among(self._weighted_rows_of_class(event))

    def equal_cases(self, total: float, event: bool) -> float:
        return self.sample.kish_cases(self.sample.base_weights, self._weighted_rows_of_class(event))

    def _weighted_rows_of_class(self, event: bool) -> Flags:
        return np.asarray((self.sample.event == event) & (self.sample.weights > 0))

    def zoned(self, cuts: tuple[int, ...]) -> "ZoneSizes":
        return ZoneSizes(self, cuts)

    def keeping(self, held: Ints) -> Design:
        if len(held) == self.width:
            return self
        # The rows at a dropped score weigh nothing, so they can go to any place: the one before, or else the first.
        new_places = np.maximum(np.bincount(held, minlength=self.width).cumsum() - 1, 0)
        return RowDesign(new_places[self.places], len(held), self.sample)

    def outside(self, end: int, begin: int) -> Design:
        rows = (self.places < end) | (self.places >= begin)
        return RowDesign(self.places[rows], self.width, self.sample.with_fixed_weights.take(rows))

    def batches(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[Amounts]:
        batch_size = 1 + BATCH_CELLS // len(self.places)
        for drawn in bootstrap.batches(self.sample.units, batch_size):
            yield bincount_rows(self.cells, len(cells), self.sample.weights_in(drawn))

    def resamples(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[ResampledCells]:
        sample = self.sample
        for drawn, units_left_out in bootstrap.draws(sample.units):
            design = replace(self, sample=sample.redrawn(drawn))
            share_left_out = units_left_out / np.maximum(sample.units, 1)
            if sample.patients is not None:
                share_left_out = share_left_out[sample.patients]
            left_out = np.bincount(self.cells, sample.weights * share_left_out, len(cells)).astype(float)
            yield ResampledCells(design.tallied(), left_out, design)


class ZoneSizes:
    """The `EffectiveSizes` of a design's rows in the zones between some cuts.

    The rows are read only when the first size is asked for. They are summed by the zones' few cells, and every size
    comes from those sums.
    """

    def __init__(self, design: RowDesign, cuts: tuple[int, ...]) -> None:
        self._design = design
        self._cuts = cuts
        self._zone_count = len(cuts) + 1
        self._cell_count = 2 * self._zone_count
        self._sizes: dict[tuple[tuple[int, ...], tuple[int, ...]], float] = {}

    def size(self, part: tuple[int, ...], whole: tuple[int, ...]) -> float:
        """The effective size of the share that the cells in `part` make up of the cells in `whole`."""
        if (part, whole) not in self._sizes:
            in_part = np.bincount(part, minlength=self._cell_count)
            in_whole = np.bincount(whole, minlength=self._cell_count)
            share = self._share(in_part, in_whole)
            self._sizes[part, whole] = share.effective_size(in_part, self._heaviest * in_whole)
        return self._sizes[part, whole]

    def _share(self, in_part: Ints, in_whole: Ints) -> WeightedMean:
        """A share as the mean of a value that is 1 in the part. Both arrays have 1 or 0 for each cell."""
        weights, cases, squared_weights = self._sums
        weight_products, influence_products = self._products
        return WeightedMean(
            values=in_part,
            weights=weights * in_whole,
            sum_of_squares=lambda terms: float(terms @ weight_products @ terms),
            variance=lambda deviations: max(0.0, float(deviations @ influence_products @ deviations)),
            cases=float(cases @ in_whole),
            usual_weight=float(squared_weights @ in_whole) / (float(weights @ in_whole) or 1),
            patients=self._design.sample.repeated_patients,
        )

    def _zone_cells(self) -> Ints:
        """For each of the design's cells, the cell of the zones that holds it."""
        zone_cells = np.empty((2, self._design.width), np.int64)
        for zone, (start, stop) in enumerate(pairwise((0, *self._cuts, None))):
            zone_cells[0, start:stop] = zone
            zone_cells[1, start:stop] = zone + self._zone_count
        return zone_cells.ravel()

    @cached_property
    def _sums(self) -> Floats:
        """Three rows, with each cell's weight, its cases, and the sum of the squares of its cases' weights."""
        report_progress()
        sample = self._design.sample
        row_cells = self._zone_cells()[self._design.cells]
        terms = [sample.weights, sample.cases, sample.weights * sample.case_weights]
        return np.array([np.bincount(row_cells, term, self._cell_count) for term in terms], float)

    @cached_property
    def _products(self) -> tuple[Floats, Floats]:
        row_cells = self._zone_cells()[self._design.cells]
        return self._design.sample.cell_products(row_cells, self._cell_count)

    @cached_property
    def _heaviest(self) -> Floats:
        """For each of the zones' cells, the most that an unseen case there may weigh."""
        heaviest = np.zeros(self._cell_count)
        np.maximum.at(heaviest, self._zone_cells(), self._design.heaviest)
        return heaviest
