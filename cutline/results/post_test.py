"""From the probability of the event before the test to that after each call."""

import math
from dataclasses import dataclass

from cutline import metrics as m
from cutline.study import Study

PEOPLE = 1000
CALLS = dict(zip(("positive", "equivocal", "negative"), zip(m.EVENTS, m.NON_EVENTS, strict=True), strict=True))


def risk_after(call: str, matrix: m.Matrix, before: float) -> m.Estimate:
    return m.risk_after(m.MEASURES[f"lr_{call}"](matrix), before, f"no {call} calls")


def people(matrix: m.Matrix, before: float) -> dict[str, float]:
    """Whole people in each cell. A cell is rounded together with those before it, so that they add up to 1,000."""
    cells, found, reached, counted = m.per_thousand(matrix, before), dict[str, float](), 0.0, 0
    for cell in m.EVENTS + m.NON_EVENTS:
        reached += cells[cell]
        found[cell], counted = (so_far := math.floor(reached + 0.5 + 1e-9)) - counted, so_far
    return found


@dataclass(frozen=True)
class AfterCall:
    """Of 1,000 people, how many get this call, and how many of those have the event."""

    lr: m.Estimate
    risk: m.Estimate
    people: float
    events: float


@dataclass(frozen=True)
class PostTest:
    """`before` is the stated prevalence, or else that of the cases."""

    before: float
    after: dict[str, AfterCall]


def post_test(study: Study) -> PostTest:
    before, matrix = study.analysis.prevalence or study.counts.prevalence, study.matrix
    whole = people(matrix, before)
    after = {
        call: AfterCall(
            m.MEASURES[f"lr_{call}"](matrix), risk_after(call, matrix, before), whole[a] + whole[b], whole[a]
        )
        for call, (a, b) in CALLS.items()
        if study.has_equivocal or call != "equivocal"
    }
    return PostTest(before, after)
