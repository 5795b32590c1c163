"""How a rule that reads a second column comes to its calls: group by group, or test by test."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.table_cells import count
from cutline.document.view import view
from cutline.study import Study
from cutline.study.analysis import Costs
from cutline.words import whole


@dataclass(frozen=True)
class ClassTotals:
    events: m.Amount
    non_events: m.Amount

    @classmethod
    def among(cls, sample: m.Sample, rows: m.Flags) -> "ClassTotals":
        return cls(*(sample.weights[rows & side].sum().item() for side in (sample.event, ~sample.event)))

    @property
    def total(self) -> m.Amount:
        return self.events + self.non_events


@dataclass(frozen=True)
class TestingCost:
    """Of the tests alone. `testing_all` is what both tests for everyone would cost."""

    total: float
    per_case: float
    per_event_found: float | None
    testing_all: float


def cost(costs: Costs, matrix: m.Matrix, second_tests: float) -> TestingCost:
    cases = matrix.total()
    total = cases * costs.first + second_tests * costs.second
    return TestingCost(
        total, total / cases, total / matrix.tp if matrix.tp else None, cases * (costs.first + costs.second)
    )


@dataclass(frozen=True)
class SecondTestResult:
    """`second_tests` counts all who are to have one, and `lacking` those whose call needs a result that they lack.
    `first` has the cases that the first test settles, and `second` those that the second does, by their calls. There,
    those with a result stand for those without, and only the cases that nobody can stand for are "lacking".
    """

    score: str
    way: str
    second_tests: m.Amount
    share_tested: m.Estimate
    lacking: m.Amount
    first: dict[str, ClassTotals]
    second: dict[str, ClassTotals]
    cost: TestingCost | None = None


_TESTED = m.Share(
    "Tested again", "Cases that are to have the second test", ("tp", "fp"), m.EVENTS + m.NON_EVENTS, "no cases"
)


def sequence(study: Study) -> SecondTestResult:
    """Who has the rule's second test, and which test settles each call."""
    rule = study.rule.then
    assert rule
    rows = study.counts.rows_behind(rule)
    calls = rule.classify(rows.readings)
    with_stand_ins = rows.sample_under(rule)

    def by_first(zone: int) -> ClassTotals:
        return ClassTotals.among(rows.sample, ~calls.needs_second & (calls.zones == zone))

    def by_second(zone: int) -> ClassTotals:
        return ClassTotals.among(with_stand_ins, calls.needs_second & (calls.zones == zone))

    tested = m.matrix_of_calls(rows.sample, np.where(rule.is_tested(rows.readings), m.POSITIVE, m.NEGATIVE))
    second_tests = tested.total(_TESTED.part)
    costs = study.analysis.costs
    return SecondTestResult(
        score=rule.test.column,
        way=rule.way,
        second_tests=second_tests,
        share_tested=_TESTED(tested),
        lacking=ClassTotals.among(rows.sample, calls.lacks_second).total,
        first={"positive": by_first(m.POSITIVE), "negative": by_first(m.NEGATIVE)},
        second={
            "positive": by_second(m.POSITIVE),
            "lacking": by_second(m.EQUIVOCAL),
            "negative": by_second(m.NEGATIVE),
        },
        cost=cost(costs, study.matrix, second_tests) if costs else None,
    )


_CELLS = ("tp", "fn", "fp", "tn")
_EQUIVOCAL = ("equivocal_events", "equivocal_non_events")
_OVER_ALL = {"rule_out_sensitivity": "Sensitivity", "rule_in_specificity": "Specificity"}


def _cases(size: float) -> str:
    return f"{whole(size)} case{'s' * (whole(size) != '1')}"


def lacking(study: Study, counts: m.Counts) -> list[Note]:
    """A caution, if the rule cannot call some of these cases."""
    rule = study.rule
    if not rule.columns or not (size := counts.matrix(rule).equivocal - counts.judged(rule).equivocal):
        return []
    wanting = []
    if rule.by_group:
        wanting.append(f"a group of “{rule.by_group.groups.column}” that has a cutoff")
    if rule.then:
        wanting.append(f"any result of “{rule.then.test.column}” in such cases")
    why = ", or of ".join(wanting)
    text = f"No call for {_cases(size)}, for want of {why}. They are counted as equivocal, and as wrong for a target."
    return [Note(text, "caution")]


def second_direction(study: Study) -> list[Note]:
    if not study.rule.then:
        return []
    then = study.rule.then.test
    area = study.recall(m.areas, study.second_cases(then).counts).auc.value
    if area is None or area >= 0.5:
        return []
    other = "higher" if then.lower_is_event else "lower"
    text = f"The ROC area of “{then.column}” is {words.three(area)}, below chance. Is a {other} score the event?"
    return [Note(text, "caution")]


def cost_words(costs: Costs, matrix: m.Matrix, second_tests: float) -> str:
    found = cost(costs, matrix, second_tests)
    each = "" if found.per_event_found is None else f" and {found.per_event_found:,.2f} for each event found"
    return (
        f"The tests cost {found.total:,.0f}: {found.per_case:,.2f} a case{each}. Both tests for everyone would cost "
        f"{found.testing_all:,.0f}."
    )


def _second_test_methods(study: Study) -> Iterator[str]:
    yield (
        f"A case needed a result of “{study.rule.columns[-1]}” only where its call depended on it. For those that "
        "needed it and lacked it, cases with the same first result and outcome were weighted up, within ranges of "
        "the first test in which the second was done equally often. Where no such case had a result, they were "
        "counted as equivocal."
    )


def _stood_for(found: SecondTestResult, second: str) -> list[Note]:
    size = found.lacking - found.second["lacking"].total
    if whole(size) == "0":
        return []
    text = f"No result of {second} in {_cases(size)}. Those with the same first result and outcome stand for them."
    return [Note(text)]


@view(
    "second_test",
    "The second test",
    "Who gets the second test, and what becomes of them?",
    sequence,
    key="sequence",
    at_rule=True,
    needs=lambda study: "" if study.rule.then else "This is for a rule with a second test.",
    methods=_second_test_methods,
    paragraph="rule",
)
def second_test_view(study: Study, found: SecondTestResult) -> list[Block]:
    names, matrix, second = study.names, study.matrix, study.name_of(found.score)
    steps = {f"{call.capitalize()} by {names.score} alone": cases for call, cases in found.first.items()}
    for call, cases in found.second.items():
        steps[f"Lacks {second}" if call == "lacking" else f"{call.capitalize()} after {second}"] = cases
    rows = [Row([step, *map(count, (at.events, at.non_events, at.total))]) for step, at in steps.items() if at.total]
    lead = (
        f"{whole(found.second_tests)} of {_cases(matrix.total())} ({words.maybe(found.share_tested.value)}) get "
        f"{second}. In the end, {whole(matrix.fn)} missed and {whole(matrix.fp)} falsely flagged."
    )
    costs = [Note(cost_words(study.analysis.costs, matrix, found.second_tests))] if study.analysis.costs else []
    return [
        Note(lead, "lead"),
        Grid("Test by test", ["Step", names.event, names.non_event, "Total"], rows),
        *_stood_for(found, second),
        *lacking(study, study.counts),
        *costs,
    ]
