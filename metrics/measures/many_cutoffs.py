"""Measures with their intervals at thousands of cutoffs, by the formulas that one matrix is measured with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..counts.cumulative import Counts
from ..counts.matrix import Matrix
from ..progress import in_steps
from .definitions import MEASURES, Measure
from .estimate import Estimate


@dataclass(frozen=True, eq=False)
class Estimates:
    """A run of estimates, with an array for each of their fields. NaN stands for undefined."""

    values: Floats
    lows: Floats
    highs: Floats
    notes: list[str]

    @classmethod
    def of(cls, values: Sequence[float] | Floats) -> Self:
        """Estimates with these values, and as yet no intervals or notes."""
        size = len(values)
        return cls(np.array(values, float), np.full(size, np.nan), np.full(size, np.nan), [""] * size)

    def __getitem__(self, place: int) -> Estimate:
        numbers = [field.item(place) for field in (self.values, self.lows, self.highs)]
        value, low, high = (None if np.isnan(number) else number for number in numbers)
        return Estimate(value, low, high, self.notes[place])

    def __setitem__(self, places: Ints | int, estimate: Estimate) -> None:
        self.values[places] = estimate.value
        self.lows[places] = estimate.low
        self.highs[places] = estimate.high
        if estimate.note:
            for place in np.atleast_1d(places):
                self.notes[place] = estimate.note


class _Parting(Exception):
    """Raised at an `if` that is true for only some of the matrices."""

    def __init__(self, is_true: Flags) -> None:
        self.is_true = is_true


class _InStep(np.ndarray):
    """One number for each of many matrices, which a formula can take for a single number while they branch alike."""

    def __bool__(self) -> bool:
        is_true = np.asarray(self, bool)
        if is_true.any() and not is_true.all():
            raise _Parting(is_true)
        return bool(is_true.all())

    def __floor__(self) -> Any:
        return np.floor(self)


def cells_at_cuts(counts: Counts, cuts: Sequence[int]) -> dict[str, Floats]:
    """The four cells of the matrix at each cut, by their names."""
    fn = counts.events_below[cuts].astype(float)
    tn = counts.non_events_below[cuts].astype(float)
    return {"tp": counts.events_below[-1] - fn, "fn": fn, "fp": counts.non_events_below[-1] - tn, "tn": tn}


def measures_at_cuts(counts: Counts, cuts: Sequence[int], keys: Sequence[str]) -> dict[str, Estimates]:
    """Each of these measures at each cut, by its key."""
    estimates = {key: Estimates.of(np.full(len(cuts), np.nan)) for key in keys}
    if counts.is_plain:
        cells = cells_at_cuts(counts, cuts)
        for key in keys:
            for places, estimate in _measure_in_step(MEASURES[key], cells, np.arange(len(cuts))):
                estimates[key][places] = estimate
        return estimates

    for place, cut in enumerate(in_steps(cuts, "Measuring at every cutoff")):
        matrix = counts.matrix_at(cut, cut)
        for key in keys:
            estimates[key][place] = MEASURES[key](matrix)
    return estimates


def _measure_in_step(measure: Measure, cells: dict[str, Floats], places: Ints) -> Iterator[tuple[Ints, Estimate]]:
    """The places of the matrices that take each path through a measure's formula, with an estimate of arrays."""
    matrices: dict[str, Any] = {name: sizes[places].view(_InStep) for name, sizes in cells.items()}
    try:
        yield places, measure(Matrix(**matrices))
    except _Parting as parting:
        yield from _measure_in_step(measure, cells, places[parting.is_true])
        yield from _measure_in_step(measure, cells, places[~parting.is_true])
