"""The numbers of the pinned rules, each judged on its own subset as the data are now read."""

from dataclasses import dataclass

from cutline import metrics as m
from cutline.analyses.alerts.alert_numbers import AlertFigures, alert_figures
from cutline.analyses.check.other_prevalence import per_thousand
from cutline.analyses.performance.performance_numbers import CaseCounts, StatedRule, tiers_of
from cutline.analyses.performance.second_tests import second_tests_needed
from cutline.cases.cases import Cases
from cutline.study import Study
from cutline.study.score_rule import Pin

_MEASURES = ("rule_out_sensitivity", "rule_in_specificity", "sensitivity", "specificity", "ppv", "npv")


@dataclass(frozen=True)
class PinGap:
    """One pin's counts minus another's, in the `cases` that both have. `fewer` is whether either lost some."""

    missed: float
    false_alarms: float
    equivocal: float
    cases: int
    fewer: bool


@dataclass(frozen=True)
class PinFigures:
    """What a pinned rule does in its cases.

    Attributes:
        against: The gap to the decision, or else to the first pin. None where they share no case.
        workload: The counts for the tests in a year, or else for 1,000 tests, at any stated prevalence. Its
            "per_event" is the alarms for each event found.
    """

    rule: StatedRule
    cases: CaseCounts
    counts: m.Matrix
    equivocal: float
    measures: dict[str, m.Estimate]
    against: PinGap | None
    workload: dict[str, float | None] | None = None
    second_tests: m.Amount | None = None
    tiers: list[m.Tier] | None = None
    alerts: AlertFigures | None = None


@dataclass(frozen=True)
class Pinned:
    """A pin with its `figures`, or with the `problem` that keeps it from being judged on these data.

    The one that `is_base` is what the others are compared with.
    """

    name: str
    score: str
    subset: list[str]
    note: str
    reason: str
    is_decision: bool
    is_base: bool
    figures: PinFigures | None = None
    problem: str | None = None


@dataclass(frozen=True)
class JudgedPin:
    """A pin that has figures on these data."""

    pin: Pin
    result: Pinned
    figures: PinFigures


def judge_pins(study: Study) -> list[Pinned]:
    """Each of the study's pins, in their order, with its figures or its problem."""
    analysis = study.analysis
    at_pins: dict[Pin, Study] = {}
    problems: dict[Pin, str] = {}
    for pin in analysis.pins:
        try:
            at_pins[pin] = study.at_pin(pin)
        except m.InputError as error:
            problems[pin] = error.message

    base = analysis.decided if analysis.decided in at_pins else next(iter(at_pins), None)
    return [
        Pinned(
            name=pin.name,
            score=pin.rule.column,
            subset=[str(condition) for condition in pin.where],
            note=pin.note,
            reason=pin.reason,
            is_decision=pin is analysis.decided,
            is_base=pin is base,
            figures=_figures(at_pins[pin], at_pins[base]) if base and pin in at_pins else None,
            problem=problems.get(pin),
        )
        for pin in analysis.pins
    ]


def _figures(study: Study, base: Study) -> PinFigures:
    matrix = study.matrix
    return PinFigures(
        rule=StatedRule.of(study),
        cases=CaseCounts.of(study.counts),
        counts=matrix,
        equivocal=matrix.equivocal,
        measures={key: m.MEASURES[key](matrix) for key in _MEASURES},
        against=_gap(study, base),
        workload=_workload(study),
        second_tests=second_tests_needed(study) if study.rule.then else None,
        tiers=tiers_of(study.counts, study.rule),
        alerts=study.cached(alert_figures, study.counts, study.rule),
    )


def shared_counts(study: Study, other: Study) -> tuple[m.Counts, m.Counts] | None:
    """Each study's counts in the cases that both have, since only there does a difference hold. None if no case is."""
    if study.cases is not other.cases and not (study.cases.used & other.cases.used).any():
        return None
    shared = study.cached(Cases.shared_with, study.cases, other.cases)
    other_shared = study.cached(Cases.shared_with, other.cases, study.cases)
    return shared.counts, other_shared.counts


def _gap(study: Study, base: Study) -> PinGap | None:
    shared = shared_counts(study, base)
    if not shared:
        return None
    counts, base_counts = shared
    matrix = counts.matrix(study.rule)
    base_matrix = base_counts.matrix(base.rule)
    return PinGap(
        missed=matrix.fn - base_matrix.fn,
        false_alarms=matrix.fp - base_matrix.fp,
        equivocal=matrix.equivocal - base_matrix.equivocal,
        cases=counts.rows,
        fewer=counts.rows < max(study.counts.rows, base.counts.rows),
    )


def _workload(study: Study) -> dict[str, float | None] | None:
    analysis = study.analysis
    if not (analysis.tests_a_year or analysis.prevalence):
        return None
    in_thousand = per_thousand(study.matrix, analysis.prevalence or study.counts.prevalence)
    tests = analysis.tests_a_year or 1000
    workload: dict[str, float | None] = {key: size * tests / 1000 for key, size in in_thousand.items()}
    workload["per_event"] = in_thousand["alarms"] / in_thousand["tp"] if in_thousand["tp"] else None
    return workload
