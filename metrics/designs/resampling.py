"""The seeded bootstrap. It resamples all cases, not each class, and draws counts rather than rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..counting.counts import Counts
from ..errors import InputError
from ..measures.estimate import Estimate
from ..progress import report_progress

MOST_RESAMPLES = 100_000


@dataclass(frozen=True)
class Bootstrap:
    resamples: int = 1000
    seed: int = 1

    def __post_init__(self) -> None:
        if not 20 <= self.resamples <= MOST_RESAMPLES or self.seed < 0:
            raise InputError(f"Ask for 20 to {MOST_RESAMPLES:,} resamples, and a seed of 0 or more.")

    def draws(self, sizes: Ints) -> Iterator[Ints]:
        """For each resample, how many cases are drawn from each cell of these sizes."""
        rng, total = np.random.default_rng(self.seed), int(sizes.sum())
        # With few cases to a cell, drawing their numbers is the faster way to the same multinomial.
        cell_of = np.repeat(np.arange(len(sizes)), sizes) if total <= min(4 * len(sizes), 20_000_000) else None
        for done in range(self.resamples):
            report_progress(done / self.resamples, "Resampling")
            if cell_of is None:
                yield rng.multinomial(total, sizes / total)
            else:
                yield np.bincount(cell_of[rng.integers(total, size=total)], minlength=len(sizes))


def cell_sizes(counts: Counts) -> Ints:
    """The events at each score, then the non-events at each score."""
    return np.concatenate([np.diff(counts.events_below), np.diff(counts.non_events_below)])


def from_cells(counts: Counts, sizes: Ints) -> Counts:
    """The same scores with other `cell_sizes`."""
    half = len(counts.scores)
    return Counts.tallied(counts.scores, sizes[:half], sizes[half:], counts.lower_is_event)


def percentile_interval(value: float | None, resampled: Sequence[float | None] | Floats) -> Estimate:
    """Resamples in which the value is undefined (None or NaN) are counted in the note."""
    values = np.array(resampled, dtype=float)
    defined = values[~np.isnan(values)]
    lost = len(values) - len(defined)
    note = f"undefined in {lost:,} of {len(values):,} resamples" if lost else ""
    if value is None or not len(defined):
        return Estimate(value, note=note)
    low, high = np.quantile(defined, [0.025, 0.975])
    return Estimate(value, float(low), float(high), note)
