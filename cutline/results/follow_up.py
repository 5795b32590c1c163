"""A follow-up study along its time."""

from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.study import Study


def _courses(cases: Cases, rule: m.Rule) -> dict[str, m.Course]:
    return m.courses(cases.used_sample, cases.calls(rule)[cases.used])


def by_call(study: Study) -> dict[str, m.Course]:
    """Under "negative", "equivocal" and "positive", for the calls that some case gets."""
    return study.recall(_courses, study.cases, study.rule)


def by_horizon(study: Study) -> list[m.AtHorizon]:
    """The same whatever the study's own horizon, so a new one does not work it out again."""
    cases = study.cases
    key = (by_horizon, study.table, replace(cases.selection, horizon=None), cases.score, cases.is_lost_by_score)
    return study.cache.results.get(
        key, lambda: m.auc_by_horizon(cases.used_sample, cases.counts.sign * cases.scores.values[cases.used])
    )


@dataclass(frozen=True)
class OverTime:
    calls: dict[str, m.Course]
    by_horizon: list[m.AtHorizon]


def over_time(study: Study) -> OverTime:
    return OverTime(by_call(study), by_horizon(study))
