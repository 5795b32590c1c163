"""Cases by zone and class. The confusion matrix has three zones: negative, equivocal and positive."""

from dataclasses import dataclass, field

from ..arrays import Amount
from ..designs.design import EffectiveSizes

EVENTS = ("tp", "equivocal_events", "fn")
NON_EVENTS = ("fp", "equivocal_non_events", "tn")
ANSWERED = ("tp", "fp", "fn", "tn")
_PLACES = {cell: place for place, cell in enumerate(EVENTS[::-1] + NON_EVENTS[::-1])}


@dataclass(frozen=True)
class Tally:
    """The zones between ordered cuts, from least to most like the event. `zoned` is None for plain cases."""

    events: tuple[Amount, ...]
    non_events: tuple[Amount, ...]
    zoned: EffectiveSizes | None = field(default=None, repr=False, compare=False)

    def effective(self, part: tuple[int, ...], whole: tuple[int, ...]) -> tuple[Amount, Amount]:
        """A share of cells as so many plain cases of so many, which is what its interval rests on. The cells are
        numbered through the events and then the non-events.
        """
        cells = self.events + self.non_events
        top, bottom = (sum(cells[at] for at in places) for places in (part, whole))
        if self.zoned is None or not bottom:
            return top, bottom
        size = self.zoned.size(part, whole)
        return top / bottom * size, size


@dataclass(frozen=True)
class Matrix:
    tp: Amount
    fp: Amount
    fn: Amount
    tn: Amount
    equivocal_events: Amount = 0
    equivocal_non_events: Amount = 0

    @staticmethod
    def of(tally: Tally) -> "Matrix":
        (fn, unsure, tp), (tn, others_unsure, fp) = tally.events, tally.non_events
        cells = tp, fp, fn, tn, unsure, others_unsure
        return Matrix(*cells) if tally.zoned is None else DesignedMatrix(*cells, tally=tally)

    @property
    def bare(self) -> "Matrix":
        """The cells alone, for values that need no interval."""
        return Matrix(self.tp, self.fp, self.fn, self.tn, self.equivocal_events, self.equivocal_non_events)

    def total(self, cells: tuple[str, ...] = EVENTS + NON_EVENTS) -> Amount:
        return sum(getattr(self, cell) for cell in cells)

    def effective(self, part: tuple[str, ...], whole: tuple[str, ...]) -> tuple[Amount, Amount]:
        """As `Tally.effective`."""
        return self.total(part), self.total(whole)

    @property
    def errors(self) -> Amount:
        return self.fp + self.fn

    @property
    def equivocal(self) -> Amount:
        return self.equivocal_events + self.equivocal_non_events


@dataclass(frozen=True)
class DesignedMatrix(Matrix):
    """Of cases that are not plain."""

    tally: Tally = field(repr=False, kw_only=True)

    def effective(self, part: tuple[str, ...], whole: tuple[str, ...]) -> tuple[Amount, Amount]:
        return self.tally.effective(*(tuple(_PLACES[cell] for cell in cells) for cells in (part, whole)))
