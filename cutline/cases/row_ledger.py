"""The account of which rows are still kept, and why each other row was left out."""

import numpy as np

from cutline.metrics import Flags, Ints


class RowLedger:
    """Takes a table's rows out one reason at a time, so that no row is counted twice.

    `kept` flags the rows that are still in. `left_out` has the places of the others, by reason.
    """

    def __init__(self, kept: Flags, left_out: dict[str, Ints]) -> None:
        self.kept = kept
        self.left_out = left_out

    def copy(self) -> "RowLedger":
        """A ledger from which more rows can be dropped without changing this one."""
        return RowLedger(self.kept.copy(), dict(self.left_out))

    def drop(self, reason: str, rows: Flags) -> None:
        """Leave out, for this reason, those of the rows that are still kept."""
        places = np.flatnonzero(rows & self.kept)
        if not len(places):
            return
        self.kept[places] = False
        if reason in self.left_out:
            places = np.union1d(self.left_out[reason], places)
        self.left_out[reason] = places
