"""A bootstrap of very many rows draws random bundles of whole patients, so that it is one product of matrices.

Bundles are as independent as their patients, so a variance stays right. It then rests on 4,000 of them, which adds a
quarter of the noise that 1,000 resamples leave in a bound.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints
from .design import Design, RowDesign, Sizes
from .resampling import Bootstrap
from .sample import Sample

BUNDLES, MOST_UNBUNDLED = 4000, 10_000
LEAST_FOLLOWED = 500  # bundles that reach the horizon; with fewer, the losses must be estimated anew in full
AT_ONCE = 64


@dataclass(frozen=True, eq=False, repr=False)
class Bundles:
    """Each row's bundle, of so many."""

    of_rows: Ints
    size: int

    @classmethod
    def of(cls, sample: Sample) -> "Bundles | None":
        """None where the rows themselves are drawn."""
        if sample.repeats is not None or len(sample.event) <= MOST_UNBUNDLED:
            return None
        dealt = np.random.default_rng(0).permutation(len(sample.units)) % BUNDLES
        found = cls(dealt if sample.patients is None else dealt[sample.patients], min(len(dealt), BUNDLES))
        if sample.follow_up and np.count_nonzero(found.sums(sample.follow_up.time >= sample.horizon)) < LEAST_FOLLOWED:
            return None
        return found

    def sums(self, values: Amounts) -> Amounts:
        return np.bincount(self.of_rows, values, self.size)

    def part(self, rows: Flags) -> "Bundles":
        return Bundles(self.of_rows[rows], self.size)

    def batches(self, bootstrap: Bootstrap) -> Iterator[Ints]:
        return bootstrap.batches(np.ones(self.size, np.int64), AT_ONCE)


@dataclass(frozen=True, eq=False, repr=False)
class Bundled(Design):
    """Only for resampling these `rows`. `edges` has the real cases' effective sizes at some cuts."""

    rows: RowDesign
    bundles: Bundles
    edges: dict[int, Sizes]

    @cached_property
    def _table(self) -> tuple[Any, float]:
        """The weight of each bundle in each cell, and its unit. Single precision halves the time."""
        from scipy.sparse import csr_array

        weights, shape = self.rows.sample.weights, (2 * self.rows.width, self.bundles.size)
        unit = 2.0 ** int(np.frexp(weights.max())[1])
        places = self.rows.cells.astype(np.int32), self.bundles.of_rows.astype(np.int32)
        return csr_array(((weights / unit).astype(np.float32), places), shape), unit

    @cached_property
    def _totals(self) -> Floats:
        """What each bundle adds to each class's weight, also by way of the estimated weights."""
        sample = self.rows.sample
        own = np.array([self.bundles.sums(sample.weights * rows) for rows in (sample.event, ~sample.event)])
        moved = self.bundles.sums(sample.influence(sample.weights * sample.event))
        return np.array([moved, self.bundles.sums(sample.before_loss) - moved]) if sample.is_reweighted else own

    def _summed(self, times: Ints | Flags) -> Floats:
        table, unit = self._table
        return np.asarray(unit * (table @ times.T.astype(np.float32, order="C")).T.astype(float, order="C"))

    def tallied(self, drawn: Ints) -> Floats:
        """A row of cells for each row of draws. A new estimate of the weights rescales each class as a whole."""
        cells = self._summed(drawn).reshape(len(drawn), 2, -1)
        if self.rows.sample.is_reweighted:
            sums, wanted = cells.sum(axis=2), (drawn @ self._totals.T).clip(0)
            cells *= np.divide(wanted, sums, out=np.zeros_like(sums), where=sums > 0)[..., None]
        return cells.reshape(len(drawn), -1)

    def redrawn(self, drawn: Ints) -> Iterator[tuple[Amounts, Floats, Design]]:
        whole = self._totals.sum(axis=1)
        for cells, left in zip(self.tallied(drawn), self._summed(drawn == 0), strict=True):
            yield cells, left, _AsAtEdges(self.edges, cells.reshape(2, -1).sum(axis=1) / whole)

    def batches(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[Amounts]:
        return map(self.tallied, self.bundles.batches(bootstrap))

    def resamples(self, cells: Amounts, bootstrap: Bootstrap) -> Iterator[tuple[Amounts, Floats, Design]]:
        return (each for drawn in self.bundles.batches(bootstrap) for each in self.redrawn(drawn))


@dataclass(frozen=True, eq=False, repr=False)
class _AsAtEdges(Design):
    """A resample's class has the effective size of the real one at the nearest edge, times how much it has `grown`."""

    edges: dict[int, Sizes]
    grown: Floats

    def keeping(self, held: Ints) -> Design:
        return replace(self, edges={int(held.searchsorted(cut)): sizes for cut, sizes in self.edges.items()})

    def zoned(self, cuts: tuple[int, ...]) -> Sizes | None:
        if not self.edges:
            return None
        return _Grown(self.edges[min(self.edges, key=lambda cut: abs(cut - cuts[0]))], self.grown)


@dataclass(frozen=True)
class _Grown:
    real: Sizes
    grown: Floats

    def size(self, part: tuple[int, ...], whole: tuple[int, ...]) -> float:
        """For a share of one class, in a matrix's three zones."""
        return self.real.size(part, whole) * float(self.grown[whole[0] // 3])
