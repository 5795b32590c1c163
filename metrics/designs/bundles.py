"""A bootstrap of very many rows draws random bundles of whole patients, so that it is one product of matrices.

Bundles are as independent as their patients, so a variance stays right. It then rests on 4,000 of them, which adds a
quarter of the noise that 1,000 resamples leave in a bound.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints, divide_or_zero
from ..lazy_attributes import cached_property
from .design import Design, EffectiveSizes, ResampledCells, RowDesign
from .resampling import Bootstrap
from .sample import Sample

BUNDLES = 4000
MOST_UNBUNDLED = 10_000  # rows
LEAST_FOLLOWED = 500  # bundles that reach the horizon; with fewer, the losses must be estimated anew in full
RESAMPLES_AT_ONCE = 64  # resamples in one product of matrices
_MATRIX_ZONES = 3  # negative, equivocal and positive


@dataclass(frozen=True, eq=False, repr=False)
class Bundles:
    """A sample's rows dealt into `size` bundles. `of_rows` gives each row's bundle, numbered from 0."""

    of_rows: Ints
    size: int

    @classmethod
    def of(cls, sample: Sample) -> "Bundles | None":
        """The sample's bundles, or None where its rows should themselves be drawn."""
        if sample.repeats is not None or len(sample.event) <= MOST_UNBUNDLED:
            return None
        unit_count = len(sample.units)
        of_units = np.random.default_rng(0).permutation(unit_count) % BUNDLES
        of_rows = of_units if sample.patients is None else of_units[sample.patients]
        bundles = cls(of_rows, min(unit_count, BUNDLES))
        if sample.follow_up:
            rows_at_horizon = bundles.sums(sample.follow_up.time >= sample.horizon)
            if np.count_nonzero(rows_at_horizon) < LEAST_FOLLOWED:
                return None
        return bundles

    def sums(self, values: Amounts) -> Amounts:
        """Each bundle's sum of a value that each row has."""
        return np.bincount(self.of_rows, values, self.size)

    def part(self, rows: Flags) -> "Bundles":
        """The bundles of some rows, with their numbers unchanged."""
        return Bundles(self.of_rows[rows], self.size)

    def batches(self, bootstrap: Bootstrap) -> Iterator[Ints]:
        """How many times each bundle is drawn, in arrays of the shape (resamples, bundles)."""
        return bootstrap.batches(np.ones(self.size, np.int64), RESAMPLES_AT_ONCE)


@dataclass(frozen=True, eq=False, repr=False)
class BundledDesign(Design):
    """A design that resamples the `rows` of another by drawing their `bundles`. It serves for nothing but resampling.

    `edges` has the real cases' effective sizes at some cuts. `drawn` always has the shape (resamples, bundles).
    """

    rows: RowDesign
    bundles: Bundles
    edges: dict[int, EffectiveSizes]

    def batches(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[Amounts]:
        for drawn in self.bundles.batches(bootstrap):
            yield self._resampled_cells(drawn)

    def resamples(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[ResampledCells]:
        for drawn in self.bundles.batches(bootstrap):
            yield from self.redrawn(drawn)

    def redrawn(self, drawn: Ints) -> Iterator[ResampledCells]:
        """The resample that each row of draws makes."""
        real_class_weights = self._class_weights.sum(axis=1)
        for cells, left_out in zip(self._resampled_cells(drawn), self._sum_bundles(drawn == 0), strict=True):
            class_growth = cells.reshape(2, -1).sum(axis=1) / real_class_weights
            yield ResampledCells(cells, left_out, _NearestEdgeDesign(self.edges, class_growth))

    def _resampled_cells(self, drawn: Ints) -> Floats:
        """The weight that each resample has in each cell, with the shape (resamples, cells).

        Where weights are estimated from the sample, a resample's new estimate rescales each class as a whole.
        """
        by_class = self._sum_bundles(drawn).reshape(len(drawn), 2, -1)
        if self.rows.sample.is_reweighted:
            new_class_weights = (drawn @ self._class_weights.T).clip(0)
            by_class *= divide_or_zero(new_class_weights, by_class.sum(axis=2))[..., None]
        return by_class.reshape(len(drawn), -1)

    def _sum_bundles(self, times: Ints | Flags) -> Floats:
        """The cells' weights, as (resamples, cells), when each bundle is taken so many `times` in each resample."""
        scaled_weights, scale = self._cell_weights
        scaled_sums = scaled_weights @ times.T.astype(np.float32, order="C")
        return np.asarray(scale * scaled_sums.T.astype(float, order="C"))

    @cached_property
    def _cell_weights(self) -> tuple[Any, float]:
        """A sparse matrix of the shape (cells, bundles) with each bundle's weight in each cell, and the matrix's scale.

        Single precision halves the time. The scale is a power of two that keeps the weights within its range.
        """
        from scipy.sparse import csr_array

        weights = self.rows.sample.weights
        _, exponent = np.frexp(weights.max())
        scale = 2.0 ** int(exponent)
        scaled_weights = (weights / scale).astype(np.float32)
        cell_of_row = self.rows.cells.astype(np.int32)
        bundle_of_row = self.bundles.of_rows.astype(np.int32)
        shape = (2 * self.rows.width, self.bundles.size)
        return csr_array((scaled_weights, (cell_of_row, bundle_of_row)), shape), scale

    @cached_property
    def _class_weights(self) -> Floats:
        """What each bundle adds to the weight of the events and of the non-events, with the shape (2, bundles).

        That includes what a bundle adds by way of the estimated weights.
        """
        sample = self.rows.sample
        events = self.bundles.sums(sample.influence(sample.weights * sample.event))
        if sample.is_reweighted:  # reweighting keeps the total
            non_events = self.bundles.sums(sample.base_weights) - events
        else:
            non_events = self.bundles.sums(sample.weights * ~sample.event)
        return np.array([events, non_events])


@dataclass(frozen=True, eq=False, repr=False)
class _NearestEdgeDesign(Design):
    """The design of a resample of bundles, which borrows the real cases' effective sizes at the nearest of `edges`.

    `class_growth` is the resample's weight over the real one, for the events and for the non-events.
    """

    edges: dict[int, EffectiveSizes]
    class_growth: Floats

    def keeping(self, held: Ints) -> Design:
        return replace(self, edges={int(held.searchsorted(cut)): sizes for cut, sizes in self.edges.items()})

    def zoned(self, cuts: tuple[int, ...]) -> EffectiveSizes | None:
        if not self.edges:
            return None
        nearest = min(self.edges, key=lambda cut: abs(cut - cuts[0]))
        return _ScaledSizes(self.edges[nearest], self.class_growth)


@dataclass(frozen=True)
class _ScaledSizes:
    """The real cases' effective sizes, times the growth of each class in a resample."""

    real: EffectiveSizes
    class_growth: Floats

    def size(self, part: tuple[int, ...], whole: tuple[int, ...]) -> float:
        """The effective size of a share of one class, in a confusion matrix."""
        class_of_whole = whole[0] // _MATRIX_ZONES
        return self.real.size(part, whole) * float(self.class_growth[class_of_whole])
