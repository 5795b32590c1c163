"""Every measure of a confusion matrix. A measure is data, which the live view is sent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..counts.matrix import ANSWERED, EVENTS, NON_EVENTS, Matrix, Tally
from ..rules.rule import Zone
from .estimate import Estimate, likelihood_ratio, share, undefined

Cells = tuple[str, ...]


@dataclass(frozen=True)
class Share:
    """These cells over those cells."""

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
    """The likelihood ratio of one zone, over whole classes."""

    label: str
    meaning: str
    zone: tuple[str, str]

    def __call__(self, matrix: Matrix) -> Estimate:
        return likelihood_ratio(*matrix.effective(self.zone[:1], EVENTS), *matrix.effective(self.zone[1:], NON_EVENTS))


@dataclass(frozen=True)
class Formula:
    """A quotient of the four answered cells, as numbers or as arrays, with no closed-form interval."""

    label: str
    meaning: str
    quotient: Callable[[Any, Any, Any, Any], tuple[Any, Any]]
    empty: str

    def __call__(self, matrix: Matrix) -> Estimate:
        top, bottom = self.quotient(matrix.tp, matrix.fp, matrix.fn, matrix.tn)
        return Estimate(top / bottom) if bottom else undefined(self.empty)


_POSITIVE, _EQUIVOCAL, _NEGATIVE = ("tp", "fp"), ("equivocal_events", "equivocal_non_events"), ("fn", "tn")

Measure = Share | Ratio | Formula

# Of the cases that are called positive or negative, which under a cutoff is all of them. Reports list each of these.
AMONG_ANSWERS: dict[str, Measure] = {
    "sensitivity": Share(
        "Sensitivity",
        "Events that are found (recall): TP / (TP + FN)",
        ("tp",),
        ("tp", "fn"),
        "no events get an answer",
    ),
    "specificity": Share(
        "Specificity",
        "Non-events that are cleared: TN / (TN + FP)",
        ("tn",),
        ("tn", "fp"),
        "no non-events get an answer",
    ),
    "ppv": Share(
        "PPV", "Positive calls that are right (precision): TP / (TP + FP)", ("tp",), _POSITIVE, "no positive calls"
    ),
    "npv": Share("NPV", "Negative calls that are right: TN / (TN + FN)", ("tn",), _NEGATIVE, "no negative calls"),
    "accuracy": Share("Accuracy", "Answers that are right: (TP + TN) / answers", ("tp", "tn"), ANSWERED, "no answers"),
    "kappa": Formula(
        "Kappa",
        "Cohen's kappa: agreement with the outcome beyond chance; 0 is chance and 1 is perfect",
        lambda tp, fp, fn, tn: (2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
        "one class and one call",
    ),
    "f1": Formula(
        "F1",
        "The harmonic mean of sensitivity and PPV: 2 TP / (2 TP + FP + FN)",
        lambda tp, fp, fn, tn: (2 * tp, 2 * tp + fp + fn),
        "no events or positive calls",
    ),
    "mcc": Formula(
        "MCC",
        "Matthews correlation between the call and the outcome, from -1 to 1",
        lambda tp, fp, fn, tn: (tp * tn - fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5),
        "an empty row or column",
    ),
    "g_mean": Formula(
        "G-mean",
        "The square root of sensitivity times specificity",
        lambda tp, fp, fn, tn: ((tp * tn) ** 0.5, ((tp + fn) * (tn + fp)) ** 0.5),
        "only one class",
    ),
}

# Of all the cases, equivocal ones included. Reports list each of these where some results are equivocal.
OVER_ALL_CASES: dict[str, Measure] = {
    "rule_out_sensitivity": Share(
        "Rule-out sensitivity",
        "Events that are not called negative, over all events: equivocals count as positive",
        ("tp", "equivocal_events"),
        EVENTS,
        "no events",
    ),
    "rule_in_specificity": Share(
        "Rule-in specificity",
        "Non-events that are not called positive, over all non-events: equivocals count as negative",
        ("tn", "equivocal_non_events"),
        NON_EVENTS,
        "no non-events",
    ),
    "reportable": Share(
        "Reportable", "Cases that get an answer: all but the equivocal ones", ANSWERED, EVENTS + NON_EVENTS, "no cases"
    ),
    "reportable_events": Share("Reportable events", "Events that get an answer", ("tp", "fn"), EVENTS, "no events"),
    "reportable_non_events": Share(
        "Reportable non-events", "Non-events that get an answer", ("fp", "tn"), NON_EVENTS, "no non-events"
    ),
}

# Of the cases that get one call. Tables have a row for each call.
_OF_ONE_CALL: dict[str, Measure] = {
    "lr_positive": Ratio("LR+", "Likelihood ratio: how much a positive call multiplies the odds", _POSITIVE),
    "lr_equivocal": Ratio("LR equivocal", "Likelihood ratio: how an equivocal call changes the odds", _EQUIVOCAL),
    "lr_negative": Ratio("LR−", "Likelihood ratio: how much a negative call shrinks the odds", _NEGATIVE),
    "risk_positive": Share("Risk if positive", "Events among positive calls", ("tp",), _POSITIVE, "no positive calls"),
    "risk_equivocal": Share(
        "Risk if equivocal", "Events among equivocal calls", ("equivocal_events",), _EQUIVOCAL, "no equivocal calls"
    ),
    "risk_negative": Share("Risk if negative", "Events among negative calls", ("fn",), _NEGATIVE, "no negative calls"),
    "rule_out_specificity": Share(
        "Rule-out specificity", "Non-events called negative, over all non-events", ("tn",), NON_EVENTS, "no non-events"
    ),
    "rule_in_sensitivity": Share(
        "Rule-in sensitivity", "Events called positive, over all events", ("tp",), EVENTS, "no events"
    ),
}

MEASURES = AMONG_ANSWERS | OVER_ALL_CASES | _OF_ONE_CALL

# The sensitivity and the specificity over all cases, by what an equivocal call counts as.
EQUIVOCAL_AS = {
    "positive": ("rule_out_sensitivity", "rule_out_specificity"),
    "negative": ("rule_in_sensitivity", "rule_in_specificity"),
    "wrong": ("rule_in_sensitivity", "rule_out_specificity"),
}


def zone_risk(tally: Tally, zone: int) -> Estimate:
    """The share of events in one zone."""
    events, effective = tally.events[zone], tally.effective((zone,), (zone, zone + len(tally.events)))
    return share(events, events + tally.non_events[zone], effective=effective)


def value_of(key: str, matrix: Matrix) -> float | None:
    """A measure, without the work of its interval."""
    return MEASURES[key](matrix.bare).value


def measure_all(matrix: Matrix) -> dict[str, Estimate]:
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
    empty = f"no {zone.name} calls" if zone.tier is None else "no cases"
    return Share("Observed risk", "Events among the cases with this result", zone.cells[:1], zone.cells, empty)


def likelihood_ratio_of(zone: Zone) -> Ratio:
    """A zone's likelihood ratio, as a measure of that zone's matrix."""
    return Ratio("Likelihood ratio", "How much this result multiplies the odds", zone.cells)
