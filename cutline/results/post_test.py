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
class PostTest:
    """`before` is the stated prevalence, or else that of the cases."""

    before: float
    after: dict[str, m.Estimate]


def post_test(study: Study) -> PostTest:
    before = study.analysis.prevalence or study.counts.prevalence
    calls = [call for call in CALLS if study.rule.is_band or call != "equivocal"]
    return PostTest(before, {call: risk_after(call, study.matrix, before) for call in calls})
