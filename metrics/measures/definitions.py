"""Every measure of a confusion matrix: its label, its meaning and its formula.

The browser replays a record of each measure during a drag, so a measure must keep to plain arithmetic.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..counts.matrix import (
    ALL_CASES,
    ANSWERED,
    CALLED_EQUIVOCAL,
    CALLED_NEGATIVE,
    CALLED_POSITIVE,
    EVENTS,
    NON_EVENTS,
    Cells,
    Matrix,
    Tally,
)
from ..rules.rule import Zone
from .estimate import Estimate, likelihood_ratio, share, undefined


@dataclass(frozen=True)
class Share:
    """The share that the cells in `part` make up of the cells in `whole`, with Wilson's interval.

    `empty` says why the share is undefined where the whole holds no cases.
    """

    label: str
    meaning: str
    part: Cells
    whole: Cells
    empty: str

    def __call__(self, matrix: Matrix) -> Estimate:
        effective = matrix.effective(self.part, self.whole)
        return share(matrix.total(self.part), matrix.total(self.whole), self.empty, effective)


@dataclass(frozen=True)
class Ratio:
    """The likelihood ratio of one zone, over whole classes. `zone` names the cells of its events and non-events."""

    label: str
    meaning: str
    zone: tuple[str, str]

    def __call__(self, matrix: Matrix) -> Estimate:
        event_cell, non_event_cell = self.zone
        zone_events, events = matrix.effective((event_cell,), EVENTS)
        zone_non_events, non_events = matrix.effective((non_event_cell,), NON_EVENTS)
        return likelihood_ratio(zone_events, events, zone_non_events, non_events)


@dataclass(frozen=True)
class Quotient:
    """A measure of the four answered cells that has no closed-form interval.

    `fraction(tp, fp, fn, tn)` gives its numerator and its denominator, from numbers or from arrays. `empty` says why
    the measure is undefined where the denominator is 0.
    """

    label: str
    meaning: str
    fraction: Callable[[Any, Any, Any, Any], tuple[Any, Any]]
    empty: str

    def __call__(self, matrix: Matrix) -> Estimate:
        numerator, denominator = self.fraction(matrix.tp, matrix.fp, matrix.fn, matrix.tn)
        if not denominator:
            return undefined(self.empty)
        return Estimate(numerator / denominator)


Measure = Share | Ratio | Quotient

# Of the cases that are called positive or negative, which under a cutoff is all of them. Reports list each of these.
AMONG_ANSWERS: dict[str, Measure] = {
    "sensitivity": Share(
        label="Sensitivity",
        meaning="Events that are found (recall): TP / (TP + FN)",
        part=("tp",),
        whole=("tp", "fn"),
        empty="no events get an answer",
    ),
    "specificity": Share(
        label="Specificity",
        meaning="Non-events that are cleared: TN / (TN + FP)",
        part=("tn",),
        whole=("tn", "fp"),
        empty="no non-events get an answer",
    ),
    "ppv": Share(
        label="PPV",
        meaning="Positive calls that are right (precision): TP / (TP + FP)",
        part=("tp",),
        whole=CALLED_POSITIVE,
        empty="no positive calls",
    ),
    "npv": Share(
        label="NPV",
        meaning="Negative calls that are right: TN / (TN + FN)",
        part=("tn",),
        whole=CALLED_NEGATIVE,
        empty="no negative calls",
    ),
    "accuracy": Share(
        label="Accuracy",
        meaning="Answers that are right: (TP + TN) / answers",
        part=("tp", "tn"),
        whole=ANSWERED,
        empty="no answers",
    ),
    "kappa": Quotient(
        label="Kappa",
        meaning="Cohen's kappa: agreement with the outcome beyond chance; 0 is chance and 1 is perfect",
        fraction=lambda tp, fp, fn, tn: (2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
        empty="one class and one call",
    ),
    "f1": Quotient(
        label="F1",
        meaning="The harmonic mean of sensitivity and PPV: 2 TP / (2 TP + FP + FN)",
        fraction=lambda tp, fp, fn, tn: (2 * tp, 2 * tp + fp + fn),
        empty="no events or positive calls",
    ),
    "mcc": Quotient(
        label="MCC",
        meaning="Matthews correlation between the call and the outcome, from -1 to 1",
        fraction=lambda tp, fp, fn, tn: (tp * tn - fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5),
        empty="an empty row or column",
    ),
    "g_mean": Quotient(
        label="G-mean",
        meaning="The square root of sensitivity times specificity",
        fraction=lambda tp, fp, fn, tn: ((tp * tn) ** 0.5, ((tp + fn) * (tn + fp)) ** 0.5),
        empty="only one class",
    ),
}

# Of all the cases, equivocal ones included. Reports list each of these where some results are equivocal.
OVER_ALL_CASES: dict[str, Measure] = {
    "rule_out_sensitivity": Share(
        label="Rule-out sensitivity",
        meaning="Events that are not called negative, over all events: equivocals count as positive",
        part=("tp", "equivocal_events"),
        whole=EVENTS,
        empty="no events",
    ),
    "rule_in_specificity": Share(
        label="Rule-in specificity",
        meaning="Non-events that are not called positive, over all non-events: equivocals count as negative",
        part=("tn", "equivocal_non_events"),
        whole=NON_EVENTS,
        empty="no non-events",
    ),
    "reportable": Share(
        label="Reportable",
        meaning="Cases that get an answer: all but the equivocal ones",
        part=ANSWERED,
        whole=ALL_CASES,
        empty="no cases",
    ),
    "reportable_events": Share(
        label="Reportable events",
        meaning="Events that get an answer",
        part=("tp", "fn"),
        whole=EVENTS,
        empty="no events",
    ),
    "reportable_non_events": Share(
        label="Reportable non-events",
        meaning="Non-events that get an answer",
        part=("fp", "tn"),
        whole=NON_EVENTS,
        empty="no non-events",
    ),
}

# Of the cases that get one call. Tables have a row for each call.
_OF_ONE_CALL: dict[str, Measure] = {
    "lr_positive": Ratio(
        label="LR+",
        meaning="Likelihood ratio: how much a positive call multiplies the odds",
        zone=CALLED_POSITIVE,
    ),
    "lr_equivocal": Ratio(
        label="LR equivocal",
        meaning="Likelihood ratio: how an equivocal call changes the odds",
        zone=CALLED_EQUIVOCAL,
    ),
    "lr_negative": Ratio(
        label="LR−",
        meaning="Likelihood ratio: how much a negative call shrinks the odds",
        zone=CALLED_NEGATIVE,
    ),
    "risk_positive": Share(
        label="Risk if positive",
        meaning="Events among positive calls",
        part=("tp",),
        whole=CALLED_POSITIVE,
        empty="no positive calls",
    ),
    "risk_equivocal": Share(
        label="Risk if equivocal",
        meaning="Events among equivocal calls",
        part=("equivocal_events",),
        whole=CALLED_EQUIVOCAL,
        empty="no equivocal calls",
    ),
    "risk_negative": Share(
        label="Risk if negative",
        meaning="Events among negative calls",
        part=("fn",),
        whole=CALLED_NEGATIVE,
        empty="no negative calls",
    ),
    "rule_out_specificity": Share(
        label="Rule-out specificity",
        meaning="Non-events called negative, over all non-events",
        part=("tn",),
        whole=NON_EVENTS,
        empty="no non-events",
    ),
    "rule_in_sensitivity": Share(
        label="Rule-in sensitivity",
        meaning="Events called positive, over all events",
        part=("tp",),
        whole=EVENTS,
        empty="no events",
    ),
}

MEASURES = AMONG_ANSWERS | OVER_ALL_CASES | _OF_ONE_CALL
SHARES = {key: measure for key, measure in MEASURES.items() if isinstance(measure, Share)}
QUOTIENTS = {key: measure for key, measure in MEASURES.items() if isinstance(measure, Quotient)}

# The sensitivity and the specificity over all cases, by what an equivocal call counts as.
EQUIVOCAL_AS = {
    "positive": ("rule_out_sensitivity", "rule_out_specificity"),
    "negative": ("rule_in_sensitivity", "rule_in_specificity"),
    "wrong": ("rule_in_sensitivity", "rule_out_specificity"),
}


def value_of(key: str, matrix: Matrix) -> float | None:
    """One measure's value, without the work that a design takes for its interval."""
    return MEASURES[key](matrix.bare).value


def measure_all(matrix: Matrix) -> dict[str, Estimate]:
    """Every measure of a matrix, by its key."""
    return {key: measure(matrix) for key, measure in MEASURES.items()}


def headline_measures(has_middle: bool) -> tuple[str, str]:
    """The keys of the sensitivity and the specificity that count every case, and that targets are judged by.

    With no middle row they equal the plain sensitivity and specificity, and go by those names.
    """
    if has_middle:
        return "rule_out_sensitivity", "rule_in_specificity"
    return "sensitivity", "specificity"


def risk_in(zone: Zone) -> Share:
    """The share of events among a zone's cases, as a measure of that zone's matrix."""
    event_cell, _ = zone.cells
    return Share(
        label="Observed risk",
        meaning="Events among the cases with this result",
        part=(event_cell,),
        whole=zone.cells,
        empty=f"no {zone.name} calls" if zone.tier is None else "no cases",
    )


def likelihood_ratio_of(zone: Zone) -> Ratio:
    """A zone's likelihood ratio, as a measure of that zone's matrix."""
    return Ratio(label="Likelihood ratio", meaning="How much this result multiplies the odds", zone=zone.cells)


def zone_risk(tally: Tally, zone: int) -> Estimate:
    """The share of events in one zone of a tally."""
    events = tally.events[zone]
    non_events = tally.non_events[zone]
    event_cell = zone
    non_event_cell = zone + len(tally.events)
    effective = tally.effective((event_cell,), (event_cell, non_event_cell))
    return share(events, events + non_events, effective=effective)
