"""The words that say by themselves whether a patient had the event."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Self

from cutline.tables.cell_text import cell_key


@dataclass(frozen=True)
class _Opposites:
    """The spellings of a word for the event and of its opposite, as cell keys."""

    event: frozenset[str]
    non_event: frozenset[str]

    @classmethod
    def of(cls, event: str, non_event: str) -> Self:
        """The pair with these spellings, which have commas between them."""
        return cls(frozenset(event.split(", ")), frozenset(non_event.split(", ")))


# These say only yes or no, and the column's name says to what.
_ANSWERS = (
    _Opposites.of("1", "0"),
    _Opposites.of("yes, y, ja, oui, sí, si", "no, n, nein, non"),
    _Opposites.of("true, t, wahr, vrai, verdadero", "false, f, falsch, faux, falso"),
    _Opposites.of("positive, pos, +, +ve", "negative, neg, -, –, -ve"),
    _Opposites.of("present", "absent, not present"),
)
# These name a state. A pair belongs here only if no study would look for its second word.
_STATES = (
    _Opposites.of("case, cases", "control, controls, ctrl, non-case, noncase, healthy control"),
    _Opposites.of("diseased, disease, sick", "healthy, no disease, non-diseased, disease-free"),
    _Opposites.of("affected", "unaffected, not affected"),
    _Opposites.of("malignant", "benign"),
    _Opposites.of("abnormal", "normal"),
    _Opposites.of("detected", "not detected, undetected"),
    _Opposites.of("reactive", "non-reactive, nonreactive, non reactive"),
    _Opposites.of("dead, died, deceased, death", "alive, survived, living"),
    _Opposites.of("event", "no event, non-event, nonevent"),
)
_PAIRS = _ANSWERS + _STATES
_MINUS_ONE = "-1"  # it is the opposite of 1 only where there is no 0

_YES = frozenset(word for pair in _ANSWERS for word in pair.event)
_NO = frozenset(word for pair in _ANSWERS for word in pair.non_event) | {_MINUS_ONE}
_EVENT_WORDS = frozenset(word for pair in _PAIRS for word in pair.event)
_NON_EVENT_WORDS = frozenset(word for pair in _PAIRS for word in pair.non_event) | {_MINUS_ONE}


def evident_events(values: Iterable[str]) -> set[str]:
    """The keys of the values that mean the event, if all the others plainly mean none. Otherwise it is empty.

    Among more than two values each word must have its own opposite, since a stray one may be a third class.

    >>> sorted(evident_events(["Y", "Yes", "N", "no"])), evident_events(["Positive", "Negative", "Control"])
    (['y', 'yes'], set())
    """
    keys = set(map(cell_key, values))
    if len(keys) == 2:
        return _event_of_two(*keys)

    events: set[str] = set()
    non_events: set[str] = set()
    for pair in _PAIRS:
        if keys & pair.event and keys & pair.non_event:
            events |= keys & pair.event
            non_events |= keys & pair.non_event
    return events if events | non_events == keys else set()


def _event_of_two(first: str, second: str) -> set[str]:
    """The one of two keys that plainly means the event, as "sepsis" does beside "no sepsis"; or neither."""
    for event, non_event in ((first, second), (second, first)):
        are_opposites = event in _EVENT_WORDS and non_event in _NON_EVENT_WORDS
        if are_opposites or non_event == f"no {event}":
            return {event}
    return set()


def is_usual_pair(yes: str, no: str) -> bool:
    """Whether two values are a common way to write yes and no, such as 1 and 0, or "pos" and "neg"."""
    return cell_key(yes) in _YES and cell_key(no) in _NO


def is_bare(value: str) -> bool:
    """Whether a value says nothing without its column's name, as 1 and "yes" do."""
    return cell_key(value) in _YES | _NO or value.isdecimal()


def merged_spellings(values: Collection[str]) -> str:
    """One name for several values: the longest if all spell one word, as "Y" and "Yes" do, and else "A or B"."""
    keys = set(map(cell_key, values))
    if any(keys <= pair.event or keys <= pair.non_event for pair in _PAIRS):
        return max(values, key=len, default="")
    return " or ".join(values)
