"""The pinned rules, each judged on its own subset as the data are now read."""

from dataclasses import dataclass

from cutline import metrics as m
from cutline.analyses.check.other_prevalence import per_thousand
from cutline.analyses.performance.performance_numbers import CaseCounts, StatedRule
from cutline.analyses.performance.second_tests import sequence
from cutline.cases.cases import Cases
from cutline.study import Study
from cutline.study.rules import Pin

SHARES = ("rule_out_sensitivity", "rule_in_specificity", "ppv", "npv")


@dataclass(frozen=True)
class Gap:
    """One pin's counts minus another's, in the `cases` that both have. `fewer` is whether either lost some."""

    missed: float
    false_alarms: float
    equivocal: float
    cases: int
    fewer: bool


@dataclass(frozen=True)
class Figures:
    """`against` is the gap to the decision, or else to the first pin; None where they share no case. `workload` is for
    the tests in a year or else for 1,000, at any stated prevalence; `per_event` is the alarms for each one found.
    """

    rule: StatedRule
    cases: CaseCounts
    counts: m.Matrix
    equivocal: float
    measures: dict[str, m.Estimate]
    against: Gap | None
    workload: dict[str, float | None] | None = None
    second_tests: m.Amount | None = None
    tiers: list[m.Tier] | None = None


@dataclass(frozen=True)
class Pinned:
    """A pin that cannot be judged on these data has a `problem` in place of `figures`."""

    name: str
    score: str
    subset: list[str]
    note: str
    reason: str
    is_decision: bool
    is_base: bool
    figures: Figures | None = None
    problem: str | None = None


def shared_counts(one: Study, other: Study) -> tuple[m.Counts, m.Counts] | None:
    """Each one's counts in the cases that both have, since only there does a difference hold."""
    mine, theirs = one.cases, other.cases
    if mine is not theirs and not (mine.used & theirs.used).any():
        return None
    return one.recall(Cases.shared_with, mine, theirs).counts, one.recall(Cases.shared_with, theirs, mine).counts


def _gap(one: Study, base: Study) -> Gap | None:
    if not (shared := shared_counts(one, base)):
        return None
    a, b, total = shared[0].matrix(one.rule), shared[1].matrix(base.rule), shared[0].rows
    return Gap(
        a.fn - b.fn, a.fp - b.fp, a.equivocal - b.equivocal, total, total < max(one.counts.rows, base.counts.rows)
    )


def _workload(one: Study) -> dict[str, float | None] | None:
    tests, prevalence = one.analysis.tests_a_year, one.analysis.prevalence
    if not (tests or prevalence):
        return None
    cells = per_thousand(one.matrix, prevalence or one.counts.prevalence)
    per_event = cells["alarms"] / cells["tp"] if cells["tp"] else None
    return {**{cell: size * (tests or 1000) / 1000 for cell, size in cells.items()}, "per_event": per_event}


def _figures(one: Study, base: Study) -> Figures:
    matrix = one.matrix
    return Figures(
        StatedRule.of(one),
        CaseCounts.of(one.counts),
        matrix,
        matrix.equivocal,
        {key: m.MEASURES[key](matrix) for key in SHARES},
        _gap(one, base),
        _workload(one),
        one.view(sequence).second_tests if one.rule.then else None,
        m.tiers(one.counts, one.rule) if isinstance(one.rule, m.Tiers) else None,
    )


def pins(study: Study) -> list[Pinned]:
    analysis, taken, problems = study.analysis, dict[Pin, Study](), dict[Pin, str]()
    for pin in analysis.pins:
        try:
            taken[pin] = study.at_pin(pin)
        except m.InputError as error:
            problems[pin] = error.message
    base = analysis.decided if analysis.decided in taken else next(iter(taken), None)
    return [
        Pinned(
            pin.name,
            pin.rule.column,
            list(map(str, pin.where)),
            pin.note,
            pin.reason,
            pin is analysis.decided,
            pin is base,
            _figures(taken[pin], taken[base]) if base and pin in taken else None,
            problems.get(pin),
        )
        for pin in analysis.pins
    ]
