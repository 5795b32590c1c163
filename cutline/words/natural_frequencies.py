"""What a rule does to a round number of people, as the clauses of one sentence.

The browser runs these clauses, so they keep to plain arithmetic, comparisons, `math.floor` and "{number:,}".
"""

import math
from collections.abc import Callable

from cutline import metrics as m

from .accuracy_phrases import AccuracyPhrases
from .number_formats import at_stated

MOST_PEOPLE = 1_000_000
LEAST_EVENTS_SHOWN = 10


class _Crowd:
    """A matrix scaled to a round number of `people`, enough for the events to show."""

    def __init__(self, matrix: m.Matrix, prevalence: float | None) -> None:
        self._matrix = matrix
        self.prevalence = matrix.total(m.EVENTS) / matrix.total() if prevalence is None else prevalence
        self.people = 100
        while self.people < MOST_PEOPLE and self.prevalence * self.people < LEAST_EVENTS_SHOWN:
            self.people *= 10

    def share(self, cell: str) -> float:
        """The share of all the people who are in a cell."""
        if cell in m.EVENTS:
            return self.prevalence * self._matrix.total((cell,)) / max(self._matrix.total(m.EVENTS), 1e-300)
        return (1 - self.prevalence) * self._matrix.total((cell,)) / max(self._matrix.total(m.NON_EVENTS), 1e-300)

    def rounded(self, share: float) -> int:
        """A share of the people as a whole number of them."""
        return math.floor(share * self.people + 0.5 + 1e-9)  # a half that floats put just under still rounds up

    def how_many(self, share: float, after: float = 0) -> str:
        """A share in words. It is rounded together with the share that it comes `after`, so that the parts add up."""
        people = self.rounded(after + share) - self.rounded(after)
        if people:
            return f"{people:,}"
        return "under 1" if share else "none"


def _events_clause(
    phrases: AccuracyPhrases, matrix: m.Matrix, prevalence: float | None, event: str, people: str, setting: str
) -> str:
    crowd = _Crowd(matrix, prevalence)
    events = crowd.how_many(crowd.prevalence)
    return f"Of {crowd.people:,} {people}{setting}, about {events} {phrases.crowd_events.format(event=event)}: "


def _found_clause(phrases: AccuracyPhrases, matrix: m.Matrix, prevalence: float | None, *_: str) -> str:
    crowd = _Crowd(matrix, prevalence)
    missed = crowd.share("fn")
    detected = crowd.how_many(crowd.share("tp"), after=missed + crowd.share("equivocal_events"))
    return phrases.crowd_found.format(tp=detected, fn=crowd.how_many(missed))


def _flagged_clause(phrases: AccuracyPhrases, matrix: m.Matrix, prevalence: float | None, *_: str) -> str:
    crowd = _Crowd(matrix, prevalence)
    return " " + phrases.crowd_flagged.format(fp=crowd.how_many(crowd.share("fp")))


def _unanswered_clause(phrases: AccuracyPhrases, matrix: m.Matrix, prevalence: float | None, *_: str) -> str:
    if not matrix.equivocal:
        return ""
    crowd = _Crowd(matrix, prevalence)
    missed = crowd.share("fn")
    events = crowd.share("equivocal_events")
    cases = events + crowd.share("equivocal_non_events")
    # Where the events are all of them, both are rounded alike, so that the part never exceeds its whole.
    after = 0 if crowd.rounded(cases) > crowd.rounded(events) else missed
    of_them = f"{crowd.how_many(events, missed)} of them {phrases.crowd_unanswered}"
    return f" No answer for {crowd.how_many(cases, after)}, {of_them}."


# The browser runs these in mid-drag. It records every path through each, which is why the sentence comes in clauses.
FREQUENCY_CLAUSES: tuple[Callable[[AccuracyPhrases, m.Matrix, float | None, str, str, str], str], ...] = (
    _events_clause,
    _found_clause,
    _flagged_clause,
    _unanswered_clause,
)


def frequency_setting(prevalence: float | None) -> str:
    """The words after "Of 100 people"."""
    return at_stated(prevalence) or " like these"
