"""What the measures, the cells of the matrix and a rule's zones are called."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from cutline import metrics as m

from .number_formats import percent, ratio, three


class Heading(str):
    """The name of a table's column or row, with a `hint` that a screen shows when the pointer rests on it."""

    hint: str

    def __new__(cls, text: str, hint: str = "") -> Self:
        heading = super().__new__(cls, text)
        heading.hint = hint
        return heading


class IntervalHeading(str):
    """The heading of a column in which each `quantity` has its 95% interval in brackets."""

    quantity: str

    def __new__(cls, quantity: str) -> Self:
        heading = super().__new__(cls, f"{quantity} (95% interval)")
        heading.quantity = quantity
        return heading


def label(key: str, qualifier: str = "") -> str:
    """A measure's name. A `qualifier` follows it, to say how else it was counted.

    >>> label("ppv", " at 2%")
    'PPV at 2%'
    """
    name = "AUC" if key == "auc" else m.MEASURES[key].label
    return name + qualifier


def heading(key: str, qualifier: str = "") -> Heading:
    """A measure's `label` for a table, with its formula as the hint."""
    hint = "" if key == "auc" else m.MEASURES[key].meaning
    return Heading(label(key, qualifier), hint)


def style(key: str) -> Callable[[float], str]:
    """The function that prints a measure's values."""
    measure = m.MEASURES.get(key)
    if isinstance(measure, m.Share):
        return percent
    if isinstance(measure, m.Ratio):
        return ratio
    return three


CELL_NAMES = {
    "tp": "True positives",
    "fp": "False alarms",
    "fn": "Missed events",
    "tn": "True negatives",
    "equivocal_events": "Equivocal events",
    "equivocal_non_events": "Equivocal non-events",
}


@dataclass(frozen=True)
class Vocabulary:
    """What the cases between a rule's outer edges, and those beyond them, are called. Tiers have words of their own."""

    cell_names: dict[str, str]
    no_answer: str  # a heading
    without_answer: str  # after a count
    with_no_answer: str  # after "a case"
    get_no_answer: str  # after "some events"
    answered_cases: str
    among_answers: str


FOR_CALLS = Vocabulary(
    cell_names=CELL_NAMES,
    no_answer="No answer",
    without_answer="without an answer",
    with_no_answer="with no answer",
    get_no_answer="get no answer",
    answered_cases="the cases with an answer",
    among_answers="among answers",
)
FOR_TIERS = Vocabulary(
    cell_names=CELL_NAMES
    | {"equivocal_events": "Middle-tier events", "equivocal_non_events": "Middle-tier non-events"},
    no_answer="In between",
    without_answer="in between",
    with_no_answer="in between",
    get_no_answer="are in a middle tier",
    answered_cases="the cases in the lowest and highest tiers",
    among_answers="in the outer tiers",
)


def vocabulary(*rules: m.Rule) -> Vocabulary:
    """The words for a table of these rules. If any has tiers, they are those for tiers."""
    return FOR_TIERS if any(isinstance(rule, m.Tiers) for rule in rules) else FOR_CALLS


def zone_heading(zone: m.Zone) -> str:
    """A zone as a table's row or a chart's key names it. A tier's name is as the user wrote it."""
    return zone.name.capitalize() if zone.tier is None else zone.name
