"""Follow-up: when the events come after each call, who is lost, and how the score does at other horizons."""

from dataclasses import replace
from functools import partial

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.cases.cases import Cases
from cutline.cases.follow_up_times import unit
from cutline.results import follow_up as results
from cutline.results.post_test import CALLS
from cutline.study import Study

from .blocks import Block, Chart, Grid, Note, Row
from .cells import Cell, Number, count, number, with_interval
from .figures import over_time as figures
from .figures.style import CALL_COLOURS
from .follow import Cells, Follow, Marks, follow
from .view import view

STEPS = 24


def _name(study: Study, call: str) -> str:
    return words.for_rule(call.capitalize(), study.rule)


def _on_one_score(study: Study) -> tuple[Cases, m.Rule]:
    if study.rule.is_compound:
        return study.recall(Cases.by_call, study.cases, study.rule), m.Rule(0, 2)
    return study.cases, study.rule


def _times(cases: Cases) -> m.Floats:
    return np.linspace(0, cases.sample.horizon, STEPS + 1)


def _events_by(cases: Cases) -> list[m.Counts]:
    return m.events_by(cases.counts, _times(cases))


def _at_risk(cases: Cases, ticks: tuple[float, ...]) -> list[m.Counts]:
    return m.at_risk(cases.used_sample, cases.scores.values[cases.used], cases.score.lower_is_event, list(ticks))


def _height(call: str, top: float, matrix: m.Matrix) -> float | None:
    """A curve that is dragged past the top of its chart ends there, and does not lie along it."""
    events, everyone = matrix.total(CALLS[call][:1]), matrix.total(CALLS[call])
    if not everyone or events > top * everyone:
        return None
    return max(0, events / everyone)


def _curves(study: Study, risks: dict[str, Follow], ticks: list[float]) -> Chart:
    (cases, rule), marks = _on_one_score(study), []
    top = min(1.0, 1.5 * max(risk.now.high or 0 for risk in risks.values())) + 0.01
    for call in risks:
        height = partial(_height, call, top)
        heights = [Follow(height, counts, rule) for counts in study.recall(_events_by, cases)]
        marks.append(Marks("line", _times(cases).tolist(), heights, _name(study, call), CALL_COLOURS[call]))
    frame = partial(figures.risk_frame, ticks, unit(cases.table.unit_hint(cases.selection.time)), top)
    return Chart("Cumulative risk after each call", frame, 270, marks)


def _numbers_at_risk(study: Study, calls: list[str], ticks: list[float]) -> Grid:
    cases, rule = _on_one_score(study)
    followed, rows = study.recall(_at_risk, cases, tuple(ticks)), []
    for call in calls:
        sizes = (Follow(Cells(CALLS[call]), counts, rule) for counts in followed)
        rows.append(Row([_name(study, call), *(count(size.now).following(size) for size in sizes)]))
    heading = unit(study.table.unit_hint(study.cases.selection.time))
    header = [heading[0].upper() + heading[1:], *map(words.exact, ticks)]
    return Grid("Numbers at risk: still followed, with no event yet", header, rows)


def _losses(study: Study, courses: dict[str, m.Course]) -> Grid:
    """Each call's own estimate takes its rows, and so cannot follow a drag."""
    stale, rivals, rows = follow(study, lambda _: "…"), bool(study.cases.outcomes.competing_names), []

    def at_rest(cell: Number) -> Number:
        return replace(cell, follow=stale, aside=cell.aside and replace(cell.aside, follow=stale))

    for call in (call for call in CALLS if call in courses):
        fates = courses[call].fates
        sizes = map(count, (fates.cases, fates.events, *[fates.competing] * rivals, fates.lost))
        shares = map(with_interval, (courses[call].loss, fates.risk))
        rows.append(Row([_name(study, call), *map(at_rest, (*sizes, *shares))]))
    seen = ["Cases", "Events", *["Competing events"] * rivals, "Lost"]
    header = ["Call", *seen, "Chance of being lost", "Risk, by the call's own losses"]
    return Grid(f"Loss by call, {study.cases.horizon_words}", header, rows)


@view(
    "Over time",
    "When do the events come after each call, and who is lost to follow-up?",
    results.over_time,
    key="over_time",
    part="over_time",
    page="check",
    at_rule=True,
    needs=lambda study: "" if study.cases.sample.follow_up else "This needs a follow-up time, which is named on Data.",
    methods=lambda _: [
        "Cumulative risk over time was estimated for each test result with the censoring weights, and also by the "
        "Aalen-Johansen method within that result; loss to follow-up was estimated by the reverse Kaplan-Meier method."
    ],
)
def over_time(study: Study, found: results.OverTime) -> list[Block]:
    cases, ticks = study.cases, next(iter(found.calls.values())).ticks
    calls = [call for call in CALLS if study.has_equivocal or call != "equivocal"]
    risks = {call: follow(study, m.MEASURES[f"risk_{call}"]) for call in calls}
    lead: list[Cell] = [f"After the result, the risk of the event {cases.horizon_words} is "]
    for (call, risk), joint in zip(risks.items(), [", ", ", and ", "."][-len(calls) :], strict=True):
        lead += [number(risk.now.value).following(risk), words.for_rule(f" if it is {call}{joint}", study.rule)]
    own = m.AtHorizon(cases.sample.horizon, study.counts.event_rows, study.areas.auc)
    areas = partial(figures.area_by_horizon, found.by_horizon, own, unit(cases.table.unit_hint(cases.selection.time)))
    return [
        Note(lead, "lead"),
        [
            _curves(study, risks, ticks),
            Chart(
                f"ROC area{f' of {study.names.score} alone' * study.rule.is_compound} against the horizon", areas, 270
            ),
        ],
        [_numbers_at_risk(study, calls, ticks), _losses(study, found.calls)],
    ]
