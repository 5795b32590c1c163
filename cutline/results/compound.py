"""How a rule that reads a second column comes to its calls: group by group, or test by test."""

from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.study import Study
from cutline.study.analysis import Costs
from cutline.study.compounding import grouped_counts, single_cutoff


@dataclass(frozen=True)
class Cases:
    events: m.Amount
    non_events: m.Amount

    @classmethod
    def among(cls, sample: m.Sample, rows: m.Flags) -> "Cases":
        return cls(*(sample.weights[rows & side].sum().item() for side in (sample.event, ~sample.event)))

    @property
    def total(self) -> m.Amount:
        return self.events + self.non_events


@dataclass(frozen=True)
class Group:
    rule: m.Rule
    counts: m.Matrix
    measures: dict[str, m.Estimate]


@dataclass(frozen=True)
class Single:
    """The one cutoff that finds as many events with the fewest false alarms, in the cases that have a group."""

    rule: m.Rule
    counts: m.Matrix


@dataclass(frozen=True)
class ByGroup:
    """The groups' counts and `no_group` add up to the pooled ones. A group with no case is left out."""

    column: str
    groups: dict[str, Group]
    no_group: Cases
    single: Single | None


def by_group(study: Study) -> ByGroup:
    rule, source = study.rule, study.counts.source
    assert rule.per_group and source
    groups = {}
    for name, own, counts in zip(rule.per_group.names, rule.per_group.rules, grouped_counts(study), strict=True):
        if counts.total:
            groups[name] = Group(own, matrix := counts.matrix(own), m.measure_all(matrix))
    cutoff, among = single_cutoff(study)
    single = None if rule.per_group.has_band else Single(cutoff, among.matrix(cutoff).bare)
    return ByGroup(rule.per_group.column, groups, Cases.among(source.sample, np.isnan(source.beside(rule))), single)


@dataclass(frozen=True)
class Cost:
    """Of the tests alone. `testing_all` is what both tests for everyone would cost."""

    total: float
    per_case: float
    per_event_found: float | None
    testing_all: float


def cost(costs: Costs, matrix: m.Matrix, second_tests: float) -> Cost:
    cases = matrix.total()
    total = cases * costs.first + second_tests * costs.second
    return Cost(total, total / cases, total / matrix.tp if matrix.tp else None, cases * (costs.first + costs.second))


@dataclass(frozen=True)
class Sequence:
    """`second_tests` counts all who are to have one, and `lacking` those whose call needs a result that they lack.
    `first` has the cases that the first test settles, and `second` those that the second does, by their calls. There,
    those with a result stand for those without, and only the cases that nobody can stand for are "lacking".
    """

    score: str
    way: str
    second_tests: m.Amount
    share_tested: m.Estimate
    lacking: m.Amount
    first: dict[str, Cases]
    second: dict[str, Cases]
    cost: Cost | None = None


def sequence(study: Study) -> Sequence:
    rule, counts, source = study.rule, study.counts, study.counts.source
    assert rule.second_test and source
    way, alone = m.WAYS[rule.way], counts.matrix(rule.first)
    zones = rule.first.calls(source.scores, counts.lower_is_event)
    results, passed = rule.second_test.calls(source.beside(rule)), np.isin(zones, way.decides)
    first = {
        name: Cases.among(source.sample, ~passed & (zones == at)) for name, at in (("positive", 2), ("negative", 0))
    }
    lacking = Cases.among(source.sample, passed & (results == 1)).total
    weighted = study.cases.sample_under(rule)
    second = {
        name: Cases.among(weighted, passed & (results == at))
        for name, at in (("positive", 2), ("lacking", 1), ("negative", 0))
    }
    cells = tuple(side[2 - zone] for zone in way.tested for side in (m.EVENTS, m.NON_EVENTS))
    tested, costs = m.Share("", "", cells, m.EVENTS + m.NON_EVENTS, "no cases"), study.analysis.costs
    tests = alone.total(cells)
    priced = cost(costs, study.matrix, tests) if costs else None
    return Sequence(rule.second_test.column, rule.way, tests, tested(alone), lacking, first, second, priced)
