"""The parts of a vocabulary, and their words for a test that is held against the truth."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cutline import metrics as m


@dataclass(frozen=True)
class MiddleTerms:
    """What the cases between a rule's outer edges, and those beyond them, are called."""

    adjective: str
    cases: str  # before "events", in a heading
    no_answer: str  # a heading
    without_answer: str  # after a count
    with_no_answer: str  # after "a case"
    get_no_answer: str  # after "some events"
    answered_cases: str
    among_answers: str


OF_CALLS = MiddleTerms(
    adjective="equivocal",
    cases="Equivocal",
    no_answer="No answer",
    without_answer="without an answer",
    with_no_answer="with no answer",
    get_no_answer="get no answer",
    answered_cases="the cases with an answer",
    among_answers="among answers",
)
OF_TIERS = MiddleTerms(
    adjective="middle",
    cases="Middle-tier",
    no_answer="In between",
    without_answer="in between",
    with_no_answer="in between",
    get_no_answer="are in a middle tier",
    answered_cases="the cases in the lowest and highest tiers",
    among_answers="in the outer tiers",
)


class MeasureName(NamedTuple):
    """A measure's label, and the formula that a screen shows when the pointer rests on it."""

    label: str
    meaning: str


@dataclass(frozen=True)
class Terms:
    """All the words that depend on whether the outcome is the truth.

    Attributes:
        left_out: The keys of the measures, and the kinds of goal, that are not on offer.
        measures: Each measure's name. One that is left out has a name too, for a goal that is on record.
        goals: The words of each kind of goal, where they are not that kind's own.
        cells: What the cells of the matrix are called.
    """

    left_out: frozenset[str]
    measures: Mapping[str, MeasureName]
    goals: Mapping[str, str]
    cells: Mapping[str, str]


ACCURACY = Terms(
    left_out=frozenset(),
    measures={key: MeasureName(measure.label, measure.meaning) for key, measure in m.MEASURES.items()}
    | {"auc": MeasureName("AUC", "")},
    goals={},
    cells={
        "tp": "True positives",
        "fp": "False alarms",
        "fn": "Missed events",
        "tn": "True negatives",
        "equivocal_events": "{middle} events",
        "equivocal_non_events": "{middle} non-events",
    },
)
