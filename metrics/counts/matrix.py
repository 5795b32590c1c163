"""Cases by zone and class. The confusion matrix has three zones: negative, equivocal and positive."""

from dataclasses import dataclass, field

from ..arrays import Amount
from ..designs.design import EffectiveSizes

# Some cells of the confusion matrix, by the names of their fields.
Cells = tuple[str, ...]

EVENTS = ("tp", "equivocal_events", "fn")
NON_EVENTS = ("fp", "equivocal_non_events", "tn")
ALL_CASES = EVENTS + NON_EVENTS
ANSWERED = ("tp", "fp", "fn", "tn")

# The cases that get each call: the events, and then the non-events.
CALLED_POSITIVE = ("tp", "fp")
CALLED_EQUIVOCAL = ("equivocal_events", "equivocal_non_events")
CALLED_NEGATIVE = ("fn", "tn")

_NUMBERS_IN_TALLY = {"fn": 0, "equivocal_events": 1, "tp": 2, "tn": 3, "equivocal_non_events": 4, "fp": 5}


@dataclass(frozen=True)
class Tally:
    """The events and the non-events in each of some zones, from least to most like the event.

    `sizes` is None for plain cases.
    """

    events: tuple[Amount, ...]
    non_events: tuple[Amount, ...]
    sizes: EffectiveSizes | None = field(default=None, repr=False, compare=False)

    def effective(self, part: tuple[int, ...], whole: tuple[int, ...]) -> tuple[Amount, Amount]:
        """A share of cells as so many plain cases of so many, which is what the share's interval rests on.

        The cells are numbered from 0: the events in each zone, and then the non-events in each zone.
        """
        cells = self.events + self.non_events
        in_part = sum(cells[number] for number in part)
        in_whole = sum(cells[number] for number in whole)
        if self.sizes is None or not in_whole:
            return in_part, in_whole
        size = self.sizes.size(part, whole)
        return in_part / in_whole * size, size


@dataclass(frozen=True)
class Matrix:
    """A confusion matrix, with a middle row for the cases that are called neither positive nor negative."""

    tp: Amount
    fp: Amount
    fn: Amount
    tn: Amount
    equivocal_events: Amount = 0
    equivocal_non_events: Amount = 0

    @staticmethod
    def of(tally: Tally) -> "Matrix":
        """The matrix of a tally of three zones."""
        fn, equivocal_events, tp = tally.events
        tn, equivocal_non_events, fp = tally.non_events
        if tally.sizes is None:
            return Matrix(tp, fp, fn, tn, equivocal_events, equivocal_non_events)
        return DesignedMatrix(tp, fp, fn, tn, equivocal_events, equivocal_non_events, tally=tally)

    @property
    def bare(self) -> "Matrix":
        """The cells without their design, for values that need no interval."""
        return Matrix(self.tp, self.fp, self.fn, self.tn, self.equivocal_events, self.equivocal_non_events)

    def total(self, cells: Cells = ALL_CASES) -> Amount:
        """The cases in these cells."""
        return sum(getattr(self, cell) for cell in cells)

    def effective(self, part: Cells, whole: Cells) -> tuple[Amount, Amount]:
        """A share of cells as so many plain cases of so many, which is what the share's interval rests on."""
        return self.total(part), self.total(whole)

    @property
    def errors(self) -> Amount:
        """The false alarms and the misses."""
        return self.fp + self.fn

    @property
    def equivocal(self) -> Amount:
        """The cases in the middle row."""
        return self.equivocal_events + self.equivocal_non_events


@dataclass(frozen=True)
class DesignedMatrix(Matrix):
    """The matrix of cases with weights, repeated patients or follow-up, whose design gives the effective sizes."""

    tally: Tally = field(repr=False, kw_only=True)

    def effective(self, part: Cells, whole: Cells) -> tuple[Amount, Amount]:
        return self.tally.effective(_numbers_in_tally(part), _numbers_in_tally(whole))


def _numbers_in_tally(cells: Cells) -> tuple[int, ...]:
    return tuple(_NUMBERS_IN_TALLY[cell] for cell in cells)
