"""The confusion matrix."""

from dataclasses import dataclass

EVENTS = ("tp", "equivocal_events", "fn")
NON_EVENTS = ("fp", "equivocal_non_events", "tn")
ANSWERED = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True)
class Matrix:
    tp: int
    fp: int
    fn: int
    tn: int
    equivocal_events: int = 0
    equivocal_non_events: int = 0

    def total(self, cells: tuple[str, ...] = EVENTS + NON_EVENTS) -> int:
        return sum(getattr(self, cell) for cell in cells)

    @property
    def errors(self) -> int:
        return self.fp + self.fn

    @property
    def equivocal(self) -> int:
        return self.equivocal_events + self.equivocal_non_events
