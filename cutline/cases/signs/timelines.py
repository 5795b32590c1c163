"""Each patient's rows in order of time, to compare a row with the one before it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline.cases.cases import Cases
from cutline.metrics import Flags, Floats, Ints


@dataclass(frozen=True, eq=False, repr=False)
class Timelines:
    """A table's rows by patient, and then by time.

    `places` has the rows in that order, and `is_first` marks each patient's first among them. The methods take arrays
    that run over all the table's rows.
    """

    places: Ints
    is_first: Flags

    @classmethod
    def of(cls, patients: Ints, times: Floats) -> Self:
        """Put in order the rows that have a time."""
        places = np.flatnonzero(~np.isnan(times))
        places = places[np.lexsort((times[places], patients[places]))]
        return cls(places, is_first=np.diff(patients[places], prepend=-1) != 0)

    @property
    def first_rows(self) -> Ints:
        """The place of each patient's first row."""
        return self.places[self.is_first]

    @property
    def later_rows(self) -> Ints:
        """The places of the rows that follow another of the same patient."""
        return self.places[~self.is_first]

    @property
    def earlier_rows(self) -> Ints:
        """The place of the row before each of `later_rows`. Together these are all but each patient's last."""
        return self.places[:-1][~self.is_first[1:]]

    def steps(self, values: Floats) -> Floats:
        """How much the value changes from each of `earlier_rows` to the patient's next row."""
        return values[self.later_rows] - values[self.earlier_rows]

    def stay_the_same(self, values: Floats) -> bool:
        """Whether each patient's known values all equal that of their first row."""
        patient_of_row = self.is_first.cumsum() - 1
        first_values = values[self.first_rows][patient_of_row]
        ordered_values = values[self.places]
        return bool(((ordered_values == first_values) | np.isnan(ordered_values)).all())


def times_and_events(cases: Cases) -> tuple[Floats, Flags]:
    """Every row's follow-up time, NaN where it has none, and whether it ends in the event, at whatever time."""
    follow_up = cases.sample.follow_up
    assert follow_up
    return np.where(follow_up.time > 0, follow_up.time, np.nan), follow_up.event
