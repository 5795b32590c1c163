"""The patterns by which a column of numbers can be told to be follow-up times, without regard to its name."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline.metrics import Counts, Flags, Floats


@dataclass(frozen=True, eq=False, repr=False)
class PossibleTimes:
    """Numbers that may be follow-up times, and whether each one's case had the event.

    Except for `are_cut_short`, the methods need numbers of both classes.
    """

    times: Floats
    event: Flags

    @classmethod
    def among(cls, values: Floats, event: Flags) -> Self:
        """Keep the values that could be a length of time: those that are neither negative nor NaN."""
        is_possible = values >= 0
        return cls(values[is_possible], event[is_possible])

    @property
    def of_events(self) -> Floats:
        """The times of the cases with the event."""
        return self.times[self.event]

    @property
    def of_non_events(self) -> Floats:
        """The times of the cases without the event."""
        return self.times[~self.event]

    def are_cut_short(self) -> bool:
        """Whether someone without the event was followed for less time than another took to have it."""
        if self.event.all() or not self.event.any():
            return False
        return bool(self.of_non_events.min() < self.of_events.max())

    def events_come_sooner(self, least_share: float, least_z: float) -> bool:
        """Whether the event has the shorter time in this share of pairs, with so large a z in the Mann-Whitney test."""
        events, non_events = Counts.of(self.event, self.times).cells.reshape(2, -1)
        pairs = float(events.sum()) * float(non_events.sum())
        sooner_events = events.cumsum() - events / 2  # at each time, with a tie as a half
        share = float(non_events @ sooner_events) / pairs
        standard_error = np.sqrt((len(self.times) + 1) / (12 * pairs))
        return bool(share >= least_share and share - 0.5 >= least_z * standard_error)

    def end_together(self) -> bool:
        """Whether many without the event share the longest time, and next to none with it, as when a study closes."""
        longest = self.times.max()
        many_non_events = np.count_nonzero(self.of_non_events == longest) >= max(5, 0.05 * len(self.times))
        next_to_no_events = (self.of_events == longest).mean() < 0.02
        return bool(many_non_events and next_to_no_events)

    def have_the_shape_of_follow_up(self) -> bool:
        """Whether events start near zero and come sooner, while the others run to an end rather than into a long tail.

        A marker that is low in disease seldom does all of that.
        """
        longest = np.quantile(self.times, 0.99)
        if longest <= 2 or len(np.unique(self.times)) < 12:  # probabilities, or a short scale
            return False
        start_near_zero = np.quantile(self.of_events, 0.05) <= 0.06 * longest
        have_an_end = longest <= 2.5 * np.median(self.of_non_events)
        return bool(start_near_zero and have_an_end and self.events_come_sooner(least_share=0.65, least_z=4))

    def are_calendar_years(self) -> bool:
        """Whether the numbers are all years such as 2019, and so no lengths of time."""
        return bool(self.times.min() >= 1900 and self.times.max() <= 2100)

    def are_times_of_day(self) -> bool:
        """Whether the numbers are hours of the day, such as 14, 14.5 or 1430, and unrelated to the outcome."""
        if len(self.times) < 50 or self.events_come_sooner(least_share=0.5, least_z=2.5):
            return False
        if self.times.max() < 24:
            return bool(self.times.mean() >= 10)
        end_in_minutes = (self.times % 100 < 60).all()
        return bool(self.times.max() < 2400 and self.times.mean() >= 1000 and end_in_minutes)
