"""A rule with a second test: who has that test, which test settles each call, and what the tests cost."""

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

from .uncalled_cases import ClassTotals, counted_cases, uncalled_cautions

# A share of the matrix in which "positive" stands for having the second test. So it gets any design's interval.
_TESTED = m.Share(
    label="Tested again",
    meaning="Cases that are to have the second test",
    part=("tp", "fp"),
    whole=m.EVENTS + m.NON_EVENTS,
    empty="no cases",
)


@dataclass(frozen=True)
class TestingCost:
    """What the tests alone cost. `testing_all` is what both tests for everyone would."""

    total: float
    per_case: float
    per_event_found: float | None
    testing_all: float


@dataclass(frozen=True)
class SecondTestResult:
    """How a rule with a second test comes to its calls. `first`, `second` and `no_group` add up to all the cases.

    Attributes:
        score: The second test's column.
        second_tests: All who are to have the second test.
        lacking: Those whose call needs a result that they lack.
        first: The cases that the first test settles, by their calls.
        second: The cases that the second test settles, by their calls. Those with a result stand for those without,
            and only the cases that nobody can stand for are "lacking".
        no_group: For a rule with groups, the cases that have none, and so get no call from either test.
    """

    score: str
    way: str
    second_tests: m.Amount
    share_tested: m.Estimate
    lacking: m.Amount
    first: dict[str, ClassTotals]
    second: dict[str, ClassTotals]
    cost: TestingCost | None = None
    no_group: ClassTotals | None = None


def cost_of_testing(costs: Costs, matrix: m.Matrix, second_tests: float) -> TestingCost:
    """The cost of a first test for every case in the matrix, and of so many second tests."""
    cases = matrix.total()
    total = cases * costs.first + second_tests * costs.second
    return TestingCost(
        total=total,
        per_case=total / cases,
        per_event_found=total / matrix.tp if matrix.tp else None,
        testing_all=cases * (costs.first + costs.second),
    )


def second_test_result(study: Study) -> SecondTestResult:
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
        cost=cost_of_testing(costs, study.matrix, second_tests) if costs else None,
        no_group=ClassTotals.among(rows.sample, calls.lacks_group) if rule.by_group else None,
    )


def second_tests_needed(study: Study) -> m.Amount:
    """How many cases are to have a second test. Under a rule that has none, that is 0."""
    return study.result_of(second_test_result).second_tests if study.rule.then else 0


def cost_words(vocabulary: words.Vocabulary, costs: Costs, matrix: m.Matrix, second_tests: float) -> str:
    """Two sentences on what the tests cost, in arithmetic that the browser can run."""
    cost = cost_of_testing(costs, matrix, second_tests)
    rates = f"{cost.per_case:,.2f} a case"
    if cost.per_event_found is not None:
        rates += f" and {cost.per_event_found:,.2f} {vocabulary.phrases.per_event}"
    return f"The tests cost {cost.total:,.0f}: {rates}. Both tests for everyone would cost {cost.testing_all:,.0f}."


def _lead(study: Study, result: SecondTestResult) -> Note:
    matrix = study.matrix
    tested = f"{whole(result.second_tests)} of {counted_cases(matrix.total())}"
    errors = study.vocabulary.phrases.after_both_tests.format(fn=whole(matrix.fn), fp=whole(matrix.fp))
    return Note(
        f"{tested} ({words.maybe(result.share_tested.value)}) get {study.name_of(result.score)}. After both tests, "
        f"{errors}.",
        "lead",
    )


def _steps_grid(study: Study, result: SecondTestResult) -> Grid:
    """A row for each way in which a case's testing can end, unless no case's does."""
    names = study.names
    second = study.name_of(result.score)
    steps = {
        f"Positive by {names.score} alone": result.first["positive"],
        f"Negative by {names.score} alone": result.first["negative"],
        f"Positive after {second}": result.second["positive"],
        f"No call: {second} is missing": result.second["lacking"],
        f"Negative after {second}": result.second["negative"],
    }
    if result.no_group:
        steps[f"No call: in no group of {study.rule.columns[0]}"] = result.no_group
    rows = [
        Row([step, count(cases.events), count(cases.non_events), count(cases.total)])
        for step, cases in steps.items()
        if cases.total
    ]
    return Grid("Test by test", ["Step", names.event, names.non_event, "Total"], rows)


def _stand_in_notes(study: Study, result: SecondTestResult) -> list[Note]:
    """A note if others stand for some cases that lack a second result, and otherwise nothing."""
    stood_for = result.lacking - result.second["lacking"].total
    if whole(stood_for) == "0":
        return []
    text = (
        f"{study.name_of(result.score)} is missing in {counted_cases(stood_for)}. Cases with a similar first result "
        "and the same outcome stand in for them."
    )
    return [Note(text)]


def _methods(study: Study) -> Iterator[str]:
    yield f"A case needed a result of “{study.rule.columns[-1]}” only where its classification depended on it."
    if study.result_of(second_test_result).lacking:
        yield (
            "For those that needed it and lacked it, cases with the same first result and outcome were weighted up, "
            "within ranges of the first test in which the second was done equally often. Where no such case had a "
            "result, they were counted as equivocal."
        )


@view(
    "second_test",
    "The second test",
    "Who gets the second test, and what becomes of them?",
    second_test_result,
    key="sequence",
    at_rule=True,
    needs=lambda study: "" if study.rule.then else "This is for a rule with a second test.",
    methods=_methods,
    paragraph="rule",
)
def second_test_view(study: Study, result: SecondTestResult) -> list[Block]:
    """How many have the second test, what becomes of every case, and any cost."""
    blocks: list[Block] = [
        _lead(study, result),
        _steps_grid(study, result),
        *_stand_in_notes(study, result),
        *uncalled_cautions(study.vocabulary, study.counts, study.rule),
    ]
    if study.analysis.costs:
        blocks.append(Note(cost_words(study.vocabulary, study.analysis.costs, study.matrix, result.second_tests)))
    return blocks
