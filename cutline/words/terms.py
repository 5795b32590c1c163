"""The parts of a vocabulary, and their words for a test that is held against the truth."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cutline import metrics as m

from .accuracy_phrases import AccuracyPhrases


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
    """A measure's label, the formula that shows when the pointer rests on it, and any label for little room."""

    label: str
    meaning: str
    short: str = ""


class CellWords(NamedTuple):
    """What follows the count of a cell that has an answer: its `tag` in a table, and in a sentence `one` or `many`."""

    tag: str
    one: str
    many: str


class ViewWords(NamedTuple):
    """A view's title and its question."""

    title: str
    question: str


@dataclass(frozen=True)
class Terms:
    """All the words that depend on whether the outcome is the truth.

    Attributes:
        left_out: The keys of the measures that are not on offer.
        premises_left_out: What else is not, though it is no measure: a kind of goal, or what a view rests on.
        measures: Each measure's name. One that is left out has a name too, for a goal that is on record.
        goals: The words of each kind of goal, where they are not that kind's own.
        views: The words of each view by its name, where they are not its own.
        cells: What the cells of the matrix are called.
        beside_headline: The measures that follow the sensitivity and the specificity, where there is room for few.
        asks_for_errors: Whether a goal is typed as the errors that it allows, and not as the share that it needs.
    """

    left_out: frozenset[str]
    premises_left_out: frozenset[str]
    measures: Mapping[str, MeasureName]
    goals: Mapping[str, str]
    views: Mapping[str, ViewWords]
    cells: Mapping[str, str]
    cell_words: Mapping[str, CellWords]
    beside_headline: tuple[str, ...]
    asks_for_errors: bool
    phrases: AccuracyPhrases


_NAMED = {**m.MEASURES, **m.PERIOD_SHARES, **m.TIER_MEASURES}

ACCURACY = Terms(
    left_out=frozenset(),
    premises_left_out=frozenset(),
    measures={key: MeasureName(measure.label, measure.meaning) for key, measure in _NAMED.items()}
    | {"auc": MeasureName("AUC", "")},
    goals={},
    views={},
    cells={
        "tp": "True positives",
        "fp": "False alarms",
        "fn": "Missed events",
        "tn": "True negatives",
        "equivocal_events": "{middle} events",
        "equivocal_non_events": "{middle} non-events",
    },
    cell_words={
        "tp": CellWords("found", "found", "found"),
        "fn": CellWords("missed", "missed", "missed"),
        "fp": CellWords("false alarms", "false alarm", "false alarms"),
        "tn": CellWords("cleared", "cleared", "cleared"),
    },
    beside_headline=("ppv", "npv"),
    asks_for_errors=True,
    phrases=AccuracyPhrases(),
)
