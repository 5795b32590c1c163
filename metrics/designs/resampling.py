"""The seeded bootstrap. It resamples all cases or patients, not each class, and draws counts rather than rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Floats, Ints
from ..errors import InputError
from ..measures.estimate import Bounds
from ..progress import report_progress

MOST_RESAMPLES = 100_000
BATCH_CELLS = 50_000


@dataclass(frozen=True)
class Bootstrap:
    resamples: int = 1000
    seed: int = 1

    def __post_init__(self) -> None:
        if not 20 <= self.resamples <= MOST_RESAMPLES or self.seed < 0:
            raise InputError(f"Ask for 20 to {MOST_RESAMPLES:,} resamples, and a seed of 0 or more.")

    def draws(self, sizes: Ints) -> Iterator[tuple[Ints, Floats]]:
        """For each resample, how many cases are drawn from each cell of these sizes, and how many are left out."""
        for drawn in self.batches(sizes):
            yield from zip(drawn, left_out(sizes, drawn), strict=True)

    def batches(self, sizes: Ints, most: int = 0) -> Iterator[Ints]:
        """The same draws as rows, at `most` so many at a time, or else as many as stay in the processor's cache."""
        done = 0
        for drawn in self._batches(sizes, most or 1 + BATCH_CELLS // len(sizes)):
            report_progress(done / self.resamples, "Resampling")
            done += len(drawn)
            yield drawn

    def _batches(self, sizes: Ints, most: int) -> Iterator[Ints]:
        rng, total = np.random.default_rng(self.seed), int(sizes.sum())
        # With few cases to a cell, drawing their numbers is the faster way to the same multinomial.
        cell_of = np.repeat(np.arange(len(sizes)), sizes) if total <= min(4 * len(sizes), 20_000_000) else None
        for done in range(0, self.resamples, most):
            rows = min(most, self.resamples - done)
            if cell_of is None:
                yield rng.multinomial(total, sizes / total, rows)
            else:
                yield tally_rows(cell_of[rng.integers(total, size=(rows, total))], len(sizes))


def left_out(sizes: Ints, drawn: Ints) -> Floats:
    """Counts do not tell a cell's cases apart, so m of them drawn d times leave out their expected m(1 - 1/m)^d."""
    left, tied = np.asarray((sizes == 1) & (drawn == 0), float), np.flatnonzero(sizes > 1)
    left[:, tied] = sizes[tied] * (1 - 1 / sizes[tied]) ** drawn[:, tied]
    return left


def tally_rows(cells: Ints, width: int, repeats: Amounts | None = None) -> Amounts:
    """`np.bincount` for each row of `cells`, or of `repeats` where every row has the same cells."""
    rows = len(cells if repeats is None else repeats)
    apart = cells + width * np.arange(rows)[:, None] if rows > 1 else cells
    return np.bincount(apart.ravel(), None if repeats is None else repeats.ravel(), rows * width).reshape(rows, width)


def percentiles(resampled: Floats) -> list[Bounds]:
    """The middle 95% of the resamples in which a value is defined, or nothing if there are none."""
    defined = np.sort(resampled[~np.isnan(resampled)])
    if not len(defined):
        return []
    low, high = np.interp([0.025, 0.975], np.linspace(0, 1, len(defined)), defined)
    return [(float(low), float(high))]
