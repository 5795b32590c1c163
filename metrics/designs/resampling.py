"""The seeded bootstrap. It resamples all cases or patients, not each class, and draws counts rather than rows.

`sizes` always holds the number of cases in each of some cells. A resample is how many it draws from each.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Floats, Ints
from ..errors import InputError
from ..measures.estimate import Bounds
from ..progress import report_progress

FEWEST_RESAMPLES = 20
MOST_RESAMPLES = 100_000
BATCH_CELLS = 50_000  # so many numbers stay in the processor's cache

# Up to these sizes, drawing the cases one by one is the faster way to the same multinomial.
_FEW_CASES_A_CELL = 4
_MOST_DRAWN_SINGLY = 20_000_000


@dataclass(frozen=True)
class Bootstrap:
    """How many resamples to draw, and from which seed."""

    resamples: int = 1000
    seed: int = 1

    def __post_init__(self) -> None:
        if not FEWEST_RESAMPLES <= self.resamples <= MOST_RESAMPLES or self.seed < 0:
            raise InputError(f"Ask for {FEWEST_RESAMPLES} to {MOST_RESAMPLES:,} resamples, and a seed of 0 or more.")

    def draws(self, sizes: Ints) -> Iterator[tuple[Ints, Floats]]:
        """For each resample, how many cases it draws from each cell, and how many it leaves out."""
        for drawn in self.batches(sizes):
            yield from zip(drawn, left_out(sizes, drawn), strict=True)

    def batches(self, sizes: Ints, most: int = 0) -> Iterator[Ints]:
        """The cases drawn from each cell, in arrays of the shape (resamples, cells).

        An array has at `most` so many resamples, or by default as many as stay in the processor's cache.
        """
        batch_size = most or 1 + BATCH_CELLS // len(sizes)
        done = 0
        for drawn in self._batches(sizes, batch_size):
            report_progress(done / self.resamples, "Resampling")
            done += len(drawn)
            yield drawn

    def _batches(self, sizes: Ints, batch_size: int) -> Iterator[Ints]:
        rng = np.random.default_rng(self.seed)
        total = int(sizes.sum())
        batch_sizes = [min(batch_size, self.resamples - done) for done in range(0, self.resamples, batch_size)]
        if total <= min(_FEW_CASES_A_CELL * len(sizes), _MOST_DRAWN_SINGLY):
            cell_of_case = np.repeat(np.arange(len(sizes)), sizes)
            for resamples in batch_sizes:
                drawn_cases = rng.integers(total, size=(resamples, total))
                yield bincount_rows(cell_of_case[drawn_cases], len(sizes))
        else:
            for resamples in batch_sizes:
                yield rng.multinomial(total, sizes / total, resamples)


def left_out(sizes: Ints, drawn: Ints) -> Floats:
    """How many cases each resample leaves out of each cell. Both that and `drawn` have the shape (resamples, cells).

    Counts do not tell a cell's cases apart, so m of them drawn d times leave out their expected m(1 - 1/m)^d.
    """
    cases_left_out = np.asarray((sizes == 1) & (drawn == 0), float)
    shared = np.flatnonzero(sizes > 1)
    cases_left_out[:, shared] = sizes[shared] * (1 - 1 / sizes[shared]) ** drawn[:, shared]
    return cases_left_out


def bincount_rows(cells: Ints, width: int, weights: Amounts | None = None) -> Amounts:
    """`np.bincount` for many rows at once, as an array of the shape (rows, width).

    Either `cells` has the shape (rows, items); or `weights` has, and `cells` is one row that holds for them all.

    >>> bincount_rows(np.array([[0, 0, 2], [1, 2, 2]]), 3).tolist()
    [[2, 0, 1], [0, 1, 2]]
    """
    row_count = len(cells) if weights is None else len(weights)
    if row_count > 1:  # give each row bins of its own
        cells = cells + width * np.arange(row_count)[:, None]
    flat_weights = None if weights is None else weights.ravel()
    return np.bincount(cells.ravel(), flat_weights, row_count * width).reshape(row_count, width)


def percentile_intervals(resampled: Floats) -> list[Bounds]:
    """The bootstrap's 95% percentile interval, in a list that is empty if the value is NaN in every resample."""
    defined = np.sort(resampled[~np.isnan(resampled)])
    if not len(defined):
        return []
    low, high = np.interp([0.025, 0.975], np.linspace(0, 1, len(defined)), defined)
    return [(float(low), float(high))]
